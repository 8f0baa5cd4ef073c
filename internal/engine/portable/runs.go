package portable

import (
	"cmp"
	"slices"
)

// access holds the last levels at which a cell was read and written.
type access struct{ read, written int }

// group sorts steps into runs of one action. Each step takes the lowest level
// above those it depends on, and within a level any order will do. In a table,
// all slots count as one cell, as columns may be any of them.
func (t *translator) group(steps []step, table bool) (runs [][]step) {
	for len(t.accesses) <= int(t.slots+t.temporaries) {
		t.accesses = append(t.accesses, access{})
	}
	of := func(cell int32) *access {
		if table && cell < t.slots {
			cell = 0
		}
		return &t.accesses[cell]
	}
	type entry struct {
		step
		level, index int
	}
	entries, floor := make([]entry, len(steps)), t.levels
	for i, s := range steps {
		cells, count := s.reads()
		if s.action == loadColumn {
			cells[0], count = 0, 1
		}
		read := slices.DeleteFunc(cells[:count], func(cell int32) bool { return cell < 0 }) // constants
		to := of(s.to)
		level := max(floor, to.read, to.written) + 1
		for _, cell := range read {
			level = max(level, of(cell).written+1)
		}
		for _, cell := range read {
			of(cell).read = max(of(cell).read, level)
		}
		to.written, t.levels = level, max(t.levels, level)
		entries[i] = entry{s, level, i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(a.level-b.level, int(a.action)-int(b.action), a.index-b.index)
	})
	start := 0
	for i, e := range entries {
		if steps[i] = e.step; i+1 == len(entries) || entries[i+1].action != e.action {
			runs, start = append(runs, steps[start:i+1]), i+1
		}
	}
	return runs
}
