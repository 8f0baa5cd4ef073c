// Package program is the step program: plain data that says, operation by
// operation, how a model is assembled and advanced. Engines run it and code
// generators print it.
//
// A program works on one flat memory of float64 slots. It has no other state,
// allocates nothing, and every loop in it has a bound.
package program

import "mbs/sym"

// Slot is an index into a program's memory.
type Slot int32

// Range is a run of adjacent slots.
type Range struct {
	Start Slot
	Len   int
}

// Program is a set of routines over one memory.
type Program struct {
	// Memory is what the slots hold before anything has run.
	Memory []float64
	// State is the number of leading slots that make up the state. The state
	// and the entry named [Derive] determine everything else.
	State int
	// Arrays are what OpLookup indexes.
	Arrays    [][]float64
	Matrices  []Matrix
	Functions []Function
	Routines  []Routine

	names slotNames
}

// Derive names the entry that computes what depends on parameters alone. It
// must run before any other entry, and again whenever a parameter changes.
const Derive = "derive"

// Routine is a named list of instructions.
type Routine struct {
	Name string
	// Entry says that the host may run the routine; others are only invoked.
	Entry bool
	Body  []Instruction
}

// Instruction is a *[Kernel], [Factor], [Solve], [Repeat], [When], [Invoke] or [Call].
type Instruction interface{ instruction() }

// Kernel is straight-line arithmetic. Its operations take effect in order.
type Kernel struct {
	Ops       []Op
	Constants []float64
	// Table, if not nil, runs the operations once for each of its rows.
	Table *Table
}

// Op is one operation of a kernel. Its value is known by its index.
type Op struct {
	Kind Kind
	// Math is the operation if Kind is Compute. It is no leaf, OpGiven or
	// OpAngle. For OpLookup, B is the number of the array and not of a value.
	Math    sym.Op
	A, B, C int32
}

// Kind says what an [Op] does with A, B and C.
type Kind uint8

// The kinds of operation.
const (
	Compute     Kind = iota // Math on the earlier values A, B and C
	Constant                // the kernel's Constants[A]
	Load                    // slot A
	Store                   // slot A takes value B
	LoadColumn              // the slot that column A has in this row
	StoreColumn             // the slot that column A has in this row takes value B
)

// Table lists the slots of many instances of one element, a row for each.
// Rows take effect in order.
type Table struct {
	Rows    int
	Columns []Column
	// Independent says that no row touches a slot that another row stores, so
	// rows may run in any order, or side by side.
	Independent bool
}

// Column gives a slot for each row: Slots[row], or Start + row·Stride if Slots is nil.
type Column struct {
	Start, Stride Slot
	Slots         []Slot
}

// At returns the column's slot in a row.
func (c Column) At(row int) Slot {
	if c.Slots != nil {
		return c.Slots[row]
	}
	return c.Start + Slot(row)*c.Stride
}

// Factor has a solver factor the values of Matrices[Matrix].
type Factor struct{ Matrix int }

// Solve overwrites Vector with the solution, by the last factorization of Matrices[Matrix].
type Solve struct {
	Matrix int
	Vector Range
}

// Repeat runs Body, and again while slot Done is zero, at most Limit times in all.
type Repeat struct {
	Limit int
	Done  Slot
	Body  []Instruction
}

// When runs Body if slot Condition is not zero on arrival.
type When struct {
	Condition Slot
	Body      []Instruction
}

// Invoke runs Routines[Routine], which comes earlier than the invoking routine.
type Invoke struct{ Routine int }

// Call has the host run Functions[Function].
type Call struct{ Function int }

func (*Kernel) instruction() {}
func (Factor) instruction()  {}
func (Solve) instruction()   {}
func (Repeat) instruction()  {}
func (When) instruction()    {}
func (Invoke) instruction()  {}
func (Call) instruction()    {}

// Pattern lists the places of a square matrix that may hold something, each
// once and in any order. It includes the diagonal. A symmetric matrix lists
// only places with Rows[k] ≥ Cols[k].
type Pattern struct {
	Size       int
	Symmetric  bool
	Rows, Cols []int
}

// Matrix is a matrix that a solver outside the program factors.
type Matrix struct {
	Name    string
	Pattern Pattern
	// Values holds the entries, in the order of the pattern.
	Values Range
	// New returns a factorization with memory of its own.
	New func() Factorization
}

// Factorization solves linear systems of one pattern. Its methods must not
// allocate, nor keep their arguments.
type Factorization interface {
	// Factor takes the entries in the order of the pattern, and leaves them
	// unchanged. After an error, the program's solutions are NaN.
	Factor(values []float64) error
	// Solve overwrites b with A⁻¹b.
	Solve(b []float64)
}

// Function is code of the host's that reads Arguments and fills Results.
type Function struct {
	Name               string
	Arguments, Results Range
	Run                func(results, arguments []float64)
}
