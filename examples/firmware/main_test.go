package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

func needTools(t *testing.T) {
	testkit.Tool(t, compiler)
	testkit.Tool(t, emulator)
}

// QEMU counts instructions exactly, so these figures do not depend on the host's speed.
func TestDoubleFourBarFitsItsBudgets(t *testing.T) {
	needTools(t)
	f, err := measureLoops(2, 1e-3, 10_000)
	require.NoError(t, err)
	for name, budget := range map[string]float64{"mean": 4000, "flash": 32_000, "ram": 4000} {
		assert.Less(t, f[name], budget, name)
		assert.Greater(t, f[name], 100.0, "%s was not measured", name)
	}
	assert.Less(t, f["miss"], 3e-3, "the tolerance of the reference case, in m")
}

// Sanjurjo et al.'s filter leaves about 0.3 of this encoder's noise of 1°.
func TestSinglePrecisionTracksAsWellAsDouble(t *testing.T) {
	needTools(t)
	const degree = math.Pi / 180
	double, err := control(cortexM7, false)
	require.NoError(t, err)
	assert.InEpsilon(t, degree, double["encoder"], 0.06)
	assert.Less(t, double["estimate"], 0.4*degree)
	assert.Less(t, double["tracking"], 1.5*degree)

	single, err := control(cortexM4F, true)
	require.NoError(t, err)
	assert.InEpsilon(t, double["estimate"], single["estimate"], 0.01)
	assert.InEpsilon(t, double["tracking"], single["tracking"], 0.01)
}

func TestLargestIsTheLastThatFits(t *testing.T) {
	for budget, want := range map[float64]int{100: 0, 900: 1, 240_000: 399, 240_300: 400} {
		got, err := largest(budget, func(n int) (float64, error) { return 300 + 600*float64(n), nil })
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}
