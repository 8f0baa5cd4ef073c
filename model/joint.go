package model

// Joint ties the second of two bodies to the first. The functions below make
// the usual ones.
type Joint struct {
	Label
	// Type is "revolute", "prismatic", "cylindrical", "spherical", "universal",
	// "fixed", "distance" or "rolling".
	Type   string
	Bodies [2]string
	// At is where the joint is drawn; for a rolling joint, the disc's centre.
	At Expr
	// Mate replaces At by a point on each body, which assembly brings together.
	Mate [2]Expr
	// Axis is the joint's direction, of any length.
	Axis Expr
	// Axes holds a direction on each body: the two of a universal joint, or a mate's Axis on each side.
	Axes [2]Expr
	// References are directions on the bodies of a mate that agree at zero angle.
	References [2]Expr

	// From and To are the ends of a distance joint, and Length is the distance
	// between them in m, if not as drawn.
	From, To, Length Expr

	// Radius is that of a rolling disc, in m. The first body's plane has the
	// direction Normal, towards the disc, and passes through the point Plane.
	Radius, Normal, Plane Expr

	// Passive acts on a joint's only coordinate; a spherical joint takes its
	// Stiffness and Damping. A joint with two coordinates names them in Coordinates.
	Passive
	Coordinates []Coordinate
}

// Passive holds what resists the motion of a joint's coordinate q. Efforts are in
// N m for an angle and in N for a travel. Whatever is empty is absent.
type Passive struct {
	// Limits are the least and the greatest q. Either may be "none".
	Limits [2]Expr
	// Stop says how the limits yield, if not as the masses suggest.
	Stop Stop
	// Friction is the effort of dry friction, which holds q at rest under less.
	Friction Expr
	// Armature is inertia of q alone, in kg m² or kg, such as a geared rotor's.
	Armature Expr
	// A spring and damper apply -Stiffness·(q - Rest) - Damping·dq/dt.
	Stiffness, Damping, Rest Expr
}

// Stop is the compliance of a joint's limits, in the terms of a contact.
type Stop struct{ Stiffness, Damping, Restitution Expr }

// Coordinate is what is passive on the coordinate that it is named after, such as "travel".
type Coordinate struct {
	Label
	Passive
}

// Revolute returns a hinge. The axis is empty in a planar model.
func Revolute(first, second string, at, axis Expr) Joint {
	return Joint{Type: "revolute", Bodies: [2]string{first, second}, At: at, Axis: axis}
}

// Pin returns the revolute joint of a planar model.
func Pin(first, second string, at Expr) Joint { return Revolute(first, second, at, "") }

// Prismatic returns a slider.
func Prismatic(first, second string, at, axis Expr) Joint {
	return Joint{Type: "prismatic", Bodies: [2]string{first, second}, At: at, Axis: axis}
}

// Cylindrical returns a joint that both turns about an axis and slides along it.
func Cylindrical(first, second string, at, axis Expr) Joint {
	return Joint{Type: "cylindrical", Bodies: [2]string{first, second}, At: at, Axis: axis}
}

// Spherical returns a ball joint.
func Spherical(first, second string, at Expr) Joint {
	return Joint{Type: "spherical", Bodies: [2]string{first, second}, At: at}
}

// Universal returns a Cardan joint, with one axis fixed in each body.
func Universal(first, second string, at, inFirst, inSecond Expr) Joint {
	return Joint{Type: "universal", Bodies: [2]string{first, second}, At: at, Axes: [2]Expr{inFirst, inSecond}}
}

// Fixed returns a weld.
func Fixed(first, second string, at Expr) Joint {
	return Joint{Type: "fixed", Bodies: [2]string{first, second}, At: at}
}

// Distance returns a massless link from a point on the first body to one on the second.
func Distance(first, second string, from, to Expr) Joint {
	return Joint{Type: "distance", Bodies: [2]string{first, second}, From: from, To: to}
}
