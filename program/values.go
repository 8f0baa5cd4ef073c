package program

import (
	"math"

	"mbs/internal/paged"
	"mbs/sym"
)

// values is a list of operations in which none occurs twice.
//
// Most are found again through a short list that hangs from their newest
// operand, which unlike a large hash table is in the cache.
type values struct {
	ops    paged.List[Op]
	links  paged.List[link]
	index  []int32 // of those in no list, by open addressing; 1 + the value, or 0 if free
	hashed int
	recent [64]int32 // guesses at constants, by a short hash
	arrays [][]float64
}

// link has the first of a value's own list and the next in its operand's, or 0.
type link struct{ first, next int32 }

const longestList = 6

func (vs *values) reset() {
	vs.ops.Truncate(0)
	vs.links.Truncate(0)
	vs.index, vs.hashed = nil, 0
}

func (vs *values) push(op Op) int32 {
	vs.links.Append(link{})
	vs.ops.Extend().set(op.Kind, op.Math, op.A, op.B, op.C)
	return vs.ops.Len() - 1
}

func (vs *values) intern(op Op) int32 {
	if op.Kind != Compute {
		return vs.internHashed(op)
	}
	newest := op.A
	if op.operands() > 1 && !vs.isConstant(op.B) && (op.B > op.A || vs.isConstant(op.A)) {
		newest = op.B
	}
	list, length := vs.links.At(newest), 0
	for v := list.first; v != 0; v = vs.links.At(v).next {
		if old := vs.ops.At(v); old.Math == op.Math && old.A == op.A && old.B == op.B && old.C == op.C {
			return v
		}
		length++
	}
	if length == longestList {
		return vs.internHashed(op)
	}
	list.first = vs.links.Append(link{next: list.first})
	vs.ops.Extend().set(Compute, op.Math, op.A, op.B, op.C)
	return list.first
}

func (vs *values) place(op Op) *int32 {
	mask := uint32(len(vs.index) - 1)
	for i := op.hash() & mask; ; i = (i + 1) & mask {
		if p := &vs.index[i]; *p == 0 || *vs.ops.At(*p - 1) == op {
			return p
		}
	}
}

func (vs *values) internHashed(op Op) int32 {
	if old := vs.index; 2*vs.hashed >= len(old) {
		vs.index = make([]int32, max(64, 2*len(old)))
		for _, entry := range old {
			if entry != 0 {
				*vs.place(*vs.ops.At(entry - 1)) = entry
			}
		}
	}
	p := vs.place(op)
	if *p == 0 {
		*p = vs.push(op) + 1
		vs.hashed++
	}
	return *p - 1
}

func (vs *values) constant(value float64) int32 {
	bits := math.Float64bits(value)
	recent := &vs.recent[mix(uint32(bits>>32), uint32(bits))%uint32(len(vs.recent))]
	if *recent >= vs.ops.Len() || !vs.isConstant(*recent) || math.Float64bits(vs.ops.At(*recent).literal()) != bits {
		*recent = vs.internHashed(literal(value))
	}
	return *recent
}

func (vs *values) number(v int32) (float64, bool) {
	return vs.ops.At(v).literal(), vs.isConstant(v)
}

func (vs *values) isConstant(v int32) bool { return vs.ops.At(v).Kind == Constant }

func (vs *values) is(v int32, number float64) bool {
	return vs.isConstant(v) && vs.ops.At(v).literal() == number
}

// unsigned strips a negation.
func (vs *values) unsigned(v int32) (plain int32, negated bool) {
	if op := vs.ops.At(v); op.Kind == Compute && op.Math == sym.OpNeg {
		return op.A, true
	}
	return v, false
}

func (vs *values) negatedIf(negate bool, v int32) int32 {
	if !negate {
		return v
	}
	if x, ok := vs.number(v); ok {
		return vs.constant(0 - x)
	}
	if plain, negated := vs.unsigned(v); negated {
		return plain
	}
	return vs.intern(Op{Math: sym.OpNeg, A: v})
}

// compute returns the value of a Compute. Like sym, it takes 0·x for 0 and
// ignores the sign of zero; its other rewritings are exact.
func (vs *values) compute(op Op) int32 {
	var x [3]float64
	known := true
	for i := 0; i < op.operands() && known; i++ {
		x[i], known = vs.number(op.input(i))
	}
	if known && op.Math == sym.OpLookup {
		return vs.constant(sym.Element(vs.arrays[op.B], x[0]))
	}
	if known {
		return vs.constant(op.Math.Eval(x[0], x[1], x[2]))
	}
	switch op.Math {
	case sym.OpNeg:
		return vs.negatedIf(true, op.A)
	case sym.OpAdd, sym.OpSub:
		return vs.sum(op.A, op.B, op.Math == sym.OpSub)
	case sym.OpMul, sym.OpDiv:
		return vs.product(op.Math, op.A, op.B)
	case sym.OpAbs:
		op.A, _ = vs.unsigned(op.A)
	case sym.OpSelect:
		if vs.is(op.A, 0) {
			return op.C
		}
		if vs.isConstant(op.A) || op.B == op.C {
			return op.B
		}
	}
	return vs.intern(op)
}

// sum absorbs a sign, but passes none on: along a recurrence, signs would
// alternate, and double the period.
func (vs *values) sum(a, b int32, subtract bool) int32 {
	b, minusB := vs.unsigned(b)
	minusB = minusB != subtract
	plainA, minusA := vs.unsigned(a)
	switch {
	case vs.is(a, 0):
		return vs.negatedIf(minusB, b)
	case vs.is(b, 0):
		return a
	case minusB:
		return vs.intern(Op{Math: sym.OpSub, A: a, B: b})
	case minusA:
		return vs.intern(Op{Math: sym.OpSub, A: b, B: plainA})
	}
	return vs.intern(Op{Math: sym.OpAdd, A: min(a, b), B: max(a, b)})
}

func (vs *values) product(math sym.Op, a, b int32) int32 {
	if math == sym.OpMul && (vs.isConstant(a) || a > b && !vs.isConstant(b)) {
		a, b = b, a
	}
	switch {
	case math == sym.OpMul && vs.is(b, 0):
		return b
	case vs.is(b, 1), vs.is(b, -1):
		return vs.negatedIf(vs.is(b, -1), a)
	}
	return vs.intern(Op{Math: math, A: a, B: b})
}
