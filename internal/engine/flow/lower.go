package flow

import (
	"slices"

	"mbs/internal/engine/isa"
	"mbs/program"
	"mbs/sym"
)

// Lowerer turns the kernels of one program into blocks.
type Lowerer struct {
	locator
	pool       *Pool
	arrays     [][]float64
	arrayAt    map[int32]int32
	carryLimit int

	terms      []term  // by operation of the kernel
	uses       []int32 // likewise
	depths     []int32 // by value: cycles from the start of the block
	contents   []Value // by location: what was last stored there, or None
	lastShared Value
	constants  []Value // by index in the pool, if that value agrees
	circles    map[Value]circle
}

// term is a value, perhaps with a minus sign that its user may absorb.
type term struct {
	value   Value
	negated bool
	fusable bool // it is a product with only one use
}

// NewLowerer returns a lowerer that puts constants in pool, and carries up to
// carryLimit values from row to row in registers.
func NewLowerer(p *program.Program, pool *Pool, carryLimit int) *Lowerer {
	return &Lowerer{
		locator: locator{block: &Block{}, bySlot: make([]int32, len(p.Memory))},
		pool:    pool, arrays: p.Arrays, arrayAt: map[int32]int32{}, carryLimit: carryLimit,
	}
}

// Resized returns n zeros, in the memory of s if they fit.
func Resized[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4)
	}
	clear(s[:n])
	return s[:n]
}

// Lower returns the block of a kernel with at least one row. It is valid until the next call.
func (l *Lowerer) Lower(k *program.Kernel) *Block {
	b := l.block
	*b = Block{Nodes: slices.Grow(b.Nodes[:0], len(k.Ops)+16), Locations: b.Locations[:0], Rows: 1}
	l.depths, l.contents = slices.Grow(l.depths[:0], len(k.Ops)+16), l.contents[:0]
	l.lastShared, l.circles = None, nil
	if k.Table != nil {
		b.Rows = k.Table.Rows
		l.survey(k)
	}
	l.countUses(k.Ops)
	l.terms = Resized(l.terms, len(k.Ops))
	for i, op := range k.Ops {
		switch op.Kind {
		case program.Compute:
			l.terms[i] = l.compute(op)
			l.terms[i].fusable = l.terms[i].fusable && l.uses[i] == 1
		case program.Constant:
			l.terms[i].value = l.constant(k.Constants[op.A])
		case program.Load, program.LoadColumn:
			l.terms[i].value = l.load(l.of(op))
		case program.Store, program.StoreColumn:
			l.store(l.of(op), l.plain(op.B))
		}
	}
	if b.Rows > 1 && !k.Table.Independent {
		l.carry()
	}
	for at, value := range l.contents {
		if value != None && value != b.Locations[at].Initial {
			l.node(Store, int32(at), value)
		}
	}
	return b
}

func (l *Lowerer) countUses(ops []program.Op) {
	l.uses = Resized(l.uses, len(ops))
	for _, op := range ops {
		switch op.Kind {
		case program.Store, program.StoreColumn:
			l.uses[op.B]++
		case program.Compute:
			l.uses[op.A]++
			if arity := op.Math.Arity(); arity > 1 && op.Math != sym.OpLookup {
				l.uses[op.B]++
				if arity > 2 {
					l.uses[op.C]++
				}
			}
		}
	}
}

// node appends an operation.
func (l *Lowerer) node(op isa.Op, immediate int32, operands ...Value) Value {
	l.block.Nodes = append(l.block.Nodes, Node{op, uint8(len(operands)), [4]Value{None, None, None, None}, immediate})
	value := len(l.block.Nodes) - 1
	n := &l.block.Nodes[value]
	var depth int32
	for i, operand := range operands {
		n.Operands[i] = operand
		depth = max(depth, l.depths[operand])
	}
	l.depths = append(l.depths, depth+latency(op))
	return Value(value)
}

func (l *Lowerer) constant(x float64) Value {
	offset := l.pool.Constant(x)
	for len(l.constants) <= int(offset/8) {
		l.constants = append(l.constants, 0)
	}
	v := &l.constants[offset/8]
	if nodes := l.block.Nodes; int(*v) >= len(nodes) || nodes[*v].Op != Constant || nodes[*v].Immediate != offset {
		*v = l.node(Constant, offset)
	}
	return *v
}

// content returns where the value last stored in a location is noted.
func (l *Lowerer) content(at int32) *Value {
	for len(l.contents) <= int(at) {
		l.contents = append(l.contents, None)
	}
	return &l.contents[at]
}

func (l *Lowerer) load(at int32) Value {
	location := &l.block.Locations[at]
	if location.Shared {
		return l.inOrder(l.node(Load, at))
	}
	if stored := *l.content(at); stored != None {
		return stored
	}
	if location.Initial == None {
		location.Initial = l.node(Initial, at)
	}
	return location.Initial
}

func (l *Lowerer) store(at int32, value Value) {
	if l.block.Locations[at].Shared {
		l.inOrder(l.node(Store, at, value))
		return
	}
	*l.content(at) = value
}

// inOrder makes an access to a Shared location follow the one before.
func (l *Lowerer) inOrder(access Value) Value {
	l.block.Nodes[access].Operands[3], l.lastShared = l.lastShared, access
	return access
}

// carry passes in registers what one row stores and the next loads. Memory is still written.
func (l *Lowerer) carry() {
	b := l.block
	for at := range int32(len(b.Locations)) {
		initial := b.Locations[at].Initial
		if initial == None || len(b.Carried) == l.carryLimit {
			continue
		}
		if before, found := l.predecessor(at); found {
			register := l.newLocation(b.Locations[at].Start, b.Locations[at].Track)
			b.Locations[register].Initial, b.Locations[at].Initial = initial, None
			b.Nodes[initial].Immediate = register
			l.store(register, *l.content(before))
			b.Carried = append(b.Carried, register)
		}
	}
}
