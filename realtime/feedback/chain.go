// Package feedback puts a model in the loop with a steering wheel that has an
// encoder and a motor. See docs/steering.md. Each cycle goes
//
//	count → angle → Kalman filter → guided wheel → step → multiplier → scale → limits → motor
//
// Angles and torques are positive to the left. The motor's torque never exceeds
// its limit, and ramps to zero whenever the chain cannot vouch for it.
//
// A cycle never waits, and allocates only to describe a step that failed.
package feedback

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"mbs"
	"mbs/realtime"
	"mbs/realtime/device"
	"mbs/realtime/internal/limiter"
)

// retryInterval is the rest after a failed step, whose diagnosis is slow.
const retryInterval = 100 * time.Millisecond

// Options set up a chain. Only the encoder's counts per turn must be given.
type Options struct {
	// Input names the model's input that guides its wheel, in rad. The default is "steer".
	Input string
	// Output names the torque that the driver must apply to the model's wheel, in
	// N·m: the effort of the guiding constraint. The default is "torque".
	Output  string
	Encoder Encoder
	// Bandwidth is the Kalman filter's, in Hz. More follows the wheel sooner, and lets
	// more of the encoder's noise into the torque. The default is 40, or 4% of the rate of steps if that is less.
	Bandwidth float64
	// Scale is the share of the model's torque that the motor gives. The default is 1.
	Scale  float64
	Limits device.Limits
	// StepTimes, if not nil, gets the time that each of the simulator's steps takes,
	// without the reading of the torque.
	StepTimes *realtime.Histogram
}

// State says whether the torque is on, and if not, why.
type State int

// The states. In all but Active, the torque is zero or on its ramp to zero.
const (
	// NoLink means that no sample has come yet, or none within the time-out.
	NoLink State = iota
	// DeviceFault means that the last sample reported a fault, or that the
	// samples cannot be those of a steering wheel.
	DeviceFault
	// ModelFault means that a step failed, or that its torque was not finite.
	ModelFault
	// Aligning means that the model's wheel is on its way to where the real one is.
	Aligning
	// Active means that the torque follows the model, or is ramping in to do so.
	Active
	// Stopping follows [Chain.Stop], and Stopped follows for good once the torque is zero.
	Stopping
	Stopped
)

// String returns the state in words, such as "no link".
func (s State) String() string {
	if s < NoLink || s > Stopped {
		return fmt.Sprintf("State(%d)", int(s))
	}
	return [...]string{"no link", "device fault", "model fault", "aligning", "active", "stopping", "stopped"}[s]
}

// Status is the result of a cycle.
type Status struct {
	State State
	// Wheel is the filter's estimate. Without sound samples it is the model's wheel, held still.
	Wheel Motion
	// ModelTorque is what the driver must apply to the model's wheel, in N·m, or 0 while the model fails.
	ModelTorque float64
	// Torque is what the motor was asked for, in N·m: -Scale·ModelTorque, within the limits.
	Torque float64
	// Err says why the model fails, or why the samples are not believed, for as long as that lasts.
	Err error
}

// Chain joins a simulator and a device. It is for one goroutine at a time, except for [Chain.Stop].
type Chain struct {
	device  device.Device
	tracker tracker
	guide   guide
	scale   float64
	limiter limiter.Limiter
	stop    atomic.Bool

	failure error
	retry   time.Duration
}

// New joins a simulator and a device. Between cycles you may still read the
// simulator, set its other inputs, or reset it.
func New(sim *mbs.Simulator, dev device.Device, options Options) (*Chain, error) {
	if sim == nil || dev == nil {
		return nil, errors.New("a feedback chain needs a simulator and a device")
	}
	h := sim.StepSize()
	bandwidth := cmp.Or(options.Bandwidth, min(40, 0.04/h))
	c := &Chain{device: dev, guide: guide{sim: sim, times: options.StepTimes}, scale: cmp.Or(options.Scale, 1)}
	var problems [7]error
	if !(bandwidth > 0 && bandwidth <= 0.5/h) {
		problems[0] = fmt.Errorf("the bandwidth is %g Hz; it must be positive, and at most %g, half the rate of steps", bandwidth, 0.5/h)
	}
	if !(c.scale > 0 && c.scale <= math.MaxFloat64) {
		problems[1] = fmt.Errorf("the scale is %g; it must be positive and finite", c.scale)
	}
	c.guide.steer, problems[2] = sim.Input(cmp.Or(options.Input, "steer"))
	c.guide.torque, problems[3] = sim.Output(cmp.Or(options.Output, "torque"))
	c.tracker.encoder, problems[4] = newUnwrapper(options.Encoder)
	c.limiter, problems[5] = limiter.New(limiter.Limits(options.Limits))
	if problems[5] == nil && c.limiter.Timeout.Seconds() < 2*h {
		problems[6] = fmt.Errorf("the time-out of %v is less than two steps of %g s; take a shorter step, or set Limits.Timeout", c.limiter.Timeout, h)
	}
	c.tracker.filter, c.tracker.timeout = filter{omega: 2 * math.Pi * bandwidth, h: h}, c.limiter.Timeout
	if err := errors.Join(problems[:]...); err != nil {
		return nil, err
	}
	return c, nil
}

// Stop begins the last ramp to zero. Any goroutine may call it. Keep the cycles
// going until the state is [Stopped].
func (c *Chain) Stop() { c.stop.Store(true) }

// Cycle reads the device, takes one step, and writes the torque at the step's end.
// Call it once per step size, with a reading of a monotonic clock.
func (c *Chain) Cycle(now time.Duration) Status {
	sample, fresh := c.device.Read(now)
	c.tracker.take(now, sample, fresh)
	s := Status{State: Active, Wheel: c.guide.hold()}
	switch {
	case !c.tracker.linked:
		s.State = NoLink
	case c.tracker.sample.Fault:
		s.State = DeviceFault
	case c.tracker.doubt != nil:
		s.State, s.Err = DeviceFault, c.tracker.doubt
	default:
		s.Wheel = c.tracker.wheel(now)
	}

	if c.failure == nil || now >= c.retry {
		var arrived bool
		if s.ModelTorque, arrived, c.failure = c.guide.step(s.Wheel); !arrived {
			s.State = Aligning
		}
		c.retry = now + retryInterval
	}
	if c.failure != nil {
		s.State, s.Err = ModelFault, c.failure
	}
	if c.stop.Load() {
		s.State = Stopping
	}

	if s.State == Active {
		c.limiter.Resume(now)
	}
	s.Torque = c.limiter.Next(now, -c.scale*s.ModelTorque, s.State == Active)
	if s.State == Stopping && c.limiter.Faded() {
		s.State = Stopped
	}
	c.device.Write(now, device.Command{Torque: s.Torque, Enable: !c.limiter.Faded()})
	return s
}
