package core

import (
	"fmt"
	"slices"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/internal/mobility"
	"mbs/model/mechanism"
	"mbs/program"
)

// Compile compiles and assembles a mechanism, which was resolved from source's
// model. If it turns out to have freedoms or parameters that must be held,
// or loops that can be straightened, it compiles again.
func Compile(source Source, m *mechanism.Mechanism) (*System, error) {
	e, err := source.Coordinates.Derive(m)
	if err != nil {
		return nil, err
	}
	s, err := assemble(source, e)
	if err != nil {
		return nil, err
	}
	err = s.study(e)
	if straight, equations := s.straightened(); straight != nil {
		s, e, m, source = straight, equations, equations.Mechanism, straight.source
	} else if err != nil {
		return nil, err
	}
	if source.Holds = s.mobility.Holds; !source.Holds.Empty() {
		if e, err = source.Equations(); err != nil {
			return nil, err
		}
		report := s.mobility
		if s, err = assemble(source, e); err != nil {
			return nil, err
		}
		s.mobility = report
	}
	if s.initial[s.layout.Status] != compile.Fine {
		return nil, s.Explain(s.initial, s.entries.Reset)
	}
	if s.mobility.Singular() {
		s.mobility.JudgeStart(e, Probe(e, s.layout, s.initial, 0))
	}
	s.warnings, s.simulation = slices.Concat(m.Warnings, s.mobility.Warnings()), m.Simulation
	return s, nil
}

// assemble builds a system whose initial memory is as far as assembly gets.
func assemble(source Source, e *coords.Equations) (*System, error) {
	s, err := build(source, e, (*compile.Writer).WriteEntries)
	if err != nil {
		return nil, err
	}
	machine := s.code.NewMachine()
	s.initial = machine.Memory()
	machine.Run(s.entries.Derive)
	s.initial[s.layout.Insist] = 1
	machine.Run(s.entries.Reset)
	s.initial[s.layout.Insist] = 0
	return s, nil
}

// straightened returns the system with its misaligned loops mended, or nil if not all can be.
func (s *System) straightened() (*System, *coords.Equations) {
	source := s.source
	if source.Straightening = s.mobility.Straightening; source.Straightening.Empty() {
		return nil, nil
	}
	e, err := source.Equations()
	if err != nil {
		return nil, nil
	}
	straight, err := assemble(source, e)
	if err != nil || straight.study(e) != nil || len(straight.mobility.Misaligned) > 0 || straight.mobility.Freedom == 0 {
		return nil, nil
	}
	return straight, e
}

// study analyses the initial pose. Velocities and accelerations may have failed,
// as a freedom without inertia makes them do.
func (s *System) study(e *coords.Equations) error {
	status := s.initial[s.layout.Status]
	if status == compile.Refused || e.Rigid.Placement == nil ||
		slices.ContainsFunc(s.layout.Position, func(q program.Slot) bool { return !Finite(s.initial[q]) }) {
		return nil
	}
	report, err := mobility.Analyze(e, Probe(e, s.layout, s.initial, 0))
	if s.mobility = report; status == compile.Unassembled {
		s.mobility.Holds = mobility.Holds{}
		return nil
	}
	return err
}

// suspectAlignment puts a misaligned joint first in a failure that it may have caused.
func (s *System) suspectAlignment(failure *Error) {
	if len(s.mobility.Misaligned) > 0 {
		first := s.mobility.Misaligned[0]
		failure.Culprit, failure.Reason = first.Source, fmt.Sprintf("%s. That may be the cause of this: %s: %s", first.Reason, failure.Culprit, failure.Reason)
	}
}

// suspectHolds mentions the fastest held body when a body runs away. A hold is fixed
// in its body, and fails if the freedom without inertia turns away from it.
func (s *System) suspectHolds(failure *Error, memory []float64) {
	e := s.equations
	first := len(e.Constraints) - len(e.Mechanism.Constraints)
	var fastest suspect
	for _, hold := range e.Constraints[first : first+s.source.Holds.Len()] {
		for _, t := range hold.Row {
			fastest.consider(hold.Source, memory[s.layout.Velocity[t.Index]]/e.Variables[t.Index].Size)
		}
	}
	if failure.Culprit.Kind == "body" && fastest.score > 0 {
		failure.Reason += fmt.Sprintf(", or give body %q the inertia that it lacks", fastest.source.Name)
	}
}
