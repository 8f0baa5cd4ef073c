//go:build !windows

package executable

// synchronize makes instruction fetches see the size > 0 bytes written at an aligned address.
func synchronize(address, size uintptr)
