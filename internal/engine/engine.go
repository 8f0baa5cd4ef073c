// Package engine runs a step program, as machine code where it can and by
// interpretation elsewhere. Running allocates nothing.
package engine

import (
	"errors"
	"fmt"
	"sync"

	"mbs/internal/engine/native"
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
	// Either portable is set, or native and lanes are.
	portable *portable.Code
	native   *native.Code
	lanes    func() (*native.Code, error)
	threads  int
}

// Compile checks a program and makes it ready to run. The program must not change afterwards.
func Compile(p *program.Program, o Options) (*Code, error) { return compile(p, o, native.Targets()) }

// compile uses the first of targets, if there is one.
func compile(p *program.Program, o Options, targets []native.Target) (*Code, error) {
	if o.Kind != Auto && o.Kind != Native && o.Kind != Portable {
		return nil, fmt.Errorf("unknown %v", o.Kind)
	}
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if o.Kind != Portable {
		code, err := compileNative(p, o.Threads, targets)
		if err == nil {
			return code, nil
		}
		if o.Kind == Native {
			return nil, fmt.Errorf("the native engine cannot run here: %w; use the portable engine", err)
		}
	}
	return &Code{portable: portable.Compile(p)}, nil
}

func compileNative(p *program.Program, threads int, targets []native.Target) (*Code, error) {
	if len(targets) == 0 {
		return nil, errors.New("it needs arm64, or amd64 with AVX2 and FMA")
	}
	code, err := native.Compile(p, targets[0], false)
	lanes := sync.OnceValues(func() (*native.Code, error) { return native.Compile(p, targets[0], true) })
	return &Code{native: code, lanes: lanes, threads: threads}, err
}

// Kind returns the engine that runs the code: Native or Portable.
func (c *Code) Kind() Kind {
	if c.native != nil {
		return Native
	}
	return Portable
}

// Machine runs code on a memory of its own. One goroutine may use it at a time.
type Machine struct {
	portable *portable.Machine
	native   *native.Machine
	memory   []float64
}

// NewMachine returns a machine that holds the program's initial memory.
func (c *Code) NewMachine() *Machine { return c.newMachine(c.threads) }

func (c *Code) newMachine(threads int) *Machine {
	if c.native != nil {
		m := c.native.NewMachine(threads)
		return &Machine{native: m, memory: m.Memory()}
	}
	m := c.portable.NewMachine()
	return &Machine{portable: m, memory: m.Memory()}
}

// Memory returns the program's slots. It is always the same slice.
func (m *Machine) Memory() []float64 { return m.memory }

// Run runs the program's Routines[entry]. After a failed Factor, Solve gives NaN.
func (m *Machine) Run(entry int) {
	if m.native != nil {
		m.native.Run(entry)
	} else {
		m.portable.Run(entry)
	}
}
