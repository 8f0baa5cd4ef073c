package main

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/timing"
)

func newWorld(t *testing.T) *timing.World {
	w := timing.NewWorld(1)
	t.Cleanup(w.Close)
	return w
}

// Three computers take 0.5 ms each, and two frames 1 ms each. A switch sends each frame twice, and FDMA at 30% of the rate.
// TDMA and FlexRay deliver at 2 and 4 ms.
func TestUnloadedLatency(t *testing.T) {
	for name, want := range map[string]float64{"can": 3.5, "ethernet": 3.5, "switched": 5.5, "fdma": 1.5 + 2/0.3, "tdma": 4.5, "flexray": 4.5} {
		got, err := simulate(newWorld(t), protocols[name], 0, 0, time.Second)
		require.NoError(t, err)
		assert.Equal(t, 100, got.Commands, name)
		assert.InDelta(t, want, got.MeanLatencyMS, 1e-6, name) // a nanosecond
		assert.InDelta(t, want, got.WorstLatencyMS, 1e-6, name)
	}
}

// A measurement is ready in step with the interference, and waits 1 ms for each frame in a row: p / (1 - p) on average.
// The command is ready half way through a millisecond that the interferer uses with the probability p; it then waits 0.5 ms,
// and again for each frame in a row.
func TestInterference(t *testing.T) {
	const p = 0.1
	w := newWorld(t)
	got, err := simulate(w, protocols["can"], p, 0, 20*time.Second)
	require.NoError(t, err)
	assert.InDelta(t, 3.5+p/(1-p)+p*(0.5+p/(1-p)), got.MeanLatencyMS, 0.04) // four standard errors of 2000 commands
}

func TestFigure(t *testing.T) {
	for _, protocol := range protocols {
		w := newWorld(t)
		recording := w.Record()
		_, err := simulate(w, protocol, 0.3, 0.01, 100*time.Millisecond)
		require.NoError(t, err)
		for _, figure := range figures(recording) {
			require.NoError(t, figure.WriteSVG(io.Discard))
		}
	}
}
