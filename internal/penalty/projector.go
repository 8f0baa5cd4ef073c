package penalty

import (
	"slices"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/linalg"
	"mbs/program"
	"mbs/sym"
)

// Thorough is the budget of iterations for a solution to full accuracy.
const Thorough = 30

// Projector writes the code that solves
//
//	M x + Jᵀλ = f,   J x + g = 0
//
// by augmented Lagrangian iterations. Dependent rows do no harm. Assembly,
// initial velocities and consistent accelerations are all of this form.
type Projector struct {
	// Constraints are the rows: those of the equations, and then any others.
	Constraints []coords.Constraint
	// X holds the solution.
	X []sym.Expr
	// Passes counts iterations; the caller resets it.
	Passes sym.Expr
	// Enough is zero, unless the caller sets it to the size of a change that ends a solution.
	Enough sym.Expr

	b             *program.Builder
	e             *coords.Equations
	jacobian      *Jacobian
	system        *linalg.System
	factor, solve int
	solved        float64

	// Residuals and multipliers are kept as √w (J x + g) and λ/√w.
	force, residual, multiplier, change []sym.Expr
	budget, floor                       sym.Expr
}

// NewProjector writes the routines. Row i counts while active(i) is not zero,
// and massless variables are lent a little mass while loose is not zero.
func NewProjector(b *program.Builder, e *coords.Equations, w Weights, solver linalg.Solver,
	extra []coords.Constraint, active func(i int, c coords.Constraint) sym.Expr, loose sym.Expr,
) (*Projector, error) {
	g, n := b.Graph(), len(e.Position)
	rows := slices.Concat(e.Constraints, extra)
	p := &Projector{
		Constraints: rows, X: g.Variables("solution", n), Passes: g.Variable("passes"), Enough: g.Variable("enough"), b: b, e: e,
		jacobian: NewJacobian(e, w, rows, func(i int) sym.Expr { return active(i, rows[i]) }),
		force:    g.Variables("force", n), change: g.Variables("change", n),
		residual: g.Variables("residual", len(rows)), multiplier: g.Variables("pull", len(rows)),
		budget: g.Variable("budget"), floor: g.Variable("floor"), solved: w.Precision.Solved,
	}
	matrix := p.jacobian.Matrix(e, n, true)
	lent := loose.Mul(w.Usual())
	for i, v := range e.Variables {
		matrix.Add(i, i, lent.Scale(w.Precision.Slack*v.Lever*v.Lever))
	}
	var err error
	if p.system, err = linalg.Bind(b, solver, "projection", matrix.Pattern); err != nil {
		return nil, err
	}
	p.factor = b.Routine("factor_projection", func() {
		p.jacobian.Store(b)
		p.system.Factor(matrix.Values)
	})
	p.solve = b.Routine("solve_projection", p.iterate)
	return p, nil
}

// Solver returns the solver in use, which tells what [linalg.Auto] chose.
func (p *Projector) Solver() linalg.Solver { return p.system.Solver() }

// iterate stops when the error left, judged by the rate of convergence, is
// a negligible share of the solution, or when the changes no longer shrink.
func (p *Projector) iterate() {
	b, g := p.b, p.b.Graph()
	done, last, size := g.Variable("solved"), g.Variable("last_change"), g.Variable("change_size")
	left := p.budget
	b.Assign(p.X, make([]sym.Expr, len(p.X)))
	b.Set(last, sym.Expr{})
	b.Repeat(Thorough, done, func() {
		rhs := slices.Clone(p.force)
		p.jacobian.Pull(rhs, func(i int) sym.Expr { return p.multiplier[i].Add(p.residual[i]) })
		p.system.Solve(p.change, rhs)
		force := slices.Clone(p.force)
		p.e.SubtractMass(force, p.change)
		b.Assign(p.force, force)
		b.Assign(p.X, stencil.Moved(p.X, sym.Const(1), p.change))
		b.Assign(p.residual, p.jacobian.Along(p.change, p.residual))
		b.Assign(p.multiplier, stencil.Moved(p.multiplier, sym.Const(1), p.residual))
		b.Set(size, Relative(p.e, p.change))
		b.Set(p.floor, sym.Max(size, p.floor))
		b.Set(left, left.Sub(sym.Const(1)))
		inexact := sym.Less(p.floor.Scale(p.solved*p.solved).Add(p.Enough.Square()), size.Mul(sym.Select(last, size.Div(last), sym.Const(1))))
		shrinking := sym.Select(last, sym.Less(size, last.Scale(0.9)), sym.Const(1))
		b.Set(done, sym.Not(inexact.Mul(shrinking).Mul(sym.Less(sym.Expr{}, left))))
		b.Set(last, size)
		b.Set(p.Passes, p.Passes.Add(sym.Const(1)))
	})
}

