package main

import (
	"bytes"
	"encoding/json"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/cosim"
)

// The bound is the thesis's for its own kart. The pitch itself is some twenty times as large.
func TestKartPitchAtARatioOf100(t *testing.T) {
	kart, err := newKart()
	require.NoError(t, err)
	reference, err := kart.run(coupling, 1, duration)
	require.NoError(t, err)
	coarse, err := kart.run(coupling, 100, duration)
	require.NoError(t, err)
	require.Len(t, coarse.watched, 1001)
	assert.Greater(t, slices.Max(reference.watched), 0.5, "the nose must rise under power")
	assert.True(t, coarse.distance(reference) < 0.04, coarse.distance(reference))
	assert.False(t, coarse.residual.Warned)
}

// The linkage steps at 1 ms and exchanges every 10 ms. Cubics extrapolated on both sides overshoot once the clutch grips.
func TestIndicatorTellsAnUnstableDrive(t *testing.T) {
	linkage, err := newFourBar(10)
	require.NoError(t, err)
	for way, unstable := range map[cosim.Trial]bool{coupling: false, {Scheme: cosim.Jacobi, Order: 3}: true} {
		system, err := linkage.system(10)
		require.NoError(t, err)
		system.Parts[2].Step = 0.01
		master, err := cosim.New(way.Apply(system), cosim.Options{Scheme: way.Scheme})
		require.NoError(t, err)
		if err := master.AdvanceTo(t.Context(), 4); !unstable {
			require.NoError(t, err)
		}
		assert.Equal(t, unstable, master.Residuals()[0].Warned, master.Residuals())
	}
}

func TestJSON(t *testing.T) {
	kart, err := newKart()
	require.NoError(t, err)
	var text bytes.Buffer
	require.NoError(t, kartJSON(&text, kart, 0.2))
	var figures map[string]float64
	require.NoError(t, json.Unmarshal(text.Bytes(), &figures))
	assert.Contains(t, figures, "speedup")
	assert.Contains(t, figures, "pitch_error_deg")
}

// The couplers only translate, so the cranks turn as one body of inertia (n+1)/3 + n. The engine's work
// goes into the brake, the speed and the height.
func TestFourBarBalancesItsWork(t *testing.T) {
	const loops = 4
	linkage, err := newFourBar(loops)
	require.NoError(t, err)
	r, err := linkage.run(coupling, 10, 5)
	require.NoError(t, err)
	angle, surplus := 0.0, 0.0
	for i := 1; i < len(r.t); i++ {
		for _, k := range []int{i - 1, i} {
			angle += r.watched[k] * rowInterval / 2
			surplus += (r.torque[k] - 100*r.watched[k]) * r.watched[k] * rowInterval / 2
		}
	}
	speed := r.watched[len(r.t)-1]
	kinetic := ((loops+1)/3.0 + loops) * (speed*speed - 1) / 2
	potential := 9.81 * ((loops+1)/2.0 + loops) * (math.Cos(angle) - 1)
	assert.Greater(t, angle, 4*math.Pi)
	assert.InDelta(t, kinetic+potential, surplus, 0.005*r.residual.Exchanged, "rows of 10 ms sample the firing coarsely")

	report := &report{folder: t.TempDir()}
	require.NoError(t, report.plot("fourbar", r))
	file, err := os.ReadFile(filepath.Join(report.folder, "fourbar.png"))
	require.NoError(t, err)
	_, err = png.Decode(bytes.NewReader(file))
	require.NoError(t, err)
}
