//go:build (linux || darwin) && (amd64 || arm64) && !android && !ios

package fmi

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/ebitengine/purego"
)

// openLibrary keeps the symbols local, as all FMUs export the same names.
func openLibrary(path string) (uintptr, error) {
	if runtime.GOOS == "linux" {
		if err := checkELF(path); err != nil {
			return 0, err
		}
	}
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

// checkELF finds what Linux's loader does not tell: it crashes on a file that is cut short,
// and says that one for another processor does not exist.
func checkELF(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	damaged := errors.New("it is cut short, or is no shared library; export the FMU again")
	file, err := elf.Open(path)
	if err != nil {
		return damaged
	}
	defer func() { _ = file.Close() }()
	if file.Machine != map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[runtime.GOARCH] {
		return fmt.Errorf("it is built for the processor %s; export the FMU for %s", strings.TrimPrefix(file.Machine.String(), "EM_"), runtime.GOARCH)
	}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Off+segment.Filesz > uint64(info.Size()) {
			return damaged
		}
	}
	return nil
}

func closeLibrary(library uintptr) error { return purego.Dlclose(library) }

func findSymbol(library uintptr, name string) uintptr {
	address, _ := purego.Dlsym(library, name)
	return address
}

func allocator() (calloc, free uintptr) {
	return findSymbol(purego.RTLD_DEFAULT, "calloc"), findSymbol(purego.RTLD_DEFAULT, "free")
}
