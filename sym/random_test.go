package sym_test

import (
	"math"

	"pgregory.net/rapid"

	"mbs/sym"
)

// formula is an expression, and the same written in plain Go without simplification.
type formula struct {
	expr  sym.Expr
	plain func(x []float64) float64
}

func number(v float64) formula {
	return formula{sym.Const(v), func([]float64) float64 { return v }}
}

// rule is one way to make a formula of two others. All keep moderate values
// moderate, and stay inside their functions' domains.
type rule struct {
	build func(a, b sym.Expr) sym.Expr
	plain func(a, b float64) float64
}

func unary(op sym.Op, f func(float64) float64) rule {
	return rule{
		func(a, _ sym.Expr) sym.Expr { return sym.Apply(op, sym.Sin(a).Scale(-0.9)) },
		func(a, _ float64) float64 { return f(-0.9 * math.Sin(a)) },
	}
}

func positive(x sym.Expr) sym.Expr { return sym.Cos(x).Add(sym.Const(1.5)) }

func power(n float64) rule {
	return rule{
		func(a, _ sym.Expr) sym.Expr { return sym.Pow(positive(a), sym.Const(n)) },
		func(a, _ float64) float64 { return math.Pow(math.Cos(a)+1.5, n) },
	}
}

// algebra is where the simplifier does most of its work.
var algebra = []rule{
	{sym.Expr.Add, func(a, b float64) float64 { return a + b }},
	{sym.Expr.Sub, func(a, b float64) float64 { return a - b }},
	{sym.Expr.Mul, func(a, b float64) float64 { return a * b }},
	{func(a, _ sym.Expr) sym.Expr { return a.Neg() }, func(a, _ float64) float64 { return -a }},
	{func(a, b sym.Expr) sym.Expr { return a.Scale(2).Sub(b.Scale(-2)) }, func(a, b float64) float64 { return 2*a + 2*b }},
	{func(a, b sym.Expr) sym.Expr { return sym.Sum(a, b, a.Neg(), b, a) }, func(a, b float64) float64 { return a + 2*b }},
	{
		func(a, b sym.Expr) sym.Expr { return a.Div(positive(b).Scale(-3)) },
		func(a, b float64) float64 { return a / (-3 * (math.Cos(b) + 1.5)) },
	},
}

var smooth = []rule{
	unary(sym.OpSin, math.Sin), unary(sym.OpCos, math.Cos), unary(sym.OpTan, math.Tan),
	unary(sym.OpAsin, math.Asin), unary(sym.OpAcos, math.Acos), unary(sym.OpExp, math.Exp),
	unary(sym.OpSinh, math.Sinh), unary(sym.OpCosh, math.Cosh), unary(sym.OpTanh, math.Tanh),
	power(0), power(1), power(3), power(-2), power(0.5), power(-1.5), power(0.3),
	{func(a, _ sym.Expr) sym.Expr { return sym.Log(positive(a)) }, func(a, _ float64) float64 { return math.Log(math.Cos(a) + 1.5) }},
	{
		func(a, b sym.Expr) sym.Expr { return sym.Pow(positive(a), sym.Sin(b)) },
		func(a, b float64) float64 { return math.Pow(math.Cos(a)+1.5, math.Sin(b)) },
	},
	{
		func(a, b sym.Expr) sym.Expr { return sym.Atan2(a, positive(b)) },
		func(a, b float64) float64 { return math.Atan2(a, math.Cos(b)+1.5) },
	},
}

// kinked rules are continuous, so that rounding cannot change their values much.
var kinked = []rule{
	{func(a, _ sym.Expr) sym.Expr { return sym.Abs(a) }, func(a, _ float64) float64 { return math.Abs(a) }},
	{sym.Min, math.Min},
	{sym.Max, math.Max},
	{func(a, b sym.Expr) sym.Expr { return sym.Select(sym.Less(a, b), a, b) }, math.Min},
	{func(a, b sym.Expr) sym.Expr { return sym.Select(sym.Not(sym.LessEqual(a, b)), a, b) }, math.Max},
	{func(a, _ sym.Expr) sym.Expr { return sym.Sign(a).Mul(a) }, func(a, _ float64) float64 { return math.Abs(a) }},
}

func drawFormula(t *rapid.T, variables []sym.Expr, depth int, families ...[]rule) formula {
	if depth == 0 {
		i := rapid.IntRange(0, len(variables)).Draw(t, "leaf")
		if i == len(variables) {
			return number(rapid.SampledFrom([]float64{0, 1, -1, 2, -2, 0.5, 0.3}).Draw(t, "number"))
		}
		return formula{variables[i], func(x []float64) float64 { return x[i] }}
	}
	family := families[rapid.IntRange(0, len(families)-1).Draw(t, "family")]
	r := family[rapid.IntRange(0, len(family)-1).Draw(t, "rule")]
	a := drawFormula(t, variables, depth-1, families...)
	b := drawFormula(t, variables, rapid.IntRange(0, depth-1).Draw(t, "depth"), families...)
	return formula{r.build(a.expr, b.expr), func(x []float64) float64 { return r.plain(a.plain(x), b.plain(x)) }}
}

func drawPoint(t *rapid.T, label string) []float64 {
	coordinate := rapid.Map(rapid.IntRange(-15, 15), func(i int) float64 { return float64(i) / 10 })
	return rapid.SliceOfN(coordinate, 3, 3).Draw(t, label)
}

// at evaluates expressions whose variables are the first nodes of their graph.
func at(x ...float64) func(sym.Expr) float64 {
	return sym.Evaluation(func(v sym.Expr) float64 { return x[v.ID()] })
}

func variables() []sym.Expr { return new(sym.Graph).Variables("x", 3) }
