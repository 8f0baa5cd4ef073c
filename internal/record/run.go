package record

import (
	"context"
	"fmt"
	"time"

	"mbs"
	"mbs/internal/core"
)

// burstSlots sizes a burst of steps, as the slots of state that they pass
// through. A burst then takes about a millisecond, and its states fit a cache.
const burstSlots = 1 << 15

// Run follows a plan.
type Run struct {
	Plan Plan
	// Row is called for each row, with the simulator in that row's state. It may
	// read the simulator, and must not change it.
	Row func(t float64) error
	// Inputs, if not nil, sets the inputs at the start and after every step.
	Inputs func()
	// Progress, if not nil, is called between bursts with the share of the run that is done.
	Progress func(share float64)
}

// Follow steps a simulator from t = 0 through the plan, and returns the time spent
// on steps. If a step fails or ctx ends, the rows up to there are still delivered.
//
// The clock is read once for a burst of steps. Rows within a burst are saved as
// states and delivered after it, so that neither clock nor output slows the steps.
func (r Run) Follow(ctx context.Context, sim *mbs.Simulator) (stepping time.Duration, err error) {
	if err := sim.SetStepSize(r.Plan.Step); err != nil {
		return 0, err
	}
	var (
		burst    = max(1, burstSlots/int64(len((*core.Simulator)(sim).State())))
		states   = make([]mbs.State, burst/r.Plan.Stride+2)
		total    = r.Plan.Steps()
		row      int64
		untilRow = r.Plan.Stride
	)
	for i := range states {
		sim.Save(&states[i]) // allocates them before the clock runs
	}
	deliver := func() error {
		row++
		return r.Row(r.Plan.Time(row - 1))
	}
	if r.Inputs != nil {
		r.Inputs()
	}
	err = deliver()
	for done := int64(0); done < total && err == nil; {
		if ctx.Err() != nil {
			return stepping, fmt.Errorf("interrupted at t = %.9g s", sim.Time())
		}
		var failure error
		held, end, start := 0, min(done+burst, total), time.Now()
		for ; done < end; done++ {
			if untilRow == 0 {
				sim.Save(&states[held])
				held, untilRow = held+1, r.Plan.Stride
			}
			if failure = sim.Step(); failure != nil {
				break
			}
			if untilRow--; r.Inputs != nil {
				r.Inputs()
			}
		}
		stepping += time.Since(start)

		if held > 0 {
			sim.Save(&states[held])
			err = replay(sim, states[:held+1], deliver)
		}
		if err == nil && untilRow == 0 {
			err, untilRow = deliver(), r.Plan.Stride
		}
		if err == nil {
			err = failure
		}
		if r.Progress != nil {
			r.Progress(float64(done) / float64(total))
		}
	}
	return stepping, err
}

// replay visits every state but the last, and leaves the simulator in that one.
func replay(sim *mbs.Simulator, states []mbs.State, visit func() error) error {
	for i := range states {
		err := sim.Restore(&states[i])
		if err == nil && i < len(states)-1 {
			err = visit()
		}
		if err != nil {
			return err
		}
	}
	return nil
}
