package program

import (
	"math"

	"mbs/sym"
)

// operands returns how many of A, B and C are values, if op is a Compute.
func (op *Op) operands() int {
	if op.Kind != Compute {
		return 0
	}
	return int(arities[op.Math])
}

var arities = func() (all [256]uint8) {
	for op := range sym.OpLookup {
		all[op] = uint8(op.Arity())
	}
	all[sym.OpLookup] = 1
	return all
}()

// inputs returns how many values a statement's operation uses.
func (op *Op) inputs() int {
	if op.Kind == Store {
		return 1
	}
	return op.operands()
}

// input returns one of those values.
func (op *Op) input(port int) int32 {
	switch {
	case port == 1 || op.Kind == Store:
		return op.B
	case port == 0:
		return op.A
	}
	return op.C
}

// set fills op in place, which is quicker than copying a literal.
func (op *Op) set(kind Kind, math sym.Op, a, b, c int32) {
	op.Kind, op.Math, op.A, op.B, op.C = kind, math, a, b, c
}

// renumbered returns op with each value v that it uses replaced by to[v].
func (op Op) renumbered(to []int32) Op {
	op.renumber(to)
	return op
}

func (op *Op) renumber(to []int32) {
	if op.Kind == Store || op.Kind == StoreColumn {
		op.B = to[op.B]
	}
	switch op.operands() {
	case 3:
		op.C = to[op.C]
		fallthrough
	case 2:
		op.B = to[op.B]
		fallthrough
	case 1:
		op.A = to[op.A]
	}
}

// literal returns a Constant in the form that statements hold.
func literal(value float64) Op {
	bits := math.Float64bits(value)
	return Op{Kind: Constant, B: int32(bits), C: int32(bits >> 32)}
}

func (op *Op) literal() float64 {
	return math.Float64frombits(uint64(uint32(op.B)) | uint64(op.C)<<32)
}

func (op Op) hash() uint32 {
	return mix(uint32(op.A)+uint32(op.Math)<<24+uint32(op.Kind)<<29, uint32(op.B)+uint32(op.C)*0x9E3779B9)
}

func (op *Op) commutes() bool { return op.Math == sym.OpAdd || op.Math == sym.OpMul }

func mix(a, b uint32) uint32 {
	h := (uint64(a)<<32 | uint64(b)) * 0x9E3779B97F4A7C15
	h = (h ^ h>>29) * 0xBF58476D1CE4E5B9
	return uint32(h >> 32)
}
