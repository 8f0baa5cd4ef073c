package mechanism_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

const gravity = 9.81

// A run is a simulation whose outputs are read by name.
type run struct {
	*mbs.Simulator
	t *testing.T
}

func parse(t testing.TB, text string) *model.Model {
	t.Helper()
	m, err := yaml.Parse("m.yaml", []byte(text))
	require.NoError(t, err)
	return m
}

func start(t *testing.T, m *model.Model) run {
	t.Helper()
	sim, err := mbs.New(m, mbs.Options{Step: 1e-3})
	require.NoError(t, err)
	return run{sim, t}
}

func (r run) steps(n int) run {
	r.t.Helper()
	for range n {
		require.NoError(r.t, r.Step())
	}
	return r
}

func (r run) value(name string) float64 {
	r.t.Helper()
	output, err := r.Output(name)
	require.NoError(r.t, err)
	v, err := output.Read()
	require.NoError(r.t, err)
	return v
}

func (r run) expect(tolerance float64, want map[string]float64) {
	r.t.Helper()
	for name, v := range want {
		if got := r.value(name); !(math.Abs(got-v) <= tolerance) {
			r.t.Errorf("at t = %g, %s = %.12g, want %.12g", r.Time(), name, got, v)
		}
	}
}

// Values at t = 0 carry only the solvers' error. Later ones carry the integrator's, about (ω h)².
const (
	solved     = 1e-7
	integrated = 1e-4
)

func TestRepeatedFourBarMovesAsTheSpelledOne(t *testing.T) {
	var runs []run
	for _, name := range []string{"double-four-bar.yaml", "n-four-bar.yaml"} {
		m, err := yaml.Load(testkit.Path("testdata", name))
		require.NoError(t, err)
		runs = append(runs, start(t, m).steps(1500))
	}
	runs[1].expect(1e-9, map[string]float64{"x": runs[0].value("x"), "y": runs[0].value("y"), "energy": runs[0].value("energy")})
}

// A rod pinned at one end starts with θ̈ = -3g cos θ / 2L. Its rough pose is off the pin and off the plane.
func TestPartKeepsItsRoughAngle(t *testing.T) {
	for name, text := range map[string]string{
		"planar": `
parameters: {L: 2}
gravity: [0, -9.81]
bodies:
  arm: {mass: 3, rod: [foot, tip], points: {foot: [1, 0], tip: [1 + L, 0]}, pose: {translate: [7, 7], rotate: 0.3}}
joints:
  pin: {type: revolute, bodies: [ground, arm], mate: [[5, 1], foot]}
outputs: {angle: pin.angle, own: arm.angle, swing: der(der(pin.angle)), x: arm.tip.x, height: arm.tip.y}`,
		"spatial": `
parameters: {L: 2}
gravity: [0, 0, -9.81]
bodies:
  arm: {mass: 3, rod: [foot, tip], points: {foot: [1, 0, 0], tip: [1 + L, 0, 0]}, pose: {translate: [7, 7, 7], rotate: [80*deg, -0.3, 0]}}
joints:
  pin: {type: revolute, bodies: [ground, arm], mate: [[5, 0, 1], foot], axes: [[0, -1, 0], [0, 0, 1]], references: [[1, 0, 0], tip - foot]}
outputs: {angle: pin.angle, own: -arm.pitch, swing: der(der(pin.angle)), x: arm.tip.x, height: arm.tip.z}`,
		"listed from the part": `
parameters: {L: 2}
gravity: [0, -9.81]
bodies:
  arm: {mass: 3, rod: [foot, tip], points: {foot: [1, 0], tip: [1 + L, 0]}, pose: {rotate: 0.3}}
joints:
  pin: {type: revolute, bodies: [arm, ground], mate: [foot, [5, 1]]}
outputs: {angle: -pin.angle, own: arm.yaw, swing: -der(der(pin.angle)), x: arm.tip.x, height: arm.tip.y}`,
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, parse(t, text))
			for _, l := range []float64{2, 0.5} {
				require.NoError(t, r.SetParameter("L", l))
				r.expect(solved, map[string]float64{
					"angle": 0.3, "own": 0.3, "swing": -1.5 * gravity * math.Cos(0.3) / l,
					"x": 5 + l*math.Cos(0.3), "height": 1 + l*math.Sin(0.3),
				})
			}
		})
	}
}

