package mechanism

import (
	"slices"
	"strings"

	"mbs/internal/suggest"
	"mbs/model"
	"mbs/sym"
)

var forceForms = []form{
	newForm("spring", "bodies from to", "stiffness damping length tension"),
	newForm("actuator", "joint effort", "coordinate"),
	newForm("force", "body at vector", "frame"),
	newForm("torque", "body vector", "frame"),
	newForm("bushing", "bodies at", "stiffness damping angular rotate"),
	newForm("contact", "against", "shapes friction restitution stiffness damping"),
	newForm("tyre", "bodies at axis radius width load stiffness damping angular", "normal plane reach longitudinal lateral trail resistance"),
}

func (r *resolver) checkForce(f *model.Force) {
	r.checkKeys(&forceForms[r.formOf(forceForms, f.Type)], []given{
		{"bodies", f.Bodies != [2]string{}}, {"from", f.From != ""}, {"to", f.To != ""},
		{"stiffness", f.Stiffness != ""}, {"damping", f.Damping != ""}, {"length", f.Length != ""}, {"tension", f.Tension != ""},
		{"joint", f.Joint != ""}, {"coordinate", f.Coordinate != ""}, {"effort", f.Effort != ""},
		{"body", f.Body != ""}, {"at", f.At != ""}, {"vector", f.Vector != ""}, {"frame", f.Frame != ""},
		{"angular", f.Angular != model.Angular{}}, {"rotate", f.Rotate != ""},
		{"shapes", len(f.Shapes) > 0}, {"against", len(f.Against) > 0}, {"friction", f.Friction != ""}, {"restitution", f.Restitution != ""},
		{"axis", f.Tread.Axis != ""}, {"normal", f.Tread.Normal != ""}, {"plane", f.Tread.Plane != ""},
		{"radius", f.Tread.Radius != ""}, {"width", f.Tread.Width != ""}, {"reach", f.Tread.Reach != ""}, {"load", f.Tread.Load != ""},
		{"longitudinal", f.Tread.Longitudinal != model.Grip{}}, {"lateral", f.Tread.Lateral != model.Grip{}},
		{"trail", f.Tread.Trail != model.Trail{}}, {"resistance", f.Tread.Resistance != ""},
	})
}

func (r *resolver) addLoads() {
	for _, t := range r.tasks {
		r.finish(t)
	}
	for _, s := range r.scopes {
		for i := range s.Forces {
			f := &s.Forces[i]
			r.enter(s, "force", f.Label)
			switch f.Type {
			case "spring":
				r.springLoads(f, r.springs[s.firstForce+i])
			case "actuator":
				r.actuator(f)
			case "force":
				on := r.side(r.reference(bodyKind, f.Body))
				r.pointLoad(on.body, r.pointOn(on, "at", f.At), r.loadVector(f))
			case "torque":
				r.torque(f)
			}
		}
	}
}

func (r *resolver) load(measure int, value sym.Vec) {
	if value != (sym.Vec{}) {
		r.Loads = append(r.Loads, Load{Source: r.at, Measure: measure, Value: value})
	}
}

func (r *resolver) pointLoad(body int, at, force sym.Vec) {
	if body != Ground {
		r.load(r.pointMeasure(body, at), force)
	}
}

func (r *resolver) torqueLoad(body int, torque sym.Vec) {
	if body != Ground && torque != (sym.Vec{}) {
		r.load(r.rotationMeasure(body), torque)
	}
}

// loadVector returns a force's vector in world axes.
func (r *resolver) loadVector(f *model.Force) sym.Vec {
	v := r.vector("vector", f.Vector, inLoads)
	if f.Frame != "" {
		v = r.fromBodyAxes(r.reference(bodyKind, f.Frame), v)
	}
	return r.scope.frame.direction(v)
}

func (r *resolver) torque(f *model.Force) {
	body := r.reference(bodyKind, f.Body).body()
	var torque sym.Vec
	if !r.Planar {
		torque = r.loadVector(f)
	} else if torque[2] = r.number("vector", f.Vector, inLoads); f.Frame != "" {
		r.reference(bodyKind, f.Frame) // all planar frames share z
	}
	r.torqueLoad(body, torque.Map(r.scope.frame.handed))
}

func (r *resolver) actuator(f *model.Force) {
	joint := r.reference(jointKind, f.Joint)
	t := r.joints[joint.scope.firstJoint+joint.index].jointType
	names, index := coordinateNames[t], 0
	switch {
	case len(names) == 0:
		r.fail("the %s joint %q has no coordinate to act on; use a force, a torque or a spring's tension", jointForms[t].name, f.Joint)
	case f.Coordinate != "":
		if index = slices.Index(names, f.Coordinate); index < 0 {
			r.fail("the joint %q has no coordinate %.80q%s", f.Joint, f.Coordinate, suggest.Choices(f.Coordinate, names))
		}
	case len(names) > 1:
		r.fail("the joint %q has two coordinates; add coordinate: %s", f.Joint, strings.Join(names, " or "))
	}
	measure, sign := r.coordinate(joint, index)
	r.load(measure, sym.Vec{r.number("effort", f.Effort, inLoads).Mul(sign)})
}
