package model

// Shape is geometry that moves with a body. It is drawn, and a contact may use
// it; it adds no mass. It is written in a part's own frame, and otherwise in
// world coordinates at the drawn pose. Lengths are in m.
type Shape struct {
	Label
	// Type is "box", "sphere", "cylinder", "capsule", "plane" or "mesh".
	Type string
	// Body is the ground if empty.
	Body string
	// At is the shape's origin. If empty it is a part's origin, or else the
	// body's centre of mass. Rotate turns the shape about it, as in a [Pose].
	At, Rotate Expr
	// Size holds the edges of a box, or the two sides of what is drawn of a plane.
	Size Expr
	// The axis of a cylinder or a capsule runs between From and To, or has the
	// given Length along z (x for a planar capsule), or else is the body's rod.
	Radius, Length, From, To Expr
	// Normal points out of a plane; if empty it is z, or y in a planar model.
	Normal Expr
	// File is an STL or OBJ mesh. A relative path starts from Folder, or if that
	// is empty from the working directory. Scale is a number, or one for each axis.
	File, Folder string
	Scale        Expr
	// Color is a name such as "red", "#rrggbb", "#rrggbbaa", or a list of red,
	// green, blue and perhaps opacity, each from 0 to 1.
	Color Expr
}

// Box returns a box with the given edges.
func Box(body string, at, size Expr) Shape { return Shape{Type: "box", Body: body, At: at, Size: size} }

// Sphere returns a sphere, which in a planar model is a circle.
func Sphere(body string, at, radius Expr) Shape {
	return Shape{Type: "sphere", Body: body, At: at, Radius: radius}
}

// Cylinder returns a cylinder between the centres of its faces.
func Cylinder(body string, from, to, radius Expr) Shape {
	return Shape{Type: "cylinder", Body: body, From: from, To: to, Radius: radius}
}

// Capsule returns all that lies within a radius of a line segment.
func Capsule(body string, from, to, radius Expr) Shape {
	return Shape{Type: "capsule", Body: body, From: from, To: to, Radius: radius}
}

// Plane returns an endless plane, solid on the side away from its normal.
func Plane(body string, at, normal Expr) Shape {
	return Shape{Type: "plane", Body: body, At: at, Normal: normal}
}

// Mesh returns the surface in an STL or OBJ file.
func Mesh(body, file string) Shape { return Shape{Type: "mesh", Body: body, File: file} }

// Shape adds a shape.
func (m *Model) Shape(name string, shape Shape) *Shape {
	shape.Name = name
	return add(&m.Shapes, shape)
}
