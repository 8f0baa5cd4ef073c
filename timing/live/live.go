// Package live runs a task against the clock, on the loop of package realtime.
// A function of a [timing.Runtime] that was tried on a simulated kernel runs here unchanged.
package live

import (
	"cmp"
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
// A job that goes on in a loop of its own is unwound: by Execute or SleepUntil after such a fault, and by SleepUntil
// once ctx has ended. Its deferred calls run. The loop allocates nothing in a cycle.
func Run(ctx context.Context, options Options, task func(timing.Runtime)) (*realtime.Report, error) {
	if task == nil {
		return nil, errors.New("the task has no function")
	}
	if options.Loop.Clock == nil {
		options.Loop.Clock = realtime.SystemClock{}
	}
	j := &job{interrupted: ctx.Err, options: options, clock: options.Loop.Clock}
	return realtime.Run(ctx, options.Loop, func(c realtime.Cycle) error {
		if c.Index == 0 {
			j.origin = c.Due
		}
		j.run(task)
		return cmp.Or(j.err, j.ended)
	})
}

type job struct {
	options Options
	clock   realtime.Clock
	origin  time.Duration
	err     error

	interrupted func() error
	ended       error // the interruption that unwound the job
}

// unwound is the panic that ends a job early.
type unwound struct{}

// longestSleep bounds how late a sleeping job sees that the context has ended.
const longestSleep = 100 * time.Millisecond

func (j *job) run(task func(timing.Runtime)) {
	defer func() {
		if j.err != nil || j.ended != nil {
			if p := recover(); p != nil && p != (unwound{}) {
				panic(p)
			}
		}
	}()
	task(j)
}

func (j *job) Now() time.Duration { return j.clock.Now() - j.origin }

func (j *job) SleepUntil(t time.Duration) {
	if j.err == nil {
		j.ended = j.wait(t)
	}
	if j.err != nil || j.ended != nil {
		panic(unwound{})
	}
}

// wait sleeps until t, unless it is interrupted.
func (j *job) wait(t time.Duration) error {
	for now := j.Now(); now < t && j.interrupted() == nil; now = j.Now() {
		j.clock.SleepUntil(j.origin + min(t, now+longestSleep))
	}
	return j.interrupted()
}

func (j *job) Execute(d time.Duration) {
	if d < 0 {
		j.failf("the execution time is %v, but cannot be negative", d)
	}
	if j.err != nil {
		panic(unwound{})
	}
	if j.options.Pad {
		_ = j.wait(j.Now() + d) // the job may finish; the loop sees the interruption next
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
