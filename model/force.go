package model

// Force is a spring, an actuator, a force, a torque, a bushing, a contact or a tyre.
// The functions of those names make the usual ones.
type Force struct {
	Label
	// Type is "spring", "actuator", "force", "torque", "bushing", "contact" or "tyre".
	Type string

	// A spring joins From, on the first of Bodies, to To, on the second. At
	// length l it pulls with Stiffness·(l - Length) + Damping·dl/dt + Tension,
	// in N. An empty Length is the drawn distance.
	Bodies                              [2]string
	From, To                            Expr
	Stiffness, Damping, Length, Tension Expr

	// An actuator's Effort, in N or N m, increases a coordinate of Joint, and the
	// joint's first body takes the reaction. Coordinate says which, if there are two.
	Joint, Coordinate string
	Effort            Expr

	// A force, in N, acts on Body's point At. A torque, in N m, has no point, and
	// is one number in a planar model. Vector is in world axes, or else in the
	// axes of the body named Frame.
	Body, Frame string
	At, Vector  Expr

	// A bushing joins Bodies at the point At, and is slack as drawn. Stiffness
	// and Damping resist a shift, and Angular a turn. Each is a number, or a list
	// with one for each axis; Rotate turns those axes, as in a [Pose].
	Angular Angular
	Rotate  Expr

	// A contact keeps each of Shapes out of each of Against. A body or a
	// subassembly stands for its shapes, and no Shapes for all. Friction is
	// Coulomb's coefficient, and Restitution the ratio of the speeds after and
	// before an impact. Stiffness and Damping follow from the masses if empty.
	Shapes, Against       []string
	Friction, Restitution Expr

	// A tyre is on the second of Bodies, with its centre At, and rolls on the
	// first. Stiffness, Damping and Angular are its carcass's; see [Tyre].
	Tread Tread
}

// Angular holds a bushing's or a tyre's stiffness in N m/rad, and its damping in N m s/rad.
type Angular struct{ Stiffness, Damping Expr }

// Bushing returns an elastic mount that resists a shift, in N/m and N s/m, and a turn.
func Bushing(first, second string, at, stiffness, damping Expr, angular Angular) Force {
	return Force{Type: "bushing", Bodies: [2]string{first, second}, At: at, Stiffness: stiffness, Damping: damping, Angular: angular}
}

// Contact returns the contact of some shapes with another, or of all if none is named.
func Contact(against string, friction, restitution Expr, shapes ...string) Force {
	return Force{Type: "contact", Shapes: shapes, Against: []string{against}, Friction: friction, Restitution: restitution}
}

// Spring returns a linear spring and damper that is slack as drawn.
func Spring(first, second string, from, to, stiffness, damping Expr) Force {
	return Force{Type: "spring", Bodies: [2]string{first, second}, From: from, To: to, Stiffness: stiffness, Damping: damping}
}

// Actuator returns an effort on a joint's coordinate.
func Actuator(joint string, effort Expr) Force {
	return Force{Type: "actuator", Joint: joint, Effort: effort}
}

// PointForce returns a force on a point of a body, in world axes.
func PointForce(body string, at, vector Expr) Force {
	return Force{Type: "force", Body: body, At: at, Vector: vector}
}

// Torque returns a torque on a body, in world axes.
func Torque(body string, vector Expr) Force {
	return Force{Type: "torque", Body: body, Vector: vector}
}
