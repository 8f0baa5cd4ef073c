package view

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/core"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/sym"
)

// drawing is a mechanism, with numbers for its parameters and inputs.
type drawing struct {
	*mechanism.Mechanism
	number func(sym.Expr) float64
}

func newDrawing(sim *core.Simulator) (drawing, error) {
	source, layout := sim.System().Source().Model, sim.System().Layout()
	m, err := mechanism.Resolve(withWheels(source, map[*model.Model]*model.Model{}))
	if err != nil {
		m, err = mechanism.Resolve(source)
	}
	if err != nil {
		return drawing{}, err
	}
	values := map[sym.Expr]float64{}
	for i, p := range m.Parameters {
		if !p.Derived {
			values[p.Symbol] = sim.Memory()[layout.Parameters[i]]
		}
	}
	for i, u := range m.Inputs {
		values[u.Value] = sim.Memory()[layout.Inputs[i].Value]
	}
	return drawing{m, sym.Evaluation(func(v sym.Expr) float64 { return values[v] })}, nil
}

// withWheels returns a copy of a model with a shape for each rolling disc that has
// none. A mechanism knows such a joint only as constraints.
func withWheels(m *model.Model, copies map[*model.Model]*model.Model) *model.Model {
	if m == nil || copies[m] != nil {
		return copies[m]
	}
	c := new(*m)
	copies[m], c.Shapes, c.Subassemblies = c, slices.Clip(m.Shapes), slices.Clone(m.Subassemblies)
	for _, j := range m.Joints {
		if j.Type != "rolling" || slices.ContainsFunc(m.Shapes, func(s model.Shape) bool { return s.Body == j.Bodies[1] }) {
			continue
		}
		wheel := model.Shape{Type: "cylinder", Body: j.Bodies[1], Radius: j.Radius, At: j.At}
		if j.Axis != "" {
			half := model.Expr(fmt.Sprintf("0.06*(%s)*unit(%s)", j.Radius, j.Axis))
			wheel.At, wheel.From, wheel.To = "", "("+j.At+") - "+half, "("+j.At+") + "+half
		}
		c.Shape(j.Name+" (wheel)", wheel)
	}
	for i := range c.Subassemblies {
		c.Subassemblies[i].Include = withWheels(c.Subassemblies[i].Include, copies)
	}
	return c
}

func (d drawing) vector(v sym.Vec) r3.Vec {
	return r3.Vec{X: d.number(v[0]), Y: d.number(v[1]), Z: d.number(v[2])}
}

func (d drawing) axes(f mechanism.Frame) [3]r3.Vec {
	return [3]r3.Vec{d.vector(f.X), d.vector(f.Y), d.vector(f.Z)}
}

// up returns the direction against gravity, or else z. A planar model has y.
func (d drawing) up() r3.Vec {
	switch g := d.vector(d.Gravity); {
	case d.Planar:
		return yAxis
	case r3.Norm(g) > 0 && core.Finite(r3.Norm(g)):
		return r3.Unit(r3.Scale(-1, g))
	}
	return zAxis
}

// watched returns the points that outputs use. Those that constraints use too are
// left out unless they are centres, as they often just stand for a direction.
func (d drawing) watched() (points []mechanism.Measure) {
	var outputs, residuals []sym.Expr
	for _, o := range d.Outputs {
		outputs = append(outputs, o.Value)
	}
	for _, c := range d.Constraints {
		residuals = append(residuals, c.Residual)
	}
	inOutputs, inConstraints := usedBy(outputs), usedBy(residuals)
	for _, m := range d.Measures {
		if m.Kind == mechanism.Point && inOutputs(m.Value) && (!inConstraints(m.Value) || m.At == d.Bodies[m.Body].Center) {
			points = append(points, m)
		}
	}
	return points
}

func usedBy(expressions []sym.Expr) func(sym.Vec) bool {
	used := map[sym.Expr]bool{}
	sym.Walk(func(e sym.Expr) { used[e] = e.Op() == sym.OpVariable }, expressions...)
	return func(v sym.Vec) bool { return used[v[0]] || used[v[1]] || used[v[2]] }
}
