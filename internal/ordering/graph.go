// Package ordering chooses the order in which the unknowns of a sparse linear
// system are eliminated, and finds the structure of the factors.
//
// An order lists the unknowns, first eliminated first. Every result depends on
// the graph alone, and so is the same on every machine.
package ordering

import (
	"slices"

	"github.com/james-bowman/sparse"
)

// Graph joins unknowns i ≠ j where a matrix has a place (i, j) or (j, i).
type Graph struct {
	start, neighbours []int
}

// NewGraph returns the graph of a matrix with places (rows[k], cols[k]), all
// of which must lie inside it.
func NewGraph(size int, rows, cols []int) Graph {
	if len(rows) == 0 {
		return Graph{start: make([]int, size+1)}
	}
	both := sparse.NewCOO(size, size, slices.Concat(rows, cols), slices.Concat(cols, rows), make([]float64, 2*len(rows)))
	compressed := both.ToCSR().RawMatrix()

	// The conversion keeps the diagonal and some repeated places.
	g := Graph{start: make([]int, size+1), neighbours: compressed.Ind[:0]}
	for i := range size {
		row := compressed.Ind[compressed.Indptr[i]:compressed.Indptr[i+1]]
		slices.Sort(row)
		for _, j := range slices.Compact(row) {
			if j != i {
				g.neighbours = append(g.neighbours, j)
			}
		}
		g.start[i+1] = len(g.neighbours)
	}
	return g
}

// Size returns the number of unknowns.
func (g Graph) Size() int { return len(g.start) - 1 }

// Neighbours returns the unknowns joined to i, in rising order, to be read only.
func (g Graph) Neighbours(i int) []int { return g.neighbours[g.start[i]:g.start[i+1]] }

const none = -1

func filled(n, value int) []int {
	s := make([]int, n)
	for i := range s {
		s[i] = value
	}
	return s
}

func inverse(order []int) []int {
	position := make([]int, len(order))
	for k, i := range order {
		position[i] = k
	}
	return position
}
