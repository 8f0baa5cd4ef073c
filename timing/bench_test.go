package timing_test

import (
	"fmt"
	"io"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

func liveMemory() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc + m.StackInuse)
}

// BenchmarkTasks runs the nodes of addNode for 10 ms an operation, and reports how much the live memory grew over the whole run.
func BenchmarkTasks(b *testing.B) {
	for _, nodes := range []int{1, 1000} {
		for _, streamed := range []bool{false, true} {
			b.Run(fmt.Sprintf("nodes=%d/streamed=%t", nodes, streamed), func(b *testing.B) {
				w := newWorld(b)
				if streamed {
					w.Stream(io.Discard)
				}
				for range nodes {
					addNode(w)
				}
				require.NoError(b, w.Run(200*ms))
				before, memory := w.Events(), liveMemory()
				b.ReportAllocs()
				for b.Loop() {
					if err := w.Run(w.Now() + 10*ms); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(w.Events()-before)/b.Elapsed().Seconds(), "events/s")
				b.ReportMetric((liveMemory()-memory)/1024, "KiB-grown")
			})
		}
	}
}
