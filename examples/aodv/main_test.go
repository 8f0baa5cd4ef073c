package main

import (
	"io"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/timing"
)

// Nodes 5 and 6 are 10 m from node 7 along x, so they reach it while within 8.14 m along y.
// Node 5 leaves that range at 7.07 s, and node 6 enters it at 13.43 s.
func TestBreakAndRepair(t *testing.T) {
	reach := math.Pow(10, 4/3.5) - 1
	along := math.Sqrt(reach*reach - 100)
	breaks, mends := 3+along/2, 10+(15-along)/2
	for _, interval := range []time.Duration{500 * time.Millisecond, 20 * time.Millisecond} {
		w := timing.NewWorld(1)
		recording := w.Record()
		got, err := simulate(w, interval)
		require.NoError(t, err)
		require.Len(t, got.Routes, 2)
		assert.Equal(t, [][]int{{3, 5}, {2, 4, 6}}, [][]int{got.Routes[0].Via, got.Routes[1].Via})
		assert.InDelta(t, breaks-interval.Seconds()/2, got.Routes[0].Last, interval.Seconds()/2+0.001)
		assert.InDelta(t, mends+0.55, got.Routes[1].First, 0.55, "requests go out every second")
		require.NotEmpty(t, got.Lost)
		assert.InDelta(t, breaks+interval.Seconds()/2, got.Lost[0], interval.Seconds()/2+0.005)
		if interval == 500*time.Millisecond {
			assert.Less(t, got.Lost[len(got.Lost)-1], breaks+2.15, "two missed hellos reveal the break")
		}
		for _, figure := range figures(recording) {
			require.NoError(t, figure.WriteSVG(io.Discard))
		}
	}
}
