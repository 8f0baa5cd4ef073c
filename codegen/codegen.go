// Package codegen prints a compiled model as source code that runs alone: in C99,
// Go, C++ on Armadillo, Python on NumPy, or MATLAB. The code is the library's own
// step program, so it assembles, steps and reports as a [mbs.Simulator] does.
// docs/codegen.md describes the interface in each language.
package codegen

import (
	"errors"
	"fmt"

	"mbs"
	"mbs/internal/chart"
	"mbs/internal/core"
	"mbs/internal/record"
	"mbs/internal/source"
)

// Language is a language that code can be printed in.
type Language string

// The languages.
const (
	C      Language = "c"
	Go     Language = "go"
	CPP    Language = "cpp"
	Python Language = "python"
	MATLAB Language = "matlab"
)

// Options say what is generated. Only Language is required.
type Options struct {
	Language Language
	// Name names the files, the package or class, and begins every name in C. It is
	// an identifier in lower case. The default is the model's name and "_model".
	Name string
	// Main, if not nil, adds a program that prints the outputs as CSV.
	Main *Main
	// Functions, if not nil, adds inverse dynamics, the mass matrix and Jacobians.
	Functions *Functions
	// Observer adds the Kalman filter that the model describes. It excludes
	// Functions. A main program has no readings, and prints the plain simulation.
	Observer bool
	// Single prints C in float32, with penalties scaled for it. The model is first run that
	// way beside float64, and refused if they part by over 1 %. Compile it with
	// formulation.Index1, which loses far less to rounding. See docs/firmware.md.
	Single bool
	// Note, if not nil, is told the accuracy that single precision reached.
	Note func(text string)
}

// Main says what the main program prints.
type Main struct {
	// There is a row at t = 0, and one every Sample seconds up to Duration.
	// A Sample of zero means every step.
	Duration, Sample float64
	// Omit leaves out that many of the last outputs, such as those declared for [Functions].
	Omit int
}

// Functions chooses the terms of M(z) ẇ + b(z, w) = τ, as analysis.MechanicsOptions does.
type Functions struct {
	// Coordinates name z; those that are missing are chosen.
	Coordinates []string
	// Outputs name the rows of the Jacobian. They may not use accelerations or loads.
	Outputs []string
	// Actuators name what inverse dynamics solves for. Without any, it gives τ.
	Actuators []string
}

// Generate returns the source files of a system.
func Generate(system *mbs.System, options Options) (Files, error) {
	if system == nil {
		return nil, errors.New("there is no system to generate code for; compile a model first")
	}
	if options.Single && options.Language != C {
		return nil, errors.New("single precision is for C alone")
	}
	request := source.Request{
		Name: options.Name, Language: string(options.Language), Observer: options.Observer, Single: options.Single,
	}
	if f := options.Functions; f != nil {
		request.Coordinates = f.Coordinates
		request.Extras = append(request.Extras, source.Functions(chart.Functions{Outputs: f.Outputs, Actuators: f.Actuators}))
	}
	unit, err := source.Export((*core.System)(system), request)
	if err != nil {
		return nil, err
	}
	if unit.Single != nil && options.Note != nil {
		options.Note("single precision: " + unit.Single.String())
	}
	if main := options.Main; main != nil {
		plan, err := record.NewPlan(main.Duration, system.Options().Step, main.Sample)
		if err != nil {
			return nil, fmt.Errorf("main program: %w", err)
		}
		outputs := len(system.Summary().Outputs)
		if main.Omit < 0 || main.Omit > outputs {
			return nil, fmt.Errorf("main program: cannot omit %d of %d outputs", main.Omit, outputs)
		}
		unit.Plan, unit.Printed = &plan, outputs-main.Omit
	}
	printed, err := unit.Print(request.Language)
	var files Files
	for _, file := range printed {
		files = append(files, File(file))
	}
	return files, err
}
