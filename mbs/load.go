package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mbs"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/internal/method"
	"mbs/internal/robot"
	"mbs/model"
	"mbs/model/yaml"
)

// oneModel checks the arguments of a subcommand that takes a model file.
func oneModel(_ *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("name a model file")
	case len(args) > 1:
		return fmt.Errorf("unexpected %q after the model file; options start with --", args[1])
	}
	return nil
}

// modelFlags are the flags of every subcommand that compiles a model.
type modelFlags struct {
	set                                             settings
	coords, formulation, integrator, solver, engine choice
	step, rho, tolerance, penalty                   number
	threads, maxIterations                          number
	robot                                           robotFlags
}

// addModelFlags gives a subcommand --set and the choices of method.
func addModelFlags(cmd *cobra.Command) *modelFlags {
	f := &modelFlags{
		coords:      oneOf("natural", "mixed"),
		formulation: oneOf("index3", "index1"),
		integrator:  oneOf("trapezoidal", "genalpha", "trbdf2", "rk4"),
		solver:      oneOf("auto", "dense", "sparse", "unrolled"),
		engine:      oneOf("auto", "native", "portable"),
		step:        seconds(),
		rho:         number{placeholder: "R", most: 1},
		tolerance:   number{placeholder: "X", least: 1e-16, most: 0.1},
		penalty:     number{placeholder: "X", least: 1, most: 1e14},
		threads:     count(1024), maxIterations: count(1_000_000),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(&f.step, "step", "time step in s (default: the model's, or 0.001)")
	flags.Var(&f.set, "set", "override a parameter or an input's default; may be repeated")
	flags.Var(&f.coords, "coords", f.coords.list())
	flags.Var(&f.formulation, "formulation", f.formulation.list())
	flags.Var(&f.integrator, "integrator", f.integrator.list())
	flags.Var(&f.rho, "rho", "share of too fast a motion that survives a step of genalpha (default: the model's, or 0.8)")
	flags.Var(&f.solver, "solver", f.solver.list())
	flags.Var(&f.engine, "engine", f.engine.list())
	flags.Var(&f.threads, "threads", "threads that share the step of a large model (default 1)")
	flags.Var(&f.tolerance, "tolerance", "end Newton's iteration at a change below this share of the bodies' size")
	flags.Var(&f.maxIterations, "max-iterations", "cap on the iterations of a step (default 25, or 200 if forces depend on the motion)")
	flags.Var(&f.penalty, "penalty", "weight of a constraint over the mass that it may have to hold")
	f.robot.add(cmd)
	return f
}

// loadedModel is a model file with the flags applied.
type loadedModel struct {
	path string
	// model and options are what system was compiled from.
	model   *model.Model
	options mbs.Options
	system  *mbs.System
}

// loadModel reads a model file, applies the flags and compiles it. Warnings go to
// standard error. Each of edits may change the model first, to add outputs for example.
func loadModel(cmd *cobra.Command, path string, flags *modelFlags, edits ...func(*model.Model) error) (*loadedModel, error) {
	m, err := readModel(cmd, path, flags)
	if err != nil {
		return nil, err
	}
	l := &loadedModel{path: path, model: m}
	if l.options, err = flags.apply(m); err != nil {
		return nil, err
	}
	for _, edit := range edits {
		if err := edit(m); err != nil {
			return nil, err
		}
	}
	if l.system, err = mbs.Compile(m, l.options); err != nil {
		return nil, err
	}
	for _, warning := range l.system.Summary().Warnings {
		// An importer has named such bodies already.
		if !isRobotFile(path) || !strings.Contains(warning, robot.ImpossibleInertia) {
			remark(cmd, "warning: %s", warning)
		}
	}
	if _, damped := l.system.Options().Integrator.(integrator.GeneralizedAlpha); flags.rho.given && !damped {
		remark(cmd, "warning: --rho has no effect without --integrator genalpha")
	}
	return l, nil
}

// readModel reads a model in any of the formats that the command knows.
func readModel(cmd *cobra.Command, path string, flags *modelFlags) (*model.Model, error) {
	if isRobotFile(path) {
		return flags.robot.read(cmd, path)
	}
	if flags.robot != (robotFlags{}) {
		return nil, usagef("--ideal and --floating are for URDF and MJCF files")
	}
	return yaml.Load(path)
}

// apply sets the model's parameters, and returns options with which each flag
// overrides its own key of the simulation section and no other.
func (f *modelFlags) apply(m *model.Model) (mbs.Options, error) {
	options := mbs.Options{
		Step: f.step.value, Threads: int(f.threads.value),
		Engine:    map[string]mbs.Engine{"native": mbs.Native, "portable": mbs.Portable}[f.engine.value],
		Tolerance: f.tolerance.value, MaxIterations: int(f.maxIterations.value), Penalty: f.penalty.value,
	}
	for _, s := range f.set {
		if err := m.Set(s.name, s.value); err != nil {
			return options, usagef("--set: %w", err)
		}
	}
	chosen, err := method.Parse(method.Names{Coords: f.coords.value, Formulation: f.formulation.value, Solver: f.solver.value}, options.Threads)
	if err != nil {
		return options, usageError{err}
	}
	options.Coordinates, options.Formulation, options.Solver = chosen.Coordinates, chosen.Formulation, chosen.Solver

	// The integrator and its rho are one option, so they meet in the model's section.
	section := &m.Simulation
	section.Integrator = cmp.Or(f.integrator.value, section.Integrator)
	if f.rho.given {
		section.Rho = model.Number(f.rho.value)
	}
	if section.Integrator == (integrator.RungeKutta4{}).Name() {
		if f.formulation.value == (formulation.Index3{}).Name() {
			return options, usagef("--formulation index3 needs an implicit integrator, and rk4 is explicit; use --integrator trapezoidal or genalpha")
		}
		if f.integrator.value != "" {
			section.Formulation = formulation.Index1{}.Name()
		}
	}
	return options, nil
}
