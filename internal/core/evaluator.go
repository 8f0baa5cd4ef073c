package core

import (
	"fmt"

	"mbs/internal/compile"
	"mbs/internal/engine"
	"mbs/model/mechanism"
	"mbs/program"
	"mbs/sym"
)

// Evaluation is the extension that evaluates a system's equations at trial points.
// It is to be read only.
type Evaluation struct {
	extension *Extension
	// Variables names the positions and then the states. Constraints names the part that each row belongs to.
	Variables, Constraints []string
	// Mass and Jacobian list the places of their values.
	Mass, Jacobian Pattern
	Entries        struct {
		Mass, Forces, Constraints, Rates, Bias, Jacobian, Accelerations int
		ProjectPositions, ProjectVelocities, Accept, Settle             int
	}
	time, position, velocity, result program.Range
}

// Pattern lists places in a matrix.
type Pattern struct{ Rows, Cols []int }

func (p *Pattern) add(row, col int) { p.Rows, p.Cols = append(p.Rows, row), append(p.Cols, col) }

func (s *System) newEvaluation() (*Evaluation, error) {
	v := &Evaluation{}
	var trial compile.Evaluation
	x, err := s.Extend(func(w *compile.Writer) error {
		trial = w.WriteEvaluation()
		e := w.Equations
		for _, q := range e.Position {
			v.Variables = append(v.Variables, q.Name())
		}
		for _, state := range e.Mechanism.States {
			v.Variables = append(v.Variables, state.Name)
		}
		for _, entry := range e.Mass {
			v.Mass.add(entry.Row, entry.Col)
		}
		for i, c := range e.Constraints {
			v.Constraints = append(v.Constraints, c.Source.Name)
			for _, term := range c.Row {
				v.Jacobian.add(i, term.Index)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	span := func(variables ...sym.Expr) program.Range {
		if len(variables) == 0 {
			return program.Range{}
		}
		return program.Range{Start: x.Slots(variables[0])[0], Len: len(variables)}
	}
	v.extension = x
	v.time, v.position, v.velocity, v.result = span(trial.Time), span(trial.Position...), span(trial.Velocity...), span(trial.Result...)
	n := &v.Entries
	n.Mass, n.Forces, n.Jacobian = x.Entry(compile.EvaluateMass), x.Entry(compile.EvaluateForces), x.Entry(compile.EvaluateJacobian)
	n.Constraints, n.Rates, n.Bias = x.Entry(compile.EvaluateConstraints), x.Entry(compile.EvaluateRates), x.Entry(compile.EvaluateBias)
	n.ProjectPositions, n.ProjectVelocities = x.Entry(compile.ProjectPositions), x.Entry(compile.ProjectVelocities)
	n.Accelerations, n.Accept, n.Settle = x.Entry(compile.EvaluateAccelerations), x.Entry(compile.Accept), x.Entry(compile.Settle)
	return v, nil
}

// Evaluator is an evaluation and one memory.
type Evaluator struct {
	*Evaluation
	System  *System
	machine *engine.Machine
	// State and the slices after it are parts of the memory. Position and Velocity hold the trial point.
	State, Position, Velocity, Result []float64
}

// NewEvaluator returns an evaluator at t = 0. The first one compiles the evaluation.
func (s *System) NewEvaluator() (*Evaluator, error) {
	v, err := Once(s, "", s.newEvaluation)
	if err != nil {
		return nil, err
	}
	machine := v.extension.NewMachine(s.initial[:s.program.State])
	part := func(r program.Range) []float64 { return machine.Memory()[r.Start:][:r.Len] }
	return &Evaluator{
		Evaluation: v, System: s, machine: machine,
		State: machine.Memory()[:s.program.State], Position: part(v.position), Velocity: part(v.velocity), Result: part(v.result),
	}, nil
}

// SetState overwrites the state with one of the same system.
func (e *Evaluator) SetState(state []float64) { e.extension.SetState(e.machine, state) }

// Run runs an entry at time t, and checks its status and its first count results.
func (e *Evaluator) Run(entry int, t float64, count int) error {
	memory := e.machine.Memory()
	memory[e.time.Start] = t
	e.machine.Run(entry)
	status := memory[e.extension.Layout().Status]
	switch {
	case status == compile.Unassembled:
		return e.Failure(t, "no pose near the given one meets the constraints; try a shorter step")
	case status == compile.Refused:
		return e.Failure(t, fmt.Sprintf("a body has turned too far since t = %.9g s for its turns to be counted; accept every step, or take shorter ones",
			e.State[e.System.layout.Time]))
	case status != compile.Fine || !AllFinite(e.Result[:count]):
		return e.Failure(t, "the equations are not finite at the given point; look for a division by zero, or try a shorter step")
	}
	return nil
}

// Failure returns an error of the model as a whole.
func (e *Evaluator) Failure(t float64, reason string) error {
	return &Error{Time: t, Culprit: mechanism.Source{Kind: "model", Name: e.System.layout.Name}, Reason: reason}
}

// AllFinite reports whether no value is NaN or infinite.
func AllFinite(values []float64) bool {
	for _, x := range values {
		if !Finite(x) {
			return false
		}
	}
	return true
}
