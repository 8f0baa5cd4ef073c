// Package flow turns a kernel into a graph of machine operations, and orders
// them. It fuses products with sums and expands the elementary functions, in
// the same way for every processor and vector width, so all give the same bits.
package flow

import (
	"mbs/internal/engine/isa"
	"mbs/program"
)

// Value is the index of a node, and stands for its result.
type Value int32

// None is no value.
const None Value = -1

// Operations of a graph, beside those of the instruction set.
const (
	// Constant is the number at byte Immediate of the pool.
	Constant = isa.Ops + iota
	// Initial is what location Immediate holds before the block stores to it.
	Initial
	// Load reads location Immediate, which is Shared.
	Load
	// Store writes a to location Immediate.
	Store
	// Rescue is a, unless c exceeds d: then Go must apply sym.Op(Immediate) to b.
	Rescue
)

// Node is an operation on earlier values. The Load or Store of a Shared location
// has the previous such access, or None, as its last operand.
type Node struct {
	Op        isa.Op
	Arity     uint8
	Operands  [4]Value
	Immediate int32
}

// IsLeaf reports whether the node's value exists without any instruction.
func (n *Node) IsLeaf() bool { return n.Op == Constant || n.Op == Initial }

// Block is a kernel as a graph. It stores at most once to a location that is not Shared.
type Block struct {
	Nodes     []Node
	Locations []Location
	Tracks    []Track
	// Carried lists locations that are no slots but registers. Before the first
	// row, each must be given the contents of its Start slot.
	Carried []int32
	// Rows is the number of rows: 1 without a table.
	Rows int
}

// Location is a slot for each row.
type Location struct {
	Start program.Slot // in the first row
	Track int32        // index into Tracks, or Fixed
	// Initial is the value that stands for its first contents, or None.
	Initial Value
	// Shared says that another location is the same slot in some row, and that
	// one of them is stored, so that their accesses must keep their order.
	Shared bool
	Stored bool
}

// Fixed is the track of a location that is the same slot in every row.
const Fixed = -1

// Track is the way that locations move from row to row: by Stride or, if Slots
// is not nil, in parallel with those.
type Track struct {
	Stride program.Slot
	Slots  []program.Slot
}

// Shift returns the distance in slots from the first row to another.
func (t *Track) Shift(row int) program.Slot {
	if t.Slots != nil {
		return t.Slots[row] - t.Slots[0]
	}
	return program.Slot(row) * t.Stride
}

// latency returns the cycles until a node's result can be used, on a typical processor.
func latency(op isa.Op) int32 { return int32(latencies[op]) }

var latencies = [Rescue + 1]uint8{
	isa.Add: 3, isa.Sub: 3, isa.Mul: 3, isa.Div: 13, isa.Sqrt: 20, isa.Floor: 4,
	isa.Min: 2, isa.Max: 2, isa.And: 1, isa.Or: 1, isa.Xor: 1, isa.ShiftLeft: 1, isa.ShiftRight: 1,
	isa.MulAdd: 4, isa.MulSub: 4, isa.NegMulAdd: 4, isa.NegMulSub: 4,
	isa.IfLess: 4, isa.IfLessEqual: 4, isa.IfUnequal: 4, isa.Lookup: 15, Load: 1, Rescue: 1,
}
