package core

import (
	"fmt"

	"mbs/internal/compile"
)

// SetInput sets a lane's input and its derivatives. Values that are not finite are ignored, and stop the lane.
func (b *Batch) SetInput(lane, i int, value, rate, acceleration float64) {
	s, u := b.seats[lane], &b.at.Inputs[i]
	v, r, a := s.slot(s.index, u.Value), s.slot(s.index, u.Rate), s.slot(s.index, u.Acceleration)
	switch {
	case !Finite(value) || !Finite(rate) || !Finite(acceleration):
		s.stop(s.index, b.system.inputError(i, b.Slot(lane, b.at.Time)))
	case *v != value || *r != rate || *a != acceleration:
		*v, *r, *a, *s.slot(s.index, b.at.Stale) = value, rate, acceleration, 1
		s.forget(s.set())
	}
}

// Output returns an output's value for a lane's present state.
func (b *Batch) Output(lane, i int) (float64, error) {
	s := b.seats[lane]
	return s.output(s.index, i, s.set())
}

// Outputs fills dst with an output's value in each lane, or 0 where it has none.
func (b *Batch) Outputs(i int, dst []float64) (first error) {
	if err := b.CheckLen(len(dst)); err != nil {
		return err
	}
	for lane, s := range b.seats {
		var err error
		if dst[lane], err = s.output(s.index, i, s.used>>s.index<<s.index); err != nil && first == nil {
			first = &laneError{lane, err}
		}
	}
	return first
}

// output reads lane k, which is among those wanted. Other lanes are computed along
// with it for nothing, but not stale ones: to refresh them early would alter their bits.
func (g *group) output(k, i int, wanted laneSet) (float64, error) {
	l := g.system.layout
	output := &l.Output[i]
	if g.known[output.Level]&(1<<k) == 0 {
		for other := range g.used.all() {
			if *g.slot(other, l.Stale) == 0 {
				wanted |= 1 << other
			}
		}
		wanted &^= g.known[output.Level]
		entry := g.system.entries.Outputs[output.Level]
		failed := g.run(entry, wanted)
		for level := compile.Motion; level <= output.Level; level++ {
			g.known[level] |= wanted &^ failed
		}
		if failed&(1<<k) != 0 {
			return 0, g.explain(k, entry)
		}
	}
	value := *g.slot(k, l.Outputs[i])
	if !Finite(value) {
		return 0, &Error{Time: *g.slot(k, l.Time), Culprit: output.Source, Reason: notFinite}
	}
	return value, nil
}

// CheckLen reports whether count is the number of lanes.
func (b *Batch) CheckLen(count int) error {
	if count != b.Len() {
		return fmt.Errorf("the batch has %d lanes, but the slice has %d elements", b.Len(), count)
	}
	return nil
}

// SetParameter changes a parameter in the lanes from first on, and reassembles them.
// A lane that refuses its value is left as it was, and stops.
func (b *Batch) SetParameter(i, first int, values []float64) (err error) {
	for len(values) > 0 {
		s := b.seats[first]
		count := min(len(values), s.width-s.index)
		copy(b.backup, s.memory)
		var lanes laneSet
		for j, value := range values[:count] {
			if refusal := b.system.checkParameter(i, value); refusal != nil {
				err = s.refuse(s.index+j, refusal, err)
				continue
			}
			*s.slot(s.index+j, b.at.Parameters[i]) = value
			lanes |= s.set() << j
		}
		s.underived |= lanes
		err = b.settle(s.group, b.system.entries.Revise, lanes, err)
		first, values = first+count, values[count:]
	}
	return err
}

// Reset returns every lane to t = 0 and the inputs' defaults, and clears its error.
func (b *Batch) Reset() (err error) {
	for i := range b.groups {
		g := &b.groups[i]
		for k := range g.stopped.all() {
			g.resume(k)
		}
		copy(b.backup, g.memory)
		err = b.settle(g, b.system.entries.Reset, g.used, err)
	}
	return err
}

// settle runs an entry, and returns the lanes in which it fails to the backup.
func (b *Batch) settle(g *group, entry int, lanes laneSet, first error) error {
	for k := range g.run(entry, lanes).all() {
		first = g.refuse(k, g.explain(k, entry), first)
		for at := k; at < len(b.backup); at += g.width {
			g.memory[at] = b.backup[at]
		}
		g.underived |= 1 << k
	}
	return first
}

// refuse stops lane k, and returns whichever error belongs to the earlier lane.
func (g *group) refuse(k int, err, other error) error {
	g.stop(k, err)
	if earlier, ok := other.(*laneError); ok && earlier.lane < g.first+k {
		return other
	}
	return &laneError{g.first + k, err}
}
