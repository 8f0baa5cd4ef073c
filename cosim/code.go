package cosim

import (
	"errors"
	"fmt"
	"slices"
)

// FromFunc makes a subsystem of a function that advances from t by h seconds and stores
// the outputs at t + h. The function keeps its own state. While the start is sought it is
// called with h = 0, perhaps several times, and must then leave that state alone.
func FromFunc(inputs, outputs []string, step func(t, h float64, inputs []Polynomial, outputs []float64) error) Subsystem {
	if step == nil {
		return nil
	}
	return &function{inputs: slices.Clone(inputs), outputs: slices.Clone(outputs), step: step}
}

type function struct {
	inputs, outputs []string
	step            func(t, h float64, inputs []Polynomial, outputs []float64) error
	time            float64
}

func (f *function) Signals() (inputs, outputs []string) { return f.inputs, f.outputs }

func (f *function) Advance(t float64, inputs []Polynomial, outputs []float64) error {
	if err := checkCall(f.time, t, len(f.inputs), len(f.outputs), inputs, outputs); err != nil {
		return err
	}
	if err := f.step(f.time, t-f.time, inputs, outputs); err != nil {
		return err
	}
	f.time = t
	return nil
}

// ODE is a subsystem given by equations, for the states x, the inputs u and the outputs y:
//
//	ẋ = Rates(t, x, u),  y = Output(t, x, u)
type ODE struct {
	Inputs, Outputs []string
	// Initial is x at t = 0. It is empty for a plain function of time and inputs.
	Initial []float64
	// Rates stores ẋ in dst.
	Rates func(dst []float64, t float64, x, u []float64)
	// Output stores y in dst. If it is nil, the outputs are the leading states.
	Output func(dst []float64, t float64, x, u []float64)
	// Step is the longest step in s of the integrator. Zero means one step for each exchange.
	Step float64
}

// FromODE makes a subsystem that integrates with the classical Runge-Kutta rule of order 4.
func FromODE(ode ODE) Subsystem {
	vector := func() []float64 { return slices.Clone(ode.Initial) }
	r := &rungeKutta{ODE: ode, x: vector(), trial: vector(), rate: vector(), sum: vector(), u: make([]float64, len(ode.Inputs))}
	r.function = function{inputs: slices.Clone(ode.Inputs), outputs: slices.Clone(ode.Outputs), step: r.advance}
	return r
}

type rungeKutta struct {
	ODE
	function
	x, trial, rate, sum, u []float64
}

func (r *rungeKutta) StepSize() float64 { return r.Step }

func (r *rungeKutta) advance(t, interval float64, inputs []Polynomial, outputs []float64) error {
	switch {
	case r.Rates == nil && len(r.x) > 0:
		return errors.New("the ODE has states, but no Rates")
	case r.Output == nil && len(outputs) > len(r.x):
		return fmt.Errorf("the ODE has %d outputs and %d states; give it an Output", len(outputs), len(r.x))
	case !(r.Step >= 0):
		return fmt.Errorf("the ODE's step is %g s; it must be zero or positive", r.Step)
	}
	if interval > 0 && len(r.x) > 0 {
		steps := int64(1)
		if r.Step > 0 {
			steps = stepsWithin(interval, r.Step, t+interval)
		}
		h := interval / float64(steps)
		for k := range steps {
			r.integrate(t, float64(k)*h, h, inputs)
		}
	}
	if r.Output == nil {
		copy(outputs, r.x)
		return nil
	}
	r.read(inputs, interval)
	r.Output(outputs, t+interval, r.x, r.u)
	return nil
}

func (r *rungeKutta) read(inputs []Polynomial, τ float64) {
	for i := range inputs {
		p := &inputs[i]
		r.u[i] = p[0] + τ*(p[1]+τ*(p[2]+τ*p[3]))
	}
}

// integrate takes one step of h, from τ seconds after t.
func (r *rungeKutta) integrate(t, τ, h float64, inputs []Polynomial) {
	nodes, weights := [...]float64{0, 0.5, 0.5, 1, 0}, [...]float64{1, 2, 2, 1}
	copy(r.trial, r.x)
	clear(r.sum)
	for stage, weight := range weights {
		r.read(inputs, τ+nodes[stage]*h)
		r.Rates(r.rate, t+τ+nodes[stage]*h, r.trial, r.u)
		for i, rate := range r.rate {
			r.sum[i] += weight * rate
			r.trial[i] = r.x[i] + nodes[stage+1]*h*rate
		}
	}
	for i, sum := range r.sum {
		r.x[i] += h / 6 * sum
	}
}
