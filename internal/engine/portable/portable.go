// Package portable interprets a program in plain Go. It rounds every operation
// as [sym.Op.Eval] does, and is the reference for every other engine.
package portable

import (
	"mbs/internal/engine/host"
	"mbs/program"
)

// Code is a program made ready for interpretation.
type Code struct {
	program  *program.Program
	routines [][]node
	// A machine's cells are the program's slots, then temporaries, then constants.
	temporaries int
	constants   []float64
}

// node is an instruction whose kernels are translated.
type node struct {
	instruction program.Instruction
	runs        [][]step // of a kernel
	body        []node   // of a Repeat or When
}

// Compile translates a valid program.
func Compile(p *program.Program) *Code {
	t := newTranslator(p)
	c := &Code{program: p, routines: make([][]node, len(p.Routines))}
	for i, routine := range p.Routines {
		c.routines[i] = t.body(routine.Body)
	}
	c.temporaries, c.constants = t.finish()
	return c
}

// Machine runs code on a memory of its own.
type Machine struct {
	code  *Code
	cells []float64
	host  *host.Host
}

// NewMachine returns a machine that holds the program's initial memory.
func (c *Code) NewMachine() *Machine {
	slots := len(c.program.Memory)
	cells := make([]float64, slots+c.temporaries+len(c.constants))
	copy(cells, c.program.Memory)
	copy(cells[slots+c.temporaries:], c.constants)
	return &Machine{code: c, cells: cells, host: host.New(c.program)}
}

// Memory returns the program's slots.
func (m *Machine) Memory() []float64 {
	slots := len(m.code.program.Memory)
	return m.cells[:slots:slots]
}

// Run runs a routine.
func (m *Machine) Run(routine int) { m.run(m.code.routines[routine]) }

func (m *Machine) run(body []node) {
	for i := range body {
		n := &body[i]
		switch in := n.instruction.(type) {
		case *program.Kernel:
			if in.Table == nil {
				execute(n.runs, m.cells, m.code.program.Arrays, nil, 0)
				continue
			}
			for row := range in.Table.Rows {
				execute(n.runs, m.cells, m.code.program.Arrays, in.Table.Columns, row)
			}
		case program.Repeat:
			for range in.Limit {
				m.run(n.body)
				if m.cells[in.Done] != 0 {
					break
				}
			}
		case program.When:
			if m.cells[in.Condition] != 0 {
				m.run(n.body)
			}
		case program.Invoke:
			m.Run(in.Routine)
		default:
			m.host.Do(in, m.cells)
		}
	}
}
