package main

import (
	"errors"
	"runtime"

	"mbs"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/internal/sample"
	"mbs/model"
)

// A contender is an engine or a method.
type contender struct {
	name string
	// tuned holds a peer's best settings, by the name of the problem in peers/settings.json.
	tuned map[string]heat
	// entrant runs the others, at any step.
	entrant entrant
	// mostLoops is the largest four-bar that a peer is given.
	mostLoops int
}

// ours returns our defaults, and then the other options that searches try. The last is of fourth order.
func ours() []*contender {
	with := func(name string, options mbs.Options) *contender {
		return &contender{name: "mbs " + name, entrant: inProcess(simulated(options))}
	}
	return []*contender{
		with("trapezoidal", mbs.Options{}),
		with("genalpha", mbs.Options{Integrator: integrator.GeneralizedAlpha{Rho: integrator.DefaultRho}}),
		with("index1", mbs.Options{Formulation: formulation.Index1{}}),
		with("rk4", mbs.Options{Integrator: integrator.RungeKutta4{}}),
	}
}

// registered holds the user's own Go code.
var registered []*contender

// register adds a method to the work-precision plot. Call it from the init
// function of a new file in this folder, with [simulated] or a stepper of your own.
func register(name string, open func(trial) (stepper, error)) {
	registered = append(registered, &contender{name: name, entrant: inProcess(open)})
}

func inProcess(open func(trial) (stepper, error)) entrant {
	return func(t trial) result {
		s, err := open(t)
		if err != nil {
			return failed(err)
		}
		return measure(s, t)
	}
}

// Model returns the trial's mechanism, with the outputs x, y and energy.
func (t trial) Model() *model.Model {
	if t.Chain {
		return sample.Chain(t.N)
	}
	return sample.FourBar(t.N)
}

// simulated returns steppers that are simulators with the given options.
func simulated(options mbs.Options) func(trial) (stepper, error) {
	return simulatedFrom(trial.Model, options)
}

// simulatedFrom compiles only when the mechanism is not that of the last trial.
func simulatedFrom(build func(trial) *model.Model, options mbs.Options) func(trial) (stepper, error) {
	var s simulator
	var last trial
	return func(t trial) (_ stepper, err error) {
		if s.Simulator == nil || t.Chain != last.Chain || t.N != last.N {
			if s, err = newSimulator(build(t), options); err != nil {
				return nil, err
			}
			last = t
		}
		return s, s.SetStepSize(t.Step())
	}
}

type simulator struct {
	*mbs.Simulator
	x, y, energy mbs.Output
}

func newSimulator(m *model.Model, options mbs.Options) (simulator, error) {
	sim, err := mbs.New(m, options)
	if err != nil {
		return simulator{}, err
	}
	x, errX := sim.Output("x")
	y, errY := sim.Output("y")
	energy, errEnergy := sim.Output("energy")
	runtime.GC() // or the compiler's garbage would be collected during a timed pass
	return simulator{sim, x, y, energy}, errors.Join(errX, errY, errEnergy)
}

func (s simulator) Sample() (x, y, energy float64, err error) {
	return s.x.Value(), s.y.Value(), s.energy.Value(), s.Err()
}
