package vehicles_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/analysis"
	"mbs/model"
)

// cruising returns the car with a motor that holds its first speed.
func cruising(t *testing.T, outputs ...string) *model.Model {
	m := load(t, "car", outputs...)
	for _, c := range corners[:2] {
		m.Force(c+"_cruise", model.Actuator(c+".hub", "40 + 2000*(speed - dot(der(chassis.center), chassis.ex))"))
	}
	return m
}

// One corner carries its share of the car on a vertical slide, without a damper.
func TestQuarterCarFrequencies(t *testing.T) {
	for _, c := range []struct {
		corner     int
		load, ride float64
	}{{0, frontLoad, 1.05}, {2, rearLoad, 1.17}} {
		m := &model.Model{Gravity: "[0, 0, -9.81]"}
		corner := load(t, "car").Subassemblies[c.corner]
		corner.Include.Forces[0].Damping = "0"
		corner.Attach[1].Value = "chassis"
		for _, name := range []string{"speed", "drive", "brake"} {
			m.Parameter(name, "0")
		}
		m.Subassemblies = append(m.Subassemblies, corner)
		m.Body("chassis", model.Body{Mass: model.Number(c.load/gravity - 29.843), Center: "[0, 0, 0.55]"})
		m.Joint("slide", model.Prismatic("ground", "chassis", "[0, 0, 0.55]", "[0, 0, 1]"))
		// The estimates take the tyre for a vertical spring, though a standing one also resists scrub.
		tyre := &corner.Include.Forces[2]
		tyre.Stiffness, tyre.Damping = "[1e-3, 1e-3, 250000]", "[1e-3, 1e-3, 500]"
		linear, err := analysis.Linearize(start(t, m, mbs.Options{}).Simulator, analysis.LinearOptions{})
		require.NoError(t, err)
		modes, err := linear.Modes()
		require.NoError(t, err)
		modes = slices.DeleteFunc(modes, func(mode analysis.Mode) bool { return imag(mode.Eigenvalue) < 1 })
		require.Len(t, modes, 2)
		t.Logf("%s: ride %.3f Hz, wheel hop %.2f Hz", corner.Name, modes[0].Frequency, modes[1].Frequency)
		assert.InEpsilon(t, c.ride, modes[0].Frequency, 0.01)
		// The estimate of 15.1 Hz moves all 29.84 kg with the wheel; of the arms' 2.64 kg, about a third does.
		assert.InEpsilon(t, 15.1*math.Sqrt(29.84/(29.84-2.64*2/3)), modes[1].Frequency, 0.01)
	}
}

func TestSteadyCornering(t *testing.T) {
	r := start(t, cruising(t), mbs.Options{Step: 2e-3})
	r.input("steer").Set(0.2)
	r.run(1)
	lifting := r.read("torque") / 0.2 // standing on tyres that are not twisted
	for _, speed := range []float64{10, 20, 30} {
		r.must(r.Reset())
		r.must(r.SetParameter("speed", speed))
		steer := 0.3 * steeringRatio * (wheelbase/(speed*speed) + 0.002) // for about 0.3 m/s²
		r.turn(0, steer, 0.5)
		r.run(2.5)
		v, yawRate, lateral := r.read("speed"), r.read("yaw_rate"), r.read("lateral_acceleration")
		require.InEpsilon(t, v*yawRate, lateral, 1e-3)
		wheel, gradient := steer/steeringRatio, understeer(r, steer)
		t.Logf("%.2f m/s: %.3f°/g, yaw gain %.3f/s, %.3f N m per m/s²", v, gradient, yawRate/wheel, r.read("torque")/lateral)
		assert.InEpsilon(t, 1.13, gradient, 0.15)
		// The estimate of 2.2 has only the trails. The tyres' bore torque, RB² D ωn/v, and the weight
		// that steering lifts both fade as 1/v².
		boring := 2 * 0.0664 * 0.0664 * 68533 * yawRate / v / steeringRatio
		trails := (r.read("torque") - boring - lifting*steer) / lateral
		t.Logf("%.3f of it from the trails", trails)
		assert.InEpsilon(t, 2.2, trails, 0.06)
		if speed == 20 {
			assert.InEpsilon(t, 5.59, yawRate/wheel, 0.05)
			assert.InEpsilon(t, 2.2, r.read("torque")/lateral, 0.15)
		}
	}
}

