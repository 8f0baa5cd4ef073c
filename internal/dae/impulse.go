package dae

import (
	"fmt"

	"mbs/sym"
)

// mayJump reports whether an expression has an input, a sampled value, or a switch that no unknown works.
func (s *System) mayJump(e sym.Expr) (found bool) {
	sym.Walk(func(part sym.Expr) {
		switch part.Op() {
		case sym.OpVariable:
			found = found || s.Jumps(part)
		case sym.OpLess, sym.OpLessEqual, sym.OpFloor:
			found = found || s.varies(part) && !s.involves(part)
		}
	}, e)
	return found
}

// passImpulse notes that a block's unknowns feel an impulse, if one of its equations or of the unknowns in those does.
func (x *solution) passImpulse(b block, equations []Equation, edges [][]int) {
	for _, i := range b.equations {
		source, felt := equations[i].Label, equations[i].impulse
		for k := 0; k < len(edges[i]) && !felt; k++ {
			source, felt = x.impulses[edges[i][k]]
		}
		if felt {
			for _, u := range b.unknowns {
				x.impulses[u] = source
			}
			return
		}
	}
}

// warnOfImpulses names the states that ought to jump when something else does.
func (x *solution) warnOfImpulses(states []int) {
	for _, u := range states {
		if source, felt := x.impulses[x.unknowns[u].higher]; felt {
			x.Warn(source, fmt.Sprintf("%q is driven by the rate of an input, a sampled value or a switch, so it misses any jump of that, "+
				"and a linear model leaves that rate out; give an input its rate, or put a lag, a resistance or a spring between them", x.unknowns[u].Name))
			return
		}
	}
}
