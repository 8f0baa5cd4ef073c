// Package record runs a simulation row by row: it says when rows fall, steps
// from one to the next, and writes them as CSV.
package record

import (
	"fmt"
	"math"

	"mbs/internal/core"
)

const (
	// MostSteps bounds a run, at several days of the quickest steps.
	MostSteps = 1e12
	// rounding is the relative error up to which one interval still divides another.
	rounding = 1e-9
)

// Plan says when the rows of a result fall: row k is at [Plan.Time](k), after k·Stride steps.
type Plan struct {
	// Step is in s, and divides the interval between rows.
	Step float64
	// Shortened says that Step is less than was asked for, by more than rounding.
	Shortened bool
	Stride    int64
	// Rows includes the one at t = 0.
	Rows int64
	// The interval between rows is Numerator/Denominator seconds. Both are whole
	// where that is possible, so that row 3 of 0.1 s is at 0.3 s and no rounding shows.
	Numerator, Denominator float64
}

// NewPlan plans a row at t = 0 and one every sample seconds up to duration, in the
// longest equal steps that do not exceed step. A sample of zero means every step.
func NewPlan(duration, step, sample float64) (Plan, error) {
	if err := core.CheckStep(step); err != nil {
		return Plan{}, err
	}
	if sample == 0 {
		sample = step
	}
	switch {
	case !(duration >= 0) || math.IsInf(duration, 0):
		return Plan{}, fmt.Errorf("the duration is %g s; it must be finite, and not negative", duration)
	case core.CheckStep(min(sample, step)) != nil || math.IsInf(sample, 0):
		return Plan{}, fmt.Errorf("the sample is %g s; it must be finite, and no less than the shortest step", sample)
	}
	stride := math.Ceil(snap(sample / step))
	intervals := math.Floor(snap(duration / sample))
	if steps := stride * max(intervals, 1); steps > MostSteps {
		return Plan{}, fmt.Errorf("%g s in steps of %g s are %.3g steps, over the limit of %g; shorten the run or lengthen the step",
			max(duration, sample), min(step, sample), steps, MostSteps)
	}
	p := Plan{Step: step, Stride: int64(stride), Rows: int64(intervals) + 1}
	p.Numerator, p.Denominator = fraction(sample)
	if exact := p.Numerator / (p.Denominator * stride); math.Abs(exact-step) > 1e-15*step {
		p.Step, p.Shortened = exact, stride != snap(sample/step)
	}
	return p, nil
}

// snap returns the whole number that x misses by rounding alone, or else x.
func snap(x float64) float64 {
	if whole := math.Round(x); math.Abs(x-whole) <= min(rounding*whole, 1e-3) {
		return whole
	}
	return x
}

// fraction returns whole numbers whose quotient is x, if it is a short decimal
// or a reciprocal, and else x and 1.
func fraction(x float64) (numerator, denominator float64) {
	for denominator = 1; denominator <= 1e22 && x*denominator < 1e12; denominator *= 10 {
		if numerator = math.Round(x * denominator); numerator/denominator == x {
			return numerator, denominator
		}
	}
	if denominator = math.Round(1 / x); 1/denominator == x {
		return 1, denominator
	}
	return x, 1
}

// Time returns the time of a row in s.
func (p Plan) Time(row int64) float64 { return float64(row) * p.Numerator / p.Denominator }

// Steps returns the number of steps from the first row to the last.
func (p Plan) Steps() int64 { return (p.Rows - 1) * p.Stride }
