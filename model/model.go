// Package model describes a mechanism as plain data, in the words of the model
// file (see docs/model-format.md).
//
// The builder methods only record what they are given. Every check is made when
// the model is compiled, so that a model built in Go gets the same errors as one
// read from a file. Units are SI, and angles are in radians.
package model

// Ground is the name of the fixed body.
const Ground = "ground"

// Model is a mechanism in its user's words. The zero Model is empty and ready for use.
type Model struct {
	Name string
	// Position is the file that the model came from, if any.
	Position string

	Parameters []Definition
	// Inputs hold default values.
	Inputs  []Definition
	Defines []Definition
	Points  []Definition
	// Gravity is a vector in m/s², or empty for none. It may use inputs and time.
	Gravity         Expr
	GravityPosition string

	Bodies []Body
	Joints []Joint
	Forces []Force
	Shapes []Shape
	Curves []Curve
	// Constraints and InitialConditions hold equations, "lhs = rhs". The latter have no names.
	Constraints       []Definition
	InitialConditions []Definition
	States            []State
	Functions         []Function
	Subassemblies     []Subassembly
	Outputs           []Definition
	Simulation        Simulation

	// These describe components, or make the model fit to be one.
	Types       []Type
	Components  []Component
	Connections []Connection
	Ports       []Port
	Variables   []Variable
	Sampled     []Sampled
	// Equations hold "lhs = rhs", and Requirements comparisons. Neither have names.
	Equations, Requirements []Definition

	// These describe a Kalman filter. Those of a subassembly are not used.
	Sensors  []Sensor
	Unknowns []Unknown
	Filter   Filter
}

// Label identifies an element of a model in messages.
type Label struct {
	Name string
	// Position is "file:line", or empty for an element made in Go.
	Position string
}

// Definition gives a name to an expression.
type Definition struct {
	Label
	Value Expr
}

// Named returns the definition of name as value.
func Named(name string, value Expr) Definition { return Definition{Label{Name: name}, value} }

// State is a first-order state, such as a current or a pressure.
type State struct {
	Label
	// Initial is the value at t = 0, and Rate its time derivative. Empty means zero.
	Initial, Rate Expr
}

// Simulation holds defaults for a run. Whatever is empty is left to the caller.
type Simulation struct {
	Position string
	// Duration, Step and Sample are in seconds.
	Duration, Step, Sample Expr
	// Rho is the spectral radius at infinity of the generalized-α method, from 0 to 1.
	Rho Expr
	// These take the names that the command's flags do, such as "index3".
	Formulation, Integrator, Coords, Solver string
}

// New returns an empty model.
func New(name string) *Model { return &Model{Name: name} }

// add appends to a list. The builder methods return what it does: the new
// element, which may be changed until the next of its kind is added.
func add[T any](list *[]T, element T) *T {
	*list = append(*list, element)
	return &(*list)[len(*list)-1]
}

// Parameter declares a number that can be changed without compiling again. It
// may be an expression of other parameters, which it then follows.
//
// Like every builder method it returns the new element, which may be changed
// until the next of its kind is added.
func (m *Model) Parameter(name string, value Expr) *Definition {
	return add(&m.Parameters, Named(name, value))
}

// Input declares a number that the application sets between steps, with its default.
func (m *Model) Input(name string, value Expr) *Definition { return add(&m.Inputs, Named(name, value)) }

// Define names an expression, which may be a vector.
func (m *Model) Define(name string, value Expr) *Definition {
	return add(&m.Defines, Named(name, value))
}

// Point names a point, in m, in world coordinates at the drawn pose.
func (m *Model) Point(name string, at Expr) *Definition { return add(&m.Points, Named(name, at)) }

// Body adds a body.
func (m *Model) Body(name string, body Body) *Body {
	body.Name = name
	return add(&m.Bodies, body)
}

// Joint adds a joint.
func (m *Model) Joint(name string, joint Joint) *Joint {
	joint.Name = name
	return add(&m.Joints, joint)
}

// Force adds a force.
func (m *Model) Force(name string, force Force) *Force {
	force.Name = name
	return add(&m.Forces, force)
}

// Constraint adds an equation, "lhs = rhs", that holds at all times.
func (m *Model) Constraint(name string, equation Expr) *Definition {
	return add(&m.Constraints, Named(name, equation))
}

// Initial adds an equation, "lhs = rhs", that holds at t = 0.
func (m *Model) Initial(equation Expr) *Definition {
	return add(&m.InitialConditions, Definition{Value: equation})
}

// State adds a first-order state.
func (m *Model) State(name string, state State) *State {
	state.Name = name
	return add(&m.States, state)
}

// Subassembly places another model inside this one.
func (m *Model) Subassembly(name string, sub Subassembly) *Subassembly {
	sub.Name = name
	return add(&m.Subassemblies, sub)
}

// Output adds a column to the result.
func (m *Model) Output(name string, value Expr) *Definition {
	return add(&m.Outputs, Named(name, value))
}
