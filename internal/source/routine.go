package source

import (
	"fmt"
	"strconv"
	"strings"

	"mbs/program"
)

// printer writes a unit's routines in a dialect. Templates read its exported fields.
type printer struct {
	*Unit
	Routines []routine
	// Lists holds the columns of tables that have no stride.
	Lists [][]program.Slot

	*dialect
	names       []Name
	used        map[string]bool
	labels      map[program.Slot]string
	text        strings.Builder
	level       int
	temporaries int
}

type routine struct {
	Name, Body string
	// UsesMemory is false if the body never mentions m.
	UsesMemory bool
}

func newPrinter(u *Unit, d *dialect) *printer {
	p := &printer{Unit: u, dialect: d, used: map[string]bool{}, labels: map[program.Slot]string{u.Layout.Status: "status"}}
	// Beyond the state, variables share slots, and a slot's name would mislead.
	for slot := range program.Slot(u.Program.State) {
		p.labels[slot] = u.Program.SlotName(slot)
	}
	for _, slot := range u.Layout.Outputs {
		p.labels[slot] = u.Program.SlotName(slot)
	}
	var names []string
	for _, r := range u.Program.Routines {
		names = append(names, r.Name)
	}
	p.names = identify(names)
	for i, needed := range reachable(u.Program) {
		if needed {
			p.text.Reset()
			p.level, p.temporaries, p.used["m"] = d.depth-1, 0, false
			p.block(u.Program.Routines[i].Body)
			p.Routines = append(p.Routines, routine{d.routine(p.names[i]), p.text.String(), p.used["m"]})
		}
	}
	return p
}

// reachable marks the entries, and the routines that they invoke.
func reachable(p *program.Program) []bool {
	needed := make([]bool, len(p.Routines))
	var visit func([]program.Instruction)
	visit = func(body []program.Instruction) {
		for _, instruction := range body {
			switch in := instruction.(type) {
			case program.Invoke:
				needed[in.Routine] = true
			case program.Repeat:
				visit(in.Body)
			case program.When:
				visit(in.Body)
			}
		}
	}
	for i := len(needed) - 1; i >= 0; i-- {
		if needed[i] = needed[i] || p.Routines[i].Entry; needed[i] {
			visit(p.Routines[i].Body)
		}
	}
	return needed
}

func (p *printer) line(format string, arguments ...any) {
	p.word(fmt.Sprintf(format, arguments...))
}

// word prints a line, unless the dialect needs none.
func (p *printer) word(text string) {
	if text != "" {
		p.text.WriteString(strings.Repeat(p.indent, p.level) + text + "\n")
	}
}

// nested prints what body does one level in.
func (p *printer) nested(body func()) {
	p.level++
	before := p.text.Len()
	if body(); p.text.Len() == before {
		p.word(p.empty)
	}
	p.level--
}

func (p *printer) block(body []program.Instruction) {
	p.nested(func() {
		for _, instruction := range body {
			p.instruction(instruction)
		}
	})
}

func (p *printer) instruction(instruction program.Instruction) {
	switch in := instruction.(type) {
	case *program.Kernel:
		if in.Table == nil {
			p.kernel(in)
			return
		}
		p.line(p.loop, "row", in.Table.Rows)
		p.nested(func() { p.kernel(in) })
		p.word(p.end)
	case program.Repeat:
		p.line(p.loop, "pass"+strconv.Itoa(p.level), in.Limit)
		p.block(in.Body)
		p.nested(func() { p.line(p.leave, fmt.Sprintf(p.nonzero, p.at(in.Done))) })
		p.word(p.end)
	case program.When:
		p.line(p.when, fmt.Sprintf(p.nonzero, p.at(in.Condition)))
		p.block(in.Body)
		p.word(p.end)
	case program.Invoke:
		p.line(p.invoke, p.routine(p.names[in.Routine]))
	case program.Call:
		f, number := p.Program.Functions[in.Function], p.hookOf[in.Function]
		hook := p.Hooks[number]
		p.used["m"] = true
		p.line(p.call, hook.ID, hook.Camel, number, f.Results.Start, hook.Results, f.Arguments.Start, f.Arguments.Len)
	case program.Factor:
		p.used["m"] = true
		p.line(p.factor, in.Matrix)
	case program.Solve:
		p.used["m"] = true
		p.line(p.solve, in.Matrix, in.Vector.Start)
	}
}

// index spells the place of a slot in the memory.
func (p *printer) index(s program.Slot) string { return strconv.Itoa(int(s) + p.base) }

func (p *printer) at(s program.Slot) string {
	p.used["m"] = true
	return fmt.Sprintf(p.slot, p.index(s))
}

func (p *printer) column(c program.Column) string {
	index := p.index(c.Start)
	switch {
	case c.Slots != nil:
		index, p.Lists = fmt.Sprintf(p.listed, len(p.Lists)), append(p.Lists, c.Slots)
	case c.Stride == 1:
		index += " + row"
	case c.Stride > 0:
		index += fmt.Sprintf(" + %d*row", c.Stride)
	case c.Stride < 0:
		index += fmt.Sprintf(" - %d*row", -c.Stride)
	}
	p.used["m"] = true
	return fmt.Sprintf(p.slot, index)
}
