package mobility

import (
	"math"
	"slices"

	"mbs/sym"
)

// mostTried bounds the bodies and joints, summed over trials, in a search for parameters.
const mostTried = 200_000

// pin is a parameter that must keep its value, and what would happen otherwise.
type pin struct {
	parameter int
	reason    string
}

// pin finds the parameters without whose present values something would no
// longer hold of the linkage. Most models have none, so it tries many at once.
func (a *analysis) pin(reason string, holds func(*linkage, evaluation) bool) {
	var free []int
	for i, p := range a.m.Parameters {
		if !p.Derived {
			free = append(free, i)
		}
	}
	changes, tried := patternless(len(a.m.Parameters)), 0
	var search func(suspects []int)
	search = func(suspects []int) {
		values := map[sym.Expr]float64{}
		for _, p := range a.m.Parameters {
			values[p.Symbol] = p.Value
		}
		for _, i := range suspects {
			if p := a.m.Parameters[i]; p.Value == 0 { // its unit may be a length, or none
				values[p.Symbol] = 1e-3 * min(1, a.whole.scale) * math.Abs(changes[i])
			} else {
				values[p.Symbol] *= 1 + 1e-3*changes[i]
			}
		}
		value := sym.Evaluation(func(v sym.Expr) float64 { return values[v] })
		switch tried += len(a.m.Bodies) + len(a.m.Joints); {
		case holds(a.linkage(a.poses, value), value):
		case len(suspects) > 1 && tried < mostTried:
			search(suspects[:len(suspects)/2])
			search(suspects[len(suspects)/2:])
		default:
			for _, i := range suspects {
				a.Holds.pins = append(a.Holds.pins, pin{i, reason})
			}
		}
	}
	if len(free) > 0 {
		search(free)
	}
}

// pinAlignment pins the parameters that would misalign blocks that are true.
func (a *analysis) pinAlignment(blocks [][]int) {
	numbers := make([]int, len(a.whole.links))
	a.pin("a loop with redundant joints would be misaligned, and so bind or lock", func(whole *linkage, _ evaluation) bool {
		return !slices.ContainsFunc(blocks, func(block []int) bool {
			if !slices.ContainsFunc(block, func(i int) bool { return whole.joints[i] != a.whole.joints[i] }) {
				return false
			}
			l := whole.part(block, numbers)
			s := l.close()
			return s != nil && l.explore(s, max(rankTolerance, a.floor(block, l))).misaligned.joints != nil
		})
	})
}
