package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"

	"mbs"
	"mbs/examples/steering/rig"
	"mbs/internal/lossy"
	"mbs/realtime"
	"mbs/realtime/device"
	"mbs/realtime/feedback"
)

// patience is how long the wheel may stay silent before the drive is given up.
const patience = time.Minute

var errStanding = errors.New("this model cannot move; try -model car")

// timings holds the times of the model's steps alone, and of the whole chain:
// filter, step, reading of the torque and limits.
type timings struct{ step, chain realtime.Histogram }

func (t *timings) String() string {
	return fmt.Sprintf("step:      %v\nchain:     %v", &t.step, &t.chain)
}

// stopwatch is a device that times what the chain does between reading and writing.
type stopwatch struct {
	device.Device
	times *realtime.Histogram
	read  time.Time
}

func (s *stopwatch) Read(now time.Duration) (device.Sample, bool) {
	sample, ok := s.Device.Read(now)
	s.read = time.Now()
	return sample, ok
}

func (s *stopwatch) Write(now time.Duration, command device.Command) {
	s.times.Add(time.Since(s.read))
	s.Device.Write(now, command)
}

// result is what is left of a manoeuvre.
type result struct {
	*recording
	report  *realtime.Report
	packets device.Counters
	capped  int64
	// peak is the model's largest torque in N·m, and angle the wheel's last in rad.
	peak, angle float64
}

// connect returns the host's end of a link to a new wheel, and the loop that suits it.
// In lock-step, turn runs the wheel's cycle.
func connect(m rig.Manoeuvre, s settings) (channel device.Channel, loop realtime.Options, turn func(time.Duration), stop func() error, err error) {
	if !s.lockstep {
		channel, stop, err = startWheel(m, s.priority)
		return channel, s.loop(), func(time.Duration) {}, stop, err
	}
	near, far := lossy.Pair(lossy.Faults{}, 0)
	wheel, err := rig.NewWheel(device.NewDrive(far, device.LinkOptions{}), m.Driver, rig.Feedback().Limits)
	return near, realtime.Options{Clock: &realtime.ManualClock{}}, wheel.Cycle, func() error { return nil }, err
}

// drive does a manoeuvre, which begins when the torque comes on, and adds to times.
func drive(ctx context.Context, system *mbs.System, m rig.Manoeuvre, s settings, times *timings) (r result, err error) {
	sim := system.NewSimulator()
	if m.Speed != 0 {
		if _, err := sim.Parameter("speed"); err != nil {
			return r, errStanding
		}
		if err := sim.SetParameter("speed", m.Speed); err != nil {
			return r, err
		}
	}
	channel, loop, turn, stop, err := connect(m, s)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, stop()) }()
	host := device.NewHost(channel, device.LinkOptions{})
	options := rig.Feedback()
	options.StepTimes = &times.step
	chain, err := feedback.New(sim, &stopwatch{Device: host, times: &times.chain}, options)
	if err != nil {
		return r, err
	}
	if r.recording, err = newRecording(sim, m); err != nil {
		return r, err
	}
	runtime.GC() // so that no collection is under way in the loop, which starts none

	var driven, silent time.Duration
	r.report, err = chain.Run(ctx, loop, func(c realtime.Cycle, status feedback.Status) error {
		turn(c.Woke)
		if silent += rig.Period; status.State != feedback.NoLink {
			silent = 0
		}
		switch {
		case status.Err != nil:
			return status.Err
		case silent > patience:
			return fmt.Errorf("the wheel has been silent for %v", patience)
		case driven >= m.Duration:
			return realtime.ErrDone
		case driven > 0 || status.State == feedback.Active:
			r.add(driven, status)
			r.peak, r.angle, driven = max(r.peak, math.Abs(status.ModelTorque)), status.Wheel.Angle, driven+rig.Period
		}
		return nil
	})
	r.packets, r.capped = host.Counters(), sim.Stats().Capped
	return r, errors.Join(err, r.log.Close())
}
