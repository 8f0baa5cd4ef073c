package mjcf

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
	"mbs/model"
)

func (im *importer) addEqualities(root *element) {
	looped := false
	for _, e := range entries(root, "equality") {
		e = im.complete(e, "equality", im.classes["main"])
		switch {
		case im.Choice(e, "active", "true", "false") == "false" || !im.enabled("constraint", "equality"):
			im.Warn(e, "equalities that are not active are dropped")
			continue
		case e.Tag == "connect" || e.Tag == "weld":
			im.addLoop(e)
		case e.Tag == "joint" || e.Tag == "tendon":
			im.addCoupling(e)
		default:
			im.Warn(e, "equalities of this kind are dropped")
			continue
		}
		looped = true
	}
	if !looped {
		im.StartTree(false)
	}
}

// addLoop joins two frames. If the file has them apart, assembly brings them together.
func (im *importer) addLoop(e *element) {
	a, b := im.loopEnds(e)
	if im.Err != nil {
		return
	}
	if a.body.piece == b.body.piece {
		im.Warn(e, "equalities within one rigid piece are dropped")
		return
	}
	j := model.Spherical(a.body.label.Name, b.body.label.Name, robot.Vector(a.pose.Origin))
	const noise = 1e-9
	apart := r3.Norm(r3.Sub(a.pose.Origin, b.pose.Origin)) > noise
	if e.Tag == "weld" && im.Number(e, "torquescale", 1) != 0 {
		j.Type = "fixed"
		for i, axis := range a.pose.Axes {
			apart = apart || r3.Norm(r3.Sub(axis, b.pose.Axes[i])) > noise
		}
		if apart {
			im.prepareTurn(e, a, b)
			j.Axes = [2]model.Expr{im.Direction(a.pose.Axes[2]), im.Direction(b.pose.Axes[2])}
			j.References = [2]model.Expr{im.Direction(a.pose.Axes[0]), im.Direction(b.pose.Axes[0])}
		}
	}
	if apart {
		j.At, j.Mate = "", [2]model.Expr{j.At, robot.Vector(b.pose.Origin)}
	}
	im.Connect(im.Label(e, cmp.Or(e.Text("name"), e.Tag), "joint"), j)
}

// prepareTurn deals with a weld whose frames are far from parallel, where assembly could end half a turn
// off. A free body with nothing on it becomes a part, which its mate puts in place before assembly.
func (im *importer) prepareTurn(e *element, a, b site) {
	trace := 0.0 // 1 + 2 cos(angle)
	for i, axis := range a.pose.Axes {
		trace += r3.Dot(axis, b.pose.Axes[i])
	}
	if trace > 1+2*math.Cos(80*math.Pi/180) {
		return
	}
	for _, end := range []*body{b.body, a.body} {
		if len(end.joints) == 1 && end.joints[0].kind == "free" && !end.carries {
			im.Model.Bodies[end.index].Pose.Translate = model.Vec(0, 0, 0)
			return
		}
	}
	im.Fail(e, "the weld must turn its bodies by more than 80°; write them nearer to the welded pose")
}

// loopEnds returns the frame on each body. The anchor of a connect is in the first
// body, and that of a weld in the second, where relpose places it in the first.
func (im *importer) loopEnds(e *element) (a, b site) {
	if e.Has("site1") || e.Has("site2") {
		a, _ = robot.Find(&im.Report, e, "site1", "site", im.sites)
		b, _ = robot.Find(&im.Report, e, "site2", "site", im.sites)
		return a, b
	}
	a.body, _ = robot.Find(&im.Report, e, "body1", "body", im.bodyNamed)
	if b.body = im.bodies[0]; e.Has("body2") {
		b.body, _ = robot.Find(&im.Report, e, "body2", "body", im.bodyNamed)
	}
	if im.Err != nil {
		return a, b
	}
	anchor := robot.At(im.Vector(e, "anchor", r3.Vec{}))
	if e.Tag == "connect" {
		a.pose = a.body.pose.Then(anchor)
		return a, site{b.body, a.pose}
	}
	b.pose = b.body.pose.Then(anchor)
	a.pose = b.pose
	if given := im.Numbers(e, "relpose", 0, 1, 0, 0, 0, 0, 0); [4]float64(given[3:]) != [4]float64{} {
		a.pose = a.body.pose.Then(robot.At(robot.Vec(given))).Then(im.quaternion(e, given[3:]))
	}
	return a, b
}

// addCoupling adds y = a₀ + a₁ x + … + a₄ x⁴, where x and y are changes from the drawn pose.
func (im *importer) addCoupling(e *element) {
	y, x := im.change(e, e.Tag+"1"), model.Expr("0")
	if e.Has(e.Tag + "2") {
		x = im.change(e, e.Tag+"2")
	}
	if x == "" || y == "" {
		return
	}
	a := im.Leading(e, "polycoef", 0, 1, 0, 0, 0)
	terms := []robot.Term{robot.Constant(a[0]), robot.Times(a[1], x)}
	for power := 2; power < len(a) && x != "0"; power++ {
		terms = append(terms, robot.Times(a[power], robot.Grouped(x)+"^"+model.Number(float64(power))))
	}
	im.Constrain(im.Label(e, cmp.Or(e.Text("name"), "coupling"), "constraint"), y, robot.Sum(terms...))
}

// change returns how far the joint or tendon that an attribute names has moved, or "" if there is none.
func (im *importer) change(e *element, key string) model.Expr {
	if e.Tag == "joint" {
		if j := im.scalarJoint(e, key); j != nil {
			return j.Coordinate()
		}
	} else if t, _ := robot.Find(&im.Report, e, key, "tendon", im.tendons); t != nil {
		return t.change()
	}
	return ""
}
