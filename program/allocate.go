package program

import (
	"cmp"
	"slices"
)

const nowhere Slot = -1

// moments is a set of instructions. In a long program, neighbours share a bit.
type moments [4]uint64

const momentBits = 64 * len(moments{})

var always = moments{1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1<<64 - 1}

func (m *moments) meets(n *moments) bool {
	return m[0]&n[0]|m[1]&n[1]|m[2]&n[2]|m[3]&n[3] != 0
}

// lifetimes finds when each array is in use: in each routine, from its first
// mention to its last. A variable that is live across an invocation is live
// throughout the invoked routine, so that routines need no common clock.
type lifetimes struct {
	*layout
	now, end int
	spans    map[int32]*[2]int // by array, in the routine at hand
}

// allocate gives the arrays their origins, and returns the size of the memory.
// Arrays of scratch share slots if their lives do not meet.
func allocate(l *layout, routines []*routine) int {
	t := lifetimes{layout: l}
	for _, r := range routines {
		t.end += 2
		for s := range statements(r.body) {
			if t.end++; s.verb == repeating {
				t.end++
			}
		}
	}
	for _, r := range routines {
		t.routine(r)
	}
	var small, large []*array
	for n, v := range l.variables.each {
		if a := &l.arrays[l.places[n].array]; v.role != scratch && a.life != (moments{}) {
			a.life = always
		}
	}
	for i := stateArray + 1; i < len(l.arrays); i++ {
		switch a := &l.arrays[i]; {
		case a.life == moments{}:
		case a.high-a.low < 8*line:
			small = append(small, a)
		default:
			a.pad()
			large = append(large, a)
		}
	}
	l.arrays[stateArray].life = always
	size := pack(small, len(l.variables.leading), 1)
	if len(large) > 0 {
		size = pack(large, (size+line-1)/line*line, line)
	}
	return size
}

// line is the number of slots in a line of the cache.
const line = 8

// pad makes position 0 start a line, and the lines odd in number, so that
// the columns of a table do not all fall into one set of the cache.
func (a *array) pad() {
	a.low &^= line - 1
	a.high = a.low + ((a.high-a.low+line-1)/line|1)*line
}

// pack puts arrays at the first place past start where they fit, the largest
// first and in whole units of slots, and returns the end.
func pack(arrays []*array, start, unit int) int {
	slices.SortStableFunc(arrays, func(a, b *array) int { return cmp.Compare(b.high-b.low, a.high-a.low) })
	type kind struct {
		life moments
		size int
	}
	var busy []moments // by unit
	searched := map[kind]int{}
	for _, a := range arrays {
		k := kind{a.life, int(a.high-a.low) / unit}
		at := searched[k]
		for i := min(at+k.size, len(busy)) - 1; i >= at; i-- {
			if busy[i].meets(&a.life) {
				at = i + 1
				i = min(at+k.size, len(busy))
			}
		}
		searched[k] = at + k.size
		busy = append(busy, make([]moments, max(0, at+k.size-len(busy)))...)
		for i := at; i < at+k.size; i++ {
			set(busy[i][:]).include(a.life[:])
		}
		a.origin = Slot(start+at*unit) - Slot(a.low)
	}
	return start + len(busy)*unit
}

func (t *lifetimes) routine(r *routine) {
	t.spans = map[int32]*[2]int{}
	if !r.entry {
		t.touchAll(r.in)
	}
	t.now++
	t.block(r.body)
	if !r.entry {
		t.touchAll(r.out)
	}
	t.now++
	bit := func(moment int) int32 { return int32(int64(moment) * int64(momentBits) / int64(t.end)) }
	for a, span := range t.spans {
		for b, last := bit(span[0]), bit(span[1]); b <= last; b++ {
			set(t.arrays[a].life[:]).add(b)
		}
	}
}

func (t *lifetimes) block(body []*statement) {
	for _, s := range body {
		t.touchAll(s.head)
		t.touchOperands(s)
		t.now++
		t.block(s.body)
		if s.verb == repeating {
			t.touchAll(s.head)
			t.touch(s.flag)
			t.now++
		}
	}
}

func (t *lifetimes) touchOperands(s *statement) {
	if s.verb == branching {
		t.touch(s.flag)
	}
	for _, r := range []Range{s.reads, s.writes} {
		if r.Len > 0 {
			t.touch(r.Start)
		}
	}
	for _, op := range s.ops {
		if op.Kind == Load || op.Kind == Store {
			t.touch(Slot(op.A))
		}
	}
	if s.table != nil {
		for _, c := range s.table.Columns {
			t.touch(c.At(0))
			for _, n := range c.Slots {
				t.touch(n)
			}
		}
	}
}

func (t *lifetimes) touchAll(live set) {
	latest := int32(-1)
	for n := range live.members() {
		if a := t.places[n].array; a != latest || a == 0 {
			t.touch(n)
			latest = a
		}
	}
}

func (t *lifetimes) touch(n Slot) {
	if t.places[n] == (place{}) {
		t.append(t.newArray(), n)
	}
	a := t.places[n].array
	if t.spans[a] == nil {
		t.spans[a] = &[2]int{t.now}
	}
	t.spans[a][1] = t.now
}

// slots returns the slot of each variable, once the arrays are allocated.
func (l *layout) slots() []Slot {
	slots := make([]Slot, len(l.places))
	for n, p := range l.places {
		slots[n] = nowhere
		if a := &l.arrays[p.array]; a.life != (moments{}) {
			slots[n] = a.origin + Slot(p.position)
		}
	}
	return slots
}
