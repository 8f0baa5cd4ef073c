package network

import (
	"cmp"
	"fmt"
	"time"

	"mbs/timing"
)

// DCF is the basic access of 802.11, with the standard's timing. Acknowledgements are transmissions, and can fail.
// A node backs off after every frame, and sends without a backoff only if the medium has been idle for DIFS, which is
// SIFS plus two slots. There is no capture: any other signal that a receiver hears spoils the frame.
// RTS/CTS, EIFS and virtual carrier sense are left out.
//
// The defaults are those of 802.11b with the long preamble. For 802.11g with short slots, set Slot to 9 µs, Window to 16,
// and Preamble to 26 µs, which includes the signal extension. AckTimeout is SIFS + Slot + Preamble by default. It bounds
// the wait for an acknowledgement to begin, and so must exceed SIFS.
type DCF struct {
	Radio
	// Slot is 20 µs, and SIFS 10 µs, by default.
	Slot, SIFS time.Duration
	// Preamble is the time of the physical header before every transmission. The default is 192 µs.
	Preamble time.Duration
	// HeaderBits are added to each frame. The default is 224, for the MAC header and the checksum.
	HeaderBits int
	// AckRate is the rate of the 112 bits of an acknowledgement. The default is Options.Rate.
	AckRate float64
	// A backoff is from 0 to W - 1 slots. W starts at Window and doubles with each failure, up to MaxWindow.
	// The defaults are 32 and 1024.
	Window, MaxWindow int
}

const ackBits = 112

type dcf struct {
	DCF
	difs  time.Duration
	nodes []dcfNode
}

type dcfNode struct {
	sender
	dcf       *dcf
	countdown countdown
	idleSince time.Duration
	engaged   bool     // from the start of a frame to its acknowledgement or timeout
	owed      *dcfNode // the node whose frame this one is to acknowledge
	acking    *dcfNode // and the one that it is acknowledging
	timeout   *timing.Alarm
	reply     *timing.Alarm
}

func (p *DCF) fill(c *core) error {
	p.Slot, p.SIFS, p.Preamble = cmp.Or(p.Slot, wlanSlot), cmp.Or(p.SIFS, 10*time.Microsecond), cmp.Or(p.Preamble, 192*time.Microsecond)
	p.HeaderBits, p.AckRate, p.Window = cmp.Or(p.HeaderBits, 224), cmp.Or(p.AckRate, c.Rate), cmp.Or(p.Window, wlanWindow)
	p.MaxWindow = cmp.Or(p.MaxWindow, max(p.Window, wlanWidest))
	switch {
	case min(p.Slot, p.SIFS, p.Preamble) < 0 || max(p.Slot, p.SIFS, p.Preamble) > time.Second:
		return fmt.Errorf("DCF's Slot, SIFS and Preamble are %v, %v and %v; each must be up to 1s, or 0 for the default", p.Slot, p.SIFS, p.Preamble)
	case p.HeaderBits < 0 || p.HeaderBits > mostBits:
		return fmt.Errorf("DCF's HeaderBits is %d; it must be up to %d, or 0 for the default", p.HeaderBits, mostBits)
	case !(p.AckRate >= 1 && p.AckRate <= 1e12):
		return fmt.Errorf("DCF's AckRate is %v; give bits a second from 1 to 1e12, or 0 for the network's Rate", p.AckRate)
	case p.Window < 1 || p.MaxWindow < p.Window || p.MaxWindow > 1<<20:
		return fmt.Errorf("DCF's Window is %d and MaxWindow %d; they must rise from 1 to at most %d", p.Window, p.MaxWindow, 1<<20)
	case p.AckTimeout > 0 && p.AckTimeout <= p.SIFS:
		return fmt.Errorf("the AckTimeout is %v, but an acknowledgement begins only after SIFS, %v; raise it, or leave it 0", p.AckTimeout, p.SIFS)
	}
	return p.complete(c, 7, p.SIFS+p.Slot+p.Preamble)
}

func (p DCF) build(c *core) (medium, error) {
	if err := p.fill(c); err != nil {
		return nil, err
	}
	m, d := newAir(c, p.Radio, false), &dcf{DCF: p, difs: p.SIFS + 2*p.Slot, nodes: make([]dcfNode, c.Nodes)}
	for i := range d.nodes {
		n := &d.nodes[i]
		n.antenna, n.dcf, n.idleSince = &m.antennas[i], d, c.world.Now()
		n.timeout, n.reply = c.world.NewAlarm(n.failure), c.world.NewAlarm(n.acknowledge)
		n.access, n.countdown = n, countdown{alarm: c.world.NewAlarm(n.start), slot: p.Slot}
	}
	return d, nil
}

func (d *dcf) offer(f *frame) {
	n := &d.nodes[f.from.index]
	switch n.queue.push(f); {
	case n.engaged || n.countdown.running:
	case n.heard == 0 && n.air.world.Now() >= n.idleSince+d.difs:
		n.countdown.running, n.countdown.slots = true, 0
		n.countdown.resume(n.air.world.Now())
	default:
		n.backOff()
	}
}

func (n *dcfNode) backOff() {
	window := min(int64(n.dcf.Window)<<min(n.failed, 20), int64(n.dcf.MaxWindow))
	n.engaged, n.countdown.running, n.countdown.slots = false, true, int(n.air.random.Int64N(window))
	if n.heard == 0 {
		n.resume()
	}
}

// resume counts from the next boundary of the slots that begin DIFS after the medium fell idle.
func (n *dcfNode) resume() {
	from, slot := n.idleSince+n.dcf.difs, n.dcf.Slot
	if late := n.air.world.Now() - from; late > 0 {
		from += (late + slot - 1) / slot * slot
	}
	n.countdown.resume(from)
}

func (n *dcfNode) busy() { n.countdown.freeze(n.air.world.Now()) }

func (n *dcfNode) idle() {
	if n.idleSince = n.air.world.Now(); n.countdown.running && !n.countdown.alarm.Pending() {
		n.resume()
	}
}

func (n *dcfNode) start() {
	n.countdown.running = false
	if n.advance(); n.current != nil {
		n.engaged = true
		n.transmit(n.current.to, n.current.length+int64(n.dcf.HeaderBits), n.dcf.Preamble, n.air.Rate)
	}
}

func (n *dcfNode) transmitted() {
	if asker := n.acking; asker != nil {
		if n.acking = nil; len(n.receivers) > 0 {
			asker.success()
		} else {
			asker.timeout.Set(max(n.air.world.Now(), n.began-n.dcf.SIFS+n.air.AckTimeout))
		}
		return
	}
	now, got := n.air.world.Now(), n.deliver()
	if n.current.to == Broadcast {
		n.success()
		return
	}
	n.timeout.Set(now + n.air.AckTimeout)
	if peer := &n.dcf.nodes[n.current.to-1]; got && peer.owed == nil {
		peer.owed = n
		peer.reply.Set(now + n.dcf.SIFS)
	}
}

func (n *dcfNode) acknowledge() {
	asker := n.owed
	if n.owed = nil; n.sending == 0 {
		n.acking = asker
		asker.timeout.Cancel()
		n.transmit(asker.number(), ackBits, n.dcf.Preamble, n.dcf.AckRate)
	}
}

func (n *dcfNode) success() {
	n.retire()
	n.backOff()
}

func (n *dcfNode) failure() {
	n.retry()
	n.backOff()
}
