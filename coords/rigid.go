package coords

import (
	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/sym"
)

// Rigid shows the coordinates as rigid bodies. Its rows have the columns of a [Balance].
type Rigid struct {
	Placement func(body int) Placement
	// Along returns the wrenches of a unit load along one element of a measure.
	Along func(m mechanism.Measure, element int) []sym.Term
	// Constraints returns the rows of the mechanism's own constraints, in order.
	Constraints func() [][]sym.Term
}

// Placement says where a body is, by a point and vectors that are fixed in it.
// Positions now are all measured from one fixed point, which need not be the origin.
type Placement struct {
	// Piece is the same for bodies that are welded together, and 0 for the ground.
	Piece int
	// Origin is the point about which torques on the body are taken.
	Origin Marker
	// Edges[:Spanned] are independent. The coordinates lack any turn that leaves
	// them all unchanged, since nothing in the mechanism depends on it.
	Edges   [2]Marker
	Spanned int
}

// Marker is a point or a vector of a body, as drawn and in terms of the coordinates.
type Marker struct{ Drawn, Now sym.Vec }

func (d *deriver) placement(body int) Placement {
	p := d.piece(body)
	if p.ground {
		at := d.shift
		if body != mechanism.Ground {
			at = d.m.Bodies[body].Center
		}
		x, y := sym.Identity()[0], sym.Identity()[1]
		return Placement{Origin: Marker{at, at.Sub(d.shift)}, Edges: [2]Marker{{x, x}, {y, y}}, Spanned: 2}
	}
	placement := Placement{Piece: p.bodies[0] + 1, Origin: Marker{p.origin.drawn, p.origin.now}, Spanned: min(len(p.edges), 2)}
	for k, e := range p.edges[:placement.Spanned] {
		placement.Edges[k] = Marker{e.drawn, e.now}
	}
	return placement
}

func (d *deriver) constraintRows() [][]sym.Term {
	all, values, rates := d.channels()
	byValue, byRate := sym.Gradient(values), sym.Gradient(rates)
	rows := make([][]sym.Term, len(d.m.Constraints))
	for i, c := range d.m.Constraints {
		gradient := byValue
		if c.Velocity {
			gradient = byRate
		}
		for _, t := range gradient(c.Residual) {
			along := all[t.Index]
			rows[i] = stencil.Combine(rows[i], d.Express(t.Value), d.along(d.m.Measures[along.measure], along.element))
		}
	}
	return rows
}
