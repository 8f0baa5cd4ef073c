package native

import (
	"mbs/internal/engine/arm64"
	"mbs/internal/engine/isa"
)

// Targets returns the instruction sets that this processor runs.
func Targets() []Target {
	return []Target{{"arm64", func() isa.Assembler { return new(arm64.Assembler) }}}
}

// enter jumps to code, which returns to enter's caller.
func enter(code, slots, pool, frame, budget uintptr)
