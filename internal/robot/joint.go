package robot

import (
	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model"
)

// Joint is a revolute or prismatic joint. Its numbers are in the file's convention, in radians or metres.
type Joint struct {
	Element *Element
	Label   model.Label
	Slides  bool
	// Drawn is the joint's value at the drawn pose.
	Drawn float64
	// Limits are the least and the greatest value, or nil.
	Limits                                       []float64
	Friction, Armature, Stiffness, Damping, Rest float64
	// Follows says that a constraint gives the joint's value.
	Follows bool
}

// Coordinate returns the model's coordinate, which is zero as drawn.
func (j *Joint) Coordinate() model.Expr {
	if j.Slides {
		return model.Expr(j.Label.Name + ".travel")
	}
	return model.Expr(j.Label.Name + ".angle")
}

// Value returns the joint's value in the file's convention.
func (j *Joint) Value() model.Expr { return Sum(Term{1, j.Coordinate()}, Term{j.Drawn, ""}) }

// Joint adds a joint, and its value as an output under the file's name for it.
func (b *Builder) Joint(j *Joint, first, second string, at, axis r3.Vec) {
	joint := model.Revolute(first, second, Vector(at), b.Direction(axis))
	if j.Slides {
		joint.Type = "prismatic"
	}
	joint.Armature, joint.Stiffness, joint.Damping = Optional(j.Armature), Optional(j.Stiffness), Optional(j.Damping)
	if j.Stiffness != 0 {
		joint.Rest = Optional(j.Rest - j.Drawn)
	}
	if j.Friction != 0 && b.Keeps(j.Element, "dry friction") {
		joint.Friction = Number(j.Friction)
	}
	if j.Limits == nil || !b.Keeps(j.Element, "limits") {
		j.Limits = nil
	}
	const endless = 1e9
	for i, limit := range j.Limits {
		if joint.Limits[i] = "none"; -endless < limit && limit < endless {
			joint.Limits[i] = Number(limit - j.Drawn)
		}
	}
	if joint.Limits == [2]model.Expr{"none", "none"} {
		joint.Limits = [2]model.Expr{}
	}
	b.Connect(j.Label, joint)
	b.joints = append(b.joints, j)

	name := j.Label.Name
	if j.Element.Has("name") {
		name = j.Element.Text("name")
	}
	b.Model.Output(b.outputs.claim(name, "joint"), j.Value()).Position = j.Label.Position
}

// start returns the coordinate nearest to zero that is within the limits.
func (j *Joint) start() float64 {
	if j.Limits == nil {
		return 0
	}
	return max(j.Limits[0], min(j.Drawn, j.Limits[1])) - j.Drawn
}

// StartTree gives the initial pose of a robot without loops. Each joint that follows no other starts
// as drawn, or at its nearest limit. That is written only if needed, or if followers must be moved.
func (b *Builder) StartTree(followersMove bool) {
	needed := followersMove
	for _, j := range b.joints {
		if !j.Follows && j.start() != 0 {
			b.Warn(j.Element, "these joints would start outside their limits, and start at the nearest instead")
			needed = true
		}
	}
	for _, j := range b.joints {
		if needed && !j.Follows {
			b.Model.Initial(j.Coordinate() + " = " + Number(j.start())).Position = j.Label.Position
		}
	}
}
