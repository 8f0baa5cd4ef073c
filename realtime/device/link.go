package device

import (
	"math/rand/v2"
	"time"

	"mbs/realtime/internal/limiter"
)

// mostReads bounds the packets taken in one cycle, so that a flood cannot hold up the loop.
const mostReads = 256

// Channel carries packets to one peer and back. It may lose, repeat, reorder and
// damage them. Neither method may wait, allocate or keep its slice.
type Channel interface {
	// Send reports whether the packet was taken.
	Send(packet []byte) bool
	// Receive copies the next packet into buffer, cut to fit, and returns false if none waits.
	Receive(buffer []byte) (n int, ok bool)
}

// LinkOptions set up one end of a link.
type LinkOptions struct {
	// Session tells this run of the sender from others. The default is a random number.
	Session uint32
	// Timeout is how long the peer must be silent before another may take its
	// place. The default, taken unless it is positive, is 50 ms.
	Timeout time.Duration
}

// end is what the two ends share.
type end struct {
	channel           Channel
	session, sequence uint32
	sequencer         sequencer
	counters          Counters
	out               [packetSize]byte
	in                [packetSize + 1]byte // one more shows a packet that is too long
}

func newEnd(channel Channel, o LinkOptions) end {
	if o.Session == 0 {
		o.Session = rand.Uint32()
	}
	if o.Timeout <= 0 {
		o.Timeout = limiter.Timeout
	}
	return end{channel: channel, session: o.Session, sequencer: sequencer{timeout: o.Timeout}}
}

func (e *end) send(p packet) {
	p.session, p.sequence = e.session, e.sequence
	e.sequence++
	if p.encode(&e.out); e.channel.Send(e.out[:]) {
		e.counters.Sent++
	} else {
		e.counters.Unsent++
	}
}

func (e *end) receive(now time.Duration, wanted kind) (newest packet, found bool) {
	for range mostReads {
		n, ok := e.channel.Receive(e.in[:])
		if !ok {
			break
		}
		switch p, sound := decode(e.in[:n]); {
		case !sound:
			e.counters.Corrupt++
		case p.kind != wanted:
			e.counters.Foreign++
		case e.sequencer.admit(now, p, &e.counters):
			newest, found = p, true
		}
	}
	return newest, found
}

// Host is the simulation's end of a link. It is a [Device].
type Host struct{ end end }

// NewHost begins a session on a channel.
func NewHost(channel Channel, options LinkOptions) *Host { return &Host{newEnd(channel, options)} }

// Read returns the newest sample, and false if none has come since the last call.
func (h *Host) Read(now time.Duration) (Sample, bool) {
	p, ok := h.end.receive(now, sampleKind)
	return Sample{Time: p.time, Count: p.count, Torque: float64(p.torque), Fault: p.flag}, ok
}

// Write sends a command. One whose torque is not finite turns the motor off.
func (h *Host) Write(now time.Duration, command Command) {
	if !fits(command.Torque) {
		command = Command{}
	}
	h.end.send(packet{kind: commandKind, flag: command.Enable, time: now, torque: float32(command.Torque)})
}

// Counters returns the counts so far.
func (h *Host) Counters() Counters { return h.end.counters }

// Drive is the motor's end of a link. Pass its commands through a [Watchdog].
type Drive struct{ end end }

// NewDrive begins a session on a channel.
func NewDrive(channel Channel, options LinkOptions) *Drive { return &Drive{newEnd(channel, options)} }

// Read returns the newest command, and false if none has come since the last call.
func (d *Drive) Read(now time.Duration) (Command, bool) {
	p, ok := d.end.receive(now, commandKind)
	return Command{Torque: float64(p.torque), Enable: p.flag}, ok
}

// Write sends a sample. One whose torque is not finite goes as a fault.
func (d *Drive) Write(sample Sample) {
	if !fits(sample.Torque) {
		sample.Torque, sample.Fault = 0, true
	}
	d.end.send(packet{kind: sampleKind, flag: sample.Fault, time: sample.Time, count: sample.Count, torque: float32(sample.Torque)})
}

// Counters returns the counts so far.
func (d *Drive) Counters() Counters { return d.end.counters }
