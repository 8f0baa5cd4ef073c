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

const (
	// defaultRatio is the weight of a constraint over the mass it may have to hold.
	defaultRatio = 2e4
	// widestRatio bounds a weight over the lightest mass beside it, which must
	// not drown in the weight's rounding.
	widestRatio = 1e12
	// leastRatio bounds a weight over the whole mass, even so.
	leastRatio = 1e2
)

// Weights gives the weights of the constraints of some equations.
type Weights struct {
	usual, least sym.Expr
	// masses is the diagonal of M, in kg.
	masses []sym.Expr
}

// NewWeights scales ratio by the total mass, and past 100 bodies by their number:
// n bodies in a row can yield with 1/n² of one constraint's stiffness. More would
// make singular poses harder to cross.
// A ratio of 0 means the default.
func NewWeights(e *coords.Equations, ratio float64) Weights {
	ratio = cmp.Or(ratio, defaultRatio)
	mass := sym.Select(e.TotalMass, e.TotalMass, sym.Const(1))
	w := Weights{
		usual:  mass.Scale(ratio * growth(e)),
		least:  mass.Scale(min(leastRatio, ratio)),
		masses: make([]sym.Expr, len(e.Position)),
	}
	for _, m := range e.Mass {
		if m.Row == m.Col {
			w.masses[m.Row] = sym.Abs(m.Value).Scale(math.Pow(e.Variables[m.Row].Lever, -2))
		}
	}
	return w
}

func growth(e *coords.Equations) float64 { return max(float64(e.Bodies)/100, 1) }

// Contrast returns the usual weight over the mass of an average body.
func Contrast(e *coords.Equations, ratio float64) float64 {
	return cmp.Or(ratio, defaultRatio) * growth(e) * float64(e.Bodies)
}

// Usual returns the weight in kg of a constraint beside no very light body.
func (w Weights) Usual() sym.Expr { return w.usual }

// Of returns a constraint's weight in kg, for its residual as a displacement.
func (w Weights) Of(c coords.Constraint) sym.Expr {
	weight := w.usual
	for _, t := range c.Row {
		if mass := w.masses[t.Index]; !mass.IsZero() {
			weight = sym.Min(weight, sym.Select(mass, mass.Scale(widestRatio), w.usual))
		}
	}
	return sym.Max(weight, w.least)
}

// Relative returns the mean square of a change x of the coordinates, each as a
// share of its size.
func Relative(e *coords.Equations, x []sym.Expr) sym.Expr {
	return stencil.MeanSquare(len(e.Variables), func(i int) sym.Expr { return x[i].Scale(1 / e.Variables[i].Size) })
}

// Finite returns 1 if no value is NaN or so large that its square overflows, else 0.
func Finite(lists ...[]sym.Expr) sym.Expr {
	var sum sym.Expr
	for _, x := range lists {
		sum = sum.Add(stencil.MeanSquare(len(x), func(i int) sym.Expr { return x[i] }))
	}
	return sym.LessEqual(sum, sym.Const(math.MaxFloat64))
}
