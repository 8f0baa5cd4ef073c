package arm64

import "mbs/internal/engine/isa"

// transfer is a load or store in the form with an unsigned offset, which counts its size.
type transfer struct {
	instruction uint32
	size        int32
}

var (
	loadFloat, storeFloat     = transfer{0xfd400000, 8}, transfer{0xfd000000, 8}
	loadVector, storeVector   = transfer{0x3dc00000, 16}, transfer{0x3d800000, 16}
	loadInteger, storeInteger = transfer{0xf9400000, 8}, transfer{0xf9000000, 8}
	loadSigned32              = transfer{0xb9800000, 4}
)

const (
	unsignedOffset = 1 << 24    // without it, the offset is a signed count of bytes
	registerOffset = 0x00206800 // in its place: the offset is Rm

	dupLow, dupHigh = 0x4e080400, 0x4e180400
	zipLow          = 0x4ec03800
	fcmgtZero       = 0x4ee0c800
)

var bases = [...]int{isa.Slots: slots, isa.Pool: pool, isa.Frame: frame}

// move transfers a register from or to base + offset.
func (a *Assembler) move(t transfer, register, base int, offset int32) {
	whole := offset >= 0 && offset%t.size == 0
	switch {
	case whole && offset/t.size < 1<<12:
		a.emit(t.instruction|uint32(offset/t.size)<<10, register, base, 0)
	case -256 <= offset && offset < 256:
		a.emit(t.instruction&^unsignedOffset|uint32(offset)&511<<12, register, base, 0)
	case whole && offset < 1<<24:
		a.emit(addPages|uint32(offset>>12)<<10, far, base, 0)
		a.move(t, register, far, offset&4095)
	default:
		a.set(far, offset)
		a.emit(t.instruction&^unsignedOffset|registerOffset, register, base, far)
	}
}

// access transfers a register from or to a place, or one element of a Scattered place.
func (a *Assembler) access(t transfer, register int, p isa.Place, element int32) {
	switch p.Space {
	case isa.Pointed:
		a.move(t, register, firstPointer+int(p.Pointer), p.Offset+element*p.Step)
	case isa.Listed:
		a.move(loadSigned32, temporary, firstPointer+int(p.Pointer), p.Entry+element*p.Step)
		a.emit(addRegister, temporary, slots, temporary)
		a.move(t, register, temporary, p.Offset)
	default:
		a.move(t, register, bases[p.Space], p.Offset)
	}
}

// SetWidth sets the floats in a vector: 1 or 2.
func (a *Assembler) SetWidth(floats int) { a.wide = floats > 1 }

func (a *Assembler) copy(to, from int) {
	if to != from {
		a.emit(vectorForms[isa.Or], to, from, from)
	}
}

// Load fills a register.
func (a *Assembler) Load(register int, from isa.Place) {
	switch {
	case from.Space == isa.Register:
		a.copy(register, int(from.Offset))
	case !a.wide:
		a.access(loadFloat, register, from, 0)
	case from.Spread == isa.Packed:
		a.access(loadVector, register, from, 0)
	case from.Spread == isa.Repeated:
		a.access(loadFloat, register, from, 0)
		a.emit(dupLow, register, register, 0)
	default:
		a.access(loadFloat, register, from, 0)
		a.access(loadFloat, scratch, from, 1)
		a.emit(zipLow, register, register, scratch)
	}
}

// Store writes a register.
func (a *Assembler) Store(to isa.Place, register int) {
	switch {
	case to.Space == isa.Register:
		a.copy(int(to.Offset), register)
	case !a.wide:
		a.access(storeFloat, register, to, 0)
	case to.Spread == isa.Packed:
		a.access(storeVector, register, to, 0)
	default:
		a.emit(dupHigh, scratch, register, 0)
		a.access(storeFloat, register, to, 0)
		a.access(storeFloat, scratch, to, 1)
	}
}

// SetActive makes the positive elements at a place the active ones.
func (a *Assembler) SetActive(from isa.Place) {
	a.Load(activeMask, from)
	a.emit(fcmgtZero, activeMask, activeMask, 0)
}

// StoreActive stores the active elements.
func (a *Assembler) StoreActive(to isa.Place, register int) {
	a.Load(scratch, to)
	a.emit(insertIfTrue, scratch, register, activeMask)
	a.Store(to, scratch)
}
