package network

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"mbs/timing"
)

// medium is a protocol at work. It holds the frames offered to it. For each one it calls core.arrive for every receiver,
// station.done once the sender is rid of it, and core.release last.
type medium interface {
	offer(f *frame)
}

// fussyMedium is a medium that gives Frame.Slot a meaning, or cannot carry every frame.
type fussyMedium interface {
	admit(from *station, e envelope) error
}

// core is all of a network that does not depend on the payload's type.
type core struct {
	Options
	world    *timing.World
	random   *rand.Rand
	medium   medium
	fussy    fussyMedium // the medium, or nil
	stations []station
	horizon  time.Duration // the last time to send, so that counts of bits cannot overflow

	spare  []*frame
	made   int
	serial uint64
	delays []*delay
	hand   func(f *frame, to *station)
	forget func(f *frame)
}

func newCore(w *timing.World, options Options) (*core, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if options.Queue == 0 {
		options.Queue = defaultQueue
	}
	c := &core{Options: options, world: w, random: w.Rand("network " + options.Name), stations: make([]station, options.Nodes)}
	c.horizon = min(never/2, bitTime(1<<60, c.Rate))
	numbers := make(map[string]int, options.Nodes)
	for i := range c.stations {
		name := fmt.Sprint("node ", i+1)
		if i < len(options.NodeNames) && options.NodeNames[i] != "" {
			name = options.NodeNames[i]
		}
		if first := numbers[name]; first != 0 {
			return nil, fmt.Errorf("nodes %d and %d are both named %q; give each its own name", first, i+1, name)
		}
		numbers[name] = i + 1
		c.stations[i] = station{core: c, index: i, name: name, pre: options.PreDelay, post: options.PostDelay}
	}
	var err error
	if c.medium, err = options.Protocol.build(c); err != nil {
		return nil, err
	}
	c.fussy, _ = c.medium.(fussyMedium)
	for i := range c.stations {
		c.stations[i].track = w.Track(c.Name, c.stations[i].name)
	}
	return c, nil
}

func (c Options) check() error {
	switch {
	case c.Protocol == nil:
		return errors.New("no Protocol is given; try network.CAN{} or network.Ethernet{}")
	case c.Nodes < 2 || c.Nodes > mostNodes:
		return fmt.Errorf("the number of Nodes is %d; it must be from 2 to %d", c.Nodes, mostNodes)
	case len(c.NodeNames) > c.Nodes:
		return fmt.Errorf("there are %d NodeNames for %d Nodes; drop a name or add a node", len(c.NodeNames), c.Nodes)
	case !(c.Rate >= 1 && c.Rate <= 1e12):
		return fmt.Errorf("the Rate is %v; give bits a second from 1 to 1e12, such as 500e3", c.Rate)
	case c.MinBits < 0 || c.MinBits > mostBits:
		return fmt.Errorf("MinBits is %d; it must be from 0 to %d", c.MinBits, mostBits)
	case !(c.Loss >= 0 && c.Loss <= 1):
		return fmt.Errorf("the Loss is %v; give a probability from 0 to 1, such as 0.05 for 5%%", c.Loss)
	case c.Queue < 0:
		return fmt.Errorf("the Queue is %d; give a number of frames, or 0 for %d", c.Queue, defaultQueue)
	}
	return checkDelays(c.PreDelay, c.PostDelay)
}

// polled counts as a call to the world, which ends a task that keeps asking without taking time.
func (c *core) polled() { c.world.Now() }

func (c *core) checkNumber(number int) error {
	if number < 1 || number > c.Nodes {
		return fmt.Errorf("there is no node %d; the numbers go from 1 to %d", number, c.Nodes)
	}
	return nil
}

