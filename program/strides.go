package program

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// inStep reports whether three places are evenly spaced.
func inStep(p, q, r place) bool {
	return p.array == q.array && q.array == r.array && r.position-q.position == q.position-p.position
}

// locator says where a shape's argument is.
type locator func(argument Slot) place

// isBroken reports whether a column, with its rows in an order, changes its
// stride too often for the table to be split there.
func (sh *shape) isBroken(where locator, column int, order []int32) bool {
	tolerable := 4 + sh.rows/16
	p, q := where(sh.at(int(order[0]), column)), where(sh.at(int(order[1]), column))
	for _, row := range order[2:] {
		r := where(sh.at(int(row), column))
		if !inStep(p, q, r) {
			if tolerable--; tolerable < 0 {
				return true
			}
		}
		p, q = q, r
	}
	return false
}

// final is the locator for when nothing more will be placed: each unplaced variable is alone.
func (l *layout) final(argument Slot) place {
	if p := l.placeOf(argument); p != (place{}) {
		return p
	}
	return place{math.MinInt32 + int32(argument), 0}
}

// temporaries is the array in which the unplaced variables that no expression stands for are expected.
const temporaries = math.MaxInt32

// expected takes unplaced variables to lie in the order in which they were made.
func (l *layout) expected(argument Slot) place {
	if p := l.placeOf(argument); p != (place{}) {
		return p
	}
	if id := l.variables.at(argument).id; id >= 0 {
		return place{0, id}
	}
	return place{temporaries, int32(argument)}
}

// rising returns the numbers below n, to be read only.
func (l *layout) rising(n int) []int32 {
	for len(l.counting) < n {
		l.counting = append(roomy(l.counting), int32(len(l.counting)))
	}
	return l.counting[:n:n]
}

// sortRows looks for an order of independent rows in which more columns have a stride.
func (l *layout) sortRows(sh *shape, where locator) {
	if sh.ordered {
		return
	}
	var columns []int // of variables, but for the new temporaries, which will follow any order
	for _, op := range sh.body {
		if op.Kind == Compute {
			continue
		}
		if n := sh.at(sh.rows/2, int(op.A)); n >= 0 && (op.Kind == Load || where(n).array != temporaries) {
			columns = append(columns, int(op.A))
		}
	}
	// A column that is placed outweighs all those that may yet be placed to suit.
	faults := func(order []int32, enough int) (total, worst int) {
		heaviest := 0
		for _, column := range columns {
			if total < enough && sh.isBroken(where, column, order) {
				weight := 1
				if l.placeOf(sh.at(sh.rows/2, column)).array > 0 {
					weight = len(columns)
				}
				if total += weight; weight > heaviest {
					heaviest, worst = weight, column
				}
			}
		}
		return total, worst
	}
	least, lead := faults(l.rising(sh.rows), math.MaxInt)
	if least == 0 {
		return
	}
	var best []int32
	for order := range sh.orders(where, columns, lead) {
		if weight, _ := faults(order, least); weight < least {
			if best, least = slices.Clone(order), weight; least == 0 {
				break
			}
		}
	}
	if best != nil {
		arguments := make([]Slot, 0, len(sh.arguments))
		for _, row := range best {
			arguments = append(arguments, sh.row(int(row))...)
		}
		sh.arguments = arguments
	}
}

// orders yields the rows grouped by the arrays that they use and sorted by the
// lead column, and then the same with interleaved series taken apart.
func (sh *shape) orders(where locator, columns []int, lead int) iter.Seq[[]int32] {
	const mostSeries = 6
	return func(yield func([]int32) bool) {
		// A key ends with its row, at the expense of some bits of the hash of its arrays.
		keys, rowBits := make([]uint64, sh.rows), bits.Len(uint(sh.rows))
		for row := range keys {
			var arrays uint32
			for _, column := range columns {
				arrays = mix(arrays, uint32(where(sh.at(row, column)).array))
			}
			keys[row] = (uint64(arrays)<<32|uint64(uint32(where(sh.at(row, lead)).position)+1<<31))<<rowBits | uint64(row)
		}
		slices.Sort(keys)
		order := make([]int32, 0, sh.rows)
		for series := 1; series <= mostSeries; series++ {
			order = order[:0]
			for first := range series {
				for row := first; row < sh.rows; row += series {
					order = append(order, int32(keys[row]&(1<<rowBits-1)))
				}
			}
			if !yield(order) {
				return
			}
		}
	}
}
