// Package core holds the insides of the root package's System and Simulator, for
// the packages that build on them. A *mbs.System converts to a *[System], and a
// *mbs.Simulator to a *[Simulator].
package core

import (
	"sync"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/internal/engine"
	"mbs/internal/mobility"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/program"
)

// Source is everything that a program is made from.
type Source struct {
	// Model is not to be changed.
	Model       *model.Model
	Coordinates coords.Coordinates
	Method      compile.Method
	Engine      engine.Options
	// Holds keeps still the freedoms that have no inertia. [Compile] finds them.
	Holds mobility.Holds
	// Straightening mends misaligned loops. [Compile] finds it.
	Straightening mobility.Straightening
}

// Equations derives the equations afresh, in a graph of their own.
func (s *Source) Equations() (*coords.Equations, error) {
	m, err := mechanism.Resolve(s.Model)
	if err != nil {
		return nil, err
	}
	s.Straightening.Apply(m)
	s.Holds.Apply(m)
	return s.Coordinates.Derive(m)
}

// System is a compiled model. It does not change once [Compile] has returned.
type System struct {
	source  Source
	program *program.Program
	layout  *compile.Layout
	code    *engine.Code
	entries Entries
	// initial is the memory at t = 0.
	initial    []float64
	warnings   []string
	mobility   mobility.Report
	simulation mechanism.Simulation
	// kept holds what [Once] has made.
	kept sync.Map

	// equations serve to explain failures, and are derived at the first.
	explaining sync.Mutex
	equations  *coords.Equations
}

// Entries holds the numbers of a program's entries.
type Entries struct {
	Derive, Reset, Revise, Refresh, Step, Close, Drift int
	Outputs                                            [compile.Levels]int
}

func build(source Source, e *coords.Equations, write func(*compile.Writer) error) (*System, error) {
	w, err := compile.NewWriter(e, source.Method)
	if err == nil {
		err = write(w)
	}
	if err != nil {
		return nil, err
	}
	s := &System{source: source}
	if s.program, s.layout, err = w.Finish(); err != nil {
		return nil, err
	}
	if s.code, err = engine.Compile(s.program, source.Engine); err != nil {
		return nil, err
	}
	entry := func(name string) int {
		number, _ := s.program.Entry(name)
		return number
	}
	s.entries = Entries{
		Derive: entry(program.Derive), Reset: entry(compile.Reset), Revise: entry(compile.Revise),
		Refresh: entry(compile.Refresh), Step: entry(compile.Step), Close: entry(compile.Close), Drift: entry(compile.Drift),
	}
	for level := range compile.Levels {
		s.entries.Outputs[level] = entry(level.Entry())
	}
	return s, nil
}

// Source returns what the system was made from.
func (s *System) Source() Source { return s.source }

// Program returns the system's program, to be read only.
func (s *System) Program() *program.Program { return s.program }

// Layout returns the layout of the program's memory, to be read only.
func (s *System) Layout() *compile.Layout { return s.layout }

// Code returns the program as the engine runs it.
func (s *System) Code() *engine.Code { return s.code }

// Entries returns the numbers of the program's entries.
func (s *System) Entries() Entries { return s.entries }

// Initial returns the memory of a simulator at t = 0, to be read only.
func (s *System) Initial() []float64 { return s.initial }

// Warnings returns remarks on the model.
func (s *System) Warnings() []string { return s.warnings }

// Simulation returns the model's simulation section.
func (s *System) Simulation() mechanism.Simulation { return s.simulation }

// Mobility returns how the mechanism can move at t = 0, to be read only.
func (s *System) Mobility() *mobility.Report { return &s.mobility }
