//go:build (linux || darwin || windows) && (amd64 || arm64) && !android && !ios

package fmi

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

const supported = true

// callC calls a function whose arguments are all integers or pointers.
func callC(address uintptr, arguments ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(address, arguments...)
	return result
}

// bind makes a Go function call the C function at an address.
func bind[F any](f *F, address uintptr) { purego.RegisterFunc(f, address) }

// logCallback2 is printf-like. On Linux, variadic arguments travel as fixed ones do,
// so the callback can declare more than it may be given. Elsewhere the format stays unexpanded.
var logCallback2 = sync.OnceValue(func() uintptr {
	if runtime.GOOS != "linux" {
		return purego.NewCallback(func(id, _, s, _ uintptr, format *byte) uintptr {
			deliver(id, status(s), goString(format))
			return 0
		})
	}
	return purego.NewCallback(func(id, _, s, _ uintptr, format *byte, a, b, c, d, e, f, g, h uint64, p, q, r, t, u, v, w, x float64) {
		text := func(address uint64) string { return goString(*(**byte)(unsafe.Pointer(&address))) }
		deliver(id, status(s), expand(goString(format), []uint64{a, b, c, d, e, f, g, h}, []float64{p, q, r, t, u, v, w, x}, text))
	})
})

var logCallback3 = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(id, s, _ uintptr, message *byte) uintptr {
		deliver(id, status(s), goString(message))
		return 0
	})
})
