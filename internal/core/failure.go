package core

import (
	"fmt"
	"math"
	"slices"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/model/mechanism"
	"mbs/sym"
)

// Error is a failure of the simulation, which left the state as it was.
type Error struct {
	// Time is that of the state, in s.
	Time float64
	// Culprit is the part of the model most likely at fault.
	Culprit mechanism.Source
	// Reason says what went wrong with it, and what to try.
	Reason string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: at t = %.9g s, %s", e.Culprit, e.Time, e.Reason)
}

const notFinite = "its value is not finite; look for a division by zero, or a root or logarithm of a negative number"

// Explain returns the error for the status that an entry left in a memory of the
// system's program. It is slow, and does not change memory.
func (s *System) Explain(memory []float64, entry int) error {
	at := &s.layout.Places
	failure := &Error{Time: memory[at.Time], Culprit: mechanism.Source{Kind: "model", Name: s.layout.Name}}
	status := int(memory[at.Status])
	if status == compile.Refused {
		guard := s.layout.Guards[int(memory[at.Culprit])]
		return fmt.Errorf("%s: with these parameters, %s", guard.Source, guard.Reason)
	}
	s.explaining.Lock()
	defer s.explaining.Unlock()
	if s.equations == nil {
		var err error
		if s.equations, err = s.source.Equations(); err != nil {
			return err
		}
	}
	if status == compile.Diverged {
		s.explainStep(failure, memory)
		s.suspectHolds(failure, memory)
		s.suspectAlignment(failure)
		return failure
	}
	switch entry {
	case s.entries.Reset, s.entries.Revise, s.entries.Close, s.entries.Drift:
	default:
		entry = s.entries.Refresh
	}
	stuck := s.insist(memory, entry)
	s.explainAssembly(failure, s.probe(stuck, 0), status, stuck[at.Fresh] != 0)
	s.suspectAlignment(failure)
	return failure
}

// insist returns the memory that entries leave if they store whatever they reach.
func (s *System) insist(memory []float64, entries ...int) []float64 {
	machine := s.code.NewMachine()
	copy(machine.Memory(), memory)
	machine.Memory()[s.layout.Insist] = 1
	for _, entry := range entries {
		machine.Run(entry)
	}
	return machine.Memory()
}

// suspect keeps the part with the highest score. NaN beats any number.
type suspect struct {
	source mechanism.Source
	score  float64
}

func (s *suspect) consider(source mechanism.Source, score float64) {
	if !math.IsNaN(s.score) && !(math.Abs(score) <= s.score) {
		s.source, s.score = source, math.Abs(score)
	}
}

// worst returns the constraint with the largest residual. A conflict spreads over
// all the equations that take part, so the user's own come first.
func (s *System) worst(value func(sym.Expr) float64, starting bool, residual func(coords.Constraint) sym.Expr) suspect {
	e := s.equations
	var all, own suspect
	for i, c := range e.Constraints {
		all.consider(c.Source, value(c.Relative(residual(c))))
		if i >= len(e.Constraints)-s.ownConstraints() {
			own.consider(c.Source, value(c.Relative(residual(c))))
		}
	}
	for _, c := range e.Initial {
		if starting && (residual(c) == c.Position || !c.Holonomic) {
			own.consider(c.Source, 2*value(c.Relative(residual(c))))
		}
	}
	if !(own.score <= 1e-9*all.score) && own.score != 0 {
		return own
	}
	return all
}

// ownConstraints counts the user's constraints, which come last.
func (s *System) ownConstraints() int {
	return len(s.equations.Mechanism.Constraints) - s.source.Holds.Len()
}

func positionOf(c coords.Constraint) sym.Expr { return c.Position }
func velocityOf(c coords.Constraint) sym.Expr { return c.Velocity }

func prescribedSpeedOf(c coords.Constraint) sym.Expr {
	if c.Holonomic || c.Drift.IsZero() {
		return sym.Expr{}
	}
	return c.Velocity
}

func (s *System) explainAssembly(failure *Error, value func(sym.Expr) float64, status int, starting bool) {
	switch status {
	case compile.Unassembled:
		failure.blame(s.worst(value, starting, positionOf),
			"no pose within reach satisfies it; it contradicts the joints or another condition, or asks for more than the mechanism can do")
	case compile.Contradicts:
		failure.blame(s.worst(value, starting, velocityOf),
			"no velocities satisfy it; it contradicts the joints, a constraint or another initial condition")
	default:
		if s.blameRoot(failure, value) {
			return
		}
		if culprit := s.notFinite(value); culprit.score != 0 {
			failure.blame(culprit, notFinite)
			return
		}
		failure.Reason = "the accelerations are not finite; a freedom may have no inertia in this pose"
	}
}

