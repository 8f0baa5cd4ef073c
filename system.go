package mbs

import (
	"errors"
	"slices"

	"mbs/internal/core"
	"mbs/internal/engine"
	"mbs/model"
	"mbs/model/mechanism"
)

// System is a compiled and assembled model. It is immutable, and safe for
// concurrent use.
type System core.System

func (s *System) core() *core.System { return (*core.System)(s) }

// Compile checks a model, derives its equations, compiles a time step and
// assembles the mechanism at t = 0. Later changes to m have no effect on the result.
func Compile(m *model.Model, options Options) (*System, error) {
	if m == nil {
		return nil, errors.New("the model is nil")
	}
	resolved, err := mechanism.Resolve(m)
	if err != nil {
		return nil, err
	}
	if options, err = options.complete(resolved); err != nil {
		return nil, err
	}
	source := options.source()
	source.Model = m.Clone()
	system, err := core.Compile(source, resolved)
	return (*System)(system), err
}

// New compiles a model and returns a simulator of it at t = 0.
func New(m *model.Model, options Options) (*Simulator, error) {
	system, err := Compile(m, options)
	if err != nil {
		return nil, err
	}
	return system.NewSimulator(), nil
}

// NewSimulator returns a simulator at t = 0. It compiles nothing.
func (s *System) NewSimulator() *Simulator { return (*Simulator)(s.core().NewSimulator()) }

// Options returns the options in force, with the choices that were left open
// filled in. Engine is the one that runs.
func (s *System) Options() Options {
	source := s.core().Source()
	m := source.Method
	o := Options{
		Step: m.Step, Coordinates: source.Coordinates, Formulation: m.Formulation, Integrator: m.Integrator, Solver: m.Solver,
		Engine: Portable, Threads: source.Engine.Threads, Tolerance: m.Tolerance, MaxIterations: m.MaxIterations, Penalty: m.Penalty,
	}
	if s.core().Code().Kind() == engine.Native {
		o.Engine = Native
	}
	return o
}

// Summary describes a compiled model.
type Summary struct {
	Name string
	// Variables and Constraints count the coordinates and their equations.
	Variables, Constraints int
	// States counts the first-order states.
	States int
	// Freedom is the number of independent velocities at t = 0, without those
	// that have no inertia.
	Freedom int
	// Redundant is the number of equations of joints and constraints that the others imply.
	Redundant int
	// Redundancies names the joints and constraints whose equations those are.
	Redundancies []string
	// Parameters, Inputs and Outputs hold names, in the model's order.
	Parameters, Inputs, Outputs []string
	// Warnings are remarks on the model that do not stop it from running.
	Warnings []string
}

// Summary returns the sizes and names of the model.
func (s *System) Summary() Summary {
	l, mobility := s.core().Layout(), s.core().Mobility()
	return Summary{
		Name: l.Name, Variables: len(l.Position), Constraints: len(l.Multiplier), States: len(l.Velocity) - len(l.Position),
		Freedom: mobility.Freedom, Redundant: mobility.Redundant, Redundancies: slices.Clone(mobility.Redundancies),
		Parameters: slices.Clone(l.ParameterNames), Inputs: slices.Clone(l.InputNames), Outputs: slices.Clone(l.OutputNames),
		Warnings: slices.Clone(s.core().Warnings()),
	}
}
