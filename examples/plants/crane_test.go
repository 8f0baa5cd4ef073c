package plants_test

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The data of hydraulic-crane.yaml, in SI units. Points are complex numbers.
const (
	craneFile = "hydraulic-crane.yaml"

	craneShoulder, craneElbow, craneTip = 3i, 4 + 4i, 7 + 3i

	pumpFlow, pumpLeakage        = 40e-6 * 1500 / 60, 2e-12
	reliefSetting, reliefOpening = 200e5, 1e-9
	valveFlow, valveDrop         = 30e-3 / 60, 35e5
	ramDamping                   = 2e5
)

// A craneRam joins foot to eye, which turns about pivot. As drawn, it is out by start.
type craneRam struct {
	name                     string
	bore, rod, stroke, start float64
	pivot, foot, eye         complex128
}

var (
	liftRam  = craneRam{"lift", 0.125, 0.07, 0.8, 0.25, craneShoulder, 0.3 + 1.7i, 1.2 + 3.15i}
	reachRam = craneRam{"reach", 0.1, 0.06, 0.6, 0.35, craneElbow, 2.4 + 3.3i, 4.5 + 3.45i}
)

func (c craneRam) areas() (a, b float64) {
	return math.Pi / 4 * c.bore * c.bore, math.Pi / 4 * (c.bore*c.bore - c.rod*c.rod)
}

// push is the oil's force on the piston.
func (c craneRam) push(r rig) float64 {
	a, b := c.areas()
	return a*r.get(c.name+"_pressure_a") - b*r.get(c.name+"_pressure_b")
}

// pose gives the joint's turn from the drawing, by the law of cosines, and the ram's lever arm.
func (c craneRam) pose(r rig) (turn complex128, arm float64) {
	p, q := cmplx.Abs(c.foot-c.pivot), cmplx.Abs(c.eye-c.pivot)
	drawn := cmplx.Abs(c.eye - c.foot)
	length := drawn + r.get(c.name+"_extension") - c.start
	corner := func(l float64) float64 { return math.Acos((p*p + q*q - l*l) / (2 * p * q)) }
	return cmplx.Rect(1, corner(length)-corner(drawn)), p * q * math.Sin(corner(length)) / length
}

// holdingForces returns what the lift ram and the reach ram must push with at rest.
func holdingForces(r rig, payload float64) (lift, reach float64) {
	boomTurn, liftArm := liftRam.pose(r)
	jibTurn, reachArm := reachRam.pose(r)
	boom, jib := real((craneElbow-craneShoulder)*boomTurn), real((craneTip-craneElbow)*boomTurn*jibTurn)
	aboutElbow := 9.81 * (150.0/2 + payload) * jib
	return (aboutElbow + 9.81*(300.0/2+150+payload)*boom) / liftArm, aboutElbow / reachArm
}

func TestTheCraneFollowsItsPlan(t *testing.T) {
	r := newRig(t, craneFile, nil, probes{"lift_target": "lift_plan(t)", "reach_target": "reach_plan(t)"})
	for k := range 300 {
		r.to(0.1 * float64(k+1))
		for _, name := range []string{"lift", "reach"} {
			require.InDelta(t, r.get(name+"_target"), r.get(name+"_extension"), 0.06, "%s at t = %g", name, r.Time())
			require.Positive(t, min(r.get(name+"_pressure_a"), r.get(name+"_pressure_b")), "no chamber cavitates")
		}
	}
	assert.InDelta(t, 0, cmplx.Abs(complex(r.get("load.x"), r.get("load.y"))-(7+1.8i)), 5e-3, "the load is back")
	assert.Zero(t, r.Stats().Capped)
}

func TestStaticPressuresHoldTheMoments(t *testing.T) {
	for _, payload := range []float64{200, 1000, 1800} {
		r := newRig(t, craneFile, settings{"manual": 1, "payload": payload}, nil)
		check := func() {
			lift, reach := holdingForces(r, payload)
			assert.InEpsilon(t, lift, liftRam.push(r), 1e-4, "%g kg at t = %g", payload, r.Time())
			assert.InEpsilon(t, reach, reachRam.push(r), 1e-4, "%g kg at t = %g", payload, r.Time())
		}
		check()
		r.set("lift_lever", 0.6)
		r.set("reach_lever", -0.3)
		r.to(5).set("lift_lever", 0)
		r.set("reach_lever", 0)
		require.Greater(t, r.to(25).get("lift_extension"), liftRam.start+0.1)
		check()
	}
}

