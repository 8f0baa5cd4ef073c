package mbs_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/coords"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/internal/testkit"
	"mbs/linalg"
)

func referenceCase(t *testing.T, name string) testkit.Case {
	for _, c := range testkit.Cases(t) {
		if c.Name == name {
			return c
		}
	}
	t.Fatalf("no case %q", name)
	return testkit.Case{}
}

// firstError returns the largest error of a case's first output.
func firstError(t *testing.T, c testkit.Case, options mbs.Options, step float64) (worst float64) {
	options.Step = step
	for i, row := range follow(t, load(t, c.Model, options), c) {
		worst = max(worst, math.Abs(row[1]-c.Rows[i][1]))
	}
	return worst
}

func TestHalvingTheStepShowsTheOrder(t *testing.T) {
	for name, step := range map[string]float64{
		"pendulum": 2e-3, "double-four-bar": 1e-3, "andrews": 4e-6, "sleigh": 2e-3, "motor-pendulum": 2e-3, "rolling-disc": 1e-3,
	} {
		c := referenceCase(t, name)
		for _, variant := range singleOptions[:4] {
			ratio := firstError(t, c, variant.options, step) / firstError(t, c, variant.options, step/2)
			require.InDelta(t, 4, ratio, 0.6, "%s, %s", name, variant.name)
		}
	}
	for _, name := range []string{"pendulum", "motor-pendulum"} {
		c, rk4 := referenceCase(t, name), mbs.Options{Integrator: integrator.RungeKutta4{}}
		require.Greater(t, firstError(t, c, rk4, 2.5e-3)/firstError(t, c, rk4, 1.25e-3), 12.0, name)
	}
}

func TestEveryCombinationOfOptions(t *testing.T) {
	type method struct {
		formulation formulation.Formulation
		integrator  integrator.Integrator
	}
	alpha := integrator.GeneralizedAlpha{Rho: integrator.DefaultRho}
	for _, name := range []string{"motor-pendulum", "pin-reactions", "sleigh"} {
		c := referenceCase(t, name)
		for _, coordinates := range []coords.Coordinates{coords.Natural{}, coords.Mixed{}} {
			for _, m := range []method{
				{formulation.Index3{}, integrator.Trapezoidal{}}, {formulation.Index3{}, alpha},
				{formulation.Index1{}, integrator.Trapezoidal{}}, {formulation.Index1{}, alpha},
				{formulation.Index1{}, integrator.RungeKutta4{}},
			} {
				for _, solver := range []linalg.Solver{linalg.Unrolled{}, linalg.Dense{}, linalg.Sparse{}} {
					for _, engine := range []mbs.Engine{mbs.Auto, mbs.Portable} {
						options := mbs.Options{Coordinates: coordinates, Formulation: m.formulation, Integrator: m.integrator, Solver: solver, Engine: engine}
						require.LessOrEqual(t, c.Compare(t, follow(t, load(t, c.Model, options), c)), 1.0, "%#v", options)
					}
				}
			}
		}
	}
}

func TestTuningKeepsTheAnswer(t *testing.T) {
	c := referenceCase(t, "motor-pendulum")
	stats := func(options mbs.Options) mbs.Stats {
		sim := load(t, c.Model, options)
		c.Compare(t, follow(t, sim, c))
		return sim.Stats()
	}
	capped := stats(mbs.Options{MaxIterations: 1})
	require.Equal(t, capped.Steps, capped.Iterations)
	require.Positive(t, capped.Capped)
	require.Greater(t, stats(mbs.Options{Tolerance: 1e-14}).Iterations, stats(mbs.Options{Tolerance: 1e-5}).Iterations)
	stats(mbs.Options{Penalty: 1e8})
	stats(mbs.Options{Formulation: formulation.Index3{SkipAccelerationProjection: true}})
	stats(mbs.Options{Formulation: formulation.Index1{SkipPositionProjection: true}})

	drifting := mbs.Options{Formulation: formulation.Index1{SkipPositionProjection: true, SkipVelocityProjection: true}}
	require.Greater(t, firstError(t, c, drifting, 5e-4), 5*firstError(t, c, mbs.Options{Formulation: formulation.Index1{}}, 5e-4))
}

func TestBadOptionsAreRefused(t *testing.T) {
	m := parse(t, rod)
	for want, options := range map[string]mbs.Options{
		"the step is -1":         {Step: -1},
		"the step is NaN":        {Step: math.NaN()},
		"the tolerance":          {Tolerance: -1},
		"the penalty":            {Penalty: math.Inf(1)},
		"cap on iterations":      {MaxIterations: -1},
		"unknown engine":         {Engine: 7},
		"rho is 2":               {Integrator: integrator.GeneralizedAlpha{Rho: 2}},
		"an implicit integrator": {Integrator: integrator.RungeKutta4{}, Formulation: formulation.Index3{}},
		`no joint "knee"`:        {Coordinates: coords.Mixed{Joints: []string{"knee"}}},
	} {
		_, err := mbs.New(m, options)
		require.ErrorContains(t, err, want)
	}
}
