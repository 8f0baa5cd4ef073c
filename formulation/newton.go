package formulation

import (
	"cmp"
	"slices"

	"mbs/coords"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/linalg"
	"mbs/sym"
)

// newton solves an implicit stage for a change δ of the accelerations, which moves
// the positions by cq·δ and the velocities and states by cv·δ:
//
//	(M + cv C + cq K + cq Σ λ ∇²Φ + Jᵀ w J) δ = Q - M q̈ - Jᵀλ - Jᵀ w g
//	λ += w (g + J δ)
//
// g is each constraint's residual, divided so that its gradient by δ is J.
type newton struct {
	*Step
	// onPositions says that g is Φ/cq, as in index-3, and not Φ̈.
	onPositions bool
	weights     penalty.Weights
	jacobian    *penalty.Jacobian
	system      *linalg.System
	// change is δ, and scaled is √w g.
	change, scaled []sym.Expr
	// yielding is 1 if the multipliers leapt, as they do at a singular pose.
	yielding sym.Expr
	err      error
}

func newNewton(s *Step, onPositions bool) *newton {
	e, g := s.Equations, s.Builder.Graph()
	weights := penalty.NewWeights(e, s.Penalty, s.Single)
	return &newton{
		Step: s, onPositions: onPositions, weights: weights,
		jacobian: penalty.NewJacobian(e, weights, e.Constraints, nil),
		yielding: g.Variable("yielding"),
		change:   g.Variables("delta", len(e.Velocity)), scaled: g.Variables("violation", len(e.Constraints)),
	}
}

// exact reports whether the tangent is that of the residual, whose only
// nonlinearity is then the geometry. Newton's method converges quadratically, at
// a rate known in advance.
func (n *newton) exact() bool {
	e := n.Equations
	return n.onPositions && len(e.Tangent.Slopes) == 0 && len(e.Velocity) == len(e.Position) &&
		!slices.ContainsFunc(e.Constraints, func(c coords.Constraint) bool { return !c.Holonomic })
}

func (n *newton) tangent(cq, cv sym.Expr) *stencil.Matrix {
	e := n.Equations
	m := n.jacobian.Matrix(e, len(e.Velocity), e.Tangent.Symmetric())
	for i := len(e.Position); i < len(e.Velocity); i++ {
		m.Add(i, i, n.weight(i))
	}
	for i, c := range e.Constraints {
		for _, entry := range c.Curvature {
			m.AddMirrored(entry.Row, entry.Col, cq.Mul(n.Multiplier[i]).Mul(entry.Value))
		}
	}
	var sum []sym.Term
	for i, s := range e.Tangent.Slopes {
		sum = stencil.Combine(sum, cq.Mul(s.ByValue).Add(cv.Mul(s.ByRate)), e.Tangent.Channels[s.Col])
		if i+1 == len(e.Tangent.Slopes) || e.Tangent.Slopes[i+1].Row != s.Row {
			m.AddOuter(sym.Const(-1), e.Tangent.Channels[s.Row], sum)
			sum = nil
		}
	}
	return m
}

// weight returns the factor on the equation of unknown i, which is a state.
func (n *newton) weight(i int) sym.Expr {
	return cmp.Or(n.Equations.Mechanism.States[i-len(n.Equations.Position)].Weight, sym.Const(1))
}

// solve writes the iteration for a stage, and returns 1 if its result is sound.
func (n *newton) solve(stage int) sym.Expr {
	b, e := n.Builder, n.Equations
	byPosition, byVelocity := n.Tableau.Own(stage)
	cq, cv := n.Size.Square().Scale(byPosition), n.Size.Scale(byVelocity)
	tangent := n.tangent(cq, cv)
	system, err := linalg.Bind(b, n.Solver, "tangent", tangent.Pattern)
	if err != nil {
		n.err = err
		return sym.Expr{}
	}
	n.system = system
	j, residuals := newJudge(n, cv), n.residuals(cq, cv)
	b.Repeat(j.limit, j.done, func() {
		penalty.Call(b, e)
		b.When(j.refactor, func() {
			n.jacobian.Store(b)
			system.Factor(tangent.Values)
		})
		b.Assign(n.scaled, residuals())
		system.Solve(n.change, n.imbalance())
		b.Assign(n.scaled, n.jacobian.Along(n.change, n.scaled))
		share := j.assess()
		b.Assign(e.Position, stencil.Moved(e.Position, j.hold(share.Mul(cq)), n.change))
		b.Assign(e.Velocity, stencil.Moved(e.Velocity, j.hold(share.Mul(cv)), n.change))
		b.Assign(e.Acceleration, stencil.Moved(e.Acceleration, share, n.change))
		b.Assign(n.Multiplier, stencil.Moved(n.Multiplier, share, stencil.Each(len(n.scaled), func(i int) sym.Expr {
			return n.scaled[i].Mul(n.jacobian.Roots[i])
		})))
	})
	return j.verdict()
}