// With the crank along x, the links of 3, 4 and 5 make a right triangle.
func TestAssemblyClosesALoopOfMates(t *testing.T) {
	for name, text := range map[string]string{
		"planar": `
bodies:
  crank: {mass: 1, rod: [a, b], points: {a: [0, 0], b: [1, 0]}}
  coupler: {mass: 1, rod: [a, b], points: {a: [0, 0], b: [5, 0]}, pose: {rotate: 40*deg}}
  rocker: {mass: 1, rod: [a, b], points: {a: [0, 0], b: [4, 0]}, pose: {rotate: 75*deg}}
joints:
  j1: {type: revolute, bodies: [ground, crank], mate: [[0, 0], a]}
  j2: {type: revolute, bodies: [crank, coupler], mate: [b, a]}
  j3: {type: revolute, bodies: [coupler, rocker], mate: [b, b]}
  j4: {type: revolute, bodies: [ground, rocker], mate: [[4, 0], a]}`,
		"spatial": `
bodies:
  crank: {mass: 1, rod: [a, b], points: {a: [0, 0, 0], b: [1, 0, 0]}}
  coupler: {mass: 1, rod: [a, b], points: {a: [0, 0, 0], b: [5, 0, 0]}, pose: {rotate: [0.1, 0, 40*deg]}}
  rocker: {mass: 1, rod: [a, b], points: {a: [0, 0, 0], b: [4, 0, 0]}, pose: {rotate: 75*deg}}
joints:
  j1: {type: revolute, bodies: [ground, crank], mate: [[0, 0, 0], a], axis: [0, 0, 1]}
  j2: {type: revolute, bodies: [crank, coupler], mate: [b, a], axis: [0, 0, 1]}
  j3: {type: revolute, bodies: [coupler, rocker], mate: [b, b], axis: [0, 0, 1]}
  j4: {type: revolute, bodies: [ground, rocker], mate: [[4, 0, 0], a], axis: [0, 0, 1]}`,
	} {
		t.Run(name, func(t *testing.T) {
			m := parse(t, text+"\ninitial: [j1.angle = 0]\noutputs: {tip: coupler.b, knee: j3.angle, rocker: j4.angle}")
			start(t, m).expect(solved, map[string]float64{"tip.x": 4, "tip.y": 4, "rocker": math.Pi / 2, "knee": math.Atan2(3, 4)})
		})
	}
}

func TestMatesKeepTheFreeCoordinatesOfTheRoughPose(t *testing.T) {
	start(t, parse(t, `
bodies:
  a: &block {mass: 1, inertia: [1, 1, 1], points: {o: [0, 0, 0]}, pose: {translate: [1, 2, 3], rotate: [0, 0, 0.4]}}
  b: *block
  c: {<<: *block, pose: {rotate: [0, 0.2, 0]}}
  d: *block
  e: *block
  f: {<<: *block, pose: {rotate: [-0.5, 0, 0]}}
joints:
  sleeve: {type: cylindrical, bodies: [ground, a], mate: [[0, 0, 1], o], axis: [0, 0, 1]}
  slide: {type: prismatic, bodies: [b, ground], mate: [o, [0, 0, 0]], axis: [0, 1, 0]}
  cross: {type: universal, bodies: [ground, c], mate: [[0, 0, 0], o], axes: [[1, 0, 0], [0, 1, 0]]}
  ball: {type: spherical, bodies: [a, d], mate: [[1, 0, 0], o]}
  weld: {type: fixed, bodies: [a, e], mate: [o, [0, 0, 1]], references: [[0, 1, 0], [1, 0, 0]]}
  back: {type: universal, bodies: [f, ground], mate: [o, [0, 0, 0]], axes: [[1, 0, 0], [0, 1, 0]]}
outputs:
  {turn: sleeve.angle, lift: sleeve.travel, a: a, slide: slide.travel, b: b, byaw: b.yaw, one: cross.angle1, two: cross.angle2,
   d: d, dyaw: d.yaw, ez: e.z, eyaw: e.yaw, back1: back.angle1, back2: back.angle2}`)).expect(solved, map[string]float64{
		"turn": 0.4, "lift": 2, "a.x": 0, "a.z": 3, "slide": -2, "b.x": 0, "b.y": 2, "byaw": 0, "one": 0, "two": 0.2,
		"d.x": math.Cos(0.4), "d.y": math.Sin(0.4), "dyaw": 0.4, "ez": 2, "eyaw": 0.4 + math.Pi/2, "back1": 0.5, "back2": 0,
	})
}

