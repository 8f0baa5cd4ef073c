package engine_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/core"
	"mbs/internal/engine"
	"mbs/internal/sample"
)

func forFourBars(b *testing.B, run func(*testing.B, *core.System)) {
	for _, loops := range []int{2, 19, 500} {
		b.Run(fmt.Sprintf("loops=%d", loops), func(b *testing.B) {
			system, err := mbs.Compile(sample.FourBar(loops), mbs.Options{Step: 0.01})
			require.NoError(b, err)
			run(b, (*core.System)(system))
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	forFourBars(b, func(b *testing.B, system *core.System) {
		for b.Loop() {
			_, err := engine.Compile(system.Program(), engine.Options{})
			require.NoError(b, err)
		}
	})
}

// BenchmarkStep reports the fastest of many short runs, which other load disturbs least.
func BenchmarkStep(b *testing.B) {
	const steps = 20
	forFourBars(b, func(b *testing.B, system *core.System) {
		start, entry := system.NewSimulator().Memory(), system.Entries().Step
		timed := func(memory []float64, step func()) float64 {
			width := len(memory) / len(start)
			for i := range memory {
				memory[i] = start[i/width]
			}
			begin := time.Now()
			for range steps {
				step()
			}
			return float64(time.Since(begin)) / steps / float64(width)
		}
		reference, err := engine.Compile(system.Program(), engine.Options{Kind: engine.Portable})
		require.NoError(b, err)
		interpreter, machine, lanes := reference.NewMachine(), system.Code().NewMachine(), system.Code().NewLanes()
		portable, native, lane := math.Inf(1), math.Inf(1), math.Inf(1)
		for b.Loop() {
			portable = min(portable, timed(interpreter.Memory(), func() { interpreter.Run(entry) }))
			native = min(native, timed(machine.Memory(), func() { machine.Run(entry) }))
			lane = min(lane, timed(lanes.Memory(), func() { lanes.Run(entry, math.MaxUint32) }))
		}
		b.ReportMetric(native, "ns/op")
		b.ReportMetric(portable/native, "portable/native")
		b.ReportMetric(native/lane, "native/lane")
	})
}
