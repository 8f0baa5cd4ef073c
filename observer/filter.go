// Package observer estimates a mechanism's motion from sensors, with a Kalman
// filter on its own model. The model names the sensors, what else is unknown and
// the type of filter; see docs/observers.md.
//
// Predicting and correcting do not allocate. The covariance is kept in factors, so
// it stays symmetric and positive. A call that fails leaves the filter as it was.
package observer

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"mbs"
	"mbs/internal/chart"
	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/filter"
	"mbs/model"
)

// Filter is a Kalman filter. It is for one goroutine at a time.
type Filter struct {
	program *filter.Program
	// sim holds the estimate, and machine its covariance.
	sim       *core.Simulator
	machine   *chart.Machine
	unscented *unscented

	entries struct{ reset, euler, predict, correct, update, settle, estimate, survey int }
	// fused says that the program has the entry update.
	fused bool
	// These are ports of the machine.
	upper, diagonal, biases, target, correction, transition []float64
	readings, innovations, used, estimates, deviations      []float64
	interval                                                *float64
	// changing lists what a failed call must put back, and backup holds it meanwhile.
	changing, backup [][]float64
}

// New compiles the filter that a model describes. It starts at t = 0, from the
// model's initial conditions.
func New(m *model.Model, options mbs.Options) (*Filter, error) {
	system, err := mbs.Compile(m, options)
	if err != nil {
		return nil, err
	}
	p, err := filter.Compile((*core.System)(system), false)
	if err != nil {
		return nil, err
	}
	machine := p.NewMachine()
	port := machine.Port
	f := &Filter{
		program: p, sim: p.System.NewSimulator(), machine: machine, interval: &machine.Memory()[p.Layout().Interval],
		upper: port(filter.Upper), diagonal: port(filter.Diagonal), biases: port(filter.Biases), target: port(filter.Target),
		correction: port(filter.Correction), transition: port(filter.Transition), readings: port(filter.Readings),
		innovations: port(filter.Innovations), used: port(filter.Used), estimates: port(filter.Estimates), deviations: port(filter.Deviations),
	}
	e := &f.entries
	e.reset, e.predict, e.correct = p.Entry(filter.Reset), p.Entry(filter.Predict), p.Entry(filter.Correct)
	e.settle, e.estimate, e.survey = p.Entry(filter.Settle), p.Entry(filter.Estimate), p.Entry(filter.Survey)
	e.update, f.fused = p.Program.Program().Entry(filter.Update)
	switch p.Type {
	case filter.Discrete:
		e.euler = p.Entry(filter.Euler)
	case filter.Unscented:
		if f.unscented, err = newUnscented(f); err != nil {
			return nil, err
		}
	}
	f.changing = [][]float64{f.sim.State(), f.upper, f.diagonal, f.biases, f.innovations, f.used}
	for _, part := range f.changing {
		f.backup = append(f.backup, slices.Clone(part))
	}
	f.Reset()
	return f, nil
}

// Instrument returns a copy of a model with an output for each sensor, which has
// its name and no noise. A simulation of it can stand in for the real machine.
func Instrument(m *model.Model) (*model.Model, error) {
	if m == nil {
		return nil, errors.New("the model is nil")
	}
	m = m.Clone()
	if err := filter.Instrument(m); err != nil {
		return nil, err
	}
	return m, nil
}

// Simulator returns the simulator whose state is the estimate. Set inputs and read
// outputs there, but leave stepping and resetting to the filter.
func (f *Filter) Simulator() *mbs.Simulator { return (*mbs.Simulator)(f.sim) }

// Time returns the time of the estimate, in s.
func (f *Filter) Time() float64 { return f.sim.Time() }

// Reset returns the filter to what [New] made, parameters and inputs included.
func (f *Filter) Reset() {
	f.sim.SetState(f.program.System.Initial()[:len(f.sim.State())])
	f.sim.Defer(nil)
	clear(f.innovations)
	clear(f.used)
	_ = f.machine.Run(f.entries.reset) // it only stores numbers
}

// Update is [Filter.Predict] and then [Filter.Correct]. If either fails, neither has any effect.
func (f *Filter) Update(readings ...float64) error {
	f.save()
	return f.restoreOn(f.update(readings))
}

func (f *Filter) update(readings []float64) error {
	some, err := f.take(readings)
	if err != nil {
		return err
	}
	if err := f.step(0); err != nil {
		return err
	}
	if some && f.fused {
		return f.weigh(f.entries.update)
	}
	if err := f.run(f.entries.predict); err != nil || !some {
		return err
	}
	return f.weigh(f.entries.correct)
}

// Predict advances the estimate and its covariance by one step.
func (f *Filter) Predict() error {
	f.save()
	return f.restoreOn(f.predict(0))
}