// Physics has no handedness and no preferred direction: every copy, seen from
// inside, moves as the original does, and from outside as its image.
func TestMirroredAndTurnedCopiesMoveAlike(t *testing.T) {
	const copies = `
subassemblies:
  plain:
    include: &inner
%s
  image: {include: *inner, mirror: %s}
  moved: {include: *inner, mirror: %s, rotate: %s, translate: %s}
outputs: {here: plain.hand.P, there: image.hand.P, spin: plain.hand.wz, imagespin: image.hand.wz}`
	for name, text := range map[string]string{
		"spatial": fmt.Sprintf(copies, `
      points: {P: [1, 0.5, 0.2]}
      bodies:
        arm: {mass: 2, center: [0.5, 0.1, 0], inertia: [0.3, 0.4, 0.5, 0.05, -0.04, 0.03]}
        hand: {mass: 1, center: [1.2, 0.3, 0.1], inertia: [0.1, 0.2, 0.25], axes: {x: [1, 1, 0], y: [0, 1, 1]}}
        tool: {mass: 1, center: [0.1, 0.2, 0], inertia: [0.1, 0.1, 0.1, 0.02, 0, 0], points: {o: [0, 0.1, 0]}, pose: {rotate: [0.1, 0.2, 0.3]}}
      joints:
        base: {type: cylindrical, bodies: [ground, arm], at: [0, 0.2, 0], axis: [0, 1, 2]}
        wrist: {type: universal, bodies: [arm, hand], at: [1, 0, 0], axes: [[0, 1, 0], [1, 0, 1]]}
        grip: {type: revolute, bodies: [hand, tool], mate: [P, o], axes: [[1, 0, 0], [0, 0, 1]]}
      forces:
        turn: {type: actuator, joint: base, coordinate: angle, effort: 1 - base.angle}
        lift: {type: actuator, joint: base, coordinate: travel, effort: 2}
        nod: {type: actuator, joint: wrist, coordinate: angle2, effort: 0.5}
        twist: {type: torque, body: hand, vector: [0.3, -hand.wy, 0.1]}
        jet: {type: force, body: tool, at: [0.3, 0, 0], vector: [t, 1, 0], frame: tool}
        gyro: {type: torque, body: tool, vector: [0.1, 0.2, 0.3], frame: hand}
      initial: [der(wrist.angle1) = 1]
      outputs: {a: base.angle, b: wrist.angle1, c: hand.P.y, d: tool.wx, e: wrist.tx + wrist.fy, f: tool.roll + tool.qy, g: grip.angle}`,
			"[0, 1, 0]", "[1, 2, 3]", "[0.3, -1, 2]", "[5, 6, 7]"),
		"planar": fmt.Sprintf(copies, `
      points: {P: [1, 0.5]}
      bodies:
        arm: {mass: 2, center: [0.5, 0.1], inertia: 0.3}
        hand: {mass: 1, center: [1.2, 0.3], inertia: 0.1}
        tool: {mass: 1, center: [0.1, 0.2], inertia: 0.1, points: {o: [0, 0.1]}, pose: {rotate: 0.3}}
      joints:
        base: {type: revolute, bodies: [ground, arm], at: [0, 0.2]}
        wrist: {type: prismatic, bodies: [arm, hand], at: [1, 0], axis: [1, 1]}
        grip: {type: revolute, bodies: [hand, tool], mate: [P, o]}
      forces:
        turn: {type: actuator, joint: base, effort: 1 - base.angle}
        twist: {type: torque, body: hand, vector: 0.3 - hand.w}
        jet: {type: force, body: tool, at: [0.3, 0], vector: [t, 1], frame: tool}
      outputs: {a: base.angle, b: wrist.travel, c: hand.P.y, d: tool.angle, e: wrist.tz + wrist.fy, f: tool.yaw, g: grip.angle}`,
			"[0, 1]", "[1, 2]", "2", "[5, 6]"),
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, parse(t, text)).steps(300)
			want := map[string]float64{"there.x": r.value("here.x"), "there.y": -r.value("here.y"), "imagespin": -r.value("spin")}
			for _, output := range []string{"a", "b", "c", "d", "e", "f", "g"} {
				v := r.value("plain." + output)
				require.Greater(t, math.Abs(v), 1e-3, output)
				want["image."+output], want["moved."+output] = v, v
			}
			r.expect(integrated, want)
		})
	}
}

