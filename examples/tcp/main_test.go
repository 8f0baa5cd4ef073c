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

// Without loss the link is full, and only headers take from it.
func TestCleanLink(t *testing.T) {
	got, err := transfer(timing.NewWorld(1), 4e6, 0, time.Millisecond)
	require.NoError(t, err)
	assert.InEpsilon(t, 10.0*1460/1518, got.GoodputMbit, 0.01)
	assert.Zero(t, got.Retransmissions)
}

// Mathis, Semke, Mahdavi and Ott (1997): congestion avoidance sends √(3 / 2p) segments a round trip. That is for losses at even
// intervals, and leaves out recovery and timeouts, hence the wide tolerance.
func TestSquareRootLaw(t *testing.T) {
	const delay = 100 * time.Millisecond
	trip := 2*delay.Seconds() + 2*(1518+64)*8/rate
	for _, loss := range []float64{0.003, 0.01} {
		got, err := transfer(timing.NewWorld(1), 30e6, loss, delay)
		require.NoError(t, err)
		want := 8e-6 * segmentBytes / trip * math.Sqrt(1.5/loss)
		t.Logf("loss %v: %.3f Mbit/s, Mathis %.3f", loss, got.GoodputMbit, want)
		assert.InEpsilon(t, want, got.GoodputMbit, 0.2)
	}
}

// The transfer compares the copy with the file.
func TestHeavyLoss(t *testing.T) {
	for seed := range uint64(20) {
		w := timing.NewWorld(seed)
		recording := w.Record()
		got, err := transfer(w, 100_001, 0.15, 5*time.Millisecond)
		require.NoError(t, err)
		assert.Positive(t, got.Retransmissions)
		for _, figure := range figures(recording) {
			require.NoError(t, figure.WriteSVG(io.Discard))
		}
	}
	_, err := transfer(timing.NewWorld(1), 1000, 1, 0)
	assert.ErrorContains(t, err, "0 of 1000 bytes")
}
