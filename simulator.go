package mbs

import (
	"errors"
	"maps"
	"slices"

	"mbs/internal/core"
)

// Simulator is a [System] and one state. It is for one goroutine at a time.
//
// The state holds everything: time, step size, parameters, inputs, positions,
// velocities, accelerations, multipliers and counts of turns.
type Simulator core.Simulator

func (s *Simulator) core() *core.Simulator { return (*core.Simulator)(s) }

// SimulationError is a failure that left the state as it was. Its Time is that of
// the state in s, its Culprit names the part of the model most likely at fault,
// and its Reason says what to try.
type SimulationError = core.Error

// System returns the compiled model.
func (s *Simulator) System() *System { return (*System)(s.core().System()) }

// Time returns the time in s.
func (s *Simulator) Time() float64 { return s.core().Time() }

// Step advances by one step. It does not allocate, and has a bound on its work.
// If it fails, the state is as it was and the error is a *[SimulationError].
func (s *Simulator) Step() error { return s.core().Step() }

// StepTo advances to exactly t seconds, in equal steps no longer than the step
// size. An interval below a thousandth of a step is extrapolated. If a step fails,
// the state is that of the step before.
func (s *Simulator) StepTo(t float64) error { return s.core().StepTo(t) }

// StepSize returns the step in s.
func (s *Simulator) StepSize() float64 { return s.core().StepSize() }

// SetStepSize changes the step to h seconds, without compiling.
func (s *Simulator) SetStepSize(h float64) error {
	if err := core.CheckStep(h); err != nil {
		return err
	}
	s.core().SetStepSize(h)
	return nil
}

// Reset returns to t = 0 and to the inputs' defaults. It keeps the parameters and
// the step size.
func (s *Simulator) Reset() error { return s.core().Reset() }

// Parameter returns the value of a parameter.
func (s *Simulator) Parameter(name string) (float64, error) {
	l := s.core().System().Layout()
	i, err := l.FindParameter(name)
	if err != nil {
		return 0, err
	}
	return s.core().Memory()[l.Parameters[i]], nil
}

// SetParameter changes a parameter without compiling, and whatever is derived
// from it follows. Before the first step, the model is assembled anew from its
// drawing. Later, loops close again from the present pose, and velocities change
// by the least that fits. After an error, everything is as it was.
func (s *Simulator) SetParameter(name string, value float64) error {
	i, err := s.core().System().Layout().FindParameter(name)
	if err != nil {
		return err
	}
	return s.core().SetParameters([]int{i}, []float64{value})
}

// SetParameters is like [Simulator.SetParameter] for several at once, of which
// one alone might leave a mechanism that cannot be assembled.
func (s *Simulator) SetParameters(values map[string]float64) error {
	var indices []int
	var numbers []float64
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i, err := s.core().System().Layout().FindParameter(name)
		if err != nil {
			return err
		}
		indices, numbers = append(indices, i), append(numbers, values[name])
	}
	return s.core().SetParameters(indices, numbers)
}

// Stats counts the work done since t = 0.
type Stats struct {
	Steps, Iterations int64
	// Capped counts the steps that were accepted at the cap on iterations.
	Capped int64
}

// Stats returns the work done since t = 0.
func (s *Simulator) Stats() Stats {
	m, l := s.core().Memory(), s.core().System().Layout()
	return Stats{Steps: int64(m[l.Steps]), Iterations: int64(m[l.Iterations]), Capped: int64(m[l.Capped])}
}

// State is a copy of a simulator's state. The zero State is empty.
type State struct {
	system *core.System
	values []float64
}

// Save copies the state into dst. It allocates only if dst has not held a state
// of this size before.
func (s *Simulator) Save(dst *State) {
	dst.system, dst.values = s.core().System(), append(dst.values[:0], s.core().State()...)
}

// Restore returns to a state that a simulator of the same [System] saved. The
// motion from there repeats bit for bit.
func (s *Simulator) Restore(state *State) error {
	if state == nil || state.system != s.core().System() {
		return errors.New("the state was not saved by a simulator of this System")
	}
	s.core().SetState(state.values)
	s.core().Defer(nil)
	return nil
}

// Clone returns an independent simulator in the same state. Inputs and outputs
// must be looked up again on it.
func (s *Simulator) Clone() *Simulator {
	clone := s.core().System().NewSimulator()
	clone.SetState(s.core().State())
	return (*Simulator)(clone)
}
