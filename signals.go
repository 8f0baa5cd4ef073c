package mbs

import (
	"fmt"

	"mbs/internal/core"
)

// Input is a handle on one input of one simulator.
//
// A change takes effect at once, accelerations included. Before the first step it
// acts as if it had been the input's default. A value that is not finite is
// ignored, and the next step or read fails to say so.
type Input struct {
	sim   *core.Simulator
	index int
}

// Input looks up one of the model's inputs.
func (s *Simulator) Input(name string) (Input, error) {
	i, err := s.core().System().Layout().FindInput(name)
	return Input{s.core(), i}, err
}

// Set holds the input at value.
func (u Input) Set(value float64) { u.sim.SetInput(u.index, value, 0, 0) }

// SetMotion gives the input a value, and a rate and an acceleration that it
// follows until it is set again. An input in a constraint guides a coordinate
// this way, and the constraint's effort is the load it takes.
func (u Input) SetMotion(value, rate, acceleration float64) {
	u.sim.SetInput(u.index, value, rate, acceleration)
}

// Value returns the input's present value.
func (u Input) Value() float64 { return u.sim.Memory()[u.sim.System().Layout().Inputs[u.index].Value] }

// Output is a handle on one output of one simulator.
type Output struct {
	sim   *core.Simulator
	index int
}

// Output looks up one of the model's outputs.
func (s *Simulator) Output(name string) (Output, error) {
	i, err := s.core().System().Layout().FindOutput(name)
	return Output{s.core(), i}, err
}

// Read returns the output for the present time and inputs. It does not allocate,
// and does not alter the motion.
func (y Output) Read() (float64, error) { return y.sim.Output(y.index) }

// Value is like [Output.Read] for use in expressions. If the output cannot be
// computed it returns 0, and leaves the error to [Simulator.Err] and the next step.
func (y Output) Value() float64 {
	value, err := y.Read()
	if err != nil {
		y.sim.Defer(err)
	}
	return value
}

// Err returns the error that [Input.Set] or [Output.Value] has left for the next
// step or read, or nil.
func (s *Simulator) Err() error { return s.core().Deferred() }

// Outputs fills dst with all the outputs, in the model's order.
func (s *Simulator) Outputs(dst []float64) error {
	if count := len(s.core().System().Layout().Output); len(dst) != count {
		return fmt.Errorf("the model has %d outputs, but there is room for %d", count, len(dst))
	}
	for i := range dst {
		var err error
		if dst[i], err = s.core().Output(i); err != nil {
			return err
		}
	}
	return nil
}
