package mechanism_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/analysis"
	"mbs/coords"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/internal/testkit"
	"mbs/linalg"
	"mbs/model"
)

// sag is how far a body sinks under its own weight: g/ω² for the default frequency.
var sag = gravity / math.Pow(2000*math.Tan(math.Pi/22), 2)

// everyMethod runs a test under the defaults, and under each other choice.
func everyMethod(t *testing.T, text string, test func(r run)) {
	t.Helper()
	for _, method := range []struct {
		name string
		mbs.Options
	}{
		{"defaults", mbs.Options{}},
		{"genalpha", mbs.Options{Integrator: integrator.GeneralizedAlpha{Rho: integrator.DefaultRho}}},
		{"index1", mbs.Options{Formulation: formulation.Index1{}}},
		{"mixed sparse", mbs.Options{Coordinates: coords.Mixed{}, Solver: linalg.Sparse{}}},
		{"rk4", mbs.Options{Integrator: integrator.RungeKutta4{}, Step: 1e-4}},
	} {
		t.Run(method.name, func(t *testing.T) {
			sim, err := mbs.New(parse(t, text), method.Options)
			require.NoError(t, err)
			test(run{sim, t})
		})
	}
}

func (r run) until(time float64) run {
	r.t.Helper()
	return r.steps(int(math.Round((time - r.Time()) / r.StepSize())))
}

// with starts again with other parameters.
func (r run) with(parameters map[string]float64) run {
	r.t.Helper()
	require.NoError(r.t, r.Reset())
	require.NoError(r.t, r.SetParameters(parameters))
	require.NoError(r.t, r.Reset())
	return r
}

// rise returns the most that the energy ever grows until a time.
func (r run) rise(time float64) (most float64) {
	r.t.Helper()
	for least := r.value("energy"); r.Time() < time; {
		now := r.steps(1).value("energy")
		least, most = min(least, now), max(most, now-least)
	}
	return most
}

