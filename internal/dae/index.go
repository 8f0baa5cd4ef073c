package dae

import (
	"cmp"
	"fmt"
	"slices"

	"mbs/sym"
)

const mustStayZero = "a coefficient that was zero when the model was compiled must stay so, as that decided its states; set it before compiling"

// isIdle reports whether a coefficient is zero by the present parameters, and if so holds it to that.
func (s *System) isIdle(coefficient sym.Expr, at Label) bool {
	if s.varies(coefficient) || s.nominal(coefficient) != 0 {
		return false
	}
	s.Require(sym.LessEqual(sym.Abs(coefficient), sym.Const(1e-300)), at, mustStayZero)
	return true
}

// dropIdleDerivatives removes terms such as L·der(i) where L is zero. What so
// loses its only derivative has no memory, and its start is no more than a guess.
func (s *System) dropIdleDerivatives() {
	before := s.highest(s.incidences())
	for i := range s.Equations {
		e := &s.Equations[i]
		f, linear := s.linear(e.Residual, func(u int) bool { return s.unknowns[u].lower != none })
		if !linear {
			continue
		}
		if kept := slices.DeleteFunc(slices.Clone(f.terms), func(t sym.Term) bool { return s.isIdle(t.Value, e.Label) }); len(kept) < len(f.terms) {
			e.Residual = s.join(form{kept, f.rest})
		}
	}
	for u := range s.highest(s.incidences()) {
		if v := &s.unknowns[u]; v.lower == none && !before[u] {
			v.Guess, v.start, v.hasStart = s.first(u), sym.Expr{}, false
		}
	}
}

// highest marks, for each variable, the highest of its derivatives that the equations contain.
func (s *System) highest(edges [][]int) map[int]bool {
	top := map[int]int{}
	for _, unknowns := range edges {
		for _, u := range unknowns {
			top[s.unknowns[u].base] = max(top[s.unknowns[u].base], u)
		}
	}
	marks := make(map[int]bool, len(top))
	for _, u := range top {
		marks[u] = true
	}
	return marks
}

// uncoverConstraints finds sums of linear equations in which all highest derivatives
// cancel, and puts each in place of one of them. The pattern of the equations does not
// show these: two capacitors in parallel, off the ground, seem to fix both their nodes.
func (s *System) uncoverConstraints() (found bool) {
	highest := s.highest(s.incidences())
	isHighest := func(u int) bool { return highest[u] }
	fixed := func(f form) bool {
		return !slices.ContainsFunc(f.terms, func(t sym.Term) bool { return s.varies(t.Value) })
	}
	g := s.newElimination(isHighest)
	for i, e := range s.Equations {
		for _, isColumn := range []func(int) bool{anyColumn, isHighest} {
			if f, linear := s.linear(e.Residual, isColumn); linear && fixed(f) {
				g.add(f, i)
				break
			}
		}
	}
	g.run()
	for i := range g.rows {
		r := &g.rows[i]
		if r.used {
			continue
		}
		e, before := &s.Equations[r.equation], len(r.entries)
		r.entries = slices.DeleteFunc(r.entries, func(x entry) bool { return highest[x.column] && s.isIdle(x.value, e.Label) })
		if len(r.entries) == 0 && !s.involves(r.rest) {
			failRedundant(s.equationLabels(g.origins(i)))
		}
		if len(r.sources) > 0 || len(r.entries) < before {
			e.Residual, found = s.join(r.form()), true
		}
	}
	return found
}