func (e *Error) blame(culprit suspect, reason string) {
	if e.Reason = reason; culprit.score != 0 {
		e.Culprit = culprit.source
	}
}

// blameRoot finds nonlinear equations that had no solution, though all they were given is finite.
func (s *System) blameRoot(failure *Error, value func(sym.Expr) float64) bool {
	e := s.equations
	lost := func(v sym.Expr) bool { return !Finite(value(v)) }
	var root mechanism.Root
	switch i := slices.IndexFunc(e.Roots, func(r mechanism.Root) bool { return lost(r.Values[0]) }); {
	case slices.ContainsFunc(e.Velocity, lost) && len(e.InitialRoots) > 0 && failure.Time == 0:
		root = e.InitialRoots[0]
	case slices.ContainsFunc(e.Velocity, lost) || i < 0:
		return false
	default:
		root = e.Roots[i]
	}
	failure.Culprit = root.Source
	failure.Reason = fmt.Sprintf("no solution for %q was found; there may be none, or it may need a nearer guess", root.Values[0].Name())
	return true
}

// notFinite returns the first force, state or constraint whose value is not finite.
func (s *System) notFinite(value func(sym.Expr) float64) (first suspect) {
	e := s.equations
	check := func(source mechanism.Source, expressions ...sym.Expr) {
		for _, x := range expressions {
			if !Finite(value(x)) {
				first.consider(source, math.NaN())
			}
		}
	}
	for _, state := range e.Mechanism.States {
		check(state.Source, state.Value)
	}
	for _, l := range e.Mechanism.Loads {
		load := l.Value.Map(e.Express)
		check(l.Source, load[:]...)
	}
	for _, state := range e.Mechanism.States {
		check(state.Source, e.Express(state.Rate))
	}
	for _, c := range e.Constraints {
		check(c.Source, c.Position, c.Velocity)
	}
	return first
}

func (s *System) explainStep(failure *Error, memory []float64) {
	e, h := s.equations, memory[s.layout.StepSize]
	ahead := s.probe(memory, h)
	for _, value := range []func(sym.Expr) float64{s.probe(memory, 0), ahead} {
		if culprit := s.notFinite(value); culprit.score != 0 {
			failure.blame(culprit, notFinite)
			return
		}
	}
	var fastest, strongest, runaway suspect
	for i, v := range e.Variables {
		fastest.consider(v.Source, h*ahead(e.Velocity[i])/v.Size)
	}
	for _, l := range e.Mechanism.Loads {
		strongest.consider(l.Source, ahead(e.Express(l.Value.Dot(e.Mechanism.Measures[l.Measure].Rate))))
	}
	for i, c := range e.Constraints {
		strongest.consider(c.Source, memory[s.layout.Multiplier[i]]*ahead(c.Drift))
	}
	for _, state := range e.Mechanism.States {
		runaway.consider(state.Source, h*ahead(e.Express(state.Rate))/(1+math.Abs(ahead(state.Value))))
	}

	drifted := append([]float64(nil), memory...)
	drifted[s.layout.Interval] = h
	stuck := s.insist(drifted, s.entries.Drift, s.entries.Close)
	if s.blameRoot(failure, s.probe(s.insist(drifted, s.entries.Drift), 0)) {
		return
	}
	driver := s.worst(s.probe(stuck, 0), false, positionOf)
	slipping := s.worst(s.probe(stuck, 0), false, prescribedSpeedOf)
	locked := stuck[s.layout.Status] == compile.Unassembled && !math.IsNaN(driver.score)

	const advice = "; try a shorter step, or check its signs and units"
	switch {
	case locked && (s.ownConstraints() > 0 || fastest.score < 0.5):
		failure.blame(driver, "it cannot be met one step on; the mechanism has reached the end of its travel")
	case stuck[s.layout.Status] != compile.Unassembled && slipping.score > 1e-4:
		failure.blame(slipping, "no velocities satisfy it one step on; it contradicts the joints or another constraint")
	case runaway.score > max(0.05, fastest.score), runaway.score > 0 && fastest.score == 0:
		failure.blame(runaway, "the step diverges, as it changes too fast"+advice)
	case strongest.score > 0:
		failure.blame(strongest, "the step diverges, and this is what does the most work"+advice)
	case fastest.score == 0 && s.ownConstraints() > 0:
		failure.blame(s.worst(ahead, false, positionOf), "it jumps further than a step can follow; make it continuous, or try the index-3 formulation")
	default:
		failure.blame(fastest, "the step diverges, and this is what moves fastest; try a shorter step")
	}
}
