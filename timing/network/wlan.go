package network

import (
	"time"

	"mbs/timing"
)

// WLAN is 802.11b/g as simplified in TrueTime. A node sends after the medium has been idle for 50 µs. If it finds it busy,
// it also waits from 0 to 31 slots of 20 µs, which pass only while the medium is idle. The nth retry waits from 0 to
// min(2^(n+4), 1024) - 1 slots. Acknowledgements take no time and never fail, and AckTimeout is 40 µs by default.
// [DCF] is closer to the standard.
type WLAN struct{ Radio }

const (
	wlanSlot   = 20 * time.Microsecond
	wlanDIFS   = 50 * time.Microsecond
	wlanWindow = 32
	wlanWidest = 1024
)

// countdown is a backoff, whose slots pass only once the medium has been idle for a while.
type countdown struct {
	alarm   *timing.Alarm
	slot    time.Duration
	slots   int           // left at from
	from    time.Duration // when the first of them starts, if the alarm is set
	running bool
}

func (c *countdown) resume(from time.Duration) {
	c.from = from
	c.alarm.Set(from + time.Duration(c.slots)*c.slot)
}

// freeze stops the count, and reports whether it did. One that ends at this very instant goes on: its node has not had
// time to sense the other.
func (c *countdown) freeze(now time.Duration) bool {
	if !c.alarm.Pending() || c.from+time.Duration(c.slots)*c.slot == now {
		return false
	}
	c.alarm.Cancel()
	c.slots -= int(max(0, now-c.from) / c.slot)
	return true
}

type wlanNodes []wlanNode

type wlanNode struct {
	sender
	countdown countdown
	drawn     bool // the countdown has a random number of slots
	timeout   *timing.Alarm
}

func (p WLAN) build(c *core) (medium, error) {
	if err := p.complete(c, 7, 40*time.Microsecond); err != nil {
		return nil, err
	}
	m, nodes := newAir(c, p.Radio, true), make(wlanNodes, c.Nodes)
	for i := range nodes {
		n := &nodes[i]
		n.antenna, n.timeout = &m.antennas[i], c.world.NewAlarm(n.timedOut)
		n.access, n.countdown = n, countdown{alarm: c.world.NewAlarm(n.start), slot: wlanSlot}
	}
	return nodes, nil
}

func (nodes wlanNodes) offer(f *frame) {
	n := &nodes[f.from.index]
	n.queue.push(f)
	n.next()
}

func (n *wlanNode) next() {
	if n.advance() {
		n.contend()
	}
}

func (n *wlanNode) contend() {
	n.countdown.running, n.countdown.slots, n.drawn = true, 0, false
	if n.heard > 0 || n.failed > 0 {
		n.draw()
	}
	if n.heard == 0 {
		n.idle()
	}
}

func (n *wlanNode) draw() {
	n.countdown.slots, n.drawn = n.air.random.IntN(min(wlanWindow<<min(max(n.failed-1, 0), 10), wlanWidest)), true
}

func (n *wlanNode) busy() {
	if n.countdown.freeze(n.air.world.Now()) && !n.drawn {
		n.draw()
	}
}

func (n *wlanNode) idle() {
	if n.countdown.running && !n.countdown.alarm.Pending() {
		n.countdown.resume(n.air.world.Now() + wlanDIFS)
	}
}

func (n *wlanNode) start() {
	n.countdown.running = false
	n.transmit(n.current.to, n.current.length, 0, n.air.Rate)
}

func (n *wlanNode) transmitted() {
	if n.deliver() || n.current.to == Broadcast {
		n.retire()
		n.next()
	} else {
		n.timeout.Set(n.air.world.Now() + n.air.AckTimeout)
	}
}

func (n *wlanNode) timedOut() {
	if n.retry() {
		n.contend()
	} else {
		n.next()
	}
}
