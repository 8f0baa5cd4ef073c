package network

import (
	"fmt"
	"time"

	"mbs/timing"
)

// FlexRay is a cycle of static slots, then minislots, then idle time.
//
// A frame with Slot 0 goes at the start of its sender's next static slot, which it must fit. A frame with Slot k belongs to
// Dynamic[k-1]. The dynamic slots take their turns in order: an unused one lasts one minislot, and a used one as many as
// its frame needs. A frame starts only if it fits in what is left of the segment.
type FlexRay struct {
	// SlotBits is the length of a static slot.
	SlotBits int
	// Static holds the number of each static slot's owner, or 0 for nobody. The default is one slot for each node.
	Static []int
	// Dynamic holds the owner of each dynamic slot.
	Dynamic []int
	// Minislots and MinislotBits give the length of the dynamic segment.
	Minislots, MinislotBits int
	// IdleBits is the network idle time, which ends the cycle.
	IdleBits int
}

// flexRay computes the next dynamic frame's turn from the last one's, so unused slots cost no events.
type flexRay struct {
	*timetable
	offset, minislot, minislots int64 // the dynamic segment starts offset bits into the cycle
	dynamic                     []int
	queues                      []queue
	after, next                 turn // the turn after the last frame, and the one that the alarm is for
	current                     *frame
	began                       time.Duration
	alarm                       *timing.Alarm
}

// turn is the start of a dynamic slot. All three count from 0.
type turn struct {
	cycle, minislot int64
	slot            int
}

func (p FlexRay) build(c *core) (medium, error) {
	t, err := newTimetable(c, "FlexRay.Static", p.SlotBits, p.Static)
	if err != nil {
		return nil, err
	}
	switch {
	case min(p.Minislots, p.MinislotBits, p.IdleBits) < 0 || max(p.Minislots, p.MinislotBits, p.IdleBits) > mostBits:
		return nil, fmt.Errorf("FlexRay's Minislots, MinislotBits and IdleBits are %d, %d and %d; each must be from 0 to %d",
			p.Minislots, p.MinislotBits, p.IdleBits, mostBits)
	case p.Minislots > 0 && p.MinislotBits == 0:
		return nil, fmt.Errorf("FlexRay has %d Minislots of no length; set MinislotBits", p.Minislots)
	case len(p.Dynamic) > p.Minislots:
		return nil, fmt.Errorf("FlexRay has %d Dynamic slots and %d Minislots; each slot needs at least one", len(p.Dynamic), p.Minislots)
	}
	if err := c.checkOwners("FlexRay.Dynamic", p.Dynamic); err != nil {
		return nil, err
	}
	x := &flexRay{timetable: t, offset: t.cycle, minislot: int64(p.MinislotBits), minislots: int64(p.Minislots),
		dynamic: append([]int(nil), p.Dynamic...), queues: make([]queue, len(p.Dynamic))}
	x.alarm = c.world.NewAlarm(x.expire)
	t.whole = true
	t.cycle += x.minislots*x.minislot + int64(p.IdleBits)
	return x, nil
}

// need returns how many minislots a length takes.
func (x *flexRay) need(length int64) int64 { return (length + x.minislot - 1) / x.minislot }

func (x *flexRay) admit(from *station, e envelope) error {
	switch {
	case e.slot == 0:
		return x.timetable.admit(from, e)
	case e.slot < 0 || e.slot > len(x.dynamic):
		return fmt.Errorf("its Slot is %d, and FlexRay.Dynamic has %d; count from 1, or give 0 for a static slot", e.slot, len(x.dynamic))
	case x.dynamic[e.slot-1] != from.number():
		return fmt.Errorf("dynamic slot %d is not the node's; FlexRay.Dynamic gives it to number %d", e.slot, x.dynamic[e.slot-1])
	}
	if need, most := x.need(x.padded(e.bits)), x.minislots-int64(e.slot-1); need > most {
		return fmt.Errorf("it needs %d minislots, and dynamic slot %d never has more than %d; shorten it, or add Minislots", need, e.slot, most)
	}
	return nil
}

func (x *flexRay) offer(f *frame) {
	if f.slot == 0 {
		x.timetable.offer(f)
		return
	}
	if x.queues[f.slot-1].push(f); x.current == nil {
		x.await()
	}
}

func (x *flexRay) tick(t turn) int64 { return t.cycle*x.cycle + x.offset + t.minislot*x.minislot }

// await sets the alarm for the first turn that a waiting frame can use.
func (x *flexRay) await() {
	now, found := nextBit(x.world.Now(), x.Rate), false
	for slot, q := range x.queues {
		if len(q) == 0 {
			continue
		}
		t := turn{x.after.cycle, x.after.minislot + int64(slot-x.after.slot), slot}
		if slot < x.after.slot || x.tick(t) < now || t.minislot+x.need(q[0].length) > x.minislots {
			t = turn{max(x.after.cycle+1, now/x.cycle), int64(slot), slot}
			if x.tick(t) < now {
				t.cycle++
			}
		}
		if !found || x.tick(t) < x.tick(x.next) {
			x.next, found = t, true
		}
	}
	if found {
		x.alarm.Set(bitTime(x.tick(x.next), x.Rate))
	}
}

func (x *flexRay) expire() {
	if f := x.current; f != nil {
		sender := f.from
		x.finish(f)
		sender.end(x.began)
		x.current = nil
		x.await()
		return
	}
	f := x.queues[x.next.slot].pop()
	x.current, x.began = f, x.world.Now()
	x.after = turn{x.next.cycle, x.next.minislot + x.need(f.length), x.next.slot + 1}
	f.from.begin()
	x.alarm.Set(bitTime(x.tick(x.next)+f.length, x.Rate))
}
