package ordering

import (
	"cmp"
	"container/heap"
	"slices"
)

// Share deals whole subtrees out to several workers, given each column's cost. It
// returns each column's worker, or the number of workers for a column that must
// wait for them all, and the cost that working side by side saves.
//
// After Geist and Ng (1989), the dearest subtree is split at its root for as long
// as that promises an earlier finish.
func (s *Structure) Share(costs []float64, workers int) (owners []int, saving float64) {
	n := len(s.Order)
	open := subtrees{costs: slices.Clone(costs)}
	child, sibling := filled(n, none), make([]int, n)
	total := 0.0
	for j, p := range s.Parent {
		total += costs[j]
		if p == none {
			heap.Push(&open, j)
		} else {
			open.costs[p] += open.costs[j]
			sibling[j], child[p] = child[p], j
		}
	}

	var split []int
	best, earliest := 0, total
	for serial := 0.0; open.Len() > 0 && serial < earliest; {
		// Dealing the dearest first ends about when the dearest does, or half of it past the mean.
		dearest := open.costs[open.roots[0]]
		finish := serial + max(dearest, (total-serial)/float64(workers))
		if open.Len() > workers {
			finish += dearest / 2
		}
		if finish < earliest {
			best, earliest = len(split), finish
		}
		root := heap.Pop(&open).(int)
		split, serial = append(split, root), serial+costs[root]
		for j := child[root]; j != none; j = sibling[j] {
			heap.Push(&open, j)
		}
	}

	owners = filled(n, none)
	for _, j := range split[:best] {
		owners[j] = workers
	}
	return owners, s.deal(owners, open.costs, workers)
}

// deal gives each subtree without an owner to the least loaded worker, dearest first.
func (s *Structure) deal(owners []int, costs []float64, workers int) (saving float64) {
	var roots []int
	for j, p := range s.Parent {
		if owners[j] == none && (p == none || owners[p] != none) {
			roots = append(roots, j)
		}
	}
	slices.SortStableFunc(roots, func(i, j int) int { return cmp.Compare(costs[j], costs[i]) })
	loads := make([]float64, workers)
	for _, j := range roots {
		owners[j] = slices.Index(loads, slices.Min(loads))
		loads[owners[j]] += costs[j]
		saving += costs[j]
	}
	for j, p := range slices.Backward(s.Parent) {
		if owners[j] == none {
			owners[j] = owners[p]
		}
	}
	return saving - slices.Max(loads)
}

// subtrees is a heap with the dearest on top.
type subtrees struct {
	roots []int
	costs []float64
}

func (h *subtrees) Len() int           { return len(h.roots) }
func (h *subtrees) Less(i, j int) bool { return h.costs[h.roots[i]] > h.costs[h.roots[j]] }
func (h *subtrees) Swap(i, j int)      { h.roots[i], h.roots[j] = h.roots[j], h.roots[i] }
func (h *subtrees) Push(root any)      { h.roots = append(h.roots, root.(int)) }

func (h *subtrees) Pop() any {
	root := h.roots[len(h.roots)-1]
	h.roots = h.roots[:len(h.roots)-1]
	return root
}
