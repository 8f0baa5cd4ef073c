package acausal_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/analysis"
)

// The gas law has no value, and no slope, at volumes that are usual for other variables.
func TestGasAccumulatorOfALitre(t *testing.T) {
	const accumulator = `
types:
  accumulator:
    ports: {port: hydraulic}
    variables: {V: {start: 0}}
    equations: [der(V) = port.flow, port.pressure*(1e-3 - V)^1.4 = 5e6*1e-3^1.4]
outputs: {p: gas.port.pressure}
components:
  feed: {type: flow_source, flow: 1e-4}
  gas: {type: accumulator, port: feed.port}
`
	pressure := func(volume float64) float64 { return 5e6 * math.Pow(1e-3/volume, 1.4) }
	start(t, accumulator+"  line: {type: volume, volume: 1e-9, port: feed.port}").
		follows("p", 4, 1, func(t float64) float64 { return pressure(1e-3 - 1e-4*t) })
	start(t, accumulator+"initial: [gas.port.pressure = 1e7]").
		follows("p", 1, 1, func(t float64) float64 { return pressure(1e-3*math.Pow(0.5, 1/1.4) - 1e-4*t) })
}

func TestStartHoldsWhereItsEquationIsFlatOrUndefined(t *testing.T) {
	for law, want := range map[string]float64{"sqrt(x - 1)": 5, "max(x - 1, 0)": 3} {
		r := start(t, `{variables: {x: {}, y: {start: 2}}, equations: [der(x) = 1, "y = `+law+`"], outputs: {x: x}}`)
		assert.InDelta(t, want, r.get("x"), 1e-12, law)
	}
}

func TestExponentialDiodeOnTheMains(t *testing.T) {
	const circuit = `
types: {junction: {ports: {p: electrical, n: electrical}, equations: [p.i + n.i = 0, p.i = 1e-14*(exp((p.v - n.v)/0.026) - 1)]}}
outputs: {v: load.v, drop: mains.v - load.v, i: d.p.i}
components:
  mains: {type: voltage_source, voltage: 325*cos(100*pi*t), n: ground}
  d: {type: junction, p: mains.p}
  load: {type: resistor, R: 100, p: d.n, n: ground}
`
	r := start(t, circuit)
	for range 40 {
		if mains := 325 * math.Cos(100*math.Pi*r.Time()); mains > 1 {
			assert.InDelta(t, 0.026*math.Log(r.get("v")/100/1e-14+1), r.get("drop"), 1e-9)
		} else {
			assert.InDelta(t, 0, r.get("v"), 1e-9)
		}
		require.NoError(t, r.Step())
	}

	// Across a capacitor, it is the step's own iteration that must come back from far up the exponential.
	r = start(t, strings.Replace(circuit, "d: {type: junction, p: mains.p}", "d: {type: junction, p: mains.p}\n  c: {type: capacitor, C: 1e-9, p: d.p, n: d.n}", 1))
	assert.InDelta(t, 0.026*math.Log(r.to(0.02).get("i")/1e-14), r.get("drop"), 1e-9)
	assert.InDelta(t, 325-0.87, r.get("v"), 0.01)
}

// With half the output fed back, it switches at half the rails: the period is 2 R C ln 3.
func TestRelaxationOscillator(t *testing.T) {
	r := start(t, `
components:
  amp: {type: opamp, s.guess: 20}
  upper: {type: resistor, R: 1e4, p: amp.out, n: amp.plus}
  lower: {type: resistor, R: 1e4, p: amp.plus, n: ground}
  r: {type: resistor, R: 1e6, p: amp.out, n: amp.minus}
  c: {type: capacitor, C: 1e-6, p: amp.minus, n: ground}
outputs: {out: amp.out.v}`)
	for k, want := range []float64{15, -15, 15, -15} {
		switched := math.Log(2) + float64(k)*math.Log(3)
		assert.InDelta(t, want, r.to(switched-0.01).get("out"), 1e-9)
		assert.InDelta(t, -want, r.to(switched+0.01).get("out"), 1e-9)
	}
}

