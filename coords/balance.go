package coords

import (
	"slices"

	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/sym"
)

// Balance is the Newton-Euler balance of every body,
//
//	Σ μₖ Reactions[k].Row = Missing,
//
// with a column for each element of each body's force and then its torque:
// three columns a body if planar, six if spatial. Torques are about a point of
// the body, in world axes. Read by rows, it is the joints' Jacobian in twists.
type Balance struct {
	// Missing is what the joints must supply: inertia less every other load. It
	// depends on accelerations and on the efforts of constraints.
	Missing   []sym.Expr
	Reactions []Reaction
	// Constraints holds the rows of the mechanism's own constraints, in order.
	Constraints [][]sym.Term
}

// Reaction is one way in which a joint can load its bodies: the first applies
// μ·Force and μ·Torque to the second. One of the two is zero. A joint's
// reactions may be dependent, but the least Σ μ² gives the least f² + t².
type Reaction struct {
	Joint         int
	Force, Torque sym.Vec
	Row           []sym.Term
}

// wrench is a force at a point, and a torque.
type wrench struct{ at, force, torque sym.Vec }

// reactions appends the wrenches that a joint can transmit.
func (d *deriver) reactions(all []wrench, j mechanism.Joint) []wrench {
	a, b := j.First, j.Second
	at := d.point(b.Body, b.Origin)
	forces, torques := sym.Identity(), sym.Identity()
	// The rows of 1 - z zᵀ span the plane across the axis, and need no other vector.
	across := func() (rows sym.Mat) {
		z := d.direction(a.Body, a.Z)
		for k, axis := range sym.Identity() {
			rows[k] = axis.Sub(z.Mul(z[k]))
		}
		return rows
	}
	switch j.Type {
	case mechanism.Revolute:
		torques = across()
	case mechanism.Prismatic:
		forces = across()
	case mechanism.Cylindrical:
		forces, torques = across(), across()
	case mechanism.Spherical:
		torques = sym.Mat{}
	case mechanism.Universal:
		torques = sym.Mat{d.direction(a.Body, a.X).Cross(d.direction(b.Body, b.Y))}
	case mechanism.Distance:
		forces, torques = sym.Mat{d.gap(j).Unit()}, sym.Mat{}
	}
	if d.m.Planar {
		forces[2], torques[0], torques[1] = sym.Vec{}, sym.Vec{}, sym.Vec{}
	}
	for k := range 3 {
		all = append(all, wrench{at: at, force: forces[k]}, wrench{at: at, torque: torques[k]})
	}
	return slices.DeleteFunc(all, func(w wrench) bool { return w == wrench{at: at} })
}

// pivot returns the point about which a body's torques are taken.
func (d *deriver) pivot(body int) sym.Vec {
	if p := d.piece(body); !p.ground {
		return p.origin.now
	}
	return d.point(body, d.m.Bodies[body].Center)
}

// on returns a wrench on a body in the columns of the balance.
func (d *deriver) on(body int, w wrench) []sym.Term {
	if body == mechanism.Ground {
		return nil
	}
	torque := w.torque.Add(w.at.Sub(d.pivot(body)).Cross(w.force))
	elements := []sym.Expr{w.force[0], w.force[1], w.force[2], torque[0], torque[1], torque[2]}
	if d.m.Planar {
		elements = []sym.Expr{w.force[0], w.force[1], torque[2]}
	}
	var row []sym.Term
	for k, e := range elements {
		if !e.IsZero() {
			row = append(row, sym.Term{Index: body*len(elements) + k, Value: e})
		}
	}
	return row
}

// between returns a wrench on a second body, with its opposite on a first.
func (d *deriver) between(first, second int, w wrench) []sym.Term {
	return stencil.Combine(d.on(second, w), sym.Const(-1), d.on(first, w))
}

// along returns the wrenches of a unit load along one element of a measure.
func (d *deriver) along(m mechanism.Measure, element int) []sym.Term {
	unit := sym.Identity()[element]
	switch m.Kind {
	case mechanism.Point:
		return d.on(m.Body, wrench{at: d.point(m.Body, m.At), force: unit})
	case mechanism.Direction:
		return d.on(m.Body, wrench{torque: d.direction(m.Body, m.At).Cross(unit)})
	case mechanism.Rotation:
		return d.on(m.Body, wrench{torque: unit})
	case mechanism.Length:
		gap := d.locate(m)[0]
		inverse := sym.Select(gap.Norm(), sym.Const(1).Div(gap.Norm()), sym.Expr{})
		return d.between(m.Body, m.Other, wrench{at: d.point(m.Other, m.To), force: gap.Mul(inverse)})
	}
	j := d.m.Joints[m.Joint]
	a, b := j.First, j.Second
	var w wrench
	switch {
	case travels(j, m.Index):
		w = wrench{at: d.point(b.Body, b.Origin), force: d.direction(a.Body, a.Z)}
	case j.Type != mechanism.Universal:
		w.torque = d.direction(a.Body, a.Z)
	case m.Index == 0:
		w.torque = d.direction(a.Body, a.X)
	default:
		w.torque = d.direction(b.Body, b.Y)
	}
	return d.between(a.Body, b.Body, w)
}

func (d *deriver) balance() Balance {
	width := 3 * (d.dimensions() - 1)
	b := Balance{Missing: make([]sym.Expr, width*len(d.m.Bodies))}
	twice := func(v sym.Vec) sym.Vec { return v.Map(d.Rate).Map(d.Rate) }
	for i, body := range d.m.Bodies {
		w := wrench{at: d.center(i)}
		w.force = twice(w.at).Sub(d.m.Gravity).Mul(body.Mass)
		for _, part := range d.spread(i) {
			w.torque = w.torque.Add(part.u.Cross(twice(part.v)).Mul(part.weight))
		}
		stencil.Scatter(b.Missing, sym.Const(1), d.on(i, w))
	}
	all, _, _ := d.channels()
	for _, c := range all {
		if c.measure >= 0 && !c.load.IsZero() {
			stencil.Scatter(b.Missing, d.Express(c.load).Neg(), d.along(d.m.Measures[c.measure], c.element))
		}
	}
	b.Constraints = d.constraintRows()
	for i, c := range d.m.Constraints {
		stencil.Scatter(b.Missing, c.Effort.Neg(), b.Constraints[i])
	}
	for i, j := range d.m.Joints {
		for _, w := range d.reactions(nil, j) {
			b.Reactions = append(b.Reactions, Reaction{i, w.force, w.torque, d.between(j.First.Body, j.Second.Body, w)})
		}
		for k, armature := range j.Armature {
			if !armature.IsZero() {
				d.addRotor(b.Missing, armature, jointCoordinate{i, k}, jointCoordinate{i, k})
			}
		}
	}
	for _, c := range d.m.Couplings {
		first, second := jointCoordinate{c.Joint[0], c.Index[0]}, jointCoordinate{c.Joint[1], c.Index[1]}
		d.addRotor(b.Missing, c.Inertia, first, second)
		d.addRotor(b.Missing, c.Inertia, second, first)
	}
	return b
}

// addRotor adds the effort along one coordinate that an inertia takes for the acceleration of another.
func (d *deriver) addRotor(missing []sym.Expr, inertia sym.Expr, along, by jointCoordinate) {
	row := d.along(mechanism.Measure{Kind: mechanism.Coordinate, Joint: along.joint, Index: along.index}, 0)
	stencil.Scatter(missing, inertia.Mul(d.Acceleration[d.promoted[by]]), row)
}
