package program

import "slices"

// forest holds the rows of a stage as disjoint sets, whose merging can be undone.
type forest struct {
	parent []int32
	size   []uint16
	merges []uint8 // in each root's set since the last commit
	log    []int32 // the roots that have since got a parent
}

func newForest(n int) forest {
	f := forest{parent: make([]int32, n), size: make([]uint16, n), merges: make([]uint8, n)}
	for v := range f.parent {
		f.parent[v], f.size[v] = int32(v), 1
	}
	return f
}

func (f *forest) root(v int32) int32 {
	for f.parent[v] != v {
		v = f.parent[v]
	}
	return v
}

// merge unites two sets, and reports whether the result is within bounds.
func (f *forest) merge(a, b int32) bool {
	if a, b = f.root(a), f.root(b); a == b {
		return true
	}
	if f.size[a] > f.size[b] {
		a, b = b, a
	}
	f.parent[a], f.log = b, append(roomy(f.log), a)
	f.size[b] += f.size[a]
	f.merges[b] += f.merges[a] + 1
	return f.size[b] <= largestRow && int32(f.merges[b]) < widestMerge
}

func (f *forest) commit() {
	for _, a := range f.log {
		f.merges[f.parent[a]] = 0
	}
	f.log = f.log[:0]
}

func (f *forest) undo() {
	for _, a := range slices.Backward(f.log) {
		b := f.parent[a]
		f.parent[a], f.merges[b] = a, 0
		f.size[b] -= f.size[a]
	}
	f.log = f.log[:0]
}
