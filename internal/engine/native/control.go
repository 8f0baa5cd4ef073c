package native

import (
	"math"

	"mbs/internal/engine/isa"
	"mbs/program"
)

func (c *compiler) writeBody(body []program.Instruction) {
	for _, instruction := range body {
		switch in := instruction.(type) {
		case *program.Kernel:
			c.writeKernel(in)
		case program.Repeat:
			c.writeRepeat(in)
		case program.When:
			c.writeWhen(in)
		case program.Invoke:
			c.Call(c.routines[in.Routine].start, c.routines[in.Routine].link)
		default:
			c.serve(service{instruction: in})
		}
	}
}

func (c *compiler) writeWhen(w program.When) {
	before := c.unspent
	c.branch(func(end isa.Label) {
		c.leaveIf(w.Condition, true, end)
		c.writeBody(w.Body)
	})
	c.unspent = max(c.unspent, before)
}

func (c *compiler) writeRepeat(r program.Repeat) {
	count, again := c.reserve(8), c.NewLabel()
	c.setCount(count, r.Limit)
	c.branch(func(end isa.Label) {
		c.Bind(again)
		c.writeBody(r.Body)
		c.settle()
		c.leaveIf(r.Done, false, end)
		c.CountDown(count, again)
	})
}

// setCount sets a cell to a positive number, through the pool if it is too large for an instruction.
func (c *compiler) setCount(cell int32, count int) {
	if count <= math.MaxInt32 {
		c.SetCell(cell, int32(count))
		return
	}
	c.SetWidth(1)
	c.Load(0, c.constant(math.Float64frombits(uint64(count))))
	c.Store(isa.InFrame(cell), 0)
}

// branch writes code that lanes may leave early. They join again at its end.
func (c *compiler) branch(write func(end isa.Label)) {
	end := c.NewLabel()
	if c.lanes == 1 {
		write(end)
		c.Bind(end)
		return
	}
	arrived := isa.InFrame(c.reserve(vectorBytes))
	c.copyLanes(arrived, isa.InFrame(activeLanes))
	write(end)
	c.Bind(end)
	c.copyLanes(isa.InFrame(activeLanes), arrived)
}

func (c *compiler) copyLanes(to, from isa.Place) {
	c.SetWidth(c.lanes)
	c.Load(0, from)
	c.Store(to, 0)
}

// leaveIf stops the lanes in which the truth of "the slot is zero" is zero, and
// jumps to the end if none is left.
func (c *compiler) leaveIf(slot program.Slot, zero bool, end isa.Label) {
	if c.lanes == 1 {
		c.JumpIfZero(c.slot(slot), zero, end)
		return
	}
	const value, nought, active = 0, 1, 2
	c.SetWidth(c.lanes)
	c.Load(value, c.slot(slot))
	c.Load(nought, c.constant(0))
	c.Load(active, isa.InFrame(activeLanes))
	ifNotZero, ifZero := active, nought
	if !zero {
		ifNotZero, ifZero = nought, active
	}
	c.Compute(&isa.Instruction{Op: isa.IfUnequal, To: active, Operands: [4]isa.Place{
		isa.InRegister(value), isa.InRegister(nought), isa.InRegister(ifNotZero), isa.InRegister(ifZero),
	}})
	c.Store(isa.InFrame(activeLanes), active)
	c.JumpUnlessLess(nought, active, end)
}

// activate tells the processor which lanes the next kernel may store.
func (c *compiler) activate() {
	if c.lanes > 1 {
		c.SetWidth(c.lanes)
		c.SetActive(isa.InFrame(activeLanes))
	}
}
