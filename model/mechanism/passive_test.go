package mechanism_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

// arm is a level rod of 3 kg and 1 m: its inertia about the pivot is 1 kg m², and its weight's moment 1.5 g.
func arm(g float64, keys, rest string) string {
	return fmt.Sprintf(`
parameters: {load: 0}
gravity: [0, %g]
bodies: {arm: {mass: 3, rod: [[0, 0], [1, 0]]}}
joints: {pivot: {type: revolute, bodies: [ground, arm], at: [0, 0], %s}}
forces: {motor: {type: actuator, joint: pivot, effort: load}}
outputs: {angle: pivot.angle, speed: der(pivot.angle), acceleration: der(der(pivot.angle)), energy: energy}
%s`, -g, keys, rest)
}

func TestLimitsHold(t *testing.T) {
	everyMethod(t, arm(gravity, "limits: [-0.5, 0.3]", ""), func(r run) {
		require.Less(r.t, r.rise(0.8), 1e-4)
		r.expect(1e-7, map[string]float64{"angle": -0.5 - 1.5*math.Cos(0.5)*sag, "speed": 0})
		r.with(map[string]float64{"load": 30}).until(0.8)
		r.expect(1e-7, map[string]float64{"angle": 0.3 + (30/gravity-1.5*math.Cos(0.3))*sag, "speed": 0})
	})
}

func TestStopGivesTheRestitution(t *testing.T) {
	everyMethod(t, arm(0, "limits: [none, 0.1], armature: 2, stop: {restitution: 0.6}", "initial: [der(pivot.angle) = 3]"), func(r run) {
		require.InEpsilon(r.t, -0.6*3, r.until(0.2).value("speed"), 0.02)
	})
}

func TestPlainStopHardlyRebounds(t *testing.T) {
	r := start(t, parse(t, arm(0, "limits: [none, 0.1]", "initial: [der(pivot.angle) = 3]")))
	r.until(0.2).expect(0.15, map[string]float64{"speed": -0.15})
}

func TestJointFriction(t *testing.T) {
	everyMethod(t, arm(0, "friction: 2", ""), func(r run) {
		held := r.with(map[string]float64{"load": 1.98}).until(0.2).value("angle")
		require.Less(r.t, held, 1e-4)
		for range 300 { // neither creep nor chatter
			r.steps(1).expect(1e-9, map[string]float64{"angle": held, "speed": 0, "acceleration": 0})
		}
		r.with(map[string]float64{"load": -3}).until(0.1).expect(1e-9, map[string]float64{"acceleration": -1})
	})
}

// Coulomb friction F takes 2F/k from each half swing of a spring, until the amplitude is below F/k.
func TestSliderWithFrictionStopsOffCentre(t *testing.T) {
	everyMethod(t, `
bodies: {cart: {mass: 1, center: [0, 0, 0], inertia: [1, 1, 1]}}
joints: {rail: {type: prismatic, bodies: [ground, cart], at: [0, 0, 0], axis: [1, 2, 2], friction: 10, stiffness: 100, rest: 0.65}}
outputs: {x: rail.travel, energy: energy}`, func(r run) {
		r.expect(solved, map[string]float64{"energy": 50 * 0.65 * 0.65})
		require.Less(r.t, r.rise(1.2), 1e-6)
		r.expect(1e-3, map[string]float64{"x": 0.65 + 0.05})
	})
}

func TestFrictionMayFollowTheMotion(t *testing.T) {
	r := start(t, parse(t, arm(0, "friction: brake + 0.5*abs(der(pivot.angle))", "inputs: {brake: 1}\ninitial: [der(pivot.angle) = 4]")))
	r.until(0.5).expect(2e-3, map[string]float64{"speed": 6*math.Exp(-0.25) - 2})
}

func TestArmatureSpringAndDamperMakeAnOscillator(t *testing.T) {
	everyMethod(t, arm(0, "armature: 3, stiffness: 100, damping: 8, rest: 0.2", ""), func(r run) {
		r.expect(solved, map[string]float64{"acceleration": 100 * 0.2 / 4, "energy": 50 * 0.2 * 0.2})
		omega := math.Sqrt(25 - 1)
		r.until(0.5).expect(1e-5, map[string]float64{"angle": 0.2 - 0.2*math.Exp(-0.5)*(math.Cos(omega/2)+math.Sin(omega/2)/omega)})
	})
}

func TestCoordinatesOfAMirroredJoint(t *testing.T) {
	r := start(t, parse(t, `
subassemblies:
  right: &side
    include:
      bodies: {b: {mass: 2, center: [0, 1, 0], inertia: [0.5, 0.5, 0.5]}}
      joints:
        j:
          type: cylindrical
          bodies: [ground, b]
          at: [0, 1, 0]
          axis: [1, 1, 0]
          coordinates:
            angle: {stiffness: 50, damping: 10, rest: 1, limits: [none, 0.4]}
            travel: {stiffness: 200, damping: 40, rest: -0.3}
      outputs: {angle: j.angle, travel: j.travel, lift: b.ex.z}
  left: {<<: *side, mirror: [0, 1, 0]}`)).until(2)
	for _, side := range []string{"left.", "right."} {
		r.expect(1e-3, map[string]float64{side + "angle": 0.4, side + "travel": -0.3, side + "lift": -math.Sin(0.4) / math.Sqrt2})
	}
}

