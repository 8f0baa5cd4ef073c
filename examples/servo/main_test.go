package main

import (
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/examples/internal/dcservo"
	"mbs/realtime"
)

var pid = dcservo.PID{Period: 6 * time.Millisecond, Execution: 2 * time.Millisecond}

// With u held for τ, v' = 1000u − v gives v → 1000u + (v − 1000u)·exp(−τ), and y is its integral.
func TestFollowsTheSampledLoop(t *testing.T) {
	folder := t.TempDir()
	response, err := simulate(pid, folder)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(folder, "servo.png"))
	assert.FileExists(t, filepath.Join(folder, "servo.trace.json"))
	var y, v, u, integral, derivative, last float64
	hold := func(τ float64) { y, v = y+1000*u*τ-(v-1000*u)*math.Expm1(-τ), 1000*u+(v-1000*u)*math.Exp(-τ) }
	for k := range 80 {
		require.InDelta(t, y, response.Samples[6*k].Value, 1e-10)
		derivative = 0.049 / 0.109 * (derivative + 9.6*(last-y))
		next := 0.96*(0.5-y) + integral + derivative
		integral, last = integral+0.048*(1-y), y
		hold(0.002)
		u = next
		hold(0.004)
	}
	assert.InDelta(t, 1, y, 0.02)
}

func TestLiveEqualsSimulated(t *testing.T) {
	simulated, err := simulate(pid, "")
	require.NoError(t, err)
	live, loop, err := runLive(pid, &realtime.ManualClock{})
	require.NoError(t, err)
	assert.Zero(t, loop.Overruns)
	assert.Len(t, live.Samples, 2001)
	assert.True(t, slices.Equal(simulated.Samples, live.Samples), "bit for bit")
}

func TestLiveRunsOnAfterItsLastJob(t *testing.T) {
	slow := pid
	slow.Period *= 100
	simulated, err := simulate(slow, "")
	require.NoError(t, err)
	live, _, err := runLive(slow, &realtime.ManualClock{})
	require.NoError(t, err)
	assert.True(t, slices.Equal(simulated.Samples, live.Samples), "bit for bit")
}
