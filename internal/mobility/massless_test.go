package mobility_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/coords"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/linalg"
	"mbs/model"
)

var options = []mbs.Options{
	{}, {Coordinates: coords.Mixed{}}, {Formulation: formulation.Index1{}}, {Integrator: integrator.RungeKutta4{}}, {Solver: linalg.Dense{}},
}

// swinging returns a rod on a ball joint, going round in a wide path.
func swinging(t *testing.T) *model.Model {
	return parse(t, `
parameters: {L: 1, tilt: 0.5}
inputs: {u: 0}
gravity: [0, 0, -9.81]
points: {O: [0, 0, 0], P: [L*cos(tilt), 0, L*sin(tilt)]}
bodies:
  rod: {mass: 2, rod: [O, P]}
joints:
  ball: {type: spherical, bodies: [ground, rod], at: O}
initial: [der(rod.y) = 1, der(rod.z) = 0]
outputs: {x: rod.x, y: rod.y, z: rod.z}`)
}

// Whatever has no inertia and no load must leave the rest of the motion as it is.
func TestMasslessFreedomsAreHeld(t *testing.T) {
	for name, add := range map[string]func(m *model.Model){
		"the rod's spin": func(m *model.Model) { m.Output("spin", "rod.wx*rod.x + rod.wy*rod.y + rod.wz*rod.z") },
		"a sleeve on the rod": func(m *model.Model) {
			m.Body("sleeve", model.Body{Center: "P"})
			m.Joint("fit", model.Cylindrical("rod", "sleeve", "P", "P"))
			m.Output("twist", "fit.angle")
		},
		"links that dangle": func(m *model.Model) {
			m.Body("outer", model.Body{Center: "P + [0, 2, 0]"})
			m.Body("inner", model.Body{Center: "P + [0, 1, 0]"})
			m.Joint("second", model.Revolute("inner", "outer", "P + [0, 1, 0]", "[1, 0, 1]"))
			m.Joint("first", model.Spherical("rod", "inner", "P"))
			m.Output("spin", "outer.wx^2 + outer.wy^2 + outer.wz^2")
		},
		"a loose body": func(m *model.Model) { m.Body("loose", model.Body{Center: "P"}) },
	} {
		for n, o := range options {
			m := swinging(t)
			want := outputsAt(t, start(t, m, o), 2)
			add(m)
			sim := start(t, m, o)
			assert.Equal(t, 2, sim.System().Summary().Freedom, name)
			got := outputsAt(t, sim, 2)
			assert.InDeltaSlice(t, want, got[:3], 2e-4, "%s, options %d", name, n)
			for _, held := range got[3:] {
				assert.InDelta(t, 0, held, 1e-4, "%s, options %d", name, n)
			}
		}
	}
}

const pinnedMass = `
parameters: {I: 0, e: 0, m: 1, L: 1}
inputs: {u: 0}
gravity: [0, -9.81]
bodies:
  arm: {mass: 1, rod: [[0, 0], [L, 0]]}
  bob: {mass: m, center: [L + e, 0], inertia: I}
joints:
  pivot: {type: revolute, bodies: [ground, arm], at: [0, 0]}
  pin: {type: revolute, bodies: [arm, bob], at: [L, 0]}
outputs: {swing: der(der(pivot.angle)), angle: bob.angle, torque: pin.tz}
`

func TestPointMassPinnedAtItsCentre(t *testing.T) {
	for _, o := range options {
		sim := start(t, parse(t, pinnedMass), o)
		assert.Equal(t, 1, sim.System().Summary().Freedom)
		assert.InDeltaSlice(t, []float64{-9.81 * 1.5 / (4.0 / 3), 0, 0}, outputsAt(t, sim, 0), 1e-8)
		assert.InDelta(t, 0, outputsAt(t, sim, 1)[1], 1e-4)
	}
}

func TestHoldsGuardTheirParameters(t *testing.T) {
	sim := start(t, parse(t, pinnedMass), mbs.Options{})
	require.NoError(t, sim.SetParameters(map[string]float64{"m": 2, "L": 3}))
	assert.InDelta(t, -9.81*2.5/(7.0/3)/3, outputsAt(t, sim, 0)[0], 1e-8)
	for _, name := range []string{"I", "e"} {
		err := sim.SetParameter(name, 0.1)
		assert.ErrorContains(t, err, fmt.Sprintf("parameter %q", name))
		assert.ErrorContains(t, err, `body "bob"`)
	}

	m := swinging(t)
	m.Output("spin", "rod.wx*rod.x + rod.wy*rod.y + rod.wz*rod.z")
	sim = start(t, m, mbs.Options{})
	require.NoError(t, sim.SetParameter("tilt", 0.2))
	assert.InDelta(t, 0, outputsAt(t, sim, 0.5)[3], 1e-6)
}

