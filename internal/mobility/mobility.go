// Package mobility studies how an assembled mechanism can move: its freedom, its
// redundant equations, joints that are misaligned, and freedoms without inertia.
//
// It works on the twists of rigid bodies, so its counts are an engineer's and do
// not depend on the coordinates. Loops that share no joint are studied apart, each
// on its own scale. Time and memory grow about linearly with the mechanism.
package mobility

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/coords"
	"mbs/model/mechanism"
	"mbs/sym"
)

// involved is the share of a self-stress that a joint must carry to be named.
const involved = 1e-5

// Report is the result of an analysis.
type Report struct {
	// Freedom counts the independent velocities, without those that have no inertia.
	Freedom int
	// Redundant counts the equations of joints and constraints that the others
	// imply, and Redundancies names the joints and constraints that take part.
	Redundant    int
	Redundancies []string
	// Misaligned has a remark for each set of loops that is.
	Misaligned []*Remark
	// Straightening may mend those loops.
	Straightening Straightening
	// Holds must be applied to the mechanism before it can be simulated.
	Holds Holds

	// singular holds the sets of joints that start in a singular pose.
	singular [][]int
	// doubts are the other warnings.
	doubts []*Remark
}

// Warnings returns what the user should hear of.
func (r *Report) Warnings() (warnings []string) {
	for _, remark := range slices.Concat(r.Misaligned, r.doubts) {
		warnings = append(warnings, remark.Error())
	}
	return warnings
}

// Remark is something wrong with a part of the model.
type Remark struct {
	Source mechanism.Source
	// Reason says what, and what to try.
	Reason string
}

func (r *Remark) Error() string { return r.Source.String() + ": " + r.Reason }

// analysis holds the work of [Analyze].
type analysis struct {
	Report
	e     *coords.Equations
	m     *mechanism.Mechanism
	value evaluation
	// poses, like the links of whole, has the ground first and then the bodies.
	poses []pose
	whole *linkage
	// constraints holds the wrenches of the mechanism's own.
	constraints [][]sym.Term
}

// Analyze studies equations at the state that value evaluates, whose positions
// must be finite. It fails if a freedom without
// inertia carries a load, or has inertia in other poses; the report then lacks the holds.
func Analyze(e *coords.Equations, value func(sym.Expr) float64) (Report, error) {
	a := newAnalysis(e, value)
	if len(a.m.Constraints) > 0 {
		a.constraints = e.Rigid.Constraints()
	}
	a.studyLoops()
	if len(a.constraints) > 0 {
		a.countWithConstraints()
	}
	equations := len(a.constraints)
	var closures []closure
	for i := range a.whole.joints {
		closures = a.whole.closures(closures[:0], &a.whole.joints[i])
		equations += len(closures)
	}
	a.Freedom = a.whole.width()*len(a.m.Bodies) - equations + a.Redundant
	err := a.studyMassless()
	return a.Report, err
}

func newAnalysis(e *coords.Equations, value evaluation) *analysis {
	a := &analysis{e: e, m: e.Mechanism, value: value}
	a.poses = a.place(value)
	a.whole = a.linkage(a.poses, value)
	return a
}

func (a *analysis) place(value evaluation) []pose {
	poses := make([]pose, len(a.m.Bodies)+1)
	for i := range poses {
		placement := a.e.Rigid.Placement(i - 1)
		poses[i] = newPose(&placement, a.m.Planar, value)
	}
	return poses
}

