package mbs_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
)

const sliderCrank = `
points: {A: [1, 0], B: [3, 0]}
bodies:
  crank: {mass: 1, rod: [[0, 0], A]}
  link: {mass: 1, rod: [A, B]}
  piston: {mass: 1, center: B}
joints:
  main: {type: revolute, bodies: [ground, crank], at: [0, 0]}
  pin: {type: revolute, bodies: [crank, link], at: A}
  wrist: {type: revolute, bodies: [link, piston], at: B}
  bore: {type: prismatic, bodies: [ground, piston], at: B, axis: [1, 0]}
outputs: {travel: bore.travel, angle: main.angle}
`

func TestAFailedStepNamesItsCulpritAndKeepsTheState(t *testing.T) {
	const ball = "bodies: {ball: {mass: 1, center: [0, 0]}}\noutputs: {travel: ball.x}\n"
	for _, c := range []struct {
		model, culprit string
		time           float64
	}{
		{ball + "forces: {root: {type: force, body: ball, at: [0, 0], vector: [sqrt(0.5 - t), 0]}}", "root", 0.5},
		// ẋ = x² from 1 reaches infinity at t = 1, and so does v̇ = v².
		{ball + "states: {runaway: {initial: 1, rate: runaway^2}}", "runaway", 1},
		{ball + "initial: [der(ball.x) = 1]\nforces: {boost: {type: force, body: ball, at: [0, 0], vector: [der(ball.x)^2, 0]}}", "boost", 1},
		// The stroke is 2 m.
		{sliderCrank + "constraints: {ram: bore.travel = -1 - t}", "ram", 1},
	} {
		for _, variant := range singleOptions {
			sim := simulate(t, c.model, variant.options)
			var before float64
			var err error
			for err == nil && sim.Time() < 2 {
				before, err = read(t, sim, "travel"), sim.Step()
			}
			var failure *mbs.SimulationError
			require.ErrorAs(t, err, &failure, "%s, %s", c.culprit, variant.name)
			require.Equal(t, c.culprit, failure.Culprit.Name, "%s: %v", variant.name, err)
			require.InDelta(t, c.time, failure.Time, 0.01, "%s: %v", variant.name, err)
			require.Equal(t, failure.Time, sim.Time())
			require.Equal(t, before, read(t, sim, "travel"))
		}
	}
}

func TestSpeedsThatComeIntoConflictStopTheRun(t *testing.T) {
	for _, variant := range singleOptions {
		sim := simulate(t, sliderCrank+"initial: [main.angle = 1]\nconstraints: {ram: der(bore.travel) = 0.1*t^2, brake: der(main.angle) = 0}", variant.options)
		var failure *mbs.SimulationError
		require.ErrorAs(t, sim.StepTo(1), &failure, variant.name)
		require.Equal(t, "ram", failure.Culprit.Name, "%s: %v", variant.name, failure)
	}
}

func TestAPrescribedSpeedMayJump(t *testing.T) {
	for _, variant := range singleOptions {
		sim := simulate(t, sliderCrank+"constraints:\n  motor: der(main.angle) = if(t < 0.2, 0, if(t < 0.6, 5, 0))", variant.options)
		require.NoError(t, sim.StepTo(1), variant.name)
		require.InDelta(t, 2, read(t, sim, "angle"), 0.01, variant.name)
	}
}

func TestAModelThatCannotStartSaysWhy(t *testing.T) {
	for extra, want := range map[string]string{
		"initial: [bore.travel = -2.5]":                              "no pose within reach",
		"constraints: {a: main.angle = 1, b: main.angle = 2}":        "no pose within reach",
		"initial: [der(main.angle) = 1, der(crank.angle) = 2]":       "no velocities satisfy",
		"constraints: {a: main.angle = t, b: main.angle = 2*t}":      "no velocities satisfy",
		"forces: {f: {type: actuator, joint: main, effort: log(t)}}": `force "f"`,
	} {
		_, err := mbs.New(parse(t, sliderCrank+extra), mbs.Options{})
		require.ErrorContains(t, err, want, extra)
		require.ErrorContains(t, err, "test.yaml:13", extra)
	}
}

func TestAssemblyLeavesADeadPointAndKeepsItsTurns(t *testing.T) {
	sim := simulate(t, sliderCrank+"initial: [bore.travel = -0.5]", mbs.Options{})
	require.InDelta(t, -0.5, read(t, sim, "travel"), 1e-9)
	sim = simulate(t, sliderCrank+"initial: [main.angle = 7*pi]", mbs.Options{})
	require.InDelta(t, 7*math.Pi, read(t, sim, "angle"), 1e-9)
	require.InDelta(t, -2, read(t, sim, "travel"), 1e-9)
}

func TestAnOutputThatIsNotFiniteIsAnError(t *testing.T) {
	sim := simulate(t, "bodies: {ball: {mass: 1, center: [0, 0]}}\noutputs: {depth: log(ball.x)}", mbs.Options{})
	depth, err := sim.Output("depth")
	require.NoError(t, err)
	require.Zero(t, depth.Value())
	require.ErrorContains(t, sim.Err(), `output "depth"`)
	require.ErrorContains(t, sim.Step(), `output "depth"`)
	require.NoError(t, sim.Step())
}

func TestAMateDrawnFarOffDoesNotEndHalfATurnAway(t *testing.T) {
	const body = "bodies: {b: {mass: 1, center: [1, 0, 0], inertia: [1, 1, 1]}}\noutputs: {x: b.x, y: b.y, z: b.z}\n"
	for _, degrees := range []float64{70, 90, 135, 175} {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		for _, keys := range []string{
			"type: fixed, axis: [0, 0, 1], references: [[%g, %g, 0], [1, 0, 0]]",
			"type: revolute, axes: [[%g, %g, 0], [1, 0, 0]]",
		} {
			text := body + "joints: {j: {bodies: [ground, b], mate: [[0, 0, 0], [0, 0, 0]], " + fmt.Sprintf(keys, cos, sin) + "}}"
			sim := simulate(t, text, mbs.Options{})
			require.NoError(t, sim.StepTo(0.1))
			require.InDelta(t, cos, read(t, sim, "x"), 1e-9, text)
			require.InDelta(t, sin, read(t, sim, "y"), 1e-9, text)
		}
	}
	opposed := "joints: {j: {type: fixed, bodies: [ground, b], mate: [[0, 0, 0], [0, 0, 0]], axis: [0, 0, 1], references: [[-1, 0, 0], [1, 0, 0]]}}"
	_, err := mbs.New(parse(t, body+opposed), mbs.Options{})
	require.ErrorContains(t, err, `joint "j"`, "at exactly half a turn, there is no telling which way to go")
}
