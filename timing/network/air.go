package network

import (
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/mathext"

	"mbs/timing"
)

// air is the physical layer of the wireless protocols. A transmission costs time in proportion to the nodes that hear it and
// the receptions under way, and to all nodes only if one has moved.
type air struct {
	*core
	Radio
	capture  bool // a frame can survive a weaker one that is heard too
	antennas []antenna
	mobile   []*antenna
	active   []*antenna // transmitting
	layout   uint64     // counts moves, from 1
}

// access is a node's rule for using the air.
type access interface {
	// busy and idle tell when the medium, as the node senses it, changes.
	busy()
	idle()
	// transmitted follows the node's own transmission, whose receptions are then judged.
	transmitted()
}

type antenna struct {
	*station
	air     *air
	access  access
	place   Point
	path    func(time.Duration) Point
	mobile  bool
	moved   uint64 // the layout that its last move made
	power   float64
	energy  float64
	battery *timing.Battery
	heard   int // transmissions that it senses, its own among them

	signal    []float64 // the power that each node gets from this one
	audience  []*antenna
	mapped    uint64  // the layout that those two are for
	radiated  float64 // and the power
	onAir     bool
	began     time.Duration
	pace      pace
	bits      int64
	receivers []reception
	alarm     *timing.Alarm
}

// reception is a transmission at one of the nodes that it is meant for.
type reception struct {
	at           *antenna
	signal       float64
	noise, worst float64 // the sum of other signals, now and at most
	spoiled      bool
}

func newAir(c *core, r Radio, capture bool) *air {
	m := &air{core: c, Radio: r, capture: capture, antennas: make([]antenna, c.Nodes), layout: 1}
	for i := range m.antennas {
		a := &m.antennas[i]
		a.station, a.air, a.power, a.alarm = &c.stations[i], m, r.Power, c.world.NewAlarm(a.complete)
		if c.stations[i].antenna = a; i < len(r.Places) {
			a.place = r.Places[i]
		}
	}
	return m
}

func (a *antenna) moveTo(p Point) {
	if !p.finite() {
		a.fail(fmt.Errorf("its place at %v is %v; it must be finite", a.air.world.Now(), p))
	} else if p != a.place {
		a.place = p
		a.air.layout++
		a.moved = a.air.layout
	}
}

func (a *antenna) follow() {
	if a.path != nil {
		a.moveTo(a.path(a.air.world.Now()))
	}
}

// survey brings signal and audience up to date.
func (a *antenna) survey() {
	m := a.air
	for _, b := range m.mobile {
		b.follow()
	}
	power := a.power
	if a.dead() {
		power = 0
	}
	if a.mapped == m.layout && a.radiated == power && m.Gain == nil {
		return
	}
	if a.signal == nil {
		a.signal = make([]float64, len(m.antennas))
	}
	all := a.mapped == 0 || a.moved > a.mapped || a.radiated != power || m.Gain != nil
	a.audience = a.audience[:0]
	for i := range m.antennas {
		b := &m.antennas[i]
		if b != a && (all || b.moved > a.mapped) {
			a.signal[i] = power * a.gain(b)
		}
		if a.signal[i] >= m.Threshold {
			a.audience = append(a.audience, b)
		}
	}
	a.mapped, a.radiated = m.layout, power
}

func (a *antenna) gain(to *antenna) float64 {
	path := Path{From: a.number(), To: to.number(), Sender: a.place, Receiver: to.place}
	if a.air.Gain == nil {
		return 1 / raise(path.Distance()+1, a.air.Exponent)
	}
	gain := a.air.Gain(path)
	if !finite(gain) || gain < 0 {
		a.fail(fmt.Errorf("the Gain to %q, %g m away, is %v; return a finite ratio of powers, not decibels", to.name, path.Distance(), gain))
		return 0
	}
	return gain
}

