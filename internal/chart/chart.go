// Package chart describes a mechanism by independent coordinates, and writes the
// program code that filters, controllers and analyses are made of.
//
// # Coordinates
//
// The positions z(q) fix the pose, and the speeds w(q, q̇) fix the velocities.
// Usually w = ż; a non-holonomic model has fewer speeds than positions. The
// first-order states x are independent already. A chart's point is y = (z, w, x).
// With W = ∂w/∂q̇ and J the rows of the constraints, the tangent basis R solves
// J R = 0 and W R = 1, and the equations of motion are
//
//	Rᵀ M R ẇ = Rᵀ (Q - M q̈₀) + τ,
//
// where q̈₀ are the accelerations for ẇ = 0, and τ are forces along the speeds.
//
// # Use
//
// [Choose] finds or completes the coordinates, as names. Then, inside
// [core.System.Extend], [New] returns a Chart whose methods write code on the
// working variables of the equations:
//
//	c, err := chart.New(w, choice, chart.Options{})
//	b.Entry("slope", func() {
//		c.Begin()      // clears the status and loads the state
//		c.Place(z)     // optional: move to other positions
//		c.Factor()     // once for each pose; all below needs it
//		c.Drive(speeds) // optional, and needed after Place
//		c.Prepare(level) // accelerations, and what outputs of that level use
//		columns := c.Columns(len(c.Point), func(unit []sym.Expr) []sym.Expr {
//			return c.Vary(c.Along(unit)).OfAll(slices.Concat(c.Rates, sensors))
//		})
//		w.WhenFine(c.Store) // optional: make it the state
//	})
//
// Results are expressions, which hold until the working variables next change.
// Whatever is not used costs nothing. Derivatives are exact, except that a Go
// function supplies first derivatives only.
//
// Kinematics are solved directly, by the normal equations of the constraints and
// coordinates together, so redundant constraints do no harm.
package chart

import (
	"math"
	"slices"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/sym"
)

// Singular is the status of an entry whose coordinates do not fix the mechanism.
const Singular = 100

// Options say how a chart solves. The zero value gives full accuracy.
type Options struct {
	// Quick leaves out the refinement of each solution, and half of its cost. The
	// error is then about 1e-16 times the square of [Chart.Amplification].
	Quick bool
}

// Chart writes code in one set of independent coordinates.
type Chart struct {
	// Positions and Speeds are z and w. Point is z, w and then the states, and
	// Rates is its derivative by time. All are expressions of the working variables.
	Positions, Speeds, Point, Rates []sym.Expr

	w *compile.Writer
	e *coords.Equations
	// pose and motion are one frame if the speeds are the rates of the positions.
	pose, motion *frame
	dynamics     dynamics
	catalog      *catalog
	// reactions were solved for by the last Prepare, or are nil.
	reactions *compile.Sharing
}

// New returns the chart of a choice that [Choose] made for the same model.
func New(w *compile.Writer, choice Choice, options Options) (*Chart, error) {
	e, known := w.Equations, newCatalog(w.Equations)
	positions, speeds, err := known.resolve(choice)
	if err != nil {
		return nil, err
	}
	c := &Chart{w: w, e: e, catalog: known}
	for _, z := range positions {
		c.Positions = append(c.Positions, z.Position)
	}
	for _, speed := range speeds {
		c.Speeds = append(c.Speeds, speed.Velocity)
	}
	c.Point = slices.Concat(c.Positions, c.Speeds, e.Velocity[len(e.Position):])
	c.Rates = stencil.Each(len(c.Point), func(i int) sym.Expr { return e.Rate(c.Point[i]) })

	if c.motion, err = newFrame(w, "motion", e.Constraints, speeds, options); err != nil {
		return nil, err
	}
	binding := slices.DeleteFunc(slices.Clone(e.Constraints), func(k coords.Constraint) bool { return !bindsPose(k) })
	if len(binding) == len(e.Constraints) && slices.Equal(c.Rates[:len(positions)], c.Speeds) {
		c.pose = c.motion
	} else if c.pose, err = newFrame(w, "pose", binding, positions, options); err != nil {
		return nil, err
	}
	c.dynamics, err = newDynamics(c)
	return c, err
}

