package mobility

import (
	"math"
	"math/bits"
	"slices"
)

// Matrices are scaled so that the largest entry of each row is about 1.
const (
	// dust is an entry that only rounding can explain.
	dust = 1e-14
	// rankTolerance is the least pivot that counts towards the rank.
	rankTolerance = 1e-7
	// dominance is the share of the largest entry in its row, and in its column, that a pivot must reach.
	dominance = 0.45
)

type entry struct {
	index int32
	value float64
}

// pivot is one step of an elimination.
type pivot struct {
	row, column int32
	value       float64
	// right is the rest of its row, and below the multiples of that row taken from others.
	right, below []entry
}

func (p *pivot) counts() bool { return math.Abs(p.value) >= rankTolerance }

// elimination is a sparse LU factorization by threshold rook pivoting, which
// reveals the rank: a pivot is small only if all its row and column are. Unlike
// the least singular value, it does not shrink with the length of a chain.
type elimination struct {
	rows, columns int
	pivots        []pivot
}

// eliminator takes columns with few entries first, which keeps the factors sparse.
type eliminator struct {
	rows [][]entry
	// holders lists the rows that have, or had, an entry in each column.
	holders [][]int32
	counts  []int32
	// A column waits in queues[waiting[c]], or in none if that is -1.
	queues  [40][]int32
	waiting []int8
	lowest  int
	// seats holds, by column, one more than its place in the pivot row.
	seats   []int32
	seen    []bool
	storage []entry
}

// eliminate factors a matrix, whose rows it destroys.
func eliminate(rows [][]entry, columns int) *elimination {
	e := &eliminator{
		rows: rows, holders: make([][]int32, columns), counts: make([]int32, columns),
		waiting: make([]int8, columns), seats: make([]int32, columns),
	}
	total := 0
	for _, row := range rows {
		total += len(row)
		for _, x := range row {
			e.counts[x.index]++
		}
	}
	room := make([]int32, 2*total)
	for c, count := range e.counts {
		e.holders[c], room = room[:0:2*count], room[2*count:]
		e.waiting[c] = -1
		e.enqueue(int32(c), 0)
	}
	for r, row := range rows {
		for _, x := range row {
			e.holders[x.index] = append(e.holders[x.index], int32(r))
		}
	}
	result := &elimination{rows: len(rows), columns: columns, pivots: make([]pivot, 0, min(len(rows), columns))}
	var column []entry
	for e.lowest < len(e.queues) {
		queue := &e.queues[e.lowest]
		if len(*queue) == 0 {
			e.lowest++
			continue
		}
		c := (*queue)[0]
		if *queue = (*queue)[1:]; int(e.waiting[c]) != e.lowest {
			continue
		}
		if e.waiting[c] = -1; e.counts[c] == 0 || queueFor(e.counts[c]) > e.lowest {
			e.enqueue(c, 0)
			continue
		}
		column = e.column(column[:0], c)
		if best := e.choose(column); best >= 0 {
			result.pivots = append(result.pivots, e.step(c, column, best))
		} else {
			e.enqueue(c, min(e.lowest+1, len(e.queues)-1))
		}
	}
	return result
}

func queueFor(count int32) int {
	if count < 8 {
		return int(count)
	}
	return 4 + bits.Len32(uint32(count))
}

func (e *eliminator) enqueue(c int32, least int) {
	if q := max(queueFor(e.counts[c]), least); e.counts[c] > 0 && (e.waiting[c] < 0 || q < int(e.waiting[c])) {
		e.waiting[c], e.queues[q], e.lowest = int8(q), append(e.queues[q], c), min(e.lowest, q)
	}
}

// column appends the entries of column c, by row.
func (e *eliminator) column(dst []entry, c int32) []entry {
	slices.Sort(e.holders[c])
	kept := e.holders[c][:0]
	for _, r := range slices.Compact(e.holders[c]) {
		for _, x := range e.rows[r] {
			if x.index == c {
				dst, kept = append(dst, entry{r, x.value}), append(kept, r)
				break
			}
		}
	}
	e.holders[c] = kept
	return dst
}

func largest(entries []entry) (size float64) {
	for _, x := range entries {
		if a := math.Abs(x.value); a > size {
			size = a
		}
	}
	return size
}

// choose returns the place in column of the dominant entry with the shortest row, or -1.
func (e *eliminator) choose(column []entry) int {
	best, least := -1, dominance*largest(column)
	for k, x := range column {
		row, size := e.rows[x.index], math.Abs(x.value)
		if size >= least && (best < 0 || len(row) < len(e.rows[column[best].index])) && size >= dominance*largest(row) {
			best = k
		}
	}
	return best
}

// reserve returns an empty slice with room for n entries.
func (e *eliminator) reserve(n int) []entry {
	if n > len(e.storage) {
		e.storage = make([]entry, n+min(4*len(e.rows), 1<<14))
	}
	reserved := e.storage[:0:n]
	e.storage = e.storage[n:]
	return reserved
}

func (e *eliminator) step(c int32, column []entry, best int) pivot {
	p := pivot{row: column[best].index, column: c, value: column[best].value, below: e.reserve(len(column) - 1)}
	p.right = slices.DeleteFunc(e.rows[p.row], func(x entry) bool { return x.index == c })
	e.rows[p.row], e.counts[c] = nil, 0
	for k, x := range p.right {
		e.seats[x.index] = int32(k) + 1
		e.counts[x.index]--
	}
	for _, x := range column {
		if x.index != p.row {
			multiple := entry{x.index, x.value / p.value}
			p.below = append(p.below, multiple)
			e.subtract(multiple, &p)
		}
	}
	for _, x := range p.right {
		e.seats[x.index] = 0
		e.enqueue(x.index, 0)
	}
	return p
}

// subtract takes a multiple of the pivot's row from another.
func (e *eliminator) subtract(multiple entry, p *pivot) {
	e.seen = append(e.seen[:0], make([]bool, len(p.right))...)
	row, missing := e.rows[multiple.index][:0], len(p.right)
	for _, x := range e.rows[multiple.index] {
		if seat := e.seats[x.index] - 1; seat >= 0 {
			e.seen[seat], missing = true, missing-1
			if x.value -= multiple.value * p.right[seat].value; math.Abs(x.value) < dust {
				e.counts[x.index]--
				continue
			}
		}
		if x.index != p.column {
			row = append(row, x)
		}
	}
	if len(row)+missing > cap(row) {
		row = append(e.reserve((len(row)+missing)*3/2), row...)
	}
	for k, x := range p.right {
		if value := -multiple.value * x.value; !e.seen[k] && math.Abs(value) >= dust {
			row = append(row, entry{x.index, value})
			e.holders[x.index] = append(e.holders[x.index], multiple.index)
			e.counts[x.index]++
		}
	}
	e.rows[multiple.index] = row
}
