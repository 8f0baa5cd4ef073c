package chart

import (
	"fmt"

	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/engine"
	"mbs/model/mechanism"
	"mbs/program"
	"mbs/sym"
)

// Program is an extension of a system, written in a chart. It is immutable.
type Program struct {
	*core.Extension
	Choice Choice
	// States names the first-order states.
	States []string
	system *core.System
	// Ports lists the vectors that the host reads or writes.
	Ports []Port
}

// Port is a named run of exposed slots.
type Port struct {
	Name string
	program.Range
}

// Author writes a [Program].
type Author struct {
	*Chart
	Writer    *compile.Writer
	Builder   *program.Builder
	ports     []Port
	variables [][]sym.Expr
}

// Port exposes a vector of n variables, which [Machine.Port] finds by name.
func (a *Author) Port(name string, n int) []sym.Expr {
	v := a.Builder.Graph().Variables(name, n)
	a.Builder.Expose(v...)
	a.ports, a.variables = append(a.ports, Port{Name: name}), append(a.variables, v)
	return v
}

// Entry adds an entry that starts with [Chart.Begin].
func (a *Author) Entry(name string, body func()) {
	a.Builder.Entry(name, func() {
		a.Begin()
		body()
	})
}

// Compile has write add entries in a chart. It compiles once for each system,
// choice and key, so the key must tell apart whatever write depends on.
func Compile(system *core.System, choice Choice, key string, write func(*Author) error) (*Program, error) {
	return core.Once(system, key+"\n"+choice.String(), func() (*Program, error) {
		a, states := &Author{}, []string{}
		x, err := system.Extend(func(w *compile.Writer) (err error) {
			if a.Chart, err = New(w, choice, Options{}); err != nil {
				return err
			}
			a.Writer, a.Builder = w, w.Builder
			for _, state := range w.Equations.Mechanism.States {
				states = append(states, state.Name)
			}
			return write(a)
		})
		if err != nil {
			return nil, err
		}
		for i, v := range a.variables {
			if len(v) > 0 {
				a.ports[i].Range = program.Range{Start: x.Slots(v[0])[0], Len: len(v)}
			}
		}
		return &Program{x, choice, states, system, a.ports}, nil
	})
}

// Machine is a program and one memory. Its methods allocate only when they fail.
type Machine struct {
	Program *Program
	// State is the part of the memory that holds a state of the system.
	State   []float64
	machine *engine.Machine
}

// NewMachine returns a machine in the state at t = 0.
func (p *Program) NewMachine() *Machine {
	size := p.system.Program().State
	machine := p.Extension.NewMachine(p.system.Initial()[:size])
	return &Machine{p, machine.Memory()[:size], machine}
}

// Port returns the memory of a port. It panics if none has that name.
func (m *Machine) Port(name string) []float64 {
	for _, p := range m.Program.Ports {
		if p.Name == name {
			return m.machine.Memory()[p.Start:][:p.Len:p.Len]
		}
	}
	panic("chart: the program has no port " + name)
}

// SetState overwrites the state with one of the system that is not stale.
func (m *Machine) SetState(state []float64) { m.Program.SetState(m.machine, state) }

// Load brings a simulator up to date with its inputs, and takes its state.
func (m *Machine) Load(sim *core.Simulator) error {
	if err := sim.Deferred(); err != nil {
		sim.Defer(nil)
		return err
	}
	if err := sim.Refresh(); err != nil {
		return err
	}
	m.SetState(sim.State())
	return nil
}

// Run runs an entry, and explains its status.
func (m *Machine) Run(entry int) error {
	m.machine.Run(entry)
	switch m.machine.Memory()[m.Program.Layout().Status] {
	case compile.Fine:
		return nil
	case compile.Unassembled:
		return m.Failure("the mechanism cannot reach these values from its pose; they lie beyond its travel, or past a pose that they do not fix")
	case Unactuated:
		return m.Failure("the actuators cannot give these accelerations; they are at a limit, or have no leverage in this pose")
	case Singular:
		return m.Failure("they do not fix the mechanism in this pose, which is singular for them; choose others, or another pose")
	}
	return m.Failure(NotFinite)
}

// NotFinite is the reason of a failure for a result that is not finite.
const NotFinite = "the equations are not finite here; look for a division by zero, or a freedom without inertia"

// Failure returns an error that blames the coordinates.
func (m *Machine) Failure(reason string) error {
	return &core.Error{
		Time: m.State[m.Program.Layout().Time], Reason: reason,
		Culprit: mechanism.Source{Kind: "coordinates", Name: fmt.Sprintf("%.200s", m.Program.Choice)},
	}
}

// Take copies values into a port, unless they are nil. They must be finite and fill it.
func Take(port, values []float64, what string) error {
	switch {
	case values == nil:
	case len(values) != len(port):
		return fmt.Errorf("%d %s were given, and %d are needed", len(values), what, len(port))
	case !core.AllFinite(values):
		return fmt.Errorf("the given %s are not finite", what)
	}
	copy(port, values)
	return nil
}

// Give copies a port into dst, unless that is nil.
func Give(dst, port []float64, what string) error {
	if dst != nil && len(dst) != len(port) {
		return fmt.Errorf("there is room for %d %s, and there are %d", len(dst), what, len(port))
	}
	copy(dst, port)
	return nil
}

// Memory returns all the slots.
func (m *Machine) Memory() []float64 { return m.machine.Memory() }

// Derive follows a change that was made to the parameters in the memory.
func (m *Machine) Derive() {
	entry, _ := m.Program.Program().Entry(program.Derive)
	m.machine.Run(entry)
}
