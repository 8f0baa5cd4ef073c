package urdf

import (
	"math"

	"mbs/internal/robot"
	"mbs/model"
)

type joint struct {
	robot.Joint
	kind          string
	parent, child *link
	// partners are the joints that this one mimics or is mimicked by, and
	// coupled says that they tie it to one that moves mass.
	partners []*joint
	coupled  bool
}

func (j *joint) hasValue() bool { return j.kind == "revolute" || j.kind == "continuous" || j.Slides }

func (j *joint) couple() {
	for _, partner := range j.partners {
		if !partner.coupled {
			partner.coupled = true
			partner.couple()
		}
	}
}

func (im *importer) readJoint(e *robot.Element) {
	j := &joint{kind: im.Choice(e, "type", "fixed", "revolute", "continuous", "prismatic", "floating", "planar")}
	j.Element, j.Slides = e, j.kind == "prismatic"
	declare(im, e, im.joints, j)
	if !e.Has("type") || e.Child("parent") == nil || e.Child("child") == nil {
		im.Fail(e, "a joint needs a type, a <parent> and a <child>")
		return
	}
	j.parent, _ = robot.Find(&im.Report, e.Child("parent"), "link", "link", im.links)
	j.child, _ = robot.Find(&im.Report, e.Child("child"), "link", "link", im.links)
	if im.Err != nil {
		return
	}
	if j.child.parent != nil {
		im.Fail(e, "the link %s is the child of %s already; URDF cannot describe a loop", j.child.Title(), j.child.parent.Element.Title())
		return
	}
	j.child.parent, j.parent.children, im.written = j, append(j.parent.children, j), append(im.written, j)
	im.DropUnknown(e, "parent", "child", "origin", "axis", "limit", "dynamics", "mimic")
}

func (im *importer) addJoints() {
	for _, j := range im.written {
		j.Label = im.Label(j.Element, j.Element.Text("name"), "joint")
	}
	displaced := false
	for _, j := range im.written {
		displaced = im.addMimic(j) || displaced
	}
	for _, j := range im.written {
		if j.child.loaded {
			j.couple()
		}
	}
	for _, j := range im.written {
		switch {
		case j.hasValue():
			im.addMoving(j)
		case j.kind == "planar":
			im.addPlanar(j)
		case j.kind == "fixed":
			im.Connect(j.Label, model.Fixed(j.parent.label.Name, j.child.label.Name, robot.Vector(j.child.pose.Origin)))
		}
	}
	im.StartTree(displaced)
}

// addMimic adds value = multiplier·leader + offset, and reports whether the drawn pose violates it.
func (im *importer) addMimic(j *joint) bool {
	mimic := j.Element.Child("mimic")
	if mimic == nil || !j.hasValue() {
		return false
	}
	leader := im.joints[mimic.Text("joint")]
	if leader == nil || leader == j || !leader.hasValue() {
		im.Warn(j.Element, "a <mimic> that names no other moving joint is dropped")
		return false
	}
	j.Follows, j.partners, leader.partners = true, append(j.partners, leader), append(leader.partners, j)
	offset := im.Number(mimic, "offset", 0)
	im.Constrain(im.Label(mimic, j.Label.Name+"_mimic", "constraint"), j.Coordinate(),
		robot.Sum(robot.Times(im.Number(mimic, "multiplier", 1), leader.Coordinate()), robot.Constant(offset)))
	return offset != 0
}

// axisFrame returns a frame at the joint whose z is its axis.
func (im *importer) axisFrame(j *joint) robot.Pose {
	return j.child.pose.Then(robot.Toward(im.Unit(j.Element, "<axis>", im.Vector(j.Element.Child("axis"), "xyz", robot.X))))
}

func (im *importer) addMoving(j *joint) {
	e, frame := j.Element, im.axisFrame(j)
	limit, dynamics := e.Child("limit"), e.Child("dynamics")
	moves := j.child.loaded || j.coupled
	if moves {
		j.Damping = im.Amount(dynamics, "damping", 0)
	}
	switch {
	case !moves:
		im.Warn(e, "these joints move no mass, so their limits, damping, friction and actuators are dropped")
	case !j.child.loaded:
		im.Warn(e, "these joints move mass only through a <mimic>, so their limits and friction are dropped")
	default:
		j.Friction = im.Amount(dynamics, "friction", 0)
		if j.kind != "continuous" && limit != nil {
			if j.Limits = []float64{im.Number(limit, "lower", 0), im.Number(limit, "upper", 0)}; j.Limits[0] >= j.Limits[1] {
				im.Warn(e, "limits that leave no room to move are dropped")
				j.Limits = nil
			}
		}
	}
	im.Joint(&j.Joint, j.parent.label.Name, j.child.label.Name, frame.Origin, frame.Axes[2])
	if im.Number(limit, "velocity", 0) > 0 {
		im.Warn(e, "speed limits are dropped")
	}
	if !moves || j.Follows || !im.Keeps(e, "actuators") {
		return
	}
	effort := im.Input(im.Label(e, j.Label.Name+"_effort", "input"))
	if most := math.Abs(im.Number(limit, "effort", 0)); most > 0 {
		effort = robot.Clamped(effort, -most, most)
	}
	im.Apply(im.Label(e, j.Label.Name+"_motor", "force"), model.Actuator(j.Label.Name, effort))
}

// addPlanar adds two sliders across the axis, and a hinge about it.
func (im *importer) addPlanar(j *joint) {
	frame, body := im.axisFrame(j), j.parent.label.Name
	at := robot.Vector(frame.Origin)
	for i, suffix := range []string{"_x", "_y"} {
		label := im.Label(j.Element, j.Label.Name+suffix, "joint")
		next := im.Between(j.Element, label.Name, frame.Origin)
		im.Connect(label, model.Prismatic(body, next, at, im.Direction(frame.Axes[i])))
		body = next
	}
	im.Connect(j.Label, model.Revolute(body, j.child.label.Name, at, im.Direction(frame.Axes[2])))
	if j.Element.Child("limit") != nil || j.Element.Child("dynamics") != nil {
		im.Warn(j.Element, "the limits and dynamics of planar joints are dropped")
	}
}