// linkage returns the whole mechanism, with its bodies at poses and its parameters as value has them.
func (a *analysis) linkage(poses []pose, value evaluation) *linkage {
	l := &linkage{planar: a.m.Planar, links: make([]link, len(poses)), joints: make([]joint, len(a.m.Joints))}
	for i := range l.joints {
		j := &a.m.Joints[i]
		l.joints[i] = joint{kind: j.Type, length: value(j.Length)}
		for k, f := range [...]*mechanism.Frame{&j.First, &j.Second} {
			p := &poses[f.Body+1]
			l.joints[i].ends[k] = frame{f.Body + 1, p.point(f.Origin, value), p.turn(axes{value.vector(f.X), value.vector(f.Y), value.vector(f.Z)})}
		}
	}
	for i := range a.m.Bodies {
		p := &poses[i+1]
		center := p.point(a.m.Bodies[i].Center, value)
		l.links[i+1] = link{at: center, center: center, origin: p.origin, turned: p.axes}
	}
	radii := l.centre()
	for i := range a.m.Bodies {
		b, link := &a.m.Bodies[i], &l.links[i+1]
		if link.size = radii[i+1]; value(b.Mass) > 0 {
			spread := math.Sqrt((value(b.Inertia[0][0]) + value(b.Inertia[1][1]) + value(b.Inertia[2][2])) / value(b.Mass))
			if b.Rod != nil {
				spread = norm(r3.Sub(value.vector(b.Rod[1]), value.vector(b.Rod[0]))) / 2
			}
			link.size = max(link.size, norm(r3.Sub(link.center, link.at))+spread)
		}
		if link.size < 1e3*a.rounding(i+1) {
			link.size = 0
		}
		l.scale = max(l.scale, link.size)
	}
	l.scale, l.links[0].size = cmp.Or(l.scale, radii[0], 1), math.Inf(1)
	l.release(every)
	return l
}

// rounding returns the error in m of the coordinates that a link is drawn with.
func (a *analysis) rounding(link int) float64 {
	return 0x1p-52 * norm(a.value.vector(a.poses[link].drawn))
}

// studyLoops counts the joints' redundant equations, and finds misalignments and singular poses.
func (a *analysis) studyLoops() {
	var redundant []int
	var delicate [][]int // blocks that move only as long as they are true
	numbers := make([]int, len(a.whole.links))
	for _, block := range a.whole.blocks() {
		l := a.whole.part(block, numbers)
		s := l.survey(true)
		if s.dependent() > 0 {
			a.Redundant += s.dependent()
			for _, n := range l.stressed(s.jacobian, s.selfStress(), involved) {
				redundant = append(redundant, block[n])
			}
		}
		switch f := l.explore(s, a.floor(block, l)); {
		case f.misaligned.joints != nil:
			f.misaligned.joints = pick(block, f.misaligned.joints)
			a.Misaligned = append(a.Misaligned, misalignment(a.m, a.whole.joints, f.misaligned))
			a.Straightening.add(a.m, slices.Sorted(slices.Values(block)))
		case f.singular != nil:
			a.singular = append(a.singular, pick(block, f.singular))
		case s.dependent() > 0 && s.rank() < l.columns:
			delicate = append(delicate, block)
		}
	}
	if delicate != nil {
		a.pinAlignment(delicate)
	}
	slices.Sort(redundant)
	for _, i := range redundant {
		a.Redundancies = append(a.Redundancies, a.m.Joints[i].Name)
	}
}

// floor returns the strain of a block, as the linkage l, that is not worth a word.
func (a *analysis) floor(block []int, l *linkage) float64 {
	floor := harmless
	for _, i := range block {
		floor = max(floor, 16*a.rounding(a.whole.joints[i].ends[1].link)/l.scale)
	}
	return floor
}

func pick(from, places []int) []int {
	picked := make([]int, len(places))
	for n, place := range places {
		picked[n] = from[place]
	}
	return picked
}

// countWithConstraints counts the redundant equations of joints and constraints together.
func (a *analysis) countWithConstraints() {
	l := a.whole
	j := l.jacobian()
	e := eliminate(append(j.rows, a.constraintRows(l)...), l.columns)
	if e.rows-e.rank() <= a.Redundant {
		return
	}
	a.Redundant, a.Redundancies = e.rows-e.rank(), nil
	y := e.selfStress()
	for _, i := range l.stressed(j, y, involved) {
		a.Redundancies = append(a.Redundancies, a.m.Joints[i].Name)
	}
	least := involved * largestOf(y)
	for i, c := range a.m.Constraints {
		if math.Abs(y[len(j.closures)+i]) > least {
			a.Redundancies = append(a.Redundancies, c.Name)
		}
	}
	a.Redundancies = slices.Compact(a.Redundancies)
}

// listJoints returns, for example: joints "a", "b" and "c".
func listJoints(m *mechanism.Mechanism, joints []int) string {
	const mostListed = 8
	var names []string
	for _, i := range joints[:min(len(joints), mostListed)] {
		names = append(names, strconv.Quote(m.Joints[i].Name))
	}
	if len(joints) > mostListed {
		names = append(names, fmt.Sprintf("%d more", len(joints)-mostListed))
	}
	if last := len(names) - 1; last > 0 {
		return "joints " + strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return "joint " + names[0]
}
