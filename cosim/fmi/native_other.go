//go:build !((linux || darwin || windows) && (amd64 || arm64) && !android && !ios)

package fmi

import "errors"

// Open refuses before it comes to any of these functions.
const supported = false

func openLibrary(string) (uintptr, error) { return 0, errors.ErrUnsupported }
func closeLibrary(uintptr) error          { return errors.ErrUnsupported }
func findSymbol(uintptr, string) uintptr  { return 0 }
func allocator() (calloc, free uintptr)   { return 0, 0 }
func callC(uintptr, ...uintptr) uintptr   { return uintptr(statusFatal) }
func bind[F any](*F, uintptr)             {}
func logCallback2() uintptr               { return 0 }
func logCallback3() uintptr               { return 0 }
