package network

import (
	"fmt"

	"mbs/timing"
)

// Switched is Ethernet through one switch, with a full-duplex link to each node. The switch stores a whole frame and then
// forwards it, first in, first out at each output. A frame holds memory from its last bit in to its last bit out.
// A broadcast needs room for all its outputs, and [Options].Loss applies to each.
type Switched struct {
	// MemoryBits is the switch's memory. The default is 2^23, which is 1 MiB.
	MemoryBits int
	// Split divides the memory evenly among the outputs. Otherwise they share it, and a broadcast is stored once.
	Split bool
	// Retransmit has a frame that finds no room sent again at once. Otherwise it is lost.
	Retransmit bool
}

type exchange struct {
	*core
	Switched
	room, used int64 // room is for each output if the memory is split
	uplinks    []uplink
	outputs    []output
}

type output struct {
	queue   fifo[*frame] // behind current
	current *frame
	used    int64
	pace    pace
	alarm   *timing.Alarm
}

func (p Switched) build(c *core) (medium, error) {
	if p.MemoryBits < 0 {
		return nil, fmt.Errorf("the switch's MemoryBits is %d; give a size, or 0 for 1 MiB", p.MemoryBits)
	}
	if p.MemoryBits == 0 {
		p.MemoryBits = 1 << 23
	}
	x := &exchange{core: c, Switched: p, room: int64(p.MemoryBits), uplinks: make([]uplink, c.Nodes), outputs: make([]output, c.Nodes)}
	if p.Split {
		x.room /= int64(c.Nodes)
	}
	for i := range x.uplinks {
		x.uplinks[i].init(&c.stations[i], c.Rate, x.store)
		x.outputs[i].alarm = c.world.NewAlarm(func() { x.complete(i) })
	}
	return x, nil
}

func (x *exchange) admit(_ *station, e envelope) error {
	if x.padded(e.bits) > x.room {
		return fmt.Errorf("it has %d bits, and the switch has room for %d; raise MemoryBits", x.padded(e.bits), x.room)
	}
	return e.noSlot()
}

func (x *exchange) offer(f *frame) { x.uplinks[f.from.index].offer(f) }

// store takes in a frame whose last bit has reached the switch.
func (x *exchange) store(f *frame) bool {
	first, end := f.to-1, f.to
	if f.to == Broadcast {
		first, end = 0, x.Nodes
	}
	fits := x.Split || x.used+f.length <= x.room
	for i := first; i < end && fits && x.Split; i++ {
		fits = i == f.from.index || x.outputs[i].used+f.length <= x.room
	}
	if !fits && x.Retransmit {
		return false
	}
	f.from.done()
	if !fits {
		x.release(f)
		return true
	}
	x.used += f.length
	for i := first; i < end; i++ {
		if o := &x.outputs[i]; i != f.from.index {
			f.copies++
			o.used += f.length
			o.queue.push(f)
			x.forward(o)
		}
	}
	return true
}

func (x *exchange) forward(o *output) {
	if o.current == nil && o.queue.count > 0 {
		o.current = o.queue.pop()
		o.alarm.Set(o.pace.send(x.world.Now(), o.current.length, x.Rate))
	}
}

func (x *exchange) complete(i int) {
	o := &x.outputs[i]
	f := o.current
	o.current, o.used = nil, o.used-f.length
	if !x.unlucky() {
		x.arrive(f, &x.stations[i])
	}
	if f.copies--; f.copies == 0 {
		x.used -= f.length
		x.release(f)
	}
	x.forward(o)
}
