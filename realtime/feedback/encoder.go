package feedback

import (
	"cmp"
	"fmt"
	"math"
)

// Encoder describes the counter of a device. Its count must rise as the wheel turns left.
type Encoder struct {
	// CountsPerTurn is per turn of the steering wheel. It has no default.
	CountsPerTurn float64
	// Bits is the counter's width, from 2 to 32. The default is 32. Between two
	// samples that arrive, the wheel must move by less than half the counter's range.
	Bits int
	// Center is the count with the wheel straight. The first sample is taken to be
	// within half the range of it.
	Center uint32
}

// unwrapper turns counts into an angle, over any number of wraps.
type unwrapper struct {
	pitch float64 // rad per count
	spare int     // bits above the counter's
	last  uint32
	total int64
}

func newUnwrapper(e Encoder) (unwrapper, error) {
	switch e.Bits = cmp.Or(e.Bits, 32); {
	case !(e.CountsPerTurn >= 1 && e.CountsPerTurn <= 1<<32):
		return unwrapper{}, fmt.Errorf("the encoder has %g counts per turn; set Encoder.CountsPerTurn, between 1 and 2³²", e.CountsPerTurn)
	case e.Bits < 2 || e.Bits > 32:
		return unwrapper{}, fmt.Errorf("the encoder's counter has %d bits; it must have from 2 to 32", e.Bits)
	}
	return unwrapper{pitch: 2 * math.Pi / e.CountsPerTurn, spare: 32 - e.Bits, last: e.Center}, nil
}

// angle returns the angle from the centre in rad.
func (u *unwrapper) angle(count uint32) float64 {
	u.total += int64(int32((count-u.last)<<u.spare) >> u.spare)
	u.last = count
	return float64(u.total) * u.pitch
}