// Oil enters one chamber and leaves the other through equal orifices. With k = flow/√drop, and
// the areas A₁ that is fed and A₂ that drains, A₁ pₛ - load = (A₁³ + A₂³) v²/k² + damping · v.
func TestRamSpeedFollowsFromTheFlow(t *testing.T) {
	for _, lever := range []float64{0.2, -0.2} {
		r := newRig(t, craneFile, settings{"manual": 1, "lift_lever": lever}, probes{"speed": "lift.ram.speed"}).to(10)
		fed, drained := liftRam.areas()
		load, _ := holdingForces(r, 1000)
		if lever < 0 {
			fed, drained, load = drained, fed, -load
		}
		k, supply := math.Abs(lever)*valveFlow/math.Sqrt(valveDrop), r.get("supply_pressure")
		square := (fed*fed*fed + drained*drained*drained) / (k * k)
		speed := (math.Sqrt(ramDamping*ramDamping+4*square*(fed*supply-load)) - ramDamping) / (2 * square)
		const compression = 2e-3 // the load changes on the way, and the oil yields to it
		assert.InEpsilon(t, math.Copysign(speed, lever), r.get("speed"), compression)
		assert.InEpsilon(t, pumpFlow-pumpLeakage*supply-r.get("relief_flow"), fed*speed, compression)
	}
}

// With the valve wide open the relief valve shuts, and the ram takes all that the pump gives.
func TestThePumpLimitsTheSpeed(t *testing.T) {
	const share = 0.2
	r := newRig(t, craneFile, settings{"manual": 1, "lift_lever": 1, "pump_speed": share * 50 * math.Pi}, probes{"speed": "lift.ram.speed"}).to(20)
	area, _ := liftRam.areas()
	supply := r.get("supply_pressure")
	assert.Less(t, supply, reliefSetting)
	assert.InEpsilon(t, (share*pumpFlow-pumpLeakage*supply)/area, r.get("speed"), 2e-3)
}

// At either end of the stroke, all the pump's oil that does not leak back passes the relief valve.
func TestReliefPressureAtTheEndStops(t *testing.T) {
	const reliefLeakage = 1e-15
	const pressure = (pumpFlow + reliefOpening*reliefSetting) / (reliefOpening + reliefLeakage + pumpLeakage)
	r := newRig(t, craneFile, settings{"manual": 1}, nil)
	for _, c := range []struct {
		lever, end   float64
		fed, drained string
	}{{1, liftRam.stroke, "a", "b"}, {-1, 0, "b", "a"}} {
		r.set("lift_lever", c.lever)
		r.to(r.Time() + 30)
		assert.InDelta(t, c.end, r.get("lift_extension"), 3e-3) // the stop yields
		assert.InEpsilon(t, pressure, r.get("supply_pressure"), 1e-6)
		assert.InEpsilon(t, pressure, r.get("lift_pressure_"+c.fed), 1e-6)
		assert.InDelta(t, 0, r.get("lift_pressure_"+c.drained), 10)
	}
	assert.Zero(t, r.Stats().Capped)
}

// The engine's work is lost in the pump, the valves and the rams, compresses oil, or lifts the load.
func TestPowerFromEngineToLoad(t *testing.T) {
	r := newRig(t, craneFile, nil, probes{
		"engine":      "pump.shaft.torque*pump_speed",
		"lost":        "pump.loss + relief.loss + lift.valve.loss + reach.valve.loss + lift.ram.loss + reach.ram.loss + 2000*der(swivel.angle)^2",
		"motion":      "energy",
		"lift_rate_a": "der(lift.ram.pressure_a)", "lift_rate_b": "der(lift.ram.pressure_b)",
		"reach_rate_a": "der(reach.ram.pressure_a)", "reach_rate_b": "der(reach.ram.pressure_b)",
	}).to(0.5) // the hose is full
	const bulk = 1.5e9
	compressing := func() (power float64) {
		for _, c := range []craneRam{liftRam, reachRam} {
			a, b := c.areas()
			x, dead := r.get(c.name+"_extension"), 0.05*a*c.stroke
			power += (dead + a*x) / bulk * r.get(c.name+"_pressure_a") * r.get(c.name+"_rate_a")
			power += (dead + b*(c.stroke-x)) / bulk * r.get(c.name+"_pressure_b") * r.get(c.name+"_rate_b")
		}
		return power
	}
	stored := func() float64 { p := r.get("supply_pressure"); return r.get("motion") + 2e-3/bulk*p*p/2 }
	before := stored()
	sums := r.integrate(12, func() float64 { return r.get("engine") - r.get("lost") }, compressing)
	gained := stored() - before
	require.Greater(t, gained, 9.81*1000*3, "the load has risen")
	assert.InEpsilon(t, gained, sums[0]-sums[1], 1e-6)
}
