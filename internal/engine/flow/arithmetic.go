package flow

import (
	"math"

	"mbs/internal/engine/isa"
	"mbs/program"
	"mbs/sym"
)

const signBit = 1 << 63

// plain returns the value of one of the kernel's operations, with its sign applied.
func (l *Lowerer) plain(operation int32) Value {
	t := &l.terms[operation]
	if t.negated {
		*t = term{value: l.neg(t.value)}
	}
	return t.value
}

func (l *Lowerer) compute(op program.Op) term {
	a := l.terms[op.A]
	switch op.Math {
	case sym.OpNeg:
		a.negated = !a.negated
		return a
	case sym.OpAdd, sym.OpSub:
		b := l.terms[op.B]
		b.negated = b.negated != (op.Math == sym.OpSub)
		return term{value: l.sum(a, b)}
	case sym.OpMul:
		b := l.terms[op.B]
		return term{l.mul(a.value, b.value), a.negated != b.negated, true}
	case sym.OpDiv:
		b := l.terms[op.B]
		return term{value: l.div(a.value, b.value), negated: a.negated != b.negated}
	case sym.OpAbs:
		return term{value: l.abs(a.value)}
	case sym.OpSelect:
		return term{value: l.choose(a.value, l.plain(op.B), l.plain(op.C))}
	case sym.OpLookup:
		return term{value: l.lookup(op.B, l.plain(op.A))}
	}
	if op.Math.Arity() == 1 {
		return term{value: l.unary(op.Math, l.plain(op.A))}
	}
	return term{value: l.binary(op.Math, l.plain(op.A), l.plain(op.B))}
}

// sum adds two terms, with the right sign of zero. Of two products it fuses the later.
func (l *Lowerer) sum(a, b term) Value {
	if b.fusable && (!a.fusable || l.depths[b.value] >= l.depths[a.value]) {
		a, b = b, a
	}
	switch {
	case a.fusable:
		op := isa.MulAdd
		if a.negated {
			op = isa.NegMulAdd
		}
		if b.negated {
			op += isa.MulSub - isa.MulAdd
		}
		factors := l.block.Nodes[a.value].Operands
		return l.node(op, 0, factors[0], factors[1], b.value)
	case a.negated && b.negated:
		return l.node(isa.NegMulSub, 0, a.value, l.constant(1), b.value)
	case a.negated:
		return l.sub(b.value, a.value)
	case b.negated:
		return l.sub(a.value, b.value)
	}
	return l.add(a.value, b.value)
}

func (l *Lowerer) unary(op sym.Op, x Value) Value {
	switch op {
	case sym.OpSqrt:
		return l.sqrt(x)
	case sym.OpFloor:
		return l.floor(x)
	case sym.OpSin, sym.OpCos, sym.OpTan:
		return l.circular(op, x)
	case sym.OpAsin:
		return l.atan2(x, l.otherLeg(x))
	case sym.OpAcos:
		return l.atan2(l.otherLeg(x), x)
	case sym.OpSinh:
		return l.sinh(x)
	case sym.OpCosh:
		return l.cosh(x)
	case sym.OpTanh:
		return l.tanh(x)
	case sym.OpExp:
		return l.exp(x, None, 0)
	case sym.OpLog:
		return l.log(x)
	}
	panic("flow: no expansion of " + op.String())
}

func (l *Lowerer) binary(op sym.Op, a, b Value) Value {
	switch op {
	case sym.OpMin:
		return l.min(a, b)
	case sym.OpMax:
		return l.max(a, b)
	case sym.OpLess:
		return l.ifLess(a, b, l.constant(1), l.constant(0))
	case sym.OpLessEqual:
		return l.node(isa.IfLessEqual, 0, a, b, l.constant(1), l.constant(0))
	case sym.OpAtan2:
		return l.atan2(a, b)
	case sym.OpPow:
		return l.pow(a, b)
	}
	panic("flow: no expansion of " + op.String())
}

