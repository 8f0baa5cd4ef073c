package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"

	"mbs"
	"mbs/internal/record"
	"mbs/realtime"
)

const (
	// shortestCycle is in s. Shorter steps are taken several to a cycle, since a
	// sleep itself takes microseconds.
	shortestCycle = 1e-4
	longestCycle  = 24 * 60 * 60
	// ringValues bounds the numbers that wait to be written, at 32 MiB.
	ringValues = 1 << 22
)

type realtimeFlags struct {
	on, lockMemory bool
	priority, cpu  number
}

func addRealtimeFlags(cmd *cobra.Command) *realtimeFlags {
	f := &realtimeFlags{priority: count(99), cpu: count(1023)}
	f.priority.least, f.cpu.least = 0, 0
	flags := cmd.Flags()
	flags.BoolVar(&f.on, "realtime", false, "keep pace with the clock, and report the timing on standard error")
	flags.Var(&f.priority, "priority", "with --realtime: the FIFO priority to ask for, or 0 for none (default 80)")
	flags.Var(&f.cpu, "cpu", "with --realtime: the processor to ask for, counted from 0 (default: any)")
	flags.BoolVar(&f.lockMemory, "lock-memory", true, "with --realtime: ask that the process stay in memory")
	return f
}

func (f *realtimeFlags) check(cmd *cobra.Command) error {
	for _, name := range []string{"priority", "cpu", "lock-memory"} {
		if !f.on && cmd.Flags().Changed(name) {
			return usagef("--%s has no effect without --realtime", name)
		}
	}
	return nil
}

// options returns the loop that follows a plan, and the steps in each of its cycles.
func (f *realtimeFlags) options(plan record.Plan) (options realtime.Options, steps int64, err error) {
	if plan.Step > longestCycle {
		return options, 0, usagef("a step of %g s is too long for --realtime; the limit is a day", plan.Step)
	}
	steps = int64(math.Ceil(shortestCycle / plan.Step * (1 - 1e-9)))
	options = realtime.Options{
		Period:   time.Duration(math.Round(float64(steps) * plan.Step * float64(time.Second))),
		Priority: int(f.priority.or(80)), LockMemory: f.lockMemory,
	}
	if f.cpu.given {
		options.CPUs = []int{int(f.cpu.value)}
	}
	return options, steps, nil
}

// simulate is like the function of that name, but keeps pace with the clock.
// Another goroutine writes the rows, so a slow reader costs rows and never time.
func (f *realtimeFlags) simulate(cmd *cobra.Command, sim *mbs.Simulator, run record.Run, out output) (time.Duration, error) {
	options, stepsPerCycle, err := f.options(run.Plan)
	if err == nil {
		err = sim.SetStepSize(run.Plan.Step)
	}
	if err != nil {
		return 0, err
	}
	names := sim.System().Summary().Outputs
	table, row := record.NewCSV(out, names), make([]float64, 1+len(names))
	log, err := realtime.NewLog(len(row), int(min(run.Plan.Rows, int64(ringValues/len(row)+1))), func(row []float64) error {
		if err := table.Row(row[0], row[1:]); err != nil {
			return err
		}
		return table.Flush()
	})
	if err != nil {
		return 0, err
	}
	var steps int64
	observe := func() error {
		if run.Inputs != nil {
			run.Inputs()
		}
		if steps%run.Plan.Stride != 0 {
			return nil
		}
		if err := sim.Outputs(row[1:]); err != nil {
			return err
		}
		row[0] = run.Plan.Time(steps / run.Plan.Stride)
		log.Put(row...)
		return nil
	}
	if err := observe(); err != nil {
		return 0, errors.Join(err, log.Close())
	}

	ctx, stop := interruptible(cmd)
	defer stop()
	report, failed := realtime.Run(ctx, options, func(realtime.Cycle) error {
		for end := min(steps+stepsPerCycle, run.Plan.Steps()); steps < end && ctx.Err() == nil; {
			if err := sim.Step(); err != nil {
				return err
			}
			steps++
			if err := observe(); err != nil {
				return err
			}
		}
		if steps == run.Plan.Steps() || log.Err() != nil {
			return realtime.ErrDone
		}
		return nil
	})
	if errors.Is(failed, context.Canceled) {
		failed = fmt.Errorf("interrupted at t = %.9g s", sim.Time())
	}
	if err := log.Close(); err != nil || report == nil {
		return 0, errors.Join(failed, err)
	}
	remark(cmd, "in real time:\n%v", report)
	if dropped := log.Dropped(); dropped > 0 {
		failed = errors.Join(failed, fmt.Errorf("%d rows are missing, because they were not read in time; try a longer --sample", dropped))
	}
	return report.Compute.Mean() * time.Duration(report.Cycles), errors.Join(failed, out.Commit())
}
