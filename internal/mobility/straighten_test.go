package mobility_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/spatial/r3"

	"mbs"
	"mbs/coords"
	"mbs/model"
)

// ring is a loop of joints with one freedom. A zero axis stands for a ball joint.
type ring struct{ points, axes []r3.Vec }

var onSphere = []r3.Vec{{Z: 1}, {X: 0.4, Y: 0.1, Z: 0.9}, {X: 0.5, Y: 0.8, Z: 0.5}, {Y: 0.9, Z: 0.4}}

var rings = map[string]ring{
	"door":               {[]r3.Vec{{}, {Z: 1.7}}, []r3.Vec{{Z: 1}, {Z: -1.3}}},
	"door with a ball":   {[]r3.Vec{{}, {Z: 1.7}}, []r3.Vec{{Z: 1}, {}}},
	"four-bar":           {[]r3.Vec{{}, {X: 0.1, Y: 0.3, Z: 0.1}, {X: 1, Y: 0.8}, {X: 1}}, []r3.Vec{{Z: 1}, {Z: 2}, {Z: -0.7}, {Z: 1.7}}},
	"spherical four-bar": {onSphere, []r3.Vec{{Z: 1.3}, r3.Scale(0.77, onSphere[1]), r3.Scale(1.21, onSphere[2]), r3.Scale(-0.93, onSphere[3])}},
}

// exported returns the ring turned, and written with some decimals.
func (r ring) exported(turn float64, decimals int) *model.Model {
	write := func(v r3.Vec) model.Expr {
		v = r3.Rotate(v, turn, r3.Vec{X: 1, Y: 2, Z: 4})
		return model.Expr(fmt.Sprintf("[%.*f, %.*f, %.*f]", decimals, v.X, decimals, v.Y, decimals, v.Z))
	}
	m, last := model.New("ring"), model.Ground
	m.Gravity = write(r3.Vec{Y: -3})
	for i, point := range r.points {
		bar := model.Ground
		if i+1 < len(r.points) {
			bar = fmt.Sprint("bar", i)
			end := r.points[i+1]
			if len(r.points) == 2 {
				end.X++
			}
			m.Body(bar, model.Rod("1", write(point), write(end)))
		}
		joint := model.Revolute(last, bar, write(point), write(r.axes[i]))
		if r.axes[i] == (r3.Vec{}) {
			joint.Type, joint.Axis = "spherical", ""
		}
		m.Joint(fmt.Sprint("hinge", i), joint)
		last = bar
	}
	m.Initial("der(hinge0.angle) = 2")
	m.Output("motion", "hinge0.angle")
	return m
}

func TestRoundedLoopsAreStraightened(t *testing.T) {
	for name, r := range rings {
		want := outputsAt(t, start(t, r.exported(0, 17), mbs.Options{}), 1)
		for decimals, tolerance := range map[int]float64{4: 1e-2, 6: 1e-4, 9: 1e-6} {
			for n, choice := range []coords.Coordinates{coords.Natural{}, coords.Mixed{}, coords.Natural{}} {
				sim := start(t, r.exported(0.4+float64(n), decimals), mbs.Options{Coordinates: choice})
				summary := sim.System().Summary()
				assert.Equal(t, 1, summary.Freedom, name)
				require.Len(t, summary.Warnings, 1, "%s, %d decimals, turn %d", name, decimals, n)
				assert.Contains(t, summary.Warnings[0], "straightened")
				assert.InDeltaSlice(t, want, outputsAt(t, sim, 1), tolerance, "%s, %d decimals, turn %d", name, decimals, n)
			}
		}
	}
}

func TestSlightSkewIsKeptWhereNothingLocks(t *testing.T) {
	m := parse(t, `
bodies:
  arm: {mass: 1, rod: [[0, 0, 0], [1, 0, 0]]}
  hand: {mass: 1, rod: [[1, 0, 0], [2, 0, 0]]}
joints:
  shoulder: {type: revolute, bodies: [ground, arm], at: [0, 0, 0], axis: [0, 0, 1]}
  wrist: {type: revolute, bodies: [arm, hand], at: [1, 0, 0], axis: [0, 1e-4, 1]}
initial: [der(shoulder.angle) = 0, der(wrist.angle) = 1]
outputs: {skew: hand.wy}`)
	sim := start(t, m, mbs.Options{})
	assert.Empty(t, sim.System().Summary().Warnings)
	assert.InDelta(t, 1e-4, outputsAt(t, sim, 0)[0], 1e-9)
}
