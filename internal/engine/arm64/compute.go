package arm64

import "mbs/internal/engine/isa"

var scalarForms = [isa.Ops]uint32{
	isa.Add: 0x1e602800, isa.Sub: 0x1e603800, isa.Mul: 0x1e600800, isa.Div: 0x1e601800,
	isa.Sqrt: 0x1e61c000, isa.Floor: 0x1e654000,
	isa.MulAdd: 0x1f400000, isa.NegMulAdd: 0x1f408000, isa.NegMulSub: 0x1f600000, isa.MulSub: 0x1f608000,
}

// vectorForms serve for one float too, where there is no scalar form.
var vectorForms = [isa.Ops]uint32{
	isa.Add: 0x4e60d400, isa.Sub: 0x4ee0d400, isa.Mul: 0x6e60dc00, isa.Div: 0x6e60fc00,
	isa.Sqrt: 0x6ee1f800, isa.Floor: 0x4e619800,
	isa.And: 0x4e201c00, isa.Or: 0x4ea01c00, isa.Xor: 0x6e201c00,
	isa.ShiftLeft: 0x4f405400, isa.ShiftRight: 0x6f000400,
	isa.MulAdd: fmla, isa.MulSub: fmla, isa.NegMulAdd: fmls, isa.NegMulSub: fmls,
}

const (
	fmla, fmls, fneg            = 0x4e60cc00, 0x4ee0cc00, 0x6ee0f800
	fcmeq, fcmge, fcmgt         = 0x4e60e400, 0x6e60e400, 0x6ee0e400
	insertIfTrue, insertIfFalse = 0x6ea01c00, 0x6ee01c00 // BIT, BIF
	fcvtzs                      = 0x9e780000
)

// Accepts reports that no operand may stay in memory.
func (a *Assembler) Accepts(isa.Op, int, isa.Place) bool { return false }

// Compute assembles an instruction.
func (a *Assembler) Compute(in *isa.Instruction) {
	to := in.To
	x, y, z, w := int(in.Operands[0].Offset), int(in.Operands[1].Offset), int(in.Operands[2].Offset), int(in.Operands[3].Offset)
	form := vectorForms[in.Op]
	if !a.wide && scalarForms[in.Op] != 0 {
		form = scalarForms[in.Op]
	}
	switch in.Op {
	case isa.ShiftLeft:
		a.emit(form, to, x, int(in.Immediate))
	case isa.ShiftRight:
		a.emit(form, to, x, 128-int(in.Immediate))
	case isa.Lookup:
		a.lookup(to, x, in.Immediate)
	case isa.Min: // FMIN and FMAX differ from the definition on NaN and zeros
		a.choose(fcmgt, to, y, x, x, y)
	case isa.Max:
		a.choose(fcmgt, to, x, y, x, y)
	case isa.IfLess:
		a.choose(fcmgt, to, y, x, z, w)
	case isa.IfLessEqual:
		a.choose(fcmge, to, y, x, z, w)
	case isa.IfUnequal:
		a.choose(fcmeq, to, x, y, w, z)
	case isa.MulAdd, isa.NegMulAdd:
		a.fused(form, to, x, y, z, false)
	case isa.MulSub, isa.NegMulSub:
		a.fused(form, to, x, y, z, true)
	default:
		a.emit(form, to, x, y)
	}
}

func (a *Assembler) choose(comparison uint32, to, x, y, yes, no int) {
	a.emit(comparison, scratch, x, y)
	if to == yes {
		a.emit(insertIfFalse, to, no, scratch)
		return
	}
	a.copy(to, no)
	a.emit(insertIfTrue, to, yes, scratch)
}

// fused assembles ±x·y ± z. The vector forms add to their result.
func (a *Assembler) fused(form uint32, to, x, y, z int, minusZ bool) {
	if !a.wide {
		a.emit(form|uint32(z)<<10, to, x, y)
		return
	}
	sum := to
	if to == x || to == y {
		sum = scratch
	}
	if minusZ {
		a.emit(fneg, sum, z, 0)
	} else {
		a.copy(sum, z)
	}
	a.emit(form, sum, x, y)
	a.copy(to, sum)
}

func (a *Assembler) lookup(to, index int, array int32) {
	element := func(to, index int) {
		a.emit(fcvtzs, temporary, index, 0)
		a.emit(addRegister|3<<10, temporary, pool, temporary) // shifted by 3
		a.move(loadFloat, to, temporary, array)
	}
	if !a.wide {
		element(to, index)
		return
	}
	a.emit(dupHigh, scratch, index, 0)
	element(scratch, scratch)
	element(to, index)
	a.emit(zipLow, to, to, scratch)
}
