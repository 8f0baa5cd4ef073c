package program

// layout puts variables into arrays, which will have adjacent slots.
type layout struct {
	variables *variables
	places    []place // by variable
	arrays    []array // the first is unused, and the second holds the state
	holes     map[place]bool
	counting  []int32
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
	l := &layout{variables: vs, places: make([]place, vs.count()), holes: map[place]bool{}}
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
				l.sortRows(sh, l.expected)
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
