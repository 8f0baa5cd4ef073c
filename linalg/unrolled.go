package linalg

import (
	"fmt"
	"slices"

	"mbs/internal/ordering"
	"mbs/sym"
)

// Unrolled writes the factorization and the solution as straight-line arithmetic
// in the step program, which then calls nothing. A zero pivot shows as a
// solution that is not finite.
type Unrolled struct{}

const maxUnrolled = 2_000_000

// Name returns "unrolled".
func (Unrolled) Name() string { return "unrolled" }

// Analyze implements [Solver]. Only [Bind] has a program to unroll into; on plain
// numbers, this is [Sparse].
func (Unrolled) Analyze(p Pattern) (func() Factorization, error) { return Sparse{}.Analyze(p) }

type unrolled struct {
	s         *ordering.Structure
	symmetric bool
	places    []int
	stored    []sym.Expr
}

func newUnrolled(graph *sym.Graph, name string, p Pattern) (*unrolled, error) {
	g := ordering.NewGraph(p.Size, p.Rows, p.Cols)
	s := ordering.Eliminate(g, ordering.MinimumDegree(g, nil), maxUnrolled)
	if s == nil || s.Work() > maxUnrolled {
		return nil, fmt.Errorf("%w: unrolled, it takes over %d operations; use the sparse solver", ErrTooLarge, maxUnrolled)
	}
	u := &unrolled{s: s, symmetric: p.Symmetric, places: placesOf(p, s)}
	u.stored = slices.Concat(graph.Variables(name+".reciprocal", p.Size), graph.Variables(name+".lower", len(s.Rows)))
	if !p.Symmetric {
		u.stored = append(u.stored, graph.Variables(name+".upper", len(s.Rows))...)
	}
	return u, nil
}

func (u *unrolled) split(all []sym.Expr) (diagonal, lower, upper []sym.Expr) {
	n := len(u.s.Order)
	return all[:n], all[n:][:len(u.s.Rows)], all[len(all)-len(u.s.Rows):]
}

func (u *unrolled) factor(values []sym.Expr) []sym.Expr {
	s, all := u.s, make([]sym.Expr, len(u.stored))
	for k, at := range u.places {
		all[at] = values[k]
	}
	d, lower, upper := u.split(all)
	for j := range d {
		d[j] = sym.Const(1).Div(d[j])
		for p, end := s.Start[j], s.Start[j+1]; p < end; p++ {
			i := s.Rows[p]
			l, v := lower[p].Mul(d[j]), upper[p].Mul(d[j])
			d[i] = d[i].Sub(l.Mul(upper[p]))
			for q := p + 1; q < end; q++ {
				at := s.Place(s.Rows[q], i)
				lower[at] = lower[at].Sub(lower[q].Mul(v))
				if !u.symmetric {
					upper[at] = upper[at].Sub(upper[q].Mul(l))
				}
			}
			lower[p], upper[p] = l, v
		}
	}
	return all
}

func (u *unrolled) solve(rhs []sym.Expr) []sym.Expr {
	s := u.s
	d, lower, upper := u.split(u.stored)
	x := slices.Clone(rhs)
	for j, unknown := range s.Order {
		for p := s.Start[j]; p < s.Start[j+1]; p++ {
			i := s.Order[s.Rows[p]]
			x[i] = x[i].Sub(lower[p].Mul(x[unknown]))
		}
	}
	for j, unknown := range slices.Backward(s.Order) {
		y := x[unknown].Mul(d[j])
		for p := s.Start[j+1] - 1; p >= s.Start[j]; p-- {
			y = y.Sub(upper[p].Mul(x[s.Order[s.Rows[p]]]))
		}
		x[unknown] = y
	}
	return x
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
