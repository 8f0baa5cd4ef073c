package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"mbs"
)

// Recording is an experiment: samples of a mechanism's inputs and outputs.
type Recording struct {
	// Time is the model's, in s, and must not fall.
	Time []float64
	// Series holds a value for each time, or NaN if that sample is missing. One named
	// like an input is played, and one named like an output is compared with it.
	Series map[string][]float64
	// Held says that inputs keep each value until the next sample, as from a digital
	// controller. Otherwise they pass linearly from one to the next.
	Held bool
}

// FitOptions say what [Fit] adjusts.
type FitOptions struct {
	Parameters []string
	// Noise gives the standard deviations of outputs. Any other's is estimated from its residuals.
	Noise map[string]float64
}

// Fitted is the result of a fit.
type Fitted struct {
	Parameters []string
	// Deviations are the standard errors of the Values, if the model is right and
	// the noise is white. They are the roots of the diagonal of Covariance.
	Values, Deviations []float64
	Covariance         *mat.SymDense
	// Residuals holds the root mean square of what is left of each output that was compared.
	Residuals map[string]float64
	// Runs counts the simulations.
	Runs int
}

// Fit finds the parameters for which a run from the simulator's present state best
// matches a recording, by weighted least squares, and sets them. Their present values
// are the first guess. Before the first step, initial conditions follow the
// parameters, so those can be fitted too.
//
// The minimum is a local one. Fit tries both the whole recording and ever longer
// beginnings of it, which gets past the false minima of an oscillation that is out of
// phase. It fails if the recording does not determine the parameters.
func Fit(ctx context.Context, sim *mbs.Simulator, recording Recording, options FitOptions) (*Fitted, error) {
	x, err := newExperiment(ctx, sim, recording, options)
	if err != nil {
		return nil, err
	}
	whole := len(x.time)
	if _, err := x.residuals(x.guess, whole); err != nil {
		return nil, fmt.Errorf("with the first guess: %w", err)
	}
	staged := x.guess
	for _, count := range []int{whole / 16, whole / 8, whole / 4, whole / 2} {
		if count > 4*len(x.guess) {
			staged = x.minimize(staged, count)
		}
	}
	best := x.minimize(x.guess, whole)
	if staged = x.minimize(staged, whole); x.cost(staged, whole) < x.cost(best, whole) {
		best = staged
	}
	for range 2 {
		if _, err := x.reweigh(best); err != nil {
			return nil, err
		}
		best = x.minimize(best, whole)
	}
	fitted, err := x.report(best)
	if err != nil {
		return nil, err
	}
	values := map[string]float64{}
	for i, name := range fitted.Parameters {
		values[name] = best[i]
	}
	if err := sim.SetParameters(values); err != nil {
		return nil, err
	}
	return fitted, nil
}

func (x *experiment) cost(p []float64, count int) float64 {
	r, err := x.residuals(p, count)
	if err != nil {
		return math.Inf(1)
	}
	return floats.Dot(r, r) / 2
}

// minimize returns the best parameters that the method of Gauss and Newton finds for
// the first count samples. Its variables are shares of the parameters' sizes.
func (x *experiment) minimize(start []float64, count int) []float64 {
	n, units := len(start), x.sizes(start)
	parameters := func(v []float64) []float64 { return moved(start, 1, floats.MulTo(make([]float64, n), v, units)) }
	var (
		at       []float64
		gradient = mat.NewVecDense(n, nil)
		hessian  = mat.NewSymDense(n, nil)
	)
	differentiate := func(v []float64) {
		if slices.Equal(v, at) {
			return
		}
		at = slices.Clone(v)
		r, slopes, err := x.slopes(parameters(v), units, count)
		if gradient.Zero(); err != nil {
			return // a gradient of zero ends the search
		}
		gradient.MulVec(slopes.T(), mat.NewVecDense(len(r), r))
		hessian.SymOuterK(1, slopes.T())
		// The ridge keeps a step within about the parameters' sizes, and fades at the minimum.
		ridge := 1e-12*hessian.Trace() + 1e-300
		for step := (&mat.VecDense{}); ; ridge *= 4 {
			for i := range n {
				hessian.SetSym(i, i, hessian.At(i, i)+ridge)
			}
			if step.SolveVec(hessian, gradient) == nil && !(step.Norm(math.Inf(1)) > 0.5*(1+floats.Norm(v, math.Inf(1)))) || math.IsInf(ridge, 0) {
				return
			}
		}
	}
	// The search may end in an error at the rounding of the simulation, with its best point all the same.
	result, _ := optimize.Minimize(optimize.Problem{
		Func: func(v []float64) float64 { return x.cost(parameters(v), count) },
		Grad: func(dst, v []float64) { differentiate(v); copy(dst, gradient.RawVector().Data) },
		Hess: func(dst *mat.SymDense, v []float64) { differentiate(v); dst.CopySym(hessian) },
	}, make([]float64, n), &optimize.Settings{
		MajorIterations: 60, FuncEvaluations: 200, Converger: &optimize.FunctionConverge{Relative: 1e-7, Iterations: 2},
	}, &optimize.Newton{Linesearcher: &optimize.Backtracking{}, GradStopThreshold: math.SmallestNonzeroFloat64})
	if result == nil || math.IsInf(result.F, 0) {
		return start
	}
	return parameters(result.X)
}

// undetermined is the least singular value, of slopes with unit columns, that differences can tell from zero.
const undetermined = 1e-5

func (x *experiment) report(p []float64) (*Fitted, error) {
	left, err := x.reweigh(p)
	if err != nil {
		return nil, err
	}
	units := x.sizes(p)
	_, slopes, err := x.slopes(p, units, len(x.time))
	if err != nil {
		return nil, err
	}
	// A change by a parameter's whole size must stand out from the rounding of the outputs.
	for j, name := range x.parameters {
		if mat.Norm(slopes.ColView(j), 2) <= 1e-7*x.signal() {
			return nil, fmt.Errorf("parameter %q has no effect on the recorded outputs; leave it out, or record an output that it affects", name)
		}
	}
	floats.Div(units, normalizeColumns(slopes))
	var svd mat.SVD
	if !svd.Factorize(slopes, mat.SVDThinV) {
		return nil, errors.New("the errors of the parameters could not be found")
	}
	var v mat.Dense
	svd.VTo(&v)
	n, strengths := len(p), svd.Values(nil)
	if strengths[n-1] < undetermined {
		var names []string
		for j, name := range x.parameters {
			if math.Abs(v.At(j, n-1)) > 0.05 {
				names = append(names, name)
			}
		}
		return nil, fmt.Errorf("the recording cannot tell the parameters %q apart; leave one of them out", names)
	}
	f := &Fitted{Parameters: x.parameters, Values: p, Covariance: mat.NewSymDense(n, nil), Residuals: left, Runs: x.runs}
	f.Covariance.SymOuterK(1, build(n, n, func(i, k int) float64 { return units[i] * v.At(i, k) / strengths[k] }))
	for i := range n {
		f.Deviations = append(f.Deviations, math.Sqrt(f.Covariance.At(i, i)))
	}
	return f, nil
}
