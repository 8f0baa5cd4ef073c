package acausal_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/model"
	"mbs/model/mechanism"
)

const shockley = `
types:
  junction:
    ports: {p: electrical, n: electrical}
    equations: [p.i + n.i = 0, p.i = 1e-12*(exp((p.v - n.v)/0.025) - 1)]
components:
  supply: {type: voltage_source, n: ground}
  r: {type: resistor, R: 100, p: supply.p}
  d: {type: junction, p: r.n, n: ground}
outputs: {i: r.i, v: d.p.v}`

func TestAnExponentialDiodeFollowsLeaps(t *testing.T) {
	r := start(t, shockley)
	for _, voltage := range []float64{0, 5, -300, 300, 0.3, 1e4, -1, 0.7} {
		r.set("supply.voltage", voltage)
		require.NoError(t, r.Step())
		i, v := r.get("i"), r.get("v")
		assert.InDelta(t, voltage, 100*i+v, 1e-9*(1+math.Abs(voltage)))
		assert.InDelta(t, 1e-12*math.Expm1(v/0.025), i, 1e-12+1e-9*math.Abs(i), "at %g V", voltage)
	}
}

func TestCoupledNonlinearEquationsAndTheirRates(t *testing.T) {
	r := start(t, `
variables: {x: {guess: 2}, y: {guess: 0.5}}
equations: [x^2 + y^2 = (2 + t)^2 + 1, x*y = 2 + t]
states: {area: {rate: x}}
outputs: {x: x, rate: der(x), still: der(y), area: area}`)
	r.follows("x", 1, 1e-12, func(t float64) float64 { return 2 + t })
	assert.InDelta(t, 1, r.get("rate"), 1e-12)
	assert.InDelta(t, 0, r.get("still"), 1e-12)
	assert.InDelta(t, 2.5, r.get("area"), 1e-9)
}

func TestAnAngleIsSolvedInClosedFormAndKeepsItsTurns(t *testing.T) {
	const text = `
variables: {bearing: {}, tilt: {guess: 3}}
equations:
  - sin(3*t)*cos(bearing) = cos(3*t)*sin(bearing)
  - 2*sin(tilt - bearing) = 1
outputs: {bearing: bearing, rate: der(bearing), tilt: tilt}`
	r := start(t, text)
	r.follows("bearing", 5, 1e-12, func(t float64) float64 { return 3 * t })
	assert.InDelta(t, 3, r.get("rate"), 1e-12)
	assert.InDelta(t, 15+5*math.Pi/6, r.get("tilt"), 1e-12)
	resolved, err := mechanism.Resolve(parse(t, text))
	require.NoError(t, err)
	assert.True(t, resolved.Roots[0].Exact)
}

func TestARootThatVanishesFailsTheStep(t *testing.T) {
	r := start(t, `
variables: {x: {guess: 1}}
equations: [x^2 = 0.5005 - t]
outputs: {x: x}`)
	err := r.StepTo(1)
	require.ErrorContains(t, err, `no solution for "x"`)
	require.ErrorContains(t, err, "test.yaml:3")
	assert.InDelta(t, 0.5, r.Time(), 1e-12)
	assert.InDelta(t, math.Sqrt(0.0005), r.get("x"), 1e-9)
}

func TestAPendulumOfIndexThree(t *testing.T) {
	r := start(t, `
variables: {x: {start: 0.01}, y: {guess: -1}, pull: {}}
equations:
  - der(der(x)) = -pull*x
  - der(der(y)) = -pull*y - 9
  - x^2 + y^2 = 1
outputs: {x: x}`)
	assert.Equal(t, 2, r.System().Summary().States)
	r.follows("x", 4, 1e-7, func(t float64) float64 { return 0.01 * math.Cos(3*(1-1e-4/16)*t) })
}

func TestASteadyStartThroughANonlinearPart(t *testing.T) {
	r := start(t, `
components:
  heater: {type: heat_source, heat: 500, port: plate.port}
  plate: {type: heat_capacity, C: 1}
  glow: {type: radiator, area: 0.1, a: plate.port, b: room.port}
  room: {type: temperature_source, temperature: 300}
initial: [der(plate.temperature) = 0]
outputs: {T: plate.temperature}`)
	r.follows("T", 1, 1e-8, func(float64) float64 { return math.Pow(81e8+5000/5.670374419e-8, 0.25) })
}

func TestGoFunctionsBeforeAndAfterARoot(t *testing.T) {
	m := parse(t, `
variables: {x: {guess: 1}}
equations: [x^3 = cube(1 + t)]
states: {sum: {rate: cube(x)}}
outputs: {sum: sum}`)
	m.Function("cube", model.Scalar(func(in []float64) float64 { return in[0] * in[0] * in[0] }))
	startWith(t, m, mbs.Options{}).follows("sum", 1, 1e-6, func(t float64) float64 { return (math.Pow(1+t, 4) - 1) / 4 })
}

func TestAGuessFromAnInputPicksTheRoot(t *testing.T) {
	r := start(t, `
inputs: {side: 1}
variables: {x: {guess: side}}
equations: [x^2 = 4 + t]
outputs: {x: x}`)
	assert.InDelta(t, 2, r.get("x"), 1e-12)
	r.set("side", -1)
	assert.InDelta(t, -3, r.to(5).get("x"), 1e-12)
}