// bindsPose reports whether a constraint restricts changes of pose. Besides the
// holonomic ones, those do that hold a massless freedom still; they have no effort.
func bindsPose(k coords.Constraint) bool { return k.Holonomic || k.Effort.IsZero() }

// Begin starts an entry on a state that is not stale: it clears the status and
// loads the working variables.
func (c *Chart) Begin() {
	c.w.Builder.Set(c.w.State.Status, sym.Expr{})
	c.w.Load()
}

// Store makes the working variables the state. Call [Chart.Accelerate] first,
// unless the accelerations that they hold are good enough to step from.
func (c *Chart) Store() {
	c.w.StorePose()
	c.w.StoreForces()
	c.w.Builder.Set(c.w.State.Fresh, sym.Expr{})
}

// FailUnless sets the status if it is still fine and sound is zero.
func (c *Chart) FailUnless(sound sym.Expr, status int) {
	s := c.w.State.Status
	c.w.Builder.Set(s, sym.Select(s, s, sym.Select(sound, sym.Expr{}, sym.Const(float64(status)))))
}

// Factor readies every solution for the working positions.
func (c *Chart) Factor() {
	c.FactorKinematics()
	c.dynamics.factor()
}

// FactorKinematics is the part of [Chart.Factor] that serves all but
// [Chart.Accelerate], [Chart.Prepare] and the variations of what they find.
func (c *Chart) FactorKinematics() {
	c.motion.factor()
	if c.pose != c.motion {
		c.pose.factor()
	}
}

// Amplification estimates by how much the mechanism can move, at most, for a unit
// change of the coordinates or gap in the constraints, both taken as lengths. It
// is 1 to 100 in a good chart of a small model, and unbounded near a singular pose.
func (c *Chart) Amplification() sym.Expr {
	if c.pose == c.motion {
		return c.motion.amplification()
	}
	return c.motion.amplification().Add(c.pose.amplification())
}

// Check sets the status to [Singular] if the coordinates do not fix the mechanism.
func (c *Chart) Check() {
	// Beyond this, the normal equations keep too few digits to be refined.
	most := 1 / math.Sqrt(c.w.Weights.Precision.Regularization)
	c.FailUnless(sym.Less(c.Amplification(), sym.Const(most)), Singular)
}

// Sizes returns, for each position and then each speed, the change that moves a
// body by about its own size or turns it by a radian; for a speed, in a second.
func (c *Chart) Sizes() []sym.Expr {
	rows := slices.Concat(c.pose.rows[c.pose.own:], c.motion.rows[c.motion.own:])
	return stencil.Each(len(rows), func(i int) sym.Expr { return rows[i].Gain.Scale(rows[i].Length) })
}

// Load returns the sum in N of the sizes of forces on q, against which a lack of balance is judged.
func (c *Chart) Load(f []sym.Expr) sym.Expr {
	return sym.Sum(stencil.Each(len(c.e.Variables), func(i int) sym.Expr { return sym.Abs(f[i]).Scale(1 / c.e.Variables[i].Lever) })...)
}

// Displacement returns (∂q/∂z) dz.
func (c *Chart) Displacement(dz []sym.Expr) []sym.Expr { return c.pose.lift(dz) }

// Motion returns R dw, the change of q̇ for a change of the speeds.
func (c *Chart) Motion(dw []sym.Expr) []sym.Expr { return c.motion.lift(dw) }

// Generalize returns Rᵀ f, the forces along the speeds that do the work of forces f on q.
func (c *Chart) Generalize(f []sym.Expr) []sym.Expr { return c.motion.balance(f)[c.motion.own:] }

