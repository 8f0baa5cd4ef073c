// Package live runs a task against the clock, on the loop of package realtime.
// A function of a [timing.Runtime] that was tried on a simulated kernel runs here unchanged.
package live

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"mbs/realtime"
	"mbs/timing"
)

// Options describe the task's loop and its channels.
type Options struct {
	// Loop has the period, the clock and the rest.
	Loop realtime.Options
	// Inputs and Outputs are the analogue channels, from 0.
	Inputs  []func() float64
	Outputs []func(float64)
	// Pad makes Execute wait for its time, to rehearse a slower computer. Otherwise it returns at once,
	// since the code has just taken its real time.
	Pad bool
}

// Run calls task once a period, and ends as [realtime.Run] does. The task's clock reads 0 when its first job is due.
// An unknown channel, or an output that is not finite, ends the loop with an error; no output is set after it.
// The loop allocates nothing in a cycle.
func Run(ctx context.Context, options Options, task func(timing.Runtime)) (*realtime.Report, error) {
	if task == nil {
		return nil, errors.New("the task has no function")
	}
	if options.Loop.Clock == nil {
		options.Loop.Clock = realtime.SystemClock{}
	}
	j := &job{options: options, clock: options.Loop.Clock}
	return realtime.Run(ctx, options.Loop, func(c realtime.Cycle) error {
		if c.Index == 0 {
			j.origin = c.Due
		}
		task(j)
		return j.err
	})
}

type job struct {
	options Options
	clock   realtime.Clock
	origin  time.Duration
	err     error
}

func (j *job) Now() time.Duration { return j.clock.Now() - j.origin }

func (j *job) SleepUntil(t time.Duration) { j.clock.SleepUntil(j.origin + t) }

func (j *job) Execute(d time.Duration) {
	if d < 0 {
		j.failf("the execution time is %v, but cannot be negative", d)
	} else if j.options.Pad {
		j.SleepUntil(j.Now() + d)
	}
}

func (j *job) AnalogIn(channel int) float64 {
	inputs := j.options.Inputs
	if channel < 0 || channel >= len(inputs) || inputs[channel] == nil {
		j.failf("there is no analogue input %d: the task has %d Inputs, counted from 0", channel, len(inputs))
		return 0
	}
	return inputs[channel]()
}

func (j *job) AnalogOut(channel int, value float64) {
	switch outputs := j.options.Outputs; {
	case j.err != nil:
	case channel < 0 || channel >= len(outputs) || outputs[channel] == nil:
		j.failf("there is no analogue output %d: the task has %d Outputs, counted from 0", channel, len(outputs))
	case math.IsNaN(value) || math.IsInf(value, 0):
		j.failf("analogue output %d was set to %g", channel, value)
	default:
		outputs[channel](value)
	}
}

func (j *job) failf(format string, args ...any) {
	if j.err == nil {
		j.err = fmt.Errorf("at %v: %w", j.Now(), fmt.Errorf(format, args...))
	}
}
