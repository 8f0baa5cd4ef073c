package yaml

import "mbs/model"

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
		{"bodies", func(m *model.Model) field {
			return section[model.Body]{"body", &m.Bodies, bodyKeys, m.Body, func(b *model.Body) *model.Label { return &b.Label }}
		}},
		{"joints", func(m *model.Model) field {
			return section[model.Joint]{"joint", &m.Joints, jointKeys, m.Joint, func(j *model.Joint) *model.Label { return &j.Label }}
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
		{"initial", func(m *model.Model) field { return initialConditions{m} }},
		{"outputs", func(m *model.Model) field { return definitions{"output", &m.Outputs} }},
		{"simulation", func(m *model.Model) field {
			return placed{record[model.Simulation]{&m.Simulation, simulationKeys}, &m.Simulation.Position}
		}},
	}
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

var jointKeys = []key[model.Joint]{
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
