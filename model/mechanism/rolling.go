package mechanism

import (
	"math"

	"mbs/model"
	"mbs/sym"
)

// A disc of radius R, centre c and unit axle a rolls on a plane through p with
// the unit normal n. It touches at c + ρ, where
//
//	ρ = -R (n - (n·a) a)/s,  s = √(1 - (n·a)²)
//
// One constraint keeps it on the plane, n·(c - p) = R s, and one for each of the
// plane's axes e stops its slip:
//
//	e·(ċ + ω₂ × ρ - ṗ - ω₁ × (c + ρ - p)) = 0
//
// Their efforts are the components along n and e of the plane's force at c + ρ.
type disc struct {
	source       Source
	floor, wheel int
	radius       sym.Expr
	center, axle sym.Vec
	plane        sym.Vec
	// axes holds n, then each e.
	axes    []sym.Vec
	efforts []sym.Expr
}

func (r *resolver) disc(j *model.Joint, sides [2]side) *disc {
	floor, wheel := sides[0], sides[1]
	d := &disc{
		source: r.at, floor: floor.body, wheel: wheel.body,
		radius: r.constant("radius", j.Radius), center: r.pointOn(wheel, "at", j.At),
	}
	r.require(isPositive(d.radius), "the radius must be positive")
	normal := worldAxes[r.dimension()-1]
	if j.Normal != "" {
		normal = r.unit("normal", r.written(floor, "normal", j.Normal))
	}
	n := r.directionOn(floor, normal)
	if r.Planar {
		d.axes = []sym.Vec{n, n.Cross(worldAxes[2])}
	} else {
		e := r.perpendicular(n)
		d.axes = []sym.Vec{n, e, n.Cross(e)}
		d.axle = r.directionOn(wheel, r.unit("axis", r.written(wheel, "axis", j.Axis)))
		r.require(isWithin(n.Dot(d.axle), math.Cos(1e-3)), "the disc must not lie flat on the plane")
	}
	if d.plane = d.center.Add(d.offset(n, d.axle)); j.Plane != "" {
		d.plane = r.pointOn(floor, "plane", j.Plane)
	}
	for range d.axes {
		d.efforts = append(d.efforts, r.variable(r.at.Name+".effort", variable{uses: usesReaction}))
	}
	return d
}

func upright(n, axle sym.Vec) sym.Expr { return sym.Sqrt(sym.Const(1).Sub(n.Dot(axle).Square())) }

// offset returns ρ.
func (d *disc) offset(n, axle sym.Vec) sym.Vec {
	return axle.Mul(n.Dot(axle)).Sub(n).Mul(d.radius.Div(upright(n, axle)))
}

// rollingConstraints returns a disc's constraints, the holonomic one first.
func (r *resolver) rollingConstraints(d *disc) []Constraint {
	n, axle := r.direction(d.floor, d.axes[0]), r.direction(d.wheel, d.axle)
	reach, offset := r.position(d.wheel, d.center).Sub(r.position(d.floor, d.plane)), d.offset(n, axle)
	slip := reach.Map(r.der).Add(r.spin(d.wheel).Cross(offset)).Sub(r.spin(d.floor).Cross(reach.Add(offset)))
	all := []Constraint{{Source: d.source, Residual: n.Dot(reach).Sub(d.radius.Mul(upright(n, axle))), Effort: d.efforts[0]}}
	for i := 1; i < len(d.axes); i++ {
		all = append(all, Constraint{d.source, r.direction(d.floor, d.axes[i]).Dot(slip), true, d.efforts[i]})
	}
	return all
}

// discReaction returns the plane's force, and its torque about the disc's centre.
func (r *resolver) discReaction(d *disc) (force, torque sym.Vec) {
	for i, axis := range d.axes {
		force = force.Add(r.direction(d.floor, axis).Mul(d.efforts[i]))
	}
	return force, d.offset(r.direction(d.floor, d.axes[0]), r.direction(d.wheel, d.axle)).Cross(force)
}

func (r *resolver) addRolling() {
	for i := range r.joints {
		if d := r.joints[i].disc; d != nil {
			r.context = context{at: d.source}
			r.Constraints = append(r.Constraints, r.rollingConstraints(d)...)
		}
	}
}
