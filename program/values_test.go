package program

import (
	"testing"

	"mbs/sym"
)

// Only through a variable can an operation meet the numbers and signs that sym would have removed.
func TestFoldingOfForwardedOperands(t *testing.T) {
	for op := sym.OpAdd; op <= sym.OpCos; op++ {
		t.Run(op.String(), func(t *testing.T) {
			w, next := newTwin(), 0.0
			state := w.declare(w.Keep, "x", 2, func() float64 { next += 1.25; return next })
			x, y, operands := state[0], state[1], w.Graph().Variables("operand", 3)
			forms := []sym.Expr{{}, sym.Const(1), sym.Const(-1), sym.Const(2), x, x.Neg(), y, y.Neg(), x.Sub(y), y.Sub(x), x.Add(y).Neg()}
			w.Entry("all", func() {
				for _, a := range forms {
					for _, b := range forms {
						if op == sym.OpDiv && b.IsZero() || op == sym.OpSqrt && w.evaluate(a)[0] < 0 {
							continue
						}
						results, e := w.declare(w.Expose, "result", 2, half), sym.Apply(op, operands[:op.Arity()]...)
						w.Assign(operands, []sym.Expr{a, b, y})
						w.Assign(results, []sym.Expr{e, e.Neg()})
					}
				}
			})
			w.check(t, "all")
		})
	}
}
