package acausal_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSeriesRLCRingsAsItsClosedForm(t *testing.T) {
	r := start(t, `
components:
  supply: {type: voltage_source, voltage: 10, n: ground}
  r: {type: resistor, R: 2, p: supply.p}
  l: {type: inductor, L: 0.5, p: r.n}
  c: {type: capacitor, C: 0.02, p: l.n, n: ground}
outputs: {v: c.v, i: r.i}
simulation: {step: 1e-4}`)
	assert.Equal(t, 2, r.System().Summary().States)
	decay := 2.0
	ring := math.Sqrt(100 - decay*decay)
	r.follows("v", 2, 2e-6, func(t float64) float64 {
		return 10 * (1 - math.Exp(-decay*t)*(math.Cos(ring*t)+decay/ring*math.Sin(ring*t)))
	})
	require.NoError(t, r.Reset())
	r.follows("i", 2, 1e-6, func(t float64) float64 { return 10 / (0.5 * ring) * math.Exp(-decay*t) * math.Sin(ring*t) })
}

func TestABridgeWithoutStatesFollowsItsParameters(t *testing.T) {
	r := start(t, `
components:
  supply: {type: voltage_source, voltage: 12, n: ground}
  a: {type: resistor, R: 100, p: supply.p}
  b: {type: resistor, R: 100, p: a.n, n: ground}
  c: {type: resistor, R: 100, p: supply.p}
  d: {type: resistor, R: 100, p: c.n, n: ground}
  meter: {type: resistor, R: 50, p: a.n, n: c.n}
outputs: {i: meter.i}`)
	assert.InDelta(t, 0, r.to(0.01).get("i"), 1e-15)
	require.NoError(t, r.SetParameter("d.R", 300))
	assert.InDelta(t, (6.0-9)/(50+75+50), r.get("i"), 1e-15, "by Thévenin")
	assert.ErrorContains(t, r.SetParameter("d.R", -1), "R >= 0")
}

func TestCapacitorsInParallelShareOneState(t *testing.T) {
	for name, lower := range map[string]float64{"on the ground": 0, "between two resistors": 30} {
		t.Run(name, func(t *testing.T) {
			foot, extra := "ground", ""
			if lower > 0 {
				foot, extra = "low.p", fmt.Sprintf("  low: {type: resistor, R: %g, n: ground}", lower)
			}
			r := start(t, fmt.Sprintf(`
components:
  supply: {type: voltage_source, voltage: 5, n: ground}
  high: {type: resistor, R: 100, p: supply.p}
  c1: {type: capacitor, C: 1e-3}
  c2: {type: capacitor, C: 3e-3}
%s
connections:
  - [high.n, c1.p, c2.p]
  - [c1.n, c2.n, %s]
initial: [c2.v = 1]
outputs: {v: c1.v, i: c2.i}`, extra, foot))
			assert.Equal(t, 1, r.System().Summary().States)
			tau := (100 + lower) * 4e-3
			assert.InDelta(t, 0.75*4/(100+lower), r.get("i"), 1e-14)
			r.follows("v", 1, 1e-6, func(t float64) float64 { return 5 - 4*math.Exp(-t/tau) })
		})
	}
}

func TestInductorsInSeriesShareOneState(t *testing.T) {
	r := start(t, `
components:
  supply: {type: voltage_source, voltage: 6, n: ground}
  l1: {type: inductor, L: 0.1, p: supply.p}
  a: {type: resistor, R: 4, p: l1.n}
  b: {type: resistor, R: 4, p: l1.n, n: a.n}
  l2: {type: inductor, L: 0.3, p: a.n, n: ground}
outputs: {v: l2.v}`)
	assert.Equal(t, 1, r.System().Summary().States)
	r.follows("v", 1, 2e-6, func(t float64) float64 { return 4.5 * math.Exp(-t*2/0.4) })
}

func TestACapacitorAcrossASourceDrawsItsDerivative(t *testing.T) {
	r := start(t, `
components:
  supply: {type: voltage_source, voltage: 3*sin(5*t), n: ground}
  c: {type: capacitor, C: 0.1, p: supply.p, n: ground}
outputs: {i: c.i, slope: der(c.i)}`)
	r.follows("i", 1, 1e-12, func(t float64) float64 { return 1.5 * math.Cos(5*t) })
	r.follows("slope", 2, 1e-11, func(t float64) float64 { return -7.5 * math.Sin(5*t) })
}

