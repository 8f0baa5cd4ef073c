package amd64

import "encoding/binary"

// operand is the r/m part of an instruction: a register, or memory at
// base + offset, plus the temporary register times 2^scale if indexed.
type operand struct {
	base      uint8
	scale     uint8
	direct    bool // base is the operand itself
	indexed   bool
	broadcast bool // AVX-512 repeats one float
	offset    int32
}

func direct(register int) operand { return operand{base: uint8(register), direct: true} }

// opcode is a vector instruction.
type opcode struct {
	prefix, table, code uint8
	flags               uint8
}

// Prefixes and tables, as VEX numbers them.
const (
	packed = 1 // 66
	scalar = 3 // F2

	table0F, table0F38, table0F3A = 1, 2, 3
)

// Flags of an opcode.
const (
	vexW1      = 1 << iota // VEX.W is set; EVEX.W always is
	evexOnly               // it has no VEX form
	vexOnly                // it has no EVEX form
	oneElement             // its memory operand is one float, whatever the vector's length
	masked                 // it obeys the comparison mask
	onlyActive             // it obeys the mask of active lanes
)

func (o opcode) with(flags uint8) opcode {
	o.flags |= flags
	return o
}

// Vector lengths, as VEX and EVEX number them.
const xmm, ymm, zmm = 0, 1, 2

func fitsByte(x int32) bool { return x == int32(int8(x)) }

// vector appends the shortest encoding of an instruction on reg, second and rm.
// An instruction without a second register takes 0.
func (a *Assembler) vector(o opcode, length uint8, reg, second int, rm operand) {
	r, v, b := uint8(reg), uint8(second), rm.base
	unit := 4 + length // EVEX counts a short offset in units of 2^unit bytes
	if o.prefix == scalar || o.flags&oneElement != 0 || rm.broadcast {
		unit = 3
	}
	compresses := rm.offset&(1<<unit-1) == 0 && fitsByte(rm.offset>>unit)
	if (r|v|b) > 15 || length == zmm || rm.broadcast || o.flags&evexOnly != 0 ||
		a.avx512 && o.flags&vexOnly == 0 && compresses && !fitsByte(rm.offset) {
		last := length<<5 | ^v>>4&1<<3 | o.flags/masked&3
		if rm.broadcast {
			last |= 1 << 4
		}
		a.Code = append(a.Code, 0x62, ^r>>3&1<<7|^b>>4&1<<6|^b>>3&1<<5|^r&16|o.table, 0x84|^v&15<<3|o.prefix, last, o.code)
		a.address(r, rm, rm.offset>>unit, compresses)
		return
	}
	last := ^v&15<<3 | length<<2 | o.prefix
	if b < 8 && o.table == table0F && o.flags&vexW1 == 0 {
		a.Code = append(a.Code, 0xc5, ^r>>3&1<<7|last, o.code)
	} else {
		a.Code = append(a.Code, 0xc4, ^r>>3&1<<7|1<<6|^b>>3&1<<5|o.table, o.flags&vexW1<<7|last, o.code)
	}
	a.address(r, rm, rm.offset, fitsByte(rm.offset))
}

// integer appends a 64-bit instruction on reg, or the opcode's extension, and rm.
func (a *Assembler) integer(code, reg uint8, rm operand) {
	a.Code = append(a.Code, 0x48|reg>>3<<2|rm.base>>3, code)
	a.address(reg, rm, rm.offset, fitsByte(rm.offset))
	a.shiftKnown = false
}

// address appends ModRM, SIB and the offset, in its short form if that fits.
// Memory operands are never based on RSP, RBP, R12 or R13, which are special.
func (a *Assembler) address(reg uint8, rm operand, short int32, fits bool) {
	var mode uint8
	switch {
	case rm.direct:
		mode = 3
	case rm.offset == 0:
	case fits:
		mode = 1
	default:
		mode = 2
	}
	if rm.indexed {
		a.Code = append(a.Code, mode<<6|reg&7<<3|4, rm.scale<<6|temporary<<3|rm.base&7)
	} else {
		a.Code = append(a.Code, mode<<6|reg&7<<3|rm.base&7)
	}
	switch mode {
	case 1:
		a.byte(uint8(short))
	case 2:
		a.word(rm.offset)
	}
}

func (a *Assembler) byte(b uint8) { a.Code = append(a.Code, b) }

func (a *Assembler) word(w int32) { a.Code = binary.LittleEndian.AppendUint32(a.Code, uint32(w)) }
