package mechanism_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs"
	"mbs/analysis"
	"mbs/internal/testkit"
	"mbs/internal/testkit/byname"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/model/yaml"
	"mbs/sym"
)

// The tyre of Chrono's Sedan, on a carriage that moves, turns and spins it at set
// rates. Its figures were worked out apart from this code, from the equations in docs/vehicles.md.
const tyreRig = `
parameters: {load: 3600, vx: 0, vy: 0, spin: 0}
inputs: {heading: 0}
points: {hub: [0, 0, 0.3266 - load/250000]}
bodies:
  sled: {mass: 1, center: hub, inertia: [1, 1, 1]}
  carriage: {mass: 1, center: hub}
  fork: {mass: 1, center: hub}
  wheel: {mass: 25, center: hub, inertia: [0.6, 1.1, 0.6]}
joints:
  along: {type: prismatic, bodies: [ground, sled], at: hub, axis: [1, 0, 0]}
  across: {type: prismatic, bodies: [sled, carriage], at: hub, axis: [0, 1, 0]}
  pivot: {type: revolute, bodies: [carriage, fork], at: hub, axis: [0, 0, 1]}
  axle: {type: revolute, bodies: [fork, wheel], at: hub, axis: [0, 1, 0]}
constraints:
  x: along.travel = vx*t
  y: across.travel = vy*t
  turn: pivot.angle = heading
  roll: der(axle.angle) = spin
forces:
  tyre:
    type: tyre
    bodies: [ground, wheel]
    at: hub
    axis: [0, 1, 0]
    plane: [0, 0, 0]
    radius: 0.3266
    width: 0.245
    load: 3600
    stiffness: [185000, 164000, 250000]
    damping: 500
    angular: {stiffness: 4000, damping: 10}
    resistance: 0.015
outputs: {fx: tyre.fx, fy: tyre.fy, fz: tyre.fz, my: tyre.my, mz: tyre.mz, sx: tyre.sx, sy: tyre.sy,
  pull: x.effort, push: y.effort, hold: turn.effort, motor: roll.effort}
`

// tyreModel returns the rig with pairs of old and new text replaced.
func tyreModel(t require.TestingT, edits ...string) *model.Model {
	m, err := yaml.Parse("rig.yaml", []byte(strings.NewReplacer(edits...).Replace(tyreRig)))
	require.NoError(t, err)
	return m
}

type tyreBench struct {
	*mbs.Simulator
	t require.TestingT
}

func newTyreBench(t require.TestingT, m *model.Model) tyreBench {
	sim, err := mbs.New(m, mbs.Options{})
	require.NoError(t, err)
	return tyreBench{sim, t}
}

func (b tyreBench) read(name string) float64 {
	return byname.Read(b.t, b.Simulator, name)
}

// slip starts anew with the tread running at a speed, and the given slips.
func (b tyreBench) slip(load, tread, sx, sy float64) {
	v := math.Abs(tread) + 0.01
	require.NoError(b.t, b.Reset())
	require.NoError(b.t, b.SetParameters(map[string]float64{
		"load": load, "spin": tread / (0.3266 - load/250000/3), "vx": tread - sx*v, "vy": -sy * v,
	}))
}

func (b tyreBench) runTo(time float64) { require.NoError(b.t, b.StepTo(time)) }

func TestTyreCurves(t *testing.T) {
	b := newTyreBench(t, tyreModel(t))
	for _, c := range []struct{ slip, fx, fy, mz float64 }{
		{0.01, 645.8, 558.8, -12.92}, {0.05, 2702.5, 2323.1, -40.11}, {0.1, 3876.8, 3377.9, -31.12}, {0.2, 4020.8, 3596.7, 15.07},
		{1.2, 0.801 * 3600, 0.834 * 3600, 0},
	} {
		for _, way := range []float64{1, -1} { // in reverse, the trail changes sides
			for _, sign := range []float64{1, -1} {
				b.slip(3600, 5*way, sign*c.slip, 0)
				b.runTo(1.5)
				assert.InDelta(t, sign*c.slip, b.read("sx"), 1e-4)
				assert.InDelta(t, sign*c.fx, b.read("fx"), 0.06) // half the last digit, and a little
				assert.InDelta(t, -way*0.015*3600*0.3266*5/5.01, b.read("my"), 1e-4)
				// What the rig must apply shows that the wheel feels these loads.
				assert.InDelta(t, -b.read("fx"), b.read("pull"), 1e-4)
				assert.InDelta(t, b.read("fx")*(0.3266-0.0144)-b.read("my"), b.read("motor"), 1e-4)

				b.slip(3600, 5*way, 0, sign*c.slip)
				b.runTo(1.5)
				assert.InDelta(t, sign*c.fy, b.read("fy"), 0.06)
				assert.InDelta(t, way*sign*c.mz, b.read("mz"), 0.006)
				assert.InDelta(t, -b.read("fy"), b.read("push"), 1e-4)
				assert.InDelta(t, -b.read("mz"), b.read("hold"), 1e-4)
			}
		}
	}
}

