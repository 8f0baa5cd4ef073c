package network

import (
	"time"

	"mbs/timing"
)

// contention is how far apart two starts on a bus may be, and still meet.
const contention = time.Microsecond

// CAN is a bus with arbitration. Of the frames that start within 1 µs, the smallest Priority wins, and of equals the one
// sent first. After that a frame is never interrupted. Without Options.ByPriority, only each node's oldest frame competes.
type CAN struct{}

// CANBits returns the most bits that a classic CAN data frame of 0 to 8 bytes takes, with stuffing and the space between
// frames: 55 + 10 bytes, or 80 + 10 bytes with an extended identifier (Davis, Burns, Bril and Lukkien, 2007).
// For other sizes it returns -1, which no network accepts as a length.
func CANBits(bytes int, extended bool) int {
	switch {
	case bytes < 0 || bytes > 8:
		return -1
	case extended:
		return 80 + 10*bytes
	}
	return 55 + 10*bytes
}

type canBus struct {
	*core
	contenders queue
	behind     []fifo[*frame] // by node: the frames after its contender
	competing  []bool
	current    *frame
	opened     time.Duration // when arbitration began
	began      time.Duration
	pace       pace
	before     pace // as it was before the current frame
	alarm      *timing.Alarm
}

func (CAN) build(c *core) (medium, error) {
	b := &canBus{core: c, behind: make([]fifo[*frame], c.Nodes), competing: make([]bool, c.Nodes)}
	b.alarm = c.world.NewAlarm(b.complete)
	return b, nil
}

func (b *canBus) offer(f *frame) {
	f.rank = f.priority
	if i := f.from.index; !b.ByPriority {
		if b.competing[i] {
			b.behind[i].push(f)
			return
		}
		b.competing[i] = true
	}
	switch now, loser := b.world.Now(), b.current; {
	case loser == nil:
		b.opened = now
		b.start(f)
	case now-b.opened < contention && f.before(loser):
		loser.from.end(b.began)
		b.contenders.push(loser)
		b.pace = b.before
		b.start(f)
	default:
		b.contenders.push(f)
	}
}

func (b *canBus) start(f *frame) {
	b.current, b.began, b.before = f, b.world.Now(), b.pace
	f.from.begin()
	b.alarm.Set(b.pace.send(b.began, f.length, b.Rate))
}

func (b *canBus) complete() {
	sender := b.current.from
	b.finish(b.current)
	sender.end(b.began)
	b.current = nil
	if behind := &b.behind[sender.index]; behind.count > 0 {
		b.contenders.push(behind.pop())
	} else {
		b.competing[sender.index] = false
	}
	if f := b.contenders.pop(); f != nil {
		b.opened = b.world.Now()
		b.start(f)
	}
}
