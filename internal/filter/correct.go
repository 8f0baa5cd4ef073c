package filter

import (
	"math"
	"slices"

	"mbs/internal/compile"
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/sym"
)

// shortMove is the largest correction, as a share of a body's size, that is made
// in one move. It leaves gaps of its square, which the next step closes.
const shortMove = 0.01

// mostFused is the number of quantities up to which the entry Update is worth its code.
const mostFused = 16

// observation is the sensors' model ŷ + H δ, with the variances of the readings.
type observation struct {
	expected, variances []sym.Expr
	slopes              [][]sym.Expr
}

func (w *writer) writeCorrect(library bool) {
	b, n := w.b, len(w.values)
	correction := w.port(Correction, n)
	parameters := slices.ContainsFunc(w.Quantities, func(q Quantity) bool { return q.Kind == Parameter })
	// An unknown input may guide a constraint, and so call for a long move.
	short := w.Type != Discrete && w.Type != Unscented &&
		!slices.ContainsFunc(w.Quantities, func(q Quantity) bool { return q.Kind == Input })
	var expected []sym.Expr
	if w.Type == Unscented {
		expected = w.port(Expected, len(w.sensors))
		w.entry(Sense, func() {
			w.prepare(w.level)
			b.Assign(expected, w.sensors)
		})
	}
	correct := func(before factors) {
		values, sizes := stencil.Hold(b, "value", w.values), stencil.Hold(b, "size", w.Sizes())
		fault, next := w.weigh(before, w.observation(expected))
		b.Assign(correction, fault)
		change := w.change(fault)
		for i, q := range w.Quantities {
			b.Set(w.target[i], bounded(values[i].Add(change[i]), q))
		}
		w.FailUnless(penalty.Finite(fault, next.all()), compile.NotFinite)
		if !parameters {
			w.Writer.WhenFine(func() {
				w.settle(func() {
					if short {
						w.shift(values, sizes)
					} else {
						b.Invoke(w.put)
					}
				})
			})
		}
		w.Writer.WhenFine(func() { b.Assign(w.covariance.all(), next.all()) })
	}
	w.entry(Correct, func() {
		if w.Type != Unscented {
			w.prepare(w.level)
		}
		correct(w.covariance)
	})
	if library && w.Type != Unscented && n <= mostFused {
		w.entry(Update, func() { correct(w.predicted(w.level)) })
	}
	if parameters || library {
		w.entry(Settle, func() {
			w.Writer.CheckParameters()
			w.Writer.WhenFine(func() { w.settle(func() { b.Invoke(w.put) }) })
		})
	}
}

func bounded(value sym.Expr, q Quantity) sym.Expr {
	if !math.IsInf(q.Min, 0) {
		value = sym.Max(value, sym.Const(q.Min))
	}
	if !math.IsInf(q.Max, 0) {
		value = sym.Min(value, sym.Const(q.Max))
	}
	return value
}

// observation linearises the sensors, or for the unscented filter takes the host's regression.
func (w *writer) observation(expected []sym.Expr) (o observation) {
	n, count := len(w.values), len(w.sensors)
	o.variances = stencil.Each(count, func(i int) sym.Expr { return sym.Const(w.Sensors[i].Noise).Square() })
	if w.Type == Unscented {
		o.expected, o.variances = expected, stencil.Moved(o.variances, one, w.port(Scatter, count))
		o.slopes = slices.Collect(slices.Chunk(w.port(Regression, count*n), n))
		return o
	}
	o.expected, o.slopes = stencil.Hold(w.b, "expected", w.sensors), w.slopes(w.level, w.sensors)
	return o
}

// weigh takes in the readings one by one, and returns the error that they show, with its covariance.
func (w *writer) weigh(before factors, o observation) (fault []sym.Expr, p factors) {
	b, g, n, count := w.b, w.b.Graph(), len(w.values), len(w.sensors)
	readings, innovations, used := w.port(Readings, count), w.port(Innovations, count), w.port(Used, count)
	fault, p = g.Variables("error", n), factors{g.Variables("next_upper", len(w.covariance.upper)), g.Variables("next_diagonal", n)}
	b.Assign(slices.Concat(fault, p.all()), slices.Concat(make([]sym.Expr, n), before.all()))
	for i, s := range w.Sensors {
		miss := readings[i].Sub(o.expected[i]).Sub(dot(o.slopes[i], fault))
		if s.Wrap > 0 {
			miss = miss.Sub(sym.Floor(miss.Scale(1 / s.Wrap).Add(sym.Const(0.5))).Scale(s.Wrap))
		}
		_, _, variance := p.project(o.slopes[i])
		present := sym.LessEqual(sym.Abs(readings[i]), sym.Const(1e38))
		b.Set(innovations[i], sym.Select(present, miss.Div(sym.Sqrt(variance.Add(o.variances[i]))), sym.Expr{}))
		if w.gate > 0 {
			present = present.Mul(sym.Not(sym.Less(sym.Const(w.gate), sym.Abs(innovations[i]))))
		}
		b.Set(used[i], present)
		b.When(used[i], func() {
			next, gain := p.observe(o.slopes[i], o.variances[i])
			b.Assign(slices.Concat(fault, p.all()), slices.Concat(stencil.Moved(fault, miss, gain), next.all()))
		})
	}
	return fault, p
}

// settle makes the target the state. move must put the mechanism at the point, and factor there.
func (w *writer) settle(move func()) {
	b, s := w.b, &w.Writer.State
	var kept, values []sym.Expr
	for i, q := range w.Quantities {
		if q.Kind == Input || q.Kind == Force {
			b.Set(w.values[i], w.target[i])
			kept, values = append(kept, s.Inputs[q.Index].Value), append(values, w.target[i])
		}
	}
	b.Assign(w.point, w.target[:len(w.point)])
	move()
	w.Accelerate()
	w.Writer.WhenFine(func() {
		w.Store()
		b.Assign(slices.Concat(kept, w.biases), slices.Concat(values, w.target[w.moving:]))
	})
}

// shift is like the routine put, but makes a short move from the present values at
// once, by the last factorization.
func (w *writer) shift(values, sizes []sym.Expr) {
	b, e, goal := w.b, w.Writer.Equations, w.Along(w.point)
	move, near := stencil.Moved(goal.Positions, one.Neg(), w.Along(values).Positions), b.Graph().Variable("near")
	b.Set(near, sym.LessEqual(stencil.Largest(stencil.Each(len(move), func(i int) sym.Expr {
		return sym.Abs(move[i]).Sub(sizes[i].Scale(shortMove))
	})), sym.Expr{}))
	b.When(near, func() {
		w.Shift(move)
		w.Factor()
		b.Assign(e.Velocity[len(e.Position):], goal.States)
		w.Drive(goal.Speeds)
	})
	b.When(sym.Not(near), func() { b.Invoke(w.put) })
}
