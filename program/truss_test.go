package program

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/sym"
)

// truss is a set of unit masses joined by stiff bars. Its program has the parts
// of a real step: gathering, scattering, a banded solver and a norm.
type truss struct {
	dimensions, points int
	bars               [][2]int
	band               int // of the matrix that is solved; farther entries are left out
}

func chain(n int) truss {
	t := truss{dimensions: 3, points: n + 1, band: 5}
	for i := range n {
		t.bars = append(t.bars, [2]int{i, i + 1})
	}
	return t
}

func grid(rows, columns, band int) truss {
	t := truss{dimensions: 2, points: rows * columns, band: band}
	for i := range t.points {
		if i%columns > 0 {
			t.bars = append(t.bars, [2]int{i - 1, i})
		}
		if i >= columns {
			t.bars = append(t.bars, [2]int{i - columns, i})
		}
	}
	return t
}

func (t truss) shuffled() truss {
	t.bars = slices.Clone(t.bars)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(t.bars), func(i, j int) { t.bars[i], t.bars[j] = t.bars[j], t.bars[i] })
	return t
}

type recorder interface {
	Graph() *sym.Graph
	Set(v, e sym.Expr)
	Assign(vs, es []sym.Expr)
	Repeat(limit int, done sym.Expr, body func())
}

// relax moves the points q by two Gauss-Newton steps, and leaves the square of the last in norm.
func (t truss) relax(b recorder, q []sym.Expr, stiffness, norm sym.Expr) {
	n := len(q)
	rhs, lower := make([]sym.Expr, n), make([][]sym.Expr, n) // lower[j][k] is at row j+k of column j
	for j := range lower {
		lower[j] = make([]sym.Expr, min(t.band+1, n-j))
		lower[j][0] = sym.Const(1)
	}
	for k, bar := range t.bars {
		gap := sym.Const(-1.5 - 0.1*math.Sin(float64(k)))
		var row []sym.Term
		for axis := range t.dimensions {
			from, to := bar[0]*t.dimensions+axis, bar[1]*t.dimensions+axis
			d := q[to].Sub(q[from])
			gap, row = gap.Add(d.Square()), append(row, sym.Term{Index: from, Value: d.Neg()}, sym.Term{Index: to, Value: d})
		}
		for _, u := range row {
			pull := u.Value.Mul(stiffness.Square())
			rhs[u.Index] = rhs[u.Index].Sub(pull.Mul(gap))
			for _, v := range row {
				if below := v.Index - u.Index; within(below, t.band+1) {
					lower[u.Index][below] = lower[u.Index][below].Add(pull.Mul(v.Value))
				}
			}
		}
	}
	change := b.Graph().Variables("change", n)
	b.Repeat(2, b.Graph().Variable("never"), func() {
		solveBand(b, change, lower, rhs)
		squares, moved := make([]sym.Expr, n), make([]sym.Expr, n)
		for i, c := range change {
			squares[i], moved[i] = c.Square(), q[i].Add(c.Scale(0.5))
		}
		b.Set(norm, sym.Sum(squares...))
		b.Assign(q, moved)
	})
}

func solveBand(b recorder, x []sym.Expr, lower [][]sym.Expr, rhs []sym.Expr) {
	for j, column := range lower {
		factors := b.Graph().Variables("factor", len(column)) // the pivot's inverse, then L
		reduced := b.Graph().Variables("reduced", len(column))
		b.Assign(reduced, column)
		column = reduced
		b.Set(factors[0], sym.Const(1).Div(column[0]))
		for k := 1; k < len(column); k++ {
			b.Set(factors[k], column[k].Mul(factors[0]))
			for i := k; i < len(column); i++ {
				lower[j+k][i-k] = lower[j+k][i-k].Sub(column[i].Mul(factors[k]))
			}
		}
		lower[j] = factors
	}
	for j, column := range lower {
		b.Set(x[j], rhs[j])
		for k := 1; k < len(column); k++ {
			rhs[j+k] = rhs[j+k].Sub(column[k].Mul(x[j]))
		}
	}
	for j, column := range slices.Backward(lower) {
		sum := x[j].Mul(column[0])
		for k := len(column) - 1; k > 0; k-- {
			sum = sum.Sub(column[k].Mul(x[j+k]))
		}
		b.Set(x[j], sum)
	}
}

func TestTrussesRoll(t *testing.T) {
	for name, c := range map[string]struct {
		truss
		straight, ordered float64 // the most and the least of the arithmetic
	}{
		"chain":  {chain(200), 0.05, 0.5},
		"ladder": {grid(150, 2, 5), 0.05, 0.5},
		"grid":   {grid(40, 40, 0), 0.05, 0},
		// Its points add up their bars in dozens of different orders.
		"shuffled grid": {grid(40, 40, 0).shuffled(), 0.5, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w, r := newTwin(), rand.New(rand.NewPCG(1, 1))
			q := w.declare(w.Keep, "q", c.points*c.dimensions, r.Float64)
			stiffness, norm := w.declare(w.Fix, "k", 1, r.Float64)[0], w.declare(w.Expose, "norm", 1, r.Float64)[0]
			w.Entry("relax", func() { c.relax(w, q, stiffness, norm) })
			got := takeCensus(w.check(t, "relax"))
			t.Logf("%+v", got)
			work := float64(got.straight + got.ordered + got.independent)
			assert.LessOrEqual(t, float64(got.straight), c.straight*work, "arithmetic outside tables")
			assert.GreaterOrEqual(t, float64(got.ordered), c.ordered*work, "arithmetic in ordered tables")
			assert.Greater(t, got.independent, 6*c.dimensions*len(c.bars), "the bars' arithmetic suits vectors")
		})
	}
}

func (t truss) recorded() *Builder {
	g := new(sym.Graph)
	b, q, k, norm := NewBuilder(g), g.Variables("q", t.dimensions*t.points), g.Variable("k"), g.Variable("norm")
	b.Keep(q...)
	b.Fix(k)
	b.Expose(norm)
	b.Entry("relax", func() { t.relax(b, q, k, norm) })
	return b
}

func TestCodeHardlyGrowsAndIsAlwaysTheSame(t *testing.T) {
	finish := func(rods int) *Program {
		p, err := chain(rods).recorded().Finish()
		require.NoError(t, err)
		return p
	}
	short, again, long := finish(200), finish(200), finish(800)
	assert.Less(t, takeCensus(long).code, takeCensus(short).code*3/2)
	assert.Equal(t, short.Routines, again.Routines)
	assert.Equal(t, short.Memory, again.Memory)
	assert.Contains(t, listingOf(t, short), "rows, in order:")
}

func BenchmarkFinish(b *testing.B) {
	for _, n := range []int{200, 1000, 8000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			var work int
			for b.Loop() {
				b.StopTimer()
				builder := chain(n).recorded()
				b.StartTimer()
				p, err := builder.Finish()
				require.NoError(b, err)
				work += p.Operations(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(work), "ns/operation")
		})
	}
}
