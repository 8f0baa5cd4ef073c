// Package fmi runs an FMU for Co-Simulation, of FMI 2.0 or 3.0, as a [cosim.Subsystem].
// docs/coupling.md describes it.
//
// It loads the FMU's binary without cgo, on Linux, macOS and Windows for amd64 and arm64.
// A program that imports this package is linked dynamically to the C library.
//
// An FMU is machine code that runs with all the rights of the process. Open only those you trust.
package fmi

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// ErrTerminated is in the error of an FMU that has asked to end the simulation.
var ErrTerminated = errors.New("the FMU ended the simulation")

// Options say how an FMU is used. The zero Options work.
//
// All values are float64. An integer or an enumeration takes the nearest whole
// number, and a boolean is true unless that number is 0.
type Options struct {
	// Parameters holds start values: of parameters, of inputs, and of any other variable that takes one.
	Parameters map[string]float64
	// Inputs names the inputs that Advance sets; the others keep their start values.
	// Nil means all that are single numbers or booleans.
	Inputs []string
	// Outputs names the variables, local ones too, that Advance reads.
	// Nil means all outputs that are single numbers or booleans.
	Outputs []string
	// Step is the longest communication step in s. Zero means one for each Advance.
	Step float64
	// Log receives the FMU's messages, each after its status, as in "Warning: …". It must not call the FMU.
	// If it is nil, an error that the FMU logs in a call that succeeds goes to package log, and the rest is dropped.
	Log func(message string)
	// Verbose asks the FMU for its debug messages too.
	Verbose bool
}

// FMU is one instance of an FMU. It is for one goroutine at a time.
type FMU struct {
	path, folder    string
	description     *description
	instance        *instance
	exclusive       bool
	inputs, outputs []string
	stepper
}

// exclusiveTokens holds the open FMUs that allow one instance in a process.
var exclusiveTokens sync.Map

// Open unpacks an FMU into a temporary folder, and starts it at t = 0. The caller must close it.
func Open(path string, options Options) (*FMU, error) {
	f := &FMU{path: path}
	if err := f.open(options); err != nil {
		if errors.As(err, new(*os.PathError)) && f.description == nil {
			return nil, err
		}
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), f.Close())
	}
	return f, nil
}

func (f *FMU) open(options Options) error {
	if !supported {
		return fmt.Errorf("%w: FMUs run on Linux, macOS and Windows for amd64 and arm64, not on %s/%s", errors.ErrUnsupported, runtime.GOOS, runtime.GOARCH)
	}
	if !finite(options.Step) || options.Step < 0 {
		return fmt.Errorf("the step is %g s; make it positive, or zero for one step in each call", options.Step)
	}
	binary, err := f.unpack()
	if err != nil {
		return err
	}
	d := f.description
	choose := func(names []string, causality string) []string {
		if names == nil {
			return d.names(func(v *variable) bool { return v.causality == causality })
		}
		return slices.Clone(names)
	}
	f.inputs, f.outputs = choose(options.Inputs, "input"), choose(options.Outputs, "output")
	names := slices.Sorted(maps.Keys(options.Parameters))
	parameters, err1 := d.find(names, "parameter", func(v *variable) bool { return v.settable })
	inputs, err2 := d.find(f.inputs, "input", func(v *variable) bool { return v.causality == "input" })
	outputs, err3 := d.find(f.outputs, "output", func(*variable) bool { return true })
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}

	if d.oncePerProcess {
		if _, taken := exclusiveTokens.LoadOrStore(d.token, nil); taken {
			return errors.New("the FMU allows one instance in a process, and one is open; run the other in a process of its own")
		}
		f.exclusive = true
	}
	c := &instance{version: d.version}
	f.instance, c.log = c, newLogger(c, options.Log)
	if err := c.instantiate(d, f.folder, binary, options.Verbose); err != nil {
		return err
	}
	starts, err := c.newTransfer("Set", parameters)
	if err != nil {
		return err
	}
	values := make([]float64, len(names))
	for i, name := range names {
		values[i] = options.Parameters[name]
		parameters[i].start = values[i]
	}
	if err := c.set(starts, values); err != nil {
		return err
	}
	if err := f.prepare(inputs, outputs, options.Step); err != nil {
		return err
	}
	return c.enterInitialization()
}

// unpack reads the description, fills the temporary folder, and returns the binary's path within it.
func (f *FMU) unpack() (binary string, err error) {
	info, err := os.Stat(f.path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", errors.New("not a file; an FMU is a zip archive")
	}
	file, err := os.Open(f.path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	files, err := readArchive(file, info.Size())
	if err != nil {
		return "", err
	}
	if f.description, err = files.description(); err != nil {
		return "", err
	}
	if binary, err = files.binary(f.description, runtime.GOOS, runtime.GOARCH); err != nil {
		return "", err
	}
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	if f.folder, err = os.MkdirTemp(parent, "mbs-fmi"); err != nil {
		return "", err
	}
	return binary, files.unpack(f.folder)
}

// Signals implements [cosim.Subsystem].
func (f *FMU) Signals() (inputs, outputs []string) {
	return slices.Clone(f.inputs), slices.Clone(f.outputs)
}

// Defaults implements [cosim.Defaulter], with the inputs' start values.
func (f *FMU) Defaults() []float64 {
	defaults := make([]float64, len(f.inputs))
	for i, v := range f.setter.variables {
		defaults[i] = v.start
	}
	return defaults
}

// Close ends the instance, unloads its binary and removes its folder. A second call does nothing.
func (f *FMU) Close() (err error) {
	if f.instance != nil {
		err = f.instance.free()
	}
	if f.exclusive {
		exclusiveTokens.Delete(f.description.token)
	}
	if f.folder != "" {
		err = errors.Join(err, os.RemoveAll(f.folder))
	}
	f.instance, f.exclusive, f.folder = nil, false, ""
	if f.failure = fmt.Errorf("%s: the FMU is closed", f.path); err != nil {
		return fmt.Errorf("%s: closing: %w", f.path, err)
	}
	return nil
}
