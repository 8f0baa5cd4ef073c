package compile

import (
	"slices"

	"mbs/coords"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/sym"
)

func (w *Writer) writeRoutines() {
	b, r := w.Builder, &w.routines
	r.accelerate = b.Routine("accelerate", w.accelerate)
	r.store = b.Routine("store", func() {
		w.StorePose()
		w.StoreForces()
	})
	r.place = b.Routine("place", w.place)
	r.start = b.Routine("start", w.start)
	r.close = b.Routine("reassemble", func() {
		w.Load()
		w.Reassemble(w.State.Velocity)
		w.whenKept(func() { b.Invoke(r.store) })
	})
	r.refresh = b.Routine("follow_inputs", w.refresh)
}

// whenKept writes body to run if the entry went well or the host insists.
func (w *Writer) whenKept(body func()) {
	w.Builder.When(sym.Max(sym.LessEqual(w.State.Status, sym.Expr{}), w.State.Insist), body)
}

func (w *Writer) reset() {
	b, s := w.Builder, &w.State
	for i, u := range w.Equations.Mechanism.Inputs {
		b.Assign([]sym.Expr{s.Defaults[i], s.Inputs[i].Value, s.Inputs[i].Rate, s.Inputs[i].Acceleration},
			[]sym.Expr{u.Default, u.Default, {}, {}})
	}
	b.Assign([]sym.Expr{s.Time, s.Carry, s.Steps, s.Iterations, s.Capped}, make([]sym.Expr, 5))
	b.Set(s.Fresh, sym.Const(1))
	w.checkParameters()
	w.WhenFine(func() { b.Invoke(w.routines.start) })
}

// checkParameters sets the status by the guards, and shows the derived parameters.
func (w *Writer) checkParameters() {
	b, s := w.Builder, &w.State
	culprit := sym.Const(-1)
	for i, guard := range slices.Backward(w.Equations.Guards) {
		culprit = sym.Select(w.forgiving(guard.Holds), culprit, sym.Const(float64(i)))
	}
	b.Set(s.Culprit, culprit)
	b.Set(s.Status, sym.LessEqual(sym.Expr{}, culprit).Scale(Refused))
	for i, p := range w.Equations.Mechanism.Parameters {
		if p.Derived {
			b.Set(s.Parameters[i], p.Symbol)
		}
	}
}

// forgiving widens, for float32, a guard that holds something to be zero but for rounding.
func (w *Writer) forgiving(holds sym.Expr) sym.Expr {
	if w.Method.Single && holds.Op() == sym.OpLessEqual {
		if bound, _ := holds.Operand(1).Constant(); bound > 0 && bound < 1e-7 {
			return sym.LessEqual(holds.Operand(0), sym.Const(min(bound*1e6, 1e-5)))
		}
	}
	return holds
}

// revise lets inputs that are at their defaults follow them. After a failure, the
// host puts the parameters back and runs it again, or restores a copy of the state.
func (w *Writer) revise() {
	b, s := w.Builder, &w.State
	w.checkParameters()
	w.WhenFine(func() {
		for i, u := range w.Equations.Mechanism.Inputs {
			value := s.Inputs[i].Value
			b.Set(value, sym.Select(value.Sub(s.Defaults[i]), value, u.Default))
			b.Set(s.Defaults[i], u.Default)
		}
		w.restartOr(func() { b.Invoke(w.routines.close) })
	})
}

func (w *Writer) restartOr(otherwise func()) {
	b := w.Builder
	b.When(w.State.Fresh, func() { b.Invoke(w.routines.start) })
	b.When(sym.Not(w.State.Fresh), otherwise)
}

// refresh follows a change of inputs. Those in constraints move the mechanism.
func (w *Writer) refresh() {
	e := w.Equations
	inputs := map[sym.Expr]bool{}
	for _, u := range e.Mechanism.Inputs {
		inputs[u.Value], inputs[u.Rate] = true, true
	}
	guided := sym.Dependence(func(v sym.Expr) bool { return inputs[v] })
	w.restartOr(func() {
		if len(inputs) > 0 && slices.ContainsFunc(e.Constraints, func(c coords.Constraint) bool { return guided(c.Position) || guided(c.Velocity) }) {
			w.follow()
			return
		}
		w.Load()
		w.Accelerate()
		w.whenKept(w.StoreForces)
	})
}

