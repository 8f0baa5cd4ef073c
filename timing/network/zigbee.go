package network

import (
	"time"

	"mbs/timing"
)

// ZigBee is 802.15.4 with unslotted CSMA/CA. A node waits from 0 to 2^BE - 1 units of 320 µs, and then sends if the medium
// is idle. BE starts at 3 and grows to 5 each time that the medium is busy, and the fifth time loses the frame.
// Sensing and acknowledgements take no time, and AckTimeout is 864 µs by default. At 2.4 GHz the rate is 250e3.
type ZigBee struct{ Radio }

const zigBeeUnit = 320 * time.Microsecond

type zigBeeNodes []zigBeeNode

type zigBeeNode struct {
	sender
	refusals         int           // times that this attempt found the medium busy
	busySince        time.Duration // if it is busy
	backoff, timeout *timing.Alarm
}

func (p ZigBee) build(c *core) (medium, error) {
	if err := p.complete(c, 4, 864*time.Microsecond); err != nil {
		return nil, err
	}
	m, nodes := newAir(c, p.Radio, true), make(zigBeeNodes, c.Nodes)
	for i := range nodes {
		n := &nodes[i]
		n.antenna, n.backoff, n.timeout = &m.antennas[i], c.world.NewAlarm(n.sense), c.world.NewAlarm(n.timedOut)
		n.access = n
	}
	return nodes, nil
}

func (nodes zigBeeNodes) offer(f *frame) {
	n := &nodes[f.from.index]
	n.queue.push(f)
	n.next()
}

func (n *zigBeeNode) next() {
	if n.advance() {
		n.wait(0)
	}
}

func (n *zigBeeNode) wait(refusals int) {
	n.refusals = refusals
	n.backoff.Set(n.air.world.Now() + zigBeeUnit*time.Duration(n.air.random.IntN(1<<min(3+refusals, 5))))
}

func (n *zigBeeNode) busy() { n.busySince = n.air.world.Now() }
func (n *zigBeeNode) idle() {}

func (n *zigBeeNode) sense() {
	n.air.sweep()
	switch {
	case n.heard == 0 || n.busySince == n.air.world.Now(): // what starts at this instant cannot be sensed yet
		n.transmit(n.current.to, n.current.length, 0, n.air.Rate)
	case n.refusals < 4:
		n.wait(n.refusals + 1)
	default:
		n.retire()
		n.next()
	}
}

func (n *zigBeeNode) transmitted() {
	if n.deliver() || n.current.to == Broadcast {
		n.retire()
		n.next()
	} else {
		n.timeout.Set(n.air.world.Now() + n.air.AckTimeout)
	}
}

func (n *zigBeeNode) timedOut() {
	if n.retry() {
		n.wait(0)
	} else {
		n.next()
	}
}
