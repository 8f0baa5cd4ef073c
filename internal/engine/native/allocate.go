package native

import (
	"math"
	"math/bits"

	"mbs/internal/engine/flow"
	"mbs/internal/engine/isa"
)

// allocator writes a scheduled block, and decides which values stay in
// registers: when none is free, the one needed furthest ahead gives way.
type allocator struct {
	*compiler
	kernel *kernel
	rows   int // at a time
	places []isa.Place

	values      []value
	following   [][4]int32 // by position and operand: when that value is next used
	tenants     [32]flow.Value
	due         [32]int32 // by register: when its tenant is next used
	free        uint32    // registers
	locked      uint32    // registers that the instruction at hand needs
	position    int32
	instruction isa.Instruction // reused, as it escapes

	spillBytes, spilled int32
	freeSpills          []int32
}

type value struct {
	home     isa.Place // where memory holds it, if anywhere
	next     int32     // position of its next use
	register int8      // plus one, or zero
}

const never = math.MaxInt32

// A value in memory is brought into a register if it is needed again this soon.
const soon = 16

// write writes the kernel's operations once, for so many rows at a time.
func (a *allocator) write(k *kernel, rows int) {
	a.kernel, a.rows = k, rows
	a.SetWidth(a.lanes * rows)
	a.free = 1<<(a.traits.Registers-len(k.Carried)) - 1
	a.spillBytes, a.spilled, a.freeSpills = int32(8*a.lanes*rows), 0, a.freeSpills[:0]
	a.findUses()
	for position, v := range k.order {
		a.position, a.locked = int32(position), 0
		switch n := &k.Nodes[v]; n.Op {
		case flow.Load:
			a.Load(a.admit(v, a.take()), a.location(n.Immediate))
		case flow.Store:
			a.store(n)
		case flow.Rescue:
			a.rescue(v, n)
		default:
			a.compute(v, n)
		}
		if position%(budget/2) == budget/2-1 {
			a.interrupt(pause)
		}
	}
	a.frameAfter = max(a.frameAfter, int(a.spilled))
}

func (a *allocator) location(at int32) isa.Place {
	if a.rows > 1 {
		return acrossRows(a.kernel.places[at])
	}
	return a.kernel.places[at]
}

func (a *allocator) findUses() {
	k := a.kernel
	a.values, a.following = flow.Resized(a.values, len(k.Nodes)), flow.Resized(a.following, len(k.order))
	for v := range k.Nodes {
		value := &a.values[v]
		value.next = never
		switch n := &k.Nodes[v]; n.Op {
		case flow.Constant:
			value.home = isa.Place{Space: isa.Pool, Spread: isa.Repeated, Offset: n.Immediate}
		case flow.Initial:
			value.home = a.location(n.Immediate)
		}
	}
	for position := len(k.order) - 1; position >= 0; position-- {
		n := &k.Nodes[k.order[position]]
		for i := int(n.Arity) - 1; i >= 0; i-- {
			next := &a.values[n.Operands[i]].next
			a.following[position][i], *next = *next, int32(position)
		}
	}
}

// take returns an empty register, which it locks.
func (a *allocator) take() int {
	if a.free == 0 {
		a.evict()
	}
	r := bits.TrailingZeros32(a.free)
	a.free &^= 1 << r
	a.locked |= 1 << r
	return r
}

func (a *allocator) evict() {
	var victim int
	var furthest int32 = -1
	for r, due := range a.due[:a.traits.Registers-len(a.kernel.Carried)] {
		if due > furthest && a.locked>>r&1 == 0 {
			victim, furthest = r, due
		}
	}
	value := &a.values[a.tenants[victim]]
	if value.home.Space == isa.Nowhere {
		if n := len(a.freeSpills); n > 0 {
			value.home, a.freeSpills = isa.InFrame(a.freeSpills[n-1]), a.freeSpills[:n-1]
		} else {
			value.home = isa.InFrame(a.spilled)
			a.spilled += a.spillBytes
		}
		a.Store(value.home, victim)
	}
	value.register = 0
	a.free |= 1 << victim
}

