package core

import (
	"fmt"
	"math"
)

// Intervals are shares of the step.
const (
	// sameInstant is an interval that only rounding of the time can explain.
	sameInstant = 1e-9
	// Multipliers have noise that grows as 1/h², so an interval below
	// extrapolated is not integrated, and one below short is fenced by closures.
	extrapolated, short = 1e-3, 0.1
	// mostSteps keeps counts of steps exact in a float64.
	mostSteps = 1e15
)

// The bounds on a step in s, within which its square and that square's inverse are well in range.
const shortestStep, longestStep = 1e-15, 1e9

// CheckStep reports whether h can be a step.
func CheckStep(h float64) error {
	if !(h >= shortestStep && h <= longestStep) {
		return fmt.Errorf("the step is %g s; it must lie between %g and %g", h, shortestStep, float64(longestStep))
	}
	return nil
}

// StepSize returns the step in s.
func (s *Simulator) StepSize() float64 { return s.memory[s.at.StepSize] }

// SetStepSize changes the step to one that [CheckStep] accepts.
func (s *Simulator) SetStepSize(h float64) {
	if h != s.StepSize() {
		s.memory[s.at.StepSize] = h
		s.machine.Run(s.system.entries.Derive)
	}
}

// equalSteps divides the time from now to t into steps no longer than h. It fails
// if t is out of reach, or too near for a step and yet not now.
func equalSteps(now, t, h float64) (steps, size float64, ok bool) {
	interval := t - now
	slack := max(sameInstant*h, 4*(math.Nextafter(math.Abs(t), math.Inf(1))-math.Abs(t)))
	switch {
	case math.Abs(interval) <= slack:
		return 0, h, true
	case !(interval >= short*h && interval <= mostSteps*h):
		return 0, h, false
	}
	steps = math.Ceil((interval - slack) / h)
	if math.Abs(steps*h-interval) > slack {
		h = interval / steps
	}
	return steps, h, true
}

// StepTo advances to time t in equal steps no longer than the step size.
func (s *Simulator) StepTo(t float64) error {
	h, interval := s.StepSize(), t-s.Time()
	var err error
	switch steps, size, ok := equalSteps(s.Time(), t, h); {
	case ok:
		s.SetStepSize(size)
		for ; steps > 0 && err == nil; steps-- {
			err = s.Step()
		}
	case !(interval > 0 && interval < short*h):
		return fmt.Errorf("cannot step from t = %g s to t = %g s: the time must lie ahead, within %g steps", s.Time(), t, mostSteps)
	case interval < extrapolated*h:
		s.memory[s.at.Interval] = interval
		err = s.run(s.system.entries.Drift)
	default:
		err = s.attempt(func() error { return s.shortStep(interval) })
	}
	s.SetStepSize(h)
	if err == nil && t != s.Time() {
		s.memory[s.at.Time], s.memory[s.at.Carry], s.known = t, 0, 0
	}
	return err
}

func (s *Simulator) shortStep(interval float64) error {
	if err := s.run(s.system.entries.Close); err != nil {
		return err
	}
	s.SetStepSize(interval)
	if err := s.Step(); err != nil {
		return err
	}
	return s.run(s.system.entries.Close)
}
