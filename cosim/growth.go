package cosim

import "math"

// Unstable names the inputs, as "part.input", whose coupling seems to be diverging at this
// time: the jumps from one step's polynomial to the next grow exponentially, and have reached a
// tenth of the input's range. Ask after a run, also one that failed.
//
// It needs no bond, but sees only a violent instability. A [Bond] sees a slow one too.
func (m *Master) Unstable() []string {
	var names []string
	for _, p := range m.parts {
		for i := range p.links {
			if l := &p.links[i]; l.growth.runsAway(p.steps) {
				names = append(names, p.Name+"."+p.inputs[l.input])
			}
		}
	}
	return names
}

// doublings is the number in each of the two spans that are compared.
const doublings = 4

// growth follows the jumps of an input between steps.
type growth struct {
	// least and most bound the input.
	least, most float64
	// largest is the largest jump, and record the one at the latest doubling.
	largest, record float64
	// doubled holds the steps of the latest doublings, oldest first. Zero is none.
	doubled [2*doublings + 1]int64
}

// see takes the input's values on either side of an instant.
func (g *growth) see(instant int64, before, after float64) {
	if instant == 0 || after < g.least {
		g.least = after
	}
	if instant == 0 || after > g.most {
		g.most = after
	}
	jump := math.Abs(after - before)
	if jump > g.largest {
		g.largest = jump
	}
	if jump > 2*g.record {
		copy(g.doubled[:], g.doubled[1:])
		g.record, g.doubled[2*doublings] = jump, instant
	}
}

// runsAway tells an exponential, whose doublings keep their pace, from a power of time, whose doublings slow down.
func (g *growth) runsAway(now int64) bool {
	first, middle, last := g.doubled[0], g.doubled[doublings], g.doubled[2*doublings]
	return first > 0 && last-middle <= 2*(middle-first) && now-last <= last-middle && g.largest >= (g.most-g.least)/10
}
