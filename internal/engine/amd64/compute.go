package amd64

import "mbs/internal/engine/isa"

// opcodes holds the packed forms; of fused operations, those in the order 132.
var opcodes = [isa.Ops]opcode{
	isa.Add: {packed, table0F, 0x58, 0}, isa.Sub: {packed, table0F, 0x5c, 0},
	isa.Mul: {packed, table0F, 0x59, 0}, isa.Div: {packed, table0F, 0x5e, 0},
	isa.Min: {packed, table0F, 0x5d, 0}, isa.Max: {packed, table0F, 0x5f, 0},
	isa.And: {packed, table0F, 0x54, 0}, isa.Or: {packed, table0F, 0x56, 0}, isa.Xor: {packed, table0F, 0x57, 0},
	isa.Sqrt:   {packed, table0F, 0x51, 0},
	isa.MulAdd: {packed, table0F38, 0x98, vexW1}, isa.MulSub: {packed, table0F38, 0x9a, vexW1},
	isa.NegMulAdd: {packed, table0F38, 0x9c, vexW1}, isa.NegMulSub: {packed, table0F38, 0x9e, vexW1},
}

var (
	vroundpd   = opcode{packed, table0F3A, 0x09, 0} // VRNDSCALEPD under EVEX
	vroundsd   = opcode{packed, table0F3A, 0x0b, 0}
	vpshiftq   = opcode{packed, table0F, 0x73, 0}
	vcmppd     = opcode{packed, table0F, 0xc2, 0}
	vblendvpd  = opcode{packed, table0F3A, 0x4b, vexOnly}
	vblendmpd  = opcode{packed, table0F38, 0x65, evexOnly | masked}
	vcvttsd2si = opcode{scalar, table0F, 0x2c, vexW1}
)

// Immediate operands and opcode extensions.
const (
	less, lessEqual, unequal = 1, 2, 4
	roundDown                = 9
	shiftRight, shiftLeft    = 2, 6
	order213, order231       = 0x10, 0x20
)

// Accepts reports whether an operand may stay in memory.
func (a *Assembler) Accepts(op isa.Op, operand int, at isa.Place) bool {
	if a.width > 1 && (at.Spread == isa.Scattered || at.Spread == isa.Repeated && !a.avx512) {
		return false
	}
	switch op {
	case isa.And, isa.Or, isa.Xor: // these read two floats at least, and the pool has room for that
		return a.width > 1 || at.Space == isa.Pool
	case isa.IfLess, isa.IfLessEqual, isa.IfUnequal:
		return operand < 2 || operand == 2 && (a.width > 1 || at.Space == isa.Pool)
	case isa.Sqrt, isa.Floor, isa.ShiftLeft, isa.ShiftRight, isa.Lookup:
		return false
	}
	return true
}

// source returns an accepted place as an operand.
func (a *Assembler) source(p isa.Place) operand {
	o := a.operand(p)
	o.broadcast = p.Spread == isa.Repeated && a.width > 1
	return o
}

// register returns the register of a place, after loading the scratch register if it is memory.
func (a *Assembler) register(p isa.Place) int {
	if p.Space == isa.Register {
		return int(p.Offset)
	}
	a.Load(a.scratch, p)
	return a.scratch
}

// Compute assembles an instruction.
func (a *Assembler) Compute(in *isa.Instruction) {
	x, y := in.Operands[0], in.Operands[1]
	switch o := opcodes[in.Op]; in.Op {
	case isa.Add, isa.Mul:
		x, y = commute(x, y)
		a.binary(a.sized(o), in.To, x, y)
	case isa.Sub, isa.Div, isa.Min, isa.Max:
		a.binary(a.sized(o), in.To, x, y)
	case isa.And, isa.Or, isa.Xor:
		x, y = commute(x, y)
		a.binary(o, in.To, x, y)
	case isa.Sqrt:
		a.unary(o, a.sized(o), in.To, x)
	case isa.Floor:
		a.unary(vroundpd, vroundsd, in.To, x)
		a.byte(roundDown)
	case isa.ShiftLeft:
		a.vector(vpshiftq, a.length(), shiftLeft, in.To, a.operand(x))
		a.byte(uint8(in.Immediate))
	case isa.ShiftRight:
		a.vector(vpshiftq, a.length(), shiftRight, in.To, a.operand(x))
		a.byte(uint8(in.Immediate))
	case isa.Lookup:
		a.lookup(in.To, int(x.Offset), in.Immediate)
	case isa.IfLess:
		a.choose(less, in)
	case isa.IfLessEqual:
		a.choose(lessEqual, in)
	case isa.IfUnequal:
		a.choose(unequal, in)
	default:
		a.fused(o, in.To, x, y, in.Operands[2])
	}
}