// admit notes that a register, which it returns, holds a value.
func (a *allocator) admit(v flow.Value, register int) int {
	a.values[v].register = int8(register + 1)
	a.tenants[register], a.due[register] = v, a.values[v].next
	return register
}

// fetch brings a value into a register of the allocator's, which it locks and returns.
func (a *allocator) fetch(v flow.Value) int {
	value := &a.values[v]
	if value.register != 0 {
		a.locked |= 1 << (value.register - 1)
		return int(value.register - 1)
	}
	r := a.admit(v, a.take())
	a.Load(r, value.home)
	if value.home.Spread == isa.Scattered { // a spill is cheaper than gathering again
		value.home = isa.Place{}
	}
	return r
}

// used moves on to the next uses of a node's operands, and frees what has none.
// It returns the registers freed.
func (a *allocator) used(n *flow.Node) (freed uint32) {
	for i, v := range n.Operands[:n.Arity] {
		value := &a.values[v]
		value.next = a.following[a.position][i]
		if value.register != 0 {
			a.due[value.register-1] = value.next
		}
		if value.next != never {
			continue
		}
		if value.register != 0 {
			freed |= 1 << (value.register - 1)
			value.register = 0
		}
		if value.home.Space == isa.Frame {
			a.freeSpills = append(a.freeSpills, value.home.Offset)
		}
	}
	return freed
}

// result returns the register for a node's value: that of an operand that is
// not needed again, if there is one.
func (a *allocator) result(v flow.Value, n *flow.Node) int {
	r := -1
	for i, operand := range n.Operands[:n.Arity] {
		if register := a.values[operand].register; register != 0 && a.following[a.position][i] == never {
			r = int(register - 1)
		}
	}
	if r < 0 {
		r = a.take() // before the operands give up their spills
	}
	a.free |= a.used(n) &^ (1 << r)
	return a.admit(v, r)
}

func (a *allocator) compute(v flow.Value, n *flow.Node) {
	in := &a.instruction
	*in = isa.Instruction{Op: n.Op, Immediate: n.Immediate}
	operands := n.Operands[:n.Arity]
	for _, operand := range operands {
		if register := a.values[operand].register; register != 0 {
			a.locked |= 1 << (register - 1)
		}
	}
	for i, operand := range operands {
		value := &a.values[operand]
		if value.register == 0 && (value.home.Space == isa.Register ||
			a.following[a.position][i]-a.position > soon && a.Accepts(n.Op, i, value.home)) {
			in.Operands[i] = value.home
		} else {
			in.Operands[i] = isa.InRegister(a.fetch(operand))
		}
	}
	in.To = a.result(v, n)
	a.Compute(in)
}

func (a *allocator) store(n *flow.Node) {
	location, place := &a.kernel.Locations[n.Immediate], a.location(n.Immediate)
	r := a.fetch(n.Operands[0])
	if old := location.Initial; old != flow.None && a.values[old].next != never && a.values[old].home == place {
		a.fetch(old)
		a.values[old].home = isa.Place{}
	}
	if a.lanes > 1 && place.Space != isa.Register {
		a.StoreActive(place, r)
	} else {
		a.Store(place, r)
	}
	if value := &a.values[n.Operands[0]]; value.home.Space == isa.Nowhere && !location.Shared && place.Spread == isa.Packed {
		value.home = place
	}
	a.free |= a.used(n)
}

func (a *allocator) rescue(v flow.Value, n *flow.Node) {
	estimate, argument := a.fetch(n.Operands[0]), a.fetch(n.Operands[1])
	magnitude, limit := a.fetch(n.Operands[2]), a.fetch(n.Operands[3])
	r := a.take()
	a.Load(r, isa.InRegister(estimate))
	usual := a.NewLabel()
	a.JumpUnlessLess(limit, magnitude, usual)
	a.Store(isa.InFrame(rescueResult), estimate)
	a.Store(isa.InFrame(rescueArgument), argument)
	a.interrupt(-n.Immediate)
	a.Load(r, isa.InFrame(rescueResult))
	a.Bind(usual)
	a.free |= a.used(n)
	a.admit(v, r)
}
