package linalg

// The files tiles1.go to tiles3.go run a plan, each for one width. They spell
// out the arithmetic of a tile, so that the compiler keeps it in registers.
// The fourth width needs vector instructions, and is in tiles4_amd64.go.
// Entry (i, j) of a tile of width w is its element w·i + j.

// tileSteps is a plan in the form that the loops read, with indices of type S for
// the entries of a tile, and of type U for the seats of a column.
type tileSteps[S, U any] struct {
	symmetric         bool
	columns           []column
	tasks             []task[S]
	terms             []term
	forward, backward []step[U]
	left, right       []link // of the forward and the backward steps
}

// task computes a tile, with the terms up to end.
type task[S any] struct {
	sources S
	end     int32
}

// step computes the unknowns of a column, with the links up to end.
type step[U any] struct {
	unknowns      U
	diagonal, end int32
}

func newTileSteps[S, U any](p *plan, sources func([]int32) S, unknowns func([]int32) U) tileSteps[S, U] {
	s := tileSteps[S, U]{
		symmetric: p.symmetric, columns: p.columns, terms: p.terms, left: p.forward.links, right: p.backward.links,
		tasks: make([]task[S], len(p.ends)-1), forward: make([]step[U], len(p.columns)), backward: make([]step[U], len(p.columns)),
	}
	for t := range s.tasks {
		s.tasks[t] = task[S]{sources(p.sources[t*p.width*p.width:]), p.ends[t+1]}
	}
	for k, c := range p.columns {
		u := unknowns(p.unknowns[k*p.width:])
		s.forward[k] = step[U]{u, c.diagonal, p.forward.ends[k+1]}
		s.backward[k] = step[U]{u, c.diagonal, p.backward.ends[len(p.columns)-k]}
	}
	return s
}

// firstTerm returns the index of the first term of a column.
func (s *tileSteps[S, U]) firstTerm(column int) int {
	if column == 0 {
		return 0
	}
	return int(s.tasks[s.columns[column-1].end-1].end)
}

// entry returns values[k], or 0 if k is vacant.
func entry(values []float64, k int32) float64 {
	if i := uint(k); i < uint(len(values)) {
		return values[i]
	}
	return 0
}

// diagonalEntry returns values[k], or 1 if k is vacant: an empty seat has the equation x = 0.
func diagonalEntry(values []float64, k int32) float64 {
	if i := uint(k); i < uint(len(values)) {
		return values[i]
	}
	return 1
}

// put sets values[k] unless k is vacant.
func put(values []float64, k int32, v float64) {
	if i := uint(k); i < uint(len(values)) {
		values[i] = v
	}
}
