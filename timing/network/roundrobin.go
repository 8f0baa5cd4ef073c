package network

import (
	"errors"
	"math/bits"
	"time"

	"mbs/timing"
)

// RoundRobin is a token bus. The token is at node 1 at time zero and goes round in ascending order. Its holder may send
// one frame, and each pass takes as long as Options.MinBits.
type RoundRobin struct{}

// tokenBus computes where the token is, so an idle bus costs no events.
type tokenBus struct {
	*core
	queues  []queue
	waiting []uint64 // a bit for each node whose queue is not empty
	holder  int      // the node that the token reaches, or reached, at tick
	tick    int64
	next    int // the node that the alarm is for, at nextTick
	nextAt  int64
	current *frame
	began   time.Duration
	alarm   *timing.Alarm
}

func (RoundRobin) build(c *core) (medium, error) {
	if c.MinBits == 0 {
		return nil, errors.New("MinBits is 0, but RoundRobin takes it for the token's length; try 64")
	}
	b := &tokenBus{core: c, queues: make([]queue, c.Nodes), waiting: make([]uint64, (c.Nodes+63)/64)}
	b.alarm = c.world.NewAlarm(b.expire)
	return b, nil
}

func (b *tokenBus) offer(f *frame) {
	i := f.from.index
	b.queues[i].push(f)
	b.waiting[i/64] |= 1 << (i % 64)
	if b.current == nil {
		b.await(i)
	}
}

// await sets the alarm for the token's next visit to a node, unless another node's turn comes first.
func (b *tokenBus) await(i int) {
	pass := int64(b.MinBits)
	at, round := b.tick+int64((i-b.holder+b.Nodes)%b.Nodes)*pass, int64(b.Nodes)*pass
	if late := nextBit(b.world.Now(), b.Rate) - at; late > 0 {
		at += (late + round - 1) / round * round
	}
	if !b.alarm.Pending() || at < b.nextAt {
		b.next, b.nextAt = i, at
		b.alarm.Set(bitTime(at, b.Rate))
	}
}

func (b *tokenBus) expire() {
	if f := b.current; f != nil {
		sender := f.from
		b.finish(f)
		sender.end(b.began)
		b.current = nil
		if i := b.firstWaiting(); i >= 0 {
			b.await(i)
		}
		return
	}
	i := b.next
	b.current, b.began = b.queues[i].pop(), b.world.Now()
	if len(b.queues[i]) == 0 {
		b.waiting[i/64] &^= 1 << (i % 64)
	}
	b.current.from.begin()
	end := b.nextAt + b.current.length
	b.holder, b.tick = (i+1)%b.Nodes, end+int64(b.MinBits)
	b.alarm.Set(bitTime(end, b.Rate))
}

// firstWaiting returns the first node from the holder on that has a frame, or -1.
func (b *tokenBus) firstWaiting() int {
	mask := ^uint64(0) << (b.holder % 64)
	for k := range len(b.waiting) + 1 {
		word := (b.holder/64 + k) % len(b.waiting)
		if set := b.waiting[word] & mask; set != 0 {
			return 64*word + bits.TrailingZeros64(set)
		}
		mask = ^uint64(0)
	}
	return -1
}
