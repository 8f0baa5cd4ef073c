package vehicles_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/analysis"
	"mbs/model"
)

// The figures in these tests were worked out from the car's data apart from this
// library, and each tolerance is half of the last digit unless it says otherwise.
const (
	mass, wheelbase, gravity = 1671.261, 2.776, 9.81
	frontLoad, rearLoad      = 4512.75, 3684.78
	pinion, lock             = 0.0081, 0.06 / pinion
	steeringRatio            = 15.99
)

var corners = []string{"FL", "FR", "RL", "RR"}

func TestCarStandsAsDrawn(t *testing.T) {
	m := load(t, "car", "FL.strut.length", "RR.strut.length", "chassis.z")
	moment := "1550*chassis.center + 1.889*rack.center"
	for _, c := range corners {
		moment += strings.ReplaceAll(" + 1.032*@.upper.center + 1.611*@.lower.center + 1.397*@.upright.center + 25.803*@.wheel.center", "@", c)
	}
	m.Output("centre", model.Expr(fmt.Sprintf("(%s)/%v", moment, mass)))
	// The file rounds the springs' free lengths by up to 0.04 N, which would hide the last digit of their forces.
	drawn := math.Sqrt(0.04*0.04 + 0.1*0.1 + 0.5*0.5)
	front, rear := drawn+8164.08/73574, drawn+6567.24/73574
	assert.InDelta(t, 0.622433, front, 5e-7)
	assert.InDelta(t, 0.600729, rear, 5e-7)
	r := start(t, m, mbs.Options{})
	r.must(r.SetParameters(map[string]float64{"FL.free_length": front, "FR.free_length": front, "RL.free_length": rear, "RR.free_length": rear}))
	assert.InDelta(t, 0.14019, r.read("centre.x"), 5e-6)
	assert.InDelta(t, 0, r.read("centre.y"), 5e-6)
	assert.InDelta(t, 0.53253, r.read("centre.z"), 5e-6)

	r.must(analysis.Static(r.Simulator)) // so that the loads are those of the masses, and not of the drawing
	assert.InDelta(t, mass, (r.read("load_fl")+r.read("load_fr")+r.read("load_rl")+r.read("load_rr"))/gravity, 5e-4)
	for name, want := range map[string]float64{"load_fl": frontLoad, "load_fr": frontLoad, "load_rl": rearLoad, "load_rr": rearLoad} {
		assert.InDelta(t, want, r.read(name), 0.005, name)
	}
	assert.InDelta(t, 8164.08, 73574*(front-r.read("FL.strut.length")), 0.005)
	assert.InDelta(t, 6567.24, 73574*(rear-r.read("RR.strut.length")), 0.005)
	assert.InDelta(t, 0.55, r.read("chassis.z"), 1e-6)
	assert.InDelta(t, 0, r.read("torque"), 1e-6)
}

func TestSuspensionGeometry(t *testing.T) {
	m := load(t, "front-axle", "FL.strut.length", "FL.tyre.camber", "FR.tyre.camber", "slide.travel")
	m.Input("lift", "0")
	m.Constraint("left", "FL.wheel.z = 0.31 + lift")
	m.Constraint("right", "FR.wheel.z = 0.31 + lift")
	m.Output("left", "atan2(-FL.wheel.ey.x, FL.wheel.ey.y)/deg")
	m.Output("right", "atan2(-FR.wheel.ey.x, FR.wheel.ey.y)/deg")
	m.Output("kingpin", "FL.upright.upper_ball - FL.upright.lower_ball")
	r := start(t, m, mbs.Options{})
	pose := func(lift, rack float64) {
		r.input("lift").Set(lift)
		r.input("steer").Set(-rack / pinion)
	}
	assert.InDelta(t, 5.38, math.Atan2(-r.read("kingpin.x"), r.read("kingpin.z"))/degree, 0.005, "caster")
	assert.InDelta(t, 10.0, math.Atan2(-r.read("kingpin.y"), r.read("kingpin.z"))/degree, 0.05, "kingpin inclination")

	const small = 1e-4
	change := func(name string, lift, rack float64) float64 {
		pose(lift, rack)
		ahead := r.read(name)
		pose(-lift, -rack)
		return (ahead - r.read(name)) / 2
	}
	assert.InDelta(t, 0.5185, -change("FL.strut.length", small, 0)/small, 5e-5, "motion ratio")
	assert.InDelta(t, steeringRatio, small/pinion/(change("left", 0, -small)*degree), 0.005)

	for _, c := range []struct{ lift, rack, steer, camber float64 }{
		{0.05, 0, -0.070, -1.269}, {-0.05, 0, -0.012, 1.007}, {0, -0.06, 31.156, 4.207}, {0, 0.06, -26.051, -1.341},
	} {
		pose(c.lift, c.rack)
		assert.InDelta(t, c.rack, r.read("slide.travel"), 1e-9)
		assert.InDelta(t, c.steer, r.read("left"), 5e-4)
		assert.InDelta(t, c.camber, -r.read("FL.tyre.camber")/degree, 5e-4) // a tyre's camber is positive to the right
		pose(c.lift, -c.rack)
		assert.InDelta(t, -c.steer, r.read("right"), 5e-4)
		assert.InDelta(t, c.camber, r.read("FR.tyre.camber")/degree, 5e-4)
	}
}

