package native

import (
	"unsafe"

	"mbs/internal/engine/isa"
)

// A frame is one thread's working memory. Spilled values lie after its origin.
// Before it lie these, and then the cells of loops and routines.
const (
	vectorBytes = 64 // of the widest vector

	resumeCell   = isa.Resume
	requestCell  = resumeCell - 8 // why the code exited
	suspendCell  = requestCell - 8
	firstRowCell = suspendCell - 8
	rowCountCell = firstRowCell - 8

	activeLanes    = isa.Workspace - vectorBytes // 1 for each lane that runs, else 0
	rescueResult   = activeLanes - vectorBytes
	rescueArgument = rescueResult - vectorBytes
	savedRows      = rescueArgument - 2*vectorBytes
	savedRegisters = savedRows - 32*vectorBytes
)

// Requests. A negative one asks to rescue the sym.Op of that magnitude.
const (
	finished     = iota
	pause        // only let the scheduler and the collector in
	firstService // and up: an index into Code.services
)

type frame struct {
	floats []float64
	origin int
}

func (c *Code) newFrame() frame {
	before := (c.frameBefore + vectorBytes - 1) / vectorBytes * vectorBytes
	return frame{aligned((before + c.frameAfter) / 8), before / 8}
}

func (f *frame) cell(offset int) *int64 {
	return (*int64)(unsafe.Pointer(&f.floats[f.origin+offset/8]))
}

func (f *frame) vector(offset, width int) []float64 { return f.floats[f.origin+offset/8:][:width] }

// aligned returns n zeros on cache lines of their own, with room to read a vector past the end.
func aligned(n int) []float64 {
	const line = vectorBytes / 8
	floats := make([]float64, n+2*line)
	skip := int(-address(floats) % vectorBytes / 8)
	return floats[skip : skip+n]
}

// address returns where floats on the heap are. The collector does not move them.
func address(floats []float64) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(floats))) }