// The chassis floats on four corners, each pushed by its own input: Newton's and Euler's laws give the accelerations.
func TestCornerUsedFourTimes(t *testing.T) {
	r := start(t, parse(t, `
inputs: {push: 10}
bodies:
  chassis: {mass: 100, center: [0, 0, 0], inertia: [20, 50, 60]}
subassemblies:
  FL: &front
    include:
      parameters: {gain: 1}
      inputs: {road: 0}
      bodies:
        hub: {center: [0, 0.25, 0]}
      joints:
        strut: {type: fixed, bodies: [ground, hub], at: [0, 0, 0]}
      forces:
        tyre: {type: force, body: hub, at: [0, 0.25, 0], vector: [0, 0, gain*road]}
    attach: {ground: chassis}
    inputs: {road: push}
    translate: [1, 0.5, 0]
  FR: {<<: *front, mirror: [0, 1, 0], translate: [1, -0.5, 0], parameters: {gain: 2}, prefix: FR_}
  RL: {<<: *front, translate: [-2, 0.5, 0], inputs: {road: 3*push}}
  RR: {<<: *front, mirror: [0, 1, 0], translate: [-2, -0.5, 0], inputs: {}}
outputs: {heave: der(der(chassis.z)), roll: der(chassis.wx), pitch: der(chassis.wy), side: FR_hub.y, carried: FR.strut.fz}`))
	road, err := r.Input("RR.road")
	require.NoError(t, err)
	road.Set(50)
	require.NoError(t, r.SetParameter("FL.gain", 4))
	r.expect(1e-5, map[string]float64{
		"heave": (40 + 20 + 30 + 50) / 100.0, "roll": 0.75 * (40 - 20 + 30 - 50) / 20, "pitch": (-(40 + 20) + 2*(30+50)) / 50.0,
		"side": -0.75, "carried": -20,
	})
}

// Each link of a hanging chain carries those below it.
func TestChainAttachesToThePreviousCopy(t *testing.T) {
	m := parse(t, `
parameters: {n: 3}
gravity: [0, -9.81]
subassemblies:
  link:
    repeat: n
    index: k
    translate: if(k > 0, link[k - 1].end, [0, 0])
    attach:
      ground: if(k > 0, link[k - 1].bar, ground)
    parameters: {m: k + 1}
    include:
      parameters: {m: 1, L: 1}
      points: {end: [0, -L]}
      bodies: {bar: {mass: m, rod: [[0, 0], end]}}
      joints: {pin: {type: revolute, bodies: [ground, bar], at: [0, 0]}}
      outputs: {load: pin.fy}
outputs:
  depth: link[n - 1].bar.end.y`)
	require.NoError(t, m.Set("n", 4))
	require.NoError(t, m.Set("link.L", 0.5))
	r := start(t, m)
	r.expect(1e-5, map[string]float64{"depth": -2, "link[0].load": 10 * gravity, "link[2].load": 7 * gravity})
	require.NoError(t, r.SetParameter("link.L", 2))
	r.expect(solved, map[string]float64{"depth": -8})
	require.ErrorContains(t, r.SetParameter("n", 5), "number of copies")
}