func TestLoadWithoutInertiaIsRefused(t *testing.T) {
	refused := func(m *model.Model, body string) {
		t.Helper()
		_, err := mbs.Compile(m, mbs.Options{})
		assert.ErrorContains(t, err, `force "load"`)
		assert.ErrorContains(t, err, fmt.Sprintf("body %q", body))
	}
	for _, effort := range []model.Expr{"1", "u", "sin(t)", "-3*pin.angle", "-der(pin.angle)", "if(t > 1e9, 1, 0)", "I"} {
		m := parse(t, pinnedMass)
		m.Force("load", model.Actuator("pin", effort))
		refused(m, "bob")
	}
	for _, f := range []model.Force{model.Torque("rod", "[u, 0, 0]"), model.Torque("rod", "u*P"), model.PointForce("rod", "[0, 0.1, 0]", "[0, 0, t]")} {
		m := swinging(t)
		m.Force("load", f)
		refused(m, "rod")
	}
	m := swinging(t)
	m.Body("free", model.Body{Center: "2*P"})
	m.Force("load", model.Spring("rod", "free", "P", "2*P", "100", "0"))
	refused(m, "free")
}

// A torque across a rod turns it at τ/(mL²/3).
func TestTorqueAcrossARod(t *testing.T) {
	m := swinging(t)
	m.Gravity, m.InitialConditions = "", nil
	m.Force("load", model.Torque("rod", "u*[sin(tilt), 0, -cos(tilt)]")).Frame = "rod"
	sim := start(t, m, mbs.Options{})
	u, err := sim.Input("u")
	require.NoError(t, err)
	u.Set(2)
	assert.Empty(t, sim.System().Summary().Warnings)
	assert.InDelta(t, -0.5*math.Sin(1.5), outputsAt(t, sim, 1)[1], 1e-5)
}

func TestTorqueThatMayComeToSpinARod(t *testing.T) {
	m := swinging(t)
	m.Force("load", model.Torque("rod", "[0, 1, 0]"))
	warnings := summarize(t, m).Warnings
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `force "load": body "rod" has no inertia about one axis`)
}

// A massless crank that a driver turns has no freedom, and can take a load.
func TestDrivenMasslessBody(t *testing.T) {
	m := parse(t, pinnedMass)
	m.Constraint("drive", "pin.angle = t")
	m.Force("load", model.Actuator("pin", "3"))
	m.Output("effort", "drive.effort")
	assert.InDelta(t, -3, outputsAt(t, start(t, m, mbs.Options{}), 0.3)[3], 1e-7)
}

func TestNoInertiaInOnePoseOnly(t *testing.T) {
	const crane = `
gravity: [0, 0, -9.81]
bodies:
  swivel: {mass: 0, center: [0, 0, 0]}
  hook: {mass: 1, center: [0, 0, -1]}
joints:
  yaw: {type: revolute, bodies: [ground, swivel], at: [0, 0, 0], axis: [0, 0, 1]}
  pitch: {type: revolute, bodies: [swivel, hook], at: [0, 0, 0], axis: [0, 1, 0]}
`
	_, err := mbs.Compile(parse(t, crane), mbs.Options{})
	assert.ErrorContains(t, err, `body "swivel": in this pose, though not in others`)
	assert.Equal(t, 2, summarize(t, parse(t, crane+"initial: [pitch.angle = 0.1]")).Freedom)
}

func TestManySpinningRods(t *testing.T) {
	const rods = 500
	m, last := model.New("necklace"), model.Ground
	for i := range rods {
		at := func(i int) model.Expr { return model.Vec(float64(i), math.Sin(float64(i)), math.Cos(float64(i))) }
		rod := fmt.Sprint("rod", i)
		m.Body(rod, model.Rod("1", at(i), at(i+1)))
		m.Joint(fmt.Sprint("ball", i), model.Spherical(last, rod, at(i)))
		if last = rod; i%2 == 0 {
			m.Output(rod, model.Expr(rod+".wx"))
		}
	}
	report := analyze(t, m)
	assert.Equal(t, 2*rods, report.Freedom)
	assert.Equal(t, rods/2, report.Holds.Len())
}
