package linalg

import (
	"slices"

	"mbs/internal/ordering"
)

// plan lists the steps of a factorization in tiles, and of a solution.
//
// A column of tiles is stored as its diagonal tile, the tiles of L below it and,
// unless the matrix is symmetric, the transposes of the tiles of U beside it. The
// diagonal tile has L below, U above, and the pivots' reciprocals between. The
// others are also kept unscaled, as L D or Uᵀ D, which makes each tile
//
//	the matrix's values − Σ scaled · unscaledᵀ
//
// over some tiles of earlier columns, followed by a triangular solution. As each
// step writes only its own result, threads do not change the order of any sum.
type plan struct {
	width     int
	symmetric bool
	places    int // of the pattern
	columns   []column
	shares    []int   // thread k factors columns[shares[k]:shares[k+1]], and the rest follow
	sources   []int32 // for each entry of each tile, its place in the pattern or vacant
	ends      []int32 // tile t has terms[ends[t]:ends[t+1]]
	terms     []term

	unknowns          []int32 // for each seat of each column, its unknown or vacant
	forward, backward sweep
	pivots            []pivot // in the order of elimination
}

const vacant = -1

// column has the tiles from diagonal to end. Those of U start at upper.
type column struct{ diagonal, upper, end int32 }

type term struct{ scaled, unscaled int32 }

type pivot struct{ unknown, tile, seat int32 }

// sweep is a triangular solution, with one step for each column.
type sweep struct {
	ends  []int32
	links []link
}

func (s sweep) step(k int) []link { return s.links[s.ends[k]:s.ends[k+1]] }

// link subtracts a tile times the unknowns of a column.
type link struct{ tile, column int32 }

// planner relates a tiling's columns to those of a plan.
type planner struct {
	*plan
	*ordering.Tiling
	sequence []int // the tiling's columns as the plan lists them
	index    []int32
}

// newPlan uses threads only if they save more than leastSaving ns for each triangle.
func newPlan(p Pattern, t *ordering.Tiling, threads int, leastSaving float64) *plan {
	interleaved := *t
	interleaved.Structure = ordering.Eliminate(t.Graph, t.Interleaved(), len(t.Rows))
	b := planner{plan: &plan{width: t.Width, symmetric: p.Symmetric, places: len(p.Rows)}, Tiling: &interleaved}
	b.share(threads, leastSaving)
	b.layOut()
	b.placeValues(p)
	b.listTerms()
	b.listSweeps()
	return b.plan
}

// share lists the columns of each thread, and then those that wait for them all.
func (b *planner) share(threads int, leastSaving float64) {
	owners, last := make([]int, len(b.Order)), 0
	if threads > 1 {
		costs := make([]float64, len(b.Order))
		for j := range costs {
			costs[j] = factorCost(b.Tiling, j)
		}
		if dealt, saving := b.Share(costs, threads); saving > leastSaving {
			owners, last = dealt, threads
		}
	}
	for owner := range last + 1 {
		b.shares = append(b.shares, len(b.sequence))
		for j := range owners {
			if owners[j] == owner {
				b.sequence = append(b.sequence, j)
			}
		}
	}
	b.shares = slices.Compact(b.shares)
}

func (b *planner) layOut() {
	b.columns, b.index = make([]column, len(b.sequence)), make([]int32, len(b.sequence))
	var next int32
	for k, j := range b.sequence {
		count := int32(len(b.Column(j)))
		c := column{next, next + 1 + count, next + 1 + count}
		if !b.symmetric {
			c.end += count
		}
		b.columns[k], b.index[j], next = c, int32(k), c.end
	}
	b.ends = make([]int32, next+1)
}

func (b *planner) diagonal(j int) int32 { return b.columns[b.index[j]].diagonal }

// pair returns the tiles of L and of U for the k-th row of column j.
func (b *planner) pair(j, k int) (lower, upper int32) {
	c := b.columns[b.index[j]]
	return c.diagonal + 1 + int32(k), c.diagonal + 1 + int32(k) + c.end - c.upper
}

func (b *planner) placeValues(p Pattern) {
	w := b.width
	b.sources = slices.Repeat([]int32{vacant}, (len(b.ends)-1)*w*w)
	for k := range p.Rows {
		i, j := b.Position[b.Group[p.Rows[k]]], b.Position[b.Group[p.Cols[k]]]
		row, col := b.Seat[p.Rows[k]], b.Seat[p.Cols[k]]
		above := i < j || i == j && row < col && b.symmetric
		if above {
			i, j, row, col = j, i, col, row
		}
		tile := b.diagonal(j)
		if i != j {
			lower, upper := b.pair(j, b.Place(i, j)-b.Start[j])
			if tile = lower; above {
				tile = upper
			}
		}
		b.sources[(int(tile)*w+row)*w+col] = int32(k)
	}

	b.unknowns = slices.Repeat([]int32{vacant}, len(b.columns)*w)
	for unknown, group := range b.Group {
		b.unknowns[int(b.index[b.Position[group]])*w+b.Seat[unknown]] = int32(unknown)
	}
	b.pivots = make([]pivot, 0, p.Size)
	for j, k := range b.index {
		for seat, unknown := range b.unknowns[int(k)*w:][:w] {
			if unknown != vacant {
				b.pivots = append(b.pivots, pivot{unknown, b.diagonal(j), int32(seat)})
			}
		}
	}
}

func (b *planner) listTerms() {
	b.terms = grouped(b.ends, func(add func(tile int32, t term)) {
		for k := range b.Order {
			rows := b.Column(k)
			for p, j := range rows {
				left, top := b.pair(k, p)
				add(b.diagonal(j), term{left, top})
				targets, at := b.Column(j), 0
				for q := p + 1; q < len(rows); q++ {
					for targets[at] != rows[q] {
						at++
					}
					lower, upper := b.pair(j, at)
					below, beside := b.pair(k, q)
					add(lower, term{below, top})
					if !b.symmetric {
						add(upper, term{beside, left})
					}
				}
			}
		}
	})
}

func (b *planner) listSweeps() {
	b.forward.ends, b.backward.ends = make([]int32, len(b.columns)+1), make([]int32, len(b.columns)+1)
	b.forward.links = grouped(b.forward.ends, func(add func(step int32, l link)) {
		for j := range b.Order {
			for k, i := range b.Column(j) {
				lower, _ := b.pair(j, k)
				add(b.index[i], link{lower, b.index[j]})
			}
		}
	})
	b.backward.links = grouped(b.backward.ends, func(add func(step int32, l link)) {
		for j := range b.Order {
			for k, i := range slices.Backward(b.Column(j)) {
				_, upper := b.pair(j, k)
				add(int32(len(b.columns))-1-b.index[j], link{upper, b.index[i]})
			}
		}
	})
}

// grouped returns the items that list adds, by group and otherwise in order. It
// fills ends, all zero before, so that group k is items[ends[k]:ends[k+1]].
func grouped[T any](ends []int32, list func(add func(group int32, item T))) []T {
	list(func(group int32, _ T) { ends[group+1]++ })
	for k := 1; k < len(ends); k++ {
		ends[k] += ends[k-1]
	}
	items, next := make([]T, ends[len(ends)-1]), slices.Clone(ends)
	list(func(group int32, item T) {
		items[next[group]] = item
		next[group]++
	})
	return items
}
