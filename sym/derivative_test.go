package sym_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/sym"
)

func along(direction ...float64) func(sym.Expr) sym.Expr {
	return sym.Derivative(func(v sym.Expr) sym.Expr { return sym.Const(direction[v.ID()]) })
}

func TestDerivativesMatchDifferences(t *testing.T) {
	const h, tol = 1e-4, 1e-7 // the five-point formula errs by h⁴f⁽⁵⁾/30, and by rounding over h
	testkit.Check(t, func(t *rapid.T) {
		x := variables()
		for range 10 {
			f, point, direction := drawFormula(t, x, 3, algebra, smooth), drawPoint(t, "point"), drawPoint(t, "direction")
			moved := func(s float64) float64 {
				return f.plain([]float64{point[0] + s*direction[0], point[1] + s*direction[1], point[2] + s*direction[2]})
			}
			want := (8*(moved(h)-moved(-h)) - moved(2*h) + moved(-2*h)) / (12 * h)
			require.InDelta(t, want, at(point...)(along(direction...)(f.expr)), tol*(1+math.Abs(want)), "%v", f.expr)
		}
	})
}

func TestGradientMatchesDerivatives(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		x := variables()
		e := drawFormula(t, x, 4, algebra, smooth, kinked).expr
		var want []sym.Term
		for i := range 2 {
			direction := make([]float64, 3)
			direction[i] = 1
			if d := along(direction...)(e); !d.IsZero() {
				want = append(want, sym.Term{Index: i, Value: d})
			}
		}
		require.Equal(t, want, sym.Gradient(x[:2])(e))
	})
}

func TestDerivativesAtKinksAndInUntakenBranches(t *testing.T) {
	var g sym.Graph
	x, y := g.Variable("x"), g.Variable("y")
	zero, one := sym.Expr{}, sym.Const(1)
	for _, c := range []struct {
		e           sym.Expr
		x, y, slope float64 // by x
	}{
		{sym.Abs(x), 0, 0, 0},
		{sym.Abs(x), -2, 0, -1},
		{sym.Sqrt(x), 0, 0, 0},
		{sym.Vec{x, y}.Norm(), 0, 0, 0},
		{sym.Apply(sym.OpAsin, x), 1, 0, 0},
		{sym.Apply(sym.OpAcos, x), -1, 0, 0},
		{sym.Atan2(x, y), 0, 0, 0},
		{sym.Floor(x), 1, 0, 0},
		{sym.Sign(x), 0, 0, 0},
		{g.Array([]float64{1, 2}).At(x), 1, 0, 0},
		{sym.Min(x, y), 1, 2, 1},
		{sym.Max(x, y), 1, 2, 0},
		{sym.Pow(x, sym.Const(1.5)), 0, 0, 0},
		{sym.Pow(x, sym.Const(0.3)), 0, 0, 0},
		{sym.Pow(x, y), 0, 1, 1},
		{sym.Pow(x, y), 0, 2, 0},
		{sym.Pow(x, y), -2, 2, -4},
		{sym.Pow(y, x), 2, 0, 0},
		{sym.Pow(sym.Max(x, zero), sym.Const(2.2)), -1, 0, 0},
		{sym.Select(sym.Less(zero, x), sym.Log(x), x), 0, 0, 1},
		{sym.Select(sym.Less(zero, x), sym.Sqrt(x), x.Scale(3)), -1, 0, 3},
		{sym.Select(x, sym.Sin(x).Div(x), one), 0, 0, 0},
		{sym.Min(one.Div(x), one), 0, 0, 0},
	} {
		first := along(1, 0)(c.e)
		assert.Equal(t, c.slope, at(c.x, c.y)(first), "%v at %v, %v", c.e, c.x, c.y)
		second := at(c.x, c.y)(along(1, 0)(first))
		assert.False(t, math.IsNaN(second) || math.IsInf(second, 0), "second derivative of %v at %v, %v", c.e, c.x, c.y)
	}
}

// A variable exponent that stands still must not bring in the logarithm of a negative base.
func TestPowerOfNegativeBaseWithSteadyExponent(t *testing.T) {
	v := variables()
	x, n, rate := v[0], v[1], v[2]
	d := sym.Derivative(func(v sym.Expr) sym.Expr {
		if v == n {
			return rate
		}
		return sym.Const(1)
	})(sym.Pow(x, n))
	assert.Equal(t, 12.0, at(-2, 3, 0)(d))
}

func TestGivenAndAngleLendTheirDerivatives(t *testing.T) {
	v := variables()
	x, value := v[0], v[1]
	given := sym.Given(value, x.Square())
	assert.Equal(t, 7.0, at(3, 7)(given))
	assert.Equal(t, 6.0, at(3, 7)(along(1, 1)(given)))
	angle := sym.Angle(value, sym.Sin(x.Scale(2)), sym.Cos(x.Scale(2)))
	assert.Equal(t, 7.0, at(3, 7)(angle))
	assert.InDelta(t, 2, at(3, 7)(along(1, 1)(angle)), 1e-15)
}
