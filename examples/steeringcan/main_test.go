package main

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/timing"
)

// The estimate keeps only the first harmonic of friction and tyres, at one amplitude and speed; hence the tolerance.
func TestLimitMatchesTheDelayMargin(t *testing.T) {
	models := []string{"planar-car"}
	if testkit.Thorough() {
		models = append(models, "car")
	}
	for _, model := range models {
		w := timing.NewWorld(1)
		defer w.Close()
		recording := w.Record()
		got, err := run(w, model, nil)
		require.NoError(t, err)
		t.Log(model, got)
		assert.InEpsilon(t, got.EstimateMS, (got.StableMS+got.UnstableMS)/2, 0.05, model)
		assert.Greater(t, got.Late, got.Early, model)
		for _, figure := range figures(recording) {
			require.NoError(t, figure.WriteSVG(io.Discard))
		}
	}
}

// A sample takes 270 µs, and is read at 500 µs. Its command is sent at 600 µs and takes 210 µs, which leaves 190 µs.
func TestLatency(t *testing.T) {
	for delay, want := range map[time.Duration]float64{189 * time.Microsecond: 1, 191 * time.Microsecond: 2} {
		w := timing.NewWorld(1)
		defer w.Close()
		got, err := run(w, "planar-car", &delay)
		require.NoError(t, err)
		assert.Equal(t, want, got.LatencyMS)
		assert.Less(t, got.Late, nudge/100)
	}
}
