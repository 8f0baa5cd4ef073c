package program

import "slices"

// Rolling turns a large kernel into tables, without changing any operation:
//
//  1. Operations with like surroundings get the same class, and recurrences and
//     long reductions are recognised (classes.go).
//  2. From the stores backwards, operations are gathered into stages of rows.
//     A parallel stage's rows grow for as long as they stay apart (stages.go);
//     a recurrence is cut into rows by its period (periods.go).
//  3. Rows of one stage that do the same become one shape (shapes.go, rows.go).
//  4. Over the whole program, variables are put side by side as the shapes'
//     columns would have them (layout.go, strides.go).
//  5. Each shape gives tables, and what is left straight-line code (tables.go).
//
// Classes and periods are guesses, and only speed depends on them.

const (
	// Tables pay from this many operations in a program, and then in kernels of
	// a sixtieth of that. Below, straight-line code is as fast and takes fewer slots.
	smallestRolled = 30_000
	// fewestRows is the least that a table has.
	fewestRows = 8
	// largestRow bounds the operations that a row gathers.
	largestRow = 2000
)

// roll replaces the large kernels of routines, and returns where their tables want variables to be.
func roll(vs *variables, routines []*routine, smallest int, w *workspace, tidy func()) *layout {
	var large []*statement
	total := 0
	for _, r := range slices.Backward(routines) {
		for s := range statements(r.body) {
			if total += len(s.ops); len(s.ops) > smallest/60 {
				large = append(large, s)
			}
		}
	}
	if total < smallest {
		return newLayout(vs)
	}
	var numbers values
	existing := vs.count()
	for _, s := range slices.SortedStableFunc(slices.Values(large), func(a, b *statement) int { return len(b.ops) - len(a.ops) }) {
		rollKernel(vs, existing, s, &numbers, w)
		w.reclaim()
	}
	tidy()
	var shapes []*shape
	for _, s := range large {
		shapes = append(shapes, s.shapes...)
	}
	l := newLayout(vs)
	l.arrange(shapes)
	t := tabulator{layout: l, workspace: new(workspace), numbers: numbers.ops.Slice(0), presets: map[uint32]Slot{}}
	for _, r := range routines {
		r.body = t.block(r.body)
	}
	return l
}

// rollKernel gives s shapes in place of operations, unless most of it is irregular.
func rollKernel(vs *variables, existing int, s *statement, numbers *values, w *workspace) {
	before := vs.count()
	g := newGraph(s.ops, w)
	shapes := describe(g, partition(g), vs, existing, numbers)
	var regular, irregular int
	for _, sh := range shapes {
		if sh.rows >= fewestRows {
			regular += sh.rows * len(sh.body)
		} else {
			irregular += sh.rows * len(sh.body)
		}
	}
	if regular <= irregular {
		vs.all.Truncate(int32(before))
		return
	}
	s.ops, s.shapes, s.firstTemporary = nil, shapes, Slot(before)
}

// graph is a kernel in which each value knows its users.
type graph struct {
	*workspace
	ops   []Op
	first []int32 // where each value's users start in all
	all   []int32
}

func newGraph(ops []Op, w *workspace) *graph {
	g := &graph{workspace: w, ops: ops, first: w.zeros(len(ops) + 1)}
	for i := range ops {
		for port := range ops[i].inputs() {
			g.first[ops[i].input(port)]++
		}
	}
	for v := range ops {
		g.first[v+1] += g.first[v]
	}
	g.all = w.zeros(int(g.first[len(ops)]))
	for i := len(ops) - 1; i >= 0; i-- {
		for port := range ops[i].inputs() {
			v := ops[i].input(port)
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
