// Package isa is the instruction set that the compiler writes and that each
// processor's assembler translates.
//
// Code sees three areas of memory, the program's slots, a pool of constants and
// a frame of its own, and never uses the stack.
package isa

// Op is an operation on a, b, c and d, done on each element of a vector alike.
type Op uint8

// The operations. Bitwise ones work on the 64 bits of a float.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Min // a if a < b, else b
	Max // a if a > b, else b
	And
	Or
	Xor
	Sqrt
	Floor
	ShiftLeft   // by Immediate bits
	ShiftRight  // by Immediate bits, filling with zeros
	Lookup      // element ⌊a⌋ of the array at byte Immediate of the pool
	MulAdd      // a·b + c, rounded once
	MulSub      // a·b − c
	NegMulAdd   // −a·b + c
	NegMulSub   // −a·b − c
	IfLess      // c if a < b, else d
	IfLessEqual // c if a ≤ b, else d
	IfUnequal   // c if a ≠ b, else d
	Ops         // the number of operations
)

// Space says where a [Place] is.
type Space uint8

// The spaces.
const (
	Nowhere  Space = iota
	Register       // number Offset
	Slots          // Offset bytes into the slots
	Pool           // Offset bytes into the pool
	Frame          // Offset bytes, which may be negative, from the frame's origin
	Pointed        // Offset bytes from Pointer
	Listed         // Offset bytes into the slots, plus the int32 at Entry bytes from Pointer
)

// Spread says how the elements of a vector lie in memory.
type Spread uint8

// The spreads. Scalars are Packed.
const (
	Packed    Spread = iota
	Repeated         // one float stands for all elements
	Scattered        // each element has Step added to Offset or, if Listed, to Entry
)

// Place is a register or an address.
type Place struct {
	Space               Space
	Spread              Spread
	Pointer             uint8
	Offset, Entry, Step int32
}

// InRegister returns the place of a vector register.
func InRegister(register int) Place { return Place{Space: Register, Offset: int32(register)} }

// InFrame returns a place in the frame.
func InFrame(offset int32) Place { return Place{Space: Frame, Offset: offset} }

// Instruction sets register To, which may also be an operand.
type Instruction struct {
	Op        Op
	To        int
	Operands  [4]Place
	Immediate int32
}

// Label names a position in the code.
type Label int32

// Traits describe a processor.
type Traits struct {
	Registers int // vector registers, numbered from 0, not counting the assembler's own
	Pointers  int // pointer registers, numbered from 0
	LaneWidth int // floats in the widest vector
	RowWidth  int // rows of a table that are best run at once
	// Bias is how many bytes past the start of the slots and the pool, and past
	// the frame's origin, the addresses given on entry must point.
	Bias int32
}

// Frame offsets that an assembler must know.
const (
	Resume    = -8   // where Exit leaves the address that follows it
	Workspace = -128 // 64 bytes for the assembler's own use
)

// Arithmetic assembles instructions on vectors.
type Arithmetic interface {
	// SetWidth sets the number of floats in the vectors of later instructions.
	SetWidth(floats int)
	// Accepts reports whether an operand of op may be left in memory at a place.
	Accepts(op Op, operand int, at Place) bool
	Compute(in *Instruction)
	Load(register int, from Place)
	Store(to Place, register int)
	// SetActive makes the elements that are positive at a place the active ones.
	SetActive(from Place)
	// StoreActive stores the active elements, and leaves the others' values in memory.
	StoreActive(to Place, register int)
}

// Control assembles jumps. A cell is the offset of 8 bytes of the frame.
type Control interface {
	NewLabel() Label
	Bind(l Label)
	Jump(to Label)
	// JumpIfZero jumps if the truth of "the float at a place is zero" is zero.
	JumpIfZero(at Place, zero bool, to Label)
	// JumpUnlessLess jumps if no element of register a is less than register b's.
	JumpUnlessLess(a, b int, to Label)
	SetCell(cell, value int32)
	// CountDown takes one from a cell, and jumps unless that leaves zero.
	CountDown(cell int32, to Label)
	// Call jumps, and leaves in a cell the address that Return jumps back to.
	Call(to Label, cell int32)
	Return(cell int32)
	// Spend takes from the budget given on entry, and jumps if some is left.
	Spend(work int32, to Label)
	// Exit returns to Go.
	Exit()
}

// Rows assembles the loops of tables, which use pointers and a count of rows.
type Rows interface {
	// Point sets a pointer to the start of Slots or Pool, plus offset bytes.
	Point(pointer int, into Space, offset int32)
	Advance(pointer int, bytes int32)
	// AdvanceByCell adds a cell's value, times bytes, to a pointer.
	AdvanceByCell(pointer int, cell, bytes int32)
	SetRows(count int32)
	AddRows(count int32)
	// TakeRows takes from the count of rows, and jumps unless that leaves it negative.
	TakeRows(count int32, to Label)
	// SaveRows stores the count of rows in a cell, and so many pointers in those after it.
	SaveRows(cell int32, pointers int)
	// LoadRows undoes SaveRows.
	LoadRows(cell int32, pointers int)
}

// Assembler writes one processor's machine code.
type Assembler interface {
	Arithmetic
	Control
	Rows
	Traits() Traits
	// Reserve makes room for about so many instructions.
	Reserve(instructions int)
	// Len returns the number of bytes so far.
	Len() int
	// Finish returns the code, or an error if its jumps cannot reach.
	Finish() ([]byte, error)
}
