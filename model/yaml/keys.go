package yaml

import (
	"slices"

	"mbs/model"
)

// A key ties a word of the file to a field of T. Reading and writing share these
// tables, so a new key of an existing shape is one more line.
type key[T any] struct {
	name  string
	field func(*T) field
}

// A field is a place in the model, of a type that says how it is spelt.
type field interface {
	read(r *reader, n *node)
	// write returns nil if the field is empty.
	write(w *writer) *node
}

var modelKeys []key[model.Model]

// The table is filled here because subassemblies refer back to it.
func init() {
	modelKeys = []key[model.Model]{
		{"format", func(*model.Model) field { return formatVersion{} }},
		{"name", func(m *model.Model) field { return (*word)(&m.Name) }},
		{"parameters", func(m *model.Model) field { return definitions{"parameter", &m.Parameters} }},
		{"inputs", func(m *model.Model) field { return definitions{"input", &m.Inputs} }},
		{"gravity", func(m *model.Model) field { return placed{(*expression)(&m.Gravity), &m.GravityPosition} }},
		{"define", func(m *model.Model) field { return definitions{"definition", &m.Defines} }},
		{"points", func(m *model.Model) field { return definitions{"point", &m.Points} }},
		{"curves", func(m *model.Model) field {
			return section[model.Curve]{"curve", &m.Curves, curveKeys, m.Curve, func(c *model.Curve) *model.Label { return &c.Label }}
		}},
		{"bodies", func(m *model.Model) field {
			return section[model.Body]{"body", &m.Bodies, bodyKeys, m.Body, func(b *model.Body) *model.Label { return &b.Label }}
		}},
		{"joints", func(m *model.Model) field {
			return section[model.Joint]{"joint", &m.Joints, jointKeys, m.Joint, func(j *model.Joint) *model.Label { return &j.Label }}
		}},
		{"shapes", func(m *model.Model) field {
			return section[model.Shape]{"shape", &m.Shapes, shapeKeys, m.Shape, func(s *model.Shape) *model.Label { return &s.Label }}
		}},
		{"subassemblies", func(m *model.Model) field {
			return section[model.Subassembly]{"subassembly", &m.Subassemblies, subassemblyKeys, m.Subassembly, func(s *model.Subassembly) *model.Label { return &s.Label }}
		}},
		{"constraints", func(m *model.Model) field { return definitions{"constraint", &m.Constraints} }},
		{"forces", func(m *model.Model) field {
			return section[model.Force]{"force", &m.Forces, forceKeys, m.Force, func(f *model.Force) *model.Label { return &f.Label }}
		}},
		{"states", func(m *model.Model) field {
			return section[model.State]{"state", &m.States, stateKeys, m.State, func(s *model.State) *model.Label { return &s.Label }}
		}},
		{"initial", func(m *model.Model) field {
			return statements{"an equation", "der(pivot.angle) = 1", &m.InitialConditions}
		}},
		{"outputs", func(m *model.Model) field { return definitions{"output", &m.Outputs} }},
		{"sensors", func(m *model.Model) field {
			return section[model.Sensor]{"sensor", &m.Sensors, sensorKeys, m.Sensor, func(s *model.Sensor) *model.Label { return &s.Label }}
		}},
		{"unknowns", func(m *model.Model) field {
			return section[model.Unknown]{"unknown", &m.Unknowns, unknownKeys, m.Unknown, func(u *model.Unknown) *model.Label { return &u.Label }}
		}},
		{"filter", func(m *model.Model) field {
			return placed{record[model.Filter]{&m.Filter, filterKeys}, &m.Filter.Position}
		}},
		{"simulation", func(m *model.Model) field {
			return placed{record[model.Simulation]{&m.Simulation, simulationKeys}, &m.Simulation.Position}
		}},
	}
	initial := slices.IndexFunc(modelKeys, func(k key[model.Model]) bool { return k.name == "initial" })
	modelKeys = slices.Insert(modelKeys, initial, networkKeys()...)
}

