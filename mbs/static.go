package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"mbs"
	"mbs/analysis"
	"mbs/internal/chart"
	"mbs/model"
)

// pointFlags are the flags of the subcommands that analyse one state.
type pointFlags struct {
	static, trim, json bool
	hold, coordinates  nameList
	model              *modelFlags
}

func addPointFlags(cmd *cobra.Command, f *pointFlags) {
	cmd.Flags().BoolVar(&f.trim, "trim", false, "keep the initial pose and speeds, and find the inputs and states that hold them")
	cmd.Flags().Var(&f.hold, "hold", "like --trim, but keep only these positions, and let the others settle")
	cmd.Flags().Var(&f.coordinates, "coordinates", "outputs or expressions to take first as independent coordinates")
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON instead of tables")
	f.model = addModelFlags(cmd)
}

// settle loads a model and takes it to the state that the flags ask for. It also
// returns the model's own outputs, to which it adds the coordinates of joints.
func (f *pointFlags) settle(cmd *cobra.Command, path string) (sim *mbs.Simulator, outputs []string, err error) {
	loaded, err := loadModel(cmd, path, f.model, func(m *model.Model) (err error) {
		outputs, err = chart.WithJoints(m, slices.Concat(f.coordinates, f.hold)...)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	switch sim = loaded.system.NewSimulator(); {
	case f.trim || f.hold != nil:
		err = analysis.Trim(sim, analysis.TrimOptions{Hold: f.hold})
	case f.static:
		err = analysis.Static(sim)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return sim, outputs, nil
}

func newStaticCommand() *cobra.Command {
	flags := pointFlags{static: true}
	cmd := &cobra.Command{
		Use:   "static MODEL",
		Short: "Find where a model comes to rest, or the inputs that hold its pose",
		Long: `Find the equilibrium that a model would settle in from its initial pose, and print the
coordinates, states, inputs and outputs there. With --trim or --hold, the pose stays and the inputs are found.`,
		Example: "  mbs static testdata/motor-pendulum.yaml --set target=1",
		Args:    oneModel,
	}
	addPointFlags(cmd, &flags)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		sim, outputs, err := flags.settle(cmd, args[0])
		if err != nil {
			return err
		}
		z, err := sim.Independent(flags.coordinates...)
		if err != nil {
			return err
		}
		positions, _, states := z.Names()
		names := [...][]string{positions, states, sim.System().Summary().Inputs, outputs}
		var values [len(names)][]float64
		for i := range values {
			values[i] = make([]float64, len(names[i]))
		}
		if err := z.Get(values[0], nil, values[1]); err != nil {
			return err
		}
		for i, name := range names[2] {
			u, _ := sim.Input(name) // the name is the model's
			values[2][i] = u.Value()
		}
		for i, name := range outputs {
			y, _ := sim.Output(name)
			if values[3][i], err = y.Read(); err != nil {
				return err
			}
		}
		report, text := map[string]map[string]float64{}, &tables{}
		for i, title := range [...]string{"coordinates", "states", "inputs", "outputs"} {
			report[title] = byName(names[i], values[i])
			text.list(title, names[i], values[i])
		}
		if flags.json {
			return writeJSON(cmd.OutOrStdout(), report)
		}
		return text.print(cmd.OutOrStdout())
	}
	return cmd
}