func TestTyreFollowsItsLoad(t *testing.T) {
	b := newTyreBench(t, tyreModel(t))
	for _, c := range []struct{ load, slip, peak float64 }{
		{7200, 0.185, 0.914}, {5400, 0.16675, 0.9575}, {12600, 0.23975, 0.7835}, {20000, 0.23975, 0.7835},
	} {
		b.slip(c.load, 20, 0, c.slip)
		b.runTo(0.6)
		assert.InEpsilon(t, c.load, b.read("fz"), 1e-9)
		assert.InEpsilon(t, c.peak*c.load, b.read("fy"), 1e-5)
	}
}

// Sliding at 45°, the force opposes the slip with the root mean square of the two frictions.
func TestTyreCombinesSlips(t *testing.T) {
	b := newTyreBench(t, tyreModel(t))
	b.slip(3600, 10, -1, 1)
	b.runTo(0.3)
	want := 3600 * math.Hypot(0.801, 0.834) / 2
	assert.InEpsilon(t, -want, b.read("fx"), 1e-5)
	assert.InEpsilon(t, want, b.read("fy"), 1e-5)
}

// The deflection lags a small slip by (D/v + dy)/cy: the relaxation length D/cy, and the damper's share.
func TestTyreRelaxes(t *testing.T) {
	const load, slope = 4512.75, 68533.0
	b := newTyreBench(t, tyreModel(t))
	b.slip(load, 2, 0, 1e-5)
	b.runTo(0.1)
	early := slope*1e-5 - b.read("fy")
	b.runTo(0.3)
	lag := 0.2 / math.Log(early/(slope*1e-5-b.read("fy")))
	assert.InEpsilon(t, slope/164000, (lag-500.0/164000)*2.01, 1e-3)
}

func TestTyreTwistsWhenParked(t *testing.T) {
	b := newTyreBench(t, tyreModel(t))
	b.slip(4512.75, 0, 0, 0)
	heading, err := b.Input("heading")
	require.NoError(t, err)
	heading.SetMotion(0, 0.2, 0)
	b.runTo(4)
	assert.InDelta(t, -245.4, b.read("mz"), 0.05)
	assert.InDelta(t, 245.4, b.read("hold"), 0.05)

	heading.Set(heading.Value())
	b.runTo(4.5)
	stopped := b.read("mz")
	b.runTo(5.5)
	assert.InDelta(t, 7.6, 1/math.Log(stopped/b.read("mz")), 0.05)
}

var tyreOutputs = []string{"fx", "fy", "fz", "my", "mz", "sx", "sy", "pull", "push", "hold", "motor"}

// The same rig, turned or mirrored, on a road that moves, or written in other axes, reads the same.
func TestTyreInAnyFrame(t *testing.T) {
	inside := func(s model.Subassembly) *model.Model {
		outer := &model.Model{}
		s.Include, s.Prefix = tyreModel(t), "r_"
		outer.Subassembly("r", s)
		return outer
	}
	run := func(m *model.Model, prefix string) tyreBench {
		for name, value := range map[string]float64{"vx": 10, "vy": -0.4, "spin": 32, "heading": 0.02} {
			require.NoError(t, m.Set(prefix+name, value))
		}
		b := newTyreBench(t, m)
		b.runTo(0.05)
		return b
	}
	plain := run(tyreModel(t), "")
	for name, c := range map[string]struct {
		m      *model.Model
		prefix string
	}{
		"turned":   {inside(model.Subassembly{Pose: model.Pose{Rotate: "[0.7, -1.1, 2]", Translate: "[1, 2, 3]"}}), "r_"},
		"mirrored": {inside(model.Subassembly{Mirror: "[0.2, 1, 0.4]"}), "r_"},
		"on a wall": {tyreModel(t, "[0, 0, 0.3266 - load/250000]", "[0.3266 - load/250000, 0, 0]", "[1, 0, 0]", "[0, 1, 0]", "[0, 1, 0]", "[0, 0, 1]",
			"[0, 0, 1]", "[1, 0, 0]", "[0.6, 1.1, 0.6]", "[0.6, 0.6, 1.1]", "plane:", "normal: [3, 0, 0]\n    plane:"), ""},
		"on a turntable": {tyreModel(t, "[ground,", "[table,", "bodies:\n", "bodies:\n  table: {mass: 1, center: [0, 0, 0], inertia: [1, 1, 1]}\n",
			"joints:\n", "joints:\n  tilt: {type: revolute, bodies: [ground, table], at: [1, 2, 3], axis: [1, 2, 1]}\n",
			"constraints:\n", "constraints:\n  tilting: tilt.angle = t\n"), ""},
	} {
		b := run(c.m, c.prefix)
		outputs := tyreOutputs
		if name == "on a turntable" {
			outputs = outputs[:7] // the rig's own inertia adds to the rest
		}
		for _, output := range outputs {
			assert.InEpsilon(t, plain.read(output), b.read(c.prefix+output), 1e-3, "%s: %s", name, output)
		}
	}
}

