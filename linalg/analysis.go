package linalg

import (
	"fmt"
	"math"

	"mbs/internal/ordering"
)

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

// prepare does what s.Analyze does, without ordering the unknowns again.
func (a *analysis) prepare(s Solver) (func() Factorization, error) {
	sparse, ok := s.(Sparse)
	if !ok {
		return s.Analyze(a.Pattern)
	}
	t := a.tiling()
	if t == nil {
		return nil, fmt.Errorf("%w: its %d unknowns are so widely coupled that the factors would exhaust memory; couple fewer parts to each other, or split the model", ErrTooLarge, a.Size)
	}
	// Threads must make up for being woken, and for the move of their results
	// between caches, which takes about as long as a solution.
	overhead := wakingCost
	for j := range t.Order {
		overhead += solveCost(t, j)
	}
	return newPlan(a.Pattern, t, min(sparse.Threads, maxThreads), overhead).factorizations(), nil
}

// sides returns the number of triangles that are stored.
func sides(p Pattern) float64 {
	if p.Symmetric {
		return 1
	}
	return 2
}

// work returns the number of multiplications in a factorization.
func (a *analysis) work() float64 {
	if a.structure == nil {
		return math.Inf(1)
	}
	return a.structure.Work() * sides(a.Pattern)
}

// tiling returns the quickest tiling, or nil if all are too large.
func (a *analysis) tiling() (best *ordering.Tiling) {
	if a.structure == nil {
		return nil
	}
	least := math.Inf(1)
	for width := len(tileKinds); width > 0; width-- {
		t := ordering.Tile(a.graph, a.structure, width, maxFill)
		if t == nil || t.Work()*sides(a.Pattern) > maxTerms {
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

const wakingCost = 20_000.0 // ns

func factorCost(t *ordering.Tiling, column int) float64 {
	costs, tiles := tileKinds[t.Width-1], float64(len(t.Column(column)))
	return costs.pivot + tiles*costs.tile + tiles*(tiles+1)/2*costs.term
}

func solveCost(t *ordering.Tiling, column int) float64 {
	costs := tileKinds[t.Width-1]
	return costs.solvePivot + float64(len(t.Column(column)))*costs.solveTile
}
