package arm64

import "mbs/internal/engine/isa"

const (
	branch, branchToRegister, ret = 0x14000000, 0xd61f0000, 0xd65f03c0
	adr                           = 0x10000000
	addPair, moveToInteger        = 0x5ef1b800, 0x9e660000
)

// Instructions that may skip the next one, a branch of longer reach than theirs.
const (
	skipIfZero    = 0xb4000040 | temporary
	skipIfNotZero = 0xb5000040 | temporary
	skipIfEqual   = 0x54000040
	skipIfMinus   = 0x54000044
)

// Jump jumps.
func (a *Assembler) Jump(to isa.Label) {
	a.emit(branch, 0, 0, 0)
	a.Refer(to)
}

func (a *Assembler) jumpOr(skip uint32, to isa.Label) {
	a.emit(skip, 0, 0, 0)
	a.Jump(to)
}

// JumpIfZero tests a float's bits, without its sign.
func (a *Assembler) JumpIfZero(at isa.Place, zero bool, to isa.Label) {
	a.access(loadInteger, temporary, at, 0)
	a.emit(addRegister, temporary, temporary, temporary)
	if zero {
		a.jumpOr(skipIfNotZero, to)
	} else {
		a.jumpOr(skipIfZero, to)
	}
}

// JumpUnlessLess jumps if no element of x is less than y's.
func (a *Assembler) JumpUnlessLess(x, y int, to isa.Label) {
	a.emit(fcmgt, scratch, y, x)
	if a.wide {
		a.emit(addPair, scratch, scratch, 0)
	}
	a.emit(moveToInteger, temporary, scratch, 0)
	a.jumpOr(skipIfNotZero, to)
}

// SetCell sets a cell.
func (a *Assembler) SetCell(cell, value int32) {
	a.set(temporary, value)
	a.move(storeInteger, temporary, frame, cell)
}

// CountDown takes one from a cell, and jumps unless that leaves zero.
func (a *Assembler) CountDown(cell int32, to isa.Label) {
	a.move(loadInteger, temporary, frame, cell)
	a.emit(subsImmediate|1<<10, temporary, temporary, 0)
	a.move(storeInteger, temporary, frame, cell)
	a.jumpOr(skipIfEqual, to)
}

// link stores in a cell the address of a label, which it returns, to be bound just ahead.
func (a *Assembler) link(cell int32) isa.Label {
	back := a.NewLabel()
	a.emit(adr, temporary, 0, 0)
	a.Refer(back)
	a.move(storeInteger, temporary, frame, cell)
	return back
}

// Call jumps, and leaves the return address in a cell.
func (a *Assembler) Call(to isa.Label, cell int32) {
	back := a.link(cell)
	a.Jump(to)
	a.Bind(back)
}

// Return jumps to the address in a cell.
func (a *Assembler) Return(cell int32) {
	a.move(loadInteger, temporary, frame, cell)
	a.emit(branchToRegister, 0, temporary, 0)
}

// Spend takes from the budget, and jumps if some is left.
func (a *Assembler) Spend(work int32, to isa.Label) {
	a.set(temporary, work)
	a.emit(subsRegister, budget, budget, temporary)
	a.jumpOr(skipIfMinus, to)
}

// Exit returns to Go.
func (a *Assembler) Exit() {
	back := a.link(isa.Resume)
	a.emit(ret, 0, 0, 0)
	a.Bind(back)
}

// Point sets a pointer.
func (a *Assembler) Point(pointer int, into isa.Space, offset int32) {
	a.add(firstPointer+pointer, bases[into], offset)
}

// Advance moves a pointer.
func (a *Assembler) Advance(pointer int, bytes int32) {
	a.add(firstPointer+pointer, firstPointer+pointer, bytes)
}

// AdvanceByCell adds a cell's value, times bytes, to a pointer.
func (a *Assembler) AdvanceByCell(pointer int, cell, bytes int32) {
	a.move(loadInteger, temporary, frame, cell)
	a.set(far, bytes)
	a.emit(multiplyAdd|uint32(firstPointer+pointer)<<10, firstPointer+pointer, temporary, far)
}

// SetRows sets the count of rows.
func (a *Assembler) SetRows(count int32) { a.set(rowCount, count) }

// AddRows adds to the count of rows.
func (a *Assembler) AddRows(count int32) { a.add(rowCount, rowCount, count) }

// TakeRows takes from the count of rows, and jumps unless that leaves it negative.
func (a *Assembler) TakeRows(count int32, to isa.Label) {
	a.emit(subsImmediate|uint32(count)<<10, rowCount, rowCount, 0)
	a.jumpOr(skipIfMinus, to)
}

// SaveRows stores the count of rows and some pointers.
func (a *Assembler) SaveRows(cell int32, pointers int) { a.moveRows(storeInteger, cell, pointers) }

// LoadRows undoes SaveRows.
func (a *Assembler) LoadRows(cell int32, pointers int) { a.moveRows(loadInteger, cell, pointers) }

func (a *Assembler) moveRows(t transfer, cell int32, pointers int) {
	for i := range 1 + pointers { // the pointers follow rowCount
		a.move(t, rowCount+i, frame, cell+int32(8*i))
	}
}
