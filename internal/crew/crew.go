// Package crew shares the parts of a job among threads, without allocating.
//
// Workers spin briefly between jobs, so that jobs of a few microseconds gain,
// and then sleep. They end when their crew is collected.
package crew

import (
	"runtime"
	"sync/atomic"
)

// Job is work in numbered parts that may run in any order, or side by side.
// Implement it on a pointer, so that passing it does not allocate.
type Job interface {
	// Do does one part. No two parts run at once with the same worker number,
	// which lies below the crew's size and may select scratch memory.
	Do(part, worker int)
}

// Crew is the calling goroutine and some workers. One goroutine may use it at
// a time. A nil Crew has no workers.
type Crew struct{ shared *shared }

// shared is all that workers see. Between jobs it leads neither to the crew nor to its owner.
type shared struct {
	job        Job
	parts      int
	unclaimed  atomic.Int32
	unfinished atomic.Int32
	dismissed  atomic.Bool
	sleepers   []sleeper // the caller's, then the workers'
}

// New returns a crew of the given number of threads, counting the caller's. It
// returns nil for fewer than two.
func New(threads int) *Crew {
	if threads < 2 {
		return nil
	}
	s := &shared{sleepers: make([]sleeper, threads)}
	for i := range s.sleepers {
		s.sleepers[i].bell = make(chan struct{}, 1)
	}
	for worker := 1; worker < threads; worker++ {
		go s.serve(worker)
	}
	c := &Crew{s}
	runtime.AddCleanup(c, (*shared).dismiss, s)
	return c
}

// Size returns the number of threads, counting the caller's.
func (c *Crew) Size() int {
	if c == nil {
		return 1
	}
	return len(c.shared.sleepers)
}

// Run does parts 0 to parts−1 of a job, and returns when all are done. Parts
// start in order, and the caller takes whichever no worker has taken.
func (c *Crew) Run(job Job, parts int) {
	if c == nil || parts < 2 {
		for part := range parts {
			job.Do(part, 0)
		}
		return
	}
	s := c.shared
	s.job, s.parts = job, parts
	s.unfinished.Store(int32(parts))
	s.unclaimed.Store(int32(parts))
	for worker := 1; worker < min(parts, len(s.sleepers)); worker++ {
		s.sleepers[worker].wake()
	}
	s.work(0)
	s.sleepers[0].await(func() bool { return s.unfinished.Load() == 0 })
	s.job = nil
	runtime.KeepAlive(c)
}

func (s *shared) serve(worker int) {
	for !s.dismissed.Load() {
		s.work(worker)
		s.sleepers[worker].await(func() bool { return s.unclaimed.Load() > 0 || s.dismissed.Load() })
	}
}

// work does parts until none is left to claim.
func (s *shared) work(worker int) {
	for {
		left := s.unclaimed.Load()
		if left == 0 {
			return
		}
		if !s.unclaimed.CompareAndSwap(left, left-1) {
			continue
		}
		s.job.Do(s.parts-int(left), worker)
		if s.unfinished.Add(-1) == 0 {
			s.sleepers[0].wake()
		}
	}
}

func (s *shared) dismiss() {
	s.dismissed.Store(true)
	for i := range s.sleepers {
		s.sleepers[i].wake()
	}
}
