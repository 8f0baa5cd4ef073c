package latex

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/latex/readback"
	"mbs/internal/testkit"
	"mbs/sym"
)

func written(t require.TestingT, d *Document) string {
	var text strings.Builder
	require.NoError(t, d.Write(&text))
	return text.String()
}

func TestNotation(t *testing.T) {
	g := new(sym.Graph)
	a, b, c := g.Variable("a"), g.Variable("b"), g.Variable("c")
	for want, e := range map[string]sym.Expr{
		`a + b - c`:                           a.Sub(c.Sub(b)),
		`a\,\left(b + c\right)`:               c.Add(b).Mul(a),
		`a\,\left(c - b\right)`:               a.Mul(b.Sub(c)).Neg(),
		`\frac{a + b}{2\,c}`:                  sym.Const(0.5).Div(c).Mul(a.Add(b)),
		`a^{5}\,b`:                            sym.Pow(a, sym.Const(5)).Mul(b),
		`\left(a + b\right)^{2}`:              sym.Pow(a.Add(b), sym.Const(2)),
		`\left(-a\right)^{b}`:                 sym.Pow(a.Neg(), b),
		`\left(\sin\left(a\right)\right)^{2}`: sym.Sin(a).Square(),
		`\sqrt{a^{2} + 1}`:                    sym.Sqrt(a.Square().Add(sym.Const(1))),
		`2\pi\,a`:                             a.Scale(2 * math.Pi),
		`\tfrac{1}{3}\,a`:                     a.Scale(1.0 / 3),
		`2.5\cdot 10^{-7}\,a`:                 a.Scale(2.5e-7),
		`\tfrac{180}{\pi}\,a`:                 a.Scale(180 / math.Pi),
		`\tfrac{1}{2\pi}\,a`:                  a.Div(sym.Const(2 * math.Pi)),
		`0.4`:                                 sym.Const(0.39999999999999997),
		`a`:                                   a.Sub(sym.Const(1)).Add(sym.Const(1)),
		`\dot{\theta}_{\text{2,arm}}`:         g.Variable("der(arm.theta2)"),
		`\ddot{x}_{1}`:                        g.Variable("der(der(x1))"),
		`R_{\text{on,d}}`:                     g.Variable("d.R_on"),
		`\dot{\overline{\textit{charge}}}`:    g.Variable("der(charge)"),
		`\frac{c}{a + b}`:                     c.Div(sym.Sqrt(a.Add(b)).Square()),
		`\omega`:                              g.Variable("ω"),
		`\textit{lambda}_{1}`:                 g.Variable("lambda1"),
		`\begin{cases}b & \text{if } a > 0 \\ {}c & \text{otherwise}\end{cases}`: sym.Select(sym.Less(sym.Expr{}, a), b, c),
	} {
		d := New("")
		d.Equation("y", e)
		assert.Equal(t, []readback.Equation{{Left: "y", Right: want}}, readback.Read(written(t, d)).Equations)
	}
}

// grow makes a graph in which any node may use any earlier ones. It keeps those whose values are moderate, and not
// so near a step or a pole that the order of a sum would matter.
func grow(t *rapid.T, nodes []sym.Expr, value func(sym.Expr) float64) []sym.Expr {
	operations := []sym.Op{sym.OpAdd, sym.OpSub, sym.OpMul, sym.OpDiv, sym.OpNeg}
	for op := sym.OpAdd; op <= sym.OpAngle; op++ {
		if op != sym.OpLookup {
			operations = append(operations, op, sym.OpAdd+op%4)
		}
	}
	for range rapid.IntRange(1, 80).Draw(t, "size") {
		op := rapid.SampledFrom(operations).Draw(t, "operation")
		var x [3]sym.Expr
		for i := range op.Arity() {
			x[i] = nodes[len(nodes)-1-rapid.IntRange(0, len(nodes)-1).Draw(t, "operand")]
		}
		a, b := value(x[0]), value(x[1])
		e := sym.Apply(op, x[:op.Arity()]...)
		v := value(e)
		steady := math.Abs(v) < 100 && (math.Abs(v) > 1e-2 || op == sym.OpLess || op == sym.OpLessEqual)
		for _, nudge := range []float64{1 - 1e-7, 1 + 1e-7} {
			steady = steady && math.Abs(op.Eval(a*nudge, b, value(x[2]))-v) < 1e-5
		}
		if steady && e.Op() != sym.OpConst {
			nodes = append(nodes, e)
		}
	}
	return nodes
}

