// Package penalty holds the parts of the augmented Lagrangian method that steps,
// projections and assembly share: the weights w, and matrices M + Jᵀ w J.
//
// Weights are masses. They do not depend on the step h; the papers' penalty is
// α = w/(βh²).
package penalty

import (
	"cmp"
	"math"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/sym"
)

// Weights gives the weights of the constraints of some equations.
type Weights struct {
	Precision Precision
	// Contrast is the usual weight over the mass of an average body.
	Contrast float64

	usual, least sym.Expr
	// masses is the diagonal of M, in kg.
	masses []sym.Expr
}

// NewWeights scales ratio by the total mass, and past 100 bodies by their number:
// n bodies in a row can yield with 1/n² of one constraint's stiffness. More would
// make singular poses harder to cross.
// A ratio of 0 means the default.
func NewWeights(e *coords.Equations, ratio float64, single bool) Weights {
	precision := PrecisionOf(single)
	ratio = cmp.Or(ratio, precision.Ratio)
	growth := max(float64(e.Bodies)/100, 1)
	mass := sym.Select(e.TotalMass, e.TotalMass, sym.Const(1))
	w := Weights{
		Precision: precision, Contrast: ratio * growth * float64(e.Bodies),
		usual:  mass.Scale(ratio * growth),
		least:  mass.Scale(min(precision.LeastRatio, ratio)),
		masses: make([]sym.Expr, len(e.Position)),
	}
	for _, m := range e.Mass {
		if m.Row == m.Col {
			w.masses[m.Row] = sym.Abs(m.Value).Scale(math.Pow(e.Variables[m.Row].Lever, -2))
		}
	}
	return w
}

// Usual returns the weight in kg of a constraint beside no very light body.
func (w Weights) Usual() sym.Expr { return w.usual }

// Of returns a constraint's weight in kg, for its residual as a displacement.
func (w Weights) Of(c coords.Constraint) sym.Expr {
	weight := w.usual
	for _, t := range c.Row {
		if mass := w.masses[t.Index]; !mass.IsZero() {
			weight = sym.Min(weight, sym.Select(mass, mass.Scale(w.Precision.WidestRatio), w.usual))
		}
	}
	return sym.Max(weight, w.least)
}

// Relative returns the mean square of a change x of the coordinates, each as a
// share of its size.
func Relative(e *coords.Equations, x []sym.Expr) sym.Expr {
	return stencil.MeanSquare(len(e.Variables), func(i int) sym.Expr { return x[i].Scale(1 / e.Variables[i].Size) })
}

// Finite returns 1 if no value is NaN or so large that its square overflows a float32, else 0.
func Finite(lists ...[]sym.Expr) sym.Expr {
	var sum sym.Expr
	for _, x := range lists {
		sum = sum.Add(stencil.MeanSquare(len(x), func(i int) sym.Expr { return x[i] }))
	}
	return sym.LessEqual(sum, sym.Const(1e38))
}
