// Package mechanism checks a model and resolves its names into expressions,
// without choosing coordinates.
//
// What an expression needs to know of the motion appears in it as the symbols
// of a [Measure], such as the position of a body's point. A choice of
// coordinates replaces those symbols, and so never sees a spring, a contact or
// a subassembly: only bodies, joints, loads and equations.
//
// Geometry is in world axes at the drawn pose, and depends on parameters alone.
// A planar mechanism lies in z = 0 and turns about z.
package mechanism

import "mbs/sym"

// Ground stands for the fixed body where an index into Bodies is expected.
const Ground = -1

// Mechanism is a resolved model.
type Mechanism struct {
	Name   string
	Graph  *sym.Graph
	Planar bool
	Time   sym.Expr

	Parameters []Parameter
	Inputs     []Input
	// Gravity is in m/s², and may depend on parameters, inputs and time.
	Gravity sym.Vec

	Bodies      []Body
	Joints      []Joint
	Measures    []Measure
	Loads       []Load
	Dashpots    []Dashpot
	Constraints []Constraint
	// Initial holds at t = 0 only. Its efforts are unused.
	Initial   []Constraint
	States    []State
	Functions []Function
	// Roots must be found before anything that uses them is evaluated. InitialRoots serve the states' initial values.
	Roots, InitialRoots []Root
	Samples             []Sample
	Couplings           []Coupling
	// Network tells what became of the components' equations, and is nil if there are none.
	Network *Network
	Outputs []Output
	Guards  []Guard
	// Shapes are for drawing: their contacts are among the loads.
	Shapes []Shape
	// Warnings are remarks on the model that do not stop it from running.
	Warnings []string

	Simulation Simulation
}

// Simulation holds the model's defaults for a run. What is absent is zero.
type Simulation struct {
	// Duration, Step and Sample are in seconds.
	Duration, Step, Sample float64
	Rho                    *float64
	// These hold the names that the command's flags take.
	Formulation, Integrator, Coords, Solver string
}

// Source names a part of the model in the user's words.
type Source struct {
	// Kind is "body", "joint", "force", "constraint", "initial condition" and so on.
	Kind, Name string
	// Position is "file:line", or empty for a model built in Go.
	Position string
}

// String returns, for example: fourbar.yaml:14: joint "knee".
func (s Source) String() string {
	text := s.Kind
	if s.Name != "" {
		text += ` "` + s.Name + `"`
	}
	if s.Position == "" {
		return text
	}
	return s.Position + ": " + text
}

// Parameter is a number that may change between steps.
type Parameter struct {
	Source
	// Symbol is a variable, or for a Derived parameter an expression of those that are not.
	Symbol  sym.Expr
	Derived bool
	Value   float64
}

// Input is a number that the application sets, with its time derivatives.
type Input struct {
	Source
	Value, Rate, Acceleration sym.Expr // variables
	Default                   sym.Expr // of parameters
}

// Body is a rigid body.
type Body struct {
	Source
	Mass   sym.Expr // kg
	Center sym.Vec  // m
	// Inertia is about Center, in kg m²; a planar body has only Inertia[2][2].
	// It is zero for a rod, whose inertia follows from its ends.
	Inertia sym.Mat
	// Rod holds the ends of a slender uniform rod, or is nil.
	Rod *[2]sym.Vec
}

// JointType says what a joint allows.
type JointType int

// The joint types, and their coordinates in order.
const (
	Revolute    JointType = iota // angle
	Prismatic                    // travel
	Cylindrical                  // angle, travel
	Spherical
	Universal // angle1, angle2
	Fixed
	Distance
)

// Frame is a point and right-handed unit axes, fixed in a body.
type Frame struct {
	Body    int
	Origin  sym.Vec
	X, Y, Z sym.Vec
}

// Joint ties a frame of a second body to one of a first.
//
// Z is the joint's axis, and an angle is that of Second.X from First.X about
// it. Travel is (Second.Origin - First.Origin)·First.Z. A planar prismatic joint
// has Z in the plane and X along the world's z. A universal joint keeps First.X
// perpendicular to Second.Y; they are its two axes, and both its angles are zero
// when the frames agree. Spherical and distance joints use only the origins.
//
// Whatever two frames have in common as drawn is the same expression in both.
// Assembly closes the rest.
type Joint struct {
	Source
	Type          JointType
	First, Second Frame
	// Length is that of a distance joint, in m.
	Length sym.Expr
	// Armature is inertia added to each coordinate, in kg m² or kg.
	Armature [2]sym.Expr
	// Force and Torque are variables for the reaction of the first body on the
	// second, in world axes and about Second.Origin. They are all zero unless
	// an output uses some, and zero in directions that a planar joint lacks.
	Force, Torque sym.Vec
}

