package cosim

import (
	"errors"
	"fmt"
	"math"

	"mbs"
)

// FromSimulator makes a subsystem of a simulator, with the model's inputs and outputs.
//
// The simulator's present state is the subsystem's at t = 0, and the present values of its
// inputs are their defaults. It steps in equal steps no longer than its step size. Inputs
// carry a rate and an acceleration, so they may guide constraints. Nothing else may step the
// simulator or set its inputs from then on.
func FromSimulator(sim *mbs.Simulator) Subsystem {
	if sim == nil {
		return nil
	}
	summary := sim.System().Summary()
	s := &simulator{sim: sim, inputs: summary.Inputs, outputs: summary.Outputs, origin: sim.Time()}
	for _, name := range s.inputs {
		input, _ := sim.Input(name) // the name is the model's own
		s.guides, s.defaults = append(s.guides, guide{input: input, rate: math.NaN()}), append(s.defaults, input.Value())
	}
	return s
}

type simulator struct {
	sim             *mbs.Simulator
	inputs, outputs []string
	defaults        []float64
	guides          []guide
	// origin is the simulator's own time at t = 0.
	origin, time float64
}

func (s *simulator) Signals() (inputs, outputs []string) { return s.inputs, s.outputs }

func (s *simulator) Defaults() []float64 { return s.defaults }

func (s *simulator) StepSize() float64 { return s.sim.StepSize() }

func (s *simulator) Advance(t float64, inputs []Polynomial, outputs []float64) error {
	if err := checkCall(s.time, t, len(s.inputs), len(s.outputs), inputs, outputs); err != nil {
		return err
	}
	if s.sim.Time() != s.origin+s.time {
		return errors.New("the simulator has failed, or was stepped from elsewhere; each subsystem needs one of its own")
	}
	cubic := false
	for _, p := range inputs {
		cubic = cubic || p[3] != 0
	}
	// A simulator's inputs follow parabolas, so a cubic needs a new one for each step.
	interval, pieces := t-s.time, int64(1)
	if cubic {
		pieces = stepsWithin(interval, s.sim.StepSize(), t)
	}
	h := interval / float64(pieces)
	for k := range pieces {
		for i, p := range inputs {
			// This parabola meets the cubic at the start, the middle and the end.
			value, rate, acceleration := p.At(float64(k) * h)
			s.guides[i].follow(value, rate-p[3]*h*h/2, acceleration+3*p[3]*h, h)
		}
		if err := s.sim.StepTo(s.origin + (t - float64(pieces-1-k)*h)); err != nil {
			return err
		}
	}
	s.time = t
	for i, p := range inputs {
		if p[3] != 0 { // the effort of a guide needs the cubic's own acceleration
			value, rate, acceleration := p.At(interval)
			s.guides[i].follow(value, rate, acceleration, 0)
		}
	}
	return s.sim.Outputs(outputs)
}

// guide is an input, with the motion that it now has.
type guide struct {
	input              mbs.Input
	rate, acceleration float64
}

// follow gives the input a motion for the next h seconds. Any change makes the simulator solve
// for accelerations again, and close its constraints if they use inputs. So a motion that only
// continues the present one, to within rounding, is left alone.
func (g *guide) follow(value, rate, acceleration, h float64) {
	same := func(have, want, change float64) bool {
		return finite(want) && math.Abs(have-want) <= 1e-13*(math.Abs(want)+math.Abs(change))
	}
	if !same(g.input.Value(), value, rate*h) || !same(g.rate, rate, acceleration*h) || !same(g.acceleration, acceleration, 0) {
		g.input.SetMotion(value, rate, acceleration)
		g.rate, g.acceleration = rate, acceleration
	}
	g.rate += h * g.acceleration
}

// stepsWithin counts the equal steps, none longer than h, of an interval that ends at t.
func stepsWithin(interval, h, t float64) int64 {
	return int64(max(1, min(math.Ceil((interval-1e-15*t)/h-1e-9), 1e15)))
}

// checkCall checks the arguments of Advance, for a subsystem that is at now.
func checkCall(now, t float64, inputCount, outputCount int, inputs []Polynomial, outputs []float64) error {
	switch {
	case len(inputs) != inputCount || len(outputs) != outputCount:
		return fmt.Errorf("there are %d inputs and %d outputs, but the call has %d and %d", inputCount, outputCount, len(inputs), len(outputs))
	case !(t >= now && finite(t)):
		return fmt.Errorf("cannot advance from t = %g s to t = %g s: the time must lie ahead", now, t)
	}
	return nil
}
