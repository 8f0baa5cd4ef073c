// Package arm64 assembles for AArch64, with vectors of two floats. The
// encodings are those of the Arm Architecture Reference Manual, chapter C4.
//
// On entry X0, X1 and X2 point to the slots, the pool and the frame, and X3
// holds the budget. The code leaves X16 to X30 and SP alone.
package arm64

import (
	"encoding/binary"
	"errors"

	"mbs/internal/engine/isa"
)

// General registers.
const (
	slots, pool, frame = 0, 1, 2
	budget, rowCount   = 3, 4
	firstPointer       = 5
	temporary          = 14
	far                = 15 // holds what is too large for an immediate operand
)

// The assembler's own vector registers.
const activeMask, scratch = 30, 31

// Assembler implements [isa.Assembler]. Its zero value is ready.
type Assembler struct {
	isa.Buffer
	wide bool // vectors hold two floats
}

// Traits describes the processor.
func (a *Assembler) Traits() isa.Traits {
	return isa.Traits{Registers: activeMask, Pointers: temporary - firstPointer, LaneWidth: 2, RowWidth: 2}
}

// Finish returns the code.
func (a *Assembler) Finish() ([]byte, error) {
	if a.Len() >= 1<<27 {
		return nil, errors.New("arm64: a branch cannot cross 128 MiB of code")
	}
	a.Link(func(word []byte, distance int) {
		instruction, words := binary.LittleEndian.Uint32(word), uint32(distance>>2)
		if instruction == branch {
			instruction |= words & (1<<26 - 1)
		} else { // an ADR, of a label just ahead
			instruction |= words << 5
		}
		binary.LittleEndian.PutUint32(word, instruction)
	})
	return a.Code, nil
}

// emit appends an instruction with its registers Rd, Rn and Rm.
func (a *Assembler) emit(instruction uint32, d, n, m int) {
	a.Code = binary.LittleEndian.AppendUint32(a.Code, instruction|uint32(m<<16|n<<5|d))
}

// Integer instructions.
const (
	movz, movn, movkHigh = 0xd2800000, 0x92800000, 0xf2a00000
	addImmediate         = 0x91000000
	addPages             = addImmediate | 1<<22 // the operand counts 4096s
	addRegister          = 0x8b000000
	subsRegister         = 0xeb000000
	subsImmediate        = 0xf1000000
	multiplyAdd          = 0x9b000000
)

// set puts a number in a general register.
func (a *Assembler) set(register int, value int32) {
	low, high := uint32(value)&0xffff, uint32(value)>>16
	if value < 0 {
		a.emit(movn|(low^0xffff)<<5, register, 0, 0)
	} else {
		a.emit(movz|low<<5, register, 0, 0)
	}
	if value>>16 != value>>31 {
		a.emit(movkHigh|high<<5, register, 0, 0)
	}
}

func (a *Assembler) add(to, from int, value int32) {
	if 0 <= value && value < 1<<12 {
		a.emit(addImmediate|uint32(value)<<10, to, from, 0)
		return
	}
	a.set(far, value)
	a.emit(addRegister, to, from, far)
}
