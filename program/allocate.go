package program

const nowhere Slot = -1

// allocate returns the slot of each variable, and the size of the memory.
func allocate(vs *variables, leading []Slot, routines []*routine) (slots []Slot, size int) {
	used := newSet(len(vs.all))
	for _, r := range routines {
		for s := range statements(r.body) {
			for _, op := range s.ops {
				if op.Kind == Load || op.Kind == Store {
					used.add(op.A)
				}
			}
			if s.verb == repeating || s.verb == branching {
				used.add(int32(s.flag))
			}
			for _, r := range []Range{s.reads, s.writes} {
				for i := range r.Len {
					used.add(int32(r.Start) + int32(i))
				}
			}
		}
	}
	slots = make([]Slot, len(vs.all))
	for n := range slots {
		slots[n] = nowhere
	}
	for s, n := range leading {
		slots[n] = Slot(s)
	}
	size = len(leading)
	for n := range used.members() {
		if slots[n] == nowhere {
			slots[n] = Slot(size)
			size++
		}
	}
	return slots, size
}
