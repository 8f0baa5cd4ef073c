package chart

import (
	"slices"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/internal/stencil"
	"mbs/sym"
)

const (
	// longestTurn is the most, in rad, that the row of a constraint turns in one move.
	longestTurn = 0.08
	// MostMoves bounds the work of [Chart.Place], and lets a body make about 100 turns.
	MostMoves = 10_000
	// patience is the number of moves without progress after which placing fails.
	patience = 20
)

func position(k coords.Constraint) sym.Expr { return k.Position }
func velocity(k coords.Constraint) sym.Expr { return k.Velocity }

// Place moves the working positions to z and closes the constraints. It follows
// the straight path in z, in moves so short that the mechanism stays on its
// branch and angles count their turns. It sets the status if z is out of reach.
// Each call writes the whole loop; put it in a routine to use it twice.
func (c *Chart) Place(z []sym.Expr) {
	b, g, f := c.w.Builder, c.w.Builder.Graph(), c.pose
	var (
		zero, one      = sym.Expr{}, sym.Const(1)
		gap, last      = g.Variable("gap"), g.Variable("last_gap")
		idle, done     = g.Variable("idle"), g.Variable("placed")
		left, wasLeft  = g.Variable("distance"), g.Variable("last_distance")
		residuals      = g.Variables("residual", len(f.rows))
		targets, units = stencil.Hold(b, "target", z), g.Variables("gap_unit", len(z))
	)
	// Derivatives need the constraints closed more tightly than steps do.
	closedGap, looseGap := c.w.Weights.Precision.ClosedGap/10, c.w.Weights.Precision.LooseGap
	for i, k := range f.rows[f.own:] {
		b.Set(units[i], k.Relative(one))
	}
	measure := b.Routine("measure_chart", func() {
		b.Assign(residuals, f.residuals(position, targets))
		b.Assign([]sym.Expr{last, wasLeft}, []sym.Expr{gap, left})
		b.Set(left, stencil.MeanSquare(len(z), func(i int) sym.Expr { return residuals[f.own+i].Mul(units[i]) }))
		b.Set(gap, sym.Sqrt(left.Add(stencil.MeanSquare(f.own, func(i int) sym.Expr { return f.rows[i].Relative(residuals[i]) }))))
	})
	b.Assign([]sym.Expr{gap, left, idle}, make([]sym.Expr, 3))
	b.Invoke(measure)
	b.When(sym.Not(sym.LessEqual(gap, sym.Const(closedGap))), func() {
		b.Repeat(MostMoves, done, func() {
			f.factor()
			closing := f.solve(slices.Concat(residuals[:f.own], make([]sym.Expr, len(z))))
			going := f.solve(slices.Concat(make([]sym.Expr, f.own), residuals[f.own:]))
			// Going on with the constraints open could tunnel through to another branch.
			shares := stencil.Hold(b, "share", []sym.Expr{c.share(closing), c.share(going)})
			onward := sym.Select(sym.Less(shares[0], one), zero, shares[1])
			c.move(stencil.Moved(stencil.Moved(c.e.Position, shares[0], closing), onward, going))
			b.Invoke(measure)
			progress := sym.Max(sym.Less(left, wasLeft), sym.Less(gap, last))
			b.Set(idle, idle.Add(sym.Not(progress)))
			settled := sym.LessEqual(gap, sym.Const(looseGap)).Mul(sym.Less(last.Scale(0.5), gap))
			hopeful := sym.Less(idle, sym.Const(patience)).Mul(sym.LessEqual(zero, gap))
			b.Set(done, sym.Max(sym.Max(sym.LessEqual(gap, sym.Const(closedGap)), settled), sym.Not(hopeful)))
		})
	})
	c.FailUnless(sym.LessEqual(gap, sym.Const(looseGap)), compile.Unassembled)
}

// share returns how much of a move x can be made without a row turning too far.
func (c *Chart) share(x []sym.Expr) sym.Expr {
	along := sym.Derivative(pairs(c.e.Position, x))
	turns := stencil.Each(len(c.pose.rows), func(i int) sym.Expr {
		k := c.pose.rows[i]
		return sym.Sum(stencil.Each(len(k.Row), func(j int) sym.Expr {
			return along(k.Row[j].Value).Scale(1 / c.e.Variables[k.Row[j].Index].Lever).Square()
		})...).Div(k.Gain.Square())
	})
	return sym.Const(longestTurn).Div(sym.Max(sym.Sqrt(stencil.Largest(turns)), sym.Const(longestTurn)))
}

func (c *Chart) move(q []sym.Expr) {
	c.w.Builder.Assign(c.e.Position, q)
	c.w.CountTurns()
}

// Shift changes the positions by a small dz, in one move with the last
// factorization. It closes the constraints too, but for an error of order dz².
func (c *Chart) Shift(dz []sym.Expr) {
	f := c.pose
	g := slices.Concat(f.residuals(position, nil)[:f.own], negated(dz))
	c.move(stencil.Moved(c.e.Position, sym.Const(1), f.solve(g)))
}

// Drive gives the working velocities the values for which the speeds are as given.
// If the positions have moved since the last factorization, the error left is
// that move times the correction; a second call then reduces it as much again.
func (c *Chart) Drive(speeds []sym.Expr) {
	v := c.e.Velocity[:len(c.e.Position)]
	c.w.Builder.Assign(v, stencil.Moved(v, sym.Const(1), c.motion.solve(c.motion.residuals(velocity, speeds))))
}

// Put places the mechanism at a point y = (z, w, x), factors there, and checks the chart.
func (c *Chart) Put(y []sym.Expr) {
	b, n := c.w.Builder, len(c.e.Position)
	target := c.Along(stencil.Hold(b, "point", y))
	c.Place(target.Positions)
	c.Factor()
	c.Check()
	// From rest, the result owes nothing to the velocities before.
	b.Assign(c.e.Velocity, slices.Concat(make([]sym.Expr, n), target.States))
	c.Drive(target.Speeds)
}

// pairs returns the function that gives each variable its value, and all others zero.
func pairs(variables, values []sym.Expr) func(sym.Expr) sym.Expr {
	known := make(map[sym.Expr]sym.Expr, len(variables))
	for i, v := range variables {
		known[v] = values[i]
	}
	return func(v sym.Expr) sym.Expr { return known[v] }
}
