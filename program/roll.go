package program

import "slices"

// Rolling turns a large kernel into tables, without changing any operation:
//
//  1. Operations with like surroundings get the same class, and recurrences and
//     long reductions are recognised (classes.go).
//  2. From the stores backwards, operations are gathered into stages of rows.
//     A parallel stage's rows grow for as long as they stay apart (stages.go);
//     a recurrence is cut into rows by its period (periods.go).
//  3. Rows of one stage that do the same become one shape (shapes.go).
//  4. Over the whole program, variables are put side by side as the shapes'
//     columns would have them (layout.go).
//  5. Each shape gives tables, and what is left straight-line code (tables.go).
//
// Classes and periods are guesses, and only speed depends on them.

const (
	// smallestRolled is the size of kernel, in operations, from which tables pay.
	smallestRolled = 2000
	// fewestRows is the least that a table has.
	fewestRows = 8
	// largestRow bounds the operations that a row gathers.
	largestRow = 2000
)

// roll replaces the large kernels of routines, and returns where their tables want variables to be.
func roll(vs *variables, routines []*routine, smallest int) *layout {
	var numbers values
	var shapes []*shape
	for _, r := range slices.Backward(routines) {
		for s := range statements(r.body) {
			if len(s.ops) >= smallest {
				rollKernel(vs, s, &numbers)
				shapes = append(shapes, s.shapes...)
			}
		}
	}
	l := newLayout(vs)
	l.arrange(shapes)
	t := tabulator{layout: l, numbers: numbers.ops, presets: map[uint32]Slot{}}
	for _, r := range routines {
		r.body = t.block(r.body)
	}
	return l
}

// rollKernel gives s shapes in place of operations, unless most of it is irregular.
func rollKernel(vs *variables, s *statement, numbers *values) {
	before := len(vs.all)
	g := newGraph(s.ops)
	shapes := describe(g, partition(g), vs, numbers)
	var regular, irregular int
	for _, sh := range shapes {
		if sh.rows >= fewestRows {
			regular += sh.rows * len(sh.body)
		} else {
			irregular += sh.rows * len(sh.body)
		}
	}
	if regular <= irregular {
		vs.all = vs.all[:before]
		return
	}
	s.ops, s.shapes, s.firstTemporary = nil, shapes, Slot(before)
}

// graph is a kernel in which each value knows its users.
type graph struct {
	ops   []Op
	first []int32 // where each value's users start in all
	all   []int32
}

func newGraph(ops []Op) *graph {
	g := &graph{ops: ops, first: make([]int32, len(ops)+1)}
	for i := range ops {
		inputs, n := ops[i].inputs()
		for _, v := range inputs[:n] {
			g.first[v]++
		}
	}
	for v := range ops {
		g.first[v+1] += g.first[v]
	}
	g.all = make([]int32, g.first[len(ops)])
	for i := len(ops) - 1; i >= 0; i-- {
		inputs, n := ops[i].inputs()
		for _, v := range inputs[:n] {
			g.first[v]--
			g.all[g.first[v]] = int32(i)
		}
	}
	return g
}

// users returns the operations that use a value, once for each use.
func (g *graph) users(v int32) []int32 { return g.all[g.first[v]:g.first[v+1]] }

// isWork reports whether an operation belongs to one row: it computes, or it
// stores a load or a constant. Any other store goes with its value, and every
// row loads for itself.
func (g *graph) isWork(v int32) bool {
	op := &g.ops[v]
	return op.Kind == Compute || op.Kind == Store && g.ops[op.B].Kind != Compute
}

// isPrivate reports whether a value is computed for a single use.
func (g *graph) isPrivate(v int32) bool {
	return g.ops[v].Kind == Compute && g.first[v+1]-g.first[v] == 1
}

func mix(a, b uint32) uint32 {
	h := (uint64(a)<<32 | uint64(b)) * 0x9E3779B97F4A7C15
	h = (h ^ h>>29) * 0xBF58476D1CE4E5B9
	return uint32(h >> 32)
}
