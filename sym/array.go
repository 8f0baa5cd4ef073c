package sym

import "slices"

// Array is a list of numbers that expressions can index.
type Array struct {
	graph  *Graph
	number int
}

// Array returns an array of a copy of values, which must not be empty.
func (g *Graph) Array(values []float64) Array {
	g.arrays = append(g.arrays, slices.Clone(values))
	return Array{g, len(g.arrays) - 1}
}

// Arrays returns the contents of the graph's arrays by number, to be read only.
func (g *Graph) Arrays() [][]float64 { return g.arrays }

// At returns the element at index, as [Element] defines it. Its derivative is zero.
func (a Array) At(index Expr) Expr {
	if i, ok := index.Constant(); ok {
		return Const(Element(a.graph.arrays[a.number], i))
	}
	return build(OpLookup, index, Const(float64(a.number)))
}

// Element returns values[⌊index⌋], or the nearer end if that lies outside.
// NaN gives the first element.
func Element(values []float64, index float64) float64 {
	if !(index > 0) {
		return values[0]
	}
	return values[int(min(index, float64(len(values)-1)))]
}
