package flow

import (
	"slices"

	"mbs/program"
)

// locator finds the locations of a kernel, and how they overlap.
type locator struct {
	block *Block
	// bySlot[s] is the Fixed location of slot s, if that location agrees.
	bySlot   []int32
	byColumn []int32
	byPath   map[path]int32
	tracks   map[trackKey][]int32
	visits   []visit // by slot
	visit    int
}

type path struct {
	start program.Slot
	track int32
}

type trackKey struct {
	stride program.Slot
	hash   uint64 // of a list
}

// visit records that a location stores a slot in the row at hand.
type visit struct {
	number   int
	location int32
}

// fixed returns the location of a slot.
func (l *locator) fixed(slot program.Slot) int32 {
	at := l.bySlot[slot]
	if known := l.block.Locations; int(at) >= len(known) || known[at].Start != slot || known[at].Track != Fixed {
		at = l.newLocation(slot, Fixed)
		l.bySlot[slot] = at
	}
	return at
}

func (l *locator) newLocation(start program.Slot, track int32) int32 {
	l.block.Locations = append(l.block.Locations, Location{Start: start, Track: track, Initial: None})
	return int32(len(l.block.Locations) - 1)
}

// of returns the location that a load or store accesses.
func (l *locator) of(op program.Op) int32 {
	if op.Kind == program.Load || op.Kind == program.Store {
		return l.fixed(program.Slot(op.A))
	}
	return l.byColumn[op.A]
}

// survey finds all the locations of a kernel that has a table.
func (l *locator) survey(k *program.Kernel) {
	l.byPath, l.tracks = map[path]int32{}, map[trackKey][]int32{}
	l.byColumn = l.byColumn[:0]
	for _, column := range k.Table.Columns {
		l.byColumn = append(l.byColumn, l.column(column))
	}
	for _, op := range k.Ops {
		if op.Kind == program.Compute || op.Kind == program.Constant {
			continue
		}
		if at := l.of(op); op.Kind == program.Store || op.Kind == program.StoreColumn {
			l.block.Locations[at].Stored = true
		}
	}
	if len(l.block.Tracks) > 0 {
		l.findShared()
	}
}

func (l *locator) column(c program.Column) int32 {
	track := Track{Stride: c.Stride}
	if c.Slots != nil {
		track = trackOf(c.Slots)
	}
	if l.block.Rows == 1 || track.Slots == nil && track.Stride == 0 {
		return l.fixed(c.At(0))
	}
	p := path{c.At(0), l.number(track)}
	at, known := l.byPath[p]
	if !known {
		at = l.newLocation(p.start, p.track)
		l.byPath[p] = at
	}
	return at
}

// trackOf returns the track of a list, as a stride if it is evenly spaced.
func trackOf(slots []program.Slot) Track {
	var stride program.Slot
	for row := 1; row < len(slots); row++ {
		if stride = slots[row] - slots[row-1]; stride != slots[1]-slots[0] {
			return Track{Slots: slots}
		}
	}
	return Track{Stride: stride}
}

// number returns the index of a track, which parallel columns share.
func (l *locator) number(track Track) int32 {
	key := trackKey{stride: track.Stride}
	for _, slot := range track.Slots {
		key.hash = key.hash*1099511628211 + uint64(slot-track.Slots[0])
	}
	for _, number := range l.tracks[key] {
		other := l.block.Tracks[number].Slots
		if slices.EqualFunc(other, track.Slots, func(a, b program.Slot) bool { return a-other[0] == b-track.Slots[0] }) {
			return number
		}
	}
	number := int32(len(l.block.Tracks))
	l.block.Tracks = append(l.block.Tracks, track)
	l.tracks[key] = append(l.tracks[key], number)
	return number
}

// findShared marks the locations that meet in some row, where one is stored.
func (l *locator) findShared() {
	if l.visits == nil {
		l.visits = make([]visit, len(l.bySlot))
	}
	locations := l.block.Locations
	shifts := make([]program.Slot, 1+len(l.block.Tracks)) // Fixed first
	for row := range l.block.Rows {
		l.visit++
		for i := range l.block.Tracks {
			shifts[1+i] = l.block.Tracks[i].Shift(row)
		}
		for _, stored := range [...]bool{true, false} {
			for i := range locations {
				location := &locations[i]
				if location.Stored != stored {
					continue
				}
				v := &l.visits[location.Start+shifts[1+location.Track]]
				if v.number == l.visit {
					location.Shared, locations[v.location].Shared = true, true
				} else if stored {
					*v = visit{l.visit, int32(i)}
				}
			}
		}
	}
}

// predecessor returns the location that, a row earlier, stores the slot of
// another, if neither is Shared.
func (l *locator) predecessor(at int32) (before int32, found bool) {
	location := l.block.Locations[at]
	before, found = at, true
	if location.Track != Fixed {
		track := l.block.Tracks[location.Track]
		before, found = l.byPath[path{location.Start + track.Stride, location.Track}]
		found = found && track.Slots == nil
	}
	other := l.block.Locations[before]
	return before, found && other.Stored && !other.Shared && !location.Shared
}