// commute puts second what is better there: memory, or else the lower register.
func commute(x, y isa.Place) (first, second isa.Place) {
	if y.Space == isa.Register && (x.Space != isa.Register || x.Offset < y.Offset) {
		return y, x
	}
	return x, y
}

func (a *Assembler) binary(o opcode, to int, x, y isa.Place) {
	if x.Space != isa.Register && y != isa.InRegister(to) {
		a.Load(to, x)
		x = isa.InRegister(to)
	}
	first := a.register(x)
	a.vector(o, a.length(), to, first, a.source(y))
}

func (a *Assembler) unary(wide, single opcode, to int, x isa.Place) {
	if a.width == 1 {
		a.vector(single, xmm, to, int(x.Offset), a.operand(x))
	} else {
		a.vector(wide, a.length(), to, 0, a.operand(x))
	}
}

// fused assembles ±x·y ± z. The instruction overwrites one of the three, and can read one from memory.
func (a *Assembler) fused(o opcode, to int, x, y, z isa.Place) {
	if a.width == 1 {
		o.code++
		o.flags |= oneElement
	}
	result := isa.InRegister(to)
	if x, y = commute(x, y); y == result {
		x, y = y, x
	}
	if x != result && z != result {
		if x.Space != isa.Register || z.Space == isa.Register && y.Space != isa.Register {
			a.Load(to, y)
			x, y = result, x
		} else {
			a.Load(to, z)
			z = result
		}
	}
	var second, third isa.Place
	switch {
	case x != result:
		o.code, second, third = o.code+order231, x, y
	case y.Space == isa.Register:
		o.code, second, third = o.code+order213, y, z
	default:
		second, third = z, y
	}
	register := a.register(second)
	a.vector(o, a.length(), to, register, a.source(third))
}

// compare leaves its result in the comparison mask, or without AVX-512 in the scratch register.
func (a *Assembler) compare(predicate uint8, x, y isa.Place) {
	first := a.register(x)
	if a.avx512 {
		a.vector(a.sized(vcmppd).with(evexOnly), a.length(), comparison, first, a.source(y))
	} else {
		a.vector(a.sized(vcmppd), a.length(), a.scratch, first, a.source(y))
	}
	a.byte(predicate)
}

func (a *Assembler) choose(predicate uint8, in *isa.Instruction) {
	a.compare(predicate, in.Operands[0], in.Operands[1])
	yes, no := a.source(in.Operands[2]), int(in.Operands[3].Offset)
	if a.avx512 {
		a.vector(vblendmpd, a.length(), in.To, no, yes)
		return
	}
	a.vector(vblendvpd, a.length(), in.To, no, yes)
	a.byte(uint8(a.scratch << 4))
}

// lookup reads an array of the pool, element by element.
func (a *Assembler) lookup(to, index int, array int32) {
	element := operand{base: pool, offset: array - a.traits.Bias, indexed: true, scale: 3}
	a.shiftKnown = false
	if a.width == 1 {
		a.vector(vcvttsd2si, xmm, temporary, 0, direct(index))
		a.vector(vmovsdLoad, xmm, to, 0, element)
		return
	}
	a.Store(isa.InFrame(isa.Workspace), index)
	for i := range int32(a.width) {
		a.vector(vcvttsd2si, xmm, temporary, 0, a.cell(isa.Workspace+8*i))
		a.integer(movLoad, temporary, element)
		a.integer(movStore, temporary, a.cell(isa.Workspace+8*i))
	}
	a.Load(to, isa.InFrame(isa.Workspace))
}
