package model

// Body is a rigid body. Its geometry is in world coordinates at the drawn pose,
// unless it has Points or a Pose: it is then a part, described in its own frame.
type Body struct {
	Label
	// Mass is in kg; empty means zero.
	Mass Expr
	// Rod holds the ends of a slender uniform rod, and replaces Center and Inertia.
	Rod [2]Expr
	// Center is the centre of mass, in m.
	Center Expr
	// Inertia is about Center, in kg m²: one number if planar, else [Ixx, Iyy, Izz]
	// or [Ixx, Iyy, Izz, Ixy, Ixz, Iyz] with Ixy = -∫xy dm. Empty means a point mass.
	Inertia Expr
	// Axes, if given, are the x and y directions that Inertia is along.
	Axes [2]Expr

	// Points are a part's own points.
	Points []Definition
	// Pose is roughly where a part is. Its joints correct it.
	Pose Pose
}

// Pose places a frame: it is turned about the origin, and then moved.
type Pose struct {
	// Translate is a vector, in m.
	Translate Expr
	// Rotate is an angle about z, or [roll, pitch, yaw]: turns about the fixed x, y and z in that order.
	Rotate Expr
}

// Rod returns a slender uniform rod between two points.
func Rod(mass, from, to Expr) Body { return Body{Mass: mass, Rod: [2]Expr{from, to}} }

// IsPart reports whether the body is described in its own frame.
func (b *Body) IsPart() bool { return len(b.Points) > 0 || b.Pose != Pose{} }
