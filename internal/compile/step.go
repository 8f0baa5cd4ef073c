package compile

import (
	"errors"

	"mbs/formulation"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/sym"
)

// Step writes one step from the state to the state, and sets the status.
func (w *Writer) Step() error {
	b, g, e, s := w.Builder, w.Builder.Graph(), w.Equations, &w.State
	step := &formulation.Step{
		Builder: b, Equations: e, Tableau: w.tableau, Solver: w.Method.Solver, Size: s.StepSize,
		Tolerance: w.Method.Tolerance, MaxIterations: w.Method.MaxIterations, Penalty: w.Method.Penalty, Single: w.Method.Single,
		Before: formulation.State{
			Position: s.Position, Velocity: s.Velocity, Acceleration: s.Acceleration, Memory: s.Memory, Multiplier: s.Multiplier,
		},
		Multiplier: w.Multiplier, Memory: g.Variables("next_memory", len(s.Memory)),
		Iterations: w.Projector.Passes, Capped: g.Variable("step_capped"),
		MoveTo:    func(fraction float64) { w.moveTo(s.StepSize.Scale(fraction)) },
		Projector: w.Projector,
	}
	accepted := 0
	step.Accept = func(sound sym.Expr, finish func()) {
		accepted++
		sound = sound.Mul(penalty.Finite(w.roots()))
		b.Set(s.Status, sym.Select(sound, sym.Expr{}, sym.Const(Diverged)))
		store := func() {
			w.StorePose()
			b.Assign(s.Acceleration, e.Acceleration)
			b.Assign(s.Multiplier, w.Multiplier)
			b.Assign(s.Memory, step.Memory)
			w.storeTime(s.StepSize)
			b.Assign([]sym.Expr{s.Steps, s.Iterations, s.Capped},
				[]sym.Expr{s.Steps.Add(sym.Const(1)), s.Iterations.Add(step.Iterations), s.Capped.Add(step.Capped)})
		}
		w.WhenFine(func() {
			finish()
			w.CountTurns()
			w.flushStates()
			if len(e.Clocks) == 0 {
				store()
				return
			}
			w.sampleAfterStep(step.Memory)
			w.WhenFine(store)
		})
	}
	w.Load()
	b.Assign([]sym.Expr{step.Iterations, step.Capped, w.placing, w.starting}, make([]sym.Expr, 4))
	if err := w.Method.Formulation.Write(step); err != nil {
		return err
	}
	if accepted != 1 {
		return errors.New("formulation " + w.Method.Formulation.Name() + " must call Accept once")
	}
	return nil
}

// flushStates ends the decay of components' states at zero. They would else stay
// subnormal, which some processors handle a hundred times as slowly.
func (w *Writer) flushStates() {
	e, least := w.Equations, 1e-100
	if w.Method.Single {
		least = 1e-30
	}
	var all []sym.Expr
	for i, state := range e.Mechanism.States {
		if state.Network {
			all = append(all, e.Velocity[len(e.Position)+i], e.Acceleration[len(e.Position)+i])
		}
	}
	w.Builder.Assign(all, stencil.Each(len(all), func(i int) sym.Expr {
		return sym.Select(sym.Less(sym.Abs(all[i]), sym.Const(least)), sym.Expr{}, all[i])
	}))
}

func (w *Writer) roots() (values []sym.Expr) {
	for _, root := range w.Equations.Roots {
		values = append(values, root.Values...)
	}
	return values
}

// drift follows the Taylor series over the interval.
func (w *Writer) drift() {
	b, e, s := w.Builder, w.Equations, &w.State
	tau := s.Interval
	w.Load()
	w.moveTo(tau)
	b.Assign(e.Position, stencil.Moved(e.Position, tau, stencil.Moved(e.Velocity, tau.Scale(0.5), e.Acceleration)))
	b.Assign(e.Velocity, stencil.Moved(e.Velocity, tau, e.Acceleration))
	w.CountTurns()
	w.sample(func() {})
	w.Accelerate()
	w.whenKept(func() {
		b.Invoke(w.routines.store)
		w.storeTime(tau)
	})
}

// Accelerate makes the working accelerations and multipliers fit the working
// positions and velocities. It fails the entry if they are not finite.
func (w *Writer) Accelerate() {
	w.Factor()
	w.Builder.Invoke(w.routines.accelerate)
}

// Factor readies the projector for the constraints at the working positions.
func (w *Writer) Factor() {
	w.Builder.Assign([]sym.Expr{w.placing, w.starting}, make([]sym.Expr, 2))
	w.Projector.Factor()
}

func (w *Writer) accelerate() {
	w.Projector.Accelerate(w.Multiplier)
	w.failUnless(penalty.Finite(w.Equations.Velocity, w.Equations.Acceleration, w.roots()), NotFinite)
}
