package amd64

import "mbs/internal/engine/isa"

var (
	vmovapd      = opcode{packed, table0F, 0x28, 0}
	vmovupdLoad  = opcode{packed, table0F, 0x10, 0}
	vmovupdStore = opcode{packed, table0F, 0x11, 0}
	vmovsdLoad   = opcode{scalar, table0F, 0x10, 0}
	vmovsdStore  = opcode{scalar, table0F, 0x11, 0}
	vmovhpdLoad  = opcode{packed, table0F, 0x16, oneElement}
	vmovhpdStore = opcode{packed, table0F, 0x17, oneElement}
	vbroadcastsd = opcode{packed, table0F38, 0x19, oneElement}
	vpermpd      = opcode{packed, table0F3A, 0x01, vexW1}
	vshufpd      = opcode{packed, table0F, 0xc6, 0}
	vinsertf128  = opcode{packed, table0F3A, 0x18, 0} // VINSERTF64X2 under EVEX
	vextractf128 = opcode{packed, table0F3A, 0x19, 0} // VEXTRACTF64X2
)

// Orders of four elements for VPERMPD, and VSHUFPD's choice of elements 0 and 2
// of its first operand and 1 and 3 of its second.
const reversed, middleSwapped, evenThenOdd = 0b00_01_10_11, 0b11_01_10_00, 0b1010

// SetWidth sets the floats in a vector: 1, 4 or 8.
func (a *Assembler) SetWidth(floats int) { a.width = floats }

func (a *Assembler) length() uint8 { return uint8(a.width / 4) }

// sized returns the scalar form of an arithmetic opcode of table 0F, if vectors hold one float.
func (a *Assembler) sized(o opcode) opcode {
	if a.width == 1 {
		o.prefix = scalar
	}
	return o
}

// element returns the address of one element of a Scattered place.
func (a *Assembler) element(p isa.Place, i int32) operand {
	if p.Space == isa.Listed {
		p.Entry += i * p.Step
	} else {
		p.Offset += i * p.Step
	}
	return a.operand(p)
}

// Load fills a register. Only vectors of four can be Scattered.
func (a *Assembler) Load(register int, from isa.Place) {
	switch {
	case from.Space == isa.Register:
		if int(from.Offset) != register {
			a.vector(vmovapd, a.length(), register, 0, a.operand(from))
		}
	case a.width == 1 || from.Spread == isa.Packed:
		a.vector(a.sized(vmovupdLoad), a.length(), register, 0, a.operand(from))
	case from.Spread == isa.Repeated:
		a.vector(vbroadcastsd, a.length(), register, 0, a.operand(from))
	case from.Space == isa.Pointed && from.Step == -8:
		a.vector(vpermpd, ymm, register, 0, a.element(from, 3))
		a.byte(reversed)
	case from.Space == isa.Pointed && from.Step == 16: // from floats 0 to 3, and 3 to 6
		a.vector(vmovupdLoad, ymm, register, 0, a.operand(from))
		from.Offset += 3 * 8
		a.vector(vshufpd, ymm, register, register, a.operand(from))
		a.byte(evenThenOdd)
		a.vector(vpermpd, ymm, register, 0, direct(register))
		a.byte(middleSwapped)
	default:
		for i, half := range [...]int{register, a.scratch} {
			a.vector(vmovsdLoad, xmm, half, 0, a.element(from, int32(2*i)))
			a.vector(vmovhpdLoad, xmm, half, half, a.element(from, int32(2*i+1)))
		}
		a.vector(vinsertf128, ymm, register, register, direct(a.scratch))
		a.byte(1)
	}
}

// Store writes a register.
func (a *Assembler) Store(to isa.Place, register int) {
	switch {
	case to.Space == isa.Register:
		a.Load(int(to.Offset), isa.InRegister(register))
	case to.Spread == isa.Packed:
		a.vector(a.sized(vmovupdStore), a.length(), register, 0, a.operand(to))
	case to.Space == isa.Pointed && to.Step == -8:
		a.vector(vpermpd, ymm, a.scratch, 0, direct(register))
		a.byte(reversed)
		a.vector(vmovupdStore, ymm, a.scratch, 0, a.element(to, 3))
	default:
		a.vector(vextractf128, ymm, register, 0, direct(a.scratch))
		a.byte(1)
		for i, half := range [...]int{register, a.scratch} {
			a.vector(vmovsdStore, xmm, half, 0, a.element(to, int32(2*i)))
			a.vector(vmovhpdStore, xmm, half, 0, a.element(to, int32(2*i+1)))
		}
	}
}

// SetActive makes the positive elements at a place the active ones.
func (a *Assembler) SetActive(from isa.Place) {
	a.vector(opcodes[isa.Xor], xmm, a.scratch, a.scratch, direct(a.scratch))
	if a.avx512 {
		a.vector(vcmppd.with(evexOnly), a.length(), activeMask, a.scratch, a.operand(from))
	} else {
		a.vector(vcmppd, a.length(), a.activeVector, a.scratch, a.operand(from))
	}
	a.byte(less)
}

// StoreActive stores the active elements. It blends in a register, as AVX2's
// masked stores are very slow on some processors.
func (a *Assembler) StoreActive(to isa.Place, register int) {
	if a.avx512 {
		a.vector(vmovupdStore.with(evexOnly|onlyActive), a.length(), register, 0, a.operand(to))
		return
	}
	a.Load(a.scratch, to)
	a.vector(vblendvpd, a.length(), a.scratch, a.scratch, direct(register))
	a.byte(uint8(a.activeVector << 4))
	a.Store(to, a.scratch)
}