// A leaning wheel that drops on a free slab keeps the momenta of the two, and loses energy.
func TestTyreActsOnItsRoad(t *testing.T) {
	m := &model.Model{}
	m.Body("slab", model.Body{Mass: "200", Center: "[0, 0, 0]", Inertia: "[50, 50, 50]"})
	m.Body("wheel", model.Body{Mass: "25", Center: "[0.5, 0.2, 0.31]", Inertia: "[1, 1, 1]"})
	m.Force("tyre", model.Tyre("slab", "wheel", "[0.5, 0.2, 0.31]", "2e5", "500", model.Angular{Stiffness: "4000", Damping: "10"},
		model.Tread{Axis: "[0, cos(0.3), sin(0.3)]", Radius: "0.3", Width: "0.2", Load: "3600", Resistance: "0.015"}))
	m.Initial("der(wheel.center) = [3, 1, -2]")
	m.Initial("wheel.w = [1, 2, 3]")
	m.Output("p", "200*der(slab.center) + 25*der(wheel.center)")
	m.Output("l", "50*slab.w + wheel.w + 200*cross(slab.center, der(slab.center)) + 25*cross(wheel.center, der(wheel.center))")
	m.Output("energy", "energy")
	m.Output("camber", "tyre.camber")
	m.Output("deflection", "tyre.deflection")
	m.Output("force", "norm(tyre.force)")
	m.Output("rise", "der(wheel.z)")
	m.Simulation.Step = "1e-4"
	b := newTyreBench(t, m)
	assert.InDelta(t, 0.3, b.read("camber"), 1e-12)
	assert.InDelta(t, 0, b.read("deflection"), 1e-12)
	before := map[string]float64{}
	for _, name := range strings.Fields("p.x p.y p.z l.x l.y l.z") {
		before[name] = b.read(name)
	}
	for energy := b.read("energy"); b.Time() < 0.06; {
		b.runTo(b.Time() + 2e-3)
		assert.LessOrEqual(t, b.read("energy"), energy+1e-6)
		energy = b.read("energy")
	}
	for name, want := range before {
		assert.InDelta(t, want, b.read(name), 1e-3, name)
	}
	assert.Positive(t, b.read("rise"))
	assert.Zero(t, b.read("force"), "airborne again")
}

// Every load and rate, and all their derivatives, are finite whatever is zero.
func TestTyreIsFiniteEverywhere(t *testing.T) {
	m, err := mechanism.Resolve(tyreModel(t))
	require.NoError(t, err)
	var variables, expressions []sym.Expr
	for _, measure := range m.Measures {
		variables = slices.Concat(variables, measure.Value[:], measure.Rate[:])
	}
	for _, s := range m.States {
		variables, expressions = append(variables, s.Value), append(expressions, s.Rate)
	}
	for _, load := range m.Loads {
		expressions = append(expressions, load.Value[:]...)
	}
	variables = slices.DeleteFunc(variables, sym.Expr.IsZero)
	gradient := sym.Gradient(variables)
	for _, e := range expressions {
		for _, term := range gradient(e) {
			expressions = append(expressions, term.Value)
		}
	}
	for _, d := range m.Dashpots {
		expressions = append(expressions, d.Speed, d.Stiffness, d.Damping)
	}
	awkward := rapid.SampledFrom([]float64{0, 0, 0, 0, 1e-300, 1e-160, 1e-12, 0.3, 0.3266, math.Nextafter(0.3266, 0), 1, -1, 200})
	testkit.Check(t, func(t *rapid.T) {
		at, height := map[sym.Expr]float64{}, awkward.Draw(t, "height")
		for _, v := range variables {
			at[v] = awkward.Draw(t, v.Name())
		}
		for _, measure := range m.Measures {
			if measure.Kind == mechanism.Point {
				at[measure.Value[2]] = height
			}
		}
		value := sym.Evaluation(func(v sym.Expr) float64 { return at[v] })
		for _, e := range expressions {
			require.Less(t, math.Abs(value(e)), 1e30)
		}
	})
}

