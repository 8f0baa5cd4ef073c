package mechanism

import "mbs/sym"

// A spot is a place on a body, which may wander over it: the body's point drawn
// at anchor, plus along times its vector drawn as axis, plus arm in world axes.
//
// A body with an inertia tensor anchors all its spots at its centre, so that all
// its contacts merge into one force and one torque. Rods and point masses have no
// axes to spare, and use the points themselves.
type spot struct {
	body         int
	anchor, axis sym.Vec
	along        sym.Expr
	arm          sym.Vec
}

func (r *resolver) merges(body int) bool {
	return body != Ground && r.Bodies[body].Inertia != sym.Mat{}
}

// spotAt returns the spot of a body's drawn point.
func (r *resolver) spotAt(body int, at sym.Vec) spot {
	if !r.merges(body) {
		return spot{body: body, anchor: at}
	}
	center := r.Bodies[body].Center
	return spot{body: body, anchor: center, arm: r.carried(body, at.Sub(center))}
}

// carried is like direction, but a body that merges has only its three axes measured.
func (r *resolver) carried(body int, v sym.Vec) (now sym.Vec) {
	if !r.merges(body) {
		return r.direction(body, v)
	}
	for k := range r.dimension() {
		if !v[k].IsZero() {
			now = now.Add(r.direction(body, worldAxes[k]).Mul(v[k]))
		}
	}
	return now
}

// slid returns the spot moved by a multiple of a drawn vector of its body.
func (r *resolver) slid(s spot, axis sym.Vec, along sym.Expr) spot {
	if r.merges(s.body) {
		return s.shifted(r.carried(s.body, axis).Mul(along))
	}
	s.axis, s.along = axis, along
	return s
}

func (s spot) shifted(by sym.Vec) spot {
	s.arm = s.arm.Add(by)
	return s
}

func (r *resolver) locate(s spot) sym.Vec {
	return r.position(s.body, s.anchor).Add(r.direction(s.body, s.axis).Mul(s.along)).Add(s.arm)
}

// velocity returns that of the body's material at a spot.
func (r *resolver) velocity(s spot) sym.Vec {
	v := r.position(s.body, s.anchor).Map(r.derive).Add(r.direction(s.body, s.axis).Map(r.derive).Mul(s.along))
	if s.arm != (sym.Vec{}) {
		v = v.Add(r.spin(s.body).Cross(s.arm))
	}
	return v
}

func (r *resolver) press(s spot, force sym.Vec) {
	r.pointLoad(s.body, s.anchor, force)
	r.torqueLoad(s.body, s.arm.Cross(force))
	if s.body != Ground && !s.along.IsZero() {
		r.load(r.directionMeasure(s.body, s.axis), force.Mul(s.along))
	}
}
