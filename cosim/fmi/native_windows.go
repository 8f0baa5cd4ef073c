//go:build amd64 || arm64

package fmi

import "golang.org/x/sys/windows"

// openLibrary also finds the libraries that lie beside this one.
func openLibrary(path string) (uintptr, error) {
	library, err := windows.LoadLibraryEx(path, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return uintptr(library), err
}

func closeLibrary(library uintptr) error { return windows.FreeLibrary(windows.Handle(library)) }

func findSymbol(library uintptr, name string) uintptr {
	address, _ := windows.GetProcAddress(windows.Handle(library), name)
	return address
}

func allocator() (calloc, free uintptr) {
	runtime := windows.NewLazySystemDLL("msvcrt.dll")
	return runtime.NewProc("calloc").Addr(), runtime.NewProc("free").Addr()
}
