package live_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/realtime"
	"mbs/timing"
	"mbs/timing/live"
)

const ms = time.Millisecond

// One function runs on a simulated kernel, and then on a loop. Leave out Clock to run it in real time.
func Example() {
	double := func(rt timing.Runtime) {
		y := rt.AnalogIn(0)
		rt.Execute(2 * ms)
		rt.AnalogOut(0, 2*y)
		fmt.Println(" at", rt.Now())
	}
	inputs := []func() float64{func() float64 { return 21 }}
	outputs := []func(float64){func(u float64) { fmt.Print(u) }}

	w := timing.NewWorld(1)
	defer w.Close()
	k := w.NewKernel(timing.KernelOptions{Inputs: inputs, Outputs: outputs})
	k.NewTask(timing.TaskOptions{Period: 5 * ms}, func(j *timing.Job) { double(j) })
	if err := w.Run(9 * ms); err != nil {
		log.Fatal(err)
	}

	loop := realtime.Options{Period: 5 * ms, Cycles: 2, Clock: &realtime.ManualClock{}}
	if _, err := live.Run(context.Background(), live.Options{Loop: loop, Inputs: inputs, Outputs: outputs, Pad: true}, double); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 42 at 2ms
	// 42 at 7ms
	// 42 at 2ms
	// 42 at 7ms
}

// Late jobs queue in both, so even through an overrun the task sees the same times.
func TestSameTimesAsSimulated(t *testing.T) {
	newTask := func(times *[]time.Duration) func(timing.Runtime) {
		return func(rt timing.Runtime) {
			*times = append(*times, rt.Now())
			rt.Execute([]time.Duration{ms, 11 * ms, 0, ms, ms}[len(*times)-1])
			rt.SleepUntil(rt.Now() + ms)
		}
	}
	var simulated, paced []time.Duration
	w, task := timing.NewWorld(1), newTask(&simulated)
	defer w.Close()
	w.NewKernel(timing.KernelOptions{}).NewTask(timing.TaskOptions{Period: 5 * ms}, func(j *timing.Job) { task(j) })
	require.NoError(t, w.Run(24*ms))
	clock := &realtime.ManualClock{}
	clock.Advance(time.Hour)
	_, err := live.Run(t.Context(), live.Options{Loop: realtime.Options{Period: 5 * ms, Cycles: 5, Clock: clock}, Pad: true}, newTask(&paced))
	require.NoError(t, err)
	assert.Equal(t, []time.Duration{0, 5 * ms, 17 * ms, 18 * ms, 20 * ms}, paced)
	assert.Equal(t, paced, simulated)
}

func run(t *testing.T, task func(timing.Runtime)) (written []float64, err error) {
	written = make([]float64, 0, 1)
	_, err = live.Run(t.Context(), live.Options{
		Loop:    realtime.Options{Cycles: 1, Clock: &realtime.ManualClock{}},
		Inputs:  []func() float64{func() float64 { return 3 }},
		Outputs: []func(float64){func(u float64) { written = append(written[:0], u) }},
	}, task)
	return written, err
}

func TestCallsTakeNoTimeOrMemory(t *testing.T) {
	written, err := run(t, func(rt timing.Runtime) {
		testkit.NoAllocation(t, func() { rt.Execute(time.Second); rt.AnalogOut(0, rt.AnalogIn(0)) })
		assert.Zero(t, rt.Now())
	})
	require.NoError(t, err)
	assert.Equal(t, []float64{3}, written)
}

func TestFaultStopsOutputs(t *testing.T) {
	for says, fault := range map[string]func(timing.Runtime){
		"no analogue input 1":  func(rt timing.Runtime) { rt.AnalogIn(1) },
		"no analogue output 1": func(rt timing.Runtime) { rt.AnalogOut(1, 0) },
		"set to NaN":           func(rt timing.Runtime) { rt.AnalogOut(0, math.NaN()) },
		"cannot be negative":   func(rt timing.Runtime) { rt.Execute(-1) },
	} {
		written, err := run(t, func(rt timing.Runtime) { fault(rt); rt.AnalogOut(0, 1) })
		assert.ErrorContains(t, err, says)
		assert.Empty(t, written)
	}
	_, err := run(t, nil)
	assert.ErrorContains(t, err, "no function")
}

func TestEndlessJobEnds(t *testing.T) {
	_, err := run(t, func(rt timing.Runtime) {
		for {
			rt.AnalogIn(1)
			rt.Execute(ms)
		}
	})
	require.ErrorContains(t, err, "no analogue input 1")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var written []float64
	_, err = live.Run(ctx, live.Options{
		Loop:    realtime.Options{Cycles: 1, Clock: &realtime.ManualClock{}},
		Outputs: []func(float64){func(u float64) { written = append(written, u) }},
	}, func(rt timing.Runtime) {
		defer rt.AnalogOut(0, -1)
		for {
			rt.AnalogOut(0, rt.Now().Seconds())
			if len(written) == 3 {
				cancel()
			}
			rt.SleepUntil(rt.Now() + time.Second)
		}
	})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []float64{0, 1, 2, -1}, written)
}
