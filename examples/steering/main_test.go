package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/examples/steering/rig"
	"mbs/realtime"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == wheelRole {
		main()
		return
	}
	m.Run()
}

// Two tyres that slide with 245.4 N·m each, through a steering ratio of 16, take
// 31 N·m; their peak of friction makes that 37. In the slalom, 2.2 N·m per m/s² of
// 20 m/s × 5.59/s × 0.5/16 is 7.7 N·m. These are estimates, good to 20%.
func TestLockStep(t *testing.T) {
	var stdout strings.Builder
	require.NoError(t, run(t.Context(), settings{model: "car", json: true, lockstep: true}, &stdout))
	var figures struct {
		Mean     float64 `json:"step_mean_us"`
		P999     float64 `json:"step_p999_us"`
		Overruns *int    `json:"overruns"`
		Parking  float64 `json:"parking_torque"`
		Slalom   float64 `json:"slalom_torque"`
	}
	require.NoError(t, json.Unmarshal([]byte(stdout.String()), &figures))
	assert.InEpsilon(t, 37, figures.Parking, 0.2)
	assert.InEpsilon(t, 7.7, figures.Slalom, 0.2)
	assert.Positive(t, figures.Mean)
	assert.Positive(t, figures.P999)
	assert.Equal(t, new(0), figures.Overruns)
}

func TestStandingModelOnlyParks(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	require.NoError(t, run(t.Context(), settings{model: "rack", lockstep: true, out: folder}, io.Discard))
	files, err := filepath.Glob(filepath.Join(folder, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(folder, "parking.html"), filepath.Join(folder, "parking.png")}, files)
}

// The drive begins only when the link is up, and ends only when the second process has.
func TestSecondProcess(t *testing.T) {
	system, err := compile("rack")
	require.NoError(t, err)
	m := rig.Parking()
	m.Duration = 20 * time.Millisecond
	r, err := drive(t.Context(), system, m, settings{}, &timings{})
	require.NoError(t, err)
	assert.Positive(t, r.packets.Accepted)
	assert.Len(t, r.columns[0].Values, 20)
}

func TestBadFlagsStartNothing(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	for want, s := range map[string]settings{
		"-priority is 100": {priority: 100},
		"-priority is -1":  {priority: -1, lockstep: true},
		"-jitter takes":    {jitter: time.Second, json: true},
		"unknown vehicle":  {model: "bus"},
	} {
		s.out = folder
		assert.ErrorContains(t, run(t.Context(), s, io.Discard), want)
		assert.NoDirExists(t, folder)
	}
}

// interrupter ends a context at the first thing that is printed.
type interrupter context.CancelFunc

func (cancel interrupter) Write(text []byte) (int, error) {
	cancel()
	return len(text), nil
}

func TestInterruptedCyclictestIsNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := settings{model: "planar-car", jitter: time.Millisecond, out: t.TempDir()}
	assert.ErrorIs(t, run(ctx, s, interrupter(cancel)), context.Canceled)
	assert.NoFileExists(t, filepath.Join(s.out, "jitter.png"))
}

func TestJitterBesideCyclictest(t *testing.T) {
	theirs, err := parseCyclictest(`# Histogram
000000 000000
000012 000003
000060 000001
# Total: 000000004
# Min Latencies: 00012
# Avg Latencies: 24019
# Max Latencies: 120000
# Histogram Overflows: 00001
# Histogram Overflow at cycle number:
# Thread 0: 00003
`)
	require.NoError(t, err)
	var ours realtime.Histogram
	ours.Add(15 * time.Microsecond)
	all := []contender{{"mbs", &ours}, {"cyclictest", theirs}}
	var table strings.Builder
	require.NoError(t, tabulate(&table, all))
	for _, row := range []string{`10 to 20 +1 +3\n`, `50 to 100 +0 +1\n`, `5000 or more +0 +1\n`, `mean +15 +24019\n`} {
		assert.Regexp(t, row, table.String())
	}
	require.NoError(t, plotJitter(io.Discard, all))

	_, err = parseCyclictest("Unable to change scheduling policy!")
	assert.Error(t, err)
}