func TestMotorStartsAsItsClosedForm(t *testing.T) {
	const text = `
components:
  supply: {type: voltage_source, voltage: 24, n: ground}
  motor: {type: dc_motor, R: 1.5, L: %g, K: 0.1, J: 2e-3, damping: 1e-3, p: supply.p, n: ground}
connections: [[motor.shaft]]
outputs: {speed: motor.speed}
simulation: {step: 1e-4}`
	const R, K, J, d = 1.5, 0.1, 2e-3, 1e-3
	final := 24 * K / (R*d + K*K)
	start(t, fmt.Sprintf(text, 0.0)).follows("speed", 1, 1e-5, func(t float64) float64 {
		return final * (1 - math.Exp(-t*(R*d+K*K)/(R*J)))
	})
	// L J s² + (L d + R J) s + R d + K² = 0
	const L = 0.02
	mean := -(L*d + R*J) / (2 * L * J)
	spread := math.Sqrt(mean*mean - (R*d+K*K)/(L*J))
	slow, fast := mean+spread, mean-spread
	start(t, fmt.Sprintf(text, L)).follows("speed", 1, 1e-4, func(t float64) float64 {
		return final * (1 + (fast*math.Exp(slow*t)-slow*math.Exp(fast*t))/(slow-fast))
	})
}

func TestBatteryDischarges(t *testing.T) {
	r := start(t, `
curves: {open_circuit: {x: [0, 1], y: [10, 13]}}
components:
  cell: {type: battery, emf: open_circuit(cell.charge), capacity: 100, R: 0.05, R1: 0.02, tau: 2, initial_charge: 0.9, n: ground}
  load: {type: current_source, current: -4, p: cell.p, n: ground}
outputs: {v: cell.v}`)
	r.follows("v", 10, 1e-8, func(t float64) float64 { return 10 + 3*(0.9-0.04*t) - 4*0.05 - 4*0.02*(1-math.Exp(-t/2)) })
}

func TestDiodeRectifies(t *testing.T) {
	r := start(t, `
components:
  supply: {type: voltage_source, voltage: 10*sin(2*pi*t), n: ground}
  d: {type: diode, R_on: 1, G_off: 1e-12, p: supply.p}
  load: {type: resistor, R: 9, p: d.n, n: ground}
outputs: {i: load.i}`)
	r.follows("i", 2, 1e-10, func(t float64) float64 { return max(10*math.Sin(2*math.Pi*t)-0.7, 0) / 10 })
}

func TestABridgeRectifierHoldsThePeak(t *testing.T) {
	r := start(t, `
components:
  mains: {type: voltage_source, voltage: 325*sin(100*pi*t)}
  d1: {type: diode, p: mains.p, n: c.p}
  d2: {type: diode, p: mains.n, n: c.p}
  d3: {type: diode, p: ground, n: mains.p}
  d4: {type: diode, p: ground, n: mains.n}
  c: {type: capacitor, C: 1e-3, n: ground}
  load: {type: resistor, R: 100, p: c.p, n: ground}
outputs: {v: c.v}
simulation: {step: 5e-5}`)
	// Conduction ends at the phase π - atan(ωRC), and the load then drains the capacitor.
	end := math.Pi - math.Atan(100*math.Pi*0.1)
	for _, cycle := range []float64{0, 0.01, 0.05} {
		want := (325*math.Sin(end) - 1.4) * math.Exp(-(0.012-end/(100*math.Pi))/0.1)
		assert.InDelta(t, want, r.to(cycle+0.012).get("v"), 0.1)
	}
}

func TestOpampAmplifiesAndClips(t *testing.T) {
	r := start(t, `
components:
  supply: {type: voltage_source, voltage: 2*sin(2*pi*t), n: ground}
  in: {type: resistor, R: 1e3, p: supply.p, n: amp.minus}
  back: {type: resistor, R: 1e4, p: amp.minus, n: amp.out}
  amp: {type: opamp, plus: ground}
outputs: {v: amp.out.v}`)
	r.follows("v", 2, 1e-9, func(t float64) float64 { return min(max(-20*math.Sin(2*math.Pi*t)/(1+11e-6), -15), 15) })
}

func TestSwitchAndConverter(t *testing.T) {
	r := start(t, `
components:
  supply: {type: voltage_source, voltage: 100, n: ground}
  contact: {type: switch, R_on: 1, p: supply.p}
  chopper: {type: converter, duty: 0.5, p: contact.n, n: ground, out_n: ground}
  load: {type: variable_resistor, R: 1 + t, p: chopper.out_p, n: ground}
outputs: {i: contact.i, v: load.v}`)
	assert.InDelta(t, 1e-6, r.get("i"), 1e-12)
	r.set("contact.closed", 1)
	r.follows("i", 1, 1e-12, func(t float64) float64 { return 100 / (1 + 4*(1+t)) })
	assert.InDelta(t, 0.5*100*8/9, r.get("v"), 1e-12)
}