// A uniform disc rolls down a slope at ⅔ g sin α, held back by ⅓ m g sin α. On a free
// plank of mass M pushed by F, the plank gets F/(M + m/3) and the disc a third of that.
func TestDiscRolls(t *testing.T) {
	const sin, cos = 0.6, 0.8
	slope := map[string]float64{
		"a": 2 * gravity * sin / 3, "friction": -2 * gravity * sin / 3, "load": 2 * gravity * cos, "torque": 0.5 * 2 * gravity * sin / 3,
	}
	start(t, parse(t, `
gravity: [0, -9.81]
bodies: {disc: {mass: 2, center: [0, 0], inertia: 0.25}}
joints: {tyre: {type: rolling, bodies: [ground, disc], at: [0, 0], radius: 0.5, normal: [3, 4]}}
define: {down: [0.8, -0.6]}
outputs:
  a: dot(der(der(disc)), down)
  friction: dot(tyre.force, down)
  load: dot(tyre.force, [0.6, 0.8])
  torque: -tyre.tz`)).steps(100).expect(integrated, slope)

	start(t, parse(t, `
inputs: {tilt: asin(0.6)}
gravity: 9.81*[sin(tilt), 0, -cos(tilt)]
bodies: {disc: {mass: 2, inertia: [0.125, 0.125, 0.25], pose: {translate: [0, 0, 0.7], rotate: [90*deg, 0, 0]}}}
joints: {tyre: {type: rolling, bodies: [ground, disc], at: [0, 0, 0], axis: [0, 0, 1], radius: 0.5, plane: [0, 0, 0]}}
outputs: {a: der(der(disc.x)), friction: tyre.fx, load: tyre.fz, torque: tyre.ty}`)).steps(100).expect(integrated, slope)

	start(t, parse(t, `
bodies:
  plank: {mass: 4, center: [0, 0], inertia: 1}
  disc: {mass: 3, center: [0, 1], inertia: 1.5}
joints:
  rail: {type: prismatic, bodies: [ground, plank], at: [0, 0], axis: [1, 0]}
  tyre: {type: rolling, bodies: [plank, disc], at: [0, 1], radius: 1}
forces: {push: {type: actuator, joint: rail, effort: 15}}
outputs: {plank: der(der(plank.x)), disc: der(der(disc.x))}`)).steps(100).expect(integrated, map[string]float64{"plank": 3, "disc": 1})
}

// The sample spells the same disc out as three constraints.
func TestRollingJointMatchesItsEquations(t *testing.T) {
	spelled, err := yaml.Load(testkit.Path("testdata", "rolling-disc.yaml"))
	require.NoError(t, err)
	m := spelled.Clone()
	m.Constraints, m.Outputs = nil, m.Outputs[:3]
	m.Joint("tyre", model.Joint{Type: "rolling", Bodies: [2]string{"ground", "disc"}, At: "C", Axis: "N - C", Radius: "r"})
	want, a := map[string]float64{}, start(t, spelled).steps(500)
	for _, name := range []string{"fx", "fy", "fz"} {
		m.Output(name, model.Expr("tyre."+name))
	}
	for _, output := range m.Outputs {
		want[output.Name] = a.value(output.Name)
	}
	start(t, m).steps(500).expect(integrated, want)
}

