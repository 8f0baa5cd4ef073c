package core

import (
	"fmt"
	"iter"
	"math/bits"
	"runtime"

	"mbs/internal/compile"
	"mbs/internal/crew"
	"mbs/internal/engine"
	"mbs/program"
)

// The limits on a batch: its lanes, and the slots of all of them, which take 8 GiB.
const mostLanes, mostLaneSlots = 1 << 22, 1 << 30

// Batch is a system and many memories, called lanes.
type Batch struct {
	system *System
	at     *compile.Places[program.Slot]
	groups []group
	// seats has an element for each lane.
	seats []seat
	crew  *crew.Crew
	task  task
	// backup holds the states of one group while a change may still fail.
	backup []float64
}

// laneSet has a bit for each lane of a group.
type laneSet uint32

func (set laneSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint32(set); rest != 0 && yield(bits.TrailingZeros32(rest)); rest &= rest - 1 {
		}
	}
}

// group holds the lanes that share the processor's vectors.
type group struct {
	system *System
	lanes  *engine.Lanes
	memory []float64
	width  int
	// first is the number in the batch of the group's lane 0.
	first int
	used  laneSet
	// stopped lanes have an error in errs. Underived ones have yet to run Derive.
	stopped, underived laneSet
	// known holds, by level, the lanes whose outputs belong to their present state.
	known [compile.Levels]laneSet
	errs  []error
}

// seat says where a lane is.
type seat struct {
	*group
	index int
}

func (s seat) set() laneSet { return 1 << s.index }

// NewBatch returns lanes at t = 0, to be shared among threads, or among all cores if that is 0.
func (s *System) NewBatch(lanes, threads int) (*Batch, error) {
	if most := min(mostLanes, mostLaneSlots/len(s.initial)); lanes < 1 || lanes > most {
		return nil, fmt.Errorf("a batch of this model has from 1 to %d lanes, not %d", most, lanes)
	}
	vectors := s.code.NewLanes()
	width := vectors.Width()
	b := &Batch{system: s, at: &s.layout.Places, groups: make([]group, (lanes+width-1)/width), seats: make([]seat, lanes)}
	for i := range b.groups {
		if i > 0 {
			vectors = s.code.NewLanes()
		}
		g := &b.groups[i]
		*g = group{system: s, lanes: vectors, memory: vectors.Memory(), width: width, first: i * width, errs: make([]error, width)}
		for k := range width {
			g.put(k, s.initial) // spare lanes too, so that they compute with ordinary numbers
			if g.first+k < lanes {
				b.seats[g.first+k] = seat{g, k}
				g.used |= 1 << k
			}
		}
	}
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	b.crew = crew.New(min(threads, len(b.groups)))
	b.backup = make([]float64, s.program.State*width)
	b.task.batch = b
	b.task.spares = make([]*Simulator, b.crew.Size())
	return b, nil
}

func (g *group) slot(k int, slot program.Slot) *float64 { return &g.memory[int(slot)*g.width+k] }

// get copies the leading slots of lane k into dst.
func (g *group) get(k int, dst []float64) {
	memory, width := g.memory[k:], g.width
	for slot := range dst {
		dst[slot] = memory[slot*width]
	}
}

// put overwrites the leading slots of lane k.
func (g *group) put(k int, values []float64) {
	memory, width := g.memory[k:], g.width
	for slot, value := range values {
		memory[slot*width] = value
	}
}

func (g *group) setState(k int, state []float64) {
	l := g.system.layout
	changed := *g.slot(k, l.StepSize) != state[l.StepSize]
	for _, slot := range l.Parameters {
		changed = changed || *g.slot(k, slot) != state[slot]
	}
	if changed {
		g.underived |= 1 << k
	}
	g.put(k, state)
	g.forget(1 << k)
}

func (g *group) forget(lanes laneSet) {
	for level := range g.known {
		g.known[level] &^= lanes
	}
}

// run runs an entry in some lanes, and returns those in which it failed.
func (g *group) run(entry int, lanes laneSet) (failed laneSet) {
	if g.underived != 0 {
		g.lanes.Run(g.system.entries.Derive, uint32(g.underived))
		g.underived = 0
	}
	g.forget(lanes)
	g.lanes.Run(entry, uint32(lanes))
	for k, status := range g.memory[int(g.system.layout.Status)*g.width:][:g.width] {
		if status != compile.Fine {
			failed |= 1 << k
		}
	}
	return failed & lanes
}

// explain returns the error of an entry that has just failed in lane k.
func (g *group) explain(k, entry int) error {
	memory := make([]float64, len(g.system.initial))
	g.get(k, memory)
	return g.system.Explain(memory, entry)
}

// laneError names the lane that an error belongs to.
type laneError struct {
	lane int
	err  error
}

func (e *laneError) Error() string { return fmt.Sprintf("lane %d: %v", e.lane, e.err) }
func (e *laneError) Unwrap() error { return e.err }

// stop keeps lane k from stepping. The first reason stands.
func (g *group) stop(k int, err error) {
	if g.errs[k] == nil {
		g.errs[k], g.stopped = &laneError{g.first + k, err}, g.stopped|1<<k
	}
}

func (g *group) resume(k int) { g.errs[k], g.stopped = nil, g.stopped&^(1<<k) }

// System returns the batch's system.
func (b *Batch) System() *System { return b.system }

// Len returns the number of lanes.
func (b *Batch) Len() int { return len(b.seats) }

// Slot returns the value of one of a lane's slots.
func (b *Batch) Slot(lane int, slot program.Slot) float64 {
	s := b.seats[lane]
	return *s.slot(s.index, slot)
}

// State copies a lane's state into dst, which has the size of a state.
func (b *Batch) State(lane int, dst []float64) {
	s := b.seats[lane]
	s.get(s.index, dst)
}

// SetState overwrites a lane's state with one of the same system, and clears its error.
func (b *Batch) SetState(lane int, state []float64) {
	s := b.seats[lane]
	s.setState(s.index, state)
	s.resume(s.index)
}

// CopyTo gives a simulator of the same system a lane's state.
func (b *Batch) CopyTo(lane int, sim *Simulator) {
	s := b.seats[lane]
	s.copyTo(s.index, sim)
}

func (g *group) copyTo(k int, sim *Simulator) {
	g.get(k, sim.backup)
	sim.SetState(sim.backup)
	sim.Defer(nil)
}

// Err returns the error that stopped a lane, or nil.
func (b *Batch) Err(lane int) error {
	s := b.seats[lane]
	if stop, ok := s.errs[s.index].(*laneError); ok {
		return stop.err
	}
	return nil
}

// firstErr returns the error of the first lane that is stopped, with its number.
func (b *Batch) firstErr() error {
	for i := range b.groups {
		if g := &b.groups[i]; g.stopped != 0 {
			return g.errs[bits.TrailingZeros32(uint32(g.stopped))]
		}
	}
	return nil
}
