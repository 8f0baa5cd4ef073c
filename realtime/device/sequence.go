package device

import "time"

// window is how many sequence numbers back a receiver remembers.
const window = 64

// Counters say what became of the packets at one end of a link. Each that arrives
// is one of Accepted, Late, Duplicate, Foreign and Corrupt. Only the first kind has any effect.
type Counters struct {
	// Sent packets were taken by the channel, and Unsent ones were not.
	Sent, Unsent int64
	// Accepted packets were newer than all before them.
	Accepted int64
	// Lost counts the sequence numbers that were passed over, less those that
	// turned up within the next 64.
	Lost int64
	// Late packets came after a newer one. Duplicate ones had come before.
	Late, Duplicate int64
	// Foreign packets are sound, but of another session or meant for the other end.
	Foreign int64
	// Corrupt packets have the wrong size, mark, version, kind or checksum, or a torque that is not finite.
	Corrupt int64
	// Restarts counts the times that the peer began anew.
	Restarts int64
}

// position is a place in a sender's stream.
type position struct {
	known             bool
	session, sequence uint32
}

// ahead returns how far p is past the position, modulo 2³², and whether it is in the same stream.
func (at position) ahead(p packet) (int64, bool) {
	return int64(int32(p.sequence - at.sequence)), at.known && at.session == p.session
}

// sequencer applies the rules of order to sound packets.
type sequencer struct {
	timeout time.Duration
	newest  position
	heard   time.Duration
	// Bit i of seen is for the number i before the newest, for i below span.
	seen uint64
	span int64
	// candidate is the last packet that was refused while the peer was silent.
	candidate position
}

// admit counts a packet, and reports whether to use it.
func (s *sequencer) admit(now time.Duration, p packet, c *Counters) bool {
	here := position{true, p.session, p.sequence}
	ahead, same := s.newest.ahead(p)
	switch next, follows := s.candidate.ahead(p); {
	case same && ahead > 0:
		c.Lost += ahead - 1
		s.seen, s.span = s.seen<<ahead|1, min(s.span+ahead, window)
	case !s.newest.known:
		s.seen, s.span = 1, 1
	case follows && next > 0 && next <= window && (!same || -ahead >= s.span):
		// It takes two packets in order, and none of the remembered ones, so that stragglers are no restart.
		c.Restarts++
		s.seen, s.span = 1, 1
	default:
		if now-s.heard > s.timeout {
			s.candidate = here
		}
		s.refuse(-ahead, same, c)
		return false
	}
	c.Accepted++
	s.newest, s.heard, s.candidate = here, now, position{}
	return true
}

func (s *sequencer) refuse(behind int64, same bool, c *Counters) {
	switch {
	case !same:
		c.Foreign++
	case behind >= s.span:
		c.Late++
	case s.seen>>behind&1 != 0:
		c.Duplicate++
	default:
		s.seen |= 1 << behind
		c.Late++
		c.Lost--
	}
}
