// Package limiter keeps a motor's torque bounded and smooth, at both ends of a link.
package limiter

import (
	"cmp"
	"fmt"
	"math"
	"time"
)

// Limits has the fields of the public device.Limits.
type Limits struct {
	Torque, Rate  float64
	Fade, Timeout time.Duration
}

// The defaults.
const (
	Torque  = 8.5  // N·m
	Rate    = 1000 // N·m/s
	Fade    = 200 * time.Millisecond
	Timeout = 50 * time.Millisecond
)

// longestRise is the most time that one call may use to follow a demand, so that
// a stall does not earn a jump.
const longestRise = 10 * time.Millisecond

// Limiter saturates a demand, limits its rate, and fades it in and out.
type Limiter struct {
	Limits
	// |torque| ≤ gain·Torque at all times.
	gain, torque float64
	last         time.Duration
	begun        bool
}

// New fills in the defaults, and checks the rest. The torque begins at zero, faded out.
func New(l Limits) (Limiter, error) {
	l = Limits{cmp.Or(l.Torque, Torque), cmp.Or(l.Rate, Rate), cmp.Or(l.Fade, Fade), cmp.Or(l.Timeout, Timeout)}
	switch {
	case !(l.Torque > 0 && l.Torque <= math.MaxFloat32):
		return Limiter{}, fmt.Errorf("the limit of torque is %g N·m; it must be positive and finite", l.Torque)
	case !(l.Rate > 0):
		return Limiter{}, fmt.Errorf("the limit of the torque's rate is %g N·m/s; it must be positive", l.Rate)
	case l.Fade < time.Millisecond || l.Timeout < time.Millisecond:
		return Limiter{}, fmt.Errorf("the fade is %v and the time-out %v; both must be positive and at least 1ms, such as 200*time.Millisecond", l.Fade, l.Timeout)
	}
	return Limiter{Limits: l}, nil
}

// Next returns the torque in N·m at time now. Unless the demand is sound and
// finite, the last torque falls in a straight line to zero, within the fade.
func (l *Limiter) Next(now time.Duration, demand float64, sound bool) float64 {
	elapsed := max(now-l.last, 0)
	if l.last = now; !l.begun {
		l.begun, elapsed = true, 0
	}
	switch {
	case elapsed == 0:
	case sound && math.Abs(demand) <= math.MaxFloat64:
		elapsed = min(elapsed, longestRise)
		l.gain = min(l.gain+float64(elapsed)/float64(l.Fade), 1)
		target, most := l.gain*min(max(demand, -l.Torque), l.Torque), l.Rate*elapsed.Seconds()
		l.torque = min(max(target, l.torque-most), l.torque+most)
	default:
		if gain := l.gain - float64(elapsed)/float64(l.Fade); gain > 1e-9 { // above the sum's rounding
			l.gain, l.torque = gain, l.torque*(gain/l.gain)
		} else {
			l.gain, l.torque = 0, 0
		}
	}
	return l.torque
}

// Resume is for a sender that may have stalled. It fades the torque as far as the
// receiver's watchdog has, so that the next command does not jump back to the old one.
func (l *Limiter) Resume(now time.Duration) {
	if l.begun && now-l.last > l.Timeout {
		l.last += l.Timeout
		l.Next(now, 0, false)
	}
}

// Faded reports whether the torque is off altogether.
func (l *Limiter) Faded() bool { return l.gain == 0 }
