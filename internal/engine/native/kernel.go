package native

import (
	"mbs/internal/engine/flow"
	"mbs/internal/engine/isa"
	"mbs/program"
)

// longTable is a table that Go runs a stretch at a time, perhaps on several threads.
type longTable struct {
	entry       int // offset of code that runs the rows that the frame names
	rows        int
	stretch     int // rows that fit the budget
	work        int // of one row
	independent bool
}

// A table counts as long from this much work, at which threads begin to pay.
const longWork = budget / 4

// kernel is a block on its way to code.
type kernel struct {
	*flow.Block
	order    []flow.Value
	pointers []pointer
	places   []isa.Place // by location, for one row at a time
	width    int         // rows at a time
}

func (c *compiler) writeKernel(source *program.Kernel) {
	if source.Table != nil && source.Table.Rows == 0 {
		return
	}
	k := &kernel{Block: c.lowerer.Lower(source), width: 1}
	var work int
	if k.order, work = c.scheduler.Schedule(k.Block); len(k.order) == 0 {
		return
	}
	work *= (c.lanes + 3) / 4 // the widest vectors often go in two halves
	c.place(k)
	if k.Rows == 1 {
		c.activate()
		c.point(k, false)
		c.allocator.write(k, 1)
		c.spend(work)
		return
	}
	if c.lanes == 1 && source.Table.Independent && k.vectorsPay(c.traits.RowWidth) {
		k.width = c.traits.RowWidth
	}
	if k.Rows <= longWork/work {
		c.SetRows(int32(k.Rows))
		c.writeRows(k, false)
		c.spend(k.Rows * work)
		return
	}
	table := &longTable{rows: k.Rows, work: work, independent: source.Table.Independent}
	table.stretch = max(budget/work/k.width, 1) * k.width
	after := c.NewLabel()
	c.Jump(after)
	table.entry = c.Len()
	c.LoadRows(rowCountCell, 0)
	c.writeRows(k, true)
	c.Exit()
	c.Bind(after)
	c.serve(service{table: table})
}

// writeRows writes the loop over a table, or over the stretch that the frame names.
func (c *compiler) writeRows(k *kernel, stretch bool) {
	c.activate()
	c.point(k, stretch)
	c.SetWidth(c.lanes)
	for i, at := range k.Carried {
		register := c.traits.Registers - 1 - i
		c.Load(register, k.places[at])
		k.places[at] = isa.InRegister(register)
	}
	c.writeLoop(k, k.width)
	if k.width > 1 && k.Rows%k.width != 0 {
		c.AddRows(int32(k.width)) // the last test took them in vain
		c.writeLoop(k, 1)
	}
}

// writeLoop writes a loop that runs so many rows at a time, while that many are left.
func (c *compiler) writeLoop(k *kernel, rows int) {
	again, test := c.NewLabel(), c.NewLabel()
	c.Jump(test)
	c.Bind(again)
	c.allocator.write(k, rows)
	for i, p := range k.pointers {
		c.Advance(i, p.step*int32(rows))
	}
	c.Bind(test)
	c.TakeRows(int32(rows), again)
}

// vectorsPay estimates whether so many rows at a time take fewer instructions than one by one.
func (k *kernel) vectorsPay(rows int) bool {
	single, together := len(k.order), len(k.order)
	for at, location := range k.Locations {
		accesses := 0
		if location.Stored {
			accesses++
		}
		if location.Initial != flow.None || location.Shared {
			accesses++
		}
		switch place := acrossRows(k.places[at]); {
		case place.Space == isa.Listed:
			single += 2 * accesses
			together += 3 * rows * accesses
		case place.Spread == isa.Scattered && (place.Step == -8 || place.Step == 16 && !location.Stored):
			single += accesses
			together += rows * accesses
		case place.Spread == isa.Scattered:
			single += accesses
			together += 2 * rows * accesses
		default:
			single += accesses
			together += accesses
		}
	}
	return k.Rows >= rows && together < rows*single
}
