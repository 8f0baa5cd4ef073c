package acausal_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestThermalNetworkMeetsItsClosedForm(t *testing.T) {
	r := start(t, `
components:
  heater: {type: heat_source, heat: 60, port: core.port}
  core: {type: heat_capacity, C: 10, initial_temperature: 300}
  paste: {type: thermal_conductor, G: 20, a: core.port, b: case.port}
  case: {type: heat_capacity, C: 10, initial_temperature: 300}
  fins: {type: thermal_conductor, G: 30, a: case.port, b: air.port}
  air: {type: temperature_source, temperature: 300}
outputs: {core: core.temperature, case: case.temperature}`)
	// The matrix [-2 2; 2 -5] has the modes (2, 1) at -1/s and (1, -2) at -6/s, and the rises end at 5 and 2 K.
	r.follows("core", 4, 1e-6, func(t float64) float64 { return 305 - 4.8*math.Exp(-t) - 0.2*math.Exp(-6*t) })
	assert.InDelta(t, 302-2.4*math.Exp(-4), r.get("case"), 1e-6)
}

func TestRadiationCoolsThroughAShield(t *testing.T) {
	r := start(t, `
components:
  ball: {type: heat_capacity, C: 50, initial_temperature: 1000}
  inner: {type: radiator, area: 0.1, a: ball.port, b: outer.a}
  outer: {type: radiator, area: 0.1, b: space.port}
  space: {type: temperature_source, temperature: 0}
outputs: {ball: ball.temperature, shield: outer.a.temperature}`)
	// The shield halves the flow: C Ṫ = -σ A T⁴/2.
	r.follows("ball", 10, 1e-5, func(t float64) float64 { return 1 / math.Cbrt(1e-9+1.5*5.670374419e-8*0.1/50*t) })
	assert.InEpsilon(t, r.get("ball")/math.Pow(2, 0.25), r.get("shield"), 1e-12)
}
