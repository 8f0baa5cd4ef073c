package network

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"mbs/timing"
)

// TDMA divides time into a cycle of equal slots. A node sends at any bit of its own slots, and a frame that outlasts one
// goes on in the node's next.
type TDMA struct {
	// SlotBits is the length of a slot.
	SlotBits int
	// Slots holds the number of each slot's owner, or 0 for nobody. The default is one slot for each node, in order.
	Slots []int
}

// timetable is a cycle of slots, which counts time in bits.
type timetable struct {
	*core
	slot, cycle int64
	whole       bool // a slot holds one frame, from its start
	owners      []slotOwner
}

type slotOwner struct {
	*station
	table   *timetable
	starts  []int64 // of its slots, within the cycle
	queue   queue
	current *frame
	left    int64 // bits of current
	from    int64 // the piece under way or awaited is from this tick
	free    int64 // to this one, before which nothing else can start
	onAir   bool
	began   time.Duration
	alarm   *timing.Alarm
}

func (p TDMA) build(c *core) (medium, error) {
	return newTimetable(c, "TDMA.Slots", p.SlotBits, p.Slots)
}

func newTimetable(c *core, field string, slotBits int, slots []int) (*timetable, error) {
	if slotBits < 1 || slotBits > mostBits {
		return nil, fmt.Errorf("SlotBits is %d; give the length of a slot, from 1 to %d bits", slotBits, mostBits)
	}
	if len(slots) == 0 {
		slots = make([]int, c.Nodes)
		for i := range slots {
			slots[i] = i + 1
		}
	}
	if err := c.checkOwners(field, slots); err != nil {
		return nil, err
	}
	t := &timetable{core: c, slot: int64(slotBits), cycle: int64(slotBits) * int64(len(slots)), owners: make([]slotOwner, c.Nodes)}
	for i := range t.owners {
		o := &t.owners[i]
		o.station, o.table, o.alarm = &c.stations[i], t, c.world.NewAlarm(o.expire)
	}
	for k, number := range slots {
		if number != 0 {
			t.owners[number-1].starts = append(t.owners[number-1].starts, int64(k)*t.slot)
		}
	}
	return t, nil
}

func (c *core) checkOwners(field string, slots []int) error {
	for k, number := range slots {
		if err := c.checkNumber(number); number != 0 && err != nil {
			return fmt.Errorf("%s[%d]: %w, and 0 is nobody", field, k, err)
		}
	}
	return nil
}

func (t *timetable) admit(from *station, e envelope) error {
	if len(t.owners[from.index].starts) == 0 {
		return errors.New("the node owns no slot; add its number to the cycle")
	}
	if t.whole && t.padded(e.bits) > t.slot {
		return fmt.Errorf("it has %d bits, and a static slot %d; shorten it, or raise SlotBits", t.padded(e.bits), t.slot)
	}
	return e.noSlot()
}

func (t *timetable) offer(f *frame) {
	o := &t.owners[f.from.index]
	if o.queue.push(f); !o.alarm.Pending() {
		o.await()
	}
}

// await sets the alarm for the next tick at which the node may send.
func (o *slotOwner) await() {
	t := o.table
	tick := max(o.free, nextBit(t.world.Now(), t.Rate))
	base, earliest := tick-tick%t.cycle, tick%t.cycle
	if !t.whole {
		earliest -= t.slot - 1 // a slot under way will do
	}
	k, _ := slices.BinarySearch(o.starts, earliest)
	if k == len(o.starts) {
		base, k = base+t.cycle, 0
	}
	o.from, o.free = max(tick, base+o.starts[k]), base+o.starts[k]+t.slot
	o.alarm.Set(bitTime(o.from, t.Rate))
}

func (o *slotOwner) expire() {
	t := o.table
	if o.onAir = !o.onAir; o.onAir {
		if o.current == nil {
			o.current = o.queue.pop()
			o.left = o.current.length
		}
		piece := min(o.left, o.free-o.from)
		if o.left -= piece; !t.whole {
			o.free = o.from + piece
		}
		o.began = t.world.Now()
		o.begin()
		o.alarm.Set(bitTime(o.from+piece, t.Rate))
		return
	}
	if o.left == 0 {
		t.finish(o.current)
		o.current = nil
	}
	if o.end(o.began); o.current != nil || len(o.queue) > 0 {
		o.await()
	}
}
