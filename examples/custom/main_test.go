package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
)

// On the first swing the fall φ = -angle obeys φ̈ = g cos φ - c φ̇², which is
// linear in φ̇² as a function of φ:
//
//	φ̇² = 2g (sin φ + 2c cos φ - 2c exp(-2cφ)) / (1 + 4c²)
func TestFirstSwingMatchesTheClosedForm(t *testing.T) {
	const g, c = 9.81, 0.2
	system, err := mbs.Compile(pendulum(), mbs.Options{Solver: gauss{}})
	require.NoError(t, err)
	check := func(sim *mbs.Simulator, stepTo func(float64) error, tolerance float64) {
		values := make([]float64, 2)
		for _, time := range []float64{0.3, 0.6, 0.9} {
			require.NoError(t, stepTo(time))
			require.NoError(t, sim.Outputs(values))
			fall, rate := -values[0], -values[1]
			assert.Equal(t, time, sim.Time())
			assert.Greater(t, rate, 1.0)
			assert.InDelta(t, math.Sqrt(2*g*(math.Sin(fall)+2*c*math.Cos(fall)-2*c*math.Exp(-2*c*fall))/(1+4*c*c)), rate, tolerance)
		}
	}
	fixed, adapted := system.NewSimulator(), system.NewSimulator()
	check(fixed, fixed.StepTo, 1e-4) // a few times (hω)² ω, at 1 ms and 4 rad/s
	rule, err := newAdaptive(adapted, 1e-8)
	require.NoError(t, err)
	check(adapted, rule.stepTo, 1e-5) // the tolerance, added up over some hundreds of steps
}
