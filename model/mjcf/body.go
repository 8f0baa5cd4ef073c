package mjcf

import (
	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
	"mbs/model"
)

// A body has all its geometry in world coordinates.
type body struct {
	*element
	label  model.Label
	title  string
	parent *body
	// piece is the first body that this one is welded to: itself, if it has joints.
	piece    *body
	pose     robot.Pose
	inertial *robot.Inertia
	joints   []*joint
	geoms    []*geom
	// index is into the model's bodies, and carries says that the body is a parent.
	index   int
	carries bool
}

type site struct {
	body *body
	pose robot.Pose
}

func (im *importer) readWorld(root *element) {
	world := &body{element: root, title: `"world"`, label: model.Label{Name: model.Ground}, pose: robot.Identity}
	world.piece, im.bodies, im.bodyNamed["world"] = world, []*body{world}, world
	for _, e := range root.All("worldbody") {
		im.readContent(e, world, world.pose, im.classes["main"])
	}
	if len(im.bodies) == 1 {
		im.Fail(root, "there is no <body> in a <worldbody>")
	}
	if len(world.joints) > 0 {
		im.Fail(world.joints[0].Element, "the world cannot have a joint; put it in a <body>")
	}
}

// readContent reads the children of a <body>, or of a <frame> in one.
func (im *importer) readContent(e *element, b *body, frame robot.Pose, c class) {
	c = im.classOf(e, "childclass", c)
	im.DropUnknown(e, "body", "frame", "inertial", "joint", "freejoint", "geom", "site", "camera", "light")
	for _, child := range e.Children {
		switch child.Tag {
		case "body":
			inner := &body{element: child, title: child.Title(), parent: b, pose: frame.Then(im.pose(child))}
			inner.label = im.Label(child, child.Text("name"), "body")
			robot.Declare(&im.Report, child, im.bodyNamed, inner)
			im.bodies = append(im.bodies, inner)
			im.readContent(child, inner, inner.pose, c)
		case "frame":
			im.readContent(child, b, frame.Then(im.pose(child)), c)
		case "inertial":
			inertia := im.inertial(child).From(frame)
			b.inertial = &inertia
		case "joint":
			b.joints = append(b.joints, im.readJoint(im.complete(child, "joint", c), frame))
		case "freejoint":
			free := im.overlay(child, map[string]string{"type": "free"})
			b.joints = append(b.joints, im.readJoint(free, frame))
		case "geom":
			b.geoms = append(b.geoms, im.readGeom(im.complete(child, "geom", c), b, frame))
		case "site":
			full := im.complete(child, "site", c)
			pose := im.pose(full)
			if full.Has("fromto") {
				pose, _ = im.segment(full)
			}
			robot.Declare(&im.Report, child, im.sites, site{b, frame.Then(pose)})
		}
	}
}

func (im *importer) inertial(e *element) robot.Inertia {
	n := robot.Inertia{Mass: im.Amount(e, "mass", 0)}
	copy(n.Tensor[:], im.Numbers(e, "diaginertia", 0, 0, 0))
	if e.Has("fullinertia") {
		copy(n.Tensor[:], im.Numbers(e, "fullinertia", 0, 0, 0, 0, 0, 0))
	}
	return n.From(im.pose(e))
}

func (im *importer) addBodies(*element) {
	bodies, total := im.bodies[1:], 0.0
	inertias := make([]robot.Inertia, len(bodies))
	for i, b := range bodies {
		inertias[i] = im.bounded(im.inertia(b))
		total += inertias[i].Mass
	}
	for i, b := range bodies {
		n := inertias[i]
		if wanted := im.Number(im.compiler, "settotalmass", -1); wanted > 0 && total > 0 {
			n = n.Scale(wanted / total)
		}
		b.index, b.parent.carries = len(im.Model.Bodies), true
		im.Body(b.element, b.label, n)
		if share := im.Number(b.element, "gravcomp", 0); share*n.Mass != 0 {
			lift := robot.Vector(r3.Scale(-share*n.Mass, im.gravity))
			im.Apply(im.Label(b.element, b.label.Name+"_gravcomp", "force"), model.PointForce(b.label.Name, robot.Vector(n.Center), lift))
		}
		if b.piece = b; len(b.joints) == 0 {
			b.piece = b.parent.piece
		}
		if im.isTrue(b.element, "mocap") {
			im.Warn(b.element, "mocap bodies are fixed where they are written")
		}
	}
}

// inertia returns the body's <inertial>, or that of its geoms.
func (im *importer) inertia(b *body) robot.Inertia {
	n := robot.Inertia{Center: b.pose.Origin}
	source := im.Choice(im.compiler, "inertiafromgeom", "auto", "true", "false")
	if source == "true" || source == "auto" && b.inertial == nil {
		groups := im.Numbers(im.compiler, "inertiagrouprange", 0, 5)
		for _, g := range b.geoms {
			if groups[0] <= g.group && g.group <= groups[1] {
				n = n.Add(im.geomInertia(g))
			}
		}
	}
	if n.Mass == 0 && b.inertial != nil {
		return *b.inertial
	}
	return n
}

// bounded applies the compiler's boundmass, boundinertia and balanceinertia.
func (im *importer) bounded(n robot.Inertia) robot.Inertia {
	n.Mass = max(n.Mass, im.Amount(im.compiler, "boundmass", 0))
	written, axes := n.Tensor.Principal()
	moments := written
	if least := im.Amount(im.compiler, "boundinertia", 0); least > 0 {
		moments = [3]float64{max(written[0], least), max(written[1], least), max(written[2], least)}
	}
	if im.isTrue(im.compiler, "balanceinertia") && moments[0]+moments[1] < moments[2]*(1-1e-12) {
		mean := (moments[0] + moments[1] + moments[2]) / 3
		moments = [3]float64{mean, mean, mean}
	}
	if moments != written {
		n.Tensor = robot.Along(moments, axes)
	}
	return n
}
