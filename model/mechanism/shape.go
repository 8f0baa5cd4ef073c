package mechanism

import (
	"cmp"
	"path/filepath"
	"strings"

	"mbs/model"
	"mbs/sym"
)

var shapeForms = []form{
	Box:      newForm("box", "size", "body at rotate color"),
	Sphere:   newForm("sphere", "radius", "body at rotate color"),
	Cylinder: newForm("cylinder", "radius", "body at rotate length from to color"),
	Capsule:  newForm("capsule", "radius", "body at rotate length from to color"),
	Plane:    newForm("plane", "", "body at rotate normal size color"),
	Mesh:     newForm("mesh", "file", "body at rotate scale color"),
}

func (r *resolver) addShapes() {
	for _, s := range r.scopes {
		for i := range s.Shapes {
			r.enter(s, "shape", s.Shapes[i].Label)
			shape := r.shape(&s.Shapes[i])
			r.shapesOn[shape.Frame.Body] = append(r.shapesOn[shape.Frame.Body], chosenShape{index: len(r.Shapes)})
			r.Shapes = append(r.Shapes, shape)
		}
	}
}

func (r *resolver) shape(s *model.Shape) Shape {
	shape := Shape{Source: r.at, Type: ShapeType(r.formOf(shapeForms, s.Type)), Color: r.color(s.Color)}
	r.checkKeys(&shapeForms[shape.Type], []given{
		{"at", s.At != ""}, {"rotate", s.Rotate != ""}, {"size", s.Size != ""}, {"radius", s.Radius != ""},
		{"length", s.Length != ""}, {"from", s.From != ""}, {"to", s.To != ""}, {"normal", s.Normal != ""},
		{"file", s.File != ""}, {"scale", s.Scale != ""},
	})
	on := r.side(r.reference(bodyKind, cmp.Or(s.Body, model.Ground)))
	axes, mirrored := r.turnedAxes(on, s.Rotate)
	origin := r.shapeOrigin(s, on)
	if s.Radius != "" {
		shape.Radius = r.positive("radius", s.Radius)
	}
	switch shape.Type {
	case Box:
		shape.Size = r.sides(s.Size, r.dimension())
	case Cylinder, Capsule:
		if ends := r.shapeEnds(s, on); ends != nil {
			span := ends[1].Sub(ends[0])
			r.require(isPositive(span.Dot(span)), "from and to must differ")
			origin, axes, shape.Length = ends[0].Add(ends[1]).Mul(sym.Const(0.5)), r.axesAbout(r.unit("to", span)), span.Norm()
			break
		}
		if s.Length != "" {
			shape.Length = r.positive("length", s.Length)
		} else if !r.Planar || shape.Type == Capsule {
			r.fail("a %s needs a length, or from and to", s.Type)
		}
		if r.Planar && shape.Type == Capsule {
			axes = r.axesAbout(axes[0])
		}
	case Plane:
		switch {
		case s.Normal != "" && s.Rotate != "":
			r.fail("give either normal or rotate")
		case s.Normal != "":
			axes = r.axesAbout(r.directionOn(on, r.unit("normal", r.written(on, "normal", s.Normal))))
		case r.Planar && mirrored:
			axes = r.axesAbout(axes[1].Neg())
		case r.Planar:
			axes = r.axesAbout(axes[1])
		}
		if s.Size != "" {
			shape.Size = r.sides(s.Size, 2)
		}
	case Mesh:
		shape.File, shape.Size = r.meshPath(s), r.perAxis("scale", cmp.Or(s.Scale, "1"), 3)
		r.require(isPositive(sym.Abs(shape.Size[0].Mul(shape.Size[1]).Mul(shape.Size[2]))), "the scale must not be zero")
		if mirrored {
			shape.Size[1] = shape.Size[1].Neg()
		}
	}
	shape.Frame = newFrame(origin, axes)
	shape.Frame.Body = on.body
	return shape
}

func (r *resolver) shapeOrigin(s *model.Shape, on side) sym.Vec {
	switch {
	case s.At != "":
		return r.pointOn(on, "at", s.At)
	case on.part != nil:
		return on.part.placed.point(sym.Vec{})
	case on.body != Ground:
		return r.Bodies[on.body].Center
	}
	return r.frameOf(r.scope).point(sym.Vec{})
}

// shapeEnds returns the ends of an axis that is given by from and to, or by the body's rod.
func (r *resolver) shapeEnds(s *model.Shape, on side) *[2]sym.Vec {
	posed := s.At != "" || s.Rotate != "" || s.Length != ""
	switch {
	case s.From == "" && s.To == "":
		if posed || on.body == Ground {
			return nil
		}
		return r.Bodies[on.body].Rod
	case posed || s.From == "" || s.To == "":
		r.fail("give either both from and to, or length with at and rotate")
	}
	return &[2]sym.Vec{r.pointOn(on, "from", s.From), r.pointOn(on, "to", s.To)}
}

// turnedAxes returns, as rows in world axes, the axes of a side after a rotate key.
// If they are mirrored, y has been reversed to keep them right-handed.
func (r *resolver) turnedAxes(on side, rotate model.Expr) (axes sym.Mat, mirrored bool) {
	turn := r.pose(model.Pose{Rotate: rotate})
	for k := range axes {
		axes[k] = r.directionOn(on, turn.direction(worldAxes[k]))
	}
	if mirrored = r.nominal(axes[0].Cross(axes[1]).Dot(axes[2])) < 0; mirrored {
		axes[1] = axes[1].Neg()
	}
	return axes, mirrored
}

// axesAbout returns right-handed axes with the unit vector z. If planar, their x is in the plane too.
func (r *resolver) axesAbout(z sym.Vec) sym.Mat {
	if r.Planar {
		return sym.Mat{worldAxes[2].Cross(z), worldAxes[2], z}
	}
	x := r.perpendicular(z)
	return sym.Mat{x, z.Cross(x), z}
}

func (r *resolver) sides(text model.Expr, n int) sym.Vec {
	size := r.perAxis("size", text, n)
	for _, e := range size[:n] {
		r.require(isPositive(e), "the size must be positive")
	}
	return size
}

func (r *resolver) meshPath(s *model.Shape) string {
	if kind := strings.ToLower(filepath.Ext(s.File)); kind != ".stl" && kind != ".obj" {
		r.warn("%.200q is neither an STL nor an OBJ file, and will not be drawn", s.File)
	}
	if path := filepath.FromSlash(s.File); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Folder, filepath.FromSlash(s.File))
}
