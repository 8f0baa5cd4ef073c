package program

import (
	"math"

	"mbs/sym"
)

// operands returns how many of A, B and C are values, if op is a Compute.
func (op Op) operands() int {
	switch {
	case op.Kind != Compute:
		return 0
	case op.Math == sym.OpLookup:
		return 1
	}
	return op.Math.Arity()
}

// inputs returns the values that op uses, and how many they are.
func (op *Op) inputs() (values [3]int32, n int) {
	if op.Kind == Store || op.Kind == StoreColumn {
		return [3]int32{op.B}, 1
	}
	return [3]int32{op.A, op.B, op.C}, op.operands()
}

// renumbered returns op with each value v that it uses replaced by to[v].
func (op Op) renumbered(to []int32) Op {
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
	return op
}

// literal returns a Constant in the form that statements hold.
func literal(value float64) Op {
	bits := math.Float64bits(value)
	return Op{Kind: Constant, B: int32(bits), C: int32(bits >> 32)}
}

func (op Op) literal() float64 {
	return math.Float64frombits(uint64(uint32(op.B)) | uint64(op.C)<<32)
}

// values is a list of operations in which none occurs twice.
type values struct {
	ops    []Op
	index  []int32 // open addressing; 1 + the value, or 0 if free
	hashed int
	arrays [][]float64
}

func (vs *values) reset() { vs.ops, vs.index, vs.hashed = vs.ops[:0], vs.index[:0], 0 }

func (vs *values) push(op Op) int32 {
	vs.ops = append(roomy(vs.ops), op)
	return int32(len(vs.ops) - 1)
}

func (vs *values) place(op Op) *int32 {
	const odd = 0x9E3779B97F4A7C15
	h := (uint64(uint32(op.A))<<32 | uint64(uint32(op.B))) * odd
	h = (h ^ h>>32 ^ uint64(uint32(op.C))<<16 ^ uint64(op.Math)<<8 ^ uint64(op.Kind)) * odd
	mask := len(vs.index) - 1
	for i := int(h>>33) & mask; ; i = (i + 1) & mask {
		if p := &vs.index[i]; *p == 0 || vs.ops[*p-1] == op {
			return p
		}
	}
}

func (vs *values) intern(op Op) int32 {
	if 2*vs.hashed >= len(vs.index) {
		vs.index = append(vs.index[:0], make([]int32, max(64, 4*len(vs.index)))...)
		for i, old := range vs.ops {
			if old.Kind != Store {
				*vs.place(old) = int32(i + 1)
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

func (vs *values) constant(value float64) int32 { return vs.intern(literal(value)) }

func (vs *values) number(v int32) (float64, bool) {
	return vs.ops[v].literal(), vs.isConstant(v)
}

func (vs *values) isConstant(v int32) bool { return vs.ops[v].Kind == Constant }

func (vs *values) is(v int32, number float64) bool {
	return vs.isConstant(v) && vs.ops[v].literal() == number
}

// unsigned strips a negation.
func (vs *values) unsigned(v int32) (plain int32, negated bool) {
	if op := vs.ops[v]; op.Kind == Compute && op.Math == sym.OpNeg {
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
	operands := [3]int32{op.A, op.B, op.C}
	for i := 0; i < op.operands() && known; i++ {
		x[i], known = vs.number(operands[i])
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

func (vs *values) sum(a, b int32, subtract bool) int32 {
	a, minusA := vs.unsigned(a)
	b, minusB := vs.unsigned(b)
	minusB = minusB != subtract
	switch {
	case vs.is(a, 0):
		return vs.negatedIf(minusB, b)
	case vs.is(b, 0):
		return vs.negatedIf(minusA, a)
	case minusA == minusB:
		return vs.negatedIf(minusA, vs.intern(Op{Math: sym.OpAdd, A: min(a, b), B: max(a, b)}))
	case minusA:
		a, b = b, a
	}
	return vs.intern(Op{Math: sym.OpSub, A: a, B: b})
}

func (vs *values) product(math sym.Op, a, b int32) int32 {
	a, minusA := vs.unsigned(a)
	b, minusB := vs.unsigned(b)
	if math == sym.OpMul && (vs.isConstant(a) || a > b && !vs.isConstant(b)) {
		a, b = b, a
	}
	switch {
	case math == sym.OpMul && vs.is(b, 0):
		return b
	case vs.is(b, 1), vs.is(b, -1):
		return vs.negatedIf(minusA != minusB != vs.is(b, -1), a)
	}
	return vs.negatedIf(minusA != minusB, vs.intern(Op{Math: math, A: a, B: b}))
}
