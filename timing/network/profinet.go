package network

import (
	"errors"
	"fmt"
	"time"

	"mbs/timing"
)

// Profinet is PROFINET IO: nodes with four-port switches, and a cycle of three phases.
//
// Nothing is sent in the first, which synchronises clocks. The second (IRT) follows Rows. In the third (NRT), frames with
// Slot 0 take the shortest way over Links, each hop starting only if it ends within the phase. A node passes a frame on
// after 114 bits if the port is free, and otherwise stores it. A port holds Options.Queue frames of other nodes.
type Profinet struct {
	// Sync, IRT and NRT are the lengths of the phases.
	Sync, IRT, NRT time.Duration
	// Rows is the plan of the IRT phase, and is not checked against Links. A frame with Slot k replaces the message of Rows[k-1].
	Rows []IRTRow
	// Links holds the numbers of the nodes at the ends of each cable. The default is a line, in order of number.
	Links [][2]int
}

// IRTRow is a transfer that is planned in every cycle. It sends its latest message again and again, and
// the statistics count that message once.
type IRTRow struct {
	From, To int
	// Offset runs from the start of the IRT phase to the first bit, and Duration from there to the arrival.
	Offset, Duration time.Duration
}

type profinet struct {
	*mesh
	rows []irtRow
}

type irtRow struct {
	IRTRow
	latest, current *frame
	began           time.Duration
	alarm           *timing.Alarm
}

func (p Profinet) build(c *core) (medium, error) {
	if min(p.Sync, p.IRT, p.NRT) < 0 || max(p.Sync, p.IRT, p.NRT) > longestDelay || p.IRT+p.NRT == 0 {
		return nil, fmt.Errorf("the phases Sync, IRT and NRT last %v, %v and %v; each must be from 0 to %v, and IRT or NRT more than 0",
			p.Sync, p.IRT, p.NRT, longestDelay)
	}
	m, err := newMesh(c, p)
	if err != nil {
		return nil, err
	}
	x := &profinet{mesh: m, rows: make([]irtRow, len(p.Rows))}
	for k, row := range p.Rows {
		if err := row.check(c, p.IRT); err != nil {
			return nil, fmt.Errorf("row Profinet.Rows[%d]: %w", k, err)
		}
		r := &x.rows[k]
		r.IRTRow, r.alarm = row, c.world.NewAlarm(func() { x.expire(r) })
		r.Offset += p.Sync
	}
	return x, nil
}

func (r IRTRow) check(c *core, phase time.Duration) error {
	switch {
	case c.checkNumber(r.From) != nil:
		return fmt.Errorf("in From, %w", c.checkNumber(r.From))
	case c.checkNumber(r.To) != nil:
		return fmt.Errorf("in To, %w", c.checkNumber(r.To))
	case r.From == r.To:
		return errors.New("its From and To are the same node")
	case r.Offset < 0 || r.Duration <= 0 || r.Duration > phase-r.Offset:
		return fmt.Errorf("it starts at %v and lasts %v; it must take some time, within the IRT phase of %v", r.Offset, r.Duration, phase)
	}
	return nil
}

func (x *profinet) admit(from *station, e envelope) error {
	takes := bitTime(x.padded(e.bits), x.Rate)
	switch {
	case e.slot == 0 && takes > x.cycle-x.opens:
		return fmt.Errorf("it takes %v, and the NRT phase lasts %v; shorten it, or lengthen the phase", takes, x.cycle-x.opens)
	case e.slot == 0:
		return nil
	case e.slot < 0 || e.slot > len(x.rows):
		return fmt.Errorf("its Slot is %d, and Profinet.Rows has %d; count from 1, or give 0 for the NRT phase", e.slot, len(x.rows))
	}
	switch r := &x.rows[e.slot-1]; {
	case r.From != from.number() || r.To != e.to:
		return fmt.Errorf("it goes from %d to %d, but the row of Slot %d from %d to %d", from.number(), e.to, e.slot, r.From, r.To)
	case takes > r.Duration:
		return fmt.Errorf("it takes %v, and the row of Slot %d has %v; shorten it, or raise the row's Duration", takes, e.slot, r.Duration)
	}
	return nil
}

func (x *profinet) offer(f *frame) {
	if f.slot == 0 {
		x.route(f, f.from.index, 0)
		return
	}
	r := &x.rows[f.slot-1]
	f.from.done()
	if r.latest != nil {
		x.release(r.latest)
	}
	if r.latest = f; !r.alarm.Pending() {
		x.await(r)
	}
}

func (x *profinet) await(r *irtRow) {
	now := x.world.Now()
	start := now - now%x.cycle + r.Offset
	if start < now {
		start += x.cycle
	}
	r.alarm.Set(start)
}

func (x *profinet) expire(r *irtRow) {
	f := r.current
	if f == nil {
		r.current, r.began = r.latest, x.world.Now()
		r.current.holders++
		r.current.from.begin()
		r.alarm.Set(r.began + r.Duration)
		return
	}
	f.from.end(r.began)
	x.spread(f)
	x.release(f)
	r.current = nil
	x.await(r)
}
