package core

import (
	"fmt"
	"math"

	"mbs/internal/compile"
	"mbs/internal/engine"
	"mbs/program"
)

// Simulator is a system and one memory.
type Simulator struct {
	system  *System
	machine *engine.Machine
	memory  []float64
	at      *compile.Places[program.Slot]
	// known counts the levels of outputs that belong to the present state.
	known compile.Level
	// backup holds the state while a change may still fail.
	backup []float64
	err    error
}

func (s *System) newSimulator() *Simulator {
	machine := s.code.NewMachine()
	return &Simulator{
		system: s, machine: machine, memory: machine.Memory(), at: &s.layout.Places, backup: make([]float64, s.program.State),
	}
}

// NewSimulator returns a simulator at t = 0.
func (s *System) NewSimulator() *Simulator {
	sim := s.newSimulator()
	copy(sim.memory, s.initial)
	return sim
}

// System returns the simulator's system.
func (s *Simulator) System() *System { return s.system }

// Memory returns the slots, to be read only.
func (s *Simulator) Memory() []float64 { return s.memory }

// State returns the slots that make up the state, to be read only.
func (s *Simulator) State() []float64 { return s.memory[:len(s.backup)] }

// SetState overwrites the state with one of the same system.
func (s *Simulator) SetState(state []float64) {
	s.system.setState(s.machine, state[:len(s.backup)])
	s.known = 0
}

// setState copies a state into a machine, and derives again if its step or parameters differ.
func (s *System) setState(machine *engine.Machine, state []float64) {
	l, memory := s.layout, machine.Memory()
	changed := memory[l.StepSize] != state[l.StepSize]
	for _, slot := range l.Parameters {
		changed = changed || memory[slot] != state[slot]
	}
	copy(memory, state)
	if changed {
		machine.Run(s.entries.Derive)
	}
}

// Time returns the time in s.
func (s *Simulator) Time() float64 { return s.memory[s.at.Time] }

// run runs an entry that may change the state.
func (s *Simulator) run(entry int) error {
	s.known = 0
	s.machine.Run(entry)
	if s.memory[s.at.Status] != compile.Fine {
		return s.system.Explain(s.memory, entry)
	}
	return nil
}

// Step advances by one step.
func (s *Simulator) Step() error {
	if s.err != nil {
		return s.takeErr()
	}
	return s.run(s.system.entries.Step)
}

// Refresh brings the state up to date with the inputs.
func (s *Simulator) Refresh() error {
	if s.memory[s.at.Stale] == 0 {
		return nil
	}
	return s.run(s.system.entries.Refresh)
}

// Reset returns to t = 0 and the inputs' defaults.
func (s *Simulator) Reset() error {
	s.err = nil
	return s.attempt(func() error { return s.run(s.system.entries.Reset) })
}

// attempt makes a change, and undoes it if it fails.
func (s *Simulator) attempt(change func() error) error {
	copy(s.backup, s.memory)
	err := change()
	if err != nil {
		s.SetState(s.backup)
	}
	return err
}

// SetParameters changes parameters, given by their indices, and reassembles.
func (s *Simulator) SetParameters(indices []int, values []float64) error {
	for k, i := range indices {
		if err := s.system.checkParameter(i, values[k]); err != nil {
			return err
		}
	}
	return s.attempt(func() error {
		for k, i := range indices {
			s.memory[s.at.Parameters[i]] = values[k]
		}
		s.machine.Run(s.system.entries.Derive)
		return s.run(s.system.entries.Revise)
	})
}

// checkParameter reports whether a parameter may be set to a value.
func (s *System) checkParameter(i int, value float64) error {
	switch p := &s.layout.Parameter[i]; {
	case p.Derived:
		return fmt.Errorf("%s follows from other parameters; set those, or override it before compiling", p.Source)
	case !Finite(value):
		return fmt.Errorf("%s cannot be %g", p.Source, value)
	}
	return nil
}

func (s *System) inputError(i int, time float64) error {
	return &Error{Time: time, Culprit: s.layout.Input[i], Reason: "it was set to a value that is not finite, which was ignored"}
}

// SetInput sets an input and its derivatives. Values that are not finite are
// ignored, and fail the next step or read.
func (s *Simulator) SetInput(i int, value, rate, acceleration float64) {
	u, m := &s.at.Inputs[i], s.memory
	switch {
	case !Finite(value) || !Finite(rate) || !Finite(acceleration):
		s.err = s.system.inputError(i, s.Time())
	case m[u.Value] != value || m[u.Rate] != rate || m[u.Acceleration] != acceleration:
		m[u.Value], m[u.Rate], m[u.Acceleration], m[s.at.Stale] = value, rate, acceleration, 1
		s.known = 0
	}
}

func (s *Simulator) takeErr() error {
	err := s.err
	s.err = nil
	return err
}

// Output returns an output's value for the present state.
func (s *Simulator) Output(i int) (float64, error) {
	if s.err != nil {
		return 0, s.takeErr()
	}
	output := &s.system.layout.Output[i]
	if s.known <= output.Level {
		if err := s.run(s.system.entries.Outputs[output.Level]); err != nil {
			return 0, err
		}
		s.known = output.Level + 1
	}
	value := s.memory[s.at.Outputs[i]]
	if !Finite(value) {
		return 0, &Error{Time: s.Time(), Culprit: output.Source, Reason: notFinite}
	}
	return value, nil
}

// Defer keeps an error for the next step or read to return.
func (s *Simulator) Defer(err error) { s.err = err }

// Deferred returns the error that the next step or read will return.
func (s *Simulator) Deferred() error { return s.err }

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
