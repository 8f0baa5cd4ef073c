package dae

import (
	"cmp"
	"math"
	"slices"

	"mbs/sym"
)

// start finds the states at t = 0. The initial equations come first, then the
// start values of variables as far as there is freedom left, and then zero.
func (x *solution) start(states []int) (values []sym.Expr, roots []Root) {
	symbols := make([]sym.Expr, len(states))
	for k, u := range states {
		symbols[k] = x.unknowns[u].symbol
	}
	gradient := sym.Gradient(symbols)
	var chosen basis
	var conditions, spare []Equation
	offer := func(e Equation) bool {
		taken := x.extend(&chosen, gradient(x.resolve(e.Residual)), func(row map[int]float64, a, b int) int {
			return cmp.Or(cmp.Compare(math.Abs(row[b]), math.Abs(row[a])), a-b)
		})
		if taken {
			conditions = append(conditions, e)
		}
		return taken
	}
	named := map[int]bool{}
	for _, e := range x.Initial {
		for _, u := range x.incidence(e.Residual) {
			for ; u != none; u = x.unknowns[u].lower {
				named[u] = true
			}
		}
		if e.Residual = x.inSolvedUnknowns(e.Residual); !offer(e) {
			spare = append(spare, e)
		}
	}
	plain := len(x.Initial) == 0
	// The first start to give way to der(x) = 0 is that of x.
	for _, last := range []bool{false, true} {
		for u, v := range x.unknowns {
			if v.hasStart && !x.isAlias(u) && named[u] == last {
				taken := offer(Equation{Label: v.Label, Residual: v.symbol.Sub(x.inSolvedUnknowns(x.aliasFree(v.start)))})
				plain = plain && taken == x.given[u] && (!taken || !x.involves(v.start))
			}
		}
	}
	// A start that names another state, as a filter's names its input, must not move that one.
	for _, started := range []bool{false, true} {
		for _, u := range states {
			if v := x.unknowns[u]; v.hasStart == started {
				offer(Equation{Label: v.Label, Residual: v.symbol})
			}
		}
	}
	if plain {
		for _, u := range states {
			values = append(values, x.unknowns[u].start)
		}
		return values, nil
	}
	first := x.solve(slices.Concat(x.Equations, conditions), nil)
	for _, e := range spare {
		x.checkSpare(e, first.resolve(e.Residual))
	}
	values = first.resolveAll(symbols)
	return values, needed(first.roots(), values)
}

// inSolvedUnknowns replaces the derivatives that the equations do not contain.
func (x *solution) inSolvedUnknowns(e sym.Expr) sym.Expr {
	if !slices.ContainsFunc(x.incidence(e), func(u int) bool { return x.unknowns[u].lower != none }) {
		return e
	}
	isExtra := func(u int) bool { return !x.given[u] && !slices.Contains(x.order, u) }
	var replace func(sym.Expr) sym.Expr
	replace = sym.Substitution(func(v sym.Expr) sym.Expr {
		if u, ok := x.index[v]; ok && isExtra(u) {
			return replace(x.formula(u))
		}
		return v
	})
	return replace(e)
}

// checkSpare accepts an initial equation that fixes no state only if it holds anyway.
func (s *System) checkSpare(e Equation, residual sym.Expr) {
	size := 0.0
	sym.Walk(func(part sym.Expr) { size = max(size, math.Abs(s.nominal(part))) }, residual)
	holds := sym.LessEqual(sym.Abs(residual), sym.Const(1e-9*size+1e-12))
	if s.nominal(holds) == 0 {
		labels := s.unknownLabels(s.incidence(e.Residual))
		if !s.involves(residual) && s.varies(residual) && len(labels) == 0 {
			fail([]Label{e.Label}, "the initial condition %.80q sets no state of the components; "+
				"set a joint's position and speed by the joint's own names, and in place of its acceleration give the force that holds it", e.Name)
		}
		fail([]Label{e.Label}, "the initial condition %.80q contradicts the equations of %s, or an earlier condition: "+
			"what it sets is not free; if a joint fixes it, set the joint",
			e.Name, cmp.Or(parts(labels), "the components"))
	}
	if !s.varies(holds) {
		s.Require(holds, e.Label, "it would contradict the equations, or another initial condition")
	}
}

// needed returns the roots that some expressions depend on.
func needed(roots []Root, expressions []sym.Expr) []Root {
	used := map[sym.Expr]bool{}
	sym.Walk(func(e sym.Expr) { used[e] = e.Op() == sym.OpVariable }, expressions...)
	return slices.DeleteFunc(roots, func(r Root) bool {
		return !slices.ContainsFunc(r.Values, func(z sym.Expr) bool { return used[z] })
	})
}
