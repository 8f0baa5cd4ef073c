package validation

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model"
)

// drawing is a way to write a machine as a model. Every way gives the same
// outputs: they are turned, moved and scaled back. Times are not scaled.
type drawing struct {
	// turn is in rad, and distance in m from the origin.
	turn, distance float64
	// length and mass are the units in m and kg, or 0 for 1.
	length, mass float64
	shuffled     bool
	// parametric makes parameters of the two units.
	parametric bool
	// whole adds the outputs that give each body's state. They also make the
	// coordinates complete, and so make the library hold what is free to spin.
	whole bool
}

type writer struct {
	*machine
	drawing
	*model.Model
	metre, kilogram string
}

func expr(format string, arguments ...any) model.Expr {
	return model.Expr(fmt.Sprintf(format, arguments...))
}

func bodyName(i int) string {
	if i == ground {
		return model.Ground
	}
	return fmt.Sprint("body", i)
}

func (w *writer) direction(v r3.Vec) model.Expr {
	if w.planar {
		v = r3.Rotate(v, w.turn, units[2])
		return model.Vec(v.X, v.Y)
	}
	v = r3.Rotate(v, w.turn, r3.Vec{X: 1, Y: -2, Z: 3})
	return model.Vec(v.X, v.Y, v.Z)
}

func (w *writer) point(p r3.Vec) model.Expr { return expr("away + %s*%s", w.metre, w.direction(p)) }

// coordinate returns a joint's, and its unit.
func (w *writer) coordinate(joint int) (name, unit string) {
	if w.joints[joint].kind == "prismatic" {
		return fmt.Sprintf("joint%d.travel", joint), w.metre
	}
	return fmt.Sprintf("joint%d.angle", joint), "1"
}

func (d drawing) model(m *machine) *model.Model {
	w := &writer{m, d, model.New("random"), string(model.Number(cmp.Or(d.length, 1))), string(model.Number(cmp.Or(d.mass, 1)))}
	if d.parametric {
		w.Parameter("L", model.Expr(w.metre))
		w.Parameter("M", model.Expr(w.kilogram))
		w.metre, w.kilogram = "L", "M"
	}
	w.Define("away", expr("%g*%s", d.distance, w.direction(r3.Vec{X: 0.6, Y: -0.8})))
	w.Define("joule", expr("%s*%s^2", w.kilogram, w.metre))
	w.Gravity = expr("%s*%s", w.metre, w.direction(m.gravity))
	w.writeBodies()
	w.writeJoints()
	w.writeLoads()
	w.writeConstraints()
	w.writeOutputs()
	if d.shuffled {
		random := rand.New(rand.NewPCG(5, uint64(len(m.joints))))
		shuffle(random, w.Bodies)
		shuffle(random, w.Joints)
		shuffle(random, w.Forces)
		shuffle(random, w.Constraints)
	}
	return w.Model
}