// A torque τ about a body's own principal axis turns it by τ t²/2I about that axis.
func TestBodyAxesAndOrientation(t *testing.T) {
	r := start(t, parse(t, `
bodies: {craft: {mass: 2, inertia: [1, 2, 2.5], pose: {rotate: [0, 0.4, 2.9]}}}
forces:
  wheel: {type: torque, body: craft, vector: [8, 0, 0], frame: craft}
  jet: {type: force, body: craft, at: [0, 0, 0], vector: [6, 0, 0], frame: craft}
outputs:
  {roll: craft.roll, pitch: craft.pitch, yaw: craft.yaw, qw: craft.qw, qx: craft.qx, qy: craft.qy, qz: craft.qz, r31: craft.r31,
   spin: "local(craft, craft.w)", run: "dot(craft, craft.ex)", arm: "norm(point(craft, [0, 3, 4]) - craft)",
   up: "cross(craft.ex, direction(craft, [0, 1, 0])).z - craft.ez.z"}`)).steps(500)
	sr, cr := math.Sincos(1.0 / 2)
	sp, cp := math.Sincos(0.4 / 2)
	sy, cy := math.Sincos(2.9 / 2)
	r.expect(integrated, map[string]float64{
		"roll": 1, "pitch": 0.4, "yaw": 2.9, "r31": -math.Sin(0.4), "spin.x": 4, "spin.y": 0, "run": 0.375, "arm": 5, "up": 0,
		"qw": cr*cp*cy + sr*sp*sy, "qx": sr*cp*cy - cr*sp*sy, "qy": cr*sp*cy + sr*cp*sy, "qz": cr*cp*sy - sr*sp*cy,
	})
}

// A mass on a spring of zero free length passes through its anchor as cos ωt.
func TestSpringOfZeroLength(t *testing.T) {
	start(t, parse(t, `
bodies: {bob: {mass: 1, center: [1, 0]}}
forces: {band: {type: spring, bodies: [ground, bob], from: [0, 0], to: [1, 0], stiffness: 4, length: 0}}
outputs: {x: bob.x, energy: energy}`)).steps(1000).expect(integrated, map[string]float64{"x": math.Cos(2), "energy": 2})
}

// A driver's effort is I θ̈ + m g c cos θ.
func TestDriverFollowsAnInput(t *testing.T) {
	r := start(t, parse(t, `
inputs: {target: 0}
gravity: [0, -9.81]
bodies: {arm: {mass: 3, rod: [[0, 0], [1, 0]]}}
joints: {pivot: {type: revolute, bodies: [ground, arm], at: [0, 0]}}
constraints: {drive: pivot.angle = target}
outputs: {torque: drive.effort, rate: der(pivot.angle)}`))
	target, err := r.Input("target")
	require.NoError(t, err)
	target.SetMotion(0.5, 2, 7)
	r.expect(1e-5, map[string]float64{"torque": 7 + 1.5*gravity*math.Cos(0.5), "rate": 2})
}

// The force -k r gives a circle at ω = √(k/m).
func TestGoFunctionAsAForce(t *testing.T) {
	const k = 25
	pull := model.Function{Results: 2, Evaluate: func(out, in []float64) { out[0], out[1] = -k*in[0], -k*in[1] }}
	exact := pull
	exact.Derivatives = func(partials, _ []float64) { partials[0], partials[3] = -k, -k }
	for _, f := range []model.Function{pull, exact} {
		m := model.New("orbit")
		m.Body("ball", model.Body{Mass: "1", Center: "[1, 0]"})
		force := m.Call(f, "ball")
		m.Force("pull", model.PointForce("ball", "[1, 0]", force))
		m.Initial("der(ball) = [0, 5]")
		m.Output("at", "ball")
		m.Output("pull", force+"[0]/25")
		m.Output("jerk", "der("+force+"[1])/125")
		r := start(t, m).steps(200)
		r.expect(integrated, map[string]float64{"at.x": math.Cos(1), "at.y": math.Sin(1), "pull": -math.Cos(1), "jerk": -math.Cos(1)})
		testkit.NoAllocation(t, func() { _ = r.Step() })
	}
}

func TestStatesWithoutBodies(t *testing.T) {
	start(t, parse(t, `
bodies: {}
states: {q: {initial: 1, rate: -q}}
outputs: {q: q, curvature: der(der(q)), energy: energy}`)).steps(1000).expect(1e-6, map[string]float64{"q": 1 / math.E, "curvature": 1 / math.E, "energy": 0})
}
