package compile

import (
	"slices"

	"mbs/coords"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/sym"
)

const (
	// slightMove is a share of the bodies' size. One iteration leaves about its square.
	slightMove = 1e-4
	// briefTime, in s, turns changes of velocity and acceleration into moves.
	briefTime = 1e-3
)

// follow reassembles after a change of inputs that guide coordinates. A host that
// renews them before each step changes them only slightly, and then a single
// factorization serves positions, velocities and accelerations, with one iteration
// each. That leaves about as much as a step does, and the next step removes it.
func (w *Writer) follow() {
	b, e, p := w.Builder, w.Equations, w.Projector
	if w.Method.Single || slices.ContainsFunc(e.Constraints, func(c coords.Constraint) bool { return !c.Holonomic }) {
		b.Invoke(w.routines.close)
		return
	}
	slight, velocity := b.Graph().Variable("slight"), e.Velocity[:len(p.X)]
	closedTo := func(bound float64) sym.Expr {
		squares := stencil.Each(len(e.Constraints), func(i int) sym.Expr { return e.Constraints[i].Relative(e.Constraints[i].Position).Square() })
		return sym.LessEqual(sym.Sum(squares...), sym.Const(bound*bound))
	}
	movedBelow := func(bound float64) sym.Expr { return sym.LessEqual(penalty.Relative(e, p.X), sym.Const(bound*bound)) }

	w.Load()
	b.Set(slight, closedTo(nearGap))
	b.When(slight, func() {
		w.Factor()
		p.Solve(nil, func(_ int, c coords.Constraint) sym.Expr { return c.Position }, 1)
		b.Assign(e.Position, stencil.Moved(e.Position, sym.Const(1), p.X))
		w.CountTurns()
		b.Set(slight, movedBelow(slightMove).Mul(closedTo(w.Weights.Precision.LooseGap)))
		p.Solve(nil, func(_ int, c coords.Constraint) sym.Expr { return c.Velocity }, 1)
		b.Assign(velocity, stencil.Moved(velocity, sym.Const(1), p.X))
		b.Set(slight, slight.Mul(movedBelow(slightMove/briefTime)))
	})
	b.When(slight, func() {
		b.Set(p.Enough, sym.Const(slightMove/(briefTime*briefTime)))
		b.Invoke(w.routines.accelerate)
		b.Set(p.Enough, sym.Expr{})
		w.whenKept(func() { b.Invoke(w.routines.store) })
	})
	b.When(sym.Not(slight), func() { b.Invoke(w.routines.close) })
}
