package mobility_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/model"
	"mbs/model/yaml"
)

// loop is an overconstrained mechanism with one freedom. Its lengths are in units
// of s, and the parameter d misaligns it. Its output "motion" shows that it moves.
type loop struct {
	name      string
	planar    bool
	redundant int
	// culprit is the joint that d puts askew, if that can be told.
	culprit, text string
}

func door(axis, at string) string {
	return `
bodies:
  door: {mass: 3, center: [0.5*s, 0, s], inertia: [s^2, 1.25*s^2, 0.25*s^2]}
joints:
  low: {type: revolute, bodies: [ground, door], at: [0, 0, 0], axis: [0, 0, 1]}
  high: {type: revolute, bodies: [ground, door], at: ` + at + `, axis: ` + axis + `}
forces:
  push: {type: actuator, joint: low, effort: s^2*(1 - low.angle)}
outputs: {motion: low.angle}`
}

func fourBar(axis string) string {
	return `
points: {A: [0, 0, 0], B: [0.2*s, 0.4*s, 0], C: [1.3*s, s, 0], D: [1.2*s, 0, 0]}
bodies:
  crank: {mass: 1, rod: [A, B]}
  coupler: {mass: 1, rod: [B, C]}
  rocker: {mass: 1, rod: [C, D]}
joints:
  a: {type: revolute, bodies: [ground, crank], at: A, axis: [0, 0, 1]}
  b: {type: revolute, bodies: [crank, coupler], at: B, axis: [0, 0, 1]}
  c: {type: revolute, bodies: [coupler, rocker], at: C, axis: ` + axis + `}
  d0: {type: revolute, bodies: [rocker, ground], at: D, axis: [0, 0, 1]}
forces:
  push: {type: actuator, joint: a, effort: s^2*(1 - a.angle)}
outputs: {motion: a.angle}`
}

func bricard(corner, axis string) string {
	return `
points: {P1: [0, 0, 0], P2: [s, 0, 0], P3: ` + corner + `, P4: [s, -s, s], P5: [0, -s, s], P6: [0, 0, s]}
bodies:
  bar1: {mass: 1, rod: [P1, P2]}
  bar2: {mass: 1, rod: [P2, P3]}
  bar3: {mass: 1, rod: [P3, P4]}
  bar4: {mass: 1, rod: [P4, P5]}
  bar5: {mass: 1, rod: [P5, P6]}
joints:
  h1: {type: revolute, bodies: [ground, bar1], at: P1, axis: [0, 1, 0]}
  h2: {type: revolute, bodies: [bar1, bar2], at: P2, axis: [0, 0, 1]}
  h3: {type: revolute, bodies: [bar2, bar3], at: P3, axis: ` + axis + `}
  h4: {type: revolute, bodies: [bar3, bar4], at: P4, axis: [0, 1, 0]}
  h5: {type: revolute, bodies: [bar4, bar5], at: P5, axis: [0, 0, 1]}
  h6: {type: revolute, bodies: [bar5, ground], at: P6, axis: [1, 0, 0]}
forces:
  push: {type: actuator, joint: h1, effort: 4*s^2*(0.4 - h1.angle)}
outputs: {motion: h1.angle}`
}

var loops = []loop{
	{"door, tilted", false, 5, "high", door("[d, 0, 1]", "[0, 0, 2*s]")},
	{"door, offset", false, 5, "", door("[0, 0, 1]", "[0, 2*d*s, 2*s]")},
	{"four-bar, tilted along", false, 3, "c", fourBar("[d, 0, 1]")},
	{"four-bar, tilted across", false, 3, "c", fourBar("[0, d, 1]")},
	{"Bricard, corner in y", false, 1, "", bricard("[s, (d - 1)*s, 0]", "[1, 0, 0]")},
	{"Bricard, corner in z", false, 1, "", bricard("[s, -s, d*s]", "[1, 0, 0]")},
	{"Bricard, axis to y", false, 1, "h3", bricard("[s, -s, 0]", "[1, d, 0]")},
	{"Bricard, axis to z", false, 1, "h3", bricard("[s, -s, 0]", "[1, 0, d]")},
	{"drawer", false, 5, "right", `
bodies:
  drawer: {mass: 1, center: [0, 0, 0], inertia: [0.1*s^2, 0.1*s^2, 0.2*s^2]}
joints:
  left: {type: prismatic, bodies: [ground, drawer], at: [0, 0.5*s, 0], axis: [1, 0, 0]}
  right: {type: prismatic, bodies: [ground, drawer], at: [0, -0.5*s, 0], axis: [1, d, 0]}
forces:
  push: {type: actuator, joint: left, effort: s - left.travel}
outputs: {motion: left.travel/s}`},
	// As drawn, the equations are exactly dependent whatever d is.
	{"three cranks, one longer", true, 1, "", `
points: {A: [0, 0], B: [s, -d*s], C: [2*s, 0], P: [0, s], Q: [s, s], R: [2*s, s]}
bodies:
  first: {mass: 1, rod: [A, P]}
  second: {mass: 1, rod: [B, Q]}
  third: {mass: 1, rod: [C, R]}
  beam: {mass: 1, rod: [P, R]}
joints:
  a: {type: revolute, bodies: [ground, first], at: A}
  b: {type: revolute, bodies: [ground, second], at: B}
  c: {type: revolute, bodies: [ground, third], at: C}
  p: {type: revolute, bodies: [first, beam], at: P}
  q: {type: revolute, bodies: [second, beam], at: Q}
  r: {type: revolute, bodies: [third, beam], at: R}
forces:
  push: {type: actuator, joint: a, effort: 2*s^2*(0.5 - a.angle)}
outputs: {motion: a.angle}`},
}

// setting is a size in m, a turn in rad about each axis, and a distance in m from the origin.
type setting struct{ size, turn, distance float64 }

var settings = []setting{{1, 0, 0}, {1, 0.7, 1000}, {1e-3, 2.1, 0}, {100, -1.3, 0}}

// build returns the loop in a setting. Its names have the prefix "m.".
func (l loop) build(t testing.TB, d float64, s setting) *model.Model {
	inner := parse(t, fmt.Sprintf("parameters: {s: %g, d: %g}%s", s.size, d, l.text))
	pose := model.Pose{Translate: model.Vec(s.distance, -s.distance, s.distance), Rotate: model.Vec(s.turn, s.turn, s.turn)}
	if l.planar {
		pose = model.Pose{Translate: model.Vec(s.distance, -s.distance), Rotate: model.Number(s.turn)}
	}
	m := model.New(l.name)
	m.Subassembly("m", model.Subassembly{Include: inner, Pose: pose})
	return m
}

func parse(t testing.TB, text string) *model.Model {
	t.Helper()
	m, err := yaml.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return m
}

func start(t testing.TB, m *model.Model, options mbs.Options) *mbs.Simulator {
	t.Helper()
	sim, err := mbs.New(m, options)
	require.NoError(t, err)
	return sim
}

func summarize(t testing.TB, m *model.Model) mbs.Summary {
	t.Helper()
	return start(t, m, mbs.Options{}).System().Summary()
}

// outputsAt returns the outputs at a later time.
func outputsAt(t testing.TB, sim *mbs.Simulator, time float64) []float64 {
	t.Helper()
	require.NoError(t, sim.StepTo(time))
	values := make([]float64, len(sim.System().Summary().Outputs))
	require.NoError(t, sim.Outputs(values))
	return values
}
