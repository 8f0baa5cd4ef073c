// Package device connects a real-time loop to a motor with an encoder, such as a
// steering wheel's. See docs/steering.md, which specifies the packet.
//
// The host runs the simulation and sees a [Device]. The drive runs the motor, under
// a [Watchdog]. [Host] and [Drive] are the two ends of a link over any [Channel],
// such as [UDP]. Their methods never wait and never allocate, and are for one
// goroutine at a time.
//
// Torques are in N·m, positive in the direction in which the count rises. Wherever
// a method takes now, that is a reading of the caller's own monotonic clock.
package device

import (
	"time"

	"mbs/realtime/internal/limiter"
)

// Device is a motor with an encoder, as the host sees it. Neither method may wait or allocate.
type Device interface {
	// Read returns the newest sample, and false if none has come since the last call.
	Read(now time.Duration) (Sample, bool)
	// Write sends a command. One that cannot be sent is dropped, since the next replaces it.
	Write(now time.Duration, command Command)
}

// Sample is what a drive reports.
type Sample struct {
	// Time is when the encoder was read, by the drive's own clock. It must rise from sample to sample.
	Time time.Duration
	// Count is the encoder's counter, which may wrap. It must keep its centre when the drive restarts.
	Count uint32
	// Torque is what the motor applies, or 0 if that is not known.
	Torque float64
	// Fault says that the count cannot be trusted, or that the motor cannot work.
	Fault bool
}

// Command is what a host asks of a drive. The zero value turns the motor off.
type Command struct {
	Torque float64
	// Enable says that the torque is to be applied.
	Enable bool
}

// Two presets for [Limits.Torque], in N·m: the ratings of the direct-drive motors
// in the simulator of Pastorino, Desloovere, Vanneste, Degezelle and Desmet.
const (
	ContinuousTorque = 8.5
	PeakTorque       = 15.0
)

// Limits keep a torque safe. Each that is left zero takes its default, and neither time may be below 1 ms.
type Limits struct {
	// Torque is the saturation in N·m. The default is [ContinuousTorque].
	Torque float64
	// Rate bounds the torque's change as it follows a demand, in N·m/s. The default is 1000.
	Rate float64
	// Fade is the time of the ramp to zero after a fault, and back in. The default is 200 ms.
	Fade time.Duration
	// Timeout is the silence after which the other end counts as lost. The default is 50 ms.
	Timeout time.Duration
}

// Watchdog stands between the commands that a drive receives and its motor. It
// needs nothing of the host, so it still works when that has crashed.
type Watchdog struct {
	limiter limiter.Limiter
	command Command
	fed     time.Duration
}

// NewWatchdog returns a watchdog whose torque is zero.
func NewWatchdog(limits Limits) (*Watchdog, error) {
	l, err := limiter.New(limiter.Limits(limits))
	if err != nil {
		return nil, err
	}
	return &Watchdog{limiter: l}, nil
}

// Feed takes a command that has just arrived.
func (w *Watchdog) Feed(now time.Duration, command Command) { w.command, w.fed = command, now }

// Torque returns what the motor is to apply; call it in every cycle. That is the
// last command, within the limits. It ramps to zero if the command is older than
// the time-out, not enabled or not finite, and ramps in again afterwards.
func (w *Watchdog) Torque(now time.Duration) float64 {
	return w.limiter.Next(now, w.command.Torque, w.command.Enable && (now-w.fed).Abs() <= w.limiter.Timeout)
}
