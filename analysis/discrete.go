package analysis

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"mbs"
	"mbs/internal/core"
)

// Transition is a linear model over an interval in which the inputs hold:
//
//	s(t + h) = A s(t) + B u + E p.
type Transition struct {
	States, Inputs, Parameters []string
	// Interval is h, in s.
	Interval float64
	A, B, E  *mat.Dense
}

// Discretize solves the linear model over h seconds, by the matrix exponential.
// This is the plant that a digital controller sees.
func (l *Linear) Discretize(h float64) (*Transition, error) {
	if err := core.CheckStep(h); err != nil {
		return nil, err
	}
	size := len(l.States) + len(l.Inputs) + len(l.Parameters)
	var whole mat.Dense
	if size > 0 {
		whole.Exp(build(size, size, func(i, j int) float64 {
			if i >= len(l.States) {
				return 0
			}
			return h * l.slope(i, j)
		}))
	}
	return l.transition(h, &whole)
}

// StepTransition returns the sensitivity of the simulator's next step, which it
// takes on a copy. With A₀ and A₁ at the two ends, that is the exact derivative of
// the trapezoidal rule in the independent coordinates:
//
//	(1 - ½h A₁)⁻¹ (1 + ½h A₀).
//
// The simulator's own step, under any method, agrees with it to order h³.
func StepTransition(sim *mbs.Simulator, options LinearOptions) (*Transition, error) {
	choice, err := choose(sim, options.Coordinates)
	if err != nil {
		return nil, err
	}
	options.Outputs = []string{}
	before, err := linearize(sim, choice, options)
	if err != nil {
		return nil, err
	}
	next := sim.Clone()
	if err := next.Step(); err != nil {
		return nil, err
	}
	after, err := linearize(next, choice, options)
	if err != nil {
		return nil, err
	}
	h, n := sim.StepSize(), len(before.States)
	var whole mat.Dense
	if n > 0 {
		left := build(n, n, func(i, j int) float64 { return identity(i, j) - h/2*after.slope(i, j) })
		right := build(n, n+len(before.Inputs)+len(before.Parameters), func(i, j int) float64 {
			if j < n {
				return identity(i, j) + h/2*before.slope(i, j)
			}
			return h / 2 * (before.slope(i, j) + after.slope(i, j))
		})
		if !solve(&whole, left, right) {
			return nil, errors.New("the step is too long for the fastest growing mode; shorten it")
		}
	}
	return before.transition(h, &whole)
}

// slope returns an element of (A B E).
func (l *Linear) slope(i, j int) float64 {
	switch n, u := len(l.States), len(l.Inputs); {
	case j < n:
		return l.A.At(i, j)
	case j < n+u:
		return l.B.At(i, j-n)
	default:
		return l.E.At(i, j-n-u)
	}
}

// transition splits a matrix whose first rows are (A B E).
func (l *Linear) transition(h float64, whole *mat.Dense) (*Transition, error) {
	if !core.AllFinite(whole.RawMatrix().Data) {
		return nil, fmt.Errorf("the motion grows beyond all bounds within %g s; take a shorter interval", h)
	}
	n, u := len(l.States), len(l.Inputs)
	block := func(col, cols int) *mat.Dense {
		return build(n, cols, func(i, j int) float64 { return whole.At(i, col+j) })
	}
	return &Transition{l.States, l.Inputs, l.Parameters, h, block(0, n), block(n, u), block(n+u, len(l.Parameters))}, nil
}

func identity(i, j int) float64 {
	if i == j {
		return 1
	}
	return 0
}

// solve sets x to a⁻¹b, and reports whether it could. Mixed units make the
// condition number meaningless, so only a singular a counts as a failure.
func solve(x, a, b *mat.Dense) bool {
	var condition mat.Condition
	if err := x.Solve(a, b); err != nil && !(errors.As(err, &condition) && core.Finite(float64(condition))) {
		return false
	}
	return core.AllFinite(x.RawMatrix().Data)
}
