package acausal_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPIDHasItsThreeTerms(t *testing.T) {
	r := start(t, `
components: {control: {type: pid, error: 1 + 2*t, kp: 3, ki: 5, kd: 7, filter: 0.1}}
outputs: {u: control.output}`)
	r.follows("u", 1, 1e-4, func(t float64) float64 { return 3*(1+2*t) + 5*(t+t*t) + 14*(1-math.Exp(-t/0.1)) })
}

func TestPIDDoesNotWindUp(t *testing.T) {
	for _, kind := range []string{"type: pid", "type: sampled_pid, period: 0.01"} {
		r := start(t, `
components: {control: {`+kind+`, kp: 2, ki: 4, lower: -1, upper: 1}}
outputs: {u: control.output, integral: control.integral}`)
		r.set("control.error", 5)
		assert.InDelta(t, 1, r.to(20).get("u"), 0)
		assert.InDelta(t, 1, r.get("integral"), 1e-9, "it settles at the limit, and not at 400")
		r.set("control.error", -0.1)
		assert.InDelta(t, 0.8, r.to(20.01).get("u"), 0.005)
	}
}

func TestTransferFunctionsAndTheirLoop(t *testing.T) {
	r := start(t, `
components:
  plant: {type: transfer_function, numerator: [8], denominator: [2, 4, 0], input: 1 - plant.output}
  lead: {type: transfer_function, numerator: [3, 1], denominator: [1, 1], input: 1}
  gain: {type: transfer_function, numerator: [3], denominator: [1], input: t - gain.output}
outputs: {plant: plant.output, lead: lead.output, gain: gain.output}`)
	ring := math.Sqrt(3)
	r.follows("plant", 4, 1e-6, func(t float64) float64 { return 1 - math.Exp(-t)*(math.Cos(ring*t)+math.Sin(ring*t)/ring) })
	assert.InDelta(t, 1+2*math.Exp(-4), r.get("lead"), 1e-7)
	assert.InDelta(t, 3, r.get("gain"), 1e-12)
	require.NoError(t, r.SetParameter("gain.b0", 1))
	assert.InDelta(t, 2, r.get("gain"), 1e-12)
}

func TestTableAndSaturationInALoop(t *testing.T) {
	r := start(t, `
components:
  map: {type: table, x: [0, 1, 2], y: [0, 4, 6], input: t}
  clip: {type: saturation, lower: 0.5, upper: 2.5, input: map.output - clip.output}
outputs: {y: clip.output}`)
	r.follows("y", 3, 1e-12, func(t float64) float64 { return min(max(min(4*t, 2+2*t)/2, 0.5), 2.5) })
}

func TestASampledLoopIsItsDifferenceEquation(t *testing.T) {
	r := start(t, `
bodies: {cart: {mass: 2, center: [0, 0]}}
joints: {rail: {type: prismatic, bodies: [ground, cart], at: [0, 0], axis: [1, 0]}}
forces: {push: {type: actuator, joint: rail, effort: control.output}}
components:
  control: {type: sampled_pid, error: 1 - rail.travel, kp: 20, ki: 10, kd: 8, period: 0.05}
  slow: {type: sampler, input: rail.travel, period: 0.25}
outputs: {x: rail.travel, u: control.output, held: slow.output}`)
	const period = 0.05
	x, v, integral, last, held := 0.0, 0.0, 0.0, 1.0, 0.0
	for k := range 60 {
		e := 1 - x
		u := 20*e + integral + 8*(e-last)/period
		if k%5 == 0 {
			held = x
		}
		require.InDelta(t, x, r.to(float64(k)*period).get("x"), 1e-9)
		require.InDelta(t, u, r.to((float64(k)+0.5)*period).get("u"), 1e-7)
		require.InDelta(t, held, r.get("held"), 1e-9)
		x, v, integral, last = x+v*period+u/2*period*period/2, v+u/2*period, integral+10*period*e, e
	}
}

func TestAFilterThatStartsAtItsInputDoesNotMoveThePlant(t *testing.T) {
	r := start(t, `
components:
  driver: {type: pid, error: 3 - car.speed, kp: 1}
  car: {type: mass, m: 1}
  push: {type: force_source, force: driver.output, flange: car.flange}
outputs: {speed: car.speed}`)
	r.follows("speed", 1, 1e-6, func(t float64) float64 { return 3 * (1 - math.Exp(-t)) })
}

func TestADecayEndsAtZero(t *testing.T) {
	r := start(t, `{variables: {x: {start: 1}}, equations: [der(x) = -100*x], outputs: {x: x}}`)
	assert.Zero(t, r.to(10).get("x"))
}
