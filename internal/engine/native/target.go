package native

import "mbs/internal/engine/isa"

// Target is an instruction set.
type Target struct {
	Name string
	New  func() isa.Assembler
}
