package main

import (
	"slices"

	"github.com/spf13/cobra"

	"mbs/codegen"
	"mbs/internal/chart"
	"mbs/internal/source"
	"mbs/model"
)

type genFlags struct {
	language, precision             choice
	out                             fileName
	name                            string
	main, functions, observer       bool
	coordinates, outputs, actuators nameList
	span                            *spanFlags
	model                           *modelFlags
	// declared counts the outputs that were added for the functions.
	declared int
}

func newGenCommand() *cobra.Command {
	f := genFlags{language: oneOf("c", "go", "cpp", "python", "matlab"), precision: oneOf("double", "single")}
	cmd := &cobra.Command{
		Use:   "gen MODEL --lang NAME --out DIR",
		Short: "Write a model's simulator as source code that runs alone",
		Long: `Write a model's simulator as source code that runs alone: init, step, named inputs,
parameters and outputs, and a status. It replaces only files that it generated.`,
		Example: "  mbs gen testdata/double-four-bar.yaml --lang c --out fourbar --main",
		Args:    oneModel,
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.Var(&f.language, "lang", f.language.list())
	flags.VarP(directoryName{&f.out}, "out", "o", "directory to write to")
	flags.StringVar(&f.name, "name", "", "`IDENTIFIER` for the files, the package and the prefix in C (default: the model's name and _model)")
	flags.BoolVar(&f.main, "main", false, "add a program that prints the CSV that mbs run would")
	flags.BoolVar(&f.functions, "functions", false, "add inverse dynamics, the mass matrix and Jacobians")
	flags.Var(&f.coordinates, "coordinates", "independent coordinates of the functions (default: chosen)")
	flags.Var(&f.outputs, "jacobian", "outputs or expressions that are the rows of the functions' Jacobian")
	flags.Var(&f.actuators, "actuators", "what inverse dynamics solves for (default: efforts along the coordinates)")
	flags.BoolVar(&f.observer, "observer", false, "add the Kalman filter that the model describes")
	flags.Var(&f.precision, "precision", f.precision.list()+"; single is for C, and defaults to --formulation index1")
	f.span, f.model = addSpanFlags(cmd), addModelFlags(cmd)
	return cmd
}

// directoryName is a file name that the help calls DIR.
type directoryName struct{ *fileName }

func (directoryName) Type() string { return "DIR" }

func (f *genFlags) check() error {
	switch {
	case f.language.value == "":
		return usagef("choose a language with --lang %s", f.language.list())
	case f.out.isStandardOutput():
		return usagef("name a directory with --out")
	case !f.functions && len(f.outputs)+len(f.actuators)+len(f.coordinates) > 0:
		return usagef("--coordinates, --jacobian and --actuators need --functions")
	case f.precision.value == "single" && f.language.value != "c":
		return usagef("--precision single needs --lang c")
	case f.observer && f.functions:
		return usagef("--observer excludes --functions; generate them apart, with another --name")
	case f.name != "":
		if err := source.CheckPrefix(f.name); err != nil {
			return usagef("--name: %w", err)
		}
	}
	return nil
}

// declare makes outputs of the expressions that the functions use.
func (f *genFlags) declare(m *model.Model) error {
	if !f.functions {
		return nil
	}
	declare := chart.Declare
	if len(f.coordinates) == 0 {
		declare = chart.WithJoints
	}
	before := len(m.Outputs)
	_, err := declare(m, slices.Concat(f.coordinates, f.outputs)...)
	f.declared = len(m.Outputs) - before
	return err
}

// suitPrecision makes index-1 the default in float32, where it loses far less than index-3.
func (f *genFlags) suitPrecision(m *model.Model) error {
	if f.precision.value == "single" && m.Simulation.Formulation == "" {
		m.Simulation.Formulation = "index1"
	}
	return nil
}

func (f *genFlags) run(cmd *cobra.Command, path string) error {
	if err := f.check(); err != nil {
		return err
	}
	loaded, err := loadModel(cmd, path, f.model, f.declare, f.suitPrecision)
	if err != nil {
		return err
	}
	options := codegen.Options{Language: codegen.Language(f.language.value), Name: f.name}
	options.Observer, options.Single = f.observer, f.precision.value == "single"
	options.Note = func(text string) { remark(cmd, "%s", text) }
	if f.functions {
		options.Functions = &codegen.Functions{Coordinates: f.coordinates, Outputs: f.outputs, Actuators: f.actuators}
	}
	if f.main {
		plan, err := f.span.plan(cmd, loaded)
		if err != nil {
			return err
		}
		options.Main = &codegen.Main{Duration: plan.Time(plan.Rows - 1), Sample: plan.Time(1), Omit: f.declared}
	}
	files, err := codegen.Generate(loaded.system, options)
	if err != nil {
		return err
	}
	return files.Write(string(f.out))
}
