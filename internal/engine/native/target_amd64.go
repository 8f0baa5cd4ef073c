package native

import (
	"golang.org/x/sys/cpu"

	"mbs/internal/engine/amd64"
	"mbs/internal/engine/isa"
)

// Targets returns the instruction sets that this processor runs, the best first.
func Targets() []Target {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := Target{"avx2", func() isa.Assembler { return amd64.New(false) }}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512VL || !cpu.X86.HasAVX512DQ {
		return []Target{avx2}
	}
	return []Target{{"avx512", func() isa.Assembler { return amd64.New(true) }}, avx2}
}

// enter jumps to code, which returns to enter's caller.
func enter(code, slots, pool, frame, budget uintptr)
