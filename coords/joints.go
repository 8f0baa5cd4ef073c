package coords

import (
	"math"

	"mbs/model/mechanism"
	"mbs/sym"
)

// freedoms counts the coordinates of each type of joint.
var freedoms = map[mechanism.JointType]int{
	mechanism.Revolute: 1, mechanism.Prismatic: 1, mechanism.Cylindrical: 2, mechanism.Universal: 2,
}

// gap returns the vector from a joint's first origin to its second.
func (d *deriver) gap(j mechanism.Joint) sym.Vec {
	return d.point(j.Second.Body, j.Second.Origin).Sub(d.point(j.First.Body, j.First.Origin))
}

// closure returns the residuals of a joint that shared nodes do not already satisfy.
func (d *deriver) closure(j mechanism.Joint) (residuals []pending) {
	a, b, shared := j.First, j.Second, shares(j)
	lengths := func(gaps ...sym.Expr) {
		for _, gap := range gaps {
			residuals = append(residuals, pending{j.Source, gap, d.lever})
		}
	}
	dot := func(u, v sym.Vec) sym.Expr { return d.direction(a.Body, u).Dot(d.direction(b.Body, v)) }
	perpendicular := func(u, v sym.Vec) { residuals = append(residuals, pending{j.Source, dot(u, v), 1}) }
	switch j.Type {
	case mechanism.Distance:
		gap := d.gap(j)
		return []pending{{j.Source, gap.Dot(gap).Sub(j.Length.Square()).Scale(0.5), d.lever * d.nominal(j.Length)}}
	case mechanism.Prismatic, mechanism.Cylindrical:
		gap := d.gap(j)
		lengths(gap.Dot(d.direction(a.Body, a.X)), gap.Dot(d.direction(a.Body, a.Y)))
	default:
		if !shared.origin {
			gap := d.gap(j)
			lengths(gap[:]...)
		}
	}
	switch j.Type {
	case mechanism.Spherical:
		return residuals
	case mechanism.Universal:
		perpendicular(a.X, b.Y)
		return residuals
	}
	// Perpendicularity also holds half a turn away. So frames drawn over 60° apart
	// get tan(θ/2) along the turn θ between them, which is zero only when they agree.
	one, locked := sym.Const(1), j.Type == mechanism.Prismatic || j.Type == mechanism.Fixed
	halfTangents := func(divisor sym.Expr, sines ...sym.Expr) []pending {
		if d.surveying {
			d.guards = append(d.guards, mechanism.Guard{Source: j.Source, Holds: sym.Less(sym.Const(1e-6), divisor),
				Reason: "its two sides start half a turn apart, so there is no telling which way to close it; pose them nearer"})
		}
		for _, sine := range sines {
			residuals = append(residuals, pending{j.Source, sine.Div(divisor), uneven})
		}
		return residuals
	}
	switch {
	case locked && d.nominal(sym.Sum(a.X.Dot(b.X), a.Y.Dot(b.Y), a.Z.Dot(b.Z))) < 2:
		return halfTangents(sym.Sum(one, dot(a.X, b.X), dot(a.Y, b.Y), dot(a.Z, b.Z)),
			dot(a.Y, b.Z).Sub(dot(a.Z, b.Y)), dot(a.Z, b.X).Sub(dot(a.X, b.Z)), dot(a.X, b.Y).Sub(dot(a.Y, b.X)))
	case !locked && d.nominal(a.Z.Dot(b.Z)) < 0.5:
		return halfTangents(one.Add(dot(a.Z, b.Z)), dot(a.X, b.Z), dot(a.Y, b.Z))
	}
	if !shared.axis {
		perpendicular(a.X, b.Z)
		perpendicular(a.Y, b.Z)
	}
	if !shared.frame && locked {
		perpendicular(a.Y, b.X)
	}
	return residuals
}

// reading is a travel, or an angle known by its sine and cosine.
type reading struct {
	angular          bool
	sin, cos, travel sym.Expr
}

func travels(j mechanism.Joint, index int) bool {
	return j.Type == mechanism.Prismatic || j.Type == mechanism.Cylindrical && index == 1
}

// coordinate reads a joint's coordinate off the points and vectors of its bodies.
func (d *deriver) coordinate(c jointCoordinate) reading {
	j := d.m.Joints[c.joint]
	a, b := j.First, j.Second
	dot := func(u, v sym.Vec) sym.Expr { return d.direction(a.Body, u).Dot(d.direction(b.Body, v)) }
	switch {
	case travels(j, c.index):
		return reading{travel: d.gap(j).Dot(d.direction(a.Body, a.Z))}
	case j.Type != mechanism.Universal:
		return reading{angular: true, sin: dot(a.Y, b.X), cos: dot(a.X, b.X)}
	case c.index == 0: // the cross carries the second axis about the first
		return reading{angular: true, sin: dot(a.Z, b.Y), cos: dot(a.Y, b.Y)}
	}
	return reading{angular: true, sin: dot(a.X, b.Z), cos: dot(a.X, b.X)}
}

// drawn returns an expression of positions at the drawn pose.
func (d *deriver) drawn() func(sym.Expr) sym.Expr {
	drawn := make(map[sym.Expr]sym.Expr, len(d.Position))
	for i, q := range d.Position {
		drawn[q] = d.Variables[i].Drawn
	}
	return sym.Substitution(func(v sym.Expr) sym.Expr {
		if at, isCoordinate := drawn[v]; isCoordinate {
			return at
		}
		return v
	})
}

// promote makes variables of joint coordinates.
func (d *deriver) promote(added []jointCoordinate) {
	d.promoted, d.asDrawn = make(map[jointCoordinate]int, len(added)), d.drawn()
	for _, c := range added {
		j, r := d.m.Joints[c.joint], d.coordinate(c)
		d.promoted[c] = len(d.Variables)
		if !r.angular {
			travel := d.variable(j.Name+".travel", Variable{j.Source, d.asDrawn(r.travel), 1, d.lever})
			d.require(j.Source, r.travel.Sub(travel), 0)
			continue
		}
		name := j.Name + ".angle"
		if j.Type == mechanism.Universal {
			name += "12"[c.index : c.index+1]
		}
		angle := d.variable(name, Variable{j.Source, sym.Atan2(d.asDrawn(r.sin), d.asDrawn(r.cos)), d.lever, 1})
		d.require(j.Source, r.sin.Mul(sym.Cos(angle)).Sub(r.cos.Mul(sym.Sin(angle))), 0)
	}
}

// unwind returns an angle that is continuous over any number of turns. It
// remembers the last sine and cosine, and counts crossings of the half turn,
// which is right while a move turns by less than π.
func (d *deriver) unwind(name string, r reading) sym.Expr {
	g, zero := d.m.Graph, sym.Expr{}
	sin, cos, turns := g.Variable(name+".sin"), g.Variable(name+".cos"), g.Variable(name+".turns")
	below := sym.Less(r.sin, zero)
	descent := below.Sub(sym.Less(sin, zero))
	forward := cos.Mul(r.sin).Sub(sin.Mul(r.cos))
	now := turns.Add(descent.Mul(sym.Less(zero, descent.Mul(forward))))
	d.Discrete = append(d.Discrete,
		Discrete{sin, d.asDrawn(r.sin), r.sin}, Discrete{cos, d.asDrawn(r.cos), r.cos}, Discrete{turns, zero, now})
	size := sym.Atan2(sym.Abs(r.sin), r.cos)
	return sym.Angle(sym.Select(below, size.Neg(), size).Add(now.Scale(2*math.Pi)), r.sin, r.cos)
}
