package mobility

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model/mechanism"
)

// linkage is some bodies and joints in plain numbers. A body that moves has
// columns for the velocity of its point at, and then for its angular velocity
// times scale. Link 0 never moves.
type linkage struct {
	planar bool
	// scale is a length in m, that of the largest link.
	scale   float64
	links   []link
	joints  []joint
	columns int
}

type link struct {
	// column is the first of the link's columns, or -1 if it stays still.
	column int
	at     r3.Vec
	// size is the distance in m to the farthest of its joints and its mass, or 0.
	size float64
	// These follow the link as it moves. origin is that of its pose.
	turned         axes
	center, origin r3.Vec
}

type joint struct {
	kind   mechanism.JointType
	length float64
	ends   [2]frame
}

type frame struct {
	link   int
	origin r3.Vec
	axes
}

// wrench is a force and a torque, and twist a velocity and an angular velocity.
type (
	wrench struct{ force, torque r3.Vec }
	twist  struct{ linear, angular r3.Vec }
)

// closure is one equation of a joint: a gap in m, and the load at the second
// origin that resists it.
type closure struct {
	wrench
	gap float64
}

func (l *linkage) width() int {
	if l.planar {
		return 3
	}
	return 6
}

// release gives columns to the links that moves accepts, and to no others.
func (l *linkage) release(moves func(link int) bool) {
	l.columns = 0
	for i := range l.links {
		if l.links[i].column = -1; i > 0 && moves(i) {
			l.links[i].column, l.columns = l.columns, l.columns+l.width()
		}
	}
}

func every(int) bool { return true }

// closures appends a joint's equations, which are independent.
func (l *linkage) closures(dst []closure, j *joint) []closure {
	a, b := &j.ends[0], &j.ends[1]
	gap := r3.Sub(b.origin, a.origin)
	along := func(directions ...r3.Vec) {
		for _, u := range directions {
			if !l.planar || math.Abs(u.Z) < 0.5 {
				dst = append(dst, closure{wrench{force: u}, r3.Dot(gap, u)})
			}
		}
	}
	across := func(u, v r3.Vec) {
		if axis := r3.Cross(v, u); !l.planar || math.Abs(axis.Z) > 0.5 {
			dst = append(dst, closure{wrench{torque: r3.Scale(l.scale, axis)}, l.scale * r3.Dot(u, v)})
		}
	}
	switch j.kind {
	case mechanism.Distance:
		return append(dst, closure{wrench{force: unit(gap)}, norm(gap) - j.length})
	case mechanism.Prismatic, mechanism.Cylindrical:
		along(a.x, a.y)
	default:
		along(world.x, world.y, world.z)
	}
	switch j.kind {
	case mechanism.Universal:
		across(a.x, b.y)
	case mechanism.Prismatic, mechanism.Fixed:
		across(a.y, b.x)
		fallthrough
	case mechanism.Revolute, mechanism.Cylindrical:
		across(a.x, b.z)
		across(a.y, b.z)
	}
	return dst
}

// load appends to a row the entries of a wrench that acts on a link at a point.
func (l *linkage) load(row []entry, on int, at r3.Vec, w wrench, sign float64) []entry {
	link := &l.links[on]
	if link.column < 0 {
		return row
	}
	f, t := w.force, r3.Scale(1/l.scale, r3.Add(w.torque, r3.Cross(r3.Sub(at, link.at), w.force)))
	values := [6]float64{f.X, f.Y, f.Z, t.X, t.Y, t.Z}
	if l.planar {
		values[2] = t.Z
	}
	for k, value := range values[:l.width()] {
		if math.Abs(value) >= dust {
			row = append(row, entry{int32(link.column + k), sign * value})
		}
	}
	return row
}

// jacobian holds the equations of a linkage's joints. Those of joint i start at first[i].
type jacobian struct {
	rows     [][]entry
	closures []closure
	first    []int
}

