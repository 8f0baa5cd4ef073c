package vehicles_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit"
	"mbs/model"
)

var loads = []string{"load_fl", "load_fr", "load_rl", "load_rr"}

func TestExtremes(t *testing.T) {
	m := load(t, "car", "FL.hub.angle", "der(FL.hub.angle)", "slide.travel", "chassis.ez.z", "chassis.z")
	m.Input("slope", "0")
	m.Input("lift", "0")
	m.Gravity = "[-9.81*sin(slope), 0, -9.81*cos(slope)]"
	m.Force("jack", model.PointForce("chassis", "[0.15, 0.7, 0.55]", "[0, 0, lift]"))
	system, err := mbs.Compile(m, mbs.Options{})
	require.NoError(t, err)
	try := func(name string, speed float64, drive func(*testing.T, rig)) {
		t.Run(name, func(t *testing.T) {
			r := rig{system.NewSimulator(), t}
			r.must(r.SetParameter("speed", speed))
			drive(t, r)
			stats := r.Stats()
			t.Logf("%.2f iterations a step", float64(stats.Iterations)/float64(stats.Steps))
			assert.Zero(t, stats.Capped)
			assert.Greater(t, r.read("chassis.ez.z"), 0.95, "on its wheels")
		})
	}
	// The wheels' inertia adds to the mass, and a torque acts at the hub's height.
	const radius, rolling = 0.31, 0.321
	const moved, resistance = mass + 4*1.1/(radius*rolling), 0.015 * mass * gravity * 0.3266 / radius

	for name, speed := range map[string]float64{"coasting at 50 m/s": 50, "coasting backwards": -10} {
		try(name, speed, func(t *testing.T, r rig) {
			r.run(1)
			before := r.read("speed")
			r.run(1)
			assert.InEpsilon(t, math.Copysign(resistance/moved, speed), before-r.read("speed"), 0.02)
			assert.InDelta(t, 0, r.read("y"), 1e-6)
		})
	}
	try("pulling away", 0, func(t *testing.T, r rig) {
		duration := 2.0
		if testkit.Thorough() {
			duration = 16 // to over 50 m/s
		}
		r.input("drive").Set(900)
		r.run(duration)
		assert.InEpsilon(t, duration*(2*900/radius-resistance)/moved, r.read("speed"), 0.02)
	})
	try("reversing round a bend", -3, func(t *testing.T, r rig) {
		r.turn(0, 1, 0.5)
		r.run(1.5)
		assert.InEpsilon(t, r.read("speed")/steeringRatio/wheelbase, r.read("yaw_rate"), 0.03)
	})
	try("locked wheels", 20, func(t *testing.T, r rig) {
		r.input("brake").Set(2000)
		r.run(1)
		assert.InDelta(t, 0, r.read("der(FL.hub.angle)"), 0.05)
		before := r.read("speed")
		r.run(1)
		assert.InEpsilon(t, 0.79*gravity, before-r.read("speed"), 0.02) // the sliding friction, at these loads
		r.run(3)
		assert.InDelta(t, 0, r.read("speed"), 2e-3)
	})
	try("gentle braking to a stop", 1, func(t *testing.T, r rig) {
		r.input("brake").Set(100)
		r.run(0.5)
		assert.InEpsilon(t, 0.5*(4*100/radius+resistance)/moved, 1-r.read("speed"), 0.05)
		r.run(2)
		assert.InDelta(t, 0, r.read("speed"), 0.01)
	})
	try("braked on a hill", 0, func(t *testing.T, r rig) {
		r.input("brake").Set(2000)
		r.input("slope").SetMotion(0, math.Atan(0.2)/2, 0)
		r.run(2)
		r.input("slope").Set(math.Atan(0.2))
		r.run(1)
		x, angle := r.read("x"), r.read("FL.hub.angle")
		r.run(1)
		assert.InDelta(t, angle, r.read("FL.hub.angle"), 1e-5)
		assert.InDelta(t, x, r.read("x"), 2e-4) // tyres creep at vN times their slip, here about 0.012
	})
	for name, speed := range map[string]float64{"past full lock, standing": 0, "past full lock at 5 m/s": 5, "past full lock at 50 m/s": 50} {
		try(name, speed, func(t *testing.T, r rig) {
			r.turn(0, lock+0.1, 0.5)
			assert.InDelta(t, -0.06, r.read("slide.travel"), 1e-8)
			assert.InDelta(t, 2000*0.1, r.read("torque"), 1, "the stop")
			r.turn(lock+0.1, -lock-0.1, 0.7)
			assert.InDelta(t, -2000*0.1, r.read("torque"), 1, "the other stop")
			r.turn(-lock-0.1, 0, 0.5)
		})
	}
	try("two wheels lifted", 20, func(t *testing.T, r rig) {
		r.input("lift").Set(16000)
		r.run(0.25)
		assert.Zero(t, r.read("load_fl"))
		assert.Zero(t, r.read("load_rl"))
		r.input("lift").Set(0)
		r.run(3.5)
		assert.InEpsilon(t, frontLoad, r.read("load_fl"), 0.01)
	})
	try("a jump", 20, func(t *testing.T, r rig) {
		r.input("slope").Set(math.Pi) // gravity pulls upwards
		r.run(0.2)
		r.input("slope").Set(0)
		r.turn(0, 0.1, 0.15)
		for _, name := range loads {
			assert.Zero(t, r.read(name))
		}
		r.run(3)
		assert.InDelta(t, 0.55, r.read("chassis.z"), 2e-3)
	})
}