// PredictTo advances to exactly t seconds, in equal steps no longer than the model's.
func (f *Filter) PredictTo(t float64) error {
	f.save()
	return f.restoreOn(f.stepsTo(t, f.predict))
}

// Correct takes in a reading of each sensor, in the model's order, made at the
// present time. NaN stands for a sensor that has none.
func (f *Filter) Correct(readings ...float64) error {
	f.save()
	return f.restoreOn(f.correct(readings))
}

func (f *Filter) save() {
	for i, part := range f.changing {
		copy(f.backup[i], part)
	}
}

func (f *Filter) restoreOn(err error) error {
	if err != nil {
		f.sim.SetState(f.backup[0])
		for i, part := range f.changing {
			copy(part, f.backup[i])
		}
	}
	return err
}

// mostSteps bounds the steps between two samples.
const mostSteps = 100_000_000

// stepsTo calls step with the end of each of the equal steps that lead to t.
func (f *Filter) stepsTo(t float64, step func(end float64) error) error {
	now := f.Time()
	slack := max(1e-6*f.sim.StepSize(), 1e-15*now)
	steps := math.Ceil((t - now - slack) / f.sim.StepSize())
	if !(t-now >= -slack && steps <= mostSteps) {
		return fmt.Errorf("cannot predict from t = %g s to t = %g s: the time must lie ahead, within %d steps", now, t, mostSteps)
	}
	for left := steps - 1; left >= 0; left-- {
		if err := step(t - (t-now)*left/steps); err != nil {
			return err
		}
	}
	return nil
}

func (f *Filter) predict(end float64) error {
	if err := f.step(end); err != nil {
		return err
	}
	return f.run(f.entries.predict)
}

// step moves the estimate by one step, to the time end unless that is zero.
func (f *Filter) step(end float64) (err error) {
	h := f.sim.StepSize()
	if end > 0 {
		h = end - f.Time()
	}
	switch {
	case f.unscented != nil:
		err = f.unscented.step(f.Time() + h)
	case f.program.Type == filter.Discrete:
		usual := f.sim.StepSize()
		f.sim.SetStepSize(h)
		err = f.change(f.entries.euler)
		f.sim.SetStepSize(usual)
	case end > 0:
		err = f.sim.StepTo(end)
	default:
		err = f.sim.Step()
	}
	*f.interval = h
	return err
}

func (f *Filter) correct(readings []float64) error {
	if some, err := f.take(readings); err != nil || !some {
		return err
	}
	return f.weigh(f.entries.correct)
}

// take gives the machine the readings, and reports whether any is not missing.
func (f *Filter) take(readings []float64) (some bool, err error) {
	if len(readings) != len(f.readings) {
		return false, fmt.Errorf("%d readings were given, and the model has %d sensors; give NaN for one that is missing", len(readings), len(f.readings))
	}
	for i, y := range readings {
		if math.Abs(y) > 1e38 {
			return false, fmt.Errorf("sensor %q reads %g; give NaN for a reading that is missing", f.program.Sensors[i].Name, y)
		}
		f.readings[i], some = y, some || !math.IsNaN(y)
	}
	if !some {
		clear(f.innovations)
		clear(f.used)
		clear(f.correction)
	}
	return some, nil
}

// weigh corrects the estimate by an entry that takes in the readings.
func (f *Filter) weigh(entry int) error {
	if f.unscented != nil {
		if err := f.unscented.regress(); err != nil {
			return err
		}
	}
	if err := f.run(entry); err != nil {
		return err
	}
	if len(f.program.Moves) > 0 {
		if err := f.settle(); err != nil {
			return err
		}
	}
	f.sim.SetState(f.machine.State)
	return nil
}

// settle puts the machine's state at the target.
func (f *Filter) settle() error {
	memory, l := f.machine.Memory(), f.program.Layout()
	for _, move := range f.program.Moves {
		memory[move.To] = memory[move.From]
	}
	if len(f.program.Moves) > 0 {
		f.machine.Derive()
	}
	err := f.machine.Run(f.entries.settle)
	if err != nil && memory[l.Status] == compile.Refused {
		guard := l.Guards[int(memory[l.Culprit])]
		return fmt.Errorf("%s: with the parameters estimated at t = %g s, %s; bound the unknowns by min and max, or lessen their deviations",
			guard.Source, f.Time(), guard.Reason)
	}
	return err
}

// run runs an entry on the estimate.
func (f *Filter) run(entry int) error {
	if err := f.machine.Load(f.sim); err != nil {
		return err
	}
	return f.machine.Run(entry)
}

// change runs an entry, and makes the state that it leaves the estimate.
func (f *Filter) change(entry int) error {
	err := f.run(entry)
	if err == nil {
		f.sim.SetState(f.machine.State)
	}
	return err
}
