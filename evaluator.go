package mbs

import (
	"errors"
	"fmt"
	"slices"

	"mbs/internal/core"
)

// Evaluator evaluates a system's equations on plain slices, for an integrator
// written in ordinary Go:
//
//	M q̈ + Jᵀλ = Q(q, q̇, x, t),   Φ(q, t) = 0,   ẋ = f(q, q̇, x, t)
//
// In its methods q holds the positions, v holds q̇ and then the first-order states
// x, and a holds q̈ and then ẋ. So dq/dt = v[:len(q)] and dv/dt = a. J has a row for
// each constraint, on positions or on velocities; the rows may be dependent.
//
// An evaluator holds a state, which gives it parameters, inputs and the count of
// turns that each angle has made. Evaluate at any trial points near that state,
// and move it along with [Evaluator.Accept] after every step.
//
// Evaluations do not allocate unless they fail, and then leave their arguments as
// they were. A point that is not finite, or gives a result that is not, is a
// *[SimulationError]. An Evaluator is for one goroutine at a time.
type Evaluator struct{ core *core.Evaluator }

// NewEvaluator returns an evaluator in the state at t = 0. The first of a system
// compiles a second program, which later ones share.
func (s *System) NewEvaluator() (*Evaluator, error) {
	e, err := s.core().NewEvaluator()
	if err != nil {
		return nil, err
	}
	return &Evaluator{e}, nil
}

// Sizes returns the lengths of q, of v and a, and of λ.
func (e *Evaluator) Sizes() (positions, velocities, constraints int) {
	return len(e.core.Position), len(e.core.Velocity), len(e.core.Constraints)
}

// Names returns a name for each position and then each state, and for each
// constraint that of the body, joint or equation it comes from. They are for
// people to read, and need not be unique.
func (e *Evaluator) Names() (variables, constraints []string) {
	return slices.Clone(e.core.Variables), slices.Clone(e.core.Constraints)
}

// Load takes a simulator's state, with its parameters and inputs.
func (e *Evaluator) Load(sim *Simulator) error {
	if err := e.owns(sim); err != nil {
		return err
	}
	if err := sim.Err(); err != nil {
		sim.core().Defer(nil)
		return err
	}
	if err := sim.core().Refresh(); err != nil {
		return err
	}
	e.core.SetState(sim.core().State())
	return nil
}

// Point fills q and v from the evaluator's state, and returns its time in s.
func (e *Evaluator) Point(q, v []float64) (t float64, err error) {
	if err := errors.Join(fits("q", q, len(e.core.Position)), fits("v", v, len(e.core.Velocity))); err != nil {
		return 0, err
	}
	l, state := e.core.System.Layout(), e.core.State
	for i, slot := range l.Position {
		q[i] = state[slot]
	}
	for i, slot := range l.Velocity {
		v[i] = state[slot]
	}
	return state[l.Time], nil
}

// Accept makes a point the evaluator's state, as it is, and counts the turns made
// on the way. It fails if a body may have turned by more than about a radian
// since the last state, in a model that uses angles.
func (e *Evaluator) Accept(t float64, q, v []float64) error {
	return e.evaluate(e.core.Entries.Accept, nil, 0, t, q, v)
}

// Store gives a simulator the evaluator's state, with accelerations to match. Its
// outputs then belong to the last accepted point, and it can step on from there.
// Its parameters, inputs and step size become those that were loaded.
func (e *Evaluator) Store(sim *Simulator) error {
	if err := e.owns(sim); err != nil {
		return err
	}
	if err := e.core.Run(e.core.Entries.Settle, e.core.State[e.core.System.Layout().Time], 0); err != nil {
		return err
	}
	sim.core().SetState(e.core.State)
	return nil
}

// MassPattern returns the places of the values of [Evaluator.Mass], each once.
// They lie in the lower triangle of the symmetric M.
func (e *Evaluator) MassPattern() (rows, cols []int) {
	return slices.Clone(e.core.Mass.Rows), slices.Clone(e.core.Mass.Cols)
}

// Mass fills dst with the values of M, which depend on parameters alone. M may be
// singular; it is positive on the motions that the constraints allow.
func (e *Evaluator) Mass(dst []float64) error {
	return e.results(e.core.Entries.Mass, dst, len(e.core.Mass.Rows), e.core.State[e.core.System.Layout().Time])
}

