package integrator

import (
	"fmt"
	"math"
)

// Trapezoidal is the implicit trapezoidal rule: second order, stable at any
// step, and free of numerical damping.
type Trapezoidal struct{}

// Name returns "trapezoidal".
func (Trapezoidal) Name() string { return "trapezoidal" }

// Tableau returns Newmark's rule with β = 1/4 and γ = 1/2.
func (Trapezoidal) Tableau() (Tableau, error) {
	return Tableau{Stages: []Stage{{1, []float64{0.25, 0, 0.25}, []float64{0.5, 0, 0.5}}}}, nil
}

// GeneralizedAlpha is the rule of Chung and Hulbert in the form of Arnold and
// Brüls, whose accelerations and multipliers belong to the end of the step. It is
// of second order, and damps motion that is too fast for the step.
type GeneralizedAlpha struct {
	// Rho is ρ∞, the share of such motion that survives a step: from 0, which
	// removes it at once, to 1, which keeps it all. [DefaultRho] suits most models.
	Rho float64
}

// DefaultRho is the ρ∞ that a model file or the command gets if it names none.
const DefaultRho = 0.8

// Name returns "genalpha".
func (GeneralizedAlpha) Name() string { return "genalpha" }

// Tableau returns the weights of
//
//	(1 - αm) ā₁ + αm ā₀ = (1 - αf) a₁ + αf a₀
//	q₁ = q₀ + h v₀ + h² ((½ - β) ā₀ + β ā₁)
//	v₁ = v₀ + h ((1 - γ) ā₀ + γ ā₁)
func (g GeneralizedAlpha) Tableau() (Tableau, error) {
	if !(g.Rho >= 0 && g.Rho <= 1) {
		return Tableau{}, fmt.Errorf("rho is %g; it must lie between 0 and 1", g.Rho)
	}
	alphaM, alphaF := (2*g.Rho-1)/(g.Rho+1), g.Rho/(g.Rho+1)
	gamma := 0.5 + alphaF - alphaM
	beta := (gamma + 0.5) * (gamma + 0.5) / 4
	next := []float64{alphaF / (1 - alphaM), -alphaM / (1 - alphaM), (1 - alphaF) / (1 - alphaM)}
	blend := func(old, fresh float64) []float64 {
		return []float64{fresh * next[0], old + fresh*next[1], fresh * next[2]}
	}
	return Tableau{Stages: []Stage{{1, blend(0.5-beta, beta), blend(1-gamma, gamma)}}, Memory: next}, nil
}

// TRBDF2 takes a trapezoidal stage and then one of the backward difference formula
// (Bank and others, 1985). It is of second order, with half the trapezoidal rule's error
// for twice its work, and what is far too fast for the step dies out within it.
// It is the default for a model whose components have states.
type TRBDF2 struct{}

// Name returns "trbdf2".
func (TRBDF2) Name() string { return "trbdf2" }

// Tableau returns the rule with the velocities of its stages eliminated.
func (TRBDF2) Tableau() (Tableau, error) {
	const d, w = 1 - math.Sqrt2/2, math.Sqrt2 / 4
	return Tableau{Stages: []Stage{
		{2 * d, []float64{d * d, 0, d * d}, []float64{d, 0, d}},
		{1, []float64{2 * w * d, 0, 2 * w * d, d * d}, []float64{w, 0, w, d}},
	}}, nil
}

// RungeKutta4 is the classical explicit rule of fourth order, for many digits
// of a model that is not stiff. It needs the index-1 formulation.
type RungeKutta4 struct{}

// Name returns "rk4".
func (RungeKutta4) Name() string { return "rk4" }

// Tableau returns the rule with the velocities of its stages eliminated. The
// last stage gives the acceleration that the next step starts from.
func (RungeKutta4) Tableau() (Tableau, error) {
	return Tableau{Stages: []Stage{
		{0.5, nil, []float64{0.5}},
		{0.5, []float64{0.25}, []float64{0, 0, 0.5}},
		{1, []float64{0, 0, 0.5}, []float64{0, 0, 0, 1}},
		{1, []float64{1. / 6, 0, 1. / 6, 1. / 6}, []float64{1. / 6, 0, 1. / 3, 1. / 3, 1. / 6}},
	}}, nil
}
