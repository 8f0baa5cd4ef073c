package mechanism

import (
	"math"

	"mbs/model"
	"mbs/sym"
)

// rolling follows the public types. It becomes constraints, and no Joint.
const rolling = Distance + 1

var jointForms = []form{
	Revolute:    newForm("revolute", "bodies", "at axis mate axes references"),
	Prismatic:   newForm("prismatic", "bodies", "at axis mate axes references"),
	Cylindrical: newForm("cylindrical", "bodies", "at axis mate axes references"),
	Spherical:   newForm("spherical", "bodies", "at mate"),
	Universal:   newForm("universal", "bodies axes", "at mate references"),
	Fixed:       newForm("fixed", "bodies", "at mate axis axes references"),
	Distance:    newForm("distance", "bodies from to", "length"),
	rolling:     newForm("rolling", "bodies at radius", "axis normal plane"),
}

var coordinateNames = [rolling + 1][]string{
	Revolute: {"angle"}, Prismatic: {"travel"}, Cylindrical: {"angle", "travel"}, Universal: {"angle1", "angle2"},
}

// A joint is what is known of a model's joint, beyond its Joint.
type joint struct {
	jointType JointType
	sides     [2]side
	// index is into Joints.
	index int
	mate  *mate
	disc  *disc
}

// readJoint checks a joint's keys and finds its bodies.
func (r *resolver) readJoint(j *model.Joint) joint {
	var none [2]model.Expr
	t := JointType(r.formOf(jointForms, j.Type))
	mated, hasAxis, hasAxes, hasReferences := j.Mate != none, j.Axis != "", j.Axes != none, j.References != none
	r.checkKeys(&jointForms[t], []given{
		{"bodies", j.Bodies != [2]string{}}, {"at", j.At != ""}, {"mate", mated},
		{"axis", hasAxis}, {"axes", hasAxes}, {"references", hasReferences},
		{"from", j.From != ""}, {"to", j.To != ""}, {"length", j.Length != ""},
		{"radius", j.Radius != ""}, {"normal", j.Normal != ""}, {"plane", j.Plane != ""},
	})
	needsAxis := t == Prismatic || !r.Planar && (t == Revolute || t == Cylindrical || t == rolling)
	switch {
	case r.Planar && (t == Cylindrical || t == Spherical || t == Universal):
		r.fail("a %s joint needs a spatial model, whose vectors have 3 elements", j.Type)
	case mated && j.At != "":
		r.fail("give either at or mate")
	case !mated && j.At == "" && t != Distance:
		r.fail(`the key "at" is missing`)
	case hasAxis && hasAxes:
		r.fail("give either axis or axes")
	case !mated && (hasReferences || hasAxes && t != Universal || hasAxis && t == Fixed):
		r.fail("these directions are for a joint that has mate in place of at")
	case needsAxis && !hasAxis && !hasAxes && t == Revolute && r.firstVector != "":
		r.fail(`the key "axis" is missing; the model is spatial, as %s has 3 elements`, r.firstVector)
	case needsAxis && !hasAxis && !hasAxes:
		r.fail(`the key "axis" is missing`)
	case r.Planar && t != Prismatic && (hasAxis || hasAxes):
		r.fail("a planar %s joint takes no axis", j.Type)
	case r.Planar && t == Prismatic && hasReferences:
		r.fail("a planar prismatic joint takes no references")
	}
	return joint{jointType: t, sides: r.bodyPair(j.Bodies)}
}

