package linalg

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/ordering"
	"mbs/internal/testkit"
)

// tiled is Sparse with a given width, and with threads whether they pay or not.
type tiled struct {
	Sparse
	width int
}

func (s tiled) Analyze(p Pattern) (func() Factorization, error) {
	a, err := analyze(p)
	if err != nil {
		return nil, err
	}
	return newPlan(p, ordering.Tile(a.graph, a.structure, s.width, maxFill), s.Threads, 0).factorizations(), nil
}

func TestEveryWidthAndThreadCount(t *testing.T) {
	for seed := range 60 {
		r := seeded(seed)
		p := randomProblem(r, 150)
		x := randomVector(r, p.Size)
		b := p.times(x)
		for width := 1; width <= len(tileKinds); width++ {
			alone := solution(t, tiled{width: width}, p, b)
			requireNear(t, x, alone, rounding, seed, width)
			requireNear(t, alone, solution(t, tiled{Sparse{Threads: 2 + seed%4}, width}, p, b), 0, seed, width)
		}
	}
}

// Small matrices leave seats of a tile empty, and the longest has more columns than are taken at once.
func TestEveryWidthAtTheEdges(t *testing.T) {
	for width := 1; width <= len(tileKinds); width++ {
		assert.Empty(t, solution(t, tiled{Sparse{2}, width}, problem{}, nil))
		for _, size := range []int{1, 2, 3, 4, 5, 7, 9, 523} {
			for _, symmetric := range []bool{true, false} {
				r := seeded(size)
				p := newProblem(r, size, symmetric, true, chain(size, 1))
				f, x := factorization(t, tiled{Sparse{2}, width}, p.Pattern), randomVector(r, size)
				for k := 0; k < len(p.values); k += 1 + size/10 {
					values := slices.Clone(p.values)
					values[k] = math.NaN()
					var failure *PivotError
					require.ErrorAs(t, f.Factor(values), &failure)
					require.True(t, math.IsNaN(failure.Pivot))
					f.Solve(slices.Clone(x))
				}
				const beyond = 7
				b := append(p.times(x), beyond)
				require.NoError(t, f.Factor(p.values), "a failure leaves nothing behind")
				f.Solve(b[:size])
				requireNear(t, append(x, beyond), b, rounding, width, size, symmetric)
			}
		}
	}
}

func TestThreadsReportTheSamePivot(t *testing.T) {
	p := newProblem(seeded(1), 200, true, false, grid(10, 2))
	for k, i := range p.Rows {
		if i%30 == 7 || p.Cols[k]%30 == 7 {
			p.values[k] = 0
		}
	}
	want := factorization(t, tiled{width: 2}, p.Pattern).Factor(p.values)
	require.Error(t, want)
	for threads := 2; threads <= 5; threads++ {
		assert.Equal(t, want, factorization(t, tiled{Sparse{threads}, 2}, p.Pattern).Factor(p.values))
	}
}

func TestThreadsDoNotAllocate(t *testing.T) {
	p := newProblem(seeded(1), 1875, true, false, grid(25, 3))
	f := factorization(t, Sparse{Threads: 2}, p.Pattern)
	require.Len(t, f.(*sparseFactors).proofs, 2, "one for each thread")
	testkit.NoAllocation(t, func() {
		if err := f.Factor(p.values); err != nil {
			t.Error(err)
		}
	})
}

func TestFactorizationsAreIndependent(t *testing.T) {
	for _, s := range solvers {
		newFactorization, err := s.Analyze(newProblem(seeded(0), 50, true, true, grid(5, 2)).Pattern)
		require.NoError(t, err)
		var group sync.WaitGroup
		for seed := range 4 {
			group.Go(func() {
				r, f := seeded(seed), newFactorization()
				p := newProblem(r, 50, true, true, grid(5, 2))
				x := randomVector(r, p.Size)
				for range 10 {
					b := p.times(x)
					assert.NoError(t, f.Factor(p.values))
					f.Solve(b)
					assert.InDeltaSlice(t, x, b, rounding)
				}
			})
		}
		group.Wait()
	}
}

func TestLongChain(t *testing.T) {
	size := 16_000
	if testkit.Thorough() {
		size = 400_000
	}
	r := seeded(1)
	p := newProblem(r, size, true, true, chain(size/2, 2)).shuffled(r)
	x := randomVector(r, size)
	requireNear(t, x, solution(t, Auto{Threads: 2}, p, p.times(x)), rounding)
}

// A = M + w JᵀJ for a zigzag of point masses and rigid links. However large w, the
// residual must be of the order of the rounding of A's entries.
func TestPenaltyMatrixHasSmallResidual(t *testing.T) {
	for _, w := range []float64{1e4, 1e8, 1e12} {
		const points = 21
		r := seeded(1)
		p := newProblem(r, 2*points, true, false, chain(points, 2))
		links := make([][]float64, points-1)
		for k := range links {
			d := randomVector(r, 2)
			links[k] = make([]float64, p.Size)
			copy(links[k][2*k:], []float64{d[0], d[1], -d[0], -d[1]})
		}
		for k, i := range p.Rows {
			for _, link := range links {
				p.values[k] += w * link[i] * link[p.Cols[k]]
			}
		}
		b := p.times(randomVector(r, p.Size))
		for _, s := range append(slices.Clone(solvers), tiled{width: 1}, tiled{width: 3}, tiled{width: len(tileKinds)}) {
			requireNear(t, b, p.times(compile(t, s, p, b, factorAndSolve).run()), 20*w*0x1p-52, s.Name(), w)
		}
	}
}