var bodyKeys = []key[model.Body]{
	{"mass", func(b *model.Body) field { return (*expression)(&b.Mass) }},
	{"rod", func(b *model.Body) field { return (*pair)(&b.Rod) }},
	{"center", func(b *model.Body) field { return (*expression)(&b.Center) }},
	{"inertia", func(b *model.Body) field { return (*expression)(&b.Inertia) }},
	{"axes", func(b *model.Body) field { return record[[2]model.Expr]{&b.Axes, axesKeys} }},
	{"points", func(b *model.Body) field { return definitions{"point", &b.Points} }},
	{"pose", func(b *model.Body) field { return record[model.Pose]{&b.Pose, poseKeys} }},
}

var axesKeys = []key[[2]model.Expr]{
	{"x", func(a *[2]model.Expr) field { return (*expression)(&a[0]) }},
	{"y", func(a *[2]model.Expr) field { return (*expression)(&a[1]) }},
}

var poseKeys = []key[model.Pose]{
	{"translate", func(p *model.Pose) field { return (*expression)(&p.Translate) }},
	{"rotate", func(p *model.Pose) field { return (*expression)(&p.Rotate) }},
}

var jointKeys = append([]key[model.Joint]{
	{"type", func(j *model.Joint) field { return (*word)(&j.Type) }},
	{"bodies", func(j *model.Joint) field { return (*bodyPair)(&j.Bodies) }},
	{"at", func(j *model.Joint) field { return (*expression)(&j.At) }},
	{"mate", func(j *model.Joint) field { return (*pair)(&j.Mate) }},
	{"axis", func(j *model.Joint) field { return (*expression)(&j.Axis) }},
	{"axes", func(j *model.Joint) field { return (*pair)(&j.Axes) }},
	{"references", func(j *model.Joint) field { return (*pair)(&j.References) }},
	{"from", func(j *model.Joint) field { return (*expression)(&j.From) }},
	{"to", func(j *model.Joint) field { return (*expression)(&j.To) }},
	{"length", func(j *model.Joint) field { return (*expression)(&j.Length) }},
	{"radius", func(j *model.Joint) field { return (*expression)(&j.Radius) }},
	{"normal", func(j *model.Joint) field { return (*expression)(&j.Normal) }},
	{"plane", func(j *model.Joint) field { return (*expression)(&j.Plane) }},
	{"coordinates", func(j *model.Joint) field {
		add := func(name string, c model.Coordinate) *model.Coordinate {
			c.Name = name
			j.Coordinates = append(j.Coordinates, c)
			return &j.Coordinates[len(j.Coordinates)-1]
		}
		return section[model.Coordinate]{"coordinate", &j.Coordinates, coordinateKeys, add, func(c *model.Coordinate) *model.Label { return &c.Label }}
	}},
}, embedded(passiveKeys, func(j *model.Joint) *model.Passive { return &j.Passive })...)

var coordinateKeys = embedded(passiveKeys, func(c *model.Coordinate) *model.Passive { return &c.Passive })

// embedded returns the keys of a struct as those of one that holds it.
func embedded[Outer, Inner any](keys []key[Inner], inner func(*Outer) *Inner) (all []key[Outer]) {
	for _, k := range keys {
		all = append(all, key[Outer]{k.name, func(outer *Outer) field { return k.field(inner(outer)) }})
	}
	return all
}

var passiveKeys = []key[model.Passive]{
	{"limits", func(p *model.Passive) field { return (*bounds)(&p.Limits) }},
	{"stop", func(p *model.Passive) field { return record[model.Stop]{&p.Stop, stopKeys} }},
	{"friction", func(p *model.Passive) field { return (*expression)(&p.Friction) }},
	{"armature", func(p *model.Passive) field { return (*expression)(&p.Armature) }},
	{"stiffness", func(p *model.Passive) field { return (*expression)(&p.Stiffness) }},
	{"damping", func(p *model.Passive) field { return (*expression)(&p.Damping) }},
	{"rest", func(p *model.Passive) field { return (*expression)(&p.Rest) }},
}

