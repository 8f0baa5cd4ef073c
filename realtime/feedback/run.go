package feedback

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"mbs/realtime"
	"mbs/realtime/device"
)

// Run paces the chain with [realtime.Run], at the simulator's step size, and hands
// each cycle's status to watch, which may be nil.
//
// Whatever would end that loop begins the ramp to zero instead: ctx, the number of
// cycles, an error from watch, or an overrun under [realtime.Halt]. So does
// [Chain.Stop]. Run returns the cause once the torque is zero; the cycles of the ramp
// are watched and reported too. A lost link or a failed step does not end it.
// A panic leaves no time for a ramp, and turns the motor off.
func (c *Chain) Run(ctx context.Context, options realtime.Options, watch func(realtime.Cycle, Status) error) (*realtime.Report, error) {
	period := time.Duration(math.Round(c.guide.sim.StepSize() * float64(time.Second)))
	if period <= 0 || options.Period != 0 && (options.Period-period).Abs() > 1 {
		return nil, fmt.Errorf("the period is %v, but the step is %g s; leave the period zero, and step by 1 ns or more", options.Period, c.guide.sim.StepSize())
	}
	loop := options
	loop.Period, loop.Cycles = period, min(options.Cycles, 0)
	if options.Overrun == realtime.Halt {
		loop.Overrun = realtime.Skip
	}
	var cause error
	stop := func(err error) {
		if c.Stop(); cause == nil && !errors.Is(err, realtime.ErrDone) {
			cause = err
		}
	}
	var status Status
	var last time.Duration
	defer func() {
		if status.Torque != 0 { // after a panic, since a device may hold its last command
			c.device.Write(last, device.Command{})
		}
	}()
	report, err := realtime.Run(context.WithoutCancel(ctx), loop, func(cycle realtime.Cycle) error {
		switch {
		case c.stop.Load():
		case ctx.Err() != nil:
			stop(ctx.Err())
		case options.Overrun == realtime.Halt && cycle.Skipped > 0:
			stop(realtime.ErrOverrun)
		case options.Cycles > 0 && cycle.Index >= options.Cycles:
			stop(nil)
		}
		status, last = c.Cycle(cycle.Woke), cycle.Woke
		if watch != nil {
			if err := watch(cycle, status); err != nil {
				stop(err)
			}
		}
		if status.State == Stopped {
			return realtime.ErrDone
		}
		return nil
	})
	if report != nil {
		report.Overrun = options.Overrun
	}
	return report, errors.Join(cause, err)
}