func (r *resolver) addJoints() {
	for _, s := range r.scopes {
		for i := range s.Joints {
			j, info := &s.Joints[i], &r.joints[s.firstJoint+i]
			r.enter(s, "joint", j.Label)
			if info.jointType == rolling {
				info.disc = r.disc(j, info.sides)
				continue
			}
			joint := Joint{Source: r.at, Type: info.jointType}
			switch {
			case info.mate != nil:
				joint.First, joint.Second = info.frame(0), info.frame(1)
			case joint.Type == Distance:
				joint.First = newFrame(r.pointOn(info.sides[0], "from", j.From), worldAxes)
				joint.Second = newFrame(r.pointOn(info.sides[1], "to", j.To), worldAxes)
				if joint.Length = joint.Second.Origin.Sub(joint.First.Origin).Norm(); j.Length != "" {
					joint.Length = r.constant("length", j.Length)
				}
				r.require(isPositive(joint.Length), "the length of a distance joint must be positive")
			default:
				joint.First = newFrame(r.jointPoint(j.At, info.sides), r.drawnAxes(j, joint.Type))
				joint.Second = joint.First
			}
			joint.First.Body, joint.Second.Body = info.sides[0].body, info.sides[1].body
			info.index = len(r.Joints)
			r.Joints = append(r.Joints, joint)
		}
	}
}

// jointPoint returns where a joint is drawn. That may be a named point of one of its parts.
func (r *resolver) jointPoint(at model.Expr, sides [2]side) sym.Vec {
	if sides[0].part != nil || sides[1].part != nil {
		if _, named := r.namedPoint(r.scope, string(at)); !named {
			for _, s := range sides {
				if s.part == nil {
					continue
				}
				if p, ok := r.ownPoint(s.part, string(at)); ok {
					return s.part.placed.point(p)
				}
			}
		}
	}
	return r.worldPoint("at", at)
}

func newFrame(origin sym.Vec, axes sym.Mat) Frame {
	return Frame{Origin: origin, X: axes[0], Y: axes[1], Z: axes[2]}
}

func (f *Frame) axes() sym.Mat { return sym.Mat{f.X, f.Y, f.Z} }

// drawnAxes returns, as rows, the axes that both bodies of a joint share as drawn.
func (r *resolver) drawnAxes(j *model.Joint, t JointType) sym.Mat {
	if t == Universal {
		x := r.worldDirection("axes", j.Axes[0])
		y := r.secondAxis(x, r.worldDirection("axes", j.Axes[1]))
		return sym.Mat{x, y, x.Cross(y)}
	}
	if j.Axis == "" {
		return worldAxes
	}
	z, x := r.worldDirection("axis", j.Axis), worldAxes[2]
	if !r.Planar {
		x = r.perpendicular(z)
	}
	return sym.Mat{x, z.Cross(x), z}
}

// secondAxis checks that a universal joint's y is across its x, and mends a small error.
func (r *resolver) secondAxis(x, y sym.Vec) sym.Vec {
	const (
		rounding, mendable = 1e-12, 1e-3
		reason             = "the two axes of a universal joint must be perpendicular"
	)
	cos := x.Dot(y)
	off := math.Abs(r.nominal(cos))
	if off <= rounding {
		r.require(isWithin(cos, rounding), reason)
		return y
	}
	r.require(isWithin(cos, mendable), reason)
	if off > 1e-6 {
		r.warn("the axes are %.2g rad from perpendicular; the second has been straightened", off)
	}
	return r.across(y, x, reason)
}

// coordinate returns the measure of a joint's coordinate, and its sign: in a
// mirrored joint a positive angle is the mirror image of the original's.
func (r *resolver) coordinate(joint value, index int) (measure int, sign sym.Expr) {
	info := &r.joints[joint.scope.firstJoint+joint.index]
	name := coordinateNames[info.jointType][index]
	if sign = sym.Const(1); name != "travel" {
		sign = joint.scope.frame.handed(sign)
	}
	return r.measure(Measure{Kind: Coordinate, Joint: info.index, Index: index}, r.Joints[info.index].Name+"."+name), sign
}

// reaction returns the force and the torque of a joint's first body on its second, in world axes.
func (r *resolver) reaction(info *joint) (force, torque sym.Vec) {
	if info.disc != nil {
		return r.discReaction(info.disc)
	}
	j := &r.Joints[info.index]
	if j.Force[0].IsZero() {
		for i, axis := range axisNames {
			if i < r.dimension() {
				j.Force[i] = r.variable(j.Name+".f"+axis, variable{uses: usesReaction})
			}
			if !r.Planar || i == 2 {
				j.Torque[i] = r.variable(j.Name+".t"+axis, variable{uses: usesReaction})
			}
		}
	}
	return j.Force, j.Torque
}