var stopKeys = []key[model.Stop]{
	{"stiffness", func(s *model.Stop) field { return (*expression)(&s.Stiffness) }},
	{"damping", func(s *model.Stop) field { return (*expression)(&s.Damping) }},
	{"restitution", func(s *model.Stop) field { return (*expression)(&s.Restitution) }},
}

var shapeKeys = []key[model.Shape]{
	{"type", func(s *model.Shape) field { return (*word)(&s.Type) }},
	{"body", func(s *model.Shape) field { return (*word)(&s.Body) }},
	{"at", func(s *model.Shape) field { return (*expression)(&s.At) }},
	{"rotate", func(s *model.Shape) field { return (*expression)(&s.Rotate) }},
	{"size", func(s *model.Shape) field { return (*expression)(&s.Size) }},
	{"radius", func(s *model.Shape) field { return (*expression)(&s.Radius) }},
	{"length", func(s *model.Shape) field { return (*expression)(&s.Length) }},
	{"from", func(s *model.Shape) field { return (*expression)(&s.From) }},
	{"to", func(s *model.Shape) field { return (*expression)(&s.To) }},
	{"normal", func(s *model.Shape) field { return (*expression)(&s.Normal) }},
	{"file", func(s *model.Shape) field { return meshFile{s} }},
	{"scale", func(s *model.Shape) field { return (*expression)(&s.Scale) }},
	{"color", func(s *model.Shape) field { return (*color)(&s.Color) }},
}

var curveKeys = []key[model.Curve]{
	{"x", func(c *model.Curve) field { return (*expression)(&c.X) }},
	{"y", func(c *model.Curve) field { return (*expression)(&c.Y) }},
	{"interpolation", func(c *model.Curve) field { return (*word)(&c.Interpolation) }},
	{"outside", func(c *model.Curve) field { return (*word)(&c.Outside) }},
}

var forceKeys = []key[model.Force]{
	{"type", func(f *model.Force) field { return (*word)(&f.Type) }},
	{"bodies", func(f *model.Force) field { return (*bodyPair)(&f.Bodies) }},
	{"from", func(f *model.Force) field { return (*expression)(&f.From) }},
	{"to", func(f *model.Force) field { return (*expression)(&f.To) }},
	{"stiffness", func(f *model.Force) field { return (*expression)(&f.Stiffness) }},
	{"damping", func(f *model.Force) field { return (*expression)(&f.Damping) }},
	{"length", func(f *model.Force) field { return (*expression)(&f.Length) }},
	{"tension", func(f *model.Force) field { return (*expression)(&f.Tension) }},
	{"joint", func(f *model.Force) field { return (*word)(&f.Joint) }},
	{"coordinate", func(f *model.Force) field { return (*word)(&f.Coordinate) }},
	{"effort", func(f *model.Force) field { return (*expression)(&f.Effort) }},
	{"body", func(f *model.Force) field { return (*word)(&f.Body) }},
	{"at", func(f *model.Force) field { return (*expression)(&f.At) }},
	{"vector", func(f *model.Force) field { return (*expression)(&f.Vector) }},
	{"frame", func(f *model.Force) field { return (*word)(&f.Frame) }},
	{"angular", func(f *model.Force) field { return record[model.Angular]{&f.Angular, angularKeys} }},
	{"rotate", func(f *model.Force) field { return (*expression)(&f.Rotate) }},
	{"shapes", func(f *model.Force) field { return (*names)(&f.Shapes) }},
	{"against", func(f *model.Force) field { return (*names)(&f.Against) }},
	{"friction", func(f *model.Force) field { return (*expression)(&f.Friction) }},
	{"restitution", func(f *model.Force) field { return (*expression)(&f.Restitution) }},
	{"axis", func(f *model.Force) field { return (*expression)(&f.Tread.Axis) }},
	{"normal", func(f *model.Force) field { return (*expression)(&f.Tread.Normal) }},
	{"plane", func(f *model.Force) field { return (*expression)(&f.Tread.Plane) }},
	{"radius", func(f *model.Force) field { return (*expression)(&f.Tread.Radius) }},
	{"width", func(f *model.Force) field { return (*expression)(&f.Tread.Width) }},
	{"reach", func(f *model.Force) field { return (*expression)(&f.Tread.Reach) }},
	{"load", func(f *model.Force) field { return (*expression)(&f.Tread.Load) }},
	{"resistance", func(f *model.Force) field { return (*expression)(&f.Tread.Resistance) }},
	{"longitudinal", func(f *model.Force) field { return record[model.Grip]{&f.Tread.Longitudinal, gripKeys} }},
	{"lateral", func(f *model.Force) field { return record[model.Grip]{&f.Tread.Lateral, gripKeys} }},
	{"trail", func(f *model.Force) field { return record[model.Trail]{&f.Tread.Trail, trailKeys} }},
}