// knuckleAngle solves the planar linkage of the left side, as two circles that cross.
func knuckleAngle(steer float64) float64 {
	const pinX, pinY = -0.0188, 0.7347
	armX, armY, x, y := -0.15-pinX, 0.70-pinY, -0.15-pinX, 0.42-pinion*steer-pinY
	arm, reach := math.Hypot(armX, armY), math.Hypot(x, y)
	return math.Atan2(y, x) - math.Acos((arm*arm+reach*reach-0.28*0.28)/(2*arm*reach)) - math.Atan2(armY, armX)
}

// Once both tyres slide, the torque is theirs times the rates of the wheels' angles by the steering wheel's.
func TestRackTorqueIsVirtualWork(t *testing.T) {
	r := start(t, load(t, "rack"), mbs.Options{Step: 5e-3})
	steer := r.input("steer")
	steer.Set(-lock)
	r.read("torque")
	steer.SetMotion(-lock, 0.5, 0)
	r.run(20)
	for steer.Value() < lock-0.5 {
		r.run(0.5)
		const d = 1e-5
		angle := steer.Value()
		require.InDelta(t, knuckleAngle(angle), r.read("left_angle"), 1e-8)
		require.InDelta(t, -knuckleAngle(-angle), r.read("right_angle"), 1e-8)
		rates := (knuckleAngle(angle+d) - knuckleAngle(angle-d) + knuckleAngle(d-angle) - knuckleAngle(-d-angle)) / (2 * d)
		require.InEpsilon(t, 245.4*rates, r.read("torque"), 1e-3)
	}
}

// In a slow sweep, the driver's work is what the tyres take at the road, plus what lifts
// the bodies and winds the springs. Inertia and the dampers are left out.
func TestTorqueIsVirtualWork(t *testing.T) {
	for name, wheels := range map[string][]string{"front-axle": corners[:2], "car": corners} {
		m := load(t, name)
		power := "-9.81*1.889*der(rack.z)"
		if name == "car" {
			power += " - 9.81*1550*der(chassis.z)"
		}
		for i, c := range wheels {
			own := strings.NewReplacer("@", c, "FREE", []string{"0.622433", "0.600729"}[i/2])
			m.Define(c+"_down", model.Expr(own.Replace("unit(@.wheel.ey.z*@.wheel.ey - [0, 0, 1])")))
			m.Define(c+"_side", model.Expr(own.Replace("unit([@.wheel.ey.x, @.wheel.ey.y, 0])")))
			power += own.Replace(` + dot(@.tyre.force, der(@.wheel.center) - cross(@.wheel.w, @_down*@.wheel.z/@_down.z))
				+ @.tyre.mz*@.wheel.wz + @.tyre.my*dot(@.wheel.w, @_side) + 73574*(FREE - @.strut.length)*der(@.strut.length)
				- 9.81*der(1.032*@.upper.z + 1.611*@.lower.z + 1.397*@.upright.z + 25.803*@.wheel.z)`)
		}
		m.Output("virtual", model.Expr("-("+power+")/0.5"))
		r := start(t, m, mbs.Options{Step: 0.01})
		r.input("steer").SetMotion(0, 0.5, 0)
		var worst float64
		for r.run(2); r.input("steer").Value() < lock-0.25; r.run(0.5) {
			require.Greater(t, r.read("torque"), 10.0)
			worst = max(worst, math.Abs(r.read("virtual")/r.read("torque")-1))
		}
		t.Logf("%s: the torque is within %.2g of the virtual work", name, worst)
		assert.Less(t, worst, 1e-3, name)
	}
}

func without(list []model.Definition, name string) []model.Definition {
	return slices.DeleteFunc(list, func(d model.Definition) bool { return d.Name == name })
}
