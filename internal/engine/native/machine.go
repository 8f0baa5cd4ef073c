package native

import (
	"math"
	"runtime"

	"mbs/internal/crew"
	"mbs/internal/engine/flow"
	"mbs/internal/engine/host"
	"mbs/program"
	"mbs/sym"
)

// Machine runs code on a memory of its own.
type Machine struct {
	code   *Code
	memory []float64
	hosts  []*host.Host // by lane
	lane   []float64    // one lane's slots, side by side for its host
	frames []frame      // by thread
	crew   *crew.Crew
	shared sharedTable
}

// NewMachine returns a machine whose every lane holds the program's initial memory.
func (c *Code) NewMachine(threads int) *Machine {
	m := &Machine{code: c, memory: aligned(len(c.program.Memory) * c.lanes)}
	for lane := range c.lanes {
		m.hosts = append(m.hosts, host.New(c.program))
		for slot, x := range c.program.Memory {
			m.memory[slot*c.lanes+lane] = x
		}
	}
	if c.lanes > 1 {
		m.lane = make([]float64, len(c.program.Memory))
	} else if c.hasIndependentLongTable() {
		m.crew = crew.New(threads)
	}
	for range m.crew.Size() {
		m.frames = append(m.frames, c.newFrame())
	}
	m.shared.machine = m
	return m
}

// Lanes returns the number of memories.
func (m *Machine) Lanes() int { return m.code.lanes }

// Memory returns the slots, each with its lanes side by side.
func (m *Machine) Memory() []float64 { return m.memory[:len(m.memory):len(m.memory)] }

// Activate chooses, by bits, the lanes that Run runs, if there are several.
func (m *Machine) Activate(lanes uint32) {
	active := m.frames[0].vector(activeLanes, m.code.lanes)
	for lane := range active {
		active[lane] = float64(lanes >> lane & 1)
	}
}

// Run runs a routine.
func (m *Machine) Run(routine int) { m.run(&m.frames[0], m.code.entries[routine]) }

// run runs the code at an offset to its end, and serves its requests.
func (m *Machine) run(f *frame, offset int) {
	request := m.advance(f, m.code.text.Address()+uintptr(offset))
	for request != finished {
		next := uintptr(*f.cell(resumeCell))
		m.serve(f, request)
		request = m.advance(f, next)
	}
}

// advance runs the code at an address until it exits, and returns its request.
func (m *Machine) advance(f *frame, code uintptr) int {
	bias, request := m.code.bias, f.cell(requestCell)
	*request = finished
	enter(code, address(m.memory)+bias, address(m.code.pool)+bias, address(f.floats)+uintptr(8*f.origin)+bias, budget)
	runtime.KeepAlive(m)
	return int(*request)
}

// serve does what the code asked for. Its prologue is where Go may preempt.
//
//go:noinline
func (m *Machine) serve(f *frame, request int) {
	switch {
	case request < 0:
		results := f.vector(rescueResult, vectorBytes/8)
		for i, x := range f.vector(rescueArgument, vectorBytes/8) {
			if math.Abs(x) > flow.LargestAngle {
				results[i] = sym.Op(-request).Eval(x, 0, 0)
			}
		}
	case request >= firstService:
		switch s := &m.code.services[request-firstService]; {
		case s.table != nil:
			m.runTable(s.table)
		case m.code.lanes == 1:
			m.hosts[0].Do(s.instruction, m.memory)
		default:
			m.serveLanes(s.instruction)
		}
	}
}

// serveLanes does a Factor, Solve or Call for each active lane.
func (m *Machine) serveLanes(instruction program.Instruction) {
	lanes := m.code.lanes
	read, written := m.hosts[0].Slots(instruction)
	for lane, active := range m.frames[0].vector(activeLanes, lanes) {
		if active == 0 {
			continue
		}
		for _, r := range [...]program.Range{read, written} {
			for slot := int(r.Start); slot < int(r.Start)+r.Len; slot++ {
				m.lane[slot] = m.memory[slot*lanes+lane]
			}
		}
		m.hosts[lane].Do(instruction, m.lane)
		for slot := int(written.Start); slot < int(written.Start)+written.Len; slot++ {
			m.memory[slot*lanes+lane] = m.lane[slot]
		}
	}
}
