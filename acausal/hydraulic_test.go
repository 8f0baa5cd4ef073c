package acausal_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAVolumeDrainsThroughAnOrifice(t *testing.T) {
	r := start(t, `
components:
  tank: {type: volume, volume: 0.1}
  hole: {type: orifice, area: 1e-5, laminar: 1, a: tank.port, b: ground}
initial: [tank.pressure = 1e7]
outputs: {p: tank.pressure}`)
	fall := 1.5e9 / 0.1 * 0.7 * 1e-5 * math.Sqrt(2.0/870) / 2
	r.follows("p", 1.2, 1, func(t float64) float64 { return math.Pow(math.Sqrt(1e7)-fall*t, 2) })
	assert.InDelta(t, 0, r.to(3).get("p"), 1e-3, "it empties at 1.26 s")
}

func TestOrificesInSeriesShareTheDrop(t *testing.T) {
	r := start(t, `
components:
  supply: {type: pressure_source, pressure: 1e7*cos(t)}
  wide: {type: orifice, area: 2e-6, laminar: 1e-3, a: supply.port}
  narrow: {type: orifice, area: 1e-6, laminar: 1e-3, a: wide.b, b: ground}
outputs: {between: narrow.drop}`)
	r.follows("between", 7, 1e-3, func(t float64) float64 { return 0.8e7 * math.Cos(t) })
}

func TestAPumpMeetsItsReliefValve(t *testing.T) {
	r := start(t, `
components:
  drive: {type: speed_source, speed: 150, flange: pump.shaft}
  pump: {type: pump, displacement: 4e-6, leakage: 1e-12, a: ground}
  line: {type: volume, volume: 1e-3, port: pump.b}
  relief: {type: relief_valve, cracking: 2e7, leakage: 1e-30, a: pump.b, b: ground}
outputs: {p: line.pressure, torque: pump.shaft.torque}`)
	assert.InEpsilon(t, 6e8*(1-math.Exp(-1.5*0.01)), r.to(0.01).get("p"), 1e-6)
	steady := (6e-4 + 1e-9*2e7) / (1e-9 + 1e-12)
	assert.InEpsilon(t, steady, r.to(1).get("p"), 1e-9)
	assert.InEpsilon(t, 4e-6*steady, r.get("torque"), 1e-9)
}

const ram = `
gravity: [0, -9.81]
bodies: {load: {mass: %g, center: [0, 0]}}
joints: {lift: {type: prismatic, bodies: [ground, load], at: [0, 0], axis: [0, 1]}}
components:
  supply: {type: pressure_source, pressure: 1.4e7}
  spool: {type: valve, nominal_flow: 1e-3, supply: supply.port, tank: ground, a: ram.a, b: ram.b}
  ram: {type: cylinder, area_a: 2e-3, area_b: 2e-3, stroke: 0.5, initial_extension: 0.25, damping: 2e3, rod: lift}
initial: [ram.pressure_b = 5e6, ram.force = %[1]g*9.81]
outputs: {speed: ram.speed, extension: ram.extension, a: ram.pressure_a, b: ram.pressure_b}`

func TestAValveDrivesARamToItsStops(t *testing.T) {
	for _, mass := range []float64{1, 30, 500} {
		t.Run(fmt.Sprint(mass, " kg"), func(t *testing.T) {
			r := start(t, fmt.Sprintf(ram, mass))
			assert.InDelta(t, 0.25, r.to(0.5).get("extension"), 1e-5, "a shut valve holds the load")
			r.set("spool.opening", 0.2)
			speed := r.to(1.7).get("speed")
			drop := (1.4e7 - (mass*9.81+2e3*speed)/2e-3) / 2
			assert.InEpsilon(t, 0.2e-3*math.Sqrt(drop/3.5e6)/2e-3, speed, 1e-3)
			for _, end := range []struct{ opening, extension, a, b float64 }{{1, 0.5, 1.4e7, 0}, {-1, 0, 0, 1.4e7}, {1, 0.5, 1.4e7, 0}} {
				r.set("spool.opening", end.opening)
				r.to(r.Time() + 2)
				assert.InDelta(t, end.extension+(2e-3*(end.a-end.b)-mass*9.81)/2e7, r.get("extension"), 1e-6)
				assert.InDelta(t, end.a, r.get("a"), 10)
				assert.InDelta(t, end.b, r.get("b"), 10)
			}
		})
	}
}

func TestAMassRingsOnItsOil(t *testing.T) {
	r := start(t, `
components:
  block: {type: mass, m: 800}
  ram: {type: cylinder, area_a: 2e-3, area_b: 1e-3, stroke: 1, initial_extension: 0.5, dead_volume: 0.5e-3, rod: block.flange}
connections: [[ram.a], [ram.b]]
initial: [block.speed = 1e-4]
outputs: {x: block.position}
simulation: {step: 1e-4}`)
	ring := math.Sqrt(1.5e9 * (4e-6/1.5e-3 + 1e-6/1e-3) / 800)
	r.follows("x", 0.2, 1e-10, func(t float64) float64 { return 1e-4 / ring * math.Sin(ring*t) })
}

