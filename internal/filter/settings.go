package filter

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"mbs/internal/chart"
	"mbs/internal/suggest"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/sym"
)

// The types of filter.
const (
	Exact     = "exact"
	Plain     = "error"
	Forces    = "force"
	Discrete  = "discrete"
	Unscented = "unscented"
)

// Types lists the types, the default first.
var Types = []string{Exact, Plain, Forces, Discrete, Unscented}

// Settings are the numbers in a model's sensors, unknowns and filter.
type Settings struct {
	Type    string
	Sensors []Sensor

	deviation, noise, drift, gate float64
	unknowns, biases              []Quantity
}

// Sensor describes a sensor. Wrap is zero if its readings do not start over.
type Sensor struct {
	Name        string
	Noise, Wrap float64
}

// The bounds of a standard deviation, within which its square is well in range.
const least, most = 1e-15, 1e15

// request asks for the value of an expression of parameters.
type request struct {
	position, what string
	text           model.Expr
	least, most    float64
	to             *float64
}

func readSettings(m *model.Model) (Settings, error) {
	f := m.Filter
	s := Settings{
		Type: cmp.Or(f.Type, Exact), Sensors: make([]Sensor, len(m.Sensors)), deviation: 0.1, noise: 1, drift: 1,
		unknowns: make([]Quantity, len(m.Unknowns)), biases: make([]Quantity, len(m.Sensors)),
	}
	switch {
	case !slices.Contains(Types, s.Type):
		return s, fmt.Errorf("%s: unknown type %q%s", where(f.Position, "filter"), s.Type, suggest.Choices(s.Type, Types))
	case len(m.Sensors) == 0:
		return s, errors.New(where(m.Position, "the model has no sensors; a filter needs at least one"))
	case len(m.Sensors) > MostSensors:
		return s, errors.New(where(m.Position, fmt.Sprintf("the model has %d sensors, over the limit of %d", len(m.Sensors), MostSensors)))
	case s.Type == Forces:
		s.noise = 0
	}
	requests := []request{
		{f.Position, "filter: deviation", f.Deviation, least, most, &s.deviation}, {f.Position, "filter: noise", f.Noise, 0, most, &s.noise},
		{f.Position, "filter: drift", f.Drift, 0, most, &s.drift}, {f.Position, "filter: gate", f.Gate, 1, most, &s.gate},
	}
	ask := func(kind string, label model.Label, key string, text model.Expr, least float64, to *float64) {
		requests = append(requests, request{label.Position, fmt.Sprintf("%s %q: %s", kind, label.Name, key), text, least, most, to})
	}
	for i, sensor := range m.Sensors {
		switch at := source("sensor", sensor.Label); {
		case sensor.Noise == "":
			return s, fmt.Errorf("%s: give its noise, as the standard deviation of one reading", at)
		case sensor.Bias.Drift != "" && sensor.Bias.Deviation == "":
			return s, fmt.Errorf("%s: give the deviation of its bias too", at)
		case slices.ContainsFunc(m.Sensors[:i], func(other model.Sensor) bool { return other.Name == sensor.Name }):
			return s, fmt.Errorf("%s: another sensor has this name", at)
		}
		s.Sensors[i].Name, s.biases[i] = sensor.Name, unbounded(sensor.Name+".bias", Bias, i, 0, 0)
		ask("sensor", sensor.Label, "noise", sensor.Noise, least, &s.Sensors[i].Noise)
		ask("sensor", sensor.Label, "wrap", sensor.Wrap, least, &s.Sensors[i].Wrap)
		ask("sensor", sensor.Label, "bias: deviation", sensor.Bias.Deviation, least, &s.biases[i].Deviation)
		ask("sensor", sensor.Label, "bias: drift", sensor.Bias.Drift, 0, &s.biases[i].Drift)
	}
	for i, u := range m.Unknowns {
		q := &s.unknowns[i]
		*q = unbounded(u.Name, Parameter, 0, 0, 0)
		ask("unknown", u.Label, "deviation", u.Deviation, least, &q.Deviation)
		ask("unknown", u.Label, "drift", u.Drift, 0, &q.Drift)
		ask("unknown", u.Label, "min", u.Min, -most, &q.Min)
		ask("unknown", u.Label, "max", u.Max, -most, &q.Max)
	}
	err := evaluate(m, slices.DeleteFunc(requests, func(r request) bool { return r.text == "" }))
	s.biases = slices.DeleteFunc(s.biases, func(q Quantity) bool { return q.Deviation == 0 })
	return s, err
}

func unbounded(name string, kind Kind, index int, deviation, drift float64) Quantity {
	return Quantity{name, kind, index, deviation, drift, math.Inf(-1), math.Inf(1)}
}