// start assembles the model from its drawn pose, with the least kinetic energy.
func (w *Writer) start() {
	b, e, s := w.Builder, w.Equations, &w.State
	n := len(e.Position)
	w.moveTo(sym.Expr{})
	b.Assign(e.Position, stencil.Each(n, func(i int) sym.Expr { return e.Variables[i].Drawn }))
	b.Assign(w.discrete(func(d coords.Discrete) sym.Expr { return d.Value }), w.discrete(func(d coords.Discrete) sym.Expr { return d.Initial }))
	b.Set(w.starting, sym.Const(1))
	b.Invoke(w.routines.place)

	b.Assign(e.Velocity[:n], make([]sym.Expr, n))
	b.Assign(e.Acceleration, make([]sym.Expr, len(e.Acceleration)))
	b.Assign(w.Multiplier, make([]sym.Expr, len(w.Multiplier)))
	w.startStates(false)
	asked, missed := b.Graph().Variable("speed_asked"), b.Graph().Variable("speed_missed")
	// Rest suits bodies and joints, so a contradiction always shows in the user's own equations.
	miss := b.Routine("miss", func() {
		var speeds []sym.Expr
		for i, c := range w.Projector.Constraints[len(e.Constraints)-len(e.Mechanism.Constraints):] {
			if i < len(e.Mechanism.Constraints) || !c.Holonomic {
				speeds = append(speeds, sym.Abs(c.Velocity.Div(c.Gain)))
			}
		}
		b.Set(missed, stencil.Largest(speeds))
	})
	b.Invoke(miss)
	b.Set(asked, missed)
	w.projectVelocities()
	w.projectVelocities() // nearly dependent rows converge slowly, which the first solution's size hides
	b.Invoke(miss)
	w.failUnless(sym.Not(sym.Less(asked.Scale(w.Weights.Precision.Contradiction), missed)), Contradicts)

	for _, root := range e.InitialRoots {
		b.Assign(root.Values, root.Guesses)
		penalty.FindRoot(b, root)
	}
	w.startStates(true)
	for _, root := range e.Roots {
		b.Assign(root.Values, root.Guesses)
	}
	w.sample(func() {})
	w.Accelerate()
	w.whenKept(func() {
		b.Invoke(w.routines.store)
		b.Assign(s.Memory, e.Acceleration[:len(s.Memory)])
	})
}

// startStates sets the states of components, which may follow the motion, or else the others.
func (w *Writer) startStates(ofNetwork bool) {
	e := w.Equations
	for i, state := range e.Mechanism.States {
		if state.Network == ofNetwork {
			w.Builder.Set(e.Velocity[len(e.Position)+i], e.Express(state.Initial))
		}
	}
}

// projectVelocities makes the working velocities meet the constraints, with the
// least kinetic energy in the change.
func (w *Writer) projectVelocities() {
	b, e := w.Builder, w.Equations
	if w.routines.project == 0 {
		w.routines.project = b.Routine("project_velocities", func() {
			b.Set(w.placing, sym.Expr{})
			w.Projector.Factor()
			w.Projector.Solve(nil, func(_ int, c coords.Constraint) sym.Expr { return c.Velocity }, penalty.Thorough)
			v := e.Velocity[:len(e.Position)]
			b.Assign(v, stencil.Moved(v, sym.Const(1), w.Projector.X))
		})
	}
	b.Invoke(w.routines.project)
}

// Reassemble closes the working positions, and then the given velocities, which
// must not be the working ones, and finds the accelerations. It sets the status on failure.
func (w *Writer) Reassemble(velocity []sym.Expr) {
	b := w.Builder
	b.Set(w.starting, sym.Expr{})
	b.Invoke(w.routines.place)
	b.Assign(w.Equations.Velocity, velocity)
	w.projectVelocities()
	b.Invoke(w.routines.accelerate)
}
