package program

import (
	"cmp"
	"slices"
)

// layout puts variables into arrays, which will have adjacent slots.
type layout struct {
	variables *variables
	places    []place // by variable
	arrays    []array // the first is unused, and the second holds the state
	holes     map[place]bool
}

// place is a position in an array; the zero place is none.
type place struct{ array, position int32 }

type array struct {
	low, high int32 // its positions are low ≤ p < high
	closed    bool  // it cannot grow
	presets   []float64
	life      moments
	origin    Slot // of position 0
}

const stateArray = 1

func newLayout(vs *variables) *layout {
	l := &layout{variables: vs, places: make([]place, len(vs.all)), holes: map[place]bool{}}
	l.arrays = []array{{}, {closed: true}}
	for _, n := range vs.leading {
		l.append(stateArray, n)
	}
	for _, block := range vs.blocks {
		a := l.newArray()
		for i := range Slot(block.Len) {
			l.append(a, block.Start+i)
		}
		l.arrays[a].closed = true
	}
	return l
}

func (l *layout) newArray() int32 {
	l.arrays = append(roomy(l.arrays), array{})
	return int32(len(l.arrays) - 1)
}

func (l *layout) append(a int32, n Slot) {
	l.places[n] = place{a, l.arrays[a].high}
	l.arrays[a].high++
}

// placeOf gives a constant a place of its own, in no array.
func (l *layout) placeOf(argument Slot) place {
	if argument < 0 {
		return place{int32(argument), 0}
	}
	return l.places[argument]
}

// arrange lets shapes place their columns. Those that can use vector instructions choose first.
func (l *layout) arrange(shapes []*shape) {
	for _, ordered := range []bool{false, true} {
		for _, sh := range shapes {
			if sh.ordered == ordered && sh.rows >= fewestRows {
				l.sortRows(sh)
				for column := range sh.width {
					l.placeColumn(sh, column)
				}
			}
		}
	}
}

// placeColumn continues the column's stride over each short stretch of unplaced
// variables, and gives each long one an array.
func (l *layout) placeColumn(sh *shape, column int) {
	if sh.at(sh.rows/3, column) == sh.at(2*sh.rows/3, column) {
		return
	}
	for start, end := 0, 0; start < sh.rows; start = end + 1 {
		for end = start; end < sh.rows && l.placeOf(sh.at(end, column)) == (place{}); {
			end++
		}
		n := end - start
		if n == 0 || l.extend(sh, column, start, n, 1) || l.extend(sh, column, end-1, n, -1) || n < fewestRows {
			continue
		}
		a := l.newArray()
		for row := start; row < end; row++ {
			if v := sh.at(row, column); l.places[v] == (place{}) {
				l.append(a, v)
			}
		}
	}
}

// extend places n variables, from a row on in a direction, in step with the two rows behind.
func (l *layout) extend(sh *shape, column, row, n, direction int) bool {
	if !within(row-2*direction, sh.rows) {
		return false
	}
	p, before := l.placeOf(sh.at(row-direction, column)), l.placeOf(sh.at(row-2*direction, column))
	stride := p.position - before.position
	if p.array <= 0 || p.array != before.array || stride == 0 || int(max(stride, -stride)) > max(32, sh.rows/4)/n {
		return false
	}
	for i := range n {
		p.position += stride
		if !l.claim(p, sh.at(row+i*direction, column)) {
			return false
		}
	}
	return true
}

// claim gives an unplaced variable a place, if that is free.
func (l *layout) claim(p place, n Slot) bool {
	a := &l.arrays[p.array]
	if a.closed || l.places[n] != (place{}) {
		return false
	}
	for ; p.position < a.low; a.low-- {
		l.holes[place{p.array, a.low - 1}] = true
	}
	for ; p.position >= a.high; a.high++ {
		l.holes[place{p.array, a.high}] = true
	}
	if !l.holes[p] {
		return false
	}
	delete(l.holes, p)
	l.places[n] = p
	return true
}

// inStep reports whether three arguments are evenly spaced. Different unplaced variables are not.
func (l *layout) inStep(a, b, c Slot) bool {
	p, q, r := l.placeOf(a), l.placeOf(b), l.placeOf(c)
	return p.array == q.array && q.array == r.array && r.position-q.position == q.position-p.position && (p.array != 0 || a == b && b == c)
}

// breaks counts the rows at which a column changes its stride, if rows are taken in an order.
func (l *layout) breaks(sh *shape, column int, order []int) (n int) {
	for i := 2; i < len(order); i++ {
		if !l.inStep(sh.at(order[i-2], column), sh.at(order[i-1], column), sh.at(order[i], column)) {
			n++
		}
	}
	return n
}

// tolerable is the number of breaks up to which a column is worth splitting a table for.
func (sh *shape) tolerable() int { return 4 + sh.rows/16 }

func rising(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

// sortRows looks for an order of independent rows in which more of the placed columns have a stride.
func (l *layout) sortRows(sh *shape) {
	if sh.ordered {
		return
	}
	var placed []int
	for column := range sh.width {
		a, b := sh.at(sh.rows/2, column), sh.at(sh.rows/2+1, column)
		if l.placeOf(a).array > 0 && l.placeOf(b).array > 0 {
			placed = append(placed, column)
		}
	}
	broken := func(order []int) []int {
		return slices.DeleteFunc(slices.Clone(placed), func(c int) bool { return l.breaks(sh, c, order) <= sh.tolerable() })
	}
	var best []int
	left := broken(rising(sh.rows))
	if len(left) == 0 {
		return
	}
	for order := range l.orders(sh, placed, left[0]) {
		if still := broken(order); len(still) < len(left) {
			if best, left = order, still; len(left) == 0 {
				break
			}
		}
	}
	if best != nil {
		arguments := make([]Slot, 0, len(sh.arguments))
		for _, row := range best {
			arguments = append(arguments, sh.row(row)...)
		}
		sh.arguments = arguments
	}
}

// orders yields the rows grouped by the arrays that they use and sorted by a
// column, and then with interleaved series taken apart.
func (l *layout) orders(sh *shape, placed []int, lead int) func(yield func([]int) bool) {
	const mostSeries = 6
	return func(yield func([]int) bool) {
		keys := make([]uint64, sh.rows)
		for row := range keys {
			var arrays uint32
			for _, column := range placed {
				arrays = mix(arrays, uint32(l.placeOf(sh.at(row, column)).array))
			}
			keys[row] = uint64(arrays)<<32 | uint64(uint32(l.placeOf(sh.at(row, lead)).position)+1<<31)
		}
		order := rising(sh.rows)
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), a-b) })
		for series := 2; yield(order) && series <= mostSeries; series++ {
			order = make([]int, 0, sh.rows)
			for first := range series {
				for row := first; row < sh.rows; row += series {
					order = append(order, row)
				}
			}
		}
	}
}
