// Package native compiles a program to machine code, and runs it.
//
// The code comes in two forms: for one memory, and for several side by side in
// the lanes of vectors. Both give the same bits.
package native

import (
	"errors"

	"mbs/internal/engine/executable"
	"mbs/internal/engine/flow"
	"mbs/internal/engine/isa"
	"mbs/program"
)

// Work is counted in cycles, roughly. Go cannot interrupt the code, so it exits
// of its own accord when it has spent this much.
const budget = 60_000

// maxBytes bounds the slots and the pool, so that offsets fit 32 bits.
const maxBytes = 1 << 30

var errTooLarge = errors.New("the program is too large for machine code")

// Code is a compiled program.
type Code struct {
	program  *program.Program
	lanes    int
	text     *executable.Text
	pool     []float64
	bias     uintptr
	entries  []int // by routine: an offset into the text
	services []service

	frameBefore, frameAfter int // bytes
}

// service is what Go does for a request: a Factor, Solve or Call, or else a long table.
type service struct {
	instruction program.Instruction
	table       *longTable
}

type compiler struct {
	*Code
	isa.Assembler
	traits    isa.Traits
	constants flow.Pool
	lowerer   *flow.Lowerer
	scheduler flow.Scheduler
	allocator allocator

	routines []routine
	suspend  isa.Label
	unspent  int // work that the code has not yet taken from its budget
}

type routine struct {
	start   isa.Label
	link    int32 // the cell that holds its return address
	invoked bool
}

// Compile translates a valid program, for one memory or for as many as a vector has lanes.
func Compile(p *program.Program, target Target, inLanes bool) (*Code, error) {
	a := target.New()
	c := &compiler{Assembler: a, traits: a.Traits(), routines: make([]routine, len(p.Routines))}
	c.Code = &Code{program: p, lanes: 1, bias: uintptr(c.traits.Bias), frameBefore: -savedRegisters}
	if inLanes {
		c.lanes = c.traits.LaneWidth
	}
	if len(p.Memory) > maxBytes/8/c.lanes {
		return nil, errTooLarge
	}
	c.lowerer = flow.NewLowerer(p, &c.constants, c.traits.Registers/4)
	c.allocator.compiler = c
	operations := 0
	for _, r := range p.Routines {
		operations += c.survey(r.Body)
	}
	c.Reserve(operations)
	c.writeSuspend()
	for i, r := range p.Routines {
		c.writeRoutine(&c.routines[i], r.Body)
	}
	text, err := c.Finish()
	if err != nil || len(c.constants.Floats) > maxBytes/8 || c.frameBefore+c.frameAfter > maxBytes {
		return nil, errTooLarge
	}
	c.pool = aligned(len(c.constants.Floats))
	copy(c.pool, c.constants.Floats)
	if c.text, err = executable.New(text); err != nil {
		return nil, err
	}
	return c.Code, nil
}

// survey marks the routines that a body invokes, and counts its operations.
func (c *compiler) survey(body []program.Instruction) (operations int) {
	for _, instruction := range body {
		switch in := instruction.(type) {
		case *program.Kernel:
			operations += len(in.Ops)
		case program.Repeat:
			operations += c.survey(in.Body)
		case program.When:
			operations += c.survey(in.Body)
		case program.Invoke:
			c.routines[in.Routine].invoked = true
		}
	}
	return operations
}

// reserve returns the offset of so many new bytes of the frame, a power of two.
func (c *compiler) reserve(bytes int) int32 {
	c.frameBefore = (c.frameBefore + 2*bytes - 1) / bytes * bytes
	return int32(-c.frameBefore)
}

func (c *compiler) constant(x float64) isa.Place {
	return isa.Place{Space: isa.Pool, Spread: isa.Repeated, Offset: c.constants.Constant(x)}
}

func (c *compiler) slot(s program.Slot) isa.Place {
	return isa.Place{Space: isa.Slots, Offset: int32(s) * c.slotBytes()}
}

func (c *compiler) slotBytes() int32 { return int32(8 * c.lanes) }

func (c *compiler) writeRoutine(r *routine, body []program.Instruction) {
	c.entries = append(c.entries, c.Len())
	if !r.invoked {
		c.writeBody(body)
		c.unspent = 0
		c.Exit()
		return
	}
	r.start, r.link = c.NewLabel(), c.reserve(8)
	c.Call(r.start, r.link)
	c.Exit()
	c.Bind(r.start)
	c.writeBody(body)
	c.settle()
	c.Return(r.link)
}

// writeSuspend writes the routine that exits to Go in the middle of a kernel.
func (c *compiler) writeSuspend() {
	c.suspend = c.NewLabel()
	c.Bind(c.suspend)
	c.SetWidth(max(c.lanes, c.traits.RowWidth))
	for r := range c.traits.Registers {
		c.Store(isa.InFrame(savedRegisters+int32(r)*vectorBytes), r)
	}
	c.SaveRows(savedRows, c.traits.Pointers)
	c.Exit()
	c.LoadRows(savedRows, c.traits.Pointers)
	for r := range c.traits.Registers {
		c.Load(r, isa.InFrame(savedRegisters+int32(r)*vectorBytes))
	}
	c.activate()
	c.Return(suspendCell)
}

// interrupt makes a request of Go, and keeps all registers.
func (c *compiler) interrupt(request int32) {
	c.SetCell(requestCell, request)
	c.Call(c.suspend, suspendCell)
}

// request makes a request of Go, and keeps no register.
func (c *compiler) request(request int32) {
	c.SetCell(requestCell, request)
	c.Exit()
}

func (c *compiler) serve(s service) {
	c.request(int32(firstService + len(c.services)))
	c.services, c.unspent = append(c.services, s), 0
}

// spend notes work that the code has done.
func (c *compiler) spend(work int) {
	if c.unspent += work; c.unspent > budget/8 {
		c.settle()
	}
}

// settle takes the work so far from the budget, and pauses if that is used up.
func (c *compiler) settle() {
	const overhead = 8 // so that even an empty loop uses it up
	enough := c.NewLabel()
	c.Spend(int32(min(c.unspent+overhead, 2*budget)), enough)
	c.request(pause)
	c.Bind(enough)
	c.unspent = 0
}