func (c *core) checkFrame(from *station, e envelope) error {
	switch {
	case c.world.Now() > c.horizon:
		return fmt.Errorf("at this Rate the network counts bits only until %v", c.horizon)
	case e.to == from.number():
		return errors.New("it is addressed to its sender; a node does not hear itself")
	case e.bits < 0 || e.bits > mostBits || c.padded(e.bits) == 0:
		return fmt.Errorf("it has %d bits; give from 1 to %d", e.bits, mostBits)
	case e.to != Broadcast && c.checkNumber(e.to) != nil:
		return c.checkNumber(e.to)
	case c.fussy != nil:
		return c.fussy.admit(from, e)
	}
	return e.noSlot()
}

func (e envelope) noSlot() error {
	if e.slot != 0 {
		return fmt.Errorf("its Slot is %d, but only FlexRay and Profinet have slots to pick; leave it 0", e.slot)
	}
	return nil
}

// padded returns a frame's length on the medium.
func (c *core) padded(bits int) int64 { return int64(max(bits, c.MinBits)) }

// accept returns a new frame, or nil if it is wrong or finds no room.
func (c *core) accept(from *station, e envelope) *frame {
	if c.medium == nil { // the configuration was bad
		return nil
	}
	if err := c.checkFrame(from, e); err != nil {
		from.fail(fmt.Errorf("cannot send a frame at %v: %w", c.world.Now(), err))
		return nil
	}
	if from.held >= c.Queue {
		from.stats.Refused++
		from.track.Mark("refused")
		return nil
	}
	var f *frame
	if last := len(c.spare) - 1; last >= 0 {
		f, c.spare = c.spare[last], c.spare[:last]
	} else {
		f = &frame{index: c.made}
		c.made++
	}
	c.serial++
	*f = frame{envelope: e, index: f.index, from: from, length: c.padded(e.bits), sent: c.world.Now(), serial: c.serial, holders: 1}
	if c.ByPriority {
		f.rank = e.priority
	}
	from.held++
	from.stats.Sent++
	return f
}

// submit passes an accepted frame to the medium, after the sender's delay.
func (c *core) submit(f *frame) {
	if f.from.pre > 0 {
		c.postpone(f, nil, f.from.pre)
	} else {
		c.medium.offer(f)
	}
	f.from.show()
}

// unlucky draws whether a transmission is lost.
func (c *core) unlucky() bool { return c.Loss > 0 && c.random.Float64() < c.Loss }

// finish ends the one transmission of a frame on a medium that all nodes hear.
func (c *core) finish(f *frame) {
	f.from.done()
	c.spread(f)
	c.release(f)
}

// spread brings a frame to its receivers, unless it is lost.
func (c *core) spread(f *frame) {
	switch {
	case c.unlucky():
	case f.to != Broadcast:
		c.arrive(f, &c.stations[f.to-1])
	default:
		for i := range c.stations {
			if i != f.from.index {
				c.arrive(f, &c.stations[i])
			}
		}
	}
}

// arrive delivers a frame after the receiver's delay. That is always an event of its own, so that the user's code never
// runs while a medium is half way through a change.
func (c *core) arrive(f *frame, to *station) {
	f.holders++
	c.postpone(f, to, to.post)
}

// release gives up one hold on a frame.
func (c *core) release(f *frame) {
	if f.holders--; f.holders > 0 {
		return
	}
	if !f.reached {
		f.from.stats.Lost++
		f.from.track.Mark("lost")
	}
	c.forget(f)
	c.spare = append(c.spare, f)
}

// delay holds a frame on its way to a receiver, or to the medium if that is nil.
type delay struct {
	core  *core
	alarm *timing.Alarm
	frame *frame
	to    *station
}

func (c *core) postpone(f *frame, to *station, by time.Duration) {
	var d *delay
	if last := len(c.delays) - 1; last >= 0 {
		d, c.delays = c.delays[last], c.delays[:last]
	} else {
		d = &delay{core: c}
		d.alarm = c.world.NewAlarm(d.expire)
	}
	d.frame, d.to = f, to
	d.alarm.Set(c.world.Now() + by)
}

func (d *delay) expire() {
	c, f, to := d.core, d.frame, d.to
	c.delays = append(c.delays, d)
	if to == nil {
		c.medium.offer(f)
		return
	}
	c.hand(f, to)
	c.release(f)
}
