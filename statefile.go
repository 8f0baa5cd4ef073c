package mbs

import (
	"errors"

	"mbs/internal/statefile"
)

// MarshalBinary returns the state as bytes, with a version, a fingerprint of the
// model and a checksum. [Simulator.Save] is quicker within one process.
func (s *Simulator) MarshalBinary() ([]byte, error) { return s.AppendBinary(nil) }

// AppendBinary appends the bytes of [Simulator.MarshalBinary] to dst.
func (s *Simulator) AppendBinary(dst []byte) ([]byte, error) {
	return statefile.Append(dst, s.core().System(), s.core().State())
}

// UnmarshalBinary gives the simulator a state that [Simulator.MarshalBinary] wrote,
// with its time, step size, parameters and inputs. The model, its coordinates,
// formulation and integrator must be the same; the process, release, solver and
// engine need not. With all of them the same, the motion repeats bit for bit.
//
// It refuses damaged data and the state of another model, and then changes nothing.
func (s *Simulator) UnmarshalBinary(data []byte) error {
	if s.core().System() == nil {
		return errors.New("a state holds no model; load it into a simulator that New has made")
	}
	state, err := statefile.Parse(data, s.core().System())
	if err != nil {
		return err
	}
	s.core().SetState(state)
	s.core().Defer(nil)
	return nil
}
