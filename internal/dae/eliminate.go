package dae

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"mbs/sym"
)

// cancelled is the share of its terms below which a sum is taken for zero.
const cancelled = 1e-13

// An entry is a coefficient, with its values at the two probes.
type entry struct {
	column           int
	value            sym.Expr
	nominal, generic float64
}

// A row is the equation Σ entry·column + rest = 0.
type row struct {
	// entries are sorted by column.
	entries []entry
	rest    sym.Expr
	// equation numbers its origin, and sources the rows that were added to it.
	equation int
	sources  []int
	used     bool
}

func (r *row) at(column int) (entry, bool) {
	if k, found := slices.BinarySearchFunc(r.entries, column, func(e entry, c int) int { return cmp.Compare(e.column, c) }); found {
		return r.entries[k], true
	}
	return entry{}, false
}

// An elimination is sparse Gaussian elimination on expressions. Its pivots depend on
// parameters alone, so that no motion can make one zero.
type elimination struct {
	*System
	rows []row
	// eligible says which columns may be eliminated.
	eligible func(column int) bool
	// rowsOf lists the rows that have, or once had, an entry in each column.
	rowsOf map[int][]int
	queue  queue
	pivots []pivot
	fill   int
}

type pivot struct{ row, column int }

func (s *System) newElimination(eligible func(column int) bool) *elimination {
	return &elimination{System: s, eligible: eligible, rowsOf: map[int][]int{}}
}

func (g *elimination) add(f form, equation int) {
	r := row{rest: f.rest, equation: equation, entries: make([]entry, len(f.terms))}
	for k, t := range f.terms {
		r.entries[k] = entry{t.Index, t.Value, g.nominal(t.Value), g.generic(t.Value)}
		g.rowsOf[t.Index] = append(g.rowsOf[t.Index], len(g.rows))
	}
	g.rows = append(g.rows, r)
}

// column returns the unused rows with an entry in a column.
func (g *elimination) column(c int) []int {
	g.spend(len(g.rowsOf[c]))
	g.rowsOf[c] = slices.DeleteFunc(g.rowsOf[c], func(i int) bool {
		_, has := g.rows[i].at(c)
		return g.rows[i].used || !has
	})
	return g.rowsOf[c]
}

// weight is the size of an entry as a pivot, or zero if it cannot be one.
func (g *elimination) weight(e entry) float64 {
	if size := math.Abs(e.nominal); g.eligible(e.column) && !g.varies(e.value) && size <= math.MaxFloat64 {
		return size
	}
	return 0
}

// run eliminates what it can, starting with the emptiest columns.
func (g *elimination) run() {
	for c, rows := range g.rowsOf {
		g.queue = append(g.queue, waiting{len(rows), c})
	}
	heap.Init(&g.queue)
	for len(g.queue) > 0 {
		next := heap.Pop(&g.queue).(waiting)
		if !g.eligible(next.column) {
			continue
		}
		if count := len(g.column(next.column)); count > next.count {
			heap.Push(&g.queue, waiting{count, next.column})
		} else if p, found := g.choose(next.column); found {
			g.eliminate(p)
			heap.Push(&g.queue, next)
		}
	}
}

// choose moves like a rook from a column to an entry that is large in both its column
// and its row. Along a ladder, smaller pivots would let errors grow with each stage.
func (g *elimination) choose(c int) (p pivot, found bool) {
	const threshold = 0.5
	for {
		rows, largest := g.column(c), 0.0
		for _, i := range rows {
			e, _ := g.rows[i].at(c)
			if largest = max(largest, g.weight(e)); len(g.rows[i].entries) == 1 && g.weight(e) > 0 {
				return pivot{i, c}, true
			}
		}
		if largest == 0 {
			return p, false
		}
		p, size := pivot{none, c}, 0.0
		for _, i := range rows {
			e, _ := g.rows[i].at(c)
			if g.weight(e) > threshold*largest && (p.row == none || len(g.rows[i].entries) < len(g.rows[p.row].entries)) {
				p.row, size = i, g.weight(e)
			}
		}
		rival := slices.MaxFunc(g.rows[p.row].entries, func(a, b entry) int { return cmp.Compare(g.weight(a), g.weight(b)) })
		if len(rows) == 1 || size >= threshold*g.weight(rival) {
			return p, true
		}
		c = rival.column
	}
}

func (g *elimination) eliminate(p pivot) {
	source := &g.rows[p.row]
	source.used, g.pivots = true, append(g.pivots, p)
	by, _ := source.at(p.column)
	for _, i := range g.column(p.column) {
		target := &g.rows[i]
		e, _ := target.at(p.column)
		g.subtract(i, entry{p.column, e.value.Div(by.value), e.nominal / by.nominal, e.generic / by.generic}, source)
		target.sources = append(target.sources, p.row)
	}
	for _, e := range source.entries {
		heap.Push(&g.queue, waiting{0, e.column})
	}
}

// subtract takes factor·source from row i, which clears the factor's column.
func (g *elimination) subtract(i int, factor entry, source *row) {
	target := &g.rows[i]
	g.spend(len(target.entries))
	if g.fill += len(source.entries); g.fill > maxFill {
		fail(nil, "a block of the components' equations is too densely coupled: solving it passes the limit of %d terms", maxFill)
	}
	difference := func(a, b float64) float64 {
		if math.Abs(a-b) <= cancelled*math.Abs(a) {
			return 0
		}
		return a - b
	}
	merged, own := make([]entry, 0, len(target.entries)+len(source.entries)-2), target.entries
	for _, e := range source.entries {
		for ; len(own) > 0 && own[0].column < e.column; own = own[1:] {
			merged = append(merged, own[0])
		}
		old := entry{column: e.column}
		if len(own) > 0 && own[0].column == e.column {
			old, own = own[0], own[1:]
		} else if !slices.Contains(g.rowsOf[e.column], i) {
			g.rowsOf[e.column] = append(g.rowsOf[e.column], i)
		}
		if e.column == factor.column {
			continue
		}
		next := entry{
			e.column, old.value.Sub(factor.value.Mul(e.value)),
			difference(old.nominal, factor.nominal*e.nominal), difference(old.generic, factor.generic*e.generic),
		}
		if !next.value.IsZero() && (next.nominal != 0 || next.generic != 0 || g.varies(next.value)) {
			merged = append(merged, next)
		}
	}
	target.entries, target.rest = append(merged, own...), target.rest.Sub(factor.value.Mul(source.rest))
}

// origins lists the equations that have gone into a row.
func (g *elimination) origins(i int) (equations []int) {
	seen := map[int]bool{i: true}
	for rows := []int{i}; len(rows) > 0; rows = rows[1:] {
		equations = append(equations, g.rows[rows[0]].equation)
		for _, source := range g.rows[rows[0]].sources {
			if !seen[source] {
				seen[source], rows = true, append(rows, source)
			}
		}
	}
	return equations
}

func (r *row) form() form {
	f := form{rest: r.rest}
	for _, e := range r.entries {
		f.terms = append(f.terms, sym.Term{Index: e.column, Value: e.value})
	}
	return f
}

// A queue is a heap of columns. Their counts of entries may be out of date.
type queue []waiting

type waiting struct{ count, column int }

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	return q[i].count < q[j].count || q[i].count == q[j].count && q[i].column < q[j].column
}
func (q *queue) Push(x any) { *q = append(*q, x.(waiting)) }
func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
