package compile

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/stencil"
	"mbs/linalg"
	"mbs/model/mechanism"
	"mbs/sym"
)

const (
	// regularization, relative to the diagonal, lets the balance be factored
	// although the mechanism can move. Iteration removes its effect.
	regularization  = 1e-13
	mostRefinements = 50
)

// reactions shares out what each body's Newton-Euler balance lacks among the
// joints, so that Σ (f² + t²/ℓ²) is least: μ = G y, with GᵀG y = missing.
func (w *Writer) reactions() error {
	b, g, m := w.Builder, w.Builder.Graph(), w.Equations.Mechanism
	balance, span := w.Equations.Balance(), jointSpan(m)
	rows := make([][]sym.Term, len(balance.Reactions))
	matrix := stencil.New(len(balance.Missing), true)
	for i, r := range balance.Reactions {
		if rows[i] = r.Row; r.Force == (sym.Vec{}) {
			rows[i] = stencil.Combine(nil, span, r.Row)
		}
		matrix.AddOuter(sym.Const(1), rows[i], rows[i])
	}
	for i, diagonal := range matrix.Values[:len(balance.Missing)] {
		matrix.Values[i] = sym.Max(diagonal, span.Square().Scale(1e-6)).Scale(regularization).Add(diagonal)
	}
	system, err := linalg.Bind(b, w.Method.Solver, "balance", matrix.Pattern)
	if err != nil {
		return err
	}
	var (
		missing, y       = g.Variables("missing", len(balance.Missing)), g.Variables("yield", len(balance.Missing))
		load, change     = g.Variables("reaction", len(rows)), g.Variables("reaction_change", len(rows))
		size, last, done = g.Variable("change_size"), g.Variable("last_change"), g.Variable("balanced")
	)
	system.Factor(matrix.Values)
	b.Assign(missing, balance.Missing)
	b.Assign(load, make([]sym.Expr, len(load)))
	b.Set(last, sym.Expr{})
	b.Repeat(mostRefinements, done, func() {
		system.Solve(y, missing)
		b.Assign(change, stencil.Each(len(rows), func(i int) sym.Expr { return stencil.Dot(sym.Expr{}, rows[i], y) }))
		b.Assign(load, stencil.Moved(load, sym.Const(1), change))
		left := slices.Clone(missing)
		for i, row := range rows {
			stencil.Scatter(left, change[i].Neg(), row)
		}
		b.Assign(missing, left)
		b.Set(size, stencil.MeanSquare(len(change), func(i int) sym.Expr { return change[i] }))
		inexact := sym.Less(stencil.MeanSquare(len(load), func(i int) sym.Expr { return load[i] }).Scale(1e-20), size)
		b.Set(done, sym.Not(inexact.Mul(sym.Select(last, sym.Less(size, last.Scale(0.9)), sym.Const(1)))))
		b.Set(last, size)
	})
	forces, torques := make([]sym.Vec, len(m.Joints)), make([]sym.Vec, len(m.Joints))
	for i, r := range balance.Reactions {
		if m.Joints[r.Joint].Force != (sym.Vec{}) || m.Joints[r.Joint].Torque != (sym.Vec{}) {
			forces[r.Joint] = forces[r.Joint].Add(r.Force.Mul(load[i]))
			torques[r.Joint] = torques[r.Joint].Add(r.Torque.Mul(load[i].Mul(span)))
		}
	}
	for i, j := range m.Joints {
		values := slices.Concat(forces[i][:], torques[i][:])
		for k, symbol := range slices.Concat(j.Force[:], j.Torque[:]) {
			if !symbol.IsZero() {
				b.Set(symbol, values[k])
			}
		}
	}
	return nil
}

// jointSpan returns ℓ, the largest distance between joints as drawn, or 1 m if
// that is zero. Among many joints, only the outermost follow the parameters.
func jointSpan(m *mechanism.Mechanism) sym.Expr {
	const followed = 24
	type point struct {
		drawn sym.Vec
		at    r3.Vec
	}
	values := map[sym.Expr]float64{}
	for _, p := range m.Parameters {
		values[p.Symbol] = p.Value
	}
	nominal := sym.Evaluation(func(v sym.Expr) float64 { return values[v] })
	var points []point
	var center r3.Vec
	seen := map[sym.Vec]bool{}
	for _, j := range m.Joints {
		for _, v := range []sym.Vec{j.First.Origin, j.Second.Origin} {
			if !seen[v] {
				seen[v], points = true, append(points, point{v, r3.Vec{X: nominal(v[0]), Y: nominal(v[1]), Z: nominal(v[2])}})
				center = r3.Add(center, points[len(points)-1].at)
			}
		}
	}
	center = r3.Scale(1/float64(len(points)), center)
	radius := func(p point) float64 { return r3.Norm(r3.Sub(p.at, center)) }
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(radius(b), radius(a)) })
	var square sym.Expr
	widest := 0.0
	for i, a := range points {
		for _, b := range points[:i] {
			if i >= followed && radius(a)+radius(b) <= widest {
				break
			}
			if distance := r3.Norm(r3.Sub(a.at, b.at)); i < followed || distance > widest {
				widest = max(widest, distance)
				square = sym.Max(square, a.drawn.Sub(b.drawn).Dot(a.drawn.Sub(b.drawn)))
			}
		}
	}
	return sym.Select(square, sym.Sqrt(square), sym.Const(1))
}
