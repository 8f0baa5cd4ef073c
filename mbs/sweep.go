package main

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mbs/internal/progress"
	"mbs/internal/record"
	"mbs/internal/sweep"
)

// gridFlag takes an axis any number of times.
type gridFlag sweep.Grid

func (g *gridFlag) Set(text string) error {
	axis, err := sweep.ParseAxis(text)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(*g, func(other sweep.Axis) bool { return other.Name == axis.Name }) {
		return fmt.Errorf("%q is varied twice", axis.Name)
	}
	if *g = append(*g, axis); sweep.Grid(*g).Len() > sweep.MostCases {
		return fmt.Errorf("the cases are over the limit of %d", sweep.MostCases)
	}
	return nil
}

func (g *gridFlag) Type() string   { return "NAME=VALUES" }
func (g *gridFlag) String() string { return "" }

var sweepReports = map[string]func(sweep.Statistics) float64{
	"final": func(s sweep.Statistics) float64 { return s.Final },
	"min":   func(s sweep.Statistics) float64 { return s.Min },
	"max":   func(s sweep.Statistics) float64 { return s.Max },
	"mean":  func(s sweep.Statistics) float64 { return s.Mean },
	"rms":   func(s sweep.Statistics) float64 { return s.RMS },
}

type sweepFlags struct {
	grid    gridFlag
	reports nameList
	out     fileName
	span    *spanFlags
	model   *modelFlags
}

func newSweepCommand() *cobra.Command {
	var flags sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep MODEL --vary NAME=FROM:TO:COUNT",
		Short: "Simulate a model over ranges of parameters, and write a CSV row for each case",
		Long: `Simulate every combination of the values, side by side, and write a CSV row for each.
A case that fails has its reason in the last column and spares the others; the status is then 1.`,
		Example: "  mbs sweep testdata/bicycle.yaml --vary speed=4:7:13 --vary push=0.2,0.5 --report final,max",
		Args:    oneModel,
		RunE:    func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().Var(&flags.grid, "vary", "a parameter or input, and FROM:TO:COUNT or A,B,C; may be repeated")
	cmd.Flags().Var(&flags.reports, "report", "any of final, min, max, mean and rms, over the samples (default final)")
	cmd.Flags().VarP(&flags.out, "out", "o", "CSV file to write (default: standard output)")
	flags.span, flags.model = addSpanFlags(cmd), addModelFlags(cmd)
	cmd.Flags().Lookup("threads").Usage = "threads that share the cases (default: one for each core)"
	return cmd
}

func (f *sweepFlags) check() error {
	if len(f.grid) == 0 {
		return usagef("say what to vary, as in --vary mass=1:2:11")
	}
	if len(f.reports) == 0 {
		f.reports = nameList{"final"}
	}
	if i := slices.IndexFunc(f.reports, func(name string) bool { return sweepReports[name] == nil }); i >= 0 {
		return usagef("--report: unknown %q; use final, min, max, mean or rms", f.reports[i])
	}
	return nil
}

func (f *sweepFlags) run(cmd *cobra.Command, path string) error {
	if err := f.check(); err != nil {
		return err
	}
	threads := int(f.model.threads.value)
	f.model.threads.value = 0 // they share the cases, and not a step
	loaded, err := loadModel(cmd, path, f.model)
	if err != nil {
		return err
	}
	for _, axis := range f.grid {
		if err := loaded.model.Clone().Set(axis.Name, axis.Values[0]); err != nil {
			return usagef("--vary: %w", err)
		}
	}
	plan, err := f.span.plan(cmd, loaded)
	if err != nil {
		return err
	}
	out, err := loaded.createOutput(cmd, f.out)
	if err != nil {
		return err
	}
	defer out.Discard()

	ctx, stop := interruptible(cmd)
	defer stop()
	s := sweep.Sweep{
		System: loaded.system, Grid: sweep.Grid(f.grid), Plan: plan, Threads: threads,
		EveryRow: !slices.Equal(f.reports, nameList{"final"}),
	}
	if !f.out.isStandardOutput() || !progress.IsTerminal(cmd.OutOrStdout()) {
		bar := progress.New(cmd.ErrOrStderr())
		defer bar.Clear()
		s.Progress = bar.Show
	}
	table, outputs := bufio.NewWriter(out), loaded.system.Summary().Outputs
	_, _ = table.WriteString(f.header(outputs)) // the error stays for Flush
	var first error
	done, failures := 0, 0
	ended := s.Run(ctx, func(c sweep.Case) error {
		if done++; c.Err != nil {
			if failures++; first == nil {
				first = fmt.Errorf("the first was %s: %w", f.describe(c), c.Err)
			}
		}
		_, err := table.Write(f.row(c, len(outputs)))
		return err
	})
	if done == 0 {
		return ended
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if failures > 0 {
		first = fmt.Errorf("%d of %d cases failed; %w", failures, done, first)
	}
	return errors.Join(first, ended, out.Commit())
}

func (f *sweepFlags) header(outputs []string) string {
	var columns []string
	for _, axis := range f.grid {
		columns = append(columns, axis.Name)
	}
	columns = append(columns, "t")
	for _, output := range outputs {
		for _, report := range f.reports {
			if report == "final" && !slices.Contains(columns[:len(f.grid)], output) && output != "failure" {
				columns = append(columns, output)
			} else {
				columns = append(columns, output+"."+report)
			}
		}
	}
	return record.Header(append(columns, "failure")...)
}

func (f *sweepFlags) row(c sweep.Case, outputs int) (line []byte) {
	add := func(value float64) { line = append(strconv.AppendFloat(line, value+0, 'g', -1, 64), ',') }
	for _, value := range c.Values {
		add(value)
	}
	if add(c.Time); c.Err != nil {
		return append(line, strings.Repeat(",", outputs*len(f.reports))+record.Header(c.Err.Error())...)
	}
	for _, output := range c.Outputs {
		for _, report := range f.reports {
			add(sweepReports[report](output))
		}
	}
	return append(line, '\n')
}

func (f *sweepFlags) describe(c sweep.Case) string {
	settings := make([]string, len(f.grid))
	for k, axis := range f.grid {
		settings[k] = fmt.Sprintf("%s=%g", axis.Name, c.Values[k])
	}
	return strings.Join(settings, " ")
}
