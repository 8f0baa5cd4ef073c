package flow

import (
	"math"
	"unsafe"
)

// Pool gathers the read-only data of some code. Its methods return offsets in bytes.
type Pool struct {
	Floats    []float64
	constants map[uint64]int32
}

// Constant returns the offset of a number.
func (p *Pool) Constant(x float64) int32 {
	offset, known := p.constants[math.Float64bits(x)]
	if !known {
		if p.constants == nil {
			p.constants = map[uint64]int32{}
		}
		offset = p.Array(x)
		p.constants[math.Float64bits(x)] = offset
	}
	return offset
}

// Array adds numbers, and returns the offset of the first.
func (p *Pool) Array(values ...float64) int32 {
	offset := int32(8 * len(p.Floats))
	p.Floats = append(p.Floats, values...)
	return offset
}

// Integers adds room for count > 0 integers, which must be filled in at once.
func (p *Pool) Integers(count int) (offset int32, integers []int32) {
	start := len(p.Floats)
	p.Floats = append(p.Floats, make([]float64, (count+1)/2)...)
	return int32(8 * start), unsafe.Slice((*int32)(unsafe.Pointer(&p.Floats[start])), count)
}
