package network

import (
	"errors"
	"fmt"
	"time"

	"mbs/timing"
)

// FDMA gives each sender a band of its own.
type FDMA struct {
	// Shares holds each node's part of Options.Rate. They sum to at most 1. The default is equal parts.
	Shares []float64
}

type bands []uplink

func (p FDMA) build(c *core) (medium, error) {
	if len(p.Shares) != 0 && len(p.Shares) != c.Nodes {
		return nil, fmt.Errorf("FDMA has %d Shares for %d nodes; give one each, with 0 for a node that only listens", len(p.Shares), c.Nodes)
	}
	b, sum := make(bands, c.Nodes), 0.0
	for i := range b {
		rate := c.Rate / float64(c.Nodes)
		if len(p.Shares) != 0 {
			if !(p.Shares[i] >= 0) {
				return nil, fmt.Errorf("FDMA gives %q a share of %v; it must be from 0 to 1", c.stations[i].name, p.Shares[i])
			}
			rate, sum = c.Rate*p.Shares[i], sum+p.Shares[i]
		}
		b[i].init(&c.stations[i], rate, func(f *frame) bool { c.finish(f); return true })
	}
	if sum > 1+1e-9 {
		return nil, fmt.Errorf("the Shares of FDMA sum to %v; scale them to at most 1", sum)
	}
	return b, nil
}

func (b bands) admit(from *station, e envelope) error {
	if b[from.index].rate == 0 {
		return errors.New("the node has no band; give it a part in FDMA.Shares")
	}
	return e.noSlot()
}

func (b bands) offer(f *frame) { b[f.from.index].offer(f) }

// uplink is a wire that one node has to itself.
type uplink struct {
	*station
	rate    float64
	queue   queue
	current *frame
	began   time.Duration
	pace    pace
	alarm   *timing.Alarm
	take    func(*frame) bool // the far end; false asks for the frame again
}

func (u *uplink) init(s *station, rate float64, take func(*frame) bool) {
	u.station, u.rate, u.take, u.alarm = s, rate, take, s.core.world.NewAlarm(u.complete)
}

func (u *uplink) offer(f *frame) {
	if u.current == nil {
		u.start(f)
	} else {
		u.queue.push(f)
	}
}

func (u *uplink) start(f *frame) {
	if u.current = f; f != nil {
		u.began = u.core.world.Now()
		u.begin()
		u.alarm.Set(u.pace.send(u.began, f.length, u.rate))
	}
}

func (u *uplink) complete() {
	taken := u.take(u.current)
	u.end(u.began)
	if taken {
		u.start(u.queue.pop())
	} else {
		u.stats.Retries++
		u.start(u.current)
	}
}