func shuffle[T any](random *rand.Rand, list []T) {
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

func (w *writer) writeBodies() {
	for i, b := range w.bodies {
		body := model.Body{Mass: expr("%g*%s", b.mass, w.kilogram), Center: w.point(b.center)}
		moment := func(k int) model.Expr { return expr("%g*joule", b.mass*b.radii[k]*b.radii[k]) }
		switch {
		case b.shape == rod:
			body = model.Rod(body.Mass, w.point(b.end(-1)), w.point(b.end(1)))
		case b.shape == solid && w.planar:
			body.Inertia = moment(2)
		case b.shape == solid:
			body.Inertia, body.Axes = model.List(moment(0), moment(1), moment(2)), [2]model.Expr{w.direction(b.axes[0]), w.direction(b.axes[1])}
		}
		w.Body(bodyName(i), body)
	}
}

func (w *writer) writeJoints() {
	for i, j := range w.joints {
		joint := model.Joint{Type: j.kind, Bodies: [2]string{bodyName(j.first), bodyName(j.second)}, At: w.point(j.at)}
		switch {
		case j.kind == "distance":
			joint.From, joint.To, joint.At = w.point(j.from), joint.At, ""
		case j.kind == "universal":
			joint.Axes = [2]model.Expr{w.direction(j.x), w.direction(j.y)}
		case j.kind == "prismatic", j.kind == "cylindrical", j.kind == "revolute" && !w.planar:
			joint.Axis = w.direction(j.z)
		}
		w.Joint(fmt.Sprint("joint", i), joint)
	}
}

func (w *writer) writeLoads() {
	for i, s := range w.springs {
		w.Force(fmt.Sprint("spring", i), model.Spring(bodyName(s.first), bodyName(s.second), w.point(s.from), w.point(s.to),
			expr("%g*%s", s.stiffness, w.kilogram), expr("%g*%s", s.damping, w.kilogram))).Length = expr("%g*%s", s.length, w.metre)
	}
	for i, m := range w.motors {
		_, unit := w.coordinate(m.joint)
		w.Force(fmt.Sprint("motor", i), model.Actuator(fmt.Sprint("joint", m.joint), expr("%g*cos(3*t)*joule/%s", m.effort, unit)))
	}
}

func (w *writer) writeConstraints() {
	for i, c := range w.constraints {
		var equation model.Expr
		name, unit := w.coordinate(c.joint)
		switch other, otherUnit := w.coordinate(c.other); c.kind {
		case "driver":
			equation = expr("%s/%s = %g*t^2/2", name, unit, c.ratio)
		case "gear":
			equation = expr("%s/%s = %g*%s/%s", name, unit, c.ratio, other, otherUnit)
		case "plane":
			equation = expr("dot(point(%s, %s) - (%[2]s), %s)/%s = 0", bodyName(c.body), w.point(c.at), w.direction(c.direction), w.metre)
		case "skate":
			equation = expr("dot(der(point(%s, %s)), direction(%[1]s, %[3]s))/%s = 0", bodyName(c.body), w.point(c.at), w.direction(c.direction), w.metre)
		}
		w.Constraint(fmt.Sprint("constraint", i), equation)
	}
	for _, t := range w.throws {
		w.Initial(expr("dot(der(%s), %s) = %g*%s", bodyName(t.body), w.direction(t.direction), t.speed, w.metre))
	}
}

// vector adds the outputs name_0 to name_2. An axial one is a number in a planar model.
func (w *writer) vector(name string, value model.Expr, axial bool) {
	for k, axis := range units {
		element := expr("dot(%s, %s)", value, w.direction(axis))
		if w.planar && axial != (k == 2) {
			element = "0"
		} else if w.planar && axial {
			element = value
		}
		w.Output(fmt.Sprint(name, "_", k), element)
	}
}

func (w *writer) writeOutputs() {
	for i, b := range w.bodies {
		name := bodyName(i)
		if b.mass > 0 || w.whole {
			w.vector(name+"_center", expr("(%s - away)/%s", name, w.metre), false)
			w.vector(name+"_velocity", expr("der(%s)/%s", name, w.metre), false)
		}
		if b.mass > 0 {
			w.vector(name+"_acceleration", expr("der(der(%s))/%s", name, w.metre), false)
		}
		if !w.whole {
			continue
		}
		w.vector(name+"_spin", expr("%s.w", name), true)
		w.vector(name+"_angular", expr("der(%s.w)", name), true)
		w.vector(name+"_x", expr("direction(%s, %s)", name, w.direction(units[0])), false)
		w.vector(name+"_y", expr("direction(%s, %s)", name, w.direction(units[1])), false)
	}
	for i := range w.joints {
		w.vector(fmt.Sprint("joint", i, "_force"), expr("joint%d.force*%s/joule", i, w.metre), false)
		w.vector(fmt.Sprint("joint", i, "_torque"), expr("joint%d.torque/joule", i), true)
	}
	for i := range w.constraints {
		w.Output(fmt.Sprint("constraint", i, "_effort"), expr("constraint%d.effort/joule", i))
	}
}
