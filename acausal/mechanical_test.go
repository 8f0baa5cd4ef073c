package acausal_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/coords"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/internal/testkit"
	"mbs/model/yaml"
)

func TestTwoInertiasThroughARigidGear(t *testing.T) {
	r := start(t, `
components:
  drive: {type: torque_source, torque: 2, flange: fast.flange}
  fast: {type: inertia, J: 0.1}
  box: {type: gear, ratio: 3, a: fast.flange, b: slow.flange}
  slow: {type: inertia, J: 0.6}
initial: [slow.speed = 1]
outputs: {angle: slow.angle, carried: slow.flange.torque}`)
	assert.Equal(t, 2, r.System().Summary().States)
	const acceleration = 3 * 2 / (0.6 + 9*0.1)
	r.follows("angle", 2, 1e-10, func(t float64) float64 { return t + acceleration*t*t/2 })
	assert.InDelta(t, 0.6*acceleration, r.get("carried"), 1e-12)
}

func TestMassOnASpringAndDamper(t *testing.T) {
	r := start(t, `
components:
  block: {type: mass, m: 2}
  coil: {type: spring, stiffness: 50, a: block.flange, b: ground}
  pot: {type: damper, damping: 4, a: block.flange, b: ground}
initial: [coil.force = 5]
outputs: {x: block.position}
simulation: {step: 1e-4}`)
	ring := math.Sqrt(24)
	r.follows("x", 2, 1e-8, func(t float64) float64 { return 0.1 * math.Exp(-t) * (math.Cos(ring*t) + math.Sin(ring*t)/ring) })
}

func TestFrictionSticksAndSlides(t *testing.T) {
	r := start(t, `
components:
  block: {type: mass, m: 2}
  push: {type: force_source, flange: block.flange}
  pad: {type: friction, limit: 10, viscous: 0, a: block.flange}
outputs: {x: block.position, acceleration: der(block.speed)}`)
	r.set("push.force", 5)
	held := r.to(2).get("x")
	assert.InDelta(t, 0.5e-4, held, 0.2e-4)
	assert.InDelta(t, held, r.to(10).get("x"), 1e-12, "it must not creep")
	r.set("push.force", 16)
	assert.InDelta(t, 3, r.to(11).get("acceleration"), 1e-9)
}

// discs turn about their centres with the inertias 2 and 3.
const discs = `
bodies:
  one: {mass: 1, center: [0, 0], inertia: 2}
  two: {mass: 1, center: [1, 0], inertia: 3}
joints:
  first: {type: revolute, bodies: [ground, one], at: [0, 0]}
  second: {type: revolute, bodies: [ground, two], at: [1, 0]}
`

func everyMethod(t *testing.T, text string, check func(t *testing.T, r run)) {
	for name, options := range map[string]mbs.Options{
		"defaults": {}, "portable": {Engine: mbs.Portable}, "mixed": {Coordinates: coords.Mixed{}},
		"index1": {Formulation: formulation.Index1{}}, "rk4": {Integrator: integrator.RungeKutta4{}},
		"genalpha": {Integrator: integrator.GeneralizedAlpha{Rho: 0.8}},
	} {
		t.Run(name, func(t *testing.T) { check(t, startWith(t, parse(t, text), options)) })
	}
}

func TestARotorOnAJointJoinsTheMassMatrix(t *testing.T) {
	everyMethod(t, discs+`
components:
  drive: {type: torque_source, torque: 0.3, flange: rotor.flange}
  rotor: {type: inertia, J: 0.01}
  box: {type: gear, ratio: 10, a: rotor.flange, b: first}
outputs: {angle: first.angle, delivered: -box.b.torque, spin: rotor.speed, energy: energy}`, func(t *testing.T, r run) {
		assert.Zero(t, r.System().Summary().States)
		r.follows("angle", 1, 1e-5, func(t float64) float64 { return t * t / 2 })
		assert.InDelta(t, 2, r.get("delivered"), 1e-6)
		assert.InDelta(t, 10, r.get("spin"), 1e-4)
		assert.InDelta(t, 1.5, r.get("energy"), 1e-4)
	})
}

func TestAGearBetweenJointsBecomesAConstraint(t *testing.T) {
	everyMethod(t, discs+`
forces: {push: {type: actuator, joint: first, effort: 3}}
components:
  box: {type: gear, ratio: -2, a: first, b: second}
  idler: {type: inertia, J: 1, flange: second}
outputs: {angle: second.angle, taken: box.a.torque}`, func(t *testing.T, r run) {
		const acceleration = 3 / (2 + (3+1)/4.0)
		r.follows("angle", 1, 1e-5, func(t float64) float64 { return -acceleration / 2 * t * t / 2 })
		assert.InDelta(t, 3-2*acceleration, r.get("taken"), 1e-6)
	})
}

