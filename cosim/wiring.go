package cosim

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strings"

	"mbs/internal/core"
	"mbs/internal/suggest"
)

const (
	mostParts = 10_000
	// mostSamples bounds the memory for past outputs, at about 1 GB.
	mostSamples = 1 << 27
)

// signal is an input or an output of a part.
type signal struct {
	part  *part
	index int
}

// directory finds parts and signals by name.
type directory struct {
	parts           []*part
	inputs, outputs map[string]signal
}

func newDirectory(parts []Part) (*directory, error) {
	if len(parts) == 0 || len(parts) > mostParts {
		return nil, fmt.Errorf("the system has %d subsystems; it needs between 1 and %d", len(parts), mostParts)
	}
	d := &directory{inputs: map[string]signal{}, outputs: map[string]signal{}}
	names, owners := map[string]bool{}, map[Subsystem]string{}
	for _, given := range parts {
		if names[given.Name] {
			return nil, fmt.Errorf("two subsystems are named %q", given.Name)
		}
		names[given.Name] = true
		if hasIdentity(given.Subsystem) {
			if owner, ok := owners[given.Subsystem]; ok {
				return nil, fmt.Errorf("%q and %q are the same subsystem; make one for each", owner, given.Name)
			}
			owners[given.Subsystem] = given.Name
		}
		if err := d.add(given); err != nil {
			return nil, fmt.Errorf("subsystem %q: %w", given.Name, err)
		}
	}
	return d, nil
}

// hasIdentity reports whether an equal subsystem must be the very same one.
func hasIdentity(s Subsystem) bool {
	t := reflect.TypeOf(s)
	return t != nil && t.Kind() == reflect.Pointer && t.Elem().Size() > 0
}

func (d *directory) add(given Part) error {
	switch {
	case given.Name == "" || strings.Contains(given.Name, "."):
		return errors.New("it needs a name without dots")
	case given.Subsystem == nil:
		return errors.New("it is nil")
	}
	if own, ok := given.Subsystem.(interface{ StepSize() float64 }); ok && given.Step == 0 {
		given.Step = own.StepSize()
	}
	if err := core.CheckStep(given.Step); err != nil {
		return err
	}
	p := &part{Part: given, grid: newGrid(given.Step)}
	inputs, outputs := given.Subsystem.Signals()
	p.inputs, p.outputs = slices.Clone(inputs), slices.Clone(outputs)
	p.courses, p.handed, p.values = make([]Polynomial, len(inputs)), make([]Polynomial, len(inputs)), make([]float64, len(outputs))
	var defaults []float64
	if own, ok := given.Subsystem.(Defaulter); ok {
		defaults = own.Defaults()
	}
	if defaults != nil && len(defaults) != len(inputs) {
		return fmt.Errorf("it has %d inputs, but %d defaults", len(inputs), len(defaults))
	}
	for i := range p.courses {
		p.courses[i][0] = math.NaN()
		if defaults != nil {
			p.courses[i][0] = defaults[i]
		}
	}
	d.parts = append(d.parts, p)
	return cmp.Or(enter(d.inputs, p, "input", inputs), enter(d.outputs, p, "output", outputs))
}

func enter(signals map[string]signal, p *part, kind string, names []string) error {
	for i, name := range names {
		if _, ok := signals[p.Name+"."+name]; ok {
			return fmt.Errorf("two %ss are named %q", kind, name)
		}
		signals[p.Name+"."+name] = signal{p, i}
	}
	return nil
}

func (d *directory) input(name string) (signal, error) {
	return d.find(name, "input", d.inputs, "output", d.outputs)
}

func (d *directory) output(name string) (signal, error) {
	return d.find(name, "output", d.outputs, "input", d.inputs)
}

