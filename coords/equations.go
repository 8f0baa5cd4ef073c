// Package coords chooses coordinates q for a mechanism, and derives
//
//	M q̈ + Jᵀλ = Q(q, q̇, x, u, t),   Φ(q, u, t) = 0,   ẋ = f(q, q̇, x, u, t)
//
// with constraints on velocities, and outputs, as expressions. M is constant;
// x are first-order states and u inputs. The rows of J, the gradients of the
// constraints, may be dependent. Units are SI.
package coords

import (
	"mbs/model/mechanism"
	"mbs/sym"
)

// Coordinates is a way of choosing coordinates. Any package can implement it.
type Coordinates interface {
	Name() string
	// Derive writes the equations in the mechanism's graph.
	Derive(m *mechanism.Mechanism) (*Equations, error)
}

// Equations are the equations of motion of a mechanism.
type Equations struct {
	Mechanism *mechanism.Mechanism
	Variables []Variable

	// Position holds the variables q. Velocity holds q̇ and then the states x,
	// and Acceleration holds q̈ and then ẋ.
	Position, Velocity, Acceleration []sym.Expr
	// Mass is the lower triangle of M, and depends on parameters alone.
	Mass []Entry
	// Force holds Q and then the rates f of the states.
	Force []sym.Expr
	// Tangent is the slope of Force, as far as Newton's method needs it.
	Tangent Tangent
	// TotalMass is that of the moving bodies in kg, with rotors counted as the
	// mass that would have their inertia at the lever.
	TotalMass sym.Expr
	// Bodies counts the rigid pieces that move.
	Bodies int

	Constraints []Constraint
	// Initial holds at t = 0 only.
	Initial []Constraint
	// Turning are rates in rad/s, linear in Velocity, of which some is large
	// whenever a body turns fast.
	Turning []sym.Expr
	// Discrete changes once after each accepted move.
	Discrete []Discrete
	// Functions must be called, in order, before Force or Outputs are evaluated.
	Functions []mechanism.Function
	// Roots and InitialRoots are the mechanism's, in these coordinates.
	Roots, InitialRoots []mechanism.Root
	Clocks              []Clock
	Outputs             []sym.Expr
	// Guards holds the mechanism's, and those of the choices made here.
	Guards []mechanism.Guard

	// Express rewrites an expression of the mechanism in these coordinates.
	Express func(sym.Expr) sym.Expr
	// Rate differentiates an expression of these coordinates by time.
	Rate func(sym.Expr) sym.Expr
	// Balance derives the Newton-Euler equations, which give the reactions.
	Balance func() Balance
	Rigid   Rigid
}

// Variable describes one coordinate.
type Variable struct {
	// Source is a body or a joint that the variable belongs to.
	Source mechanism.Source
	// Drawn is its value at the drawn pose, of parameters.
	Drawn sym.Expr
	// Lever is the displacement in m that a unit change stands for.
	Lever float64
	// Size is a change, in the variable's own unit, as large as a turn by a radian.
	Size float64
}

// Entry is an element of a sparse matrix.
type Entry struct {
	Row, Col int
	Value    sym.Expr
}

// Constraint is one equation on positions or on velocities.
type Constraint struct {
	Source    mechanism.Source
	Holonomic bool
	// Position is the residual Φ, or zero unless the constraint is holonomic.
	Position sym.Expr
	// Row is the constraint's row of J. The residual of the velocities is
	// Row·q̇ + Drift, and that of the accelerations Row·q̈ + Bias.
	Row         []sym.Term
	Drift, Bias sym.Expr
	// Velocity is Row·q̇ + Drift.
	Velocity sym.Expr
	// Curvature is the lower triangle of the Hessian of Position where that is
	// constant, and else empty.
	Curvature []Entry
	// Gain is the positive change of the residual for a displacement of 1 m.
	Gain sym.Expr
	// Length is the size in m against which such a displacement is judged.
	Length float64
	// Effort is the variable by which outputs know -λ, or zero.
	Effort sym.Expr
}

// Discrete is a value that is held between steps, such as a count of turns.
type Discrete struct {
	Value   sym.Expr // a variable
	Initial sym.Expr // of parameters
	Next    sym.Expr
}

// SubtractMass subtracts M x from dst.
func (e *Equations) SubtractMass(dst, x []sym.Expr) {
	for _, m := range e.Mass {
		dst[m.Row] = dst[m.Row].Sub(m.Value.Mul(x[m.Col]))
		if m.Row != m.Col {
			dst[m.Col] = dst[m.Col].Sub(m.Value.Mul(x[m.Row]))
		}
	}
}

// Relative returns a residual of the constraint as a share of its Length.
func (c Constraint) Relative(residual sym.Expr) sym.Expr {
	return residual.Div(c.Gain).Scale(1 / c.Length)
}
