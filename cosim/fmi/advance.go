package fmi

import (
	"errors"
	"fmt"
	"math"

	"mbs/cosim"
)

const (
	// slack is the share of a step by which two times may differ through rounding.
	slack = 1e-6
	// mostSteps bounds the communication steps of one Advance.
	mostSteps = 1e9
)

// stepper is the part of an FMU that keeps time.
type stepper struct {
	time, step float64
	terminated bool
	// failure ends the use of the instance.
	failure error

	setter, getter transfer
	in, out        []float64
	slopes         *slopes // nil unless the FMU interpolates inputs
}

// slopes is a prepared call of fmi2SetRealInputDerivatives, for orders 1 and 2.
// FMI has no flag for the highest order that an FMU takes, so the third is left to shorter steps.
type slopes struct {
	function  function
	places    []int // among the inputs
	values    []float64
	arguments []uintptr
	// inUse says that some input has had a slope. Until then the call is spared.
	inUse bool
}

func (f *FMU) prepare(inputs, outputs []*variable, step float64) (err error) {
	c := f.instance
	f.step, f.in, f.out = step, make([]float64, len(inputs)), make([]float64, len(outputs))
	if f.setter, err = c.newTransfer("Set", inputs); err != nil {
		return err
	}
	if f.getter, err = c.newTransfer("Get", outputs); err != nil || !f.description.interpolates {
		return err
	}
	var s slopes
	var references []uint32
	var orders []int32
	for place, v := range inputs {
		if v.continuous {
			s.places, s.values = append(s.places, place), append(s.values, 0, 0)
			references, orders = append(references, v.reference, v.reference), append(orders, 1, 2)
		}
	}
	if len(s.places) > 0 {
		s.function = c.function("SetRealInputDerivatives")
		s.arguments = []uintptr{c.handle, pin(c, &references[0]), uintptr(len(references)), pin(c, &orders[0]), pin(c, &s.values[0])}
		f.slopes = &s
	}
	return c.missing
}

// Advance implements [cosim.Subsystem], in equal communication steps no longer than [Options].Step.
//
// An FMU that can interpolate inputs gets their values and first two derivatives at the start of each
// step. Any other gets their means over the step. Discrete inputs get their values at its start.
//
// At t = 0, outputs follow inputs at once. Later, FMI allows no reading between setting and stepping,
// so a call for the present time returns the outputs of the last step.
//
// Once the FMU has failed or terminated, every call returns that error.
func (f *FMU) Advance(t float64, inputs []cosim.Polynomial, outputs []float64) error {
	switch {
	case f.failure != nil:
		return f.failure
	case len(inputs) != len(f.in) || len(outputs) != len(f.out):
		return fmt.Errorf("%s: the FMU has %d inputs and %d outputs, not %d and %d", f.path, len(f.in), len(f.out), len(inputs), len(outputs))
	case !finite(t) || t < f.time:
		return fmt.Errorf("%s: cannot advance from t = %g s to %g s", f.path, f.time, t)
	}
	start := f.time
	if err := f.advance(t, inputs); err != nil {
		if f.time > start { // the caller knows only the start
			err = fmt.Errorf("at t = %.9g s: %w", f.time, err)
		}
		f.failure = fmt.Errorf("%s: %w", f.path, err)
		return f.failure
	}
	copy(outputs, f.out)
	return nil
}

func (f *FMU) advance(t float64, inputs []cosim.Polynomial) error {
	c, start := f.instance, f.time
	if t == start && c.stepping {
		return nil
	}
	if !c.stepping {
		if err := f.apply(inputs, 0, 0); err != nil {
			return err
		}
		if t == start {
			return c.get(f.getter, f.out)
		}
		if err := c.exitInitialization(); err != nil {
			return err
		}
	}
	count, err := f.divide(t - start)
	if err != nil {
		return err
	}
	for k := 1.0; k <= count; k++ {
		end := t
		if k < count {
			end = start + (t-start)*k/count
		}
		if err := f.stepTo(end, start, inputs); err != nil {
			return err
		}
	}
	return c.get(f.getter, f.out)
}

// divide returns the number of communication steps in an interval.
func (f *FMU) divide(interval float64) (float64, error) {
	fixed := !f.description.variableStep
	if f.step == 0 {
		if fixed {
			f.step = interval
		}
		return 1, nil
	}
	count := max(1, math.Ceil(interval/f.step-slack))
	if fixed && math.Abs(interval/f.step-count) > slack {
		return 0, fmt.Errorf("the FMU cannot vary its communication step of %.9g s, and %.9g s is no multiple of it; choose steps and a duration that are", f.step, interval)
	}
	if count > mostSteps {
		return 0, fmt.Errorf("%g s takes more than %g steps of %g s; choose a longer step", interval, mostSteps, f.step)
	}
	return count, nil
}

// stepTo takes one communication step, and goes on if the FMU returns early. The inputs' τ is zero at origin.
func (f *FMU) stepTo(end, origin float64, inputs []cosim.Polynomial) error {
	const mostPauses = 1000 // early returns in a row, each with next to no progress
	near := slack * (end - f.time)
	for pauses := 0; pauses < mostPauses; pauses++ {
		if f.terminated {
			return ErrTerminated
		}
		h := end - f.time
		if !f.description.variableStep && math.Abs(h-f.step) <= slack*f.step {
			h = f.step
		}
		if err := f.apply(inputs, f.time-origin, h); err != nil {
			return err
		}
		reached, terminate, err := f.instance.doStep(f.time, h)
		if err != nil {
			return err
		}
		if f.terminated = terminate; reached >= end-near {
			f.time = end
			return nil
		}
		if reached > f.time+near {
			pauses = 0
		}
		if reached > f.time {
			f.time = reached
		}
	}
	return errors.New("the FMU keeps returning early, without progress")
}

// apply sets the inputs for a step from τ to τ + h.
func (f *FMU) apply(inputs []cosim.Polynomial, τ, h float64) error {
	for i, p := range inputs {
		if f.slopes != nil || !f.setter.variables[i].continuous {
			f.in[i], _, _ = p.At(τ)
			continue
		}
		value, _, acceleration := p.At(τ + h/2)
		f.in[i] = value + acceleration*h*h/24 // the mean of a cubic
	}
	s := f.slopes
	if err := f.instance.set(f.setter, f.in); err != nil || s == nil {
		return err
	}
	for i, place := range s.places {
		_, rate, acceleration := inputs[place].At(τ)
		s.values[2*i], s.values[2*i+1] = rate, acceleration
		s.inUse = s.inUse || rate != 0 || acceleration != 0
	}
	if !s.inUse {
		return nil
	}
	return f.instance.call(s.function, s.arguments...)
}
