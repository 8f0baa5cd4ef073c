package mjcf

import (
	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
	"mbs/model"
)

type joint struct {
	robot.Joint
	kind     string
	at, axis r3.Vec
	// span is the range as written, which an actuator may inherit.
	span []float64
}

func (j *joint) hasValue() bool { return j.kind == "hinge" || j.Slides }

func (im *importer) readJoint(e *element, frame robot.Pose) *joint {
	j := &joint{kind: im.Choice(e, "type", "hinge", "slide", "ball", "free"), at: frame.Point(im.Vector(e, "pos", r3.Vec{}))}
	j.Element, j.Slides = e, j.kind == "slide"
	robot.Declare(&im.Report, e, im.joints, j)
	j.Stiffness, j.Damping = im.linear(e, "stiffness", "passive", "spring"), im.linear(e, "damping", "passive", "damper")
	im.dropAttributes(e, "springdamper")
	if !j.hasValue() {
		im.dropAttributes(e, "armature", "frictionloss")
		if j.kind == "ball" && im.bounds(e, "") != nil {
			im.Warn(e, "the limits of ball joints are dropped")
		}
		return j
	}
	unit := im.radians
	if j.Slides {
		unit = 1
	}
	j.axis = frame.Direction(im.Unit(e, "axis", im.Vector(e, "axis", robot.Z)))
	j.Drawn, j.Rest, j.Armature = unit*im.Number(e, "ref", 0), unit*im.Number(e, "springref", 0), im.Amount(e, "armature", 0)
	j.span = im.Numbers(e, "range", 0, 0)
	j.span[0], j.span[1] = unit*j.span[0], unit*j.span[1]
	if im.bounds(e, "") != nil && im.enabled("constraint", "limit") {
		j.Limits = j.span
	}
	if im.enabled("constraint", "frictionloss") {
		j.Friction = im.Amount(e, "frictionloss", 0)
	}
	return j
}

// addJoints ties each body to its parent. Several joints in a body act in their order,
// starting from the parent, with massless bodies between them.
func (im *importer) addJoints(*element) {
	for _, b := range im.bodies[1:] {
		first := b.parent.label.Name
		if len(b.joints) == 0 {
			im.Connect(im.Label(b.element, b.label.Name+"_weld", "joint"), model.Fixed(first, b.label.Name, robot.Vector(b.pose.Origin)))
		}
		for i, j := range b.joints {
			j.Label = im.Label(j.Element, j.Element.Text("name"), "joint")
			second := b.label.Name
			if i < len(b.joints)-1 {
				second = im.Between(j.Element, j.Label.Name, j.at)
			}
			switch {
			case j.hasValue():
				im.Joint(&j.Joint, first, second, j.at, j.axis)
			case j.kind == "ball":
				ball := model.Spherical(first, second, robot.Vector(j.at))
				ball.Stiffness, ball.Damping = robot.Optional(j.Stiffness), robot.Optional(j.Damping)
				im.Connect(j.Label, ball)
			case len(b.joints) > 1:
				im.Fail(j.Element, "a free joint must be the only joint of its body")
			case j.Stiffness != 0 || j.Damping != 0:
				k, c := robot.Optional(j.Stiffness), robot.Optional(j.Damping)
				im.Apply(j.Label, model.Bushing(first, second, robot.Vector(b.pose.Origin), k, c, model.Angular{Stiffness: k, Damping: c}))
			}
			first = second
		}
	}
}

// scalarJoint returns the hinge or slide that an attribute names, or nil after failing.
func (im *importer) scalarJoint(e *element, key string) *joint {
	j, ok := robot.Find(&im.Report, e, key, "joint", im.joints)
	if ok && !j.hasValue() {
		im.Fail(e, "the joint %s is neither a hinge nor a slide", j.Element.Title())
		return nil
	}
	return j
}
