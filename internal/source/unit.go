// Package source prints a model's program as source code. One printer writes the
// routines in every language, from a [dialect]; a template for each language adds
// the little host logic that package core has around them.
package source

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"mbs/internal/chart"
	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/record"
	"mbs/internal/single"
	"mbs/program"
)

// longestName keeps a name, once escaped, within the string literals that C99 promises.
const longestName = 1000

// Unit is a program with the names under which it is printed.
type Unit struct {
	// Prefix is an identifier in lower case. It names files, and begins every name that C exports.
	Prefix  string
	Program *program.Program
	Layout  *compile.Layout
	// Inputs, Parameters and Outputs follow the layout's order. In C, the index of
	// an input is the constant PREFIX_INPUT_ID, and so on.
	Inputs, Parameters, Outputs []Name
	Hooks                       []Hook
	// Entries and Ports are beyond those of a simulator. Their names are identifiers.
	Entries []Entry
	Ports   []Port
	// Plan, if not nil, adds a main program that prints these rows, of the first Printed outputs.
	Plan    *record.Plan
	Printed int
	// Single, if not nil, says that C is printed in float32, and what that was found to cost.
	Single *single.Accuracy

	// hookOf gives the hook of each of the program's functions.
	hookOf []int
}

// Entry is a further entry of the program, which the user may run.
type Entry struct{ Name, Doc string }

// Port is an array that further entries read or fill.
type Port struct {
	chart.Port
	Doc string
}

// NewUnit names the parts of a program that was written for a system. The name
// is the prefix; if it is empty, one is made from the model's.
func NewUnit(system *core.System, p *program.Program, l *compile.Layout, name string) (*Unit, error) {
	if name != "" {
		if err := CheckPrefix(name); err != nil {
			return nil, err
		}
	}
	for _, text := range slices.Concat(l.InputNames, l.ParameterNames, l.OutputNames) {
		if len(text) > longestName {
			return nil, fmt.Errorf("the name %.40q… is longer than the limit of %d bytes for generated code; shorten it", text, longestName)
		}
	}
	u := &Unit{
		Prefix: cmp.Or(name, defaultPrefix(l.Name)), Program: p, Layout: l,
		Inputs: identify(l.InputNames), Parameters: identify(l.ParameterNames), Outputs: identify(l.OutputNames),
	}
	u.findHooks(system.Source().Model)
	return u, nil
}

// Preset is a slot that does not start at zero.
type Preset struct {
	Slot  program.Slot
	Value float64
}

// Presets lists what init must put in a cleared memory.
func (u *Unit) Presets() (presets []Preset) {
	for slot, value := range u.Program.Memory {
		if math.Float64bits(value) != 0 {
			presets = append(presets, Preset{program.Slot(slot), value})
		}
	}
	return presets
}

// Levels lists the levels that outputs have.
func (u *Unit) Levels() (levels []compile.Level) {
	for level := range compile.Levels {
		if _, ok := u.Program.Entry(level.Entry()); ok {
			levels = append(levels, level)
		}
	}
	return levels
}

// Guards returns the message for each guard on the parameters.
func (u *Unit) Guards() (messages []string) {
	for _, g := range u.Layout.Guards {
		messages = append(messages, fmt.Sprintf("%s %.80q: with these parameters, %.400s", g.Kind, g.Name, g.Reason))
	}
	return messages
}

// Columns returns the header of the CSV in pieces, one for each column.
func (u *Unit) Columns() []string {
	pieces := []string{"t"}
	for _, output := range u.Outputs[:u.Printed] {
		line := record.Header("t", output.Text)
		pieces = append(pieces, line[1:len(line)-1])
	}
	return pieces
}

// Status is a result of the generated functions.
type Status struct {
	Code        int
	ID, Message string
}

// badValue is the status of a call that the host logic refuses.
const badValue = 50

// Statuses lists every status.
func (*Unit) Statuses() []Status {
	return []Status{
		{compile.Fine, "ok", "no failure"},
		{compile.Diverged, "diverged", "the step diverges; try a shorter one, or check the forces"},
		{compile.Unassembled, "unassembled", "no pose within reach satisfies the constraints"},
		{compile.Contradicts, "contradicts", "no velocities satisfy the constraints"},
		{compile.NotFinite, "not_finite", "a result is not finite; look for a division by zero, or a freedom without inertia"},
		{compile.Refused, "refused", "the model does not allow these parameters"},
		{badValue, "bad_value", "an argument is unknown, missing, out of range or not finite, or names a parameter that follows from others"},
		{chart.Singular, "singular", "the coordinates do not fix the mechanism in this pose"},
		{chart.Unactuated, "unactuated", "the actuators cannot give these accelerations"},
	}
}
