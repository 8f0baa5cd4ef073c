package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"mbs/internal/core"
	"mbs/internal/record"
)

// defaultDuration is in s.
const defaultDuration = 1.0

// spanFlags are the flags of every subcommand that simulates over time.
type spanFlags struct{ duration, sample number }

// addSpanFlags gives a subcommand --duration and --sample.
func addSpanFlags(cmd *cobra.Command) *spanFlags {
	f := &spanFlags{duration: seconds(), sample: seconds()}
	f.duration.least = 0
	cmd.Flags().Var(&f.duration, "duration", "time to simulate in s (default: the model's, or 1)")
	cmd.Flags().Var(&f.sample, "sample", "time between rows in s (default: the model's, or every step)")
	return f
}

// plan returns the rows that the flags and the model ask for. It notes on standard
// error what it had to choose or change.
func (f *spanFlags) plan(cmd *cobra.Command, l *loadedModel) (record.Plan, error) {
	section := (*core.System)(l.system).Simulation()
	duration, step := f.duration.or(section.Duration), l.system.Options().Step
	if !f.duration.given && l.model.Simulation.Duration == "" {
		duration = defaultDuration
		remark(cmd, "note: the model gives no duration, so it runs for %g s; choose one with --duration", duration)
	}
	plan, err := record.NewPlan(duration, step, f.sample.or(section.Sample))
	switch {
	case err != nil && (f.duration.given || f.sample.given || l.options.Step != 0):
		return plan, usageError{err}
	case err != nil:
		return plan, fmt.Errorf("%s: %w", l.path, err)
	case plan.Rows == 1 && duration > 0:
		remark(cmd, "note: rows are %g s apart and the duration is %g s, so there is only the row at t = 0", plan.Time(1), duration)
	case plan.Shortened:
		remark(cmd, "note: the step is shortened from %g s to %.9g s, to divide the sample of %g s", step, plan.Step, plan.Time(1))
	}
	return plan, nil
}