// ShapeType says what a [Shape] looks like in its frame.
type ShapeType int

// The shape types. Each is centred on its frame's origin.
const (
	Box      ShapeType = iota // with the edges Size; a planar one has no depth
	Sphere                    // of Radius
	Cylinder                  // of Radius, and Length along Z; a planar disc may have no Length
	Capsule                   // all within Radius of a segment of Length along Z
	Plane                     // endless, with the normal Z; Size, if not zero, is how much to draw along X and Y
	Mesh                      // the vertices in File, each times Size by element
)

// String returns the type's name in a model file.
func (t ShapeType) String() string { return shapeForms[t].name }

// Shape is geometry that moves with Frame.Body. Lengths are in m.
type Shape struct {
	Source
	Type  ShapeType
	Frame Frame
	// Size has a negative element if a mesh is mirrored.
	Size           sym.Vec
	Radius, Length sym.Expr
	// File is absolute, or relative to the working directory. It has not been opened.
	File string
	// Color holds red, green, blue and opacity from 0 to 1, or is nil.
	Color *[4]float64
}

// MeasureKind says what a [Measure] measures.
type MeasureKind int

// The kinds of measure. Scalars use element 0 of a measure's vectors.
const (
	// Point is the position of Body's point At.
	Point MeasureKind = iota
	// Direction is Body's vector At, of any length, as it turns with the body.
	Direction
	// Rotation has Body's angular velocity for its Rate. Only a planar body has
	// a Value: its angle from the drawn pose, in element 2.
	Rotation
	// Coordinate is the scalar coordinate number Index of Joint.
	Coordinate
	// Length is the scalar distance from Body's point At to Other's point To.
	Length
	// Moment is Σ m c over all bodies, in kg m.
	Moment
	// Kinetic has the scalar kinetic energy for its Rate, and no Value.
	Kinetic
)

// Measure is something that expressions use of the motion. No two are alike,
// and each is used.
type Measure struct {
	Kind         MeasureKind
	Body, Other  int
	At, To       sym.Vec
	Joint, Index int
	// Value and its two time derivatives are variables, or zero in the
	// elements that the measure lacks.
	Value, Rate, Acceleration sym.Vec
}

// Load acts along a measure with the power Value·Rate: a force on a point, a
// torque on a rotation, an effort on a coordinate, a push on a length. Gravity is
// no load. Loads and constraints never act on a Moment or on Kinetic.
type Load struct {
	Source
	Measure int
	// Value depends on values and rates of measures, states, inputs, parameters and time.
	Value sym.Vec
	// Outlined says that dashpots give its slopes.
	Outlined bool
}

// Constraint is the equation Residual = 0.
type Constraint struct {
	Source
	// Residual is lhs - rhs, of measures, inputs, parameters and time.
	Residual sym.Expr
	// Velocity says that Residual contains rates of measures, and is linear in them.
	Velocity bool
	// Effort is a variable for λ: the constraint applies λ times Residual's gradient.
	Effort sym.Expr
}

// State is a first-order state.
type State struct {
	Source
	Value   sym.Expr // a variable
	Initial sym.Expr // of parameters and inputs; for a Network state also of the motion, other states and InitialRoots
	Rate    sym.Expr // of what a load may depend on
	// Internal marks a state that friction, contact or a tyre added.
	Internal bool
	// Network marks one of the components' equations. These come last.
	Network bool
	// Scale is a typical size, or zero for 1. Rounding is judged against it when the value is small.
	Scale float64
	// Weight, unless it is zero, says that dashpots give the slopes of Weight·Rate. It is of parameters.
	Weight sym.Expr
	// Follows marks a state that is solved once the motion is, as Rate is linear in it.
	Follows bool
}

// Function is a Go function applied to expressions. Expressions see result i as
// sym.Given(Results[i], Σⱼ Partials[i·len(Arguments)+j]·Arguments[j]).
type Function struct {
	Source
	// Arguments depend on what a load may, and on the results of earlier functions.
	Arguments         []sym.Expr
	Results, Partials []sym.Expr // variables
	// Run fills out with the results and then the partials, by differences if
	// the user gave none. It does not allocate, and may alter in while it runs.
	Run func(out, in []float64)
}

// Output is a column of the result. It alone may use accelerations, efforts and reactions.
type Output struct {
	Source
	Value sym.Expr
}

// Guard is something that was true of the parameters and must stay so.
type Guard struct {
	Source
	// Holds is 1 or 0, and depends on parameters alone.
	Holds sym.Expr
	// Reason says what is wrong when it is 0, such as "the mass would be negative".
	Reason string
}
