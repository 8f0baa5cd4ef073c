package mechanism

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

const maxCurvePoints = 100_000

// A curve is a polynomial on each interval of a table:
//
//	f(x) = Σₖ aₖ[i] (x - xᵢ)ᵏ  for xᵢ ≤ x < xᵢ₊₁
type curve struct {
	progress progress
	x        []float64
	outside  string
	// starts holds xᵢ, and coefficients each aₖ, by interval.
	starts       sym.Array
	coefficients []sym.Array
	// endSlopes are those at the first and the last point.
	endSlopes [2]float64
}

// A curveKey has no scope if the table is all numbers, and so the same in every copy.
type curveKey struct {
	*model.Curve
	scope *scope
}

// curve returns a scope's curve, reading it the first time.
func (r *resolver) curve(s *scope, i int) *curve {
	table := &s.Curves[i]
	c := cmp.Or(r.curves[curveKey{table, nil}], r.curves[curveKey{table, s}], new(curve))
	if c.progress == done {
		return c
	}
	outer := r.context
	r.enter(s, "curve", table.Label)
	r.curves[curveKey{table, s}] = c
	r.begin(&c.progress)
	x, plainX := r.column("x", table.X)
	y, plainY := r.column("y", table.Y)
	c.x, c.outside = x, r.option("outside", table.Outside, "hold", "extend", "repeat")
	r.checkTable(x, y, c.outside == "repeat")
	r.fit(c, y, r.option("interpolation", table.Interpolation, "linear", "monotone", "cubic"))
	if r.end(&c.progress); plainX && plainY {
		r.curves[curveKey{table, nil}] = c
	}
	r.context = outer
	return c
}

// option returns one of some words, or the first if text is empty.
func (r *resolver) option(key, text string, words ...string) string {
	if text != "" && !slices.Contains(words, text) {
		r.fail("%s: unknown value %.80q%s", key, text, suggest.Choices(text, words))
	}
	return cmp.Or(text, words[0])
}

// column returns the numbers of a list, and whether all were written out.
func (r *resolver) column(key string, text model.Expr) (values []float64, plain bool) {
	if text == "" {
		r.fail("the key %q is missing", key)
	}
	inside, opens := strings.CutPrefix(strings.TrimSpace(string(text)), "[")
	inside, closes := strings.CutSuffix(inside, "]")
	entries, balanced := syntax.Split(inside)
	if !opens || !closes || !balanced || len(entries) < 2 {
		r.fail("%s: expected a list of at least two numbers, as in [0, 1, 2]", key)
	}
	if len(entries) > maxCurvePoints {
		r.fail("%s: the list has more than the limit of %d numbers", key, maxCurvePoints)
	}
	plain = true
	for _, entry := range entries {
		r.step()
		v, written := syntax.PlainNumber(entry)
		if !written || math.IsInf(v, 0) {
			v, plain = r.freeze(r.constant(key, model.Expr(entry)), "a curve's table"), false
		}
		values = append(values, v)
	}
	return values, plain
}

func (r *resolver) checkTable(x, y []float64, repeats bool) {
	if len(x) != len(y) {
		r.fail("x has %d numbers, but y has %d (numbers take a decimal point, not a comma)", len(x), len(y))
	}
	for i := 1; i < len(x); i++ {
		if !(x[i] > x[i-1]) {
			r.fail("x must rise, but %v is followed by %v", x[i-1], x[i])
		}
	}
	if last := y[len(y)-1]; repeats && math.Abs(last-y[0]) > 1e-9*(slices.Max(y)-slices.Min(y)) {
		r.fail("a curve that repeats must end where it starts, but y goes from %v to %v", y[0], last)
	}
}

