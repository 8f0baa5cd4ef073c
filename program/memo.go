package program

import "mbs/internal/paged"

// memo remembers the values of expressions in the open kernel, each until a
// variable in it is assigned.
type memo struct {
	latest  []int32 // by expression ID: its entry, if that entry agrees
	entries paged.List[entry]
}

// An entry heads a list of the uses of its expression. A use is 4·entry + port,
// plus 1 so that 0 ends a list.
type entry struct {
	id, value int32
	firstUse  int32
	nextUse   [3]int32 // by port
}

const forgotten = -1

func (m *memo) find(id int32) (at int32, found bool) {
	at = m.latest[id]
	return at, at < m.entries.Len() && m.entries.At(at).id == id
}

// remember adds an entry. Its operands are entries too, or negative for numbers.
func (m *memo) remember(id, value int32, operands []int32) int32 {
	at, e := m.entries.Len(), m.entries.Extend()
	e.id, e.value, e.firstUse, m.latest[id] = id, value, 0, at
	for port, operand := range operands {
		if operand >= 0 {
			first := &m.entries.At(operand).firstUse
			e.nextUse[port], *first = *first, 4*at+int32(port)+1
		}
	}
	return at
}

// forget drops an entry and all that use it.
func (m *memo) forget(at int32) {
	if e := m.entries.At(at); e.id != forgotten {
		e.id = forgotten
		for use := e.firstUse; use != 0; use = m.entries.At(use / 4).nextUse[use%4-1] {
			m.forget(use / 4)
		}
	}
}
