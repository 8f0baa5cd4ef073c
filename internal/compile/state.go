package compile

import (
	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/sym"
)

// Load copies the state into the variables of the equations. What an entry does
// not use costs nothing.
func (w *Writer) Load() {
	b, e, s := w.Builder, w.Equations, &w.State
	b.Assign(e.Position, s.Position)
	b.Assign(e.Velocity, s.Velocity)
	b.Assign(e.Acceleration, s.Acceleration)
	b.Assign(w.Multiplier, s.Multiplier)
	b.Assign(w.discrete(func(d coords.Discrete) sym.Expr { return d.Value }), s.Discrete)
	w.moveTo(sym.Expr{})
}

func (w *Writer) discrete(part func(coords.Discrete) sym.Expr) []sym.Expr {
	return stencil.Each(len(w.State.Discrete), func(i int) sym.Expr { return part(w.Equations.Discrete[i]) })
}

// CountTurns updates the discrete values after a move of the positions.
func (w *Writer) CountTurns() {
	w.Builder.Assign(w.discrete(func(d coords.Discrete) sym.Expr { return d.Value }), w.discrete(func(d coords.Discrete) sym.Expr { return d.Next }))
}

// moveTo sets the time and the inputs to what they are tau seconds on.
func (w *Writer) moveTo(tau sym.Expr) {
	b, m := w.Builder, w.Equations.Mechanism
	b.Set(m.Time, w.State.Time.Add(tau))
	for i, u := range w.State.Inputs {
		b.Set(m.Inputs[i].Value, u.Value.Add(tau.Mul(u.Rate.Add(tau.Mul(u.Acceleration).Scale(0.5)))))
		b.Set(m.Inputs[i].Rate, u.Rate.Add(tau.Mul(u.Acceleration)))
		b.Set(m.Inputs[i].Acceleration, u.Acceleration)
	}
}

// storeTime makes the time and the inputs of tau seconds on those of the state.
// Time is summed with compensation, so it does not drift.
func (w *Writer) storeTime(tau sym.Expr) {
	b, s := w.Builder, &w.State
	w.moveTo(tau)
	for i, u := range w.Equations.Mechanism.Inputs {
		b.Assign([]sym.Expr{s.Inputs[i].Value, s.Inputs[i].Rate}, []sym.Expr{u.Value, u.Rate})
	}
	addend := tau.Sub(s.Carry)
	sum := s.Time.Add(addend)
	b.Assign([]sym.Expr{s.Time, s.Carry, s.Fresh}, []sym.Expr{sum, sum.Sub(s.Time).Sub(addend), {}})
}

// StorePose stores the positions, velocities and discrete values.
func (w *Writer) StorePose() {
	b, e, s := w.Builder, w.Equations, &w.State
	b.Assign(s.Position, e.Position)
	b.Assign(s.Velocity, e.Velocity)
	b.Assign(s.Discrete, w.discrete(func(d coords.Discrete) sym.Expr { return d.Value }))
}

// StoreForces stores accelerations and multipliers that were renewed between
// steps. The integrator's memory jumps with the accelerations.
func (w *Writer) StoreForces() {
	b, e, s := w.Builder, w.Equations, &w.State
	for i, memory := range s.Memory {
		b.Set(memory, memory.Add(e.Acceleration[i].Sub(s.Acceleration[i])))
	}
	b.Assign(s.Acceleration, e.Acceleration)
	b.Assign(s.Multiplier, w.Multiplier)
	b.Set(s.Stale, sym.Expr{})
}

// failUnless sets the status if it is still fine and sound is zero.
func (w *Writer) failUnless(sound sym.Expr, status int) {
	s := w.State.Status
	w.Builder.Set(s, sym.Select(s, s, sym.Select(sound, sym.Expr{}, sym.Const(float64(status)))))
}

// WhenFine writes body to run if the status is fine.
func (w *Writer) WhenFine(body func()) {
	w.Builder.When(sym.LessEqual(w.State.Status, sym.Expr{}), body)
}

// WhenCurrent begins an entry: it clears the status, brings the state up to date
// with the inputs, and runs body if that went well.
func (w *Writer) WhenCurrent(body func()) {
	b, s := w.Builder, &w.State
	b.Set(s.Status, sym.Expr{})
	if len(s.Inputs) == 0 {
		body()
		return
	}
	b.When(s.Stale, func() { b.Invoke(w.routines.refresh) })
	w.WhenFine(body)
}
