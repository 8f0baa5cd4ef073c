// Package engine runs a step program, as machine code where it can and by
// interpretation elsewhere. Running allocates nothing.
package engine

import (
	"errors"
	"fmt"

	"mbs/internal/engine/portable"
	"mbs/program"
)

// Kind chooses an engine.
type Kind int

// The kinds of engine.
const (
	Auto     Kind = iota // Native where it can run, else Portable
	Native               // machine code
	Portable             // the interpreter
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	switch k {
	case Auto:
		return "auto"
	case Native:
		return "native"
	case Portable:
		return "portable"
	}
	return fmt.Sprintf("engine %d", int(k))
}

// Options say how to run a program. The zero value works.
type Options struct {
	Kind Kind
	// Threads is the most threads that one machine may use. Results do not depend on it.
	Threads int
}

// Code is a compiled program. It is immutable, and goroutines may share it.
type Code struct {
	portable *portable.Code
}

// Compile checks a program and makes it ready to run. The program must not change afterwards.
func Compile(p *program.Program, o Options) (*Code, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if o.Kind == Native {
		return nil, errors.New("the native engine cannot run here; use the portable engine")
	}
	return &Code{portable: portable.Compile(p)}, nil
}

// Kind returns the engine that runs the code: Native or Portable.
func (c *Code) Kind() Kind { return Portable }

// Machine runs code on a memory of its own. One goroutine may use it at a time.
type Machine struct {
	portable *portable.Machine
}

// NewMachine returns a machine that holds the program's initial memory.
func (c *Code) NewMachine() *Machine { return &Machine{portable: c.portable.NewMachine()} }

// Memory returns the program's slots. It is always the same slice.
func (m *Machine) Memory() []float64 { return m.portable.Memory() }

// Run runs the program's Routines[entry]. After a failed Factor, Solve gives NaN.
func (m *Machine) Run(entry int) { m.portable.Run(entry) }

// Lanes runs code on several memories side by side.
type Lanes struct{ machine *Machine }

// NewLanes returns lanes that each hold the program's initial memory.
func (c *Code) NewLanes() *Lanes { return &Lanes{c.NewMachine()} }

// Width returns the number of lanes, which is 1 without SIMD.
func (l *Lanes) Width() int { return 1 }

// Memory returns the slots of all lanes: slot s of lane k is at s·Width + k.
func (l *Lanes) Memory() []float64 { return l.machine.Memory() }

// Run runs the program's Routines[entry] in each lane k for which active has
// bit k set, and leaves the other lanes as they are.
func (l *Lanes) Run(entry int, active uint32) {
	if active&1 != 0 {
		l.machine.Run(entry)
	}
}
