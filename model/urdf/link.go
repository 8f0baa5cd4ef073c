package urdf

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
	"mbs/model"
)

type link struct {
	*robot.Element
	label    model.Label
	parent   *joint
	children []*joint
	// pose and inertia are in world coordinates.
	pose    robot.Pose
	inertia robot.Inertia
	// loaded says that the link, or one beyond it, has inertia.
	loaded bool
}

// readTree places the links, and returns them with each after its parent.
func (im *importer) readTree(root *robot.Element) (order []*link) {
	var links []*link
	for _, e := range root.All("link") {
		l := &link{Element: e, pose: robot.Identity}
		declare(im, e, im.links, l)
		links = append(links, l)
	}
	for _, e := range root.All("joint") {
		// Files for Drake and Simbody use the world without declaring it.
		if e.Child("parent").Text("link") == "world" && im.links["world"] == nil {
			world := &robot.Element{Tag: "link", Position: e.Position, Attributes: map[string]string{"name": "world"}}
			im.links["world"] = &link{Element: world, pose: robot.Identity}
			links = append(links, im.links["world"])
		}
		im.readJoint(e)
	}
	if len(links) == 0 {
		im.Fail(root, "there is no <link>")
	}
	for _, l := range links {
		if l.parent != nil {
			continue
		}
		if order = append(order, l); len(order) > 1 {
			im.Fail(l.Element, "no joint has this link as its child, but %s is the root already", order[0].Title())
		}
	}
	reached := map[*link]bool{}
	for i := 0; i < len(order); i++ {
		l := order[i]
		reached[l], l.inertia = true, im.inertia(l.Child("inertial")).From(l.pose)
		for _, j := range l.children {
			j.child.pose = l.pose.Then(im.origin(j.Element))
			order = append(order, j.child)
		}
	}
	for _, l := range links {
		if !reached[l] {
			im.Fail(l.Element, "its parents form a loop, which URDF cannot describe")
		}
	}
	for _, l := range slices.Backward(order) {
		l.loaded = l.loaded || l.inertia.Mass > 0 || l.inertia.Tensor != robot.Tensor{}
		if l.parent != nil && l.loaded {
			l.parent.parent.loaded = true
		}
	}
	return order
}

func declare[T any](im *importer, e *robot.Element, known map[string]T, value T) {
	if !e.Has("name") {
		im.Fail(e, `the attribute "name" is missing`)
	}
	robot.Declare(&im.Report, e, known, value)
}

// origin reads an element's <origin>, whose rpy turns about the fixed x, y and z in that order.
func (im *importer) origin(e *robot.Element) robot.Pose {
	origin := e.Child("origin")
	rpy := im.Vector(origin, "rpy", r3.Vec{})
	return robot.At(im.Vector(origin, "xyz", r3.Vec{})).
		Then(robot.Turn(robot.Z, rpy.Z)).Then(robot.Turn(robot.Y, rpy.Y)).Then(robot.Turn(robot.X, rpy.X))
}

// inertia reads an <inertial> into the link's frame.
func (im *importer) inertia(e *robot.Element) robot.Inertia {
	n := robot.Inertia{Mass: im.Amount(e.Child("mass"), "value", 0)}
	for i, key := range []string{"ixx", "iyy", "izz", "ixy", "ixz", "iyz"} {
		n.Tensor[i] = im.Number(e.Child("inertia"), key, 0)
	}
	return n.From(im.origin(e))
}

func (im *importer) addTree(links []*link, floating bool) {
	root := links[0]
	for _, l := range links {
		im.DropUnknown(l.Element, "inertial", "visual", "collision")
		if l == root && !floating && l.Text("name") == "world" && len(links) > 1 {
			l.label.Name = model.Ground
			continue
		}
		l.label = im.Label(l.Element, l.Text("name"), "body")
		im.Body(l.Element, l.label, l.inertia)
	}
	im.addJoints()
	if !floating && root.label.Name != model.Ground {
		im.Connect(im.Label(root.Element, "mount", "joint"), model.Fixed(model.Ground, root.label.Name, model.Vec(0, 0, 0)))
	}
	for _, l := range links {
		im.addShapes(l)
	}
}
