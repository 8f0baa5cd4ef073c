package compile

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/linalg"
	"mbs/model/mechanism"
	"mbs/sym"
)

const mostRefinements = 50

// Sharing is the code that shares out what each body's Newton-Euler balance lacks
// among the joints, so that Σ (f² + t²/ℓ²) is least: μ = G y, with GᵀG y = missing.
type Sharing struct {
	w       *Writer
	balance coords.Balance
	span    sym.Expr
	rows    [][]sym.Term // of G
	system  *linalg.System
	load, y []sym.Expr
}

// Share finds the reactions in the joints, from the working accelerations and efforts.
func (w *Writer) Share() (*Sharing, error) {
	s := &Sharing{w: w, balance: w.Equations.Balance(), span: jointSpan(w.Equations.Mechanism)}
	s.rows = make([][]sym.Term, len(s.balance.Reactions))
	matrix := stencil.New(len(s.balance.Missing), true)
	for i, r := range s.balance.Reactions {
		if s.rows[i] = r.Row; r.Force == (sym.Vec{}) {
			s.rows[i] = stencil.Combine(nil, s.span, r.Row)
		}
		matrix.AddOuter(sym.Const(1), s.rows[i], s.rows[i])
	}
	for i, diagonal := range matrix.Values[:len(s.balance.Missing)] {
		matrix.Values[i] = sym.Max(diagonal, s.span.Square().Scale(1e-6)).Scale(w.Weights.Precision.Regularization).Add(diagonal)
	}
	var err error
	if s.system, err = linalg.Bind(w.Builder, w.Method.Solver, "balance", matrix.Pattern); err != nil {
		return nil, err
	}
	s.system.Factor(matrix.Values)
	s.load, s.y = s.solve(s.balance.Missing, make([]sym.Expr, len(s.rows)))
	w.Builder.Assign(s.joints(s.load))
	return s, nil
}

// Vary returns the variables of the reactions, and their derivatives along the
// direction in which d differentiates everything else:
//
//	δμ = δG y + G δy,   Gᵀδμ = δmissing - δGᵀμ.
func (s *Sharing) Vary(d func(sym.Expr) sym.Expr) (symbols, changes []sym.Expr) {
	start, missing := make([]sym.Expr, len(s.rows)), slices.Clone(s.balance.Missing)
	for i, row := range s.rows {
		stencil.Scatter(missing, s.load[i].Neg(), row)
	}
	for i := range missing {
		missing[i] = d(missing[i])
	}
	for i, row := range s.rows {
		start[i] = d(stencil.Dot(sym.Expr{}, row, s.y))
		stencil.Scatter(missing, start[i].Neg(), row)
	}
	change, _ := s.solve(missing, start)
	_, values := s.joints(s.load)
	symbols, changes = s.joints(change)
	return symbols, stencil.Each(len(changes), func(i int) sym.Expr { return changes[i].Add(d(values[i])) })
}

// solve returns load = start + G y, where GᵀG y = lacking.
func (s *Sharing) solve(lacking, start []sym.Expr) (load, total []sym.Expr) {
	b, g, rows := s.w.Builder, s.w.Builder.Graph(), s.rows
	load, total = g.Variables("reaction", len(rows)), g.Variables("total_yield", len(lacking))
	var (
		missing, y       = g.Variables("missing", len(lacking)), g.Variables("yield", len(lacking))
		change           = g.Variables("reaction_change", len(rows))
		size, last, done = g.Variable("change_size"), g.Variable("last_change"), g.Variable("balanced")
	)
	solved := s.w.Weights.Precision.Solved
	b.Assign(missing, lacking)
	b.Assign(load, start)
	b.Assign(total, make([]sym.Expr, len(total)))
	b.Set(last, sym.Expr{})
	b.Repeat(mostRefinements, done, func() {
		s.system.Solve(y, missing)
		b.Assign(change, stencil.Each(len(rows), func(i int) sym.Expr { return stencil.Dot(sym.Expr{}, rows[i], y) }))
		b.Assign(load, stencil.Moved(load, sym.Const(1), change))
		b.Assign(total, stencil.Moved(total, sym.Const(1), y))
		left := slices.Clone(missing)
		for i, row := range rows {
			stencil.Scatter(left, change[i].Neg(), row)
		}
		b.Assign(missing, left)
		b.Set(size, stencil.MeanSquare(len(change), func(i int) sym.Expr { return change[i] }))
		inexact := sym.Less(stencil.MeanSquare(len(load), func(i int) sym.Expr { return load[i] }).Scale(solved*solved), size)
		b.Set(done, sym.Not(inexact.Mul(sym.Select(last, sym.Less(size, last.Scale(0.9)), sym.Const(1)))))
		b.Set(last, size)
	})
	return load, total
}

// joints returns the variables of the reactions that are in use, and their values for a load μ.
func (s *Sharing) joints(load []sym.Expr) (symbols, values []sym.Expr) {
	m := s.w.Equations.Mechanism
	forces, torques := make([]sym.Vec, len(m.Joints)), make([]sym.Vec, len(m.Joints))
	for i, r := range s.balance.Reactions {
		if m.Joints[r.Joint].Force != (sym.Vec{}) || m.Joints[r.Joint].Torque != (sym.Vec{}) {
			forces[r.Joint] = forces[r.Joint].Add(r.Force.Mul(load[i]))
			torques[r.Joint] = torques[r.Joint].Add(r.Torque.Mul(load[i].Mul(s.span)))
		}
	}
	for i, j := range m.Joints {
		sums := slices.Concat(forces[i][:], torques[i][:])
		for k, symbol := range slices.Concat(j.Force[:], j.Torque[:]) {
			if !symbol.IsZero() {
				symbols, values = append(symbols, symbol), append(values, sums[k])
			}
		}
	}
	return symbols, values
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
