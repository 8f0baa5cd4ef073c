package dae

import (
	"fmt"
	"math"
	"slices"

	"mbs/sym"
)

// removeAliases takes out the equations x = ±y and x = 0, and x with them.
// Each pass may leave more of that form.
func (s *System) removeAliases() {
	const passes = 8
	for range passes {
		a := aliasing{System: s, links: map[int]link{}}
		s.Equations = slices.DeleteFunc(s.Equations, a.absorb)
		if len(a.links) == 0 {
			return
		}
		for i := range s.unknowns {
			if _, linked := a.links[i]; !linked {
				continue
			}
			if s.aliases[i] = (sym.Expr{}); a.find(i).to != none {
				s.aliases[i] = s.unknowns[a.find(i).to].symbol.Scale(a.find(i).sign)
			}
		}
		s.aliasFree = s.aliasReplacement()
		for _, equations := range [][]Equation{s.Equations, s.Initial} {
			for i := range equations {
				equations[i].Residual = s.aliasFree(equations[i].Residual)
			}
		}
	}
}

// aliasReplacement rewrites expressions in the unknowns that are left.
func (s *System) aliasReplacement() (replace func(sym.Expr) sym.Expr) {
	replace = sym.Substitution(func(v sym.Expr) sym.Expr {
		i, ok := s.index[v]
		if !ok || !s.isAlias(i) {
			return v
		}
		if u := s.unknowns[i]; u.lower != none {
			return s.Rate(replace(s.unknowns[u.lower].symbol), u.Label)
		}
		return replace(s.aliases[i])
	})
	return replace
}

func (s *System) isAlias(i int) bool {
	_, replaced := s.aliases[s.unknowns[i].base]
	return replaced
}

// aliasing is a forest of variables, each a signed copy of its parent.
type aliasing struct {
	*System
	links map[int]link
}

// A link to none is one to zero.
type link struct {
	to   int
	sign float64
}

func (a *aliasing) find(i int) link {
	l, linked := a.links[i]
	if !linked {
		return link{i, 1}
	}
	root := a.find(l.to)
	a.links[i] = link{root.to, root.sign * l.sign}
	return a.links[i]
}

// absorb links the variables of an alias equation, and reports whether it was one.
func (a *aliasing) absorb(e Equation) bool {
	f, linear := a.linear(e.Residual, anyColumn)
	if !linear || !f.rest.IsZero() || len(f.terms) == 0 || len(f.terms) > 2 {
		return false
	}
	ends, size := [2]link{{none, 1}, {none, 1}}, 0.0
	for k, t := range f.terms {
		coefficient, constant := t.Value.Constant()
		if !constant || a.unknowns[t.Index].lower != none || k > 0 && math.Abs(coefficient) != size {
			return false
		}
		size, ends[k] = math.Abs(coefficient), a.find(t.Index)
		ends[k].sign *= math.Copysign(1, coefficient)
	}
	kept, gone, sign := ends[0].to, ends[1].to, -ends[0].sign*ends[1].sign
	if kept == gone {
		return false
	}
	if gone == none || kept != none && a.isBetterName(gone, kept) {
		kept, gone = gone, kept
	}
	a.links[gone] = link{kept, sign}
	if kept != none {
		a.inherit(&a.unknowns[kept], &a.unknowns[gone], sign)
	}
	return true
}

func (s *System) isBetterName(i, than int) bool {
	a, b := &s.unknowns[i], &s.unknowns[than]
	switch {
	case a.hasStart != b.hasStart:
		return a.hasStart
	case a.OfPort != b.OfPort:
		return b.OfPort
	case (a.higher == none) != (b.higher == none):
		return b.higher == none
	}
	return i < than
}

func (s *System) inherit(kept, gone *unknown, sign float64) {
	kept.Scale = max(kept.Scale, gone.Scale)
	if kept.Guess.IsZero() {
		kept.Guess = gone.Guess.Scale(sign)
	}
	if gone.hasStart && s.nominal(kept.start) != sign*s.nominal(gone.start) {
		s.Warn(gone.Label, fmt.Sprintf("%q is tied to %q, so its own start value is not used", gone.Name, kept.Name))
	}
}
