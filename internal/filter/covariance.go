package filter

import (
	"slices"

	"mbs/internal/stencil"
	"mbs/sym"
)

var one = sym.Const(1)

// factors hold a covariance as U D Uᵀ, with U unit upper triangular. In this form
// it is symmetric, and rounding cannot make it indefinite, even in float32.
type factors struct{ upper, diagonal []sym.Expr }

func (p factors) all() []sym.Expr { return slices.Concat(p.upper, p.diagonal) }

// UpperIndex returns the place of U[i][j], for i < j, in the port [Upper].
func UpperIndex(i, j int) int { return j*(j-1)/2 + i }

// column returns a column of U.
func (p factors) column(j int) []sym.Expr {
	u := make([]sym.Expr, len(p.diagonal))
	copy(u, p.upper[UpperIndex(0, j):][:j])
	u[j] = one
	return u
}

// project returns f = Uᵀ h, v = D f, and the variance hᵀ P h.
func (p factors) project(h []sym.Expr) (f, v []sym.Expr, variance sym.Expr) {
	f = stencil.Each(len(h), func(j int) sym.Expr { return dot(p.column(j), h) })
	v = stencil.Each(len(h), func(j int) sym.Expr { return p.diagonal[j].Mul(f[j]) })
	return f, v, dot(f, v)
}

// observe is Bierman's update for one reading with the slopes h and the variance r.
// It returns the new factors and the gain.
func (p factors) observe(h []sym.Expr, r sym.Expr) (factors, []sym.Expr) {
	f, gain, _ := p.project(h)
	next, sum, inverse := factors{slices.Clone(p.upper), slices.Clone(p.diagonal)}, r, one.Div(r)
	for j := range h {
		if f[j].IsZero() {
			continue
		}
		before, share := sum, f[j].Mul(inverse)
		sum = sum.Add(f[j].Mul(gain[j]))
		inverse = one.Div(sum)
		next.diagonal[j] = p.diagonal[j].Mul(before.Mul(inverse))
		for i := range j {
			u := p.upper[UpperIndex(i, j)]
			next.upper[UpperIndex(i, j)], gain[i] = u.Sub(share.Mul(gain[i])), gain[i].Add(u.Mul(gain[j]))
		}
	}
	return next, stencil.Each(len(h), func(i int) sym.Expr { return gain[i].Mul(inverse) })
}

// mixture is the covariance Σ weight · column columnᵀ.
type mixture struct {
	columns [][]sym.Expr
	weights []sym.Expr
}

func (m *mixture) add(weight sym.Expr, column []sym.Expr) {
	if !weight.IsZero() {
		m.columns, m.weights = append(m.columns, slices.Clone(column)), append(m.weights, weight)
	}
}

// factor is Thornton's weighted Gram-Schmidt. It uses up the columns.
func (m *mixture) factor(n int) factors {
	p := factors{make([]sym.Expr, n*(n-1)/2), make([]sym.Expr, n)}
	row := func(i int) []sym.Expr {
		return stencil.Each(len(m.columns), func(k int) sym.Expr { return m.columns[k][i] })
	}
	for j := n - 1; j >= 0; j-- {
		last := row(j)
		weighted := stencil.Each(len(last), func(k int) sym.Expr { return m.weights[k].Mul(last[k]) })
		p.diagonal[j] = dot(weighted, last)
		// The variance of a state that decays without noise underflows in the end.
		inverse := one.Div(sym.Max(p.diagonal[j], sym.Const(1e-36)))
		for i := range j {
			u := dot(weighted, row(i)).Mul(inverse)
			p.upper[UpperIndex(i, j)] = u
			for k, column := range m.columns {
				column[i] = column[i].Sub(u.Mul(last[k]))
			}
		}
	}
	return p
}

// transition returns the trapezoidal rule's F = (1 - hJ/2)⁻¹ (1 + hJ/2), which is
// stable however stiff the model. Matrices are by rows. Positions come first, so
// the pivots are those of an implicit step, and need no search.
func transition(j [][]sym.Expr, h sym.Expr) [][]sym.Expr {
	n, half := len(j), h.Scale(0.5)
	rows := make([][]sym.Expr, n)
	for i := range rows {
		rows[i] = slices.Concat(stencil.Moved(unit(n, i), half.Neg(), j[i]), stencil.Moved(unit(n, i), half, j[i]))
	}
	for k := range rows {
		rows[k] = stencil.Moved(make([]sym.Expr, 2*n), one.Div(rows[k][k]), rows[k])
		for i := range rows {
			if i != k {
				rows[i] = stencil.Moved(rows[i], rows[i][k].Neg(), rows[k])
			}
		}
	}
	for i := range rows {
		rows[i] = rows[i][n:]
	}
	return rows
}

func unit(n, i int) []sym.Expr {
	u := make([]sym.Expr, n)
	u[i] = one
	return u
}

func dot(u, v []sym.Expr) sym.Expr {
	return sym.Sum(stencil.Each(len(u), func(i int) sym.Expr { return u[i].Mul(v[i]) })...)
}
