package model

// Component is one use of a type: of the library in package acausal, or of [Model.Type].
// Expressions know its names as name.inner, or name[i].inner if it is repeated.
type Component struct {
	Label
	Type string
	// Repeat is the number of copies, and Index the name that counts them from zero: "i" if empty.
	Repeat Expr
	Index  string
	// Values are by the type's own names. One for a parameter replaces its value, one
	// for an input is any expression, and one for a port names what it is connected to.
	Values []Definition
}

// Type names a model for use as a component.
type Type struct {
	Label
	Definition *Model
}

// Port is where a component is connected. It has an across variable, which connected
// ports share, and a through variable, which counts into the component and sums to
// zero over connected ports.
type Port struct {
	Label
	// Domain is "electrical", "rotational", "translational", "hydraulic" or "thermal".
	// Any other needs Across and Through to name its variables.
	Domain, Across, Through string
	// Default, if not empty, is the across variable of a port that nothing is connected to.
	Default Expr
}

// Variable is an unknown that equations determine.
type Variable struct {
	Label
	// Start is its value at t = 0, unless the equations or initial conditions leave no choice.
	// Guess is where the search starts if a nonlinear equation has to be solved for it.
	Start, Guess Expr
}

// Connection joins ports, joints and [Ground].
type Connection struct {
	Position string
	Ports    []string
}

// Sampled is a value that is held between the instants 0, Period, 2·Period and so on.
// At each it becomes what Next was just before. It is Initial, or zero, before the first.
type Sampled struct {
	Label
	Period, Initial, Next Expr
}

// Component adds a component of a type.
func (m *Model) Component(name, typeName string, values ...Definition) *Component {
	return add(&m.Components, Component{Label: Label{Name: name}, Type: typeName, Values: values})
}

// Connect joins ports such as "motor.p", joints such as "elbow", and [Ground]. A port
// that is connected to nothing else is open: its through variable is zero.
func (m *Model) Connect(ports ...string) *Connection {
	return add(&m.Connections, Connection{Ports: ports})
}

// Type adds a type of component, for this model and all inside it.
func (m *Model) Type(name string, definition *Model) *Type {
	return add(&m.Types, Type{Label{Name: name}, definition})
}

// Port adds a port of a domain.
func (m *Model) Port(name, domain string) *Port {
	return add(&m.Ports, Port{Label: Label{Name: name}, Domain: domain})
}

// Variable adds an unknown for equations.
func (m *Model) Variable(name string) *Variable {
	return add(&m.Variables, Variable{Label: Label{Name: name}})
}

// Equation adds "lhs = rhs" between variables, ports and their derivatives. It has no direction.
func (m *Model) Equation(equation Expr) *Definition {
	return add(&m.Equations, Definition{Value: equation})
}

// Require adds a comparison that the parameters must satisfy, such as "R >= 0".
func (m *Model) Require(comparison Expr) *Definition {
	return add(&m.Requirements, Definition{Value: comparison})
}

// Sample adds a sampled value.
func (m *Model) Sample(name string, value Sampled) *Sampled {
	value.Name = name
	return add(&m.Sampled, value)
}
