package chart

import (
	"math"
	"slices"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/linalg"
	"mbs/program"
	"mbs/sym"
)

// frame solves with a matrix K of full column rank, whose rows are those of some
// constraints and then of coordinates. It scales the rows, and factors KᵀK.
type frame struct {
	b    *program.Builder
	e    *coords.Equations
	rows []coords.Constraint
	// own counts the rows that are constraints.
	own      int
	jacobian *penalty.Jacobian
	weight   sym.Expr
	system   *linalg.System
	routine  int
	quick    bool
}

func newFrame(w *compile.Writer, name string, constraints, coordinates []coords.Constraint, options Options) (*frame, error) {
	e, weights := w.Equations, w.Weights
	f := &frame{
		b: w.Builder, e: e, rows: slices.Concat(constraints, coordinates), own: len(constraints),
		weight: weights.Usual(), quick: options.Quick,
	}
	f.jacobian = penalty.NewJacobian(e, weights, f.rows, nil)
	matrix := stencil.New(len(e.Position), true)
	for _, row := range f.jacobian.Rows {
		matrix.AddOuter(sym.Const(1), row, row)
	}
	var err error
	if f.system, err = linalg.Bind(f.b, w.Method.Solver, name, matrix.Pattern); err != nil {
		return nil, err
	}
	f.routine = f.b.Routine("factor_"+name, func() {
		f.jacobian.Store(f.b)
		f.system.Factor(matrix.Values)
	})
	return f, nil
}

func (f *frame) factor() { f.b.Invoke(f.routine) }

// residuals returns part of each row, less the target of each coordinate. Targets may be nil.
func (f *frame) residuals(part func(coords.Constraint) sym.Expr, targets []sym.Expr) []sym.Expr {
	return stencil.Each(len(f.rows), func(i int) sym.Expr {
		if i < f.own {
			return part(f.rows[i])
		}
		return part(f.rows[i]).Sub(at(targets, i-f.own))
	})
}

// normal returns (KᵀK)⁻¹ rhs, in variables of its own.
func (f *frame) normal(rhs []sym.Expr) []sym.Expr {
	if allZero(rhs) {
		return rhs
	}
	x := f.b.Graph().Variables("move", len(rhs))
	f.system.Solve(x, rhs)
	return x
}

// solve returns x such that K x + g = 0.
func (f *frame) solve(g []sym.Expr) []sym.Expr {
	scaled := stencil.Each(len(g), func(i int) sym.Expr { return f.jacobian.Roots[i].Mul(g[i]) })
	remove := func(residuals []sym.Expr) []sym.Expr {
		rhs := make([]sym.Expr, len(f.e.Position))
		f.jacobian.Pull(rhs, func(i int) sym.Expr { return residuals[i] })
		return f.normal(rhs)
	}
	if f.quick {
		return remove(scaled)
	}
	scaled = stencil.Hold(f.b, "miss", scaled)
	x := remove(scaled)
	return stencil.Hold(f.b, "move", stencil.Moved(x, sym.Const(1), remove(f.jacobian.Along(x, scaled))))
}

// lift returns the x that meets the constraints and changes the coordinates as given.
func (f *frame) lift(change []sym.Expr) []sym.Expr {
	return f.solve(f.residuals(func(coords.Constraint) sym.Expr { return sym.Expr{} }, change))
}

// balance returns μ such that Kᵀμ = force: the least, where rows are dependent.
func (f *frame) balance(force []sym.Expr) []sym.Expr {
	force = stencil.Hold(f.b, "load", force)
	scaled := f.jacobian.Along(f.normal(force), make([]sym.Expr, len(f.rows)))
	if !f.quick {
		f.jacobian.Pull(force, func(i int) sym.Expr { return scaled[i] })
		scaled = f.jacobian.Along(f.normal(force), scaled)
	}
	return stencil.Hold(f.b, "share", stencil.Each(len(scaled), func(i int) sym.Expr { return f.jacobian.Roots[i].Mul(scaled[i]) }))
}

// amplification estimates the inverse of K's least singular value, by one step of
// inverse iteration from a vector without pattern.
func (f *frame) amplification() sym.Expr {
	v := f.e.Variables
	y := f.normal(stencil.Each(len(v), func(i int) sym.Expr {
		_, fraction := math.Modf(float64(i+1) * float64(i+2) * math.Phi)
		return f.weight.Scale((2*fraction - 1) * v[i].Lever)
	}))
	return sym.Sqrt(sym.Sqrt(stencil.MeanSquare(len(v), func(i int) sym.Expr { return y[i].Scale(v[i].Lever) })))
}
