// Package filter writes a model's Kalman filter as entries of a program, which the
// library runs and the code generators print.
//
// The estimate is a simulation's state. The filter keeps the covariance
// P = U D Uᵀ of that state's error, in independent coordinates; see [Quantity].
// A host runs
//
//	once:         derive, reset, [Reset]
//	each step:    step (or [Euler] if the program has it), [Predict]
//	each sample:  fill [Readings], [Correct], and then if there are [Program.Moves],
//	              make them, derive, [Settle]
//	when wanted:  [Estimate], or the entries of the outputs
//
// Each entry sets the status. One that fails changes neither state nor covariance,
// except that a host must undo Correct and the moves if Settle fails.
package filter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mbs/coords"
	"mbs/internal/chart"
	"mbs/internal/core"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/program"
	"mbs/sym"
)

// The entries.
const (
	// Reset gives the covariance its first value, and zeroes the biases.
	Reset = "filter_reset"
	// Euler is the step of the discrete filter.
	Euler = "filter_euler"
	// Predict carries the covariance over the step just taken, or over the interval slot if that is positive.
	Predict = "filter_predict"
	// Correct takes in the readings. Unless there are moves, it ends with Settle.
	Correct = "filter_correct"
	// Update is Predict and Correct in one, which share their solutions. Only the
	// library has it, for filters that are small enough to gain by it.
	Update = "filter_update"
	// Settle puts the state at [Target].
	Settle = "filter_settle"
	// Estimate fills [Estimates] and [Deviations].
	Estimate = "filter_estimate"
	// Survey fills [Values] and [Slopes]. Only the library has it.
	Survey = "filter_survey"
	// Sense fills [Expected] at the state. Only the unscented filter has it.
	Sense = "filter_sense"
)

// The ports. Matrices are by rows, and n counts the quantities.
const (
	// Readings has an element for each sensor: NaN if it has no sample.
	Readings = "readings"
	// Innovations are what Correct found the readings to be off by, in standard
	// deviations, or zero for those missing. Used is 1 where it took the reading.
	Innovations, Used = "innovations", "used"
	// Estimates and Deviations have an element for each quantity.
	Estimates, Deviations = "estimates", "deviations"
	// Upper holds U above its diagonal, by columns, and Diagonal holds D. Together
	// with Biases they are the filter's memory.
	Upper, Diagonal, Biases = "covariance_upper", "covariance_diagonal", "biases"
	// Target holds the corrected quantities, and Correction the error that was found.
	Target, Correction = "target", "correction"
	// Transition is the n × n matrix F of the last Predict.
	Transition = "transition"
	// Values holds the quantities and then [Program.Outputs]. Slopes has their derivatives by the error.
	Values, Slopes = "values", "slopes"
	// The unscented filter's host gives Predict the 2n + 1 sigma points less their
	// mean, centre last. It gives Correct the mean readings, their regression on the
	// error, and the variance that this leaves.
	Spread, Expected, Regression, Scatter = "spread", "expected", "regression", "scatter"
)

// Limits on a filter, whose code grows with the cube of its quantities.
const (
	MostQuantities = 60
	MostSensors    = 200
)

// Kind says what a quantity is.
type Kind int

// The kinds, in the order of a filter's quantities.
const (
	Position Kind = iota
	Speed
	State
	Parameter
	Input
	// Force acts along a speed. Its error is the acceleration that it would cause.
	Force
	Bias
)

// Quantity is one number that a filter estimates.
type Quantity struct {
	Name string
	Kind Kind
	// Index is among the system's parameters or inputs, or among the sensors.
	Index int
	// Deviation is that of the first guess, and Drift what it gains in a second.
	Deviation, Drift float64
	Min, Max         float64
}

// Move is a copy that the host makes, as programs cannot change parameters.
type Move struct{ From, To program.Slot }

// Program is a compiled filter. It is immutable.
type Program struct {
	*chart.Program
	Settings
	// System has the model's inputs and outputs, and after them the filter's own.
	System     *core.System
	Quantities []Quantity
	// Outputs names the model's own outputs.
	Outputs []string
	Moves   []Move
}

