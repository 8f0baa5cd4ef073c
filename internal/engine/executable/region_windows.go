package executable

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

type region uintptr

func load(code []byte) (region, error) {
	size := uintptr(len(code))
	pages, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return 0, err
	}
	copy(unsafe.Slice(*(**byte)(unsafe.Pointer(&pages)), size), code) // the pages are not Go's, and do not move
	var before uint32
	if err := windows.VirtualProtect(pages, size, windows.PAGE_EXECUTE_READ, &before); err != nil {
		region(pages).release()
		return 0, err
	}
	return region(pages), nil
}

func (r region) address() uintptr { return uintptr(r) }

func (r region) release() { _ = windows.VirtualFree(uintptr(r), 0, windows.MEM_RELEASE) } // a failure only wastes the pages

var flushInstructionCache = windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushInstructionCache")

// synchronize makes instruction fetches see the bytes written at an address.
func synchronize(address, size uintptr) {
	_, _, _ = flushInstructionCache.Call(uintptr(windows.CurrentProcess()), address, size) // it fails only for a bad process
}
