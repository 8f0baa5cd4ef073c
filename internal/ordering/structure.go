package ordering

import "slices"

// Structure is the pattern of the lower factor L in some order. Its rows and
// columns are positions in that order. The upper factor has the transposed pattern.
type Structure struct {
	// Order gives the unknown at each position, and Position undoes it.
	Order, Position []int
	// Parent is the first row below the diagonal in each column, or -1. That is
	// the elimination tree: a column depends on its descendants alone.
	Parent []int
	// Column j has the rows Rows[Start[j]:Start[j+1]] below the diagonal, rising.
	Start, Rows []int
}

// Eliminate returns the structure of the factor, or nil if it has more than
// limit places below the diagonal.
func Eliminate(g Graph, order []int, limit int) *Structure {
	n := g.Size()
	s := &Structure{Order: order, Position: inverse(order), Parent: filled(n, none), Start: make([]int, n+1)}

	// Row i of L is the union of the tree's paths from i's earlier neighbours to i.
	seen := make([]int, n)
	row := func(i int, visit func(j int)) {
		seen[i] = i
		for _, neighbour := range g.Neighbours(order[i]) {
			for j := s.Position[neighbour]; j < i && seen[j] != i; j = s.Parent[j] {
				if s.Parent[j] == none {
					s.Parent[j] = i
				}
				seen[j] = i
				visit(j)
			}
		}
	}
	places := 0
	for i := range n {
		row(i, func(j int) { s.Start[j+1]++; places++ })
		if places > limit {
			return nil
		}
	}
	for j := range n {
		s.Start[j+1] += s.Start[j]
	}
	s.Rows = make([]int, places)
	next := slices.Clone(s.Start)
	for i := range n {
		row(i, func(j int) { s.Rows[next[j]] = i; next[j]++ })
	}
	return s
}

// Column returns the rows below the diagonal in column j, to be read only.
func (s *Structure) Column(j int) []int { return s.Rows[s.Start[j]:s.Start[j+1]] }

// Place returns the index in Rows of row i of column j, which must be there.
func (s *Structure) Place(i, j int) int {
	k, _ := slices.BinarySearch(s.Column(j), i)
	return s.Start[j] + k
}

// Work returns the number of multiplications in a symmetric factorization.
func (s *Structure) Work() float64 {
	work := 0.0
	for j := range s.Order {
		count := float64(len(s.Column(j)))
		work += count * (count + 3) / 2
	}
	return work
}
