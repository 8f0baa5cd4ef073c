package timing

import (
	"math/bits"
	"time"
)

// ServerOptions describe a constant-bandwidth server.
type ServerOptions struct {
	// Name is that of the track of the budget left, in seconds.
	Name string
	// Budget is the processor time Q granted in each Period T.
	Budget, Period time.Duration
	// Hard makes the tasks wait for the server's deadline when the budget is spent, even if the processor is idle.
	Hard bool
}

// Server is a constant-bandwidth server (Abeni and Buttazzo, 1998), for [EarliestDeadline]. Its tasks run by its
// deadline d, and so take no more than Q/T of the processor from others. When work comes to an idle server whose
// budget is c ≥ (d − now)·Q/T, then d = now + T and c = Q. When c is spent, d grows by T and c = Q.
type Server struct {
	kernel         *Kernel
	options        ServerOptions
	left, deadline time.Duration
	ready          int // jobs
	throttled      bool
	refill         *Alarm
	track          *Track
}

// NewServer returns a server for [TaskOptions.Server].
func (k *Kernel) NewServer(options ServerOptions) *Server {
	name, fresh := k.named.claim("server", options.Name)
	if options.Name = name; !fresh {
		k.failf("server %q: the name is taken", name)
	}
	s := &Server{kernel: k, options: options, deadline: k.now(), track: k.world.Track(k.options.Name, name)}
	s.refill = k.world.NewAlarm(func() {
		s.throttled = false
		k.poke()
	})
	s.track.follow(s.secondsLeft)
	s.SetBandwidth(options.Budget, options.Period)
	if k.options.Policy.ignoresServers() && !options.Hard {
		k.failf("server %q would have no effect: set the kernel's Policy to EarliestDeadline", name)
	}
	return s
}

// SetBandwidth changes Q and T, from the next time that the budget is refilled.
func (s *Server) SetBandwidth(budget, period time.Duration) {
	if budget <= 0 || budget > period {
		s.kernel.failf("server %q: the budget is %v, but must be positive and at most the period, %v", s.options.Name, budget, period)
		return
	}
	s.options.Budget, s.options.Period = budget, period
}

func (s *Server) join() {
	if s.ready++; s.ready > 1 || s.throttled {
		return
	}
	if now := s.kernel.now(); s.deadline <= now || !productLess(s.left, s.options.Period, s.deadline-now, s.options.Budget) {
		s.track.note()
		s.left, s.deadline = s.options.Budget, later(now, s.options.Period)
		s.track.note()
	}
}

// productLess reports whether a·b < c·d, exactly, for times that are not negative.
func productLess(a, b, c, d time.Duration) bool {
	high, low := bits.Mul64(uint64(a), uint64(b))
	otherHigh, otherLow := bits.Mul64(uint64(c), uint64(d))
	return high < otherHigh || high == otherHigh && low < otherLow
}

// secondsLeft counts the time that the running job has not yet been charged.
func (s *Server) secondsLeft() float64 {
	left := s.left
	if k := s.kernel; k.running != nil && k.running.options.Server == s {
		left -= k.world.now - k.since
	}
	return left.Seconds()
}

func (s *Server) spend(d time.Duration) {
	s.left -= d
	s.track.note()
	if s.left > 0 {
		return
	}
	if k := s.kernel; s.options.Hard && s.deadline > k.now() {
		s.throttled = true
		s.refill.Set(k.global(s.deadline))
	}
	s.left, s.deadline = s.options.Budget, later(s.deadline, s.options.Period)
	s.track.note()
}
