package core

import (
	"sync"

	"mbs/internal/compile"
	"mbs/internal/engine"
	"mbs/program"
	"mbs/sym"
)

// Extension is a further program over a system's equations. Its memory begins
// with the system's state, slot for slot, so states pass between the two by
// copying. It is immutable, and goroutines may share it.
type Extension struct {
	// built has no initial state, and only the entries that were written.
	built *System
}

// Extend derives the equations afresh, has write add entries, and compiles them
// for the system's engine. It costs about as much as the system did; see [Once].
// It is safe for concurrent use.
//
// The variables that write keeps follow the system's state. To find them and the
// exposed ones afterwards, pass them to [Extension.Slots].
func (s *System) Extend(write func(*compile.Writer) error) (*Extension, error) {
	e, err := s.source.Equations()
	if err != nil {
		return nil, err
	}
	built, err := build(s.source, e, write)
	if err != nil {
		return nil, err
	}
	return &Extension{built}, nil
}

// onceKey includes the type of the value, so that packages cannot clash.
type onceKey[T any] string

// Once returns what create returned at the first call with this system, key and
// type T, error included. Concurrent callers wait for that one call. It serves to
// keep an extension, with its slots and entries, for as long as the system lives.
func Once[T any](s *System, key string, create func() (T, error)) (T, error) {
	kept, _ := s.kept.LoadOrStore(onceKey[T](key), sync.OnceValues(create))
	return kept.(func() (T, error))()
}

// Program returns the extension's program, to be read only.
func (x *Extension) Program() *program.Program { return x.built.program }

// Layout returns the layout of the program's memory, to be read only. Beyond the
// system's state it may differ from the system's.
func (x *Extension) Layout() *compile.Layout { return x.built.layout }

// Code returns the program as the engine runs it.
func (x *Extension) Code() *engine.Code { return x.built.code }

// Entry returns the number of an entry. It panics if none of that name was written.
func (x *Extension) Entry(name string) int {
	entry, ok := x.built.program.Entry(name)
	if !ok {
		panic("core: the extension has no entry " + name)
	}
	return entry
}

// Slots returns the slots of variables. It panics unless they were kept, fixed or exposed.
func (x *Extension) Slots(variables ...sym.Expr) []program.Slot {
	slots := make([]program.Slot, len(variables))
	for i, v := range variables {
		var ok bool
		if slots[i], ok = x.built.program.Slot(v); !ok {
			panic("core: the extension has no slot for " + v.String())
		}
	}
	return slots
}

// NewMachine returns a machine that holds a state of the system, ready for any entry.
func (x *Extension) NewMachine(state []float64) *engine.Machine {
	machine := x.built.code.NewMachine()
	copy(machine.Memory(), state)
	machine.Run(x.built.entries.Derive)
	return machine
}

// SetState gives a machine of this extension a state of the system. It does not allocate.
func (x *Extension) SetState(machine *engine.Machine, state []float64) {
	x.built.setState(machine, state)
}
