package network

// sender is the queue and the retries that all wireless protocols have.
type sender struct {
	*antenna
	queue   queue
	current *frame
	failed  int  // attempts at current
	passed  bool // current has reached its receiver, which ignores it from then on
}

// advance takes the next frame, if there is none in hand, and reports whether it did.
func (s *sender) advance() bool {
	if s.current != nil {
		return false
	}
	s.current, s.failed, s.passed = s.queue.pop(), 0, false
	return s.current != nil
}

// deliver passes the frame just transmitted to those that got it, and reports whether there were any.
func (s *sender) deliver() bool {
	if s.failed > 0 {
		s.stats.Retries++
	}
	if !s.passed {
		for _, r := range s.receivers {
			s.passed = true
			s.air.arrive(s.current, r.at.station)
		}
	}
	return len(s.receivers) > 0
}

// retire ends the work on the frame in hand.
func (s *sender) retire() {
	s.done()
	s.air.release(s.current)
	s.current, s.failed = nil, 0
}

// retry counts a failed attempt. It reports whether another is allowed, and otherwise gives the frame up.
func (s *sender) retry() bool {
	if s.failed++; s.failed < s.air.Attempts {
		return true
	}
	s.retire()
	return false
}
