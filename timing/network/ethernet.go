package network

import (
	"errors"
	"time"

	"mbs/timing"
)

// Ethernet is a bus with CSMA/CD. A node starts as soon as the bus is idle, and starts within 1 µs of each other collide.
// After its Kth collision in a row a node waits from 0 to 2^min(K, 10) - 1 times the length of Options.MinBits, but at
// least 2 µs, and tries again without limit. Classic Ethernet has 512 for MinBits.
type Ethernet struct{}

type ethernetBus struct {
	*core
	ports     []ethernetPort
	sender    *ethernetPort
	began     time.Duration // the last start on an idle bus
	jammed    bool          // that start ended in a collision
	deferring []*ethernetPort
	turn      []*ethernetPort // the storage that deferring alternates with
	pace      pace
	alarm     *timing.Alarm
}

type ethernetPort struct {
	*station
	queue      queue
	current    *frame
	collisions int
	backoff    *timing.Alarm
}

func (Ethernet) build(c *core) (medium, error) {
	if c.MinBits == 0 {
		return nil, errors.New("MinBits is 0, but Ethernet backs off in units of it; the standard has 512")
	}
	if bitTime(int64(c.MinBits)*1023, c.Rate) < 4*contention {
		return nil, errors.New("MinBits is too short at this Rate for Ethernet's backoff to part two nodes; raise it, or use Switched")
	}
	b := &ethernetBus{core: c, ports: make([]ethernetPort, c.Nodes)}
	b.alarm = c.world.NewAlarm(b.complete)
	for i := range b.ports {
		p := &b.ports[i]
		p.station, p.backoff = &c.stations[i], c.world.NewAlarm(func() { b.attempt(p) })
	}
	return b, nil
}

func (b *ethernetBus) offer(f *frame) {
	if p := &b.ports[f.from.index]; p.current == nil {
		p.current = f
		b.attempt(p)
	} else {
		p.queue.push(f)
	}
}

func (b *ethernetBus) attempt(p *ethernetPort) {
	now := b.world.Now()
	switch near := now-b.began < contention; {
	case near && b.sender != nil:
		b.alarm.Cancel()
		b.sender.end(b.began)
		b.backOff(b.sender)
		b.sender, b.jammed = nil, true
		b.backOff(p)
	case near && b.jammed:
		b.backOff(p)
	case b.sender != nil:
		b.deferring = append(b.deferring, p)
	default:
		b.sender, b.began, b.jammed = p, now, false
		p.begin()
		b.alarm.Set(b.pace.send(now, p.current.length, b.Rate))
	}
}

func (b *ethernetBus) backOff(p *ethernetPort) {
	p.collide()
	p.stats.Retries++
	p.collisions = min(p.collisions+1, 10)
	wait := bitTime(b.random.Int64N(1<<p.collisions)*int64(b.MinBits), b.Rate)
	p.backoff.Set(b.world.Now() + max(wait, 2*contention))
}

func (b *ethernetBus) complete() {
	p := b.sender
	b.finish(p.current)
	p.end(b.began)
	b.sender, p.collisions = nil, 0
	if p.current = p.queue.pop(); p.current != nil {
		b.deferring = append(b.deferring, p)
	}
	b.turn, b.deferring = b.deferring, b.turn[:0]
	for _, p := range b.turn {
		b.attempt(p)
	}
}
