package cosim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"mbs"
)

// mostSweeps is for loops of feed-through, beyond the one sweep that each connection may need.
const mostSweeps = 1000

// start finds inputs and outputs that agree at t = 0, by passing outputs on until none changes.
// A part that cannot compute its outputs from the first guess gets another try when its inputs change.
func start(parts []*part) error {
	sweeps := mostSweeps
	for _, p := range parts {
		sweeps += len(p.links)
	}
	settler := settler{known: map[*part]bool{}, largest: map[*link]float64{}}
	order := sourcesFirst(parts)
	for sweep := range sweeps {
		settler.moved = nil
		for _, p := range order {
			if !settler.pull(p) && sweep > 0 {
				continue
			}
			err := p.call(0)
			p.failure, settler.known[p] = nil, err == nil
			if err == nil {
				p.store()
			} else if p.fail(err); !dependsOnInputs(err) {
				return p.failure
			}
		}
		if sweep > 0 && settler.moved == nil {
			break
		}
	}
	if settler.moved != nil || settler.runaway {
		return settler.last
	}
	return firstFailure(parts)
}

// sourcesFirst puts each part after those that feed it, so that only one in a loop is called with
// a guess, which a peer or an FMU may not survive. Of two that feed each other, the one listed first gets it.
func sourcesFirst(parts []*part) (order []*part) {
	seen := map[*part]bool{}
	var place func(*part)
	place = func(p *part) {
		if seen[p] {
			return
		}
		seen[p] = true
		for i := range p.links {
			place(p.links[i].source)
		}
		order = append(order, p)
	}
	for _, p := range slices.Backward(parts) {
		place(p)
	}
	return order
}

func dependsOnInputs(err error) bool {
	var value *notFinite
	var simulation *mbs.SimulationError
	return errors.As(err, &value) || errors.As(err, &simulation)
}

type settler struct {
	// known says which parts have sound outputs.
	known   map[*part]bool
	largest map[*link]float64
	// moved is an input that changed in this sweep, and last blames the latest that did.
	moved   *link
	last    *Error
	runaway bool
}

// pull copies the sources' outputs into a part's inputs, and reports whether that changed any.
func (s *settler) pull(p *part) (changed bool) {
	const tolerance, rounding, huge = 1e-11, 1e-15, 1e100
	for i := range p.links {
		l := &p.links[i]
		if !s.known[l.source] {
			continue
		}
		old, value := &p.courses[l.input][0], l.source.values[l.output]
		s.largest[l] = max(s.largest[l], math.Abs(value))
		if math.Abs(value-*old) <= tolerance*math.Abs(value)+rounding*s.largest[l] {
			continue
		}
		s.runaway = s.runaway || min(math.Abs(value), math.Abs(*old)) > huge && math.Abs(value) > math.Abs(*old)
		*old, changed, s.moved = value, true, l
		s.last = &Error{Part: p.Name, Err: unsettled(p.inputs[l.input])}
	}
	return changed
}

// unsettled is the name of an input in a loop of feed-through.
type unsettled string

func (u unsettled) Error() string {
	return fmt.Sprintf("input %q does not settle: outputs that depend directly on inputs form a loop whose gain is near or above 1; "+
		"put a state, such as a spring or a lag, in that loop", string(u))
}

// firstFailure returns the earliest failure, or nil.
func firstFailure(parts []*part) error {
	var first *Error
	for _, p := range parts {
		if p.failure != nil && (first == nil || p.failure.Time < first.Time) {
			first = p.failure
		}
	}
	if first == nil {
		return nil
	}
	return first
}
