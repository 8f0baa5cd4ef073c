package core

import (
	"fmt"
	"math"
)

const (
	// worthSharing is the work, in slots times steps, below which waking a thread costs more than it saves.
	worthSharing = 1 << 13
	// partsPerThread evens out groups that take more iterations than others.
	partsPerThread = 8
	// mostWidth is the number of bits in a laneSet.
	mostWidth = 32
)

// task is the job of advancing every group: by steps, or else to a time.
type task struct {
	batch  *Batch
	parts  int
	steps  int
	toTime bool
	time   float64
	// spares holds a simulator for each thread that has needed one.
	spares []*Simulator
}

// Do advances a run of groups.
func (t *task) Do(part, worker int) {
	groups := t.batch.groups
	bound := func(part int) int { return int(int64(part) * int64(len(groups)) / int64(t.parts)) }
	for i := bound(part); i < bound(part+1); i++ {
		if g := &groups[i]; t.toTime {
			g.stepTo(t.time, &t.spares[worker])
		} else {
			g.step(g.used, int64(t.steps))
		}
	}
}

// advance carries out the task, which takes about so many steps in each lane.
func (b *Batch) advance(steps float64) error {
	b.task.parts = 1
	if steps*float64(len(b.groups)*len(b.system.initial)) >= worthSharing {
		b.task.parts = min(len(b.groups), partsPerThread*b.crew.Size())
	}
	b.crew.Run(&b.task, b.task.parts)
	return b.firstErr()
}

// Step advances each lane that is not stopped by some steps.
func (b *Batch) Step(steps int) error {
	if steps < 0 {
		return fmt.Errorf("cannot take %d steps: the number must not be negative", steps)
	}
	b.task.toTime, b.task.steps = false, steps
	return b.advance(float64(steps))
}

// StepTo advances each lane that is not stopped as [Simulator.StepTo] would.
func (b *Batch) StepTo(t float64) error {
	if !(t >= 0 && Finite(t)) {
		return fmt.Errorf("cannot step to t = %g s: the time must be finite and lie ahead", t)
	}
	b.task.toTime, b.task.time = true, t
	last := b.Len() - 1
	return b.advance(math.Abs(t-b.Slot(last, b.at.Time)) / b.Slot(last, b.at.StepSize))
}

func (g *group) step(lanes laneSet, steps int64) {
	entry := g.system.entries.Step
	for ; steps > 0 && lanes&^g.stopped != 0; steps-- {
		if failed := g.run(entry, lanes&^g.stopped); failed != 0 {
			for k := range failed.all() {
				g.stop(k, g.explain(k, entry))
			}
		}
	}
}

// stepTo takes ordinary steps side by side, and leaves the rarer intervals to a spare simulator.
func (g *group) stepTo(t float64, spare **Simulator) {
	at := &g.system.layout.Places
	var sizes [mostWidth]float64
	var left [mostWidth]int64
	var ordinary laneSet
	for k := range (g.used &^ g.stopped).all() {
		sizes[k] = *g.slot(k, at.StepSize)
		if steps, size, ok := equalSteps(*g.slot(k, at.Time), t, sizes[k]); ok {
			ordinary, left[k] = ordinary|1<<k, int64(steps)
			g.setStepSize(k, size)
		} else {
			g.stepAloneTo(k, t, spare)
		}
	}
	for moving := ordinary; moving != 0; {
		steps := int64(math.MaxInt64)
		for k := range moving.all() {
			steps = min(steps, left[k])
		}
		g.step(moving, steps)
		for k := range moving.all() {
			if left[k] -= steps; left[k] == 0 {
				moving &^= 1 << k
			}
		}
	}
	for k := range ordinary.all() {
		g.setStepSize(k, sizes[k])
		if time := g.slot(k, at.Time); g.errs[k] == nil && *time != t {
			*time, *g.slot(k, at.Carry) = t, 0
			g.forget(1 << k)
		}
	}
}

func (g *group) setStepSize(k int, h float64) {
	if size := g.slot(k, g.system.layout.StepSize); *size != h {
		*size, g.underived = h, g.underived|1<<k
	}
}

func (g *group) stepAloneTo(k int, t float64, spare **Simulator) {
	if *spare == nil {
		*spare = g.system.NewSimulator()
	}
	g.copyTo(k, *spare)
	if err := (*spare).StepTo(t); err != nil {
		g.stop(k, err)
	}
	g.setState(k, (*spare).State())
}
