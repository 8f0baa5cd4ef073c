package native

import (
	"cmp"
	"slices"

	"mbs/internal/engine/flow"
	"mbs/internal/engine/isa"
)

// pointer is a register that moves by step bytes a row.
type pointer struct {
	into         isa.Space
	offset, step int32
}

// place gives each location an address. The most used strides get a pointer
// each. Other tracks become columns of a list of byte shifts, which the last pointer walks.
func (c *compiler) place(k *kernel) {
	tracks := c.placeTracks(k)
	k.places = slices.Grow(c.allocator.places[:0], len(k.Locations))
	for _, location := range k.Locations {
		place := c.slot(location.Start)
		if location.Track != flow.Fixed {
			offset := place.Offset
			place = tracks[location.Track]
			place.Offset += offset
		}
		k.places = append(k.places, place)
	}
	c.allocator.places = k.places
}

// placeTracks returns, for each track, the place of a location that starts at slot 0.
func (c *compiler) placeTracks(k *kernel) []isa.Place {
	type usage struct {
		track, count int
		start        int32 // of some location on it
	}
	usages := make([]usage, len(k.Tracks))
	for _, location := range k.Locations {
		if t := location.Track; t != flow.Fixed {
			usages[t] = usage{int(t), usages[t].count + 1, c.slot(location.Start).Offset}
		}
	}
	slices.SortStableFunc(usages, func(a, b usage) int { return cmp.Compare(b.count, a.count) })

	places := make([]isa.Place, len(k.Tracks))
	var listed []int
	for _, u := range usages {
		track := k.Tracks[u.track]
		if track.Slots != nil || len(k.pointers) == c.traits.Pointers-1 {
			listed = append(listed, u.track)
			continue
		}
		p := pointer{isa.Slots, u.start, int32(track.Stride) * c.slotBytes()}
		places[u.track] = isa.Place{Space: isa.Pointed, Pointer: uint8(len(k.pointers)), Offset: -u.start, Step: p.step}
		k.pointers = append(k.pointers, p)
	}
	if len(listed) == 0 {
		return places
	}
	offset, shifts := c.constants.Integers(k.Rows * len(listed))
	p := pointer{isa.Pool, offset, int32(4 * len(listed))}
	for column, track := range listed {
		places[track] = isa.Place{Space: isa.Listed, Pointer: uint8(len(k.pointers)), Entry: int32(4 * column), Step: p.step}
		for row := range k.Rows {
			shifts[row*len(listed)+column] = int32(k.Tracks[track].Shift(row)) * c.slotBytes()
		}
	}
	k.pointers = append(k.pointers, p)
	return places
}

// point sets the pointers for the first row of the table, or of the stretch that the frame names.
func (c *compiler) point(k *kernel, stretch bool) {
	for i, p := range k.pointers {
		c.Point(i, p.into, p.offset)
		if stretch {
			c.AdvanceByCell(i, firstRowCell, p.step)
		}
	}
}

// acrossRows returns the place of a vector that holds a location in successive rows.
func acrossRows(p isa.Place) isa.Place {
	switch {
	case p.Space == isa.Slots:
		p.Spread = isa.Repeated
	case p.Space == isa.Listed || p.Step != 8:
		p.Spread = isa.Scattered
	}
	return p
}
