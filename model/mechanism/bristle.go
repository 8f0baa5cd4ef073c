package mechanism

import (
	"strconv"

	"mbs/sym"
)

// A bristle gives dry friction of the limit F against a slip at the velocity v.
// Its deflection z is a state:
//
//	f = k (z + τ v), shortened to the length F if longer
//	ż = (f/k - z)/τ
//
// and the friction is -f. Below the limit ż = v, so it holds like a damped spring
// and cannot creep. At the limit z settles to f/k, and the friction is Coulomb's.
// It stores ½ k z², and takes the power f·v, which is never less than that grows by.
type bristle struct {
	stiffness, lag sym.Expr // k and τ
	// states holds an index into States for each element of z.
	states     []int
	deflection sym.Vec
}

// bristle adds the states of a bristle with n elements, whose rates owner is to set through drag.
func (r *resolver) bristle(name string, n int, stiffness, lag sym.Expr, owner *task) *bristle {
	b := &bristle{stiffness: stiffness, lag: lag}
	for i := range n {
		suffix := ".bristle"
		if n > 1 {
			suffix += strconv.Itoa(i + 1)
		}
		b.states = append(b.states, r.addState(name+suffix, owner))
		b.deflection[i] = r.States[b.states[i]].Value
	}
	r.stored = append(r.stored, stiffness.Mul(b.deflection.Dot(b.deflection)).Scale(0.5))
	return b
}

// drag returns the friction. Acting is z, or the part of it that lies in the surface.
func (r *resolver) drag(b *bristle, acting, slip sym.Vec, limit sym.Expr) sym.Vec {
	held, reach := acting.Add(slip.Mul(b.lag)), sym.Select(b.stiffness, limit.Div(b.stiffness), sym.Expr{})
	if len(b.states) == 1 {
		held[0] = sym.Min(sym.Max(held[0], reach.Neg()), reach)
	} else {
		length := held.Norm()
		held = held.Mul(sym.Select(sym.Less(length, reach), sym.Const(1), sym.Select(length, reach.Div(length), sym.Expr{})))
	}
	for i, state := range b.states {
		r.setRate(state, held[i].Sub(b.deflection[i]).Mul(sym.Const(1).Div(b.lag)))
	}
	return held.Mul(b.stiffness.Neg())
}
