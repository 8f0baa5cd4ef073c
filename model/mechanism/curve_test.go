package mechanism_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/interp"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/sym"
)

// tabulated returns a curve's value and slope.
func tabulated(t require.TestingT, curve model.Curve) func(x float64) (y, slope float64) {
	m := model.New("")
	m.State("unused", model.State{})
	m.Curve("f", curve)
	m.Output("y", "f(t)")
	m.Output("slope", "der(f(t))")
	resolved, err := mechanism.Resolve(m)
	require.NoError(t, err)
	return func(x float64) (y, slope float64) {
		at := sym.Evaluation(func(sym.Expr) float64 { return x })
		return at(resolved.Outputs[0].Value), at(resolved.Outputs[1].Value)
	}
}

func TestCurvesAgreeWithGonum(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		y := rapid.SliceOfN(rapid.Float64Range(-10, 10), 4, 40).Draw(t, "y")
		x := make([]float64, len(y))
		for i := 1; i < len(x); i++ {
			x[i] = x[i-1] + rapid.Float64Range(0.1, 3).Draw(t, "width")
		}
		n := len(x) - 1
		i := rapid.IntRange(0, n-1).Draw(t, "interval")
		at := x[i] + (x[i+1]-x[i])*rapid.Float64Range(0, 1).Draw(t, "share")
		for name, other := range map[string]interp.FittablePredictor{
			"linear": new(interp.PiecewiseLinear), "cubic": new(interp.NaturalCubic), "monotone": new(interp.FritschButland),
		} {
			require.NoError(t, other.Fit(x, y))
			f := tabulated(t, model.Curve{X: model.Vec(x...), Y: model.Vec(y...), Interpolation: name})
			got, _ := f(at)
			if name == "monotone" {
				require.InDelta(t, (y[i]+y[i+1])/2, got, math.Abs(y[i+1]-y[i])/2+1e-9)
			}
			if name != "monotone" || i > 0 && i < n-1 { // gonum has other slopes at the ends
				require.InDelta(t, other.Predict(at), got, 1e-9, name)
			}
			last, slope := f(x[n] + 1)
			require.InDelta(t, y[n], last, 1e-9)
			require.Zero(t, slope)
		}
	})
}

func TestCurvesOutsideTheTable(t *testing.T) {
	f := tabulated(t, model.Curve{X: "[0, 1, 3]", Y: "[1, 3, 2]", Outside: "extend"})
	for x, want := range map[float64][2]float64{-2: {-3, 2}, 0: {1, 2}, 3: {2, -0.5}, 5: {1, -0.5}} {
		y, slope := f(x)
		require.Equal(t, want, [2]float64{y, slope})
	}
	const n = 64
	var x, y []float64
	for i := range n + 1 {
		x, y = append(x, 1+2*math.Pi*float64(i)/n), append(y, math.Sin(1+2*math.Pi*float64(i)/n))
	}
	f = tabulated(t, model.Curve{X: model.Vec(x...), Y: model.Vec(y...), Interpolation: "cubic", Outside: "repeat"})
	for _, at := range []float64{-20, 0.97, 1.03, 4, 100} {
		y, slope := f(at)
		require.InDelta(t, math.Sin(at), y, 2e-6)     // 5 h⁴/384
		require.InDelta(t, math.Cos(at), slope, 4e-5) // h³/24
	}
}

// A progressive spring stops a mass where the area under its curve is the kinetic energy; a cam follows its curve.
func TestCurvesAsSpringAndCam(t *testing.T) {
	everyMethod(t, `
parameters: {knee: 0.1}
curves:
  rubber: {x: [0, knee, 1], y: [0, 10, 460]}
  lift: {x: [-1, 0, 1], y: [-2, 0, 2], interpolation: monotone}
bodies: {a: {mass: 1, center: [0, 0]}, b: {mass: 0.25, center: [0, 0]}}
joints:
  ja: {type: prismatic, bodies: [ground, a], at: [0, 0], axis: [1, 0]}
  jb: {type: prismatic, bodies: [ground, b], at: [0, 0], axis: [0, 1]}
constraints: {cam: jb.travel = lift(ja.travel)}
forces: {f: {type: actuator, joint: ja, effort: -rubber(ja.travel)}}
initial: [der(ja.travel) = 2]
outputs: {x: a.x, y: b.y}`, func(r run) {
		var furthest float64
		for r.Time() < 0.3 {
			furthest = max(furthest, r.steps(1).value("x"))
		}
		require.InDelta(r.t, 0.2, furthest, 1e-5) // 0.5 J to the knee, then 1 + 2.5 J
		r.expect(1e-9, map[string]float64{"y": 2 * r.value("x")})
		require.ErrorContains(r.t, r.SetParameter("knee", 0.2), "a curve's table cannot change")
	})
}
