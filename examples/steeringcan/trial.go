package main

import (
	"fmt"
	"math"
	"time"

	"mbs"
	"mbs/examples/steering/rig"
	"mbs/examples/vehicles"
	"mbs/realtime/feedback"
	"mbs/timing"
	"mbs/timing/network"
)

const (
	speed = 20.0 // m/s
	nudge = 0.2  // rad
	// The driver lets go at release. The swing is measured in two windows, of which the first begins at settled.
	release, settled, window = time.Second, 2 * time.Second, 2 * time.Second
	span                     = settled + 2*window

	chainTime, driveTime = 100 * time.Microsecond, 20 * time.Microsecond
)

func compile(name string) (*mbs.System, error) {
	if name != "car" && name != "planar-car" {
		return nil, fmt.Errorf("-model is %q; give car or planar-car", name)
	}
	m, err := vehicles.Load(name)
	if err != nil {
		return nil, err
	}
	return mbs.Compile(m, mbs.Options{Step: rig.Period.Seconds()})
}

func moving(system *mbs.System) (*mbs.Simulator, error) {
	sim := system.NewSimulator()
	return sim, sim.SetParameter("speed", speed)
}

func nudgeAndRelease(t float64) (angle float64, holding bool) {
	return nudge * (1 - math.Cos(math.Pi*min(t/0.5, 1))) / 2, t < release.Seconds()
}

// outcome is how the free wheel swung.
type outcome struct {
	early, late float64 // half the range of its angle in each window, in rad
	latency     time.Duration
}

// unstable also holds for a swing that has outgrown the nudge, and may have stopped growing only at the motor's limit.
func (o outcome) unstable() bool { return o.late > o.early || o.late > 2*nudge }

// trial runs the chain and the wheel on two computers, joined by CAN at 500 kbit/s. A gateway delays the commands.
func trial(w *timing.World, system *mbs.System, delay time.Duration) (outcome, error) {
	sim, err := moving(system)
	if err != nil {
		return outcome{}, err
	}
	bus := network.New[message](w, network.Options{Name: "CAN", Protocol: network.CAN{}, Rate: 500e3, Nodes: 2, NodeNames: []string{"wheel", "host"}})
	bus.Node(wheelNode).SetDelays(0, delay)
	near, far := &hostEnd{node: bus.Node(hostNode)}, &wheelEnd{node: bus.Node(wheelNode)}
	chain, err := feedback.New(sim, near, rig.Feedback())
	if err != nil {
		return outcome{}, err
	}
	wheel, err := rig.NewWheel(far, nudgeAndRelease, rig.Feedback().Limits)
	if err != nil {
		return outcome{}, err
	}

	w.NewKernel(timing.KernelOptions{Name: "host"}).NewTask(timing.TaskOptions{Name: "chain", Period: rig.Period, Offset: rig.Period / 2},
		func(j *timing.Job) {
			if status := chain.Cycle(j.Now()); status.Err != nil {
				w.Fail(status.Err)
			}
			j.Execute(chainTime)
			near.flush()
		})
	var low, high [2]float64
	angle, torque := w.Track("wheel", "angle"), w.Track("wheel", "torque")
	w.NewKernel(timing.KernelOptions{Name: "drive"}).NewTask(timing.TaskOptions{Name: "motor", Period: rig.Period}, func(j *timing.Job) {
		now := j.Now()
		angle.Value(wheel.Angle)
		torque.Value(wheel.Torque)
		if since := now - settled; since >= 0 && now < span {
			k := since / window
			if low[k], high[k] = min(low[k], wheel.Angle), max(high[k], wheel.Angle); since%window == 0 {
				low[k], high[k] = wheel.Angle, wheel.Angle
			}
		}
		if now > 0 {
			far.flush()
		}
		wheel.Cycle(now)
		j.Execute(driveTime)
	})
	err = w.Run(span)
	return outcome{(high[0] - low[0]) / 2, (high[1] - low[1]) / 2, far.latency}, err
}

// bisect returns the longest delay at which the wheel is stable, to one period, and the outcome there.
func bisect(system *mbs.System) (time.Duration, outcome, error) {
	const longest = 256 * rig.Period
	stable, unstable := -rig.Period, longest
	var edge outcome
	for unstable-stable > rig.Period {
		delay := stable + ((unstable - stable) / 2).Truncate(rig.Period)
		w := timing.NewWorld(1)
		o, err := trial(w, system, delay)
		if w.Close(); err != nil {
			return 0, o, fmt.Errorf("with a delay of %v: %w", delay, err)
		}
		if o.unstable() {
			unstable = delay
		} else {
			stable, edge = delay, o
		}
	}
	if stable < 0 || unstable == longest {
		return 0, edge, fmt.Errorf("the limit of stability is not between 0 and %v", longest)
	}
	return stable, edge, nil
}
