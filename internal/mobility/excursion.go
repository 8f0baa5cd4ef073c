package mobility

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

const (
	// A pivot below weakPivot may be a misalignment, a nearby singular pose or a short link.
	weakPivot = 0.15
	// mostExamined bounds the weak pivots that are examined at one pose.
	mostExamined = 8
	// yielding is the strain below which an equation is left open, as if the joints had play.
	yielding = 0.05
	// stride is the most that a joint moves at once, in rad or as a share of the scale.
	stride = 0.2
	// closed is a gap, as a share of the scale, that needs no further iteration.
	closed         = 1e-13
	mostIterations = 10
)

// weakness is a motion that nearly meets the joints' equations, and a self-stress
// that nearly balances.
type weakness struct {
	step int
	// strain is the gap that opens for each unit of motion in the stressed joints.
	// It is a pure number, whatever the scaling of the matrix.
	strain float64
	// joints holds the stressed ones.
	joints []int
}

// survey is a linkage's Jacobian at one pose, factored.
type survey struct {
	*jacobian
	*elimination
	// soft marks the pivots whose equations are left open.
	soft       []bool
	weaknesses []weakness
}

func (s *survey) firm(step int) bool { return !s.soft[step] }

// dependent counts the equations that the others imply.
func (s *survey) dependent() int { return len(s.closures) - s.rank() }

// survey leaves every weak pivot soft, unless it is to examine them.
func (l *linkage) survey(examine bool) *survey {
	s := &survey{jacobian: l.jacobian()}
	s.elimination = eliminate(s.jacobian.rows, l.columns)
	s.soft = make([]bool, len(s.pivots))
	size := func(step int) float64 { return math.Abs(s.pivots[step].value) }
	var weak []int
	for k := range s.pivots {
		if s.soft[k] = size(k) < weakPivot; s.soft[k] && examine && size(k) > 10*closed {
			weak = append(weak, k)
		}
	}
	// Of many, pivots of about one size share a verdict.
	slices.SortStableFunc(weak, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	spread := 1.0
	if len(weak) > mostExamined {
		spread = math.Pow(size(weak[0])/size(weak[len(weak)-1]), 1.0/mostExamined) * 1.001
	}
	var last weakness
	for n, k := range weak {
		if n == 0 || size(k)*spread <= size(last.step) {
			if last = l.examine(s, k); last.strain < yielding {
				s.weaknesses = append(s.weaknesses, last)
			}
		}
		s.soft[k] = last.strain < yielding || !s.pivots[k].counts()
	}
	return s
}

func (l *linkage) examine(s *survey, step int) weakness {
	p := &s.pivots[step]
	x, y := make([]float64, l.columns), make([]float64, len(s.closures))
	x[p.column], y[p.row] = 1, 1
	earlier := func(k int) bool { return k < step && s.pivots[k].counts() }
	s.solve(x, nil, earlier)
	s.balance(y, earlier)
	work := 0.0
	for i := range l.joints {
		j, w := &l.joints[i], s.reaction(i, y)
		slide, turn := l.play(j, x)
		work = max(work, norm(w.force)*(slide+turn*l.reach(j))+norm(w.torque)*max(turn, slide/l.scale))
	}
	return weakness{step, math.Abs(p.value) / work, l.stressed(s.jacobian, y, 0.05)}
}

// reach is how far a joint's turn by 1 rad moves the smaller of its links.
func (l *linkage) reach(j *joint) float64 {
	size := func(side int) float64 { return cmp.Or(l.links[j.ends[side].link].size, l.scale) }
	return min(size(0), size(1), l.scale)
}

// stressed returns the joints that carry at least a share of the largest multiplier.
func (l *linkage) stressed(j *jacobian, y []float64, share float64) (joints []int) {
	least := share * largestOf(y)
	for i := range l.joints {
		if slices.ContainsFunc(y[j.first[i]:j.first[i+1]], func(v float64) bool { return math.Abs(v) > least }) {
			joints = append(joints, i)
		}
	}
	return joints
}

// advance moves the linkage by a stride along the motion that agrees with
// heading in its free columns, and leaves that motion in heading. It returns nil
// if there is none, or if the joints do not close again.
func (l *linkage) advance(s *survey, heading []float64) *survey {
	s.solve(heading, nil, s.firm)
	fastest := 0.0
	for i := range l.joints {
		slide, turn := l.play(&l.joints[i], heading)
		fastest = max(fastest, turn, slide/l.scale)
	}
	for i := range l.links {
		fastest = max(fastest, norm(l.twistAt(i, r3.Vec{}, heading).angular)/4)
	}
	if fastest == 0 {
		return nil
	}
	for c := range heading {
		heading[c] *= stride / fastest
	}
	l.move(heading)
	return l.close()
}

// close shuts the gaps that are firm by Newton's method, or returns nil.
func (l *linkage) close() *survey {
	last := math.Inf(1)
	for n := range mostIterations {
		// While gaps are wide, dependent equations seem to be weak ones.
		s := l.survey(n > 0)
		x, gaps := make([]float64, l.columns), make([]float64, len(s.closures))
		for r, c := range s.closures {
			gaps[r] = -c.gap
		}
		s.solve(x, gaps, s.firm)
		gap := 0.0
		for k := range s.pivots {
			if row := s.pivots[k].row; s.firm(k) {
				gap, gaps[row] = max(gap, math.Abs(gaps[row])/l.scale), 0
			}
		}
		// A gap that is left open may pass from one equation of its loop to another.
		open := largestOf(gaps) / l.scale
		switch {
		case !(gap < 1):
			return nil
		case n > 0 && (gap <= closed || gap < 1e-9 && gap > last/2), n > 2 && gap < min(10*open, yielding):
			return s
		}
		last = gap
		l.move(x)
	}
	return nil
}

// moved returns how far a joint is from how it was, in rad or as a share of the scale.
func (l *linkage) moved(before, now *joint) float64 {
	relative := func(j *joint) (axes, r3.Vec) {
		a, b := &j.ends[0], &j.ends[1]
		return a.relative(b.axes), a.inward(r3.Sub(b.origin, a.origin))
	}
	a, from := relative(before)
	b, to := relative(now)
	chord := math.Sqrt((r3.Norm2(r3.Sub(a.x, b.x)) + r3.Norm2(r3.Sub(a.y, b.y)) + r3.Norm2(r3.Sub(a.z, b.z))) / 2)
	return max(chord, norm(r3.Sub(to, from))/l.scale)
}
