package chart

import (
	"slices"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/sym"
)

// Direction is a first-order change of all that determines the motion at an
// instant. A nil list means no change.
type Direction struct {
	Positions, Speeds, States []sym.Expr
	// Forces act along the speeds.
	Forces []sym.Expr
	// Others gives the changes of other variables: the symbols of parameters that
	// are not derived; the values, rates and accelerations of inputs; the time.
	Others map[sym.Expr]sym.Expr
}

// Along splits a vector that is ordered like [Chart.Point] into its three parts.
func (c *Chart) Along(dy []sym.Expr) Direction {
	z, w := len(c.Positions), len(c.Speeds)
	return Direction{Positions: dy[:z], Speeds: dy[z : z+w], States: dy[z+w : len(c.Point)]}
}

// Variation gives derivatives along one direction, through the constraints.
type Variation struct {
	changes map[sym.Expr]sym.Expr
	derive  func(sym.Expr) sym.Expr
}

// Of returns the derivative of an expression of the equations.
func (v *Variation) Of(x sym.Expr) sym.Expr { return v.derive(x) }

// OfAll returns the derivatives of several expressions.
func (v *Variation) OfAll(list []sym.Expr) []sym.Expr {
	return stencil.Each(len(list), func(i int) sym.Expr { return v.derive(list[i]) })
}

// learn adds the changes of some variables, which until now were held.
func (v *Variation) learn(variables, changes []sym.Expr) {
	for i, change := range changes {
		v.changes[variables[i]] = change
	}
	v.derive = sym.Derivative(func(x sym.Expr) sym.Expr { return v.changes[x] })
}

// VaryMotion is like [Chart.Vary] for expressions of positions, velocities and
// states alone. It needs no more than [Chart.FactorKinematics].
func (c *Chart) VaryMotion(d Direction) *Variation {
	e, v := c.e, &Variation{changes: map[sym.Expr]sym.Expr{}}
	for variable, change := range d.Others {
		v.changes[variable] = change
	}
	v.learn(e.Velocity[len(e.Position):], d.States)
	v.learn(e.Position, c.pose.solve(c.pose.residuals(func(k coords.Constraint) sym.Expr { return v.Of(k.Position) }, d.Positions)))
	v.learn(e.Velocity, c.motion.solve(c.motion.residuals(func(k coords.Constraint) sym.Expr { return v.Of(k.Velocity) }, d.Speeds)))
	return v
}

// Vary writes the solutions for one direction. The result differentiates
// [Chart.Rates], and any output up to the level of the last [Chart.Prepare]:
//
//	M δq̈ + Jᵀδλ = δ(Q - M q̈ - Jᵀλ) + Wᵀδτ,   J δq̈ + δ(J q̈ + b) = 0,
//
// where the δ of a bracket holds q̈ and λ.
func (c *Chart) Vary(d Direction) *Variation {
	e, v, n := c.e, c.VaryMotion(d), len(c.e.Position)
	unbalanced := slices.Clone(e.Force[:n])
	e.SubtractMass(unbalanced, e.Acceleration)
	for i, k := range e.Constraints {
		stencil.Scatter(unbalanced, c.w.Multiplier[i].Neg(), k.Row)
	}
	force := v.OfAll(unbalanced)
	for i, tau := range d.Forces {
		stencil.Scatter(force, tau, c.motion.rows[c.motion.own+i].Row)
	}
	a, multipliers := c.dynamics.solve(force, stencil.Each(len(e.Constraints), func(i int) sym.Expr {
		return v.Of(stencil.Dot(e.Constraints[i].Bias, e.Constraints[i].Row, e.Acceleration))
	}))
	for i, k := range e.Constraints {
		if !k.Effort.IsZero() {
			v.changes[k.Effort] = multipliers[i].Neg()
		}
	}
	v.learn(e.Acceleration, slices.Concat(a, v.OfAll(e.Force[n:])))
	if c.reactions != nil {
		v.learn(c.reactions.Vary(v.Of))
	}
	return v
}

// mostUnrolled is the number of columns times variables up to which each column has code of its own.
const mostUnrolled = 120

// Columns returns a matrix by columns. Column j is what column returns for the
// unit vector j of count elements. In a small model column is called for each,
// with numbers; otherwise it is called once, with variables, and runs in a loop.
// It must leave the working variables as they were.
func (c *Chart) Columns(count int, column func(unit []sym.Expr) []sym.Expr) [][]sym.Expr {
	b, g, columns := c.w.Builder, c.w.Builder.Graph(), make([][]sym.Expr, count)
	unit := func(j int) []sym.Expr {
		u := make([]sym.Expr, count)
		u[j] = sym.Const(1)
		return u
	}
	if count <= 1 || count*len(c.e.Position) <= mostUnrolled {
		for j := range columns {
			columns[j] = stencil.Hold(b, "column", column(unit(j)))
		}
		return columns
	}
	// Programs cannot index their memory, so the 1 and the results shift along.
	direction, done := g.Variables("direction", count), g.Variable("last_direction")
	b.Assign(direction, unit(0))
	b.Repeat(count, done, func() {
		values := stencil.Hold(b, "column", column(direction))
		for j := range columns {
			columns[j] = g.Variables("column", len(values))
		}
		b.Assign(slices.Concat(columns...), slices.Concat(slices.Concat(columns[1:]...), values))
		b.Set(done, direction[count-1])
		b.Assign(direction, slices.Concat([]sym.Expr{{}}, direction[:count-1]))
	})
	return columns
}