// fit finds the coefficients. A smooth curve takes Hermite's cubic between its slopes at the points.
func (r *resolver) fit(c *curve, y []float64, interpolation string) {
	n := len(y) - 1
	widths, secants := make([]float64, n), make([]float64, n)
	for i := range n {
		widths[i] = c.x[i+1] - c.x[i]
		secants[i] = (y[i+1] - y[i]) / widths[i]
	}
	columns := [][]float64{y[:n], secants}
	c.endSlopes = [2]float64{secants[0], secants[n-1]}
	if interpolation != "linear" {
		slopes := curveSlopes(widths, secants, interpolation == "monotone", c.outside == "repeat")
		squares, cubes := make([]float64, n), make([]float64, n)
		for i, h := range widths {
			squares[i] = (3*secants[i] - 2*slopes[i] - slopes[i+1]) / h
			cubes[i] = (slopes[i] + slopes[i+1] - 2*secants[i]) / h / h
		}
		columns, c.endSlopes = [][]float64{y[:n], slopes[:n], squares, cubes}, [2]float64{slopes[0], slopes[n]}
	}
	c.starts = r.Graph.Array(c.x[:n])
	for _, column := range columns {
		if slices.ContainsFunc(column, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) }) {
			r.fail("the curve is too steep for its slopes to be finite numbers")
		}
		c.coefficients = append(c.coefficients, r.Graph.Array(column))
	}
}

// curveSlopes returns the slope at each point. A monotone curve takes the weighted
// harmonic mean of the secants beside it (Fritsch and Butland), and a secant at an end.
// A spline's curvature is continuous, and zero at an end; its equations are so
// diagonally dominant that each sweep halves the error.
func curveSlopes(widths, secants []float64, monotone, repeats bool) []float64 {
	n, sweeps := len(widths), 60
	if monotone {
		sweeps = 1
	}
	slopes := make([]float64, n+1)
	for range sweeps {
		for i := range slopes {
			before, after := (i+n-1)%n, i%n
			a, b, left, right := widths[before], widths[after], secants[before], secants[after]
			switch end := !repeats && after == 0; {
			case end && monotone:
				slopes[i] = secants[min(i, n-1)]
			case end && i == 0:
				slopes[0] = (3*right - slopes[1]) / 2
			case end:
				slopes[n] = (3*left - slopes[n-1]) / 2
			case !monotone:
				slopes[i] = (b*(3*left-slopes[before]) + a*(3*right-slopes[after+1])) / (2 * (a + b))
			case left*right > 0:
				slopes[i] = 3 * (a + b) / ((a+2*b)/left + (2*a+b)/right)
			}
		}
	}
	return slopes
}

// at finds the interval by a binary search. An index past the last stands for the last.
func (c *curve) at(x sym.Expr) sym.Expr {
	n := len(c.x) - 1
	first, last := sym.Const(c.x[0]), sym.Const(c.x[n])
	inside := sym.Min(last, sym.Max(first, x))
	if period := c.x[n] - c.x[0]; c.outside == "repeat" {
		inside = x.Sub(sym.Floor(x.Sub(first).Scale(1 / period)).Scale(period))
	}
	var index, y sym.Expr
	for stride := 1 << bits.Len(uint(n-1)) >> 1; stride > 0; stride >>= 1 {
		further := index.Add(sym.Const(float64(stride)))
		index = sym.Select(sym.LessEqual(c.starts.At(further), inside), further, index)
	}
	offset := inside.Sub(c.starts.At(index))
	for _, coefficient := range slices.Backward(c.coefficients) {
		y = y.Mul(offset).Add(coefficient.At(index))
	}
	if c.outside == "extend" {
		y = y.Add(x.Sub(inside).Mul(sym.Select(sym.Less(x, first), sym.Const(c.endSlopes[0]), sym.Const(c.endSlopes[1]))))
	}
	return y
}

func (r *resolver) callCurve(s *scope, i int, n *syntax.Node) value {
	if len(n.Operands) != 1 {
		r.fail("the curve %q takes 1 argument, not %d", n.Name, len(n.Operands))
	}
	r.steps += 40
	return number(r.curve(s, i).at(r.asNumber(r.evaluate(n.Operands[0]))))
}
