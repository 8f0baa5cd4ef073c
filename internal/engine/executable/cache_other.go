//go:build !arm64 && !windows

package executable

// synchronize has nothing to do where the processor notices new code by itself.
func synchronize(_, _ uintptr) {}
