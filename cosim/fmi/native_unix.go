//go:build (linux || darwin) && (amd64 || arm64) && !android && !ios

package fmi

import "github.com/ebitengine/purego"

// openLibrary keeps the symbols local, as all FMUs export the same names.
func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func closeLibrary(library uintptr) error { return purego.Dlclose(library) }

func findSymbol(library uintptr, name string) uintptr {
	address, _ := purego.Dlsym(library, name)
	return address
}

func allocator() (calloc, free uintptr) {
	return findSymbol(purego.RTLD_DEFAULT, "calloc"), findSymbol(purego.RTLD_DEFAULT, "free")
}