func TestBlockHoldsBelowTheFrictionAngleAndSlidesAbove(t *testing.T) {
	const mu = 0.5
	const common = `
parameters: {slope: 0, m: 2}
forces: {c: {type: contact, shapes: block, against: floor, friction: 0.5}}
outputs: {s: "dot(block, downhill)", v: "dot(der(block), downhill)", normal: c.normal/m, drag: "dot(c.force, downhill)/m", gap: c.gap}
shapes: {floor: {type: plane}, skin: {type: box, body: block, size: edges}}`
	for name, geometry := range map[string]string{
		"planar": `
define: {downhill: [1, 0], edges: [0.3, 0.1]}
gravity: [9.81*sin(slope), -9.81*cos(slope)]
bodies: {block: {mass: m, center: [0, 0.05], inertia: m/120}}`,
		"spatial": `
define: {downhill: [0.6, 0.8, 0], edges: [0.3, 0.3, 0.1]}
gravity: 9.81*(sin(slope)*downhill - [0, 0, cos(slope)])
bodies: {block: {mass: m, center: [0, 0, 0.05], inertia: [m/120, m/120, m*0.015]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			everyMethod(t, common+geometry, func(r run) {
				slope := math.Atan(mu) - math.Pi/180
				settled := r.with(map[string]float64{"slope": slope, "m": 2}).until(0.7).value("s")
				require.Less(r.t, settled, 1e-3)
				r.until(1).expect(1e-9, map[string]float64{"s": settled, "v": 0})
				r.expect(1e-6, map[string]float64{"normal": gravity * math.Cos(slope), "drag": -gravity * math.Sin(slope)})

				slope = math.Atan(mu) + math.Pi/180
				for _, m := range []float64{1e-3, 1e3} {
					before := r.with(map[string]float64{"slope": slope, "m": m}).until(0.6).value("v")
					r.until(0.7).expect(1e-6, map[string]float64{"v": before + 0.1*gravity*(math.Sin(slope)-mu*math.Cos(slope))})
				}
			})
		})
	}
}

// Friction keeps the angular momentum about the contact point, m v R + I ω, and the slip ends at 2 v/(7 μ g).
func TestSphereEndsUpRollingAtFiveSevenths(t *testing.T) {
	everyMethod(t, `
gravity: [0, 0, -9.81]
bodies: {ball: {mass: 7, center: [0, 0, 0.1], inertia: [0.028, 0.028, 0.028]}}
shapes: {lane: {type: plane}, skin: {type: sphere, body: ball, radius: 0.1}}
forces: {c: {type: contact, against: lane, friction: 0.3}}
initial: ["der(ball) = [1.2, -1.6, 0]"]
outputs: {v: norm(der(ball)), rim: 0.1*norm(ball.w), gap: c.gap, energy: energy}`, func(r run) {
		require.Less(r.t, r.rise(0.1), 1e-9)
		r.expect(1e-3, map[string]float64{"v": 2 - 0.3*gravity*0.1})
		r.until(0.4).expect(2e-4, map[string]float64{"v": 2 * 5.0 / 7, "rim": 2 * 5.0 / 7})
		r.expect(1e-7, map[string]float64{"gap": -sag})
	})
}

func TestBounceGivesTheRestitution(t *testing.T) {
	everyMethod(t, `
parameters: {e: 0.5, m: 1, height: 1, g: 9.81, v: 0}
gravity: [0, 0, -g]
bodies: {ball: {mass: m, center: [0, 0, height + 0.05], inertia: [m/1000, m/1000, m/1000]}}
shapes: {floor: {type: plane}, skin: {type: sphere, body: ball, radius: 0.05}}
forces: {c: {type: contact, against: floor, friction: 0.5, restitution: e}}
initial: [der(ball.z) = -v]
outputs: {speed: "sqrt(abs(der(ball.z)^2 + 2*g*c.gap))", gap: c.gap}`, func(r run) {
		for i, e := range []float64{0.1, 0.3, 0.5, 0.8, 1} {
			for _, height := range []float64{0.2, 1} {
				speed := math.Sqrt(2 * gravity * height)
				r.with(map[string]float64{"e": e, "m": math.Pow(30, float64(i-2)), "height": height, "g": gravity, "v": 0})
				for r.until(speed/gravity + 0.002); r.value("gap") < 0 && r.Time() < 1; {
					r.steps(1)
				}
				require.InEpsilon(r.t, e, r.value("speed")/speed, 0.02, "a drop of %g m", height)
			}
		}
		for _, e := range []float64{0.1, 0.2, 0.4, 0.6, 0.8, 0.97} {
			for _, v := range []float64{0.01, 1.3, 40} {
				r.with(map[string]float64{"e": e, "height": v * (0.01 + e/1000 + v/1e4), "g": 0, "v": v})
				require.InEpsilon(r.t, e, r.until(0.15).value("speed")/v, 0.02, "at %g m/s", v)
			}
		}
	})
}

// Newton's law of impact holds at the point of contact, whatever mass that has.
func TestRestitutionOfOtherShapes(t *testing.T) {
	const text = `
bodies:
  a: {mass: 2, center: [0, 0, 0.101], inertia: [0.01, 0.01, 0.01]}
  b: {mass: 5, center: [%g, 0, -0.1], inertia: [0.2, 0.2, 0.2]}
shapes: {sa: {body: a, %s}, sb: {body: %s}}
forces: {c: {type: contact, shapes: sb, against: sa, restitution: 0.6}}
initial: ["der(a) = [0, 0, -0.1]"]
outputs: {parting: der(c.gap), momentum: 2*der(a.z) + 5*der(b.z), turn: "cross(a, 2*der(a)).y + cross(b, 5*der(b)).y + 0.01*a.wy + 0.2*b.wy"}`
	const ball, floor = "type: sphere, radius: 0.1", "b, type: plane, at: [0, 0, 0]"
	for _, c := range []struct {
		offset float64
		a, b   string
	}{
		{0, ball, "b, " + ball},
		{0.3, ball, "b, type: capsule, radius: 0.1, length: 1, rotate: [0, 90*deg, 0]"},
		{0.2, ball, floor},
		{0, "type: box, size: 0.2", floor},
		{0, "type: capsule, radius: 0.1, from: [-0.05, 0, 0.101], to: [0.05, 0, 0.101]", floor},
	} {
		r := start(t, parse(t, fmt.Sprintf(text, c.offset, c.a, c.b))).until(0.05)
		require.InEpsilon(t, 0.06, r.value("parting"), 0.02, "%s on %s", c.a, c.b)
		r.expect(1e-6, map[string]float64{"momentum": -0.2, "turn": 0})
	}
}

// A spinning ball that slips throughout an impact throws the other sideways, by μ times the push.
func TestBallsRub(t *testing.T) {
	for _, c := range []struct{ along, across, spin, inertia string }{
		{"[1, 0]", "[0, 1]", "2", "0.004"},
		{"[0.6, 0, 0.8]", "[0, 1, 0]", "[-1.6, 0, 1.2]", "[0.004, 0.004, 0.004]"},
	} {
		r := start(t, parse(t, fmt.Sprintf(`
define: {along: %s, across: %s, spin: %s}
bodies: {a: {mass: 1, center: 0*along, inertia: &i %s}, b: {mass: 1, center: 0.2001*along, inertia: *i}}
shapes: {sa: {type: sphere, body: a, radius: 0.1}, sb: {type: sphere, body: b, radius: 0.1}}
forces: {c: {type: contact, against: [a, b], friction: 0.01, restitution: 0.8}}
initial: [der(a) = 0.1*along, a.w = spin]
outputs: {push: "dot(der(b), along)", throw: "dot(der(b), across)", energy: energy}`, c.along, c.across, c.spin, c.inertia)))
		require.Less(t, r.rise(0.03), 1e-5)
		require.InEpsilon(t, 0.1*1.8/2, r.value("push"), 0.01)
		require.InEpsilon(t, 0.01*r.value("push"), r.value("throw"), 0.05) // the line of centres turns a little
	}
}

// A given stiffness and damping make a linear oscillator about the depth m g/k.
func TestGivenStiffnessAndDamping(t *testing.T) {
	m := model.New("")
	m.Gravity = "[0, -9.81]"
	m.Body("ball", model.Body{Mass: "2", Center: "[0, 0.5 - 2*9.81/800]"})
	m.Shape("floor", model.Plane("", "", ""))
	m.Shape("skin", model.Sphere("ball", "", "0.5"))
	c := m.Force("c", model.Contact("floor", "", ""))
	c.Stiffness, c.Damping = "800", "8"
	m.Initial("der(ball.y) = 0.1")
	m.Output("y", "c.gap + 2*9.81/800")
	omega := math.Sqrt(400 - 4)
	start(t, m).until(0.3).expect(1e-6, map[string]float64{"y": 0.1 / omega * math.Exp(-2*0.3) * math.Sin(omega*0.3)})
}

// The step's own error may return a ten-thousandth of the energy of the fall.
func TestTumblingBodiesLoseEnergyAndComeToLie(t *testing.T) {
	const text = `
parameters: {m: 1, a: 1, e: 0}
gravity: [0, 0, -9.81]
bodies: {b: {mass: m, center: [0, 0, a + 0.3], inertia: [m*a^2/6, m*a^2/6, m*a^2/%d]}}
shapes: {floor: {type: plane}, skin: {body: b, %s}}
forces: {c: {type: contact, against: floor, friction: 0.6, restitution: e}}
initial: ["b.w = [3, 1, 2]", "der(b) = [0.5, 0, 0]"]
outputs: {energy: energy/m, height: b.z - c.gap, weight: c.normal/m}`
	for _, c := range []struct {
		slimness int
		shape    string
		height   float64
	}{{6, "type: box, size: a, rotate: [0.7, 0.55, 0.2]", 0.5}, {50, "type: capsule, length: a, radius: a/5", 0.2}} {
		r := start(t, parse(t, fmt.Sprintf(text, c.slimness, c.shape)))
		for _, size := range [][2]float64{{1e-3, 0.01}, {1, 0.1}, {1e3, 1}} {
			for _, e := range []float64{0, 0.5} {
				r.with(map[string]float64{"m": size[0], "a": size[1], "e": e})
				require.Less(t, r.rise(3.5), 1e-4*gravity*0.3, "%s of %g kg", c.shape, size[0])
				r.expect(1e-4, map[string]float64{"height": c.height * size[1]})
				r.expect(1e-2, map[string]float64{"weight": gravity})
			}
		}
	}
}

// A ladder of mass m at the angle θ on a rough floor presses on a smooth wall with m g/(2 tan θ).
func TestLadderInMirroredSubassemblies(t *testing.T) {
	r := start(t, parse(t, `
gravity: [0, 0, -9.81]
shapes: {floor: {type: plane}}
forces: {feet: {type: contact, shapes: [right, left.bar], against: floor, friction: 0.6}}
subassemblies:
  right: &side
    include:
      bodies: {bar: {mass: 10, rod: [[1, 0, 0.01], [2.99, 0, 4.01]]}}
      shapes: {skin: {type: capsule, body: bar, radius: 0.01}, wall: {type: plane, at: [3, 0, 0], normal: [-1, 0, 0]}}
      forces: {top: {type: contact, shapes: skin, against: wall}}
      outputs: {push: top.fx}
  left: {<<: *side, mirror: [1, 0, 0]}
outputs: {outside: left.top.fx, weight: feet.normal}`))
	push := 10 * gravity / 2 * 1.99 / 4
	r.until(0.6).expect(0.01, map[string]float64{"right.push": -push, "left.push": -push, "outside": push, "weight": 20 * gravity})
}

func TestStaticsBatchAndAllocationWithContact(t *testing.T) {
	r := start(t, parse(t, `
gravity: [1, -9.81]
bodies: {b: {mass: 3, center: [0, 0.2], inertia: 0.05}}
shapes: {floor: {type: plane}, skin: {type: box, body: b, size: [0.6, 0.2]}}
forces: {c: {type: contact, against: floor, friction: 0.5}}
outputs: {fx: c.fx, fy: c.fy, x: b.x}`))
	batch, err := r.System().NewBatch(5, mbs.BatchOptions{})
	require.NoError(t, err)
	require.NoError(t, batch.Step(160))
	x, err := batch.Output("x")
	require.NoError(t, err)
	lane, err := x.Read(4)
	require.NoError(t, err)
	r.steps(160).expect(1e-12, map[string]float64{"x": lane})

	require.NoError(t, analysis.Static(r.Simulator))
	r.expect(1e-6, map[string]float64{"fx": -3, "fy": 3 * gravity})
	testkit.NoAllocation(t, func() { _ = r.Step() })
}