// Compile returns the filter that a system's model describes. A standalone program
// also has the entries of a simulator, and so can be printed.
func Compile(base *core.System, standalone bool) (*Program, error) {
	source := base.Source()
	settings, err := readSettings(source.Model)
	if err != nil {
		return nil, err
	}
	if standalone && settings.Type == Unscented {
		return nil, errors.New(where(source.Model.Filter.Position, "filter") + ": the unscented filter runs in the library alone; choose the type exact")
	}
	p, m := &Program{Settings: settings, Outputs: base.Layout().OutputNames}, source.Model.Clone()
	if err := addSensors(m, sensorOutput); err != nil {
		return nil, err
	}
	// While coordinates are chosen, a factor of t keeps the sensors from being among them.
	for i := len(source.Model.Outputs); i < len(m.Outputs); i++ {
		m.Outputs[i].Value = "t*(" + m.Outputs[i].Value + ")"
	}
	if _, err := chart.WithJoints(m, m.Filter.Coordinates...); err != nil {
		return nil, err
	}
	if p.System, err = recompile(source, m); err != nil {
		return nil, err
	}
	choice, err := chart.Choose(p.System, p.System.Initial(), m.Filter.Coordinates...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", where(m.Filter.Position, "filter"), err)
	}
	// Joints that were not chosen need not count their turns in every step.
	m = source.Model.Clone()
	if err := errors.Join(addSensors(m, sensorOutput), declare(m, p.System, choice)); err != nil {
		return nil, err
	}
	if p.Type == Forces {
		for i := range choice.Speeds {
			m.Input(forceInput(i), "0")
		}
		source.Coordinates = pushed{source.Coordinates, choice}
	}
	if p.System, err = recompile(source, m); err != nil {
		return nil, err
	}
	if err := p.list(m, choice); err != nil {
		return nil, err
	}
	p.Program, err = chart.Compile(p.System, choice, "filter", func(a *chart.Author) error { return write(a, p, choice, standalone) })
	if err != nil {
		return nil, err
	}
	target := p.Ports[slices.IndexFunc(p.Ports, func(port chart.Port) bool { return port.Name == Target })]
	for i, q := range p.Quantities {
		if q.Kind == Parameter {
			p.Moves = append(p.Moves, Move{target.Start + program.Slot(i), p.Layout().Parameters[q.Index]})
		}
	}
	return p, nil
}

// declare gives m the outputs of a system that a choice uses.
func declare(m *model.Model, system *core.System, choice chart.Choice) error {
	known := system.Layout().OutputNames
	_, err := chart.Declare(m, slices.DeleteFunc(slices.Concat(choice.Positions, choice.Speeds), func(name string) bool {
		return !slices.Contains(known, name)
	})...)
	return err
}

func recompile(source core.Source, m *model.Model) (*core.System, error) {
	resolved, err := mechanism.Resolve(m)
	if err != nil {
		return nil, err
	}
	return core.Compile(core.Source{Model: m, Coordinates: source.Coordinates, Method: source.Method, Engine: source.Engine}, resolved)
}

func forceInput(i int) string { return fmt.Sprintf("estimated_force_%d", i) }

// pushed adds the estimated forces to the equations.
type pushed struct {
	coords.Coordinates
	choice chart.Choice
}

func (p pushed) Derive(m *mechanism.Mechanism) (*coords.Equations, error) {
	e, err := p.Coordinates.Derive(m)
	if err != nil {
		return nil, err
	}
	forces := make([]sym.Expr, len(p.choice.Speeds))
	for i := range forces {
		forces[i] = m.Inputs[slices.IndexFunc(m.Inputs, func(u mechanism.Input) bool { return u.Name == forceInput(i) })].Value
	}
	return e, chart.Push(e, p.choice, forces)
}

// where starts a message with a position, if there is one.
func where(position, what string) string {
	if position == "" {
		return what
	}
	return position + ": " + what
}

func byKind(a, b Quantity) int { return cmp.Compare(a.Kind, b.Kind) }
