package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// At rest, the motors' work in any small move of the platform equals the gain in
// potential energy. Half of each rod weighs on the platform, and half on an elbow.
func TestSettlesWhereGeometryAndStaticsSay(t *testing.T) {
	const (
		platformWeight = 9.81 * (1.5 + 6*0.15/2)
		armMoment      = 9.81 * (0.8/2 + 2*0.15/2) * upper
		nudge          = 1e-6
	)
	sim, err := load("delta.yaml")
	require.NoError(t, err)
	summary := sim.System().Summary()
	assert.Equal(t, [2]int{3, 0}, [2]int{summary.Freedom, summary.Redundant})
	assert.Empty(t, summary.Warnings)
	for _, p := range stops {
		outputs, err := moveTo(sim, p)
		require.NoError(t, err)
		assert.InDeltaSlice(t, []float64{p.x, p.y, p.z, 0}, outputs[:4], 1e-7)
		for _, d := range []point{{x: nudge}, {y: nudge}, {z: nudge}} {
			work := 0.0
			for leg, torque := range outputs[4:] {
				turn := armAngle(leg, point{p.x + d.x, p.y + d.y, p.z + d.z}) - armAngle(leg, point{p.x - d.x, p.y - d.y, p.z - d.z})
				work += (torque + armMoment*math.Cos(armAngle(leg, p))) * turn
			}
			assert.InDelta(t, platformWeight*d.z/nudge, work/(2*nudge), 1e-4) // N
		}
	}
}