// The load of a massless gimbal's joints is that of the body beyond.
func TestLimitsSeeThroughMasslessBodies(t *testing.T) {
	start(t, parse(t, `
gravity: [3, 3, -9.81]
bodies: {ring: {}, bob: {mass: 50, center: [0, 0, -2], inertia: [1, 1, 1]}}
joints:
  outer: {type: revolute, bodies: [ground, ring], at: [0, 0, 0], axis: [1, 0, 0], limits: [-0.1, 0.1]}
  inner: {type: revolute, bodies: [ring, bob], at: [0, 0, 0], axis: [0, 1, 0], limits: [-0.1, 0.1]}
outputs: {outer: outer.angle, inner: inner.angle}`)).until(1.5).expect(1e-4, map[string]float64{"outer": 0.1, "inner": -0.1})
}

// Without the line search, Newton's method cycles on the short links' friction.
func TestChainOfTwentyLinksLosesEnergy(t *testing.T) {
	for _, c := range []struct {
		length float64
		keys   string
	}{{0.1, "limits: [-0.3, 0.3]"}, {1, "limits: [-0.03, 0.03], stop: {restitution: 0.5}"}, {0.02, "friction: 2"}, {0.02, "friction: 0.1, limits: [-0.3, 0.3]"}} {
		r := start(t, parse(t, fmt.Sprintf(`
gravity: [0, -9.81]
subassemblies:
  link:
    repeat: 20
    translate: [i*%g, 0]
    attach: {previous: "if(i > 0, link[i - 1].bar, ground)"}
    include:
      bodies: {bar: {mass: 1, rod: [[0, 0], [%[1]g, 0]]}}
      joints: {pin: {type: revolute, bodies: [previous, bar], at: [0, 0], %s}}
outputs: {energy: energy/(200*9.81*%[1]g)}`, c.length, c.keys)))
		require.Less(t, r.rise(1.5), 1e-5, c.keys) // of the weight times its reach
		require.Negative(t, r.value("energy"))
		require.Zero(t, r.Stats().Capped)
	}
}

func TestBushingResistsAlongEachAxis(t *testing.T) {
	const text = `
parameters: {u: 0, v: 0, w: 0}
bodies: {b: {mass: 2, center: [1, 2, 3], inertia: [0.5, 0.5, 0.5]}}
forces:
  mount: {type: bushing, bodies: [ground, b], at: [1, 2, 3], rotate: [0, 0, 90*deg], stiffness: [200, 50, 8], damping: [4, 0, 0],
    angular: {stiffness: [2, 8, 18]}}
initial: ["der(b) = [u, v, 0]", "b.w = [0, 0, w]"]
outputs: {x: b.x - 1, y: b.y - 2, yaw: b.yaw, fx: mount.fx, tz: mount.tz}`
	everyMethod(t, text, func(r run) {
		omega := math.Sqrt(100 - 1)
		r.with(map[string]float64{"u": 1, "v": 1, "w": 12}).until(0.25).expect(1e-4, map[string]float64{
			"x": math.Sin(1.25) / 5, "y": math.Exp(-0.25) * math.Sin(omega/4) / omega, "yaw": 2 * math.Sin(1.5),
		})
		r.expect(1e-9, map[string]float64{"fx": -50 * r.value("x"), "tz": -18 * r.value("yaw")})
	})
	start(t, parse(t, `
bodies: {b: {mass: 2, center: [0, 0], inertia: 0.5}}
forces: {mount: {type: bushing, bodies: [b, ground], at: [0, 0], stiffness: 50, angular: {stiffness: 2}}}
initial: [b.w = 20, der(b.x) = 1]
outputs: {angle: b.angle, x: b.x}`)).until(0.5).expect(1e-3, map[string]float64{"angle": 10 * math.Sin(1), "x": math.Sin(2.5) / 5})
}

// Two free bodies keep their momenta. Their energy is kept only if the bushing's loads are its exact slopes.
func TestBushingBetweenFreeBodies(t *testing.T) {
	const text = `
bodies: {a: {mass: 2, center: [0, 0, 0], inertia: [1, 1, 1]}, b: {mass: 3, center: [1, 0, 0], inertia: [2, 2, 2]}}
%s
initial: ["a.w = [2, -3, 1]", "der(a) = [0, 1, 2]"]
outputs: {energy: energy, power: der(energy), p: 2*der(a) + 3*der(b), L: "cross(a, 2*der(a)) + cross(b, 3*der(b)) + a.w + 2*b.w"}`
	const mount = "forces: {f: {type: bushing, bodies: [a, b], at: [0.4, 0.1, 0], rotate: [0.1, 0.2, 0.3], "
	const ball = "joints: {j: {type: spherical, bodies: [a, b], at: [0.4, 0.1, 0], "
	for element, lossy := range map[string]bool{
		mount + "stiffness: [100, 300, 50], angular: {stiffness: [5, 20, 9]}}}":             false,
		mount + "stiffness: 100, damping: 5, angular: {stiffness: 9, damping: [1, 2, 3]}}}": true,
		ball + "stiffness: 20}}":             false,
		ball + "stiffness: 20, damping: 2}}": true,
	} {
		r := start(t, parse(t, fmt.Sprintf(text, element)))
		kept := map[string]float64{}
		for _, name := range []string{"p.x", "p.y", "p.z", "L.x", "L.y", "L.z"} {
			kept[name] = r.value(name)
		}
		if r.until(0.3).expect(1e-3, kept); lossy {
			require.Less(t, r.value("power"), -0.1, element)
		} else {
			r.expect(1e-4, map[string]float64{"power": 0})
		}
	}
}

func TestBallJointSpringIsLinearInTheAngle(t *testing.T) {
	start(t, parse(t, `
bodies: {b: {mass: 1, center: [0, 0, 0], inertia: [2, 2, 2]}}
joints: {j: {type: spherical, bodies: [ground, b], at: [0, 0, 0], stiffness: 18}}
initial: ["b.w = [2, 4, 4]"]
outputs: {angle: 2*acos(b.qw)}`)).until(0.5).expect(integrated, map[string]float64{"angle": 2 * math.Sin(1.5)})
}
