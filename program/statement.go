package program

import (
	"iter"
	"math"

	"mbs/sym"
)

// A routine is a Routine under construction. Until the program is emitted, a
// Slot is the number of a variable.
type routine struct {
	name  string
	entry bool
	body  []*statement

	// in and out are the variables live at its two ends, for any caller; read
	// are those that it, or a routine it invokes, reads.
	in, out, read set
	effective     bool // some caller needs something that it does
	index         int  // in the program
}

type verb uint8

const (
	assigning verb = iota // as recorded
	computing             // as lowered
	repeating
	branching
	invoking
	factoring
	solving
	calling
)

// A statement is an Instruction under construction.
type statement struct {
	verb       verb
	start, end int32 // in the builder's assignments
	// ops has at most one Load and one Store for a variable, in that order, so
	// it may be reordered as a graph. A Constant has its bits in B and C.
	ops []Op
	// table has variables for slots, but true strides.
	table *Table
	// shapes stand for ops while a kernel is being rolled. They alone use the
	// variables from firstTemporary on that they mention.
	shapes         []*shape
	firstTemporary Slot
	// number is a loop's limit, or the number of a routine, matrix or function.
	number        int
	callee        *routine
	flag          Slot // a loop's Done or a branch's Condition
	body          []*statement
	reads, writes Range
	results       []Slot // take the values of writes
	// raised says that a branch, directly inside a loop, has its flag set as the loop begins.
	raised bool

	loads     []Slot // those that are needed
	needed    set    // of ops
	head      set    // the variables live as a loop's body starts, or around an invocation
	bypassing set    // the variables live only because a raised branch may be skipped
	effective bool   // something needs what it does
}

// An assignment holds no pointer, so the collector need not read the millions that there may be.
type assignment struct {
	bits     uint64 // of a number, or the ID of an expression
	target   Slot
	isNumber bool
	last     bool // of its simultaneous group
}

func newAssignment(target Slot, e sym.Expr, last bool) assignment {
	if number, ok := e.Constant(); ok {
		return assignment{math.Float64bits(number), target, true, last}
	}
	return assignment{uint64(e.ID()), target, false, last}
}

func (a *assignment) value(g *sym.Graph) sym.Expr {
	if a.isNumber {
		return sym.Const(math.Float64frombits(a.bits))
	}
	return g.Node(int(a.bits))
}

// statements yields every statement of a body, nested ones too, in order.
func statements(body []*statement) iter.Seq[*statement] {
	return func(yield func(*statement) bool) { visit(body, yield) }
}

// noteWrites adds to a set the variables that a lowered body may write.
func noteWrites(body []*statement, written set) {
	for s := range statements(body) {
		for i := len(s.ops) - 1; i >= 0 && s.ops[i].Kind == Store; i-- {
			written.add(s.ops[i].A)
		}
		for i := range int32(s.writes.Len) {
			written.add(int32(s.writes.Start) + i)
		}
		if s.callee != nil {
			noteWrites(s.callee.body, written)
		}
	}
}

func visit(body []*statement, yield func(*statement) bool) bool {
	for _, s := range body {
		if !yield(s) || !visit(s.body, yield) {
			return false
		}
	}
	return true
}