// raise returns x^a. The usual exponents are multiples of a half, and need no logarithm.
func raise(x, a float64) float64 {
	halves := int(min(2*a, 16))
	if float64(halves) != 2*a {
		return math.Exp(a * math.Log(x))
	}
	power := 1.0
	if halves%2 == 1 {
		power = math.Sqrt(x)
	}
	for range halves / 2 {
		power *= x
	}
	return power
}

// sweep takes off the air what ends at this instant, so that it does not overlap what begins.
func (m *air) sweep() {
	for i, now := len(m.active)-1, m.world.Now(); i >= 0; i-- {
		if m.active[i].pace.end <= now {
			m.active[i].leave()
		}
	}
}

// transmit sends bits, after a preamble, to one node or to all.
func (a *antenna) transmit(to int, bits int64, preamble time.Duration, rate float64) {
	m, now := a.air, a.air.world.Now()
	m.sweep()
	a.survey()
	a.began, a.bits, a.receivers = now, bits, a.receivers[:0]
	a.alarm.Set(a.pace.send(now+preamble, bits, rate))
	a.spend(a.radiated * (a.pace.end - now).Seconds())
	if to == Broadcast {
		for _, b := range a.audience {
			a.address(b)
		}
	} else if a.signal[to-1] >= m.Threshold {
		a.address(&m.antennas[to-1])
	}
	for _, other := range m.active {
		for i := range other.receivers {
			other.receivers[i].disturb(a)
		}
		for i := range a.receivers {
			a.receivers[i].disturb(other)
		}
	}
	a.onAir, m.active = true, append(m.active, a)
	a.begin()
	a.hear()
	for _, b := range a.audience {
		b.hear()
	}
}

func (a *antenna) dead() bool { return a.battery != nil && a.battery.Empty() }

func (a *antenna) spend(joules float64) {
	if a.energy += joules; a.battery != nil {
		a.battery.Drain(joules)
	}
}

func (a *antenna) address(b *antenna) {
	if !b.dead() {
		a.receivers = append(a.receivers, reception{at: b, signal: a.signal[b.index]})
	}
}

func (r *reception) disturb(by *antenna) {
	power := by.signal[r.at.index]
	r.noise += power
	r.worst = max(r.worst, r.noise)
	if by == r.at || power >= r.signal || !by.air.capture && power >= by.air.Threshold {
		r.spoiled = true
	}
}

func (a *antenna) hear() {
	if a.heard++; a.heard == 1 {
		a.access.busy()
	}
}

func (a *antenna) unhear() {
	if a.heard--; a.heard == 0 {
		a.access.idle()
	}
}

// leave takes a transmission off the air.
func (a *antenna) leave() {
	m := a.air
	i := slices.Index(m.active, a)
	a.onAir, m.active = false, slices.Delete(m.active, i, i+1)
	for _, other := range m.active {
		for i := range other.receivers {
			r := &other.receivers[i]
			r.noise -= a.signal[r.at.index]
		}
	}
	a.unhear()
	for _, b := range a.audience {
		b.unhear()
	}
}

// complete ends a transmission, and keeps in receivers those that got it.
func (a *antenna) complete() {
	if a.onAir {
		a.leave()
	}
	lost, collided := a.air.unlucky(), false
	kept := a.receivers[:0]
	for _, r := range a.receivers {
		if r.spoiled || r.worst > 0 && !a.air.corrects(r.signal/r.worst, a.bits) {
			collided = true
		} else if !lost {
			kept = append(kept, r)
		}
	}
	if a.receivers = kept; collided {
		a.collide()
	}
	a.access.transmitted()
	a.end(a.began)
}

// corrects draws whether the wrong bits of a frame, which are binomially distributed, are few enough.
func (m *air) corrects(sir float64, bits int64) bool {
	if sir > 64 { // a bit is wrong with a probability below 1e-29
		return true
	}
	wrong, n := math.Erfc(math.Sqrt(sir))/2, float64(bits)
	k := math.Floor(m.Coding * n)
	return m.random.Float64() >= mathext.RegIncBeta(k+1, n-k, wrong) // that is P(more than k are wrong)
}
