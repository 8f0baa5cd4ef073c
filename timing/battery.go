package timing

import (
	"cmp"
	"math"
	"time"
)

// BatteryOptions describe a battery. Energies are in joules.
type BatteryOptions struct {
	// Name is the group of the track "energy". It defaults to "battery", with a number if that is taken.
	Name string
	// Energy is what it holds at first. Capacity bounds charging, and defaults to Energy.
	Energy, Capacity float64
	// Restart is the energy at which a battery that ran out works again. It defaults to 1% of the capacity.
	Restart float64
}

// Battery integrates the power of its loads: dE/dt = −ΣP. While it is empty, only loads that charge it count.
type Battery struct {
	world   *World
	options BatteryOptions
	energy  float64
	since   time.Duration
	loads   []float64
	power   float64 // their sum
	empty   bool
	turn    *Alarm // when it runs out, or restarts
	full    *Alarm // when charging ends, which is a corner of its curve
	kernels []*Kernel
	track   *Track
}

// NewBattery adds a battery to the world.
func (w *World) NewBattery(options BatteryOptions) *Battery {
	o := options
	o.Name = w.NewGroup("battery", o.Name)
	o.Capacity = cmp.Or(o.Capacity, o.Energy)
	o.Restart = cmp.Or(o.Restart, o.Capacity/100)
	if !(finite(o.Capacity) && o.Energy >= 0 && o.Restart > 0 && max(o.Energy, o.Restart) <= o.Capacity) {
		w.failf("battery %q: Energy (%g J) and Restart (%g J) must lie between 0 and a positive Capacity (%g J)", o.Name, o.Energy, o.Restart, o.Capacity)
		o.Energy, o.Capacity, o.Restart = 0, 1, 1
	}
	b := &Battery{world: w, options: o, energy: o.Energy, since: w.now, empty: o.Energy == 0, track: w.Track(o.Name, "energy")}
	b.track.follow(b.level)
	b.turn = w.NewAlarm(func() {
		b.energy, b.since = 0, w.now
		if b.empty {
			b.energy = o.Restart
		}
		b.update()
	})
	b.full = w.NewAlarm(b.track.note)
	b.full.passive = true
	return b
}

// Energy returns the joules left.
func (b *Battery) Energy() float64 {
	b.world.called()
	return b.level()
}

func (b *Battery) level() float64 {
	return b.clamp(b.energy - b.power*(b.world.now-b.since).Seconds())
}

func (b *Battery) clamp(energy float64) float64 { return min(max(energy, 0), b.options.Capacity) }

// Empty reports whether the battery has run out, and has not been charged to its Restart level since.
func (b *Battery) Empty() bool {
	b.world.called()
	return b.empty
}

// Drain takes joules at once, as for a frame sent by radio. A negative amount charges.
func (b *Battery) Drain(joules float64) {
	if !finite(joules) {
		b.world.failf("at %v: battery %q was drained of %g J", b.world.now, b.options.Name, joules)
	} else if !b.empty || joules < 0 {
		b.track.note()
		b.energy, b.since = b.clamp(b.Energy()-joules), b.world.now
		b.update()
	}
}

// NewLoad returns a function that sets the watts drawn by one more consumer, at first 0. Negative power charges.
func (b *Battery) NewLoad() func(watts float64) {
	i := len(b.loads)
	b.loads = append(b.loads, 0)
	return func(watts float64) {
		if !(math.Abs(watts) <= 1e100) {
			b.world.failf("at %v: battery %q was given a load of %g W", b.world.now, b.options.Name, watts)
		} else if watts != b.loads[i] {
			b.energy, b.since = b.Energy(), b.world.now
			b.loads[i] = watts
			b.update()
		}
	}
}

// update follows a change at this instant, and predicts the next turn.
func (b *Battery) update() {
	if empty := b.energy == 0 || b.empty && b.energy < b.options.Restart; empty != b.empty {
		b.empty = empty
		for _, k := range b.kernels {
			k.poke()
		}
	}
	b.power = 0
	for _, watts := range b.loads {
		if !b.empty || watts < 0 {
			b.power += watts
		}
	}
	b.track.note()
	if room := b.options.Capacity - b.energy; b.power < 0 && room > 0 {
		b.full.Set(later(b.world.now, nanoseconds(-room/b.power*1e9)))
	} else {
		b.full.Cancel()
	}
	b.turn.passive = !b.empty
	var seconds float64
	switch {
	case !b.empty && b.power > 0:
		seconds = b.energy / b.power
	case b.empty && b.power < 0:
		seconds = (b.energy - b.options.Restart) / b.power
	default:
		b.turn.Cancel()
		return
	}
	b.turn.Set(later(b.world.now, nanoseconds(seconds*1e9)))
}