func (d *directory) find(name, kind string, signals map[string]signal, otherKind string, others map[string]signal) (signal, error) {
	if s, ok := signals[name]; ok {
		return s, nil
	}
	if _, ok := others[name]; ok {
		return signal{}, fmt.Errorf("%q is an %s, not an %s", name, otherKind, kind)
	}
	owner, rest, dotted := strings.Cut(name, ".")
	if !dotted {
		return signal{}, fmt.Errorf("%q must be written as subsystem.%s", name, kind)
	}
	var names []string
	for _, p := range d.parts {
		if p.Name == owner {
			own := p.outputs
			if kind == "input" {
				own = p.inputs
			}
			return signal{}, fmt.Errorf("subsystem %q has no %s %q%s", owner, kind, rest, suggest.Choices(rest, own))
		}
		names = append(names, p.Name)
	}
	return signal{}, fmt.Errorf("unknown subsystem %q%s", owner, suggest.Choices(owner, names))
}

// wire gives every input its connection, constant or default.
func (d *directory) wire(connections []Connection, constants map[string]float64) error {
	fed := map[signal]string{}
	for _, c := range connections {
		if err := d.connect(c, fed); err != nil {
			return fmt.Errorf("connection from %q to %q: %w", c.From, c.To, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		to, err := d.input(name)
		switch {
		case err != nil:
			return fmt.Errorf("constant %q: %w", name, err)
		case fed[to] != "":
			return fmt.Errorf("constant %q: the input is also connected to %q; remove one of the two", name, fed[to])
		case !finite(constants[name]):
			return fmt.Errorf("constant %q cannot be %g", name, constants[name])
		}
		to.part.courses[to.index][0] = constants[name]
	}
	for _, p := range d.parts {
		for i, name := range p.inputs {
			if !finite(p.courses[i][0]) {
				return fmt.Errorf("input %q has no default; connect it, or give it a constant", p.Name+"."+name)
			}
		}
	}
	return nil
}

func (d *directory) connect(c Connection, fed map[signal]string) error {
	from, err := d.output(c.From)
	if err != nil {
		return err
	}
	to, err := d.input(c.To)
	switch {
	case err != nil:
		return err
	case fed[to] != "":
		return fmt.Errorf("the input is already connected to %q; it can have only one source", fed[to])
	case c.Order < 0 || c.Order > mostOrder:
		return fmt.Errorf("the order is %d; it must lie between 0 and %d", c.Order, mostOrder)
	}
	fed[to] = c.From
	span := from.part.grid.position(to.part.Step)
	to.part.links = append(to.part.links, link{
		source: from.part, output: from.index, input: to.index, order: c.Order,
		smooth: c.Smooth && span > 1, span: span, stride: int64(max(1, min(math.Round(span), mostSamples))),
	})
	if guess := &to.part.courses[to.index][0]; !finite(*guess) {
		*guess = 0
	}
	return nil
}

// reserve makes room for every sample that may still be read.
//
// No part leads another by more than the sum of the distinct steps, or two of the longest.
// A polynomial looks back over four steps at most, from a source that lags by as much again.
func (d *directory) reserve() error {
	byStep := func(a, b *part) int { return cmp.Compare(a.Step, b.Step) }
	sorted := slices.SortedStableFunc(slices.Values(d.parts), byStep)
	fastest, slowest := sorted[0], sorted[len(sorted)-1]
	span := (mostOrder + 4) * slowest.Step
	for _, p := range slices.CompactFunc(sorted, func(a, b *part) bool { return a.Step == b.Step }) {
		span += p.Step
	}
	total, depths := 0.0, make([]int, len(d.parts))
	for i, p := range d.parts {
		depths[i] = 1 << bits.Len(uint(min(span/p.Step+4, mostSamples)))
		if total += float64(depths[i]) * float64(max(1, len(p.outputs)+len(p.meters))); total > mostSamples {
			return fmt.Errorf("the steps of %q (%g s) and %q (%g s) need more than %d past samples; bring them closer, or drop outputs",
				fastest.Name, fastest.Step, slowest.Name, slowest.Step, mostSamples)
		}
	}
	for i, p := range d.parts {
		for range p.outputs {
			p.history = append(p.history, make(history, depths[i]))
		}
		for _, m := range p.meters {
			m.work = make(history, depths[i])
		}
	}
	return nil
}
