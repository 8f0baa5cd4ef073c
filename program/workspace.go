package program

import (
	"runtime"

	"mbs/sym"
)

// hugeGraph is the number of nodes from which building takes seconds, and hundreds of megabytes.
const hugeGraph = 1 << 21

// collector returns what to call between passes. For a huge graph it collects the
// garbage: Go would otherwise let the heap grow to twice the most that any pass holds.
func collector(g *sym.Graph) func() {
	if g.Len() < hugeGraph {
		return func() {}
	}
	return runtime.GC
}

// workspace lends out lists of numbers, so that the passes over large kernels leave little garbage.
type workspace struct{ free, lent [][]int32 }

// zeros lends n zeros, in the smallest free list that holds them.
func (w *workspace) zeros(n int) []int32 {
	best := -1
	for i, list := range w.free {
		if cap(list) >= n && (best < 0 || cap(list) < cap(w.free[best])) {
			best = i
		}
	}
	var list []int32
	if best < 0 {
		list = make([]int32, n, n+1)
	} else {
		list = reuse(w.free[best][:n])
		w.free[best] = w.free[len(w.free)-1]
		w.free = w.free[:len(w.free)-1]
	}
	w.lent = append(w.lent, list)
	return list
}

// reclaim takes back all that was lent.
func (w *workspace) reclaim() { w.free, w.lent = append(w.free, w.lent...), w.lent[:0] }

// reuse clears a list that has served another purpose.
func reuse(list []int32) []int32 {
	clear(list)
	return list
}
