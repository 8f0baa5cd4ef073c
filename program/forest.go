package program

import "slices"

// forest holds the rows of a stage as disjoint sets, whose merging can be undone.
type forest struct {
	parent []int32
	// size has the number of a root's members, and above them its merges since the last commit.
	size []int32
	log  []int32 // the roots that have since got a parent
}

const oneMerge = 1 << 16

// newForest makes a set for each index of two lists, which it takes over.
func newForest(parent, size []int32) forest {
	for v := range parent {
		parent[v], size[v] = int32(v), 1
	}
	return forest{parent: parent, size: size}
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
	if f.size[a]%oneMerge > f.size[b]%oneMerge {
		a, b = b, a
	}
	f.parent[a], f.log = b, append(roomy(f.log), a)
	f.size[b] += f.size[a] + oneMerge
	return f.size[b]%oneMerge <= largestRow && f.size[b]/oneMerge < widestMerge
}

func (f *forest) commit() {
	for _, a := range f.log {
		f.size[f.parent[a]] %= oneMerge
	}
	f.log = f.log[:0]
}

func (f *forest) undo() {
	for _, a := range slices.Backward(f.log) {
		b := f.parent[a]
		f.parent[a] = a
		f.size[b] -= f.size[a] + oneMerge
	}
	f.log = f.log[:0]
}
