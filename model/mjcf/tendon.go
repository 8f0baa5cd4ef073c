package mjcf

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
	"mbs/model"
)

// A transmission is a joint or a tendon: a length that forces can act on.
type transmission struct {
	name   string
	length model.Expr
	// drawn is the length at the drawn pose, rested that with each joint at its springref, and span its range.
	drawn, rested float64
	span          []float64
	// push adds a force that increases the length, under names that start with the one given.
	push func(e *element, name string, force model.Expr)
}

func (t *transmission) change() model.Expr {
	return robot.Sum(robot.Times(1, t.length), robot.Constant(-t.drawn))
}

func (t *transmission) rate() model.Expr { return "der(" + t.length + ")" }

func (im *importer) jointTransmission(j *joint) *transmission {
	return &transmission{j.Label.Name, j.Value(), j.Drawn, j.Rest, j.span, func(e *element, name string, force model.Expr) {
		im.Apply(im.Label(e, name, "force"), model.Actuator(j.Label.Name, force))
	}}
}

func (im *importer) define(e *element, name, kind string, value model.Expr) model.Expr {
	label := im.Label(e, name, kind)
	im.Model.Define(label.Name, value).Label = label
	return model.Expr(label.Name)
}

func (im *importer) addTendons(root *element) {
	for _, e := range entries(root, "tendon") {
		e = im.complete(e, "tendon", im.classes["main"])
		var t *transmission
		switch {
		case e.Tag == "fixed" && len(e.Children) > 0:
			t = im.fixedTendon(e)
		case e.Tag == "spatial" && len(e.Children) > 1 && len(e.All("site")) == len(e.Children):
			t = im.spatialTendon(e)
		default:
			im.Warn(e, "tendons that wrap or branch are dropped, with all that acts on them")
		}
		if robot.Declare(&im.Report, e, im.tendons, t); t == nil || im.Err != nil {
			continue
		}
		t.span = im.Numbers(e, "range", 0, 0)
		if im.bounds(e, "") != nil {
			im.Warn(e, "the limits of tendons are dropped")
		}
		im.dropAttributes(e, "frictionloss", "armature")
		im.addTendonSpring(e, t)
	}
}

// fixedTendon has the length Σ coef·joint.
func (im *importer) fixedTendon(e *element) *transmission {
	var terms []robot.Term
	var joints []*transmission
	var factors []float64
	t := new(transmission)
	for _, part := range e.Children {
		j, factor := im.scalarJoint(part, "joint"), im.Number(part, "coef", 1)
		if j == nil {
			return nil
		}
		terms, t.drawn, t.rested = append(terms, robot.Times(factor, j.Value())), t.drawn+factor*j.Drawn, t.rested+factor*j.Rest
		joints, factors = append(joints, im.jointTransmission(j)), append(factors, factor)
	}
	t.length = im.define(e, e.Text("name"), "tendon", robot.Sum(terms...))
	t.name = string(t.length)
	t.push = func(e *element, name string, force model.Expr) {
		force = im.define(e, name, "force", force)
		for i, j := range joints {
			j.push(e, name+"_"+j.name, robot.Sum(robot.Times(factors[i], force)))
		}
	}
	return t
}

// spatialTendon runs straight from site to site.
func (im *importer) spatialTendon(e *element) *transmission {
	var terms []robot.Term
	var stretches []model.Force
	var last site
	t := new(transmission)
	for i, part := range e.Children {
		next, ok := robot.Find(&im.Report, part, "site", "site", im.sites)
		if !ok {
			return nil
		}
		if i > 0 {
			from, to := robot.Vector(last.pose.Origin), robot.Vector(next.pose.Origin)
			first, second := last.body.label.Name, next.body.label.Name
			length := r3.Norm(r3.Sub(next.pose.Origin, last.pose.Origin))
			t.rested += r3.Norm(r3.Sub(next.atRest(), last.atRest()))
			if t.drawn += length; first == second {
				terms = append(terms, robot.Constant(length))
			} else {
				terms = append(terms, robot.Times(1, "norm(point("+model.Expr(second)+", "+to+") - point("+model.Expr(first)+", "+from+"))"))
				stretches = append(stretches, model.Spring(first, second, from, to, "", ""))
			}
		}
		last = next
	}
	t.length = im.define(e, e.Text("name"), "tendon", robot.Sum(terms...))
	t.name = string(t.length)
	t.push = func(e *element, name string, force model.Expr) {
		force = im.define(e, name, "force", force)
		for _, stretch := range stretches {
			stretch.Tension = "-" + force
			im.Apply(im.Label(e, name, "stretch"), stretch)
		}
	}
	return t
}

// addTendonSpring adds the damper, and a spring that is slack between the two ends of springlength.
func (im *importer) addTendonSpring(e *element, t *transmission) {
	stiffness, damping := im.linear(e, "stiffness", "passive", "spring"), im.linear(e, "damping", "passive", "damper")
	if stiffness == 0 && damping == 0 {
		return
	}
	slack := im.Leading(e, "springlength", -1, -1)
	if len(im.List(e, "springlength")) == 1 {
		slack[1] = slack[0]
	}
	if slack[0] == -1 && slack[1] == -1 {
		slack[0], slack[1] = t.rested, t.rested
	}
	rest := robot.Constant(-slack[0])
	if slack[0] < slack[1] {
		rest = robot.Times(-1, robot.Clamped(t.length, slack[0], slack[1]))
	}
	stretch := robot.Sum(robot.Times(1, t.length), rest)
	t.push(e, t.name+"_spring", robot.Sum(robot.Times(-stiffness, stretch), robot.Times(-damping, t.rate())))
}

// atRest returns where a site is when every joint is at its springref.
func (s site) atRest() r3.Vec {
	p := s.pose.Origin
	for b := s.body; b != nil; b = b.parent {
		for _, j := range slices.Backward(b.joints) {
			if move := j.Rest - j.Drawn; j.Slides {
				p = r3.Add(p, r3.Scale(move, j.axis))
			} else if move != 0 {
				p = r3.Add(j.at, r3.Rotate(r3.Sub(p, j.at), move, j.axis))
			}
		}
	}
	return p
}
