// Package systemfile reads the file that wires models, FMUs and peers for "mbs cosim",
// and starts what it names. docs/coupling.md describes the file.
package systemfile

import (
	"fmt"
	"strings"
	"time"

	"mbs/cosim"
	"mbs/internal/suggest"
)

// File is a system file whose shape has been checked. Names of signals are checked once the subsystems have started.
type File struct {
	Path        string
	Parts       []Part
	Connections []cosim.Connection
	Constants   map[string]float64
	Bonds       []cosim.Bond
	// Columns is empty for all outputs.
	Columns []Column
	Options cosim.Options
	// Duration and Sample are in s, and zero if they are not given.
	Duration, Sample float64

	// subjects holds the words with which package cosim begins an error about an entry, and the entry's line.
	subjects map[string]int
}

// Part is a subsystem: a Model, an FMU, or else a Peer.
type Part struct {
	Name string
	Line int
	// Model and FMU are paths.
	Model, FMU string
	Peer       Peer
	// Step is between exchanges, and Substep within them. They are in s, and zero if they are not given.
	Step, Substep float64
	Parameters    []Parameter
	// Functions are those that a model calls in other processes.
	Functions []Peer
	// Outputs are the variables to read from an FMU.
	Outputs []string
}

// Peer is another process, with one of two addresses.
type Peer struct {
	Name         string
	Line         int
	Dial, Listen string
	Timeout      time.Duration
}

// Parameter is a number by name. Its Line is zero if it is not from the file.
type Parameter struct {
	Name  string
	Line  int
	Value float64
}

// Column is a column of the result.
type Column struct {
	Name, Signal string
	Line         int
}

// SettingError is a name given to [File.Set] that its model turns out to lack.
type SettingError struct{ error }

// Set overrides a constant or a parameter, named as in "subsystem.name".
func (f *File) Set(name string, value float64) error {
	if _, ok := f.Constants[name]; ok {
		f.Constants[name] = value
		return nil
	}
	for _, c := range f.Connections {
		if c.To == name {
			return fmt.Errorf("input %q follows %q; remove that connection to give it a value", name, c.From)
		}
	}
	owner, rest, dotted := strings.Cut(name, ".")
	if !dotted {
		return fmt.Errorf("write %q as subsystem.parameter", name)
	}
	var names []string
	for i := range f.Parts {
		switch p := &f.Parts[i]; {
		case p.Name != owner:
			names = append(names, p.Name)
		case p.Model == "" && p.FMU == "":
			return fmt.Errorf("subsystem %q is another process; set its parameters there, or list the input under constants", owner)
		default:
			p.Parameters = append(p.Parameters, Parameter{Name: rest, Value: value})
			return nil
		}
	}
	return fmt.Errorf("unknown subsystem %q%s", owner, suggest.Choices(owner, names))
}

// Locate puts the file before an error of package cosim, with the line of the entry that it is about.
func (f *File) Locate(err error) error {
	text, longest := err.Error(), ""
	for subject := range f.subjects {
		if len(subject) > len(longest) && strings.HasPrefix(text, subject) {
			longest = subject
		}
	}
	return f.at(f.subjects[longest], err)
}

func (f *File) at(line int, err error) error {
	if line == 0 {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	return fmt.Errorf("%s:%d: %w", f.Path, line, err)
}
