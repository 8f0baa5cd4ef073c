package robot

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model"
	"mbs/model/mechanism"
)

// ImpossibleInertia starts the warning on such bodies, which compiling gives too.
const ImpossibleInertia = "no real body has this inertia"

// Builder writes a model in world coordinates, at the pose where the file's joints are as written.
type Builder struct {
	Report
	Model *model.Model
	// Ideal drops limits, dry friction, contact and actuators.
	Ideal bool

	names, outputs namespace
	directions     map[r3.Vec]r3.Vec
	joints         []*Joint
}

// NewBuilder starts the model of a file.
func NewBuilder(file, title string, ideal bool) *Builder {
	return &Builder{
		Model: &model.Model{Name: title, Position: file}, Ideal: ideal,
		names: newNamespace(reserved), outputs: newNamespace("t"), directions: map[r3.Vec]r3.Vec{},
	}
}

// Label returns an unused name for something of a kind, such as "body", at an element's position.
func (b *Builder) Label(e *Element, name, kind string) model.Label {
	return model.Label{Name: b.names.claim(identifier(name), kind), Position: e.Position}
}

// Keeps reports whether an element's limits, friction or the like are wanted, and warns if not.
func (b *Builder) Keeps(e *Element, what string) bool {
	if b.Ideal {
		b.Warn(e, "an ideal model has no "+what)
	}
	return !b.Ideal
}

// Direction returns a unit vector, in the same digits as any parallel one before it.
func (b *Builder) Direction(v r3.Vec) model.Expr {
	v = snap(v)
	cell := r3.Vec{X: math.Round(v.X / noise), Y: math.Round(v.Y / noise), Z: math.Round(v.Z / noise)}
	if first, ok := b.directions[cell]; ok {
		return Vector(first)
	}
	b.directions[cell], b.directions[r3.Scale(-1, cell)] = v, r3.Scale(-1, v)
	return Vector(v)
}

// Body adds a body whose inertia is in world coordinates.
func (b *Builder) Body(e *Element, label model.Label, n Inertia) {
	const rounding, sloppiness = 1e-9, 2e-4 // of the trace
	moments, axes := n.Tensor.Principal()
	trace := math.Abs(moments[0]) + math.Abs(moments[1]) + math.Abs(moments[2])
	if moments[0] < -rounding*trace {
		b.Warn(e, "a negative principal moment of inertia is impossible, and is taken as zero")
		n.Tensor = Along([3]float64{0, max(0, moments[1]), max(0, moments[2])}, axes)
	} else if moments[2]-moments[1]-moments[0] > sloppiness*trace {
		b.Warn(e, ImpossibleInertia+", where one principal moment exceeds the sum of the others; it is used as written")
	}
	body := model.Body{Label: label, Mass: Number(n.Mass), Center: Vector(n.Center)}
	t := n.Tensor
	for i := range 3 {
		t[i] = max(0, t[i])
	}
	if products := list(trace, t[3:]...); products != "[0, 0, 0]" {
		body.Inertia = list(trace, t[:]...)
	} else if trace > 0 {
		body.Inertia = list(trace, t[:3]...)
	}
	b.Model.Bodies = append(b.Model.Bodies, body)
}

// Between adds a massless body that stands between two joints, and returns its name.
func (b *Builder) Between(e *Element, joint string, at r3.Vec) string {
	label := b.Label(e, joint+"_link", "body")
	b.Body(e, label, Inertia{Center: at})
	return label.Name
}

// Connect adds a joint as it is.
func (b *Builder) Connect(label model.Label, j model.Joint) {
	b.Model.Joint(label.Name, j).Label = label
}

// Apply adds a force as it is.
func (b *Builder) Apply(label model.Label, f model.Force) { b.Model.Force(label.Name, f).Label = label }

// Constrain adds the constraint left = right.
func (b *Builder) Constrain(label model.Label, left, right model.Expr) {
	b.Model.Constraint(label.Name, left+" = "+right).Label = label
}

// Input adds an input that is zero by default.
func (b *Builder) Input(label model.Label) model.Expr {
	b.Model.Input(label.Name, "0").Label = label
	return model.Expr(label.Name)
}

// Finish checks the model, and returns it with the warnings.
func (b *Builder) Finish() (*model.Model, []string, error) {
	if b.Err == nil {
		_, b.Err = mechanism.Resolve(b.Model)
	}
	if b.Err != nil {
		return nil, nil, b.Err
	}
	return b.Model, b.Warnings(), nil
}
