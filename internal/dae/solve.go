package dae

import (
	"slices"

	"mbs/sym"
)

// A solution gives each unknown in terms of those before it.
type solution struct {
	*System
	// given marks the unknowns that need no formula.
	given    map[int]bool
	formulas map[int]sym.Expr
	// order lists the unknowns that have formulas, each after those that it needs.
	order []int
	// loops holds the nonlinear blocks in order, and loopOf that of each torn unknown.
	loops  []*loop
	loopOf map[int]*loop
	// resolve rewrites an expression in the given unknowns alone.
	resolve func(sym.Expr) sym.Expr
	sizes   []BlockSize
	// impulses holds, for an unknown that depends on the derivative of what may jump, the equation of that.
	impulses map[int]Label
}

// solve solves equations for all their unknowns but the given ones.
func (s *System) solve(equations []Equation, given []int) *solution {
	x := &solution{System: s, given: map[int]bool{}, formulas: map[int]sym.Expr{}, loopOf: map[int]*loop{}, impulses: map[int]Label{}}
	for _, u := range given {
		x.given[u] = true
	}
	m := &matching{usable: func(u int) bool { return !x.given[u] }}
	labels := func(indices []int) (all []Label) {
		for _, i := range slices.Sorted(slices.Values(indices)) {
			all = append(all, equations[i].Label)
		}
		return all
	}
	var unknowns []int
	for i, e := range equations {
		if m.edges = append(m.edges, s.incidence(e.Residual)); !s.match(m, i) {
			failRedundant(labels(m.crowded(i)))
		}
		unknowns = append(unknowns, m.edges[i]...)
	}
	slices.Sort(unknowns)
	unknowns = slices.DeleteFunc(slices.Compact(unknowns), func(u int) bool { return x.given[u] })
	if k := slices.IndexFunc(unknowns, func(u int) bool { return m.equation(u) == none }); k >= 0 {
		s.failSingular(unknowns[k:k+1], s.unknownLabels(m.undetermined(unknowns[k])))
	}
	for _, b := range m.blocks(unknowns) {
		residuals := make([]sym.Expr, len(b.equations))
		for k, i := range b.equations {
			residuals[k] = equations[i].Residual
		}
		x.solveBlock(residuals, b.unknowns, labels(b.equations))
		x.passImpulse(b, equations, m.edges)
	}
	x.resolve = sym.Substitution(func(v sym.Expr) sym.Expr {
		if u, ok := s.index[v]; ok && !x.given[u] {
			return x.resolve(x.formula(u))
		}
		return v
	})
	return x
}

// solveBlock eliminates the unknowns that appear linearly. Any others are torn.
func (x *solution) solveBlock(residuals []sym.Expr, unknowns []int, at []Label) {
	linear := make(map[int]bool, len(unknowns))
	for _, u := range unknowns {
		linear[u] = true
	}
	isLinear := func(u int) bool { return linear[u] }
	var g *elimination
	for g == nil {
		p := x.newSplitter(isLinear)
		g = x.newElimination(anyColumn)
		for k, r := range residuals {
			g.add(p.split(r), k)
		}
		for u := range p.curved {
			delete(linear, u)
			g = nil
		}
	}
	var values map[int]sym.Expr
	size := BlockSize{Unknowns: len(unknowns)}
	if len(linear) == len(unknowns) {
		values = g.solveAll(unknowns, at)
	} else {
		g.run()
		torn := g.remaining(unknowns)
		slices.Sort(torn)
		values, size.Torn = map[int]sym.Expr{}, len(torn)
		for _, u := range torn {
			values[u] = x.unknowns[u].symbol
		}
		g.substituteBack(values, at)
		l := &loop{torn: torn, at: at}
		for i := range g.rows {
			if !g.rows[i].used {
				l.residuals = append(l.residuals, x.join(g.rows[i].form()))
			}
		}
		x.iterate(l, values)
	}
	for _, u := range unknowns {
		x.formulas[u] = values[u]
	}
	x.order, x.sizes = append(x.order, unknowns...), append(x.sizes, size)
}

// formula returns that of an unknown. A derivative that the equations do not contain
// is found by differentiating.
func (x *solution) formula(u int) sym.Expr {
	if f, solved := x.formulas[u]; solved {
		return f
	}
	v := x.unknowns[u]
	switch {
	case x.isAlias(u):
		return x.aliasFree(v.symbol)
	case x.loopOf[v.lower] != nil:
		x.differentiate(x.loopOf[v.lower])
	default:
		x.formulas[u] = x.Rate(x.formula(v.lower), v.Label)
	}
	return x.formulas[u]
}
