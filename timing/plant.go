package timing

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"mbs"
	"mbs/cosim"
	"mbs/internal/suggest"
)

// PlantOptions describe how a plant is run.
type PlantOptions struct {
	// Name is the group of the tracks of its signals. It defaults to "plant", with a number if that is taken.
	Name string
	// Step is the interval of the regular steps, at which the outputs are traced. It defaults to a simulator's
	// or a subsystem's own step size, or else 1 ms. A transfer function needs no steps, and by default takes none.
	Step time.Duration
}

// Plant is a continuous system whose inputs are held between changes. A sample or a change between two
// regular steps splits that step at its exact instant.
type Plant struct {
	world           *World
	name            string
	dynamics        dynamics
	inputs, outputs []string
	u, y            []float64
	origin, time    time.Duration // the world's, at the plant's start and at its state
	stale           bool          // y has yet to follow u
	tracks          []*Track      // of the outputs
	traced          []Sample      // the last on each
}

// dynamics advances by d to the plant's own time t with the inputs u, and stores the outputs in y.
type dynamics func(t, d time.Duration, u, y []float64) error

// NewMechanism adds a simulator as a plant, in its present state. Nothing else may step it or set its inputs.
func (w *World) NewMechanism(options PlantOptions, sim *mbs.Simulator) *Plant {
	return w.NewPlant(options, cosim.FromSimulator(sim))
}

// NewPlant adds a subsystem, whose time 0 is now. Its inputs start at their defaults, or 0. The world does not close it.
func (w *World) NewPlant(options PlantOptions, system cosim.Subsystem) *Plant {
	if system == nil {
		p := w.newPlant(options, nil, nil, nil)
		p.fail(errors.New("it has no system"))
		return p
	}
	if s, ok := system.(interface{ StepSize() float64 }); ok && options.Step == 0 && s.StepSize() > 0 {
		options.Step = max(nanoseconds(s.StepSize()*1e9-0.499), 1) // rounded down, or each would take two steps
	}
	options.Step = cmp.Or(options.Step, time.Millisecond)
	inputs, outputs := system.Signals()
	held := make([]cosim.Polynomial, len(inputs))
	p := w.newPlant(options, inputs, outputs, func(t, _ time.Duration, u, y []float64) error {
		for i, value := range u {
			held[i] = cosim.Polynomial{value}
		}
		return system.Advance(float64(t)/1e9, held, y)
	})
	if d, ok := system.(cosim.Defaulter); ok {
		for i, value := range d.Defaults() {
			if i < len(p.u) && finite(value) {
				p.u[i] = value
			}
		}
	}
	return p
}

func (w *World) newPlant(options PlantOptions, inputs, outputs []string, f dynamics) *Plant {
	p := &Plant{
		world: w, name: w.NewGroup("plant", options.Name), dynamics: f, inputs: inputs, outputs: outputs,
		u: make([]float64, len(inputs)), y: make([]float64, len(outputs)), origin: w.now, time: w.now, stale: true,
	}
	for _, name := range outputs {
		p.tracks, p.traced = append(p.tracks, w.Track(p.name, name)), append(p.traced, Sample{Time: -1})
	}
	if options.Step < 0 {
		p.fail(fmt.Errorf("the step is %v, but cannot be negative", options.Step))
	} else if options.Step > 0 {
		var step *Alarm
		step = w.NewAlarm(func() {
			p.update()
			step.Set(later(w.now, options.Step))
		})
		step.passive = true
		step.Set(w.now)
	}
	return p
}

func (p *Plant) fail(err error) { p.world.failf("at %v: plant %q: %w", p.world.now, p.name, err) }

// update brings the state and the outputs to the present.
func (p *Plant) update() {
	now := p.world.Now()
	if p.world.err != nil || now == p.time && !p.stale {
		return
	}
	if err := p.dynamics(now-p.origin, now-p.time, p.u, p.y); err != nil {
		p.fail(err)
	}
	p.time, p.stale = now, false
	for i, y := range p.y {
		if !finite(y) {
			p.fail(fmt.Errorf("output %q is %g; the loop may be unstable", p.outputs[i], y))
			p.y[i] = 0
		} else if s := (Sample{now, y}); p.world.err == nil && s != p.traced[i] {
			p.traced[i] = s
			p.tracks[i].Value(y)
		}
	}
}

func (p *Plant) find(kind string, names []string, name string) int {
	i := slices.Index(names, name)
	if i < 0 {
		p.fail(fmt.Errorf("unknown %s %q%s", kind, name, suggest.Choices(name, names)))
	}
	return i
}

// Output returns a function that samples an output at the world's present time.
func (p *Plant) Output(name string) func() float64 {
	i := p.find("output", p.outputs, name)
	if i < 0 {
		return func() float64 { return 0 }
	}
	return func() float64 {
		p.update()
		return p.y[i]
	}
}

// Input returns a function that holds an input at a value from the world's present time on.
// Its track has the input's name, after "input " if an output has that name too.
func (p *Plant) Input(name string) func(float64) {
	i := p.find("input", p.inputs, name)
	if i < 0 {
		return func(float64) {}
	}
	if slices.Contains(p.outputs, name) {
		name = "input " + name
	}
	track := p.world.Track(p.name, name)
	track.follow(func() float64 { return p.u[i] })
	return func(value float64) {
		if !finite(value) {
			p.fail(fmt.Errorf("input %q was set to %g", p.inputs[i], value))
			return
		}
		if p.time != p.world.Now() {
			p.update()
		}
		track.note()
		p.u[i], p.stale = value, p.stale || value != p.u[i]
		track.note()
	}
}
