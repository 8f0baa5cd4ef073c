package coords

import (
	"cmp"
	"slices"

	"mbs/sym"
)

// dashpots returns the slopes of the mechanism's dashpots, sorted by row. byRate
// differentiates by channel, and row gives a channel's row.
func (d *deriver) dashpots(byRate func(sym.Expr) []sym.Term, row func(int) []sym.Term) (all []Slope) {
	places := map[[2]int]int{}
	for _, dashpot := range d.m.Dashpots {
		along := slices.DeleteFunc(slices.Clone(byRate(dashpot.Speed)), func(t sym.Term) bool { return len(row(t.Index)) == 0 })
		for i, a := range along {
			stiffness, damping := dashpot.Stiffness.Mul(a.Value), dashpot.Damping.Mul(a.Value)
			for _, b := range along[:i+1] {
				place, known := places[[2]int{a.Index, b.Index}]
				if !known {
					place, all = len(all), append(all, Slope{Row: a.Index, Col: b.Index})
					places[[2]int{a.Index, b.Index}] = place
				}
				s := &all[place]
				s.ByValue, s.ByRate = s.ByValue.Sub(d.Express(stiffness.Mul(b.Value))), s.ByRate.Sub(d.Express(damping.Mul(b.Value)))
			}
		}
	}
	for _, s := range all {
		if s.Row != s.Col {
			all = append(all, Slope{s.Col, s.Row, s.ByValue, s.ByRate})
		}
	}
	slices.SortStableFunc(all, func(a, b Slope) int { return cmp.Compare(a.Row, b.Row) })
	return all
}