func TestADifferentialCouplesTwoJoints(t *testing.T) {
	// With J at the carrier, M = diag(2, 3) + J/4·[1 1; 1 1].
	everyMethod(t, discs+`
forces: {push: {type: actuator, joint: first, effort: 11}}
components:
  axle: {type: differential, a: first, b: second, carrier: shaft.flange}
  shaft: {type: inertia, J: 4}
outputs: {a: der(der(first.angle)), b: der(der(second.angle)), load: second.fx}`, func(t *testing.T, r run) {
		assert.InDelta(t, 4, r.to(0.2).get("a"), 1e-6)
		assert.InDelta(t, -1, r.get("b"), 1e-6)
		assert.InDelta(t, 0, r.get("load"), 1e-6)
	})
}

func TestASpeedSourceDrivesAJoint(t *testing.T) {
	r := start(t, discs+`
components:
  drive: {type: speed_source, speed: 1 + 2*t, flange: second}
outputs: {angle: second.angle, torque: -drive.flange.torque}`)
	r.follows("angle", 1, 1e-5, func(t float64) float64 { return t + t*t })
	assert.InDelta(t, 6, r.get("torque"), 1e-6)
}

func TestASpringOnAJointStartsSlack(t *testing.T) {
	r := start(t, discs+`
components:
  shaft: {type: torsion_spring, stiffness: 8, a: first, b: load.flange}
  load: {type: inertia, J: 2}
initial: [first.angle = 0.7, der(first.angle) = 1]
outputs: {twist: shaft.deflection}`)
	r.follows("twist", 2, 1e-5, func(t float64) float64 { return math.Sin(math.Sqrt(8)*t) / math.Sqrt(8) })
}

func TestFlangesOfSlidersAndSprings(t *testing.T) {
	for _, flange := range []string{"slide.travel", "line"} {
		r := start(t, `
bodies: {block: {mass: 4, center: [1, 0, 0], inertia: [1, 1, 1]}}
joints: {slide: {type: cylindrical, bodies: [ground, block], at: [1, 0, 0], axis: [1, 0, 0]}}
forces: {line: {type: spring, bodies: [ground, block], from: [0, 0, 0], to: [1, 0, 0]}}
components:
  drive: {type: torque_source, torque: 1, flange: pinion.shaft}
  pinion: {type: wheel, radius: 0.125, flange: `+flange+`}
outputs: {x: pinion.flange.position}`)
		r.follows("x", 1, 1e-8, func(t float64) float64 { return t * t })
	}
}

func TestMotorPendulumFromComponentsMeetsTheReference(t *testing.T) {
	m, err := yaml.Load(testkit.Path("examples", "plants", "motor-pendulum.yaml"))
	require.NoError(t, err)
	compared := 0
	for _, c := range testkit.Cases(t) {
		if c.Name != "motor-pendulum" {
			continue
		}
		r := startWith(t, m, mbs.Options{})
		var rows [][]float64
		for _, want := range c.Rows {
			row := []float64{r.to(want[0]).Time()}
			for _, name := range c.Columns {
				row = append(row, r.get(name))
			}
			rows = append(rows, row)
		}
		t.Logf("%.3g of the tolerance", c.Compare(t, rows))
		compared++
	}
	assert.Equal(t, 1, compared)
}

func TestAStiffCircuitOnAMechanismIsStableAtAMillisecond(t *testing.T) {
	const text = `
gravity: [0, -9.81]
bodies: {arm: {mass: 1, rod: [[0, 0], [0, -0.5]]}}
joints: {pivot: {type: revolute, bodies: [ground, arm], at: [0, 0]}}
components:
  supply: {type: voltage_source, n: ground}
  r: {type: resistor, R: 1, p: supply.p}
  c: {type: capacitor, C: %g, p: r.n, n: ground}
  motor: {type: dc_motor, R: 1, L: %[1]g, K: 0.5, p: r.n, n: ground, shaft: pivot}
outputs: {angle: pivot.angle, i: motor.i}`
	// With time constants of 1 µs, it must act as the circuit without C and L does, even as the voltage jumps.
	stiff, limit := start(t, fmt.Sprintf(text, 1e-6)), start(t, fmt.Sprintf(text, 0.0))
	assert.Equal(t, 1e-3, stiff.StepSize())
	assert.Zero(t, limit.System().Summary().States)
	for step := range 3000 {
		voltage := 6 * float64(1-step/250%2*2)
		for _, r := range []run{stiff, limit} {
			r.set("supply.voltage", voltage)
			require.NoError(t, r.Step())
		}
		require.InDelta(t, limit.get("i"), stiff.get("i"), 0.03, "half a per cent of the jump")
		require.InDelta(t, limit.get("angle"), stiff.get("angle"), 2e-4)
	}
	for _, rule := range []integrator.Integrator{integrator.Trapezoidal{}, integrator.GeneralizedAlpha{Rho: 0.8}} {
		r := startWith(t, parse(t, fmt.Sprintf(text, 1e-6)), mbs.Options{Integrator: rule})
		r.set("supply.voltage", 3)
		assert.InDelta(t, math.Asin(0.5*1.5/(9.81*0.25)), r.to(30).get("angle"), 1e-6, rule.Name())
	}
}
