package feedback

import (
	"errors"
	"math"
	"time"

	"mbs/realtime/device"
)

const (
	// fastestWheel is in rad/s. Neither hands nor motor get a steering wheel there.
	fastestWheel = 100
	// mostSlip is how far the count's jumps may add up, in rad, before the centre is lost.
	mostSlip = 1
)

var (
	errJump = errors.New("the count jumped, as if the wheel turned faster than 100 rad/s; check the encoder, Encoder.Bits and CountsPerTurn, and that Sample.Time is in ns")
	errTime = errors.New("the samples' times keep falling, or rise by more than the time-out; check that Sample.Time is in ns")
)

// tracker follows the real wheel through its samples, and judges them.
type tracker struct {
	encoder unwrapper
	filter  filter
	timeout time.Duration

	// sample is the last one, heard at that time on the host's clock.
	sample device.Sample
	heard  time.Duration
	// sampled says that there has been one, linked that it is recent, and untimely
	// that its time did not follow from the one before.
	sampled, linked, untimely bool

	// angle is the last sound sample's, and slip the sum of the jumps on the way there, in rad.
	angle, slip float64
	// doubt is what was last wrong with a sample, and doubted when.
	doubt   error
	doubted time.Duration
}

// take feeds the filter, on the device's own clock so that the link's jitter does not become noise.
func (t *tracker) take(now time.Duration, sample device.Sample, fresh bool) {
	if !fresh || sample.Time == t.sample.Time && t.sampled { // a gateway may repeat a frozen image
		t.sample.Fault = t.sample.Fault || fresh && sample.Fault
		t.linked = t.linked && now-t.heard <= t.timeout
		return
	}
	if !sample.Fault {
		t.follow(now, sample.Time-t.sample.Time, t.encoder.angle(sample.Count))
	}
	t.sample, t.heard, t.linked, t.sampled = sample, now, true, true
}

// follow restarts the filter wherever an update would make a rate of what is no motion.
func (t *tracker) follow(now, interval time.Duration, angle float64) {
	move, untimely := angle-t.angle, false
	switch {
	case !t.linked || t.sample.Fault:
		t.filter.restart(angle)
		t.slip, t.doubt = 0, nil
	case interval < 0 || interval > t.timeout: // once, this is a stall or a clock that wraps
		t.filter.restart(angle)
		if untimely = true; t.untimely {
			t.doubt, t.doubted = errTime, now
		}
	default:
		t.filter.update(interval.Seconds(), angle)
		if math.Abs(move) > fastestWheel*interval.Seconds()+1.5*t.encoder.pitch || math.Abs(t.filter.estimate.Rate) > fastestWheel {
			t.filter.restart(angle)
			t.slip, t.doubt, t.doubted = t.slip+move, errJump, now
		} else if now-t.doubted > t.timeout && math.Abs(t.slip) <= mostSlip {
			t.slip, t.doubt = 0, nil
		}
	}
	t.angle, t.untimely = angle, untimely
}

// wheel returns the estimate for now.
func (t *tracker) wheel(now time.Duration) Motion {
	return t.filter.estimate.after((now - t.heard).Seconds())
}
