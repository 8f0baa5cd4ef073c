package mobility

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model/mechanism"
	"mbs/sym"
)

// Holds keeps still the freedoms that have neither inertia nor load, and the
// parameters that the analysis rests on. It is plain data, which suits every
// resolution of one model. The zero Holds holds nothing.
type Holds struct {
	freedoms []hold
	pins     []pin
}

// hold stops a body's spin about an axis fixed in it, or its centre's motion along one.
// Nothing drives that motion, so the constraint takes no load and changes no other.
type hold struct {
	body int
	spin bool
	// axis is as drawn. If alongRod, the body's rod stands for it, and follows the parameters.
	axis     r3.Vec
	alongRod bool
}

// Len returns the number of constraints that [Holds.Apply] adds.
func (h Holds) Len() int { return len(h.freedoms) }

// Empty reports whether [Holds.Apply] changes nothing.
func (h Holds) Empty() bool { return len(h.freedoms)+len(h.pins) == 0 }

// Apply puts the holds in front of a mechanism's constraints, and guards what they rest on.
func (h Holds) Apply(m *mechanism.Mechanism) {
	if h.Empty() {
		return
	}
	type key struct {
		kind mechanism.MeasureKind
		body int
		at   sym.Vec
	}
	known := map[key]int{}
	for i := range m.Measures {
		known[key{m.Measures[i].Kind, m.Measures[i].Body, m.Measures[i].At}] = i
	}
	measure := func(k key) mechanism.Measure {
		if _, ok := known[k]; !ok {
			known[k], m.Measures = len(m.Measures), append(m.Measures, newMeasure(m, k.kind, k.body, k.at))
		}
		return m.Measures[known[k]]
	}
	var constraints []mechanism.Constraint
	for _, f := range h.freedoms {
		body, axis := &m.Bodies[f.body], sym.Vector(f.axis.X, f.axis.Y, f.axis.Z)
		if f.alongRod {
			axis = body.Rod[1].Sub(body.Rod[0]).Unit()
		}
		moving := key{mechanism.Point, f.body, body.Center}
		if f.spin {
			moving = key{kind: mechanism.Rotation, body: f.body}
		}
		if !f.spin || !m.Planar {
			axis = measure(key{mechanism.Direction, f.body, axis}).Value
		}
		constraints = append(constraints, mechanism.Constraint{Source: body.Source, Residual: measure(moving).Rate.Dot(axis), Velocity: true})
	}
	m.Constraints = append(constraints, m.Constraints...)
	for _, pin := range h.pins {
		p := m.Parameters[pin.parameter]
		m.Guards = append(m.Guards, mechanism.Guard{
			Source: p.Source, Holds: sym.LessEqual(sym.Abs(p.Symbol.Sub(sym.Const(p.Value))), sym.Expr{}),
			Reason: pin.reason + "; set the parameter before compiling",
		})
	}
}

func newMeasure(m *mechanism.Mechanism, kind mechanism.MeasureKind, body int, at sym.Vec) mechanism.Measure {
	measure, name := mechanism.Measure{Kind: kind, Body: body, At: at}, m.Bodies[body].Name+".held"
	for k := range 3 {
		if m.Planar && (k == 2) != (kind == mechanism.Rotation) {
			continue
		}
		if m.Planar || kind != mechanism.Rotation {
			measure.Value[k] = m.Graph.Variable(name)
		}
		measure.Rate[k], measure.Acceleration[k] = m.Graph.Variable(name+"'"), m.Graph.Variable(name+"''")
	}
	return measure
}

// chooseHolds stops the bodies one by one, outward from those that have inertia.
// Each is then stopped in a motion that its own joints leave it, and so the holds
// stay independent in every pose. It uses up the motions.
func (a *analysis) chooseHolds(m *motions) {
	var holds []hold
	byPiece := make([]int, len(a.poses))
	for _, link := range m.outward() {
		for _, spin := range []bool{true, false} {
			for axis, ok := m.stop(link, spin); ok; axis, ok = m.stop(link, spin) {
				h := hold{body: link - 1, spin: spin, axis: a.poses[link].inward(axis)}
				if rod := a.m.Bodies[h.body].Rod; rod != nil && spin && !a.m.Planar {
					h.alongRod = norm(r3.Cross(unit(r3.Sub(a.value.vector(rod[1]), a.value.vector(rod[0]))), h.axis)) < still
				}
				holds = append(holds, h)
				byPiece[a.poses[link].piece]++
			}
		}
	}
	// A hold gives its body every coordinate, so it is all of a piece's holds or none.
	a.Holds.freedoms = slices.DeleteFunc(holds, func(h hold) bool {
		p := &a.poses[h.body+1]
		return byPiece[p.piece] <= p.unseen
	})
}

// stop removes the vector that most turns a link, or shifts it, and returns the
// direction of that. No vector that is left moves the link that way.
func (m *motions) stop(link int, spin bool) (direction r3.Vec, ok bool) {
	best, speed := -1, still
	for _, k := range m.users[link] {
		if part := m.part(k, link, spin); norm(part) > speed {
			best, speed, direction = k, norm(part), unit(part)
		}
	}
	if best < 0 {
		return direction, false
	}
	for _, k := range m.users[link] {
		if multiple := r3.Dot(m.part(k, link, spin), direction) / speed; k != best && multiple != 0 {
			m.subtract(k, multiple, best)
		}
	}
	m.vectors[best] = nil
	return direction, true
}

// outward returns the links that the motions move, by their distance in joints from one that they do not.
func (m *motions) outward() []int {
	joints, queued := m.l.neighbours(), make([]bool, len(m.users))
	var order []int
	visit := func(link int) {
		if !queued[link] {
			queued[link], order = true, append(order, link)
		}
	}
	for link, users := range m.users {
		if len(users) == 0 {
			visit(link)
		}
	}
	resting, next := len(order), 0
	for root := range m.users {
		for ; next < len(order); next++ {
			for _, i := range joints[order[next]] {
				visit(m.l.joints[i].other(order[next]))
			}
		}
		visit(root)
	}
	return order[resting:]
}
