package main

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/timing"
)

// With v' = -4 v + 40 u, a kick u that lasts h rolls the ball 10 u h.
func TestBallRolls(t *testing.T) {
	var b ball
	b.step(3 + 4i)
	for range 500 {
		b.step(0)
	}
	assert.InDelta(t, 0.6, real(b.place), 1e-3) // the matrices have four digits
	assert.InDelta(t, 0.8, imag(b.place), 1e-3)
}

// At 20 dBm a radio reaches 86 m, past any corner. At -40 dBm it reaches 0.7 m, and red's players get no orders.
func TestATeamNeedsItsRadio(t *testing.T) {
	even, err := play(timing.NewWorld(1), 20, 5*time.Minute)
	require.NoError(t, err)
	assert.Positive(t, min(even.Blue, even.Red))
	assert.EqualValues(t, 10*3000, even.Frames)
	assert.Zero(t, even.FramesLost)

	w := timing.NewWorld(1)
	recording := w.Record()
	muted, err := play(w, -40, time.Minute)
	require.NoError(t, err)
	assert.Greater(t, muted.Blue, muted.Red+3)
	assert.InDelta(t, muted.Frames/2, muted.FramesLost, 60)
	for _, figure := range figures(recording) {
		require.NoError(t, figure.WriteSVG(io.Discard))
	}
}