// reduceIndex differentiates equations until they determine the highest derivatives
// (Pantelides), and adds those to the system. It returns the states: the unknowns
// whose derivatives are not made dummies.
func (s *System) reduceIndex() (states []int) {
	m := &matching{edges: s.incidences()}
	highest, written := s.highest(m.edges), len(s.unknowns)
	wasWritten := make([]bool, written)
	for u := range highest {
		for ; u != none; u = s.unknowns[u].lower {
			wasWritten[u] = true
		}
	}
	m.usable = func(u int) bool { return highest[u] }
	derived, origin, times := map[int]int{}, map[int]int{}, map[int]int{}
	for i := range len(s.Equations) {
		for _, done := derived[i]; done; _, done = derived[i] {
			i = derived[i]
		}
		for ; !s.match(m, i); i = derived[i] {
			crowded := m.crowded(i)
			if slices.ContainsFunc(crowded, func(k int) bool { return times[k] == maxIndex }) {
				labels := s.equationLabels(crowded)
				fail(labels, "the equations of %s would have to be differentiated more than the limit of %d times", parts(labels), maxIndex)
			}
			for _, k := range crowded {
				e := s.Equations[k]
				e.impulse = e.impulse || s.mayJump(e.Residual)
				e.Residual = s.aliasFree(s.Rate(e.Residual, e.Label))
				derived[k], origin[len(s.Equations)], times[len(s.Equations)] = len(s.Equations), k, times[k]+1
				s.Equations, m.edges = append(s.Equations, e), append(m.edges, s.incidence(e.Residual))
			}
			for _, u := range m.met {
				delete(highest, u)
				highest[s.higher(u)] = true
				m.pair(s.higher(u), derived[m.equation(u)])
			}
		}
	}

	var rows []int
	for i := range s.Equations {
		_, isDerivative := origin[i]
		if _, hasDerivative := derived[i]; isDerivative && !hasDerivative {
			rows = append(rows, i)
		}
	}
	dummies := s.chooseDummies(rows, origin, highest, func(u int) bool { return u < written && wasWritten[u] })
	for u := range highest {
		for ; s.unknowns[u].lower != none; u = s.unknowns[u].lower {
			if !dummies[u] {
				states = append(states, s.unknowns[u].lower)
			}
		}
	}
	slices.Sort(states)
	return states
}

// chooseDummies picks, for each differentiated equation, a derivative that it
// determines, and which so becomes a plain unknown (Mattsson and Söderlind).
func (s *System) chooseDummies(rows []int, origin map[int]int, candidates map[int]bool, wasWritten func(int) bool) map[int]bool {
	dummies := map[int]bool{}
	for len(rows) > 0 {
		var chosen basis
		var next []int
		for _, i := range rows {
			moving, left := map[int]bool{}, 1
			f, _ := s.linear(s.Equations[i].Residual, func(u int) bool { return candidates[u] && s.unknowns[u].lower != none })
			for _, t := range f.terms {
				moving[t.Index] = s.varies(t.Value)
			}
			// The lowest rank is the least fit to be the rate of a state.
			rank := func(u int) (rank int) {
				state := &s.unknowns[s.unknowns[u].lower]
				for _, merit := range []bool{moving[u], wasWritten(u), state.hasStart, !state.OfPort} {
					if rank *= 2; merit {
						rank++
					}
				}
				return rank
			}
			e := s.Equations[i].Label
			if !s.extend(&chosen, f.terms, func(row map[int]float64, a, b int) int {
				if left = len(row); moving[a] && moving[b] {
					return cmp.Or(cmp.Compare(row[b]*row[b], row[a]*row[a]), b-a)
				}
				return cmp.Or(rank(a)-rank(b), b-a)
			}) {
				failRedundant(append([]Label{e}, s.unknownLabels(s.incidence(s.Equations[i].Residual))...))
			}
			if u := chosen.pivots[len(chosen.pivots)-1]; moving[u] && left > 1 && wasWritten(u) {
				s.Warn(e, fmt.Sprintf("%q is always found from %.80q; a run fails where that no longer determines it", s.unknowns[s.unknowns[u].base].Name, e.Name))
			}
			if _, isDerivative := origin[origin[i]]; isDerivative {
				next = append(next, origin[i])
			}
		}
		rows, candidates = next, map[int]bool{}
		for _, u := range chosen.pivots {
			dummies[u], candidates[s.unknowns[u].lower] = true, true
		}
	}
	return dummies
}