// Forces fills dst with Q, gravity included, and then the rates f of the states.
func (e *Evaluator) Forces(dst []float64, t float64, q, v []float64) error {
	return e.evaluate(e.core.Entries.Forces, dst, len(e.core.Velocity), t, q, v)
}

// Constraints fills dst with Φ, which is zero in the rows of constraints on velocities.
func (e *Evaluator) Constraints(dst []float64, t float64, q []float64) error {
	return e.evaluateAtRest(e.core.Entries.Constraints, dst, len(e.core.Constraints), t, q)
}

// ConstraintRates fills dst with the residuals of the velocities: J q̇ plus what
// depends on time and inputs. For a constraint on positions that is dΦ/dt.
func (e *Evaluator) ConstraintRates(dst []float64, t float64, q, v []float64) error {
	return e.evaluate(e.core.Entries.Rates, dst, len(e.core.Constraints), t, q, v)
}

// ConstraintBias fills dst with b, such that the accelerations must meet J q̈ + b = 0.
func (e *Evaluator) ConstraintBias(dst []float64, t float64, q, v []float64) error {
	return e.evaluate(e.core.Entries.Bias, dst, len(e.core.Constraints), t, q, v)
}

// JacobianPattern returns the places of the values of [Evaluator.Jacobian], each once, row by row.
func (e *Evaluator) JacobianPattern() (rows, cols []int) {
	return slices.Clone(e.core.Jacobian.Rows), slices.Clone(e.core.Jacobian.Cols)
}

// Jacobian fills dst with the values of J. For a constraint on positions, its row is ∂Φ/∂q.
func (e *Evaluator) Jacobian(dst []float64, t float64, q []float64) error {
	return e.evaluateAtRest(e.core.Entries.Jacobian, dst, len(e.core.Jacobian.Rows), t, q)
}

// Accelerations solves M q̈ + Jᵀλ = Q and J q̈ + b = 0, and fills a. It fills
// multipliers with λ unless that is nil. Where rows of J are dependent, λ is one
// of many solutions, and Jᵀλ is unique.
func (e *Evaluator) Accelerations(a, multipliers []float64, t float64, q, v []float64) error {
	if multipliers != nil {
		if err := fits("multipliers", multipliers, len(e.core.Constraints)); err != nil {
			return err
		}
	}
	if err := e.evaluate(e.core.Entries.Accelerations, a, len(e.core.Velocity), t, q, v); err != nil {
		return err
	}
	copy(multipliers, e.core.Result[len(a):])
	return nil
}

// ProjectPositions moves q onto Φ = 0, by the least moves as weighted by M.
func (e *Evaluator) ProjectPositions(t float64, q []float64) error {
	return e.evaluateAtRest(e.core.Entries.ProjectPositions, q, len(q), t, q)
}

// ProjectVelocities changes v to meet the constraints at q, with the least kinetic
// energy in the change. It leaves the states alone.
func (e *Evaluator) ProjectVelocities(t float64, q, v []float64) error {
	return e.evaluate(e.core.Entries.ProjectVelocities, v, len(v), t, q, v)
}

func (e *Evaluator) evaluateAtRest(entry int, dst []float64, count int, t float64, q []float64) error {
	clear(e.core.Velocity)
	return e.evaluate(entry, dst, count, t, q, e.core.Velocity)
}

func (e *Evaluator) evaluate(entry int, dst []float64, count int, t float64, q, v []float64) error {
	if err := errors.Join(fits("q", q, len(e.core.Position)), fits("v", v, len(e.core.Velocity))); err != nil {
		return err
	}
	if !core.Finite(t) || !core.AllFinite(q) || !core.AllFinite(v) {
		return e.core.Failure(t, "the given time, positions or velocities are not finite")
	}
	copy(e.core.Position, q)
	copy(e.core.Velocity, v)
	return e.results(entry, dst, count, t)
}

func (e *Evaluator) results(entry int, dst []float64, count int, t float64) error {
	if err := fits("the result", dst, count); err != nil {
		return err
	}
	if err := e.core.Run(entry, t, count); err != nil {
		return err
	}
	copy(dst, e.core.Result)
	return nil
}

func (e *Evaluator) owns(sim *Simulator) error {
	if sim == nil || sim.core().System() != e.core.System {
		return errors.New("the simulator is not of the evaluator's System")
	}
	return nil
}

func fits(name string, values []float64, length int) error {
	if len(values) != length {
		return fmt.Errorf("%s has %d elements, and needs %d", name, len(values), length)
	}
	return nil
}
