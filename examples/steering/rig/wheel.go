// Package rig simulates the hardware of a driving simulator: a steering wheel on a
// direct-drive motor with an encoder, and a driver's hands. It works over any link.
// Its figures are plausible, and come from no real device.
package rig

import (
	"math"
	"time"

	"mbs/realtime/device"
	"mbs/realtime/feedback"
)

// Period is the interval between calls of [Wheel.Cycle].
const Period = time.Millisecond

const (
	inertia  = 0.05 // kg·m², of the rim and the rotor
	damping  = 0.25 // N·m·s/rad
	friction = 0.02 // N·m
	creep    = 0.01 // rad/s, over which the friction builds up
	motorLag = 1e-3 // s, of the current loop

	armStiffness = 60 // N·m/rad
	armDamping   = 2  // N·m·s/rad
	armStrength  = 25 // N·m

	countsPerTurn = 1 << 16
	// center lies just below the counter's wrap, which every turn to the left thus crosses.
	center   = 1<<32 - 1000
	substeps = 10
)

// Feedback returns the options of a chain that suits the wheel. The scale stands in
// for power steering, and brings a car's parking torque within the motor's 8.5 N·m.
func Feedback() feedback.Options {
	return feedback.Options{Encoder: feedback.Encoder{CountsPerTurn: countsPerTurn, Center: center}, Scale: 0.2}
}

// Link is the wheel's end of a link, such as a [device.Drive].
type Link interface {
	Read(now time.Duration) (device.Command, bool)
	Write(device.Sample)
}

// Wheel is the simulated hardware:
//
//	J θ̈ = motor + hands - c θ̇ - friction
type Wheel struct {
	// Angle (rad), Rate (rad/s) and the motor's Torque (N·m) are the true ones, left positive.
	Angle, Rate, Torque float64

	link     Link
	driver   Driver
	watchdog *device.Watchdog
	// clock is the drive's own, and driven is the time since the first command that was enabled.
	clock, driven time.Duration
}

// NewWheel returns a wheel at rest in the centre. Its driver begins when the motor is first enabled.
func NewWheel(link Link, driver Driver, limits device.Limits) (*Wheel, error) {
	watchdog, err := device.NewWatchdog(limits)
	if err != nil {
		return nil, err
	}
	return &Wheel{link: link, driver: driver, watchdog: watchdog}, nil
}

// Cycle takes the newest command, moves on by one [Period], and sends a sample. It does not allocate.
func (w *Wheel) Cycle(now time.Duration) {
	command, fresh := w.link.Read(now)
	if fresh {
		w.watchdog.Feed(now, command)
	}
	if w.clock += Period; w.driven > 0 || fresh && command.Enable {
		w.driven += Period
	}
	w.move(w.watchdog.Torque(now))
	counts := int64(math.Round(w.Angle / (2 * math.Pi) * countsPerTurn))
	w.link.Write(device.Sample{Time: w.clock, Count: uint32(center + counts), Torque: w.Torque})
}

// move integrates one period by the semi-implicit Euler rule.
func (w *Wheel) move(demand float64) {
	h := Period.Seconds() / substeps
	aim, holding := w.driver(w.driven.Seconds())
	for range substeps {
		w.Torque += (demand - w.Torque) * h / motorLag
		load := w.Torque - damping*w.Rate - friction*math.Tanh(w.Rate/creep)
		if holding {
			load += min(max(armStiffness*(aim-w.Angle)-armDamping*w.Rate, -armStrength), armStrength)
		}
		w.Rate += h * load / inertia
		w.Angle += h * w.Rate
	}
}
