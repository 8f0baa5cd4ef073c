package sym_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/sym"
)

func TestSimplificationKeepsValues(t *testing.T) {
	const tol = 1e-11 // rounding through four levels, of values up to some hundreds
	testkit.Check(t, func(t *rapid.T) {
		x := variables()
		for range 20 {
			f, point := drawFormula(t, x, 4, algebra, algebra, smooth, kinked), drawPoint(t, "point")
			want := f.plain(point)
			require.InDelta(t, want, at(point...)(f.expr), tol*(1+math.Abs(want)), "%v", f.expr)
		}
	})
}

func TestSubstitutionComposes(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		x, point := variables(), drawPoint(t, "point")
		outer, inner := drawFormula(t, x, 3, algebra, smooth, kinked), drawFormula(t, x, 2, algebra, smooth)
		composed := sym.Substitution(func(v sym.Expr) sym.Expr {
			if v == x[0] {
				return inner.expr
			}
			return v
		})(outer.expr)
		want := outer.plain([]float64{inner.plain(point), point[1], point[2]})
		require.InDelta(t, want, at(point...)(composed), 1e-11*(1+math.Abs(want)))
	})
}

func TestEqualExpressionsAreOneNode(t *testing.T) {
	v := variables()
	x, y := v[0], v[1]
	for name, pair := range map[string][2]sym.Expr{
		"x + y":     {x.Add(y), y.Add(x)},
		"x y":       {x.Mul(y), y.Neg().Mul(x.Neg())},
		"x - y":     {x.Sub(y), y.Sub(x).Neg()},
		"x - x":     {x.Sub(x), {}},
		"2x + 3x":   {x.Scale(2).Add(x.Scale(3)), x.Scale(5)},
		"0 x":       {x.Scale(0), sym.Const(math.Copysign(0, -1))},
		"cos(-x)":   {sym.Cos(x.Neg()), sym.Cos(x)},
		"sin(-x)":   {sym.Sin(x.Neg()), sym.Sin(x).Neg()},
		"x squared": {sym.Pow(x, sym.Const(2)), x.Square()},
		"if":        {sym.Select(sym.Const(-3), x, y), sym.Select(y, x, x)},
	} {
		assert.True(t, pair[0] == pair[1], "%s: %v and %v", name, pair[0], pair[1])
	}
}

// Compensated summation recovers what rounding took from s + y, if nothing regroups it.
func TestSumsAreNotRegrouped(t *testing.T) {
	v := variables()
	s, y := v[0], v[1]
	assert.Equal(t, -1e-20, at(1, 1e-20)(s.Add(y).Sub(s).Sub(y)))
}

func TestGraphKeepsItsNodesAsItGrows(t *testing.T) {
	var g sym.Graph
	x := g.Variable("x")
	chain := func() sym.Expr {
		e := x
		for i := range 5000 {
			e = sym.Sin(e).Add(sym.Const(float64(i)))
		}
		return e
	}
	first, size := chain(), g.Len()
	assert.True(t, first == chain())
	assert.Equal(t, size, g.Len())
}

func TestGraphsDoNotMix(t *testing.T) {
	assert.Panics(t, func() { variables()[0].Add(variables()[1]) })
}

func TestArrayClampsItsIndex(t *testing.T) {
	var g sym.Graph
	x, array := g.Variable("x"), g.Array([]float64{10, 20, 30})
	for _, c := range [][2]float64{{-5, 10}, {0.9, 10}, {1, 20}, {2.5, 30}, {math.Inf(1), 30}, {math.NaN(), 10}} {
		assert.Equal(t, c[1], at(c[0])(array.At(x)), "index %v", c[0])
	}
}

func TestTextOfASharedGraphIsBounded(t *testing.T) {
	e := variables()[0]
	for range 100 {
		e = sym.Sin(e).Add(sym.Cos(e))
	}
	assert.True(t, strings.HasSuffix(e.String(), "…"))
	written, shared := sym.Operations(e)
	assert.Equal(t, 300, shared)
	assert.InEpsilon(t, 3*math.Pow(2, 100), written, 1e-12)
}

func TestWalkVisitsOperandsFirstAndOnce(t *testing.T) {
	x := variables()
	sum := x[0].Add(x[1])
	e := sym.Sin(sum).Mul(sum)
	var visited []sym.Expr
	sym.Walk(func(e sym.Expr) { visited = append(visited, e) }, e, sum, sym.Const(2))
	require.Len(t, visited, 5)
	assert.True(t, visited[2] == sum && visited[4] == e)
	for i, want := range []bool{true, true, false} {
		assert.Equal(t, want, sym.Dependence(func(v sym.Expr) bool { return v == x[i] })(e))
	}
}

func TestVectorIdentities(t *testing.T) {
	var g sym.Graph
	a, b := sym.Vec(g.Variables("a", 3)), sym.Vec(g.Variables("b", 3))
	value := at(1, 2, 2, -3, 0.5, 4)
	assert.InDelta(t, 3, value(a.Norm()), 1e-15)
	assert.InDelta(t, 1, value(b.Unit().Norm()), 1e-15)
	assert.InDelta(t, 9*25.25, value(a.Cross(b).Norm().Square().Add(a.Dot(b).Square())), 1e-12, "Lagrange's identity")
	assert.Equal(t, sym.Vector(0, 0, 1), sym.Vector(1, 0, 0).Cross(sym.Vector(0, 1, 0)))
	m := sym.Mat{a, b, a.Cross(b)}
	assert.True(t, m.Mul(sym.Identity()) == m)
	assert.InDelta(t, value(a.Dot(b)), value(m.Mul(m.Transpose())[0][1]), 1e-15)
}
