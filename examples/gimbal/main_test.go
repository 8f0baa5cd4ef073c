package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit"
	"mbs/internal/toolchain"
	"mbs/model/mechanism"
)

func TestTheLineOfSightIsSolvedInClosedForm(t *testing.T) {
	m, err := load()
	require.NoError(t, err)
	resolved, err := mechanism.Resolve(m)
	require.NoError(t, err)
	require.Len(t, resolved.Roots, 2, "the azimuth, and then the elevation")
	for _, root := range resolved.Roots {
		assert.Len(t, root.Values, 1)
		assert.True(t, root.Exact)
	}
}

// The component sees only the planned path. The answer comes from the aircraft's body.
func TestTheSightAnglesPointAtTheTarget(t *testing.T) {
	for name, target := range map[string][3]float64{
		"ahead and below":     {45, 14, -12},
		"behind, right":       {-30, -9, -20},
		"passed on the right": {20, -6, 4},
		"astern, across 180°": {-40, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			m, err := load()
			require.NoError(t, err)
			for i, parameter := range []string{"target_x", "target_y", "target_z"} {
				require.NoError(t, m.Set(parameter, target[i]))
			}
			m.Output("seen", "local(aircraft, way)")
			system, err := mbs.Compile(m, mbs.Options{})
			require.NoError(t, err)
			c, err := record(system)
			require.NoError(t, err)
			const closure = 1e-7 // rad; of the constraints that fly the body
			for k, azimuth := range c["sight_azimuth"] {
				x, y, z := c["seen.x"][k], c["seen.y"][k], c["seen.z"][k]
				require.InDelta(t, 0, math.Remainder(azimuth-math.Atan2(y, x), 2*math.Pi), closure, "t = %g", c["t"][k])
				require.InDelta(t, math.Atan2(z, math.Hypot(x, y)), c["sight_elevation"][k], closure, "t = %g", c["t"][k])
				require.InDelta(t, c["sight_azimuth"][max(k-1, 0)], azimuth, 0.1, "the azimuth counts its turns")
			}
		})
	}
}

// On a parked aircraft the integrals leave no error, and one motor holds the dish's weight.
func TestAtRestTheBeamIsOnTheTarget(t *testing.T) {
	system, err := compile(map[string]float64{"speed": 0, "weave": 0, "shake": 0, "kp": 200, "ki": 1000, "kd": 3})
	require.NoError(t, err)
	c, err := record(system)
	require.NoError(t, err)
	last, elevation := len(c["t"])-1, math.Atan2(-12, math.Hypot(45, 14))
	for name, want := range map[string]float64{
		"error": 0, "azimuth": math.Atan2(14, 45), "elevation": elevation,
		"pan_current": 0, "tilt_current": 1.2 * 9.81 * 0.03 * math.Cos(elevation) / (0.08 * 30),
	} {
		assert.InDelta(t, want, c[name][last], 1e-7, name)
	}
}

func TestTuningFindsTheLeastCost(t *testing.T) {
	var text bytes.Buffer
	require.NoError(t, run(&text, ""))
	var keys map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(text.Bytes(), &keys))
	for _, key := range []string{"step_us", "tracking_error_before", "tracking_error_after"} {
		assert.Contains(t, keys, key)
	}
	var r result
	require.NoError(t, json.Unmarshal(text.Bytes(), &r))
	assert.Less(t, r.ErrorAfter, r.ErrorBefore/10)

	system, err := compile(nil)
	require.NoError(t, err)
	g, least := r.GainsAfter, score{r.ErrorAfter, r.CurrentAfter}.cost()
	for _, f := range []float64{1.0 / 3, 3} {
		for _, other := range []gains{{f * g.P, g.I, g.D}, {g.P, f * g.I, g.D}, {g.P, g.I, f * g.D}} {
			s, err := judge(system, other)
			require.NoError(t, err)
			assert.Greater(t, s.cost(), least, "%v", other)
		}
	}
}

// The gains are not the file's, and are high enough to saturate the motors at the start.
func brisk(t testing.TB) *mbs.System {
	system, err := compile(gains{P: 600, I: 9000, D: 4}.parameters())
	require.NoError(t, err)
	return system
}

func TestTheCCodeGivesTheSameMotion(t *testing.T) {
	gcc, system, folder := toolchain.C("-O0"), brisk(t), t.TempDir()
	for _, tool := range gcc.Tools {
		testkit.Tool(t, tool)
	}
	require.NoError(t, writeC(folder, system))
	require.NoError(t, gcc.Build(folder))
	text, _, err := gcc.Run(folder)
	require.NoError(t, err)
	header, rows := testkit.ParseCSV(t, text)
	want, err := record(system)
	require.NoError(t, err)
	require.Len(t, header, len(want))
	require.Len(t, rows, len(want["t"]))
	for k, row := range rows {
		for i, name := range header {
			require.InDelta(t, want[name][k], row[i], 1e-8, "%s at t = %g", name, row[0]) // rounding, times the gains
		}
	}
}

func TestFilesAreWritten(t *testing.T) {
	system, folder := brisk(t), filepath.Join(t.TempDir(), "new")
	require.NoError(t, writeFiles(folder, system, system))
	for name, mark := range map[string]string{"tracking.html": "radar gimbal", "tracking.png": "PNG", "c/gimbal.h": "gimbal_step"} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		assert.True(t, bytes.Contains(text, []byte(mark)), name)
	}
}

// The clock is read only at the ends of a flight, so no slow stretch can be left out.
func TestTheStepTimeIsTheMeanOfAWholeFlight(t *testing.T) {
	readings := []int64{0, 40, 100, 132, 200, 224, 300, 380, 400, 428} // ms
	got, err := stepTime(brisk(t), func() time.Time {
		require.NotEmpty(t, readings)
		now := time.UnixMilli(readings[0])
		readings = readings[1:]
		return now
	})
	require.NoError(t, err)
	assert.Empty(t, readings)
	assert.InEpsilon(t, 24e3/8000, got, 1e-12)
}

func TestAStepDoesNotAllocate(t *testing.T) {
	sim := brisk(t).NewSimulator()
	var err error
	testkit.NoAllocation(t, func() { err = sim.Step() })
	require.NoError(t, err)
}

// The figures are those of the plant, not of the integrator.
func TestTheErrorHoldsAtAShorterStep(t *testing.T) {
	g := gains{P: 400, I: 15000, D: 0.9} // near the best
	m, err := load()
	require.NoError(t, err)
	var scores []score
	for _, step := range []float64{0, 2.5e-4} {
		system, err := mbs.Compile(m, mbs.Options{Step: step})
		require.NoError(t, err)
		s, err := judge(system, g)
		require.NoError(t, err)
		scores = append(scores, s)
	}
	const tolerance = 0.03 // twice the trapezoidal rule's error of frequency, (ωh)²/12, for the shake
	assert.InEpsilon(t, scores[1].tracking, scores[0].tracking, tolerance)
	assert.InEpsilon(t, scores[1].current, scores[0].current, tolerance)
}

// BenchmarkStep times the steps of whole flights.
func BenchmarkStep(b *testing.B) {
	sim := brisk(b).NewSimulator()
	var start mbs.State
	sim.Save(&start)
	for b.Loop() {
		if sim.Time() >= duration {
			require.NoError(b, sim.Restore(&start))
		}
		if err := sim.Step(); err != nil {
			b.Fatal(err)
		}
	}
}
