package dae

import (
	"math"
	"slices"

	"mbs/internal/unionfind"
	"mbs/sym"
)

// checkReferences refuses a group of potentials that the equations know only by their
// differences, as in a circuit without a ground.
func (s *System) checkReferences() {
	groups := unionfind.New(len(s.unknowns))
	var anchored []int
	for _, e := range s.Equations {
		// Kinds of potential, and their derivatives, are shifted apart.
		type kind struct {
			potential string
			order     int
		}
		kinds := map[kind][]int{}
		for _, i := range s.incidence(e.Residual) {
			if u := &s.unknowns[i]; u.Potential != "" {
				k := kind{u.Potential, s.order(i)}
				kinds[k] = append(kinds[k], i)
				groups.Join(s.unknowns[kinds[k][0]].base, u.base)
			}
		}
		for _, members := range kinds {
			if !s.ignoresShift(e.Residual, members) {
				anchored = append(anchored, s.unknowns[members[0]].base)
			}
		}
	}
	fixed := map[int]bool{}
	for _, i := range anchored {
		fixed[groups.Find(i)] = true
	}
	for i, u := range s.unknowns {
		if u.Potential == "" || u.lower != none || fixed[groups.Find(i)] {
			continue
		}
		var labels []Label
		for j, v := range s.unknowns {
			if groups.Find(j) == groups.Find(i) {
				labels = append(labels, v.Label)
			}
		}
		anchor := "ground"
		if u.Potential == "temperature" {
			anchor = "a temperature_source or a heat_capacity"
		}
		fail(labels, "nothing fixes the %s of %s, only differences of it; connect one of their nodes to %s", u.Potential, parts(labels), anchor)
	}
}

// ignoresShift reports whether e is sure to stay the same when some unknowns all rise alike.
func (s *System) ignoresShift(e sym.Expr, members []int) bool {
	p := s.newSplitter(func(i int) bool { return slices.Contains(members, i) })
	balanced := func(f form) bool {
		var sum, size float64
		for _, t := range f.terms {
			v := s.generic(t.Value)
			sum, size = sum+v, size+math.Abs(v)
		}
		return math.Abs(sum) <= cancelled*size
	}
	ignores := true
	p.onCurve = func(f form) { ignores = ignores && balanced(f) }
	return balanced(p.split(e)) && ignores
}

func (s *System) order(i int) (n int) {
	for ; s.unknowns[i].lower != none; i = s.unknowns[i].lower {
		n++
	}
	return n
}

// checkBalance makes sure that each variable has an equation of its own, in which
// it or a derivative appears. Without that, reducing the index would never end.
func (s *System) checkBalance() {
	m := &matching{edges: make([][]int, len(s.Equations))}
	place := func(i int) bool {
		m.edges[i] = s.incidence(s.Equations[i].Residual)
		for k, u := range m.edges[i] {
			m.edges[i][k] = s.unknowns[u].base
		}
		return s.match(m, i)
	}
	for _, optional := range []bool{false, true} {
		for i := range s.Equations {
			e := &s.Equations[i]
			if (e.Otherwise != nil) != optional || place(i) {
				continue
			}
			crowded := m.crowded(i)
			if optional {
				if e.Residual = e.Otherwise(); place(i) {
					continue
				}
			}
			failRedundant(s.equationLabels(crowded))
		}
	}
	for i := range s.Equations {
		s.Equations[i].Otherwise = nil
	}
	for i, u := range s.unknowns {
		if u.lower == none && !s.isAlias(i) && m.equation(i) == none {
			labels := s.unknownLabels(m.undetermined(i))
			e := newError(labels, TooFew+"nothing determines all of %s; check the equations and connections of %s", names(labels), parts(labels))
			e.Unbalanced = true
			panic(e)
		}
	}
}

// undetermined lists an unknown without an equation, and those that could give it theirs.
func (m *matching) undetermined(first int) []int {
	users, unknownOf := map[int][]int{}, map[int]int{}
	for equation, edges := range m.edges {
		for _, u := range edges {
			if users[u] = append(users[u], equation); m.equation(u) == equation {
				unknownOf[equation] = u
			}
		}
	}
	all, seen := []int{first}, map[int]bool{first: true}
	for k := 0; k < len(all); k++ {
		for _, equation := range users[all[k]] {
			if u := unknownOf[equation]; !seen[u] {
				seen[u], all = true, append(all, u)
			}
		}
	}
	return all
}
