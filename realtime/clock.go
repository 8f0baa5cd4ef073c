package realtime

import "time"

// Clock is the time that paces a loop. Its readings have any origin, and never go back.
type Clock interface {
	Now() time.Duration
	// SleepUntil returns when the clock reads t or more.
	SleepUntil(t time.Duration)
}

// SystemClock is the system's monotonic clock. On Linux it is CLOCK_MONOTONIC, and
// sleeps by clock_nanosleep with TIMER_ABSTIME. Elsewhere it sleeps by Go's timers.
type SystemClock struct{}

// Now reads the clock.
func (SystemClock) Now() time.Duration { return origin + time.Since(started) }

// SleepUntil returns when the clock reads t or more.
func (c SystemClock) SleepUntil(t time.Duration) {
	for sleepUntil(t); c.Now() < t; {
		sleepUntil(t)
	}
}

// Go reads the monotonic clock without a system call, but hides its origin.
var started, origin = calibrate()

// ManualClock is a clock that moves only when it is told to, so a loop on it runs
// at full speed and repeats exactly. The zero value reads 0. It is for one
// goroutine at a time.
type ManualClock struct{ now time.Duration }

// Now reads the clock.
func (c *ManualClock) Now() time.Duration { return c.now }

// SleepUntil moves the clock on to t, at once.
func (c *ManualClock) SleepUntil(t time.Duration) { c.now = max(c.now, t) }

// Advance moves the clock on by d, as work that takes so long would.
func (c *ManualClock) Advance(d time.Duration) { c.now += max(d, 0) }