func TestWhatIsPrintedHasTheValueOfTheGraph(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		g, d := new(sym.Graph), New("")
		values, given := map[sym.Expr]float64{}, map[string]float64{}
		var nodes []sym.Expr
		for _, v := range []float64{2, -1, 0.5, -3, 1.0 / 3, math.Pi / 2} {
			nodes = append(nodes, sym.Const(v))
		}
		for i, name := range []string{"x", "x", "der(x)", "alpha_2", "a.long.way.down.to.the.temperature_outside", "pi", "w1"} {
			v := g.Variable(name)
			if name == "x" {
				d.Declare(name, v)
			}
			values[v] = math.Sin(float64(i + 7*rapid.IntRange(1, 50).Draw(t, name)))
			given[d.Symbol(v)], nodes = values[v], append(nodes, v)
		}
		value := sym.Evaluation(func(v sym.Expr) float64 { return values[v] })
		nodes = grow(t, nodes, value)
		shown := append(rapid.SliceOfN(rapid.SampledFrom(nodes), 0, 6).Draw(t, "shown"), nodes[len(nodes)-1], sym.Sum(nodes...))
		lefts := make([]string, len(shown))
		for i, e := range shown {
			y := g.Variable(fmt.Sprint("y", i))
			if lefts[i] = d.Symbol(y); rapid.Bool().Draw(t, "defines") {
				d.Define(y, e)
			} else {
				d.Equation(lefts[i], e)
			}
		}
		text := written(t, d)
		read := readback.Read(text).Evaluation(given)
		for i, e := range shown {
			require.InDelta(t, value(e), read(lefts[i]), 1e-6*(1+math.Abs(value(e))), "%s in\n%s", lefts[i], text)
		}
	})
}

func TestSizeIsLinearAndLinesAreShort(t *testing.T) {
	for name, next := range map[string]func(e, x sym.Expr) sym.Expr{
		"doubling":           func(e, x sym.Expr) sym.Expr { return sym.Sin(e).Add(e.Mul(x)) },
		"squaring":           func(e, _ sym.Expr) sym.Expr { return e.Square() },
		"long sum":           sym.Expr.Add,
		"long product":       sym.Expr.Mul,
		"continued fraction": func(e, x sym.Expr) sym.Expr { return x.Div(e.Add(x)) },
		"tower":              func(e, x sym.Expr) sym.Expr { return sym.Pow(x, e) },
		"nested cases":       func(e, x sym.Expr) sym.Expr { return sym.Select(sym.Less(e, x), e, x) },
	} {
		const levels = 500
		x := new(sym.Graph).Variables("x", levels)
		e := x[0]
		for _, v := range x[1:] {
			e = next(e, v)
		}
		d := New("")
		d.Equation("y", e)
		text := written(t, d)
		assert.Less(t, len(text), 250*levels, name)
		for line := range strings.Lines(text) {
			require.LessOrEqual(t, strings.Count(line, `\textit`), 30, "%s: a page is no wider than that many symbols", name)
			require.Less(t, len(line), 1000, name)
		}
	}
}

// harmless matches all that Text may write.
var harmless = regexp.MustCompile(`^(?:[a-zA-Z0-9À-ÿ !()+,./:;=?@]|\\[_&#%]|\{[][*'-]\}|\\(?:allowbreak|ldots)\{\}|` +
	`\\texttt\{(?:\\symbol\{\d+\}|<U\+[0-9A-F]+>)\}|\\ensuremath\{\\[a-zA-Z]{2,7}\})*$`)

func TestUsersTextStaysText(t *testing.T) {
	assert.Equal(t, `50\% \texttt{\symbol{92}}end\texttt{\symbol{123}} é \texttt{<U+4E2D>}`, Text("50% \\end{\né 中"))
	testkit.Check(t, func(t *rapid.T) {
		s := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("\\{}$%&#^_~.\n\x00[]a1θ")))).Draw(t, "text")
		require.Regexp(t, harmless, Text(s))

		d := New("")
		first, second := d.Declare(s), d.Declare(s)
		require.NotEqual(t, first, second)
		for _, symbol := range []string{first, second} {
			require.Equal(t, 1.0, readback.Document{}.Evaluation(map[string]float64{symbol: 1})(symbol), "it reads as one symbol")
			require.NotRegexp(t, `[$^~\n]|[^\\][%&#]`, symbol)
		}
	})
}
