//go:build !amd64 && !arm64

package native

// Targets returns the instruction sets that this processor runs: none.
func Targets() []Target { return nil }

func enter(_, _, _, _, _ uintptr) { panic("native: no code can exist for this processor") }