// v² - emf·v + R·P = 0 has two solutions.
func TestLoadOfConstantPower(t *testing.T) {
	for keys, sign := range map[string]float64{"emf: 300 + 100*cell.charge": 1, "emf: 400, v.guess: 5": -1} {
		r := start(t, `
components:
  cell: {type: battery, capacity: 1e5, R: 0.1, n: ground, `+keys+`}
  load: {type: current_source, current: -5e4/load.v, p: cell.p, n: ground}
outputs: {v: cell.v}`)
		assert.InEpsilon(t, 200+sign*math.Sqrt(200*200-5e3), r.get("v"), 1e-12)
	}
}

func TestFrictionBehindASpringSlidesAtItsLimit(t *testing.T) {
	r := start(t, `
components:
  wind: {type: speed_source, speed: 1}
  shaft: {type: torsion_spring, stiffness: 100, a: wind.flange}
  brake: {type: rotary_friction, limit: 5, a: shaft.b}
outputs: {torque: shaft.torque, slip: brake.speed}`)
	assert.InEpsilon(t, 5, r.to(0.5).get("torque"), 1e-7)
	assert.InEpsilon(t, 1, r.get("slip"), 1e-4)
}

func TestOrificesInSeriesShut(t *testing.T) {
	r := start(t, `
components:
  pump: {type: pressure_source, pressure: 2e7}
  first: {type: orifice, area: "if(t < 0.01, 2e-6, 0)", a: pump.port}
  second: {type: orifice, area: "if(t < 0.01, 2e-6, 0)", a: first.b, b: ground}
outputs: {between: first.b.pressure, flow: first.flow}`)
	assert.InEpsilon(t, 1e7, r.to(0.02).get("between"), 1e-9)
	assert.InDelta(t, 0, r.get("flow"), 1e-12)
}

func TestStateThatWouldMissAJumpIsNamed(t *testing.T) {
	const divider = `
inputs: {u: 0}
components:
  hold: {type: sampler, input: t, period: 0.1}
  upper: {type: capacitor, C: 1, p: supply.p}
  lower: {type: capacitor, C: 1, p: upper.n, n: ground}
  supply: {type: voltage_source, n: ground, voltage: `
	warnings := func(text string) string { return strings.Join(start(t, text).System().Summary().Warnings, "\n") }
	for _, voltage := range []string{"u", "hold.output", `"if(t > 1, 1, 0)"`} {
		assert.Contains(t, warnings(divider+voltage+"}"), "misses any jump", voltage)
	}
	assert.Empty(t, warnings(divider+"sin(t)}"))
	assert.Empty(t, warnings(strings.Replace(divider, "upper: {type: capacitor, C: 1,", "across: {type: capacitor, C: 1, p: supply.p, n: ground}\n  upper: {type: resistor, R: 1,", 1)+"u}"))
}

func TestDefaultStepMeetsEverySample(t *testing.T) {
	r := start(t, `{components: {c: {type: sampled_pid, error: 1, kp: 0, ki: 3, period: 1e-4}}, outputs: {y: c.output}}`)
	assert.InDelta(t, 3*0.1, r.to(0.1).get("y"), 1e-9)
}

// With no integral, the motor's torque n K kp (target - θ)/R holds m g l sin θ.
func TestEquilibriumAndTrimUnderProportionalControl(t *testing.T) {
	m := parse(t, `
inputs: {target: 1}
gravity: [0, -9.81]
bodies: {arm: {mass: 1.2, rod: [[0, 0], [0, -0.5]]}}
joints: {pivot: {type: revolute, bodies: [ground, arm], at: [0, 0]}}
components:
  control: {type: pid, error: target - pivot.angle, kp: 10, kd: 1, lower: -24, upper: 24}
  supply: {type: voltage_source, voltage: control.output, n: ground}
  motor: {type: dc_motor, R: 2, L: 1e-3, K: 0.05, J: 1e-5, p: supply.p, n: ground}
  box: {type: gear, ratio: 30, a: motor.shaft, b: pivot}
initial: [pivot.angle = 0.2]
outputs: {angle: pivot.angle, error: target - pivot.angle}`)
	for _, balance := range []func(*mbs.Simulator) error{analysis.Static, func(s *mbs.Simulator) error { return analysis.Trim(s, analysis.TrimOptions{}) }} {
		r := startWith(t, m, mbs.Options{})
		require.NoError(t, balance(r.Simulator))
		assert.InEpsilon(t, 1.2*9.81*0.25*math.Sin(r.get("angle")), 30*0.05*10/2*r.get("error"), 1e-9)
	}
}