// residuals returns a function that gives √w g.
func (n *newton) residuals(cq, cv sym.Expr) func() []sym.Expr {
	e := n.Equations
	if n.onPositions {
		return func() []sym.Expr {
			return n.scale(func(_ int, c coords.Constraint) sym.Expr {
				if c.Holonomic {
					return c.Position.Mul(sym.Const(1).Div(cq))
				}
				return c.Velocity.Mul(sym.Const(1).Div(cv))
			})
		}
	}
	// The bias is that of the predicted velocities, which keeps the second order.
	// Near a singular pose its slope outgrows J, and iterating on it would diverge.
	bias := n.Builder.Graph().Variables("bias", len(e.Constraints))
	n.Builder.Assign(bias, stencil.Each(len(bias), func(i int) sym.Expr { return e.Constraints[i].Bias }))
	return func() []sym.Expr {
		return n.jacobian.Along(e.Acceleration, n.scale(func(i int, _ coords.Constraint) sym.Expr { return bias[i] }))
	}
}

// imbalance returns the right-hand side.
func (n *newton) imbalance() []sym.Expr {
	e := n.Equations
	r := slices.Clone(e.Force)
	e.SubtractMass(r, e.Acceleration)
	for i := len(e.Position); i < len(r); i++ {
		r[i] = r[i].Sub(e.Acceleration[i]).Mul(n.weight(i))
	}
	if n.exact() { // the stored rows are always those of the present positions
		n.jacobian.Pull(r, func(i int) sym.Expr { return n.scaled[i].Add(n.Multiplier[i].Div(n.jacobian.Roots[i])) })
		return r
	}
	for i, c := range e.Constraints {
		stencil.Scatter(r, n.Multiplier[i].Neg(), c.Row)
	}
	n.jacobian.Pull(r, func(i int) sym.Expr { return n.scaled[i] })
	return r
}

func (n *newton) scale(residual func(int, coords.Constraint) sym.Expr) []sym.Expr {
	return stencil.Each(len(n.scaled), func(i int) sym.Expr { return n.jacobian.Roots[i].Mul(residual(i, n.Equations.Constraints[i])) })
}

// project removes scaled residuals from x with the last tangent, so that stiffness
// and damping weigh on the correction as well as mass.
func (n *newton) project(x, scaled []sym.Expr) {
	if n.err == nil && len(scaled) > 0 {
		n.Builder.Assign(n.scaled, scaled)
		penalty.Project(n.Builder, n.system, n.jacobian, n.change, x[:len(n.Equations.Position)], n.scaled)
	}
}

func (n *newton) ProjectPositions() {
	n.project(n.Equations.Position, n.scale(func(_ int, c coords.Constraint) sym.Expr { return c.Position }))
}

// ProjectVelocities measures the residuals at the converged positions, as accuracy
// demands. At a singular pose the constraints give way, those positions are off the
// branch, and so it keeps to the stored rows, which are those of the prediction.
func (n *newton) ProjectVelocities() {
	v := n.Equations.Velocity
	stored := n.jacobian.Along(v, n.scale(func(_ int, c coords.Constraint) sym.Expr { return c.Drift }))
	present := n.scale(func(_ int, c coords.Constraint) sym.Expr { return c.Velocity })
	n.project(v, stencil.Each(len(stored), func(i int) sym.Expr { return sym.Select(n.yielding, stored[i], present[i]) }))
}

func (n *newton) projectAccelerations() {
	a := n.Equations.Acceleration
	n.project(a, n.jacobian.Along(a, n.scale(func(_ int, c coords.Constraint) sym.Expr { return c.Bias })))
}