// Without rolling resistance no tyre slips forward, and nothing but the integrator slows the car.
func TestFreeRolling(t *testing.T) {
	m := load(t, "car", "FL.hub.angle", "der(FL.hub.angle)")
	m.Subassemblies[0].Include.Forces[2].Tread.Resistance = "0" // the corners share one model
	set(t, m, "speed", 40)
	r := start(t, m, mbs.Options{})
	r.run(1)
	const spin = 40 / (0.3266 - frontLoad/250000/3)
	assert.InEpsilon(t, 40, r.read("speed"), 1e-4)
	assert.InEpsilon(t, spin, r.read("der(FL.hub.angle)"), 2e-4)
	assert.InEpsilon(t, spin, r.read("FL.hub.angle"), 2e-3) // a second-order rule lags by about (Ω h)²/12

	steer := 0.3 * steeringRatio * (wheelbase/(40*40) + 0.002) // for 0.3 m/s²
	r.turn(0, steer, 0.3)
	r.run(2.5)
	gradient := understeer(r, steer)
	t.Logf("%.3f°/g", gradient)
	assert.InEpsilon(t, 1.13, gradient, 0.02)
}

// understeer returns the steer angle that a steady bend takes beyond its geometry, in degrees per g.
func understeer(r rig, steer float64) float64 {
	return (steer/steeringRatio - wheelbase*r.read("yaw_rate")/r.read("speed")) / r.read("lateral_acceleration") * gravity / degree
}

// Wheels that cannot slip follow their own direction, whatever the speed.
func TestPlanarCarHasNoUndersteer(t *testing.T) {
	r := start(t, load(t, "planar-car"), mbs.Options{})
	r.turn(0, 0.1, 0.5)
	r.run(0.5)
	const trail = 0.0188 + 0.0376 // of the patch behind the axle
	wheel := (knuckleAngle(0.1) - knuckleAngle(-0.1)) / 2
	assert.InEpsilon(t, r.read("speed")*wheel/(wheelbase-trail), r.read("yaw_rate"), 1e-3)
	assert.InEpsilon(t, 2.2, r.read("torque")/r.read("lateral_acceleration"), 0.15)
	r.turn(0.1, lock, 2)
	r.turn(lock, 0, 2)
	assert.InDelta(t, 0, r.read("yaw_rate"), 1e-4)
}

// The wheel passes the centre at a steady rate. A tyre's twist has its peak at about 0.04 rad/s, and slides beyond 0.15.
func TestParkingTorque(t *testing.T) {
	for _, name := range []string{"rack", "front-axle", "car"} {
		r := start(t, load(t, name), mbs.Options{Step: 0.01})
		passing := func(rate float64) float64 {
			r.must(r.Reset())
			r.input("steer").SetMotion(-4, rate, 0)
			r.run(4 / rate)
			return r.read("torque")
		}
		sliding := passing(0.2 * steeringRatio)
		assert.InEpsilon(t, 31, sliding, 0.2, name)
		t.Logf("%s: %.1f N m sliding", name, sliding)
		if name != "rack" { // whose tyres have no peak
			most := passing(0.6)
			assert.InEpsilon(t, 37, most, 0.2, name)
			t.Logf("%s: %.1f N m at most", name, most)
		}
	}
}

// The car's steering has no friction or damping of its own. Left free it weaves,
// and the more so the faster it goes, so at 30 m/s the column gets a light damper.
func TestReleasedWheelReturnsToCentre(t *testing.T) {
	m := cruising(t, "column.angle")
	m.Constraints, m.Outputs = without(m.Constraints, "driver"), without(m.Outputs, "torque")
	m.Parameter("damper", "0")
	m.Force("hands", model.Actuator("column", "if(t < 1.5, 5*min(t, 1) - der(column.angle), -damper*der(column.angle))"))
	r := start(t, m, mbs.Options{Step: 2e-3})
	for _, c := range []struct{ speed, damper, wait float64 }{{10, 0, 3}, {20, 0, 8}, {30, 0.2, 5}} {
		r.must(r.Reset())
		r.must(r.SetParameters(map[string]float64{"speed": c.speed, "damper": c.damper}))
		r.run(1.5)
		held := r.read("column.angle")
		require.Greater(t, held, 0.1)
		r.run(c.wait)
		var left float64
		r.run(0.5, func() { left = max(left, math.Abs(r.read("column.angle"))) })
		t.Logf("%g m/s: from %.3f rad to %.2g in %g s", c.speed, held, left, c.wait)
		assert.Less(t, left, held/100)
		assert.InDelta(t, 0, r.read("yaw_rate"), 1e-3)
	}
}
