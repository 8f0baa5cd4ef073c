package analysis_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/analysis"
	"mbs/model"
)

func TestStaticGoesDownhill(t *testing.T) {
	for _, size := range []float64{1e-4, 1.5, 300} {
		sim := simulate(strings.Replace(rod, "L: 1.5", "L: "+string(model.Number(size)), 1))
		for _, start := range []float64{0, math.Pi / 2, 3.1, -3.1} {
			require.NoError(t, sim.Reset())
			require.NoError(t, sim.SetParameters(map[string]float64{"start": start, "c": 0.3 * size * size}))
			must(sim.Input("torque")).Set(0.5 * g * size)
			require.NoError(t, analysis.Static(sim))
			want := math.Pi / 6
			if start > math.Pi-want {
				want += 2 * math.Pi
			}
			require.InDelta(t, want, read(sim, "angle"), 1e-10, "%g m from %g rad", size, start)
		}
	}
}

func TestStaticCases(t *testing.T) {
	const ball = "gravity: [0, -9.81]\nbodies: {p: {mass: 2, center: [0.5, 0]}}\noutputs: {x: p.x, y: p.y}\n"
	for name, c := range map[string]struct {
		text string
		x, y float64
	}{
		"a long fall onto a stiff floor": {
			ball + `forces: {floor: {type: force, body: p, at: [0.5, 0], vector: [0, "if(p.y < -200, 1e9*(-200 - p.y)^1.5, 0)"]}}`,
			0.5, -200 - math.Pow(2*g/1e9, 1/1.5),
		},
		"a string, past the dead points of x and y": {
			ball + "joints: {string: {type: distance, bodies: [ground, p], from: [0.4, -0.1], to: [0.5, 0]}}", 0.4, -0.1 - math.Sqrt(0.02),
		},
		"a slack spring": {
			ball + "forces: {s: {type: spring, bodies: [ground, p], from: [0, 0], to: [0.5, 0], stiffness: 10, damping: 1e4}}", 0, -0.5 - 2*g/10,
		},
		"a saturating support": {
			ball + "forces: {s: {type: force, body: p, at: [0.5, 0], vector: [0, -39.24*tanh(100*(p.y + 1))]}}", 0.5, -1 - math.Atanh(0.5)/100,
		},
		"a fast current in a slow mechanism": {
			ball + "states: {i: {rate: 1e7*(2 - i - p.x)}}\nforces: {s: {type: force, body: p, at: [0.5, 0], vector: [0.01*i, -100*p.y]}}", 2, -2 * g / 100,
		},
		"an orifice": {
			ball + "states: {P: {initial: 1e7, rate: 1e4*(sign(4e5 - P)*sqrt(abs(4e5 - P)) - sign(P)*sqrt(abs(P)))}}\n" +
				"forces: {s: {type: force, body: p, at: [0.5, 0], vector: [1e-5*P - p.x, -100*p.y]}}", 2, -2 * g / 100,
		},
	} {
		t.Run(name, func(t *testing.T) {
			sim := simulate(c.text)
			require.NoError(t, analysis.Static(sim))
			require.InDelta(t, c.x, read(sim, "x"), 1e-9)
			require.InDelta(t, c.y, read(sim, "y"), 1e-9)
		})
	}
	falling := simulate(ball)
	require.ErrorContains(t, analysis.Static(falling), `"der(y)" keeps changing`)
	require.Zero(t, read(falling, "y"))
}

func TestTrimHoldsAnUnstablePose(t *testing.T) {
	sim := must(mbs.New(load("testdata", "motor-pendulum.yaml"), mbs.Options{}))
	require.NoError(t, must(sim.Independent()).Set([]float64{2.5}, nil, nil))
	require.ErrorContains(t, analysis.Trim(sim, analysis.TrimOptions{Inputs: []string{}}), "no trim")
	require.Equal(t, 0.5, read(sim, "current"))

	require.NoError(t, analysis.Trim(sim, analysis.TrimOptions{}))
	current := 1.2 * g * 0.25 * math.Sin(2.5) / 1.2
	require.InDelta(t, 2.5, must(sim.Input("target")).Value(), 1e-10)
	require.InDelta(t, current, read(sim, "current"), 1e-10)
	require.InDelta(t, 2*current/12, read(sim, "integral"), 1e-10)
	require.NoError(t, sim.StepTo(1))
	require.InDelta(t, 2.5, read(sim, "angle"), 1e-8)
}

// arm has two links of 1 m and 1 kg, stretched along x.
const arm = `
inputs: {u1: 0, u2: 0}
gravity: [0, -9.81]
points: {E: [1, 0], T: [2, 0]}
bodies: {upper: {mass: 1, rod: [[0, 0], E]}, fore: {mass: 1, rod: [E, T]}}
joints:
  shoulder: {type: revolute, bodies: [ground, upper], at: [0, 0]}
  elbow: {type: revolute, bodies: [upper, fore], at: E}
forces:
  m1: {type: actuator, joint: shoulder, effort: 100*tanh(u1)}
  m2: {type: actuator, joint: elbow, effort: u2}
outputs: {q1: shoulder.angle, q2: elbow.angle, x: fore.T.x, y: fore.T.y, vy: der(fore.T.y)}
`

func TestTrimLetsTheRestSettle(t *testing.T) {
	sim := simulate(arm)
	require.NoError(t, must(sim.Independent()).Set([]float64{0, -1}, nil, nil))
	require.NoError(t, analysis.Trim(sim, analysis.TrimOptions{Hold: []string{"q1"}, Inputs: []string{"u1"}}))
	require.InDelta(t, 0, read(sim, "q1"), 1e-10)
	require.InDelta(t, -math.Pi/2, read(sim, "q2"), 1e-10)
	require.InDelta(t, math.Atanh(1.5*g/100), must(sim.Input("u1")).Value(), 1e-10)
}

func TestTrimOfSteadyMotion(t *testing.T) {
	sim := simulate(strings.Replace(rod, "-9.81", "0", 1))
	require.NoError(t, must(sim.Independent()).Set(nil, []float64{20}, nil))
	require.NoError(t, analysis.Trim(sim, analysis.TrimOptions{}))
	require.InDelta(t, 0.3*20, must(sim.Input("torque")).Value(), 1e-10)
}

func TestReach(t *testing.T) {
	sim := simulate(arm)
	for _, p := range [][2]float64{{1.2, 0}, {0.3, 1.5}, {-1.9, 0.2}, {0.01, -0.02}, {0, -2}} {
		require.NoError(t, sim.Reset())
		require.NoError(t, analysis.Reach(sim, map[string]float64{"x": p[0], "y": p[1]}), p)
		require.InDeltaSlice(t, p[:], []float64{read(sim, "x"), read(sim, "y")}, 1e-8)
		require.InDelta(t, (p[0]*p[0]+p[1]*p[1]-2)/2, math.Cos(read(sim, "q2")), 1e-8)
	}
	require.NoError(t, sim.Reset())
	require.ErrorContains(t, analysis.Reach(sim, map[string]float64{"x": 0, "y": 3}), `"y" cannot reach 3`)
	require.Zero(t, read(sim, "y"))

	// With one target for two joints, they share the move.
	require.NoError(t, analysis.Reach(sim, map[string]float64{"y": 0.01}))
	require.InDelta(t, 0.01, read(sim, "y"), 1e-12)
	require.Greater(t, read(sim, "q2"), 0.001)
}
