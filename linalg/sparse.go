package linalg

import (
	"fmt"
	"math"

	"mbs/internal/crew"
	"mbs/internal/ordering"
)

// Sparse orders the unknowns for little fill, and then refactors on that fixed
// structure, in dense tiles of up to 3×3. It takes factors of up to 20 million entries.
type Sparse struct {
	// Threads is the most threads that a factorization may use; 0 means 1. It uses
	// one where more would not pay. Results are the same, bit for bit, for any number.
	Threads int
}

const (
	maxFill    = 20_000_000
	maxTerms   = 50_000_000 // products of tiles in a factorization, at 8 bytes each
	maxThreads = 64
)

// Name returns "sparse".
func (Sparse) Name() string { return "sparse" }

// Analyze implements [Solver].
func (s Sparse) Analyze(p Pattern) (func() Factorization, error) {
	a, err := analyze(p)
	if err != nil {
		return nil, err
	}
	return s.prepare(a)
}

func (s Sparse) prepare(a *analysis) (func() Factorization, error) {
	t := a.tiling()
	if t == nil {
		return nil, a.tooLarge()
	}
	return newPlan(a.Pattern, t, min(s.Threads, maxThreads), worthSharing).factorizations(), nil
}

// analysis is a pattern with an order of little fill and short chains.
type analysis struct {
	Pattern
	graph     ordering.Graph
	structure *ordering.Structure // nil if it is too large
}

func analyze(p Pattern) (*analysis, error) {
	if err := check(p); err != nil {
		return nil, err
	}
	g := ordering.NewGraph(p.Size, p.Rows, p.Cols)
	s := ordering.Eliminate(g, ordering.MinimumDegree(g, nil), maxFill)
	if s != nil {
		s = ordering.Eliminate(g, s.Balanced(), maxFill)
	}
	return &analysis{p, g, s}, nil
}

func (a *analysis) tooLarge() error {
	return fmt.Errorf("%w: its %d unknowns are so widely coupled that the factors would exhaust memory; couple fewer parts to each other, or split the model", ErrTooLarge, a.Size)
}

// sides returns the number of triangles that are stored.
func sides(p Pattern) int {
	if p.Symmetric {
		return 1
	}
	return 2
}

// tiling returns the quickest tiling, or nil if all are too large.
func (a *analysis) tiling() (best *ordering.Tiling) {
	if a.structure == nil {
		return nil
	}
	least := math.Inf(1)
	for width := len(tileCosts); width > 0; width-- {
		t := ordering.Tile(a.graph, a.structure, width, maxFill)
		if t == nil || t.Work()*float64(sides(a.Pattern)) > maxTerms {
			continue
		}
		cost := 0.0
		for j := range t.Order {
			cost += factorCost(t, j) + solvesPerFactor*solveCost(t, j)
		}
		if cost < least {
			best, least = t, cost
		}
	}
	return best
}

// A step solves for the positions, velocities and accelerations with one factorization.
const solvesPerFactor = 3

// tileCosts are rough times in ns, for each width, of the pieces of a symmetric
// factorization and of a solution.
var tileCosts = [...]struct{ pivot, tile, term, solvePivot, solveTile float64 }{
	{3, 1.5, 0.8, 3, 1.5},
	{6, 3.5, 2.5, 4.5, 2.5},
	{14, 8, 7, 7, 5},
}

func factorCost(t *ordering.Tiling, column int) float64 {
	costs, tiles := tileCosts[t.Width-1], float64(len(t.Column(column)))
	return costs.pivot + tiles*costs.tile + tiles*(tiles+1)/2*costs.term
}

func solveCost(t *ordering.Tiling, column int) float64 {
	costs := tileCosts[t.Width-1]
	return costs.solvePivot + float64(len(t.Column(column)))*costs.solveTile
}

// sparseFactors runs a plan on tiles of one width.
type sparseFactors struct {
	*plan
	tiles   tiles
	crew    *crew.Crew
	values  []float64 // while Factor runs
	proofs  []float64 // of each share
	failure PivotError
}

// tiles hold the numbers of a factorization.
type tiles interface {
	// factor computes a range of columns. It returns the sum of each pivot times
	// its reciprocal, which is finite only if all are usable.
	factor(values []float64, from, to int) (proof float64)
	solve(b []float64)
	reciprocal(tile int32, seat int) float64
}

func (p *plan) factorizations() func() Factorization {
	newTiles := [...]func(*plan) func() tiles{newTiles1, newTiles2, newTiles3}[p.width-1](p)
	p.sources, p.unknowns = nil, nil // the tiles have their own form of these
	return func() Factorization {
		shares := len(p.shares) - 1
		return &sparseFactors{plan: p, tiles: newTiles(), crew: crew.New(shares), proofs: make([]float64, shares)}
	}
}

func (f *sparseFactors) Factor(values []float64) error {
	values = values[:f.places]
	proof := 0.0
	if len(f.proofs) > 0 {
		f.values = values
		f.crew.Run(f, len(f.proofs))
		f.values = nil
		for _, part := range f.proofs {
			proof += part
		}
	}
	if proof += f.tiles.factor(values, f.shares[len(f.proofs)], len(f.columns)); proof-proof == 0 {
		return nil
	}
	for _, p := range f.pivots {
		if r := f.tiles.reciprocal(p.tile, int(p.seat)); !usable(r) {
			f.failure = PivotError{int(p.unknown), 1 / r}
			break
		}
	}
	return &f.failure
}

// Do factors one thread's share.
func (f *sparseFactors) Do(part, _ int) {
	f.proofs[part] = f.tiles.factor(f.values, f.shares[part], f.shares[part+1])
}

func (f *sparseFactors) Solve(b []float64) { f.tiles.solve(b[:len(f.pivots)]) }