// A tyre at rest is a spring in series with the damper D/vN, and one in the air forgets at c/d.
func TestTyreLinearizes(t *testing.T) {
	for load, drag := range map[float64]float64{3600: 15.98 * 3600 / 0.01, 0: 0, -1000: 0} {
		b := newTyreBench(t, tyreModel(t))
		b.slip(load, 0, 0, 0)
		linear, err := analysis.Linearize(b.Simulator, analysis.LinearOptions{})
		require.NoError(t, err)
		i := slices.Index(linear.States, "tyre.y")
		assert.InEpsilon(t, -164000/(500+drag), linear.A.At(i, i), 1e-4)
	}
}

func TestTyreErrors(t *testing.T) {
	const last = "resistance: 0.015"
	for _, c := range [][3]string{
		{"    width: 0.245\n", "", `the key "width" is missing`},
		{"radius: 0.3266", "radius: 0", "the radius must be positive"},
		{"damping: 500", "damping: [500, 0, 500]", "the damping must be positive"},
		{"[185000, 164000, 250000]", "[1, 2]", "stiffness: expected one number or a list of 3"},
		{", damping: 10}", "}", "angular needs a damping"},
		{"[ground, wheel]", "[wheel, ground]", "the first body is the road"},
		{last, "normal: [0, -1, 0]", "must not lie flat"},
		{last, "resistance: -1", "must not be negative"},
		{last, "reach: 328", "the reach must be near the radius"},
		{last, "lateral: {slope: [16, 8]}", "lateral: slope must be positive, at all loads"},
		{last, "lateral: {peak_slip: 2}", "lateral: sliding_slip must exceed peak_slip"},
		{last, "longitudinal: {peak: 0.3}", "longitudinal: sliding must not exceed peak"},
		{last, "trail: {end_slip: 0.1}", "trail: end_slip must exceed zero_slip"},
		{last, "friction: 1", `the type tyre has no key "friction"`},
		{"radius: 0.3266", "radius: wheel.z", "radius"},
		{"type: tyre", "type: tire", `did you mean "tyre"`},
	} {
		_, err := mechanism.Resolve(tyreModel(t, c[0], c[1]))
		assert.ErrorContains(t, err, `rig.yaml:21: force "tyre"`, c[1])
		assert.ErrorContains(t, err, c[2])
	}
	_, err := mechanism.Resolve(tyreModel(t, "tyre.sx", "tyre.slip"))
	assert.ErrorContains(t, err, `has no "slip"`)

	flat := &model.Model{}
	flat.Body("wheel", model.Body{Mass: "1", Center: "[0, 1]", Inertia: "1"})
	flat.Force("tyre", model.Tyre("ground", "wheel", "[0, 1]", "1", "1", model.Angular{Stiffness: "1", Damping: "1"}, model.Tread{Axis: "[0, 1]", Radius: "1", Width: "1", Load: "1"}))
	_, err = mechanism.Resolve(flat)
	assert.ErrorContains(t, err, "a tyre needs a spatial model")

	buried := tyreModel(t, last, "normal: [0, 0, -1]")
	buried.Constraints, buried.Outputs = nil, nil
	m, err := mechanism.Resolve(buried)
	require.NoError(t, err)
	assert.Contains(t, strings.Join(m.Warnings, "\n"), "drawn under the road")
}

func TestTyreKeysAreWrittenBack(t *testing.T) {
	m := tyreModel(t, "resistance: 0.015", `reach: 0.33
    normal: [0, 0, 1]
    longitudinal: {slope: 20, peak: [1.2, 1.1], peak_slip: 0.1, sliding: 0.9, sliding_slip: 0.5}
    trail: {ratio: 0, zero_slip: 0.2, end_slip: 0.9}`)
	require.Equal(t, model.Trail{Ratio: "0", ZeroSlip: "0.2", EndSlip: "0.9"}, m.Forces[0].Tread.Trail)
	require.Equal(t, model.Grip{Slope: "20", Peak: "[1.2, 1.1]", PeakSlip: "0.1", Sliding: "0.9", SlidingSlip: "0.5"}, m.Forces[0].Tread.Longitudinal)
	_, err := mechanism.Resolve(m)
	require.NoError(t, err)
	text, err := yaml.Format(m)
	require.NoError(t, err)
	again, err := yaml.Parse("again.yaml", text)
	require.NoError(t, err)
	assert.Equal(t, m.Forces[0].Tread, again.Forces[0].Tread)
}
