package filter

import (
	"slices"

	"mbs/internal/compile"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/sym"
)

// CentreWeight is that of the central sigma point in a covariance, for α = 1, β = 2
// and κ = 0. The others have 1/2n, so none is negative.
const CentreWeight = 2

func (w *writer) writePredict() {
	w.entry(Predict, func() {
		next := w.predicted(compile.Motion)
		w.Writer.WhenFine(func() { w.b.Assign(w.covariance.all(), next.all()) })
	})
}

// predicted returns F P Fᵀ + Q. It also prepares expressions of a level.
func (w *writer) predicted(level compile.Level) factors {
	n, s := len(w.values), &w.Writer.State
	h, j := sym.Select(s.Interval, s.Interval, s.StepSize), w.jacobian(level)
	var sum mixture
	if port := w.port(Transition, n*n); w.Type == Unscented {
		spread := w.port(Spread, (2*n+1)*n)
		for k := range 2 * n {
			sum.add(sym.Const(0.5/float64(n)), spread[k*n:][:n])
		}
		sum.add(sym.Const(CentreWeight), spread[2*n*n:])
	} else {
		f := stencil.Hold(w.b, "transition", slices.Concat(transition(j, h)...))
		w.b.Assign(port, f)
		for k, d := range w.covariance.diagonal {
			column := w.covariance.column(k)
			sum.add(d, stencil.Each(n, func(i int) sym.Expr { return dot(f[i*n:][:n], column) }))
		}
	}
	w.addNoise(&sum, j, h)
	next := stencil.Hold(w.b, "covariance", sum.factor(n).all())
	w.FailUnless(penalty.Finite(next), compile.NotFinite)
	return factors{next[:len(next)-n], next[len(next)-n:]}
}

// jacobian returns, by rows, the derivatives of the errors' rates by the errors.
// The plain filters leave out how the accelerations depend on positions and speeds.
func (w *writer) jacobian(also compile.Level) [][]sym.Expr {
	n, z, speeds := len(w.values), len(w.Positions), len(w.Speeds)
	j := make([][]sym.Expr, n)
	for i := range j {
		j[i] = make([]sym.Expr, n)
	}
	plain := w.Type == Plain || w.Type == Discrete
	level, wanted := compile.Dynamics, len(w.Rates)
	if w.Type == Unscented || plain && w.moving == z+speeds {
		level, wanted = compile.Motion, z
	}
	var rows []int
	for i, rate := range w.Rates[:wanted] {
		if k := slices.Index(w.Speeds, rate); k >= 0 && i < z {
			j[i][z+k] = one
		} else {
			rows = append(rows, i)
		}
	}
	if level == compile.Dynamics && also == compile.Motion {
		// The step has just left accelerations and multipliers that serve for slopes.
		w.Factor()
		w.Trust()
	} else {
		w.prepare(max(level, also))
	}
	w.Check()
	if len(rows) > 0 {
		for k, row := range w.slopes(level, stencil.Each(len(rows), func(k int) sym.Expr { return w.Rates[rows[k]] })) {
			j[rows[k]] = row
		}
	}
	if plain {
		for _, row := range j[z : z+speeds] {
			clear(row[:z+speeds])
		}
	}
	return j
}

// addNoise adds Q. Each quantity makes a random walk, and positions follow that of
// the speeds: for one coordinate, Q = drift² [h³/3, h²/2; h²/2, h].
func (w *writer) addNoise(sum *mixture, j [][]sym.Expr, h sym.Expr) {
	n := len(w.values)
	for k, q := range w.Quantities {
		variance, carried := h.Scale(q.Drift*q.Drift), make([]sym.Expr, n)
		if q.Kind == Speed {
			for i := range w.Positions {
				carried[i] = j[i][k].Mul(h)
			}
			sum.add(variance.Scale(1.0/12), carried)
		}
		sum.add(variance, stencil.Moved(unit(n, k), sym.Const(0.5), carried))
	}
}
