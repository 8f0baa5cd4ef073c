package model

// Tread holds the keys that only a tyre has. docs/vehicles.md gives its equations.
type Tread struct {
	// Axis is the wheel's axle, and points to its left. The road is the plane
	// through the point Plane, with Normal pointing at the wheel. If they are
	// empty, the normal is +z and the tyre just touches as drawn.
	Axis, Normal, Plane Expr
	// Radius and Width are those of the unloaded tyre, in m. Reach is how far from
	// its centre it first meets the road, if that is not Radius.
	Radius, Width, Reach Expr
	// Load is the nominal wheel load in N. Each key of the three curves is one
	// number, or a list of its values at this load and at twice as much.
	Load                  Expr
	Longitudinal, Lateral Grip
	Trail                 Trail
	// Resistance is the coefficient of rolling resistance, and zero if empty.
	Resistance Expr
}

// Grip is a tyre's steady force, over its load, against slip. It rises with Slope
// to Peak at PeakSlip, and falls to Sliding at SlidingSlip. What is empty is that
// of a passenger car on a dry road.
type Grip struct{ Slope, Peak, PeakSlip, Sliding, SlidingSlip Expr }

// Trail is a tyre's pneumatic trail, over the length of its patch, against lateral
// slip. It starts at Ratio, changes sign at ZeroSlip and vanishes at EndSlip. What
// is empty is that of a passenger car.
type Trail struct{ Ratio, ZeroSlip, EndSlip Expr }

// Tyre returns a TMeasy tyre on a wheel whose centre is at. Stiffness and damping
// list the carcass's longitudinal, lateral and vertical values, in N/m and N s/m,
// and twist is about the road's normal.
func Tyre(road, wheel string, at, stiffness, damping Expr, twist Angular, tread Tread) Force {
	return Force{Type: "tyre", Bodies: [2]string{road, wheel}, At: at, Stiffness: stiffness, Damping: damping, Angular: twist, Tread: tread}
}