// choose returns yes if condition is not zero, else no. It skips the 0 or 1 of a comparison.
func (l *Lowerer) choose(condition, yes, no Value) Value {
	zero, one := l.constant(0), l.constant(1)
	if n := l.block.Nodes[condition]; (n.Op == isa.IfLess || n.Op == isa.IfLessEqual) && n.Operands[2] == one && n.Operands[3] == zero {
		return l.node(n.Op, 0, n.Operands[0], n.Operands[1], yes, no)
	}
	return l.ifUnequal(condition, zero, yes, no)
}

func (l *Lowerer) lookup(array int32, index Value) Value {
	values := l.arrays[array]
	if _, pooled := l.arrayAt[array]; !pooled {
		l.arrayAt[array] = l.pool.Array(values...)
	}
	inside := l.min(l.max(index, l.constant(0)), l.constant(float64(len(values)-1))) // NaN gives 0
	return l.node(isa.Lookup, l.arrayAt[array], inside)
}

func (l *Lowerer) add(a, b Value) Value { return l.node(isa.Add, 0, a, b) }
func (l *Lowerer) sub(a, b Value) Value { return l.node(isa.Sub, 0, a, b) }
func (l *Lowerer) mul(a, b Value) Value { return l.node(isa.Mul, 0, a, b) }
func (l *Lowerer) div(a, b Value) Value { return l.node(isa.Div, 0, a, b) }
func (l *Lowerer) min(a, b Value) Value { return l.node(isa.Min, 0, a, b) }
func (l *Lowerer) max(a, b Value) Value { return l.node(isa.Max, 0, a, b) }
func (l *Lowerer) xor(a, b Value) Value { return l.node(isa.Xor, 0, a, b) }
func (l *Lowerer) sqrt(a Value) Value   { return l.node(isa.Sqrt, 0, a) }
func (l *Lowerer) floor(a Value) Value  { return l.node(isa.Floor, 0, a) }

func (l *Lowerer) mulAdd(a, b, c Value) Value    { return l.node(isa.MulAdd, 0, a, b, c) }
func (l *Lowerer) mulSub(a, b, c Value) Value    { return l.node(isa.MulSub, 0, a, b, c) }
func (l *Lowerer) negMulAdd(a, b, c Value) Value { return l.node(isa.NegMulAdd, 0, a, b, c) }

func (l *Lowerer) ifLess(a, b, yes, no Value) Value { return l.node(isa.IfLess, 0, a, b, yes, no) }
func (l *Lowerer) ifUnequal(a, b, yes, no Value) Value {
	return l.node(isa.IfUnequal, 0, a, b, yes, no)
}

func (l *Lowerer) bits(pattern uint64) Value { return l.constant(math.Float64frombits(pattern)) }

func (l *Lowerer) and(a Value, pattern uint64) Value { return l.node(isa.And, 0, a, l.bits(pattern)) }
func (l *Lowerer) or(a Value, x float64) Value       { return l.node(isa.Or, 0, a, l.constant(x)) }

func (l *Lowerer) neg(a Value) Value  { return l.xor(a, l.bits(signBit)) }
func (l *Lowerer) abs(a Value) Value  { return l.and(a, signBit-1) }
func (l *Lowerer) sign(a Value) Value { return l.and(a, signBit) }

// clamp limits a to [low, high], and lets NaN through.
func (l *Lowerer) clamp(a Value, low, high float64) Value {
	return l.min(l.constant(high), l.max(l.constant(low), a))
}

// polynomial returns Σ cᵢ xⁱ. Its even and odd terms form two chains, to halve the wait.
func (l *Lowerer) polynomial(x Value, c []float64) Value {
	square := l.mul(x, x)
	chains := [2]Value{None, None}
	for i := len(c) - 1; i >= 0; i-- {
		if chain := &chains[i%2]; *chain == None {
			*chain = l.constant(c[i])
		} else {
			*chain = l.mulAdd(*chain, square, l.constant(c[i]))
		}
	}
	return l.mulAdd(chains[1], x, chains[0])
}
