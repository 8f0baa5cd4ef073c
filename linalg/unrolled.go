package linalg

import (
	"fmt"
	"slices"

	"mbs/internal/ordering"
	"mbs/program"
	"mbs/sym"
)

// Unrolled writes the factorization and the solution as straight-line arithmetic
// in the step program, which then calls nothing. A zero pivot shows as a solution
// that is not finite. Pivots are multiplied in pairs, so their size must lie
// between 1e-150 and 1e150. It takes factorizations of up to a million multiplications.
type Unrolled struct{}

const maxUnrolled = 1_000_000

// Name returns "unrolled".
func (Unrolled) Name() string { return "unrolled" }

// Analyze implements [Solver]. Only [Bind] has a program to unroll into; on plain
// numbers, this is [Sparse].
func (Unrolled) Analyze(p Pattern) (func() Factorization, error) { return Sparse{}.Analyze(p) }

// unrolled runs a plan of 1×1 tiles on expressions. It sets variables column by
// column, so that a regular matrix gives periodic code, which can become a loop.
type unrolled struct {
	*plan
	builder          *program.Builder
	scaled, unscaled []sym.Expr // by tile: a variable, or 0 where the pattern leaves nothing
	halfway          []sym.Expr // by column: the solution of L y = b
}

func newUnrolled(b *program.Builder, name string, a *analysis) (*unrolled, error) {
	if a.work() > maxUnrolled {
		return nil, fmt.Errorf("%w: unrolled, its factorization takes over %d multiplications; use the sparse solver", ErrTooLarge, maxUnrolled)
	}
	p, g := newPlan(a.Pattern, ordering.Tile(a.graph, a.structure, 1, maxUnrolled), 1, 0), b.Graph()
	u := &unrolled{
		plan: p, builder: b,
		scaled:   g.Variables(name+".factor", len(p.sources)),
		unscaled: g.Variables(name+".reduced", len(p.sources)),
		halfway:  g.Variables(name+".forward", a.Size),
	}
	for tile, source := range p.sources {
		if source == vacant && !slices.ContainsFunc(u.termsOf(int32(tile)), u.counts) {
			u.scaled[tile], u.unscaled[tile] = sym.Expr{}, sym.Expr{}
		}
	}
	return u, nil
}

func (u *unrolled) termsOf(tile int32) []term { return u.terms[u.ends[tile]:u.ends[tile+1]] }

func (u *unrolled) counts(t term) bool {
	return !u.scaled[t.scaled].IsZero() && !u.unscaled[t.unscaled].IsZero()
}

// reduced returns a tile's value less some terms, as a chain of multiply-adds.
func (u *unrolled) reduced(values []sym.Expr, tile int32, terms []term) (sum sym.Expr) {
	if source := u.sources[tile]; source != vacant {
		sum = values[source]
	}
	for _, t := range terms {
		sum = sum.Sub(u.scaled[t.scaled].Mul(u.unscaled[t.unscaled]))
	}
	return sum
}

func (u *unrolled) factor(values []sym.Expr) {
	b := u.builder
	early := make([]bool, len(u.columns))
	for k, c := range u.columns {
		terms, links := u.termsOf(c.diagonal), u.forward.step(k)
		b.Set(u.unscaled[c.diagonal], u.reduced(values, c.diagonal, terms))
		reciprocal := sym.Const(1).Div(u.unscaled[c.diagonal])
		// The pivot is a − v w/d, where d is the latest pivot it depends on. Its
		// reciprocal d/(a d − v w) need not wait for 1/d, so every second
		// division of a chain runs beside the one before.
		if last := len(terms) - 1; last >= 0 && u.counts(terms[last]) && !early[links[last].column] {
			a, d := u.reduced(values, c.diagonal, terms[:last]), u.unscaled[u.columns[links[last].column].diagonal]
			v, w := u.unscaled[terms[last].scaled], u.unscaled[terms[last].unscaled]
			reciprocal, early[k] = d.Div(a.Mul(d).Sub(v.Mul(w))), true
		}
		b.Set(u.scaled[c.diagonal], reciprocal)
		for tile := c.diagonal + 1; tile < c.end; tile++ {
			if !u.scaled[tile].IsZero() {
				b.Set(u.unscaled[tile], u.reduced(values, tile, u.termsOf(tile)))
				b.Set(u.scaled[tile], u.unscaled[tile].Mul(u.scaled[c.diagonal]))
			}
		}
	}
}

// solve reads all of rhs before it sets any of x.
func (u *unrolled) solve(x, rhs []sym.Expr) {
	for k, unknown := range u.unknowns {
		sum := rhs[unknown]
		for _, l := range u.forward.step(k) {
			sum = sum.Sub(u.scaled[l.tile].Mul(u.halfway[l.column]))
		}
		u.builder.Set(u.halfway[k], sum)
	}
	for k, unknown := range slices.Backward(u.unknowns) {
		sum := u.halfway[k].Mul(u.scaled[u.columns[k].diagonal])
		for _, l := range u.backward.step(len(u.unknowns) - 1 - k) {
			sum = sum.Sub(u.scaled[l.tile].Mul(x[u.unknowns[l.column]]))
		}
		u.builder.Set(x[unknown], sum)
	}
}
