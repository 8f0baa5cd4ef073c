package network

import (
	"fmt"
	"time"

	"mbs/timing"
)

// envelope is what the sender says of a frame.
type envelope struct{ to, bits, priority, slot int }

// frame is a Frame without its payload. Frames are reused.
type frame struct {
	envelope
	index   int // of the payload
	from    *station
	length  int64 // bits, padded
	sent    time.Duration
	rank    int // the order in a queue is by rank, and then by serial
	serial  uint64
	holders int
	copies  int // in a switch
	reached bool
}

// reach notes that a receiver has the frame.
func (f *frame) reach() {
	if !f.reached {
		f.reached = true
		f.from.stats.deliver(f.bits, f.from.core.world.Now()-f.sent)
	}
}

// station is the part of a node that every medium knows.
type station struct {
	core      *core
	index     int
	name      string
	pre, post time.Duration
	held      int // frames accepted, and not yet done with
	sending   int // transmissions under way
	shown     string
	track     *timing.Track
	stats     tally
	antenna   *antenna // nil on a wire
}

func (s *station) number() int { return s.index + 1 }

func (s *station) fail(err error) {
	s.core.world.Fail(fmt.Errorf("network %q: node %q: %w", s.core.Name, s.name, err))
}

// begin and end bracket a transmission. Airtime counts it when it ends.
func (s *station) begin() {
	s.sending++
	s.show()
}

func (s *station) end(began time.Duration) {
	s.sending--
	s.stats.Airtime += s.core.world.Now() - began
	s.show()
}

// done frees the place of a frame in the sender's queue.
func (s *station) done() {
	s.held--
	s.show()
}

func (s *station) collide() {
	s.stats.Collisions++
	s.track.Mark("collision")
}

func (s *station) show() {
	label := ""
	if s.sending > 0 {
		label = "sending"
	} else if s.held > 0 {
		label = "waiting"
	}
	if label != s.shown {
		s.shown = label
		s.track.State(label)
	}
}
