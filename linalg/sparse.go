package linalg

import "mbs/internal/crew"

// Sparse orders the unknowns for little fill, and then refactors on that fixed
// structure, in dense tiles of up to 4×4. It takes factors of up to 20 million entries.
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
	return a.prepare(s)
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

// tileKind has rough times in ns for the pieces of a symmetric factorization and of a solution.
type tileKind struct {
	prepare                                  func(*plan) func() tiles
	pivot, tile, term, solvePivot, solveTile float64
}

// tileKinds has each width that this processor can use, from 1.
var tileKinds = append([]tileKind{
	{newTiles1, 3, 1.5, 0.8, 3, 1.5},
	{newTiles2, 6, 3.5, 2.5, 4.5, 2.5},
	{newTiles3, 14, 8, 7, 7, 5},
}, vectorKinds()...)

func (p *plan) factorizations() func() Factorization {
	newTiles := tileKinds[p.width-1].prepare(p)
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
