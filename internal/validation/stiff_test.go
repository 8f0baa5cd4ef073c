package validation

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/model"
)

// forImplicitMethods runs a test under every option that may take long steps on a stiff model.
func forImplicitMethods(t *testing.T, test func(t *testing.T, options mbs.Options)) {
	for _, method := range methods {
		if method.name != "rk4" {
			t.Run(method.name, func(t *testing.T) { test(t, method.options) })
		}
	}
}

// A bob on a very stiff spring is a pendulum. From the horizontal it reaches the
// bottom after K(½)·√(L/g), where the spring carries three times its weight.
func TestStiffSpringActsAsARod(t *testing.T) {
	const quarter = 1.8540746773013719
	forImplicitMethods(t, func(t *testing.T, options mbs.Options) {
		sim := start(t, parse(t, `
parameters: {k: 1e6}
gravity: [0, 0, -9.81]
bodies:
  bob: {mass: 1, center: [0.6, 0.8, 0]}
forces:
  cord: {type: spring, bodies: [ground, bob], from: [0, 0, 0], to: [0.6, 0.8, 0], stiffness: k, damping: sqrt(k)}
outputs: {aside: 0.6*bob.x + 0.8*bob.y, pull: k*(cord.length - 1)}`), options)
		for _, k := range []float64{1e6, 1e8, 1e10} {
			require.NoError(t, sim.Reset())
			require.NoError(t, sim.SetParameter("k", k))
			got := readAt(t, sim, quarter/math.Sqrt(9.81))
			assert.InDelta(t, 0, got["aside"], 1e-4, "k = %g", k)
			assert.InEpsilon(t, 3*9.81, got["pull"], 0.01, "k = %g", k)
		}
	})
}

// Under a strong damper inertia plays no part: c θ̇ = -m g (L/2) cos θ, so that
// θ = -asin(tanh(m g L t/2c)).
func TestStiffDamperCreeps(t *testing.T) {
	forImplicitMethods(t, func(t *testing.T, options mbs.Options) {
		sim := start(t, parse(t, `
parameters: {c: 1e3}
gravity: [0, 0, -9.81]
bodies:
  arm: {mass: 2, rod: [[0, 0, 0], [0.6, 0.8, 0]]}
joints:
  hinge: {type: revolute, bodies: [ground, arm], at: [0, 0, 0], axis: [0.8, -0.6, 0]}
forces:
  brake: {type: actuator, joint: hinge, effort: -c*der(hinge.angle)}
outputs: {angle: hinge.angle}`), options)
		for _, c := range []float64{1e3, 1e5, 1e8} {
			require.NoError(t, sim.Reset())
			require.NoError(t, sim.SetParameter("c", c))
			want := -math.Asin(math.Tanh(9.81 * 2 / c))
			// The first step may overshoot by a hundredth of the fall h² g/L that it would make with no damper.
			assert.InDelta(t, want, readAt(t, sim, 2)["angle"], 1e-7-1e-3*want, "c = %g", c)
		}
	})
}

// A distance joint of a random machine becomes a spring whose period is a tenth of the step.
func TestStiffSpringsActAsJoints(t *testing.T) {
	tested := 0
	for seed := 0; tested < 4; seed++ {
		m := randomMachine(seed, recipe{})
		i := len(m.joints) - 1
		if m.joints[i].kind != "distance" || m.drawn().solve().redundant > 0 || slices.ContainsFunc(m.bodies, func(b body) bool { return b.shape >= particle }) {
			continue
		}
		tested++
		soft := drawing{}.model(m)
		link := soft.Joints[i]
		soft.Joints = soft.Joints[:i]
		soft.Force("link", model.Spring(link.Bodies[0], link.Bodies[1], link.From, link.To, "4e9", "6e4"))
		soft.Initial("der(link.length) = 0")
		soft.Outputs = slices.DeleteFunc(soft.Outputs, func(o model.Definition) bool { return !strings.Contains(o.Name, "center") })
		end := horizon(t, m)
		requireClose(t, readAt(t, start(t, soft, mbs.Options{}), end), readAt(t, start(t, drawing{}.model(m), mbs.Options{}), end),
			integrated, fmt.Sprint("seed ", seed))
	}
}
