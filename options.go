package mbs

import (
	"cmp"
	"fmt"

	"mbs/coords"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/engine"
	"mbs/internal/method"
	"mbs/linalg"
	"mbs/model/mechanism"
)

// Options choose how a model is simulated. Whatever is left zero comes from the
// model's simulation section, and failing that from the default given here.
type Options struct {
	// Step is the time step in s. The default is 1 ms.
	Step float64
	// Coordinates defaults to [coords.Natural].
	Coordinates coords.Coordinates
	// Formulation defaults to [formulation.Index3], or to [formulation.Index1]
	// for an explicit integrator.
	Formulation formulation.Formulation
	// Integrator defaults to [integrator.Trapezoidal], or to [integrator.TRBDF2]
	// for a model whose components have states.
	Integrator integrator.Integrator
	// Solver defaults to [linalg.Auto].
	Solver linalg.Solver
	Engine Engine
	// Threads is the number of threads that share the step of a large model. The
	// default is one. Results do not depend on it.
	Threads int

	// Tolerance ends a step's Newton iteration when its last change is below this
	// share of the size of the bodies. By default the iteration ends when the
	// error left is well below the integrator's own.
	Tolerance float64
	// MaxIterations caps those iterations, for real time. A step that reaches the
	// cap is accepted unless it is far off, and is counted in [Stats]. The default is 25,
	// or 200 if forces depend on the motion.
	MaxIterations int
	// Penalty is the weight of a constraint over the mass that it may have to hold.
	// It follows the step and the size of the mechanism. The default is 2e4.
	Penalty float64
}

// Engine says how the step program is run.
type Engine int

// The engines.
const (
	// Auto is Native where that can run, and else Portable.
	Auto Engine = iota
	// Native is machine code, for amd64 and arm64.
	Native
	// Portable is an interpreter in plain Go.
	Portable
)

// String returns "auto", "native" or "portable".
func (e Engine) String() string {
	switch e {
	case Auto:
		return "auto"
	case Native:
		return "native"
	case Portable:
		return "portable"
	}
	return fmt.Sprintf("Engine(%d)", int(e))
}

const (
	defaultStep    = 1e-3
	mostIterations = 1_000_000
	mostThreads    = 1024
)

// complete fills in what was left zero, and checks the rest.
func (o Options) complete(m *mechanism.Mechanism) (Options, error) {
	file, step := m.Simulation, defaultStep
	for _, x := range m.Samples {
		step = min(step, x.Seconds)
	}
	o.Step = cmp.Or(o.Step, file.Step, step)
	if err := core.CheckStep(o.Step); err != nil {
		return o, err
	}
	for _, x := range m.Samples {
		if o.Step > x.Seconds*(1+1e-9) {
			return o, fmt.Errorf("%s: a step of %g s would skip samples, whose period is %g s; take a step no longer than that", x.Source, o.Step, x.Seconds)
		}
	}
	switch {
	case o.Engine < Auto || o.Engine > Portable:
		return o, fmt.Errorf("unknown engine %d; use mbs.Auto, mbs.Native or mbs.Portable", int(o.Engine))
	case o.Threads < 0 || o.Threads > mostThreads:
		return o, fmt.Errorf("the number of threads is %d; it must lie between 0 and %d", o.Threads, mostThreads)
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return o, fmt.Errorf("the tolerance is %g; it must lie between 0 and 1", o.Tolerance)
	case o.MaxIterations < 0 || o.MaxIterations > mostIterations:
		return o, fmt.Errorf("the cap on iterations is %d; it must lie between 0 and %d", o.MaxIterations, mostIterations)
	case o.Penalty != 0 && !(o.Penalty >= 1 && o.Penalty <= 1e14):
		return o, fmt.Errorf("the penalty is %g; it is a ratio of masses, and must lie between 1 and 1e14", o.Penalty)
	}
	named, err := method.Parse(method.Names{
		Coords: file.Coords, Formulation: file.Formulation, Integrator: file.Integrator, Solver: file.Solver, Rho: file.Rho,
	}, o.Threads)
	if err != nil {
		return o, err
	}
	o.Coordinates = cmp.Or(o.Coordinates, named.Coordinates, coords.Coordinates(coords.Natural{}))
	o.Integrator = cmp.Or(o.Integrator, named.Integrator, integrator.Integrator(integrator.Trapezoidal{}))
	o.Solver = cmp.Or(o.Solver, named.Solver, linalg.Solver(linalg.Auto{Threads: o.Threads}))
	if explicit(o.Integrator) {
		named.Formulation = formulation.Index1{}
	}
	o.Formulation = cmp.Or(o.Formulation, named.Formulation, formulation.Formulation(formulation.Index3{}))
	return o, nil
}

func explicit(rule integrator.Integrator) bool {
	tableau, _ := rule.Tableau()
	for i := range tableau.Stages {
		if own, _ := tableau.Own(i); own == 0 {
			return true
		}
	}
	return false
}

func (o Options) source() core.Source {
	return core.Source{
		Coordinates: o.Coordinates,
		Method: compile.Method{
			Step: o.Step, Formulation: o.Formulation, Integrator: o.Integrator, Solver: o.Solver,
			Tolerance: o.Tolerance, MaxIterations: o.MaxIterations, Penalty: o.Penalty,
		},
		Engine: engine.Options{Kind: [...]engine.Kind{engine.Auto, engine.Native, engine.Portable}[o.Engine], Threads: o.Threads},
	}
}