// Factor evaluates J at the present positions, and factors M + Jᵀ w J.
func (p *Projector) Factor() { p.b.Invoke(p.factor) }

func (p *Projector) scaled(residual func(i int, c coords.Constraint) sym.Expr) []sym.Expr {
	return stencil.Each(len(p.Constraints), func(i int) sym.Expr {
		return Switched(p.jacobian.Roots[i], residual(i, p.Constraints[i]))
	})
}

// Solve sets X to the solution for the force f, which may be nil, and the
// residuals g, in at most budget iterations.
func (p *Projector) Solve(f []sym.Expr, g func(i int, c coords.Constraint) sym.Expr, budget int) {
	p.run(f, p.scaled(g), nil, sym.Expr{}, budget)
}

func (p *Projector) run(f, scaled, guess []sym.Expr, floor sym.Expr, budget int) {
	if f == nil {
		f = make([]sym.Expr, len(p.force))
	}
	multiplier := make([]sym.Expr, len(p.multiplier))
	for i, lambda := range guess {
		multiplier[i] = lambda.Div(p.jacobian.Roots[i])
	}
	p.b.Assign(slices.Concat(p.force, p.residual, p.multiplier, []sym.Expr{p.floor, p.budget}),
		slices.Concat(f, scaled, multiplier, []sym.Expr{floor, sym.Const(float64(budget))}))
	p.b.Invoke(p.solve)
}

// Multiplier returns λ of row i, after a solution.
func (p *Projector) Multiplier(i int) sym.Expr { return p.multiplier[i].Mul(p.jacobian.Roots[i]) }

// ProjectPositions closes the constraints by one iteration.
func (p *Projector) ProjectPositions() {
	Project(p.b, p.system, p.jacobian, p.change, p.e.Position, p.scaled(func(_ int, c coords.Constraint) sym.Expr { return c.Position }))
}

// ProjectVelocities makes the velocities meet the constraints, by one iteration.
func (p *Projector) ProjectVelocities() {
	v := p.e.Velocity[:len(p.X)]
	Project(p.b, p.system, p.jacobian, p.change, v, p.jacobian.Along(v, p.scaled(func(_ int, c coords.Constraint) sym.Expr { return c.Drift })))
}

// Project adds to x the correction for residuals that are scaled by the roots. It
// solves for the correction and not for x, so that rounding scales with the correction.
func Project(b *program.Builder, system *linalg.System, j *Jacobian, change, x, scaled []sym.Expr) {
	rhs := make([]sym.Expr, len(change))
	j.Pull(rhs, func(i int) sym.Expr { return scaled[i] })
	system.Solve(change, rhs)
	b.Assign(x, stencil.Moved(x, sym.Const(1), change))
}

// Accelerate makes the accelerations, the multipliers and the rates of the states
// consistent with the forces, starting from what they hold.
func (p *Projector) Accelerate(multipliers []sym.Expr) {
	e, n := p.e, len(p.X)
	Call(p.b, e)
	force := slices.Clone(e.Force[:n])
	e.SubtractMass(force, e.Acceleration)
	p.b.Assign(e.Acceleration[n:], e.Force[n:])
	bias := p.scaled(func(_ int, c coords.Constraint) sym.Expr { return c.Bias })
	p.run(force, p.jacobian.Along(e.Acceleration, bias), multipliers, Relative(e, e.Acceleration), Thorough)
	p.b.Assign(e.Acceleration[:n], stencil.Moved(e.Acceleration[:n], sym.Const(1), p.X))
	p.b.Assign(multipliers, stencil.Each(len(multipliers), p.Multiplier))
}