func (l *linkage) jacobian() *jacobian {
	j := &jacobian{first: make([]int, len(l.joints)+1), closures: make([]closure, 0, (l.width()-1)*len(l.joints))}
	for i := range l.joints {
		j.closures = l.closures(j.closures, &l.joints[i])
		j.first[i+1] = len(j.closures)
	}
	j.rows = make([][]entry, len(j.closures))
	storage := make([]entry, 0, len(j.rows)*l.width()*5/3+2*l.width())
	for i := range l.joints {
		a, b := &l.joints[i].ends[0], &l.joints[i].ends[1]
		for r := j.first[i]; r < j.first[i+1]; r++ {
			start, w := len(storage), j.closures[r].wrench
			storage = l.load(l.load(storage, a.link, b.origin, w, -1), b.link, b.origin, w, 1)
			j.rows[r] = storage[start:len(storage):len(storage)]
		}
	}
	return j
}

// reaction returns the load in joint i for the multipliers y.
func (j *jacobian) reaction(i int, y []float64) (w wrench) {
	for r := j.first[i]; r < j.first[i+1]; r++ {
		w.force = r3.Add(w.force, r3.Scale(y[r], j.closures[r].force))
		w.torque = r3.Add(w.torque, r3.Scale(y[r], j.closures[r].torque))
	}
	return w
}

// unpack returns the twist in one link's columns.
func (l *linkage) unpack(x []float64) twist {
	if l.planar {
		return twist{r3.Vec{X: x[0], Y: x[1]}, r3.Vec{Z: x[2] / l.scale}}
	}
	return twist{r3.Vec{X: x[0], Y: x[1], Z: x[2]}, r3.Scale(1/l.scale, r3.Vec{X: x[3], Y: x[4], Z: x[5]})}
}

// twistAt returns a link's motion in x, with the velocity of its point at.
func (l *linkage) twistAt(of int, at r3.Vec, x []float64) twist {
	link := &l.links[of]
	if link.column < 0 {
		return twist{}
	}
	t := l.unpack(x[link.column:])
	t.linear = r3.Add(t.linear, r3.Cross(t.angular, r3.Sub(at, link.at)))
	return t
}

// play returns how fast a joint slides and turns in the motion x.
func (l *linkage) play(j *joint, x []float64) (slide, turn float64) {
	a, b := l.twistAt(j.ends[0].link, j.ends[1].origin, x), l.twistAt(j.ends[1].link, j.ends[1].origin, x)
	return norm(r3.Sub(b.linear, a.linear)), norm(r3.Sub(b.angular, a.angular))
}

// move displaces the links by x.
func (l *linkage) move(x []float64) {
	moves := make([]pose, len(l.links))
	for i := range l.links {
		t := l.twistAt(i, l.links[i].at, x)
		moves[i].axes, moves[i].origin = rotation(t.angular), r3.Add(l.links[i].at, t.linear)
	}
	carry := func(i int, directions *axes, points ...*r3.Vec) {
		if m := &moves[i]; l.links[i].column >= 0 {
			*directions = m.turn(*directions)
			for _, point := range points {
				*point = r3.Add(m.origin, m.outward(r3.Sub(*point, l.links[i].at)))
			}
		}
	}
	for i := range l.joints {
		for k := range l.joints[i].ends {
			end := &l.joints[i].ends[k]
			carry(end.link, &end.axes, &end.origin)
		}
	}
	for i := range l.links {
		carry(i, &l.links[i].turned, &l.links[i].center, &l.links[i].origin)
		l.links[i].at = moves[i].origin
	}
}

// centre puts each link's point amid its joints, and returns each one's distance from the farthest.
func (l *linkage) centre() []float64 {
	counts := make([]float64, len(l.links))
	for i := range l.joints {
		for k := range l.joints[i].ends {
			end := &l.joints[i].ends[k]
			at := &l.links[end.link].at
			counts[end.link]++
			*at = r3.Add(*at, r3.Scale(1/counts[end.link], r3.Sub(l.joints[i].acts(k), *at)))
		}
	}
	radii := counts
	clear(radii)
	for i := range l.joints {
		for k := range l.joints[i].ends {
			on := l.joints[i].ends[k].link
			radii[on] = max(radii[on], norm(r3.Sub(l.joints[i].acts(k), l.links[on].at)))
		}
	}
	return radii
}

// acts returns the point at which the joint loads one of its two links.
func (j *joint) acts(side int) r3.Vec {
	if j.kind == mechanism.Distance {
		return j.ends[side].origin
	}
	return j.ends[1].origin
}
