package crew

import (
	"runtime"
	"sync/atomic"
)

// A waiting goroutine looks this often before it sleeps, which takes some
// hundreds of microseconds, and yields now and then in case threads are short.
const (
	looksPerYield = 1 << 10
	yields        = 1 << 7
)

// sleeper lets one goroutine wait for a condition that others bring about.
type sleeper struct {
	asleep atomic.Bool
	bell   chan struct{} // holds one ring
}

// await returns once ready holds. Whoever makes it hold calls wake afterwards.
func (s *sleeper) await(ready func() bool) {
	for !spin(ready) {
		s.asleep.Store(true)
		if !ready() {
			<-s.bell
		}
		s.asleep.Store(false)
	}
}

func spin(ready func() bool) bool {
	for range yields {
		for range looksPerYield {
			if ready() {
				return true
			}
		}
		runtime.Gosched()
	}
	return false
}

func (s *sleeper) wake() {
	if s.asleep.Load() {
		select {
		case s.bell <- struct{}{}:
		default:
		}
	}
}
