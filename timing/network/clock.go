package network

import (
	"math"
	"time"
)

// never is later than any run, and still safe to add to a time.
const never = time.Duration(1 << 61)

// bitTime returns how long bits take at a rate, to the nearest nanosecond.
func bitTime(bits int64, rate float64) time.Duration {
	return time.Duration(min(math.Round(float64(bits)*1e9/rate), float64(never)))
}

// nextBit returns the first tick, of a bit clock started at time zero, that is not before t.
func nextBit(t time.Duration, rate float64) int64 {
	bit := int64(max(0, (float64(t)-0.5)*rate/1e9-1))
	for bitTime(bit, rate) < t {
		bit++
	}
	return bit
}

// pace times the frames on one wire. It counts bits from the start of a burst, so that rounding does not add up.
type pace struct {
	origin, end time.Duration
	bits        int64
}

// send returns the end of bits that start now.
func (p *pace) send(now time.Duration, bits int64, rate float64) time.Duration {
	if now != p.end {
		p.origin, p.bits = now, 0
	}
	p.bits += bits
	p.end = p.origin + bitTime(p.bits, rate)
	return p.end
}
