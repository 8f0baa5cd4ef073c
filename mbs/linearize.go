package main

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"mbs/analysis"
)

func newLinearizeCommand() *cobra.Command {
	var (
		flags      pointFlags
		parameters nameList
	)
	cmd := &cobra.Command{
		Use:   "linearize MODEL",
		Short: "Print the linear model A, B, C, D and its eigenvalues",
		Long: `Print the exact linear model at the initial state, which need not be at rest. Its states
are independent positions, then speeds, then the model's own states.`,
		Example: "  mbs linearize testdata/bicycle.yaml --set speed=5 --set push=0 --json",
		Args:    oneModel,
	}
	cmd.Flags().BoolVar(&flags.static, "static", false, "go to the static equilibrium first")
	cmd.Flags().Var(&parameters, "parameters", "also give E and F, the sensitivities of rates and outputs to these")
	addPointFlags(cmd, &flags)
	cmd.MarkFlagsMutuallyExclusive("static", "trim")
	cmd.MarkFlagsMutuallyExclusive("static", "hold")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		sim, outputs, err := flags.settle(cmd, args[0])
		if err != nil {
			return err
		}
		l, err := analysis.Linearize(sim, analysis.LinearOptions{Coordinates: flags.coordinates, Outputs: outputs, Parameters: parameters})
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if flags.json {
			return writeLinearJSON(cmd.OutOrStdout(), l)
		}
		return writeLinear(cmd.OutOrStdout(), l)
	}
	return cmd
}

// linearReport is the content of --json.
type linearReport struct {
	States      []string     `json:"states"`
	Inputs      []string     `json:"inputs"`
	Outputs     []string     `json:"outputs"`
	Parameters  []string     `json:"parameters,omitempty"`
	Point       []float64    `json:"point"`
	Rates       []float64    `json:"rates"`
	A           [][]float64  `json:"A"`
	B           [][]float64  `json:"B"`
	C           [][]float64  `json:"C"`
	D           [][]float64  `json:"D"`
	E           [][]float64  `json:"E,omitempty"`
	F           [][]float64  `json:"F,omitempty"`
	Eigenvalues [][2]float64 `json:"eigenvalues"`
}

func writeLinearJSON(w io.Writer, l *analysis.Linear) error {
	values, err := l.Eigenvalues()
	if err != nil {
		return err
	}
	n, y := len(l.States), len(l.Outputs)
	r := linearReport{
		States: orEmpty(l.States), Inputs: orEmpty(l.Inputs), Outputs: orEmpty(l.Outputs), Parameters: l.Parameters,
		Point: orEmpty(l.Point), Rates: orEmpty(l.Rates),
		A: byRows(l.A, n), B: byRows(l.B, n), C: byRows(l.C, y), D: byRows(l.D, y), Eigenvalues: make([][2]float64, n),
	}
	if l.Parameters != nil {
		r.E, r.F = byRows(l.E, n), byRows(l.F, y)
	}
	for i, value := range values {
		r.Eigenvalues[i] = [2]float64{real(value), imag(value)}
	}
	return writeJSON(w, r)
}

// orEmpty returns a list that JSON does not write as null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

func writeLinear(w io.Writer, l *analysis.Linear) error {
	modes, err := l.Modes()
	if err != nil {
		return err
	}
	var t tables
	if len(l.States) == 0 {
		t.WriteString("The model has no freedom and no states.\n")
	}
	t.add("states", l.States, []string{"value", "rate"}, func(i, j int) float64 { return [...]float64{l.Point[i], l.Rates[i]}[j] })
	t.add("A", l.States, l.States, l.A.At)
	t.add("B", l.States, l.Inputs, l.B.At)
	t.add("C", l.Outputs, l.States, l.C.At)
	t.add("D", l.Outputs, l.Inputs, l.D.At)
	t.add("E", l.States, l.Parameters, l.E.At)
	t.add("F", l.Outputs, l.Parameters, l.F.At)
	numbers := make([]string, len(modes))
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	t.add("eigenvalues", numbers, []string{"real (1/s)", "± imaginary", "frequency (Hz)", "damping ratio"}, func(i, j int) float64 {
		m := modes[i]
		return [...]float64{real(m.Eigenvalue), imag(m.Eigenvalue), m.Frequency, m.Damping}[j]
	})
	return t.print(w)
}
