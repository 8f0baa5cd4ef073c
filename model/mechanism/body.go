package mechanism

import (
	"mbs/model"
	"mbs/sym"
)

func (r *resolver) addBodies() {
	for _, s := range r.scopes {
		for i := range s.Bodies {
			r.enter(s, "body", s.Bodies[i].Label)
			r.Bodies[s.firstBody+i] = r.body(&s.Bodies[i], r.side(value{scope: s, index: i}))
		}
	}
}

func (r *resolver) body(b *model.Body, self side) Body {
	body := Body{Source: r.at, Mass: r.constant("mass", orZero(b.Mass))}
	r.require(isNonNegative(body.Mass), "the mass must not be negative")
	hasAxes := b.Axes != [2]model.Expr{}
	switch {
	case b.Rod != [2]model.Expr{}:
		if b.Center != "" || b.Inertia != "" || hasAxes {
			r.fail("a rod's center and inertia follow from its ends; give either rod, or center and inertia")
		}
		body.Rod = &[2]sym.Vec{r.pointOn(self, "rod", b.Rod[0]), r.pointOn(self, "rod", b.Rod[1])}
		span := body.Rod[1].Sub(body.Rod[0])
		r.require(isPositive(span.Dot(span)), "the two ends of a rod must differ")
		body.Center = body.Rod[0].Add(body.Rod[1]).Mul(sym.Const(0.5))
		return body
	case b.Center != "":
		body.Center = r.pointOn(self, "center", b.Center)
	case self.part != nil:
		body.Center = self.part.placed.point(sym.Vec{})
	case body.Mass.IsZero():
		body.Center = r.frameOf(r.scope).point(sym.Vec{})
	default:
		r.fail("a body with mass needs center or rod")
	}
	if hasAxes && (r.Planar || b.Inertia == "") {
		r.fail("axes are for the inertia of a spatial body")
	}
	if b.Inertia != "" {
		body.Inertia = r.inertia(b, self)
	}
	return body
}

// inertia returns Aᵀ I A, where the rows of A are the axes that I is given along.
func (r *resolver) inertia(b *model.Body, self side) (tensor sym.Mat) {
	entries := r.constants("inertia", b.Inertia)
	switch {
	case r.Planar && len(entries) != 1:
		r.fail("the inertia of a planar body is one number")
	case !r.Planar && len(entries) != 3 && len(entries) != 6 && (len(entries) != 1 || !entries[0].IsZero()):
		r.fail("the inertia of a spatial body is [Ixx, Iyy, Izz] or [Ixx, Iyy, Izz, Ixy, Ixz, Iyz]")
	}
	for _, e := range entries[:min(3, len(entries))] {
		r.require(isNonNegative(e), "the inertia must not be negative")
	}
	if r.Planar {
		tensor[2][2] = entries[0]
		return tensor
	}
	var e [6]sym.Expr
	copy(e[:], entries)
	tensor = sym.Mat{{e[0], e[3], e[4]}, {e[3], e[1], e[5]}, {e[4], e[5], e[2]}}
	r.checkInertia(tensor)

	axes := worldAxes
	if b.Axes != [2]model.Expr{} {
		axes[0] = r.unit("axes", r.written(self, "axes", b.Axes[0]))
		axes[1] = r.across(r.unit("axes", r.written(self, "axes", b.Axes[1])), axes[0], "the axes x and y must not be parallel")
		axes[2] = axes[0].Cross(axes[1])
	}
	for i := range axes {
		axes[i] = r.directionOn(self, axes[i])
	}
	tensor = axes.Transpose().Mul(tensor).Mul(axes)
	tensor[1][0], tensor[2][0], tensor[2][1] = tensor[0][1], tensor[0][2], tensor[1][2]
	return tensor
}

// checkInertia refuses a negative principal moment, and warns of one that exceeds
// the sum of the others: then ∫r rᵀ dm = tr(I)/2 - I has a negative eigenvalue.
func (r *resolver) checkInertia(tensor sym.Mat) {
	const rounding, sloppiness = 1e-6, 1e-4 // of the trace
	trace := sym.Sum(tensor[0][0], tensor[1][1], tensor[2][2])
	if !tensor[0][1].IsZero() || !tensor[0][2].IsZero() || !tensor[1][2].IsZero() {
		r.require(isSemidefinite(tensor, trace.Scale(rounding)), "the products of inertia are too large: a principal moment must not be negative")
	}
	for i := range tensor {
		tensor[i] = tensor[i].Map(func(e sym.Expr) sym.Expr { return sym.Const(-r.nominal(e)) })
	}
	if isSemidefinite(tensor, sym.Const(r.nominal(trace)*(0.5+sloppiness))).IsZero() {
		r.warn("no real body has this inertia: one principal moment exceeds the sum of the other two")
	}
}

// isSemidefinite tests the symmetric m + shift·I, whose trace is not negative, by
// the signs of its characteristic polynomial.
func isSemidefinite(m sym.Mat, shift sym.Expr) sym.Expr {
	for i := range m {
		m[i][i] = m[i][i].Add(shift)
	}
	cofactors := m[1].Cross(m[2])
	minors := sym.Sum(cofactors[0], m[2].Cross(m[0])[1], m[0].Cross(m[1])[2])
	return isNonNegative(minors).Mul(isNonNegative(m[0].Dot(cofactors)))
}