// Inertia returns Rᵀ M R dw. With a unit dw, that is a column of the mass matrix.
func (c *Chart) Inertia(dw []sym.Expr) []sym.Expr { return c.Generalize(c.momentum(c.Motion(dw))) }

// momentum returns M x.
func (c *Chart) momentum(x []sym.Expr) []sym.Expr {
	p := make([]sym.Expr, len(c.e.Position))
	c.e.SubtractMass(p, x)
	return negated(p)
}

// Accelerate makes the working accelerations, multipliers, efforts and rates of
// the states fit the forces. It fails the entry if they are not finite.
func (c *Chart) Accelerate() {
	b, e, n := c.w.Builder, c.e, len(c.e.Position)
	penalty.Call(b, e)
	a, multipliers := c.dynamics.solve(e.Force[:n], stencil.Each(len(e.Constraints), func(i int) sym.Expr { return e.Constraints[i].Bias }))
	b.Assign(slices.Concat(e.Acceleration, c.w.Multiplier), slices.Concat(a, e.Force[n:], multipliers))
	c.FailUnless(penalty.Finite(e.Velocity, e.Acceleration), compile.NotFinite)
	c.setEfforts()
}

func (c *Chart) setEfforts() {
	for i, k := range c.e.Constraints {
		if !k.Effort.IsZero() {
			c.w.Builder.Set(k.Effort, c.w.Multiplier[i].Neg())
		}
	}
}

// Prepare is [Chart.Accelerate], and at the level of reactions finds those too.
// Outputs up to that level can then be evaluated and varied.
func (c *Chart) Prepare(level compile.Level) (err error) {
	c.Accelerate()
	if c.reactions = nil; level == compile.Reactions {
		c.reactions, err = c.w.Share()
	}
	return err
}

// Trust stands in for [Chart.Accelerate] where the working accelerations and
// multipliers are good enough as they are, as after a step.
func (c *Chart) Trust() {
	penalty.Call(c.w.Builder, c.e)
	c.setEfforts()
}

// Demand is inverse dynamics. It gives the working accelerations the values for
// which the speeds change at the given rates, and returns the forces τ along the
// speeds that this takes beside the model's own. With zero rates they are the bias forces.
func (c *Chart) Demand(rates []sym.Expr) []sym.Expr {
	b, e, f, n := c.w.Builder, c.e, c.motion, len(c.e.Position)
	penalty.Call(b, e)
	a := f.solve(f.residuals(func(k coords.Constraint) sym.Expr { return k.Bias }, rates))
	b.Assign(e.Acceleration, slices.Concat(a, e.Force[n:]))
	left := slices.Clone(e.Force[:n])
	e.SubtractMass(left, e.Acceleration)
	multipliers := f.balance(left)
	b.Assign(c.w.Multiplier, multipliers[:f.own])
	c.setEfforts()
	return negated(multipliers[f.own:])
}

// Push adds forces along the speeds of a choice to the equations, so that steps
// feel them too. Call it before a [compile.Writer] is made, as from a
// [coords.Coordinates] that wraps another, with the values of inputs for forces.
// The reactions in joints take no account of them.
func Push(e *coords.Equations, choice Choice, forces []sym.Expr) error {
	_, speeds, err := newCatalog(e).resolve(choice)
	for i, speed := range speeds {
		stencil.Scatter(e.Force, forces[i], speed.Row)
	}
	return err
}

func negated(x []sym.Expr) []sym.Expr {
	return stencil.Each(len(x), func(i int) sym.Expr { return x[i].Neg() })
}

// at returns x[i], or zero if x is nil.
func at(x []sym.Expr, i int) sym.Expr {
	if x == nil {
		return sym.Expr{}
	}
	return x[i]
}

func allZero(x []sym.Expr) bool {
	return !slices.ContainsFunc(x, func(e sym.Expr) bool { return !e.IsZero() })
}
