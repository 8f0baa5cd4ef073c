// Package amd64 assembles for x86-64 with AVX2 and FMA, or with AVX-512 F, VL and DQ.
// The encodings are those of Intel's Software Developer's Manual, volume 2.
//
// On entry RDI, RSI and RBX point to the slots, the pool and the frame, and R12
// holds the budget. The code leaves RSP, RBP, R14 and R15 alone.
package amd64

import (
	"encoding/binary"
	"errors"

	"mbs/internal/engine/isa"
)

// General registers.
const (
	temporary = 0  // RAX
	frame     = 3  // RBX
	pool      = 6  // RSI
	slots     = 7  // RDI
	budget    = 12 // R12
	rowCount  = 13 // R13
)

var pointers = [...]uint8{1, 2, 8, 9, 10, 11} // RCX, RDX, R8 to R11

// Mask registers of AVX-512.
const comparison, activeMask = 1, 2

// Assembler implements [isa.Assembler].
type Assembler struct {
	isa.Buffer
	avx512 bool
	traits isa.Traits
	// The last vector register is scratch. Without AVX-512, the one before it marks the active lanes.
	scratch, activeVector int
	width                 int
	// shift is the list entry that the temporary register holds, if shiftKnown.
	shift      operand
	shiftKnown bool
}

// New returns an assembler for AVX-512 or for AVX2.
func New(avx512 bool) *Assembler {
	if avx512 {
		return &Assembler{avx512: true, scratch: 31, traits: isa.Traits{
			Registers: 31, Pointers: len(pointers), LaneWidth: 8, RowWidth: 4, Bias: 1024,
		}}
	}
	return &Assembler{scratch: 15, activeVector: 14, traits: isa.Traits{
		Registers: 14, Pointers: len(pointers), LaneWidth: 4, RowWidth: 4, Bias: 128,
	}}
}

// Traits describes the processor.
func (a *Assembler) Traits() isa.Traits { return a.traits }

// Finish returns the code.
func (a *Assembler) Finish() ([]byte, error) {
	if a.Len() > 1<<30 {
		return nil, errors.New("amd64: more than 1 GiB of code")
	}
	a.Link(func(word []byte, distance int) { binary.LittleEndian.PutUint32(word, uint32(distance-4)) })
	return a.Code, nil
}

// operand returns the address of a place, or of its first element. It may load the temporary register.
func (a *Assembler) operand(p isa.Place) operand {
	switch p.Space {
	case isa.Register:
		return direct(int(p.Offset))
	case isa.Pointed:
		return operand{base: pointers[p.Pointer], offset: p.Offset}
	case isa.Listed:
		if entry := (operand{base: pointers[p.Pointer], offset: p.Entry}); !a.shiftKnown || a.shift != entry {
			a.integer(0x63, temporary, entry) // MOVSXD
			a.shift, a.shiftKnown = entry, true
		}
		return operand{base: slots, offset: p.Offset - a.traits.Bias, indexed: true}
	}
	return operand{base: bases[p.Space], offset: p.Offset - a.traits.Bias}
}

var bases = [...]uint8{isa.Slots: slots, isa.Pool: pool, isa.Frame: frame}

func (a *Assembler) cell(offset int32) operand { return a.operand(isa.InFrame(offset)) }
