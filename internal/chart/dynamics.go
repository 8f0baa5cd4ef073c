package chart

import (
	"slices"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/linalg"
	"mbs/sym"
)

// dynamics solves M x + Jᵀλ = f, J x + g = 0.
type dynamics interface {
	factor()
	solve(f, g []sym.Expr) (x, multipliers []sym.Expr)
}

// mostReduced is the number of speeds up to which the dense Rᵀ M R is the cheaper way.
const mostReduced = 6

func newDynamics(c *Chart) (dynamics, error) {
	n, k := len(c.e.Position), len(c.Speeds)
	if k > mostReduced {
		return penalized{c.w}, nil
	}
	b, r, mass := c.w.Builder, &reduced{c: c}, stencil.New(k, true)
	for i := range k {
		r.basis = append(r.basis, b.Graph().Variables("basis", n))
		momentum := c.momentum(r.basis[i])
		for j := range i + 1 {
			mass.Add(i, j, dot(momentum, r.basis[j]))
		}
	}
	var err error
	if r.system, err = linalg.Bind(b, linalg.Unrolled{}, "reduced_mass", mass.Pattern); err != nil {
		return nil, err
	}
	r.routine = b.Routine("reduce", func() {
		for i, column := range c.Columns(k, c.Motion) {
			b.Assign(r.basis[i], column)
		}
		r.system.Factor(mass.Values)
	})
	return r, nil
}

// reduced solves directly, with the tangent basis.
type reduced struct {
	c       *Chart
	basis   [][]sym.Expr // by column
	system  *linalg.System
	routine int
}

func (r *reduced) factor() { r.c.w.Builder.Invoke(r.routine) }

func (r *reduced) solve(f, g []sym.Expr) (x, multipliers []sym.Expr) {
	c, b := r.c, r.c.w.Builder
	f = stencil.Hold(b, "force", f)
	left := func() []sym.Expr { return stencil.Moved(f, sym.Const(-1), c.momentum(x)) }
	x = c.motion.solve(slices.Concat(g, make([]sym.Expr, len(r.basis))))
	unbalanced, rates := left(), b.Graph().Variables("speed_rate", len(r.basis))
	r.system.Solve(rates, stencil.Each(len(rates), func(i int) sym.Expr { return dot(r.basis[i], unbalanced) }))
	for i, column := range r.basis {
		x = stencil.Moved(x, rates[i], column)
	}
	x = stencil.Hold(b, "response", x)
	return x, c.motion.balance(left())[:len(g)]
}

// penalized iterates with the sparse matrix of the writer's projector.
type penalized struct{ w *compile.Writer }

func (p penalized) factor() { p.w.Factor() }

func (p penalized) solve(f, g []sym.Expr) (x, multipliers []sym.Expr) {
	b, projector := p.w.Builder, p.w.Projector
	g = slices.Concat(g, make([]sym.Expr, len(projector.Constraints)-len(g)))
	projector.Solve(f, func(i int, _ coords.Constraint) sym.Expr { return g[i] }, penalty.Thorough)
	return stencil.Hold(b, "response", projector.X), stencil.Hold(b, "share", stencil.Each(len(p.w.Multiplier), projector.Multiplier))
}

func dot(u, v []sym.Expr) sym.Expr {
	return sym.Sum(stencil.Each(len(u), func(i int) sym.Expr { return u[i].Mul(v[i]) })...)
}