// evaluate has the resolver read the requests, as outputs of a copy of the model.
func evaluate(m *model.Model, requests []request) error {
	m = m.Clone()
	name := func(i int) string { return "setting " + strconv.Itoa(i) }
	for i, r := range requests {
		m.Output(name(i), r.text).Position = r.position
	}
	resolved, err := mechanism.Resolve(m)
	if err != nil {
		text := err.Error()
		for i, r := range requests {
			text = strings.Replace(text, fmt.Sprintf("output %q", name(i)), r.what, 1)
		}
		return errors.New(text)
	}
	values := map[sym.Expr]float64{}
	for _, p := range resolved.Parameters {
		values[p.Symbol] = p.Value
	}
	value := sym.Evaluation(func(v sym.Expr) float64 { return values[v] })
	varies := sym.Dependence(func(v sym.Expr) bool { _, parameter := values[v]; return !parameter })
	for i, r := range requests {
		k := slices.IndexFunc(resolved.Outputs, func(o mechanism.Output) bool { return o.Name == name(i) })
		if k < 0 || varies(resolved.Outputs[k].Value) {
			return fmt.Errorf("%s: it must be one number, which may depend on parameters alone", where(r.position, r.what))
		}
		if *r.to = value(resolved.Outputs[k].Value); !(*r.to >= r.least && *r.to <= r.most) {
			return fmt.Errorf("%s: it is %g, and must lie between %g and %g", where(r.position, r.what), *r.to, r.least, r.most)
		}
	}
	return nil
}

// list finds the quantities.
func (p *Program) list(m *model.Model, choice chart.Choice) error {
	resolved, err := mechanism.Resolve(m)
	if err != nil {
		return err
	}
	for _, s := range m.Sensors {
		if !slices.Contains(p.System.Layout().OutputNames, sensorOutput(s.Name)) {
			return fmt.Errorf("%s: its value is a vector; make a sensor of each component", source("sensor", s.Label))
		}
	}
	for _, name := range choice.Positions {
		p.Quantities = append(p.Quantities, unbounded(name, Position, 0, p.deviation, 0))
	}
	for i, name := range choice.Speeds {
		p.Quantities = append(p.Quantities, unbounded(name, Speed, 0, p.deviation, p.noise))
		if p.Type == Forces {
			if z, ok := strings.CutPrefix(name, "der("); ok {
				name = strings.TrimSuffix(z, ")")
			}
			input := slices.Index(p.System.Layout().InputNames, forceInput(i))
			p.Quantities = append(p.Quantities, unbounded("force("+name+")", Force, input, p.deviation, p.drift))
		}
	}
	for _, state := range resolved.States {
		q := unbounded(state.Name, State, 0, p.deviation, 0)
		if state.Internal {
			q.Deviation = least // its scale is not the user's, and it does start at zero
		}
		p.Quantities = append(p.Quantities, q)
	}
	for i, u := range m.Unknowns {
		if err := p.mark(u, p.unknowns[i]); err != nil {
			return fmt.Errorf("%s: %w", source("unknown", u.Label), err)
		}
	}
	p.Quantities = append(p.Quantities, p.biases...)
	slices.SortStableFunc(p.Quantities, byKind)
	if n := len(p.Quantities); n == 0 {
		return errors.New(where(m.Position, "there is nothing to estimate: the model has no freedom, state, unknown or bias"))
	} else if n > MostQuantities {
		return errors.New(where(m.Position, fmt.Sprintf("the filter would estimate %d quantities, over the limit of %d", n, MostQuantities)))
	}
	return nil
}

// mark adds a parameter or an input to the quantities, or changes one of them.
func (p *Program) mark(u model.Unknown, q Quantity) error {
	l, names := p.System.Layout(), p.Names()
	parameter, input := slices.Index(l.ParameterNames, u.Name), slices.Index(l.InputNames, u.Name)
	var first float64
	switch i := slices.Index(names, u.Name); {
	case q.Min >= q.Max:
		return errors.New("min must be less than max")
	case i >= 0:
		old := &p.Quantities[i]
		if old.Deviation, old.Min, old.Max = cmp.Or(q.Deviation, old.Deviation), q.Min, q.Max; u.Drift != "" {
			old.Drift = q.Drift
		}
		return nil
	case parameter >= 0 && l.Parameter[parameter].Derived:
		return errors.New("it follows from other parameters; mark one of those")
	case parameter >= 0:
		q.Index, first = parameter, p.System.Initial()[l.Parameters[parameter]]
	case input >= 0:
		q.Kind, q.Index, first = Input, input, p.System.Initial()[l.Inputs[input].Value]
	default:
		return fmt.Errorf("no parameter, input, state or coordinate has this name%s", suggest.Choices(u.Name, slices.Concat(l.ParameterNames, l.InputNames, names)))
	}
	if q.Deviation == 0 {
		return errors.New("give its deviation: how far from the truth the model's value may be")
	}
	if first < q.Min || first > q.Max {
		return fmt.Errorf("the model's value, %g, is not between min and max", first)
	}
	p.Quantities = append(p.Quantities, q)
	return nil
}

// Names returns the names of the quantities.
func (p *Program) Names() (names []string) {
	for _, q := range p.Quantities {
		names = append(names, q.Name)
	}
	return names
}
