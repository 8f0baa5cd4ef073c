package program

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/sym"
)

// author writes random programs whose values stay finite.
type author struct {
	*twin
	*rand.Rand
	writable, readable []sym.Expr
	array              sym.Array
	routines           []int
	matrix             int
}

func newAuthor(seed uint64, n int) *author {
	a := &author{twin: newTwin(), Rand: rand.New(rand.NewPCG(seed, 1))}
	temporary := a.Graph().Variables("t", 3*n)
	a.scratch[temporary[0]] = 0.75
	a.Preset(temporary[0], 0.75)
	a.writable = slices.Concat(a.declare(a.Keep, "x", n, a.NormFloat64), a.declare(a.Expose, "y", n, a.NormFloat64), temporary)
	a.readable = slices.Concat(a.writable, a.declare(a.Fix, "p", n, a.NormFloat64))
	a.array = a.Graph().Array([]float64{0.5, -1, 2})
	a.matrix = a.Matrix("m", diagonalPattern, newDiagonal)
	return a
}

func (a *author) target() sym.Expr { return a.writable[a.IntN(len(a.writable))] }

func (a *author) operand() sym.Expr {
	if a.IntN(5) == 0 {
		return sym.Const(float64(a.IntN(7)-3) / 2)
	}
	return a.readable[a.IntN(len(a.readable))]
}

// formula returns a random expression of what leaf gives.
func (a *author) formula(r *rand.Rand, depth int, leaf func() sym.Expr) sym.Expr {
	if depth == 0 {
		return leaf()
	}
	x, y := a.formula(r, depth-1, leaf), a.formula(r, r.IntN(depth), leaf)
	switch r.IntN(13) {
	case 0, 1:
		return x.Add(y)
	case 2, 3:
		return x.Sub(y)
	case 4:
		return x.Mul(sym.Sin(y))
	case 5:
		return sym.Tanh(x.Mul(y))
	case 6:
		return x.Div(y.Square().Add(sym.Const(1)))
	case 7:
		return x.Neg()
	case 8:
		return sym.Min(sym.Abs(x), y)
	case 9:
		return sym.Select(sym.Less(x, y), y, leaf())
	case 10:
		return a.array.At(x)
	case 11:
		return sym.Given(x, y)
	}
	return sym.Angle(sym.Cos(x), y, x)
}

func (a *author) expression() sym.Expr {
	sign := float64(2*a.IntN(2) - 1)
	if a.IntN(6) == 0 {
		return sym.Const(sign)
	}
	return a.formula(a.Rand, a.IntN(4), a.operand).Scale(sign)
}

func several(n int, one func() sym.Expr) []sym.Expr {
	all := make([]sym.Expr, n)
	for i := range all {
		all[i] = one()
	}
	return all
}

func swirl(results, arguments []float64) {
	for i := range results {
		results[i] = math.Sin(arguments[0] + float64(i)*arguments[1])
	}
}

func (a *author) body(depth int, assign func()) func() {
	return func() {
		for range 1 + a.IntN(5) {
			switch kind := a.IntN(12); {
			case kind == 0 && depth > 0:
				a.Repeat(1+a.IntN(3), a.target(), a.body(depth-1, assign))
			case kind == 1 && depth > 0:
				done := a.target()
				a.Repeat(3, done, func() {
					a.body(depth-1, assign)()
					a.Set(done, sym.Less(a.operand(), a.operand()))
				})
			case kind == 2 && depth > 0:
				a.When([]sym.Expr{a.operand(), sym.Less(a.operand(), a.operand())}[a.IntN(2)], a.body(depth-1, assign))
			case kind == 3 && depth > 0:
				a.routines = append(a.routines, a.Routine("r", a.body(depth-1, assign)))
				a.Invoke(a.routines[len(a.routines)-1])
			case kind == 4 && len(a.routines) > 0:
				a.Invoke(a.routines[a.IntN(len(a.routines))])
			case kind == 7 && depth > 0: // as Newton's method renews its factors
				renew := a.target()
				a.Set(renew, sym.Const(1))
				a.Repeat(3, a.target(), func() {
					a.body(depth-1, assign)()
					a.When(renew, a.body(depth-1, assign))
					a.body(0, assign)()
					a.Set(renew, sym.Less(a.operand(), a.operand()))
				})
			case kind == 5:
				a.Call("swirl", swirl, several(3, a.target), several(2, a.expression))
			case kind == 6:
				a.Factor(a.matrix, several(2, a.expression))
				a.Solve(a.matrix, several(2, a.target), several(2, a.expression))
			default:
				assign()
			}
		}
	}
}

func seeds(quick int) uint64 {
	if testkit.Thorough() {
		return uint64(20 * quick)
	}
	return uint64(quick)
}

func TestRandomProgramsDoWhatTheCallsSay(t *testing.T) {
	for seed := range seeds(600) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			a := newAuthor(seed, 1+int(seed%4))
			assign := func() {
				if n := a.IntN(4); n == 0 {
					a.Set(a.target(), a.expression())
				} else {
					a.Assign(several(n, a.target), several(n, a.expression))
				}
			}
			a.Entry("one", a.body(3, assign))
			a.Entry("two", a.body(2, assign))
			require.NoError(t, a.check(t, "one", "two", "two", "one").WriteListing(io.Discard))
		})
	}
}