// A battery turns a pump that lifts a load, and all the losses warm one block.
func TestPowerBalancesAcrossDomains(t *testing.T) {
	r := start(t, `
gravity: [0, -9.81]
bodies: {load: {mass: 200, center: [0, 0]}}
joints: {lift: {type: prismatic, bodies: [ground, load], at: [0, 0], axis: [0, 1]}}
components:
  supply: {type: voltage_source, voltage: "48*min(4*t, 1)", n: ground}
  lead: {type: resistor, R: 0.1, p: supply.p}
  motor: {type: dc_motor, R: 0.2, L: 2e-3, K: 0.2, J: 4e-3, damping: 1e-3, p: lead.n, n: ground}
  box: {type: gear, ratio: 2, a: motor.shaft, b: pump.shaft}
  pump: {type: pump, displacement: 2e-6, leakage: 2e-12, a: ground}
  line: {type: volume, volume: 5e-3, port: pump.b}
  throttle: {type: orifice, area: 6e-6, a: pump.b}
  ram: {type: cylinder, area_a: 1e-3, area_b: 1e-3, stroke: 1, damping: 2e3, a: throttle.b, b: ground, rod: lift}
  block: {type: heat_capacity, C: 100}
connections: [[block.port, lead.heat, motor.heat, pump.heat, throttle.heat, ram.heat]]
states:
  supplied: {rate: -supply.p.power}
  squeezed: {rate: ram.a.power + ram.rod.power - ram.loss}
outputs:
  supplied: supplied
  kept: energy + motor.stored + line.stored + squeezed
  heat: block.C*(block.temperature - 293.15)
  squeezed: squeezed
  through: motor.shaft.power + pump.shaft.power
  height: lift.travel
simulation: {step: 2e-4}`)
	for _, time := range []float64{0.2, 1, 3} {
		assert.InEpsilon(t, r.to(time).get("supplied"), r.get("kept")+r.get("heat"), 1e-5)
		assert.InDelta(t, 0, r.get("through"), 1e-9)
	}
	assert.Greater(t, r.get("height"), 0.3)
	assert.Less(t, math.Abs(r.get("squeezed")), 2.0, "the oil in the ram holds p²V/2β, which is about 1 J")
}

func TestOilCavitatesAndTheVoidFillsAgain(t *testing.T) {
	r := start(t, `
components:
  pull: {type: velocity_source, speed: 0.1*cos(pi*t), flange: ram.rod}
  ram: {type: cylinder, area_a: 1e-3, area_b: 1e-3, stroke: 1, initial_extension: 0.5, b: ground}
connections: [[ram.a]]
outputs: {p: ram.pressure_a}`)
	for _, time := range []float64{0.1, 0.5, 0.99} {
		assert.InDelta(t, -1e5, r.to(time).get("p"), 200)
	}
	// At t = 1 s the piston is back, and goes on to squeeze the oil.
	assert.InEpsilon(t, 1.5e9*math.Log(0.55/(0.55-0.1/math.Pi)), r.to(1.5).get("p"), 2e-3)
}

func TestInitialConditionsSetPressuresAndOpenNoVoid(t *testing.T) {
	r := start(t, `
components:
  feed: {type: flow_source, flow: 1e-3, port: first.port}
  first: {type: volume, volume: 2e-3}
  check: {type: relief_valve, cracking: 0, leakage: 1e-30, a: first.port, b: second.port}
  second: {type: volume, volume: 2e-3}
  relief: {type: relief_valve, cracking: 200e5, leakage: 1e-15, a: second.port, b: ground}
  ram: {type: cylinder, area_a: 1e-3, area_b: 1e-3, stroke: 1, initial_extension: 0.5, rod: ground}
connections: [[ram.a], [ram.b]]
initial: [der(first.pressure) = 0, der(second.pressure) = 0, ram.force = 981]
outputs: {first: first.pressure, second: second.pressure, a: ram.pressure_a, b: ram.pressure_b}`)
	for _, time := range []float64{0, 0.1} {
		assert.InEpsilon(t, 220e5, r.to(time).get("first"), 1e-5)
		assert.InEpsilon(t, 210e5, r.get("second"), 1e-5)
		assert.InEpsilon(t, 981e3, r.get("a"), 1e-9)
		assert.InDelta(t, 0, r.get("b"), 1e-9)
	}
}

// The drained side is near zero, where the rounding of the piston's speed is all that moves its pressure.
func TestRamAtRestOnItsStopTakesFewIterations(t *testing.T) {
	r := start(t, `
gravity: [0, -9.81]
bodies: {arm: {mass: 500, rod: [[0, 3], [4, 4]]}}
joints: {pivot: {type: revolute, bodies: [ground, arm], at: [0, 3]}}
forces: {line: {type: spring, bodies: [ground, arm], from: [0.3, 1.7], to: [1.2, 3.15]}}
components:
  pump: {type: pressure_source, pressure: 200e5, port: valve.supply}
  valve: {type: valve, opening: 1, nominal_flow: 5e-4, tank: ground, a: ram.a, b: ram.b}
  ram: {type: cylinder, area_a: 0.012, area_b: 0.008, stroke: 0.8, initial_extension: 0.79, damping: 2e5, rod: line}
outputs: {a: ram.pressure_a, b: ram.pressure_b}`)
	assert.InEpsilon(t, 200e5, r.to(3).get("a"), 1e-6)
	assert.InDelta(t, 0, r.get("b"), 100)
	assert.Zero(t, r.Stats().Capped)
}
