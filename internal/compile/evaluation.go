package compile

import (
	"math"
	"slices"

	"mbs/coords"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/sym"
)

// The entries of an evaluation. They read a trial point, and take parameters,
// inputs and counts of turns from the state. Only the last two change the state.
const (
	EvaluateMass          = "evaluate_mass"
	EvaluateForces        = "evaluate_forces"
	EvaluateConstraints   = "evaluate_constraints"
	EvaluateRates         = "evaluate_rates"
	EvaluateBias          = "evaluate_bias"
	EvaluateJacobian      = "evaluate_jacobian"
	EvaluateAccelerations = "evaluate_accelerations" // followed by the multipliers
	ProjectPositions      = "project_positions"
	ProjectVelocities     = "project_velocities_alone"
	// Accept makes the trial point the state. It is Refused if turns could be miscounted.
	Accept = "accept"
	// Settle gives the state its accelerations and multipliers, and starts the integrator's memory anew.
	Settle = "settle"
)

// longestMove is the most, in rad, that a body may turn between accepted points.
// A joint between two such bodies then turns by less than π.
const longestMove = math.Pi / 2

// Evaluation holds the exposed variables of an evaluation. Each list is a run of adjacent slots.
type Evaluation struct {
	Time               sym.Expr
	Position, Velocity []sym.Expr
	// Result begins with what the last entry found.
	Result []sym.Expr
}

// WriteEvaluation writes the entries that let the host integrate the equations itself.
func (w *Writer) WriteEvaluation() Evaluation {
	b, g, e := w.Builder, w.Builder.Graph(), w.Equations
	var jacobian []sym.Expr
	for _, c := range e.Constraints {
		for _, term := range c.Row {
			jacobian = append(jacobian, term.Value)
		}
	}
	at := Evaluation{
		Time: g.Variable("trial_time"), Position: g.Variables("trial_q", len(e.Position)), Velocity: g.Variables("trial_v", len(e.Velocity)),
		Result: g.Variables("result", max(len(e.Mass), len(jacobian), len(e.Velocity)+len(e.Constraints))),
	}
	b.Expose(slices.Concat([]sym.Expr{at.Time}, at.Position, at.Velocity, at.Result)...)
	entry := func(name string, results func() []sym.Expr) {
		b.Entry(name, func() {
			w.loadTrial(at)
			values := results()
			b.Assign(at.Result[:len(values)], values)
		})
	}
	residuals := func(part func(coords.Constraint) sym.Expr) []sym.Expr {
		return stencil.Each(len(e.Constraints), func(i int) sym.Expr { return part(e.Constraints[i]) })
	}
	entry(EvaluateMass, func() []sym.Expr { return stencil.Each(len(e.Mass), func(i int) sym.Expr { return e.Mass[i].Value }) })
	entry(EvaluateJacobian, func() []sym.Expr { return jacobian })
	entry(EvaluateConstraints, func() []sym.Expr { return residuals(func(c coords.Constraint) sym.Expr { return c.Position }) })
	entry(EvaluateRates, func() []sym.Expr { return residuals(func(c coords.Constraint) sym.Expr { return c.Velocity }) })
	entry(EvaluateBias, func() []sym.Expr { return residuals(func(c coords.Constraint) sym.Expr { return c.Bias }) })
	entry(EvaluateForces, func() []sym.Expr {
		penalty.Call(b, e)
		return e.Force
	})
	entry(EvaluateAccelerations, func() []sym.Expr {
		w.Accelerate()
		return slices.Concat(e.Acceleration, w.Multiplier)
	})
	entry(ProjectPositions, func() []sym.Expr {
		b.Invoke(w.routines.place)
		return e.Position
	})
	entry(ProjectVelocities, func() []sym.Expr {
		w.projectVelocities()
		return e.Velocity
	})
	b.Entry(Accept, func() { w.accept(at) })
	b.Entry(Settle, w.settle)
	return at
}

func (w *Writer) loadTrial(at Evaluation) {
	b, e := w.Builder, w.Equations
	b.Set(w.State.Status, sym.Expr{})
	w.Load()
	w.moveTo(at.Time.Sub(w.State.Time))
	b.Set(e.Mechanism.Time, at.Time)
	b.Assign(e.Position, at.Position)
	b.Assign(e.Velocity, at.Velocity)
}

// accept judges the move by the rates of turning at both of its ends.
func (w *Writer) accept(at Evaluation) {
	b, e, s := w.Builder, w.Equations, &w.State
	tau := at.Time.Sub(s.Time)
	fastest, turning := b.Graph().Variable("turning"), sym.Expr{}
	if len(e.Discrete) > 0 {
		turning = stencil.Largest(stencil.Each(len(e.Turning), func(i int) sym.Expr { return sym.Abs(e.Turning[i]) }))
	}
	w.Load()
	b.Set(fastest, turning)
	w.loadTrial(at)
	// A vector's largest component may be only 1/√3 of its length.
	w.failUnless(sym.LessEqual(sym.Max(fastest, turning).Mul(sym.Abs(tau)), sym.Const(longestMove/math.Sqrt(3))), Refused)
	w.WhenFine(func() {
		w.CountTurns()
		w.sample(func() {})
		w.StorePose()
		w.storeTime(tau)
		b.Assign([]sym.Expr{s.Time, s.Carry, s.Steps}, []sym.Expr{at.Time, {}, s.Steps.Add(sym.Const(1))})
	})
}

func (w *Writer) settle() {
	b, s := w.Builder, &w.State
	b.Set(s.Status, sym.Expr{})
	w.Load()
	w.Accelerate()
	w.WhenFine(func() {
		w.StoreForces()
		b.Assign(s.Memory, w.Equations.Acceleration[:len(s.Memory)])
	})
}
