//go:build linux || darwin

package executable

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

type region []byte

func load(code []byte) (region, error) {
	pages, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(pages, code)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		region(pages).release()
		return nil, err
	}
	return pages, nil
}

func (r region) address() uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(r))) }

func (r region) release() { _ = unix.Munmap(r) } // a failure only wastes the pages
