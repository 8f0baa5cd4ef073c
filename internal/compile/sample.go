package compile

import (
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/sym"
)

// sample updates the sampled values whose instant has come, and then runs the code that after writes.
// The working time and pose must be those of an accepted move.
func (w *Writer) sample(after func()) {
	b, e := w.Builder, w.Equations
	if len(e.Clocks) == 0 {
		return
	}
	// An instant this share of a step ahead is now, but for rounding.
	early := 1e-3
	if w.Method.Single {
		early = 0.4
	}
	var due, variables, values []sym.Expr
	for _, c := range e.Clocks {
		ticks := sym.Floor(e.Mechanism.Time.Add(sym.Min(w.State.StepSize, c.Period).Scale(early)).Div(c.Period)).Add(sym.Const(1))
		now := sym.Less(sym.Expr{}, sym.Abs(ticks.Sub(c.Ticks)))
		due, variables, values = append(due, now), append(variables, c.Ticks), append(values, ticks)
		for i, v := range c.Values {
			variables, values = append(variables, v), append(values, sym.Select(now, c.Next[i], v))
		}
	}
	b.When(stencil.Largest(due), func() {
		penalty.Call(b, e)
		b.Assign(variables, values)
		w.failUnless(penalty.Finite(variables), NotFinite)
		after()
	})
}

// sampleAfterStep makes the accelerations, and the integrator's memory of them, jump with the forces.
func (w *Writer) sampleAfterStep(memory []sym.Expr) {
	b, a := w.Builder, w.Equations.Acceleration
	w.sample(func() {
		b.Assign(memory, stencil.Moved(memory, sym.Const(-1), a))
		w.Accelerate()
		b.Assign(memory, stencil.Moved(memory, sym.Const(1), a))
	})
}
