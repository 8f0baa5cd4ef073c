package amd64

import "mbs/internal/engine/isa"

// Integer opcodes, and extensions of those that take an immediate operand.
const (
	addLoad, movStore, movLoad, lea, movImmediate, imul = 0x03, 0x89, 0x8b, 0x8d, 0xc7, 0x69

	add, sub = 0, 5
)

// Conditions of a jump.
const ifZero, ifNotZero, ifNotNegative = 0x4, 0x5, 0x9

var (
	vmovmskpd = opcode{packed, table0F, 0x50, vexOnly}
	kortestb  = opcode{packed, table0F, 0x98, vexOnly}
)

func (a *Assembler) immediate(extension uint8, rm operand, value int32) {
	if fitsByte(value) {
		a.integer(0x83, extension, rm)
		a.byte(uint8(value))
		return
	}
	a.integer(0x81, extension, rm)
	a.word(value)
}

// Bind puts a label here.
func (a *Assembler) Bind(l isa.Label) {
	a.Buffer.Bind(l)
	a.shiftKnown = false
}

// Jump jumps.
func (a *Assembler) Jump(to isa.Label) {
	a.Code = append(a.Code, 0xe9, 0, 0, 0, 0)
	a.Refer(to)
}

func (a *Assembler) jumpIf(condition uint8, to isa.Label) {
	a.Code = append(a.Code, 0x0f, 0x80|condition, 0, 0, 0, 0)
	a.Refer(to)
}

// JumpIfZero tests a float's bits, without its sign.
func (a *Assembler) JumpIfZero(at isa.Place, zero bool, to isa.Label) {
	a.integer(movLoad, temporary, a.operand(at))
	a.integer(addLoad, temporary, direct(temporary))
	if zero {
		a.jumpIf(ifZero, to)
	} else {
		a.jumpIf(ifNotZero, to)
	}
}

// JumpUnlessLess jumps if no element of x is less than y's.
func (a *Assembler) JumpUnlessLess(x, y int, to isa.Label) {
	a.compare(less, isa.InRegister(x), isa.InRegister(y))
	if a.avx512 {
		a.vector(kortestb, xmm, comparison, 0, direct(comparison))
	} else {
		a.vector(vmovmskpd, a.length(), temporary, 0, direct(a.scratch))
		a.Code = append(a.Code, 0xa8, 1<<a.width-1) // TEST AL
		a.shiftKnown = false
	}
	a.jumpIf(ifZero, to)
}

// SetCell sets a cell.
func (a *Assembler) SetCell(cell, value int32) {
	a.integer(movImmediate, 0, a.cell(cell))
	a.word(value)
}

// CountDown takes one from a cell, and jumps unless that leaves zero.
func (a *Assembler) CountDown(cell int32, to isa.Label) {
	a.immediate(sub, a.cell(cell), 1)
	a.jumpIf(ifNotZero, to)
}

// link stores a label's address in a cell.
func (a *Assembler) link(l isa.Label, cell int32) {
	a.Code = append(a.Code, 0x48, lea, 0x05, 0, 0, 0, 0) // LEA RAX, [RIP + distance]
	a.Refer(l)
	a.integer(movStore, temporary, a.cell(cell))
}

// Call jumps, and leaves the return address in a cell.
func (a *Assembler) Call(to isa.Label, cell int32) {
	back := a.NewLabel()
	a.link(back, cell)
	a.Jump(to)
	a.Bind(back)
}

// Return jumps to the address in a cell.
func (a *Assembler) Return(cell int32) { a.integer(0xff, 4, a.cell(cell)) }

// Spend takes from the budget, and jumps if some is left.
func (a *Assembler) Spend(work int32, to isa.Label) {
	a.immediate(sub, direct(budget), work)
	a.jumpIf(ifNotNegative, to)
}

// Exit returns to Go.
func (a *Assembler) Exit() {
	back := a.NewLabel()
	a.link(back, isa.Resume)
	a.Code = append(a.Code, 0xc5, 0xf8, 0x77, 0xc3) // VZEROUPPER, RET
	a.Bind(back)
}

// Point sets a pointer.
func (a *Assembler) Point(pointer int, into isa.Space, offset int32) {
	a.integer(lea, pointers[pointer], a.operand(isa.Place{Space: into, Offset: offset}))
}

// Advance moves a pointer.
func (a *Assembler) Advance(pointer int, bytes int32) {
	a.immediate(add, direct(int(pointers[pointer])), bytes)
}

// AdvanceByCell adds a cell's value, times bytes, to a pointer.
func (a *Assembler) AdvanceByCell(pointer int, cell, bytes int32) {
	a.integer(imul, temporary, a.cell(cell))
	a.word(bytes)
	a.integer(addLoad, pointers[pointer], direct(temporary))
}

// SetRows sets the count of rows.
func (a *Assembler) SetRows(count int32) {
	a.integer(movImmediate, 0, direct(rowCount))
	a.word(count)
}

// AddRows adds to the count of rows.
func (a *Assembler) AddRows(count int32) { a.immediate(add, direct(rowCount), count) }

// TakeRows takes from the count of rows, and jumps unless that leaves it negative.
func (a *Assembler) TakeRows(count int32, to isa.Label) {
	a.immediate(sub, direct(rowCount), count)
	a.jumpIf(ifNotNegative, to)
}

// SaveRows stores the count of rows and some pointers.
func (a *Assembler) SaveRows(cell int32, count int) { a.moveRows(movStore, cell, count) }

// LoadRows undoes SaveRows.
func (a *Assembler) LoadRows(cell int32, count int) { a.moveRows(movLoad, cell, count) }

func (a *Assembler) moveRows(code uint8, cell int32, count int) {
	a.integer(code, rowCount, a.cell(cell))
	for i, pointer := range pointers[:count] {
		a.integer(code, pointer, a.cell(cell+8*int32(1+i)))
	}
}
