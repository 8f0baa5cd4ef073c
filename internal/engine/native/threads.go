package native

import "slices"

// Threads share out rows in multiples of this, a whole number of vectors.
const rowGrain = 8

// sharedTable is the job of running a long table in equal parts.
type sharedTable struct {
	machine *Machine
	table   *longTable
	rows    int // of a part
}

func (c *Code) hasIndependentLongTable() bool {
	return slices.ContainsFunc(c.services, func(s service) bool { return s.table != nil && s.table.independent })
}

func (m *Machine) runTable(t *longTable) {
	threads := 1
	if t.independent {
		threads = min(m.crew.Size(), 1+t.rows/max(longWork/t.work, 1))
	}
	rows := (t.rows + threads*rowGrain - 1) / (threads * rowGrain) * rowGrain
	m.shared.table, m.shared.rows = t, rows
	m.crew.Run(&m.shared, (t.rows+rows-1)/rows)
}

// Do runs one part, a stretch at a time.
func (s *sharedTable) Do(part, worker int) {
	f, end := &s.machine.frames[worker], min((part+1)*s.rows, s.table.rows)
	for first := part * s.rows; first < end; first += s.table.stretch {
		*f.cell(firstRowCell), *f.cell(rowCountCell) = int64(first), int64(min(s.table.stretch, end-first))
		s.machine.run(f, s.table.entry)
	}
}