var gripKeys = []key[model.Grip]{
	{"slope", func(g *model.Grip) field { return (*expression)(&g.Slope) }},
	{"peak", func(g *model.Grip) field { return (*expression)(&g.Peak) }},
	{"peak_slip", func(g *model.Grip) field { return (*expression)(&g.PeakSlip) }},
	{"sliding", func(g *model.Grip) field { return (*expression)(&g.Sliding) }},
	{"sliding_slip", func(g *model.Grip) field { return (*expression)(&g.SlidingSlip) }},
}

var trailKeys = []key[model.Trail]{
	{"ratio", func(t *model.Trail) field { return (*expression)(&t.Ratio) }},
	{"zero_slip", func(t *model.Trail) field { return (*expression)(&t.ZeroSlip) }},
	{"end_slip", func(t *model.Trail) field { return (*expression)(&t.EndSlip) }},
}

var angularKeys = []key[model.Angular]{
	{"stiffness", func(a *model.Angular) field { return (*expression)(&a.Stiffness) }},
	{"damping", func(a *model.Angular) field { return (*expression)(&a.Damping) }},
}

var stateKeys = []key[model.State]{
	{"initial", func(s *model.State) field { return (*expression)(&s.Initial) }},
	{"rate", func(s *model.State) field { return (*expression)(&s.Rate) }},
}

var subassemblyKeys = []key[model.Subassembly]{
	{"prefix", func(s *model.Subassembly) field { return (*word)(&s.Prefix) }},
	{"repeat", func(s *model.Subassembly) field { return (*expression)(&s.Repeat) }},
	{"index", func(s *model.Subassembly) field { return (*word)(&s.Index) }},
	{"mirror", func(s *model.Subassembly) field { return (*expression)(&s.Mirror) }},
	{"rotate", func(s *model.Subassembly) field { return (*expression)(&s.Rotate) }},
	{"translate", func(s *model.Subassembly) field { return (*expression)(&s.Translate) }},
	{"parameters", func(s *model.Subassembly) field { return definitions{"parameter", &s.Parameters} }},
	{"inputs", func(s *model.Subassembly) field { return definitions{"input", &s.Inputs} }},
	{"attach", func(s *model.Subassembly) field { return definitions{"attachment", &s.Attach} }},
	{"include", func(s *model.Subassembly) field { return include{&s.Include} }},
}

var simulationKeys = []key[model.Simulation]{
	{"duration", func(s *model.Simulation) field { return (*expression)(&s.Duration) }},
	{"step", func(s *model.Simulation) field { return (*expression)(&s.Step) }},
	{"sample", func(s *model.Simulation) field { return (*expression)(&s.Sample) }},
	{"formulation", func(s *model.Simulation) field { return (*word)(&s.Formulation) }},
	{"integrator", func(s *model.Simulation) field { return (*word)(&s.Integrator) }},
	{"rho", func(s *model.Simulation) field { return (*expression)(&s.Rho) }},
	{"coords", func(s *model.Simulation) field { return (*word)(&s.Coords) }},
	{"solver", func(s *model.Simulation) field { return (*word)(&s.Solver) }},
}
