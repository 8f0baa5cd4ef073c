package linalg

import (
	"fmt"

	"mbs/internal/ordering"
)

// Sparse orders the unknowns for little fill, and then refactors on that fixed structure.
type Sparse struct {
	// Threads is the most threads that a factorization may use; 0 means 1.
	// Results are the same, bit for bit, for any number.
	Threads int
}

const maxFill = 50_000_000

// Name returns "sparse".
func (Sparse) Name() string { return "sparse" }

// Analyze implements [Solver].
func (Sparse) Analyze(p Pattern) (func() Factorization, error) {
	if err := check(p); err != nil {
		return nil, err
	}
	g := ordering.NewGraph(p.Size, p.Rows, p.Cols)
	s := ordering.Eliminate(g, ordering.MinimumDegree(g, nil), maxFill)
	if s == nil {
		return nil, fmt.Errorf("%w: its factors have over %d entries", ErrTooLarge, maxFill)
	}
	places := placesOf(p, s)
	return func() Factorization {
		f := &sparseFactors{s: s, places: places, symmetric: p.Symmetric, x: make([]float64, p.Size)}
		f.all = make([]float64, p.Size+2*len(s.Rows))
		f.d, f.l, f.u = f.all[:p.Size], f.all[p.Size:][:len(s.Rows)], f.all[p.Size+len(s.Rows):]
		if p.Symmetric {
			f.all, f.u = f.all[:p.Size+len(s.Rows)], f.l
		}
		return f
	}, nil
}

// placesOf returns where each of the pattern's values lies in a list of the
// diagonal, the lower triangle by columns and the upper triangle by rows.
func placesOf(p Pattern, s *ordering.Structure) []int {
	places := make([]int, len(p.Rows))
	for k := range places {
		switch i, j := s.Position[p.Rows[k]], s.Position[p.Cols[k]]; {
		case i == j:
			places[k] = i
		case i > j || p.Symmetric:
			places[k] = p.Size + s.Place(max(i, j), min(i, j))
		default:
			places[k] = p.Size + len(s.Rows) + s.Place(j, i)
		}
	}
	return places
}

type sparseFactors struct {
	s               *ordering.Structure
	places          []int
	symmetric       bool
	all, d, l, u, x []float64
	failure         PivotError
}

func (f *sparseFactors) Factor(values []float64) error {
	clear(f.all)
	for k, at := range f.places {
		f.all[at] = values[k]
	}
	s := f.s
	for j, pivot := range f.d {
		r := 1 / pivot
		if !usable(r) {
			f.failure = PivotError{s.Order[j], pivot}
			return &f.failure
		}
		f.d[j] = r
		for p, end := s.Start[j], s.Start[j+1]; p < end; p++ {
			l, u := f.l[p]*r, f.u[p]*r
			f.d[s.Rows[p]] -= l * f.u[p]
			at := s.Start[s.Rows[p]]
			for q := p + 1; q < end; q++ {
				for s.Rows[at] != s.Rows[q] {
					at++
				}
				f.l[at] -= f.l[q] * u
				if !f.symmetric {
					f.u[at] -= f.u[q] * l
				}
			}
			f.l[p], f.u[p] = l, u
		}
	}
	return nil
}

func (f *sparseFactors) Solve(b []float64) {
	s, x := f.s, f.x
	for j, i := range s.Order {
		x[j] = b[i]
	}
	for j, y := range x {
		for p := s.Start[j]; p < s.Start[j+1]; p++ {
			x[s.Rows[p]] -= f.l[p] * y
		}
	}
	for j := len(x) - 1; j >= 0; j-- {
		y := x[j] * f.d[j]
		for p := s.Start[j+1] - 1; p >= s.Start[j]; p-- {
			y -= f.u[p] * x[s.Rows[p]]
		}
		x[j], b[s.Order[j]] = y, y
	}
}
