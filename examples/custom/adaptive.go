package main

import (
	"fmt"
	"math"

	"mbs"
)

// The embedded Runge-Kutta pair of Bogacki and Shampine, of orders 3 and 2. Its
// last stage is taken at the result, and errorWeights give that less the other result.
var (
	nodes        = [4]float64{0, 1. / 2, 3. / 4, 1}
	weights      = [4][]float64{{}, {1. / 2}, {0, 3. / 4}, {2. / 9, 1. / 3, 4. / 9}}
	errorWeights = [4]float64{-5. / 72, 1. / 12, 1. / 9, -1. / 8}
)

// adaptive advances a simulator with steps of its own choosing. Its vectors hold
// the n positions and then the velocities.
type adaptive struct {
	sim       *mbs.Simulator
	equations *mbs.Evaluator
	// tolerance bounds the error of one step, and h is the next step in s.
	tolerance, h float64
	n            int
	y, trial     []float64
	slopes       [4][]float64
}

func newAdaptive(sim *mbs.Simulator, tolerance float64) (*adaptive, error) {
	equations, err := sim.System().NewEvaluator()
	if err != nil {
		return nil, err
	}
	positions, velocities, _ := equations.Sizes()
	vector := func() []float64 { return make([]float64, positions+velocities) }
	return &adaptive{
		sim: sim, equations: equations, tolerance: tolerance, h: sim.StepSize(), n: positions,
		y: vector(), trial: vector(), slopes: [4][]float64{vector(), vector(), vector(), vector()},
	}, nil
}

// stepTo takes the simulator's state, advances it to a time, and hands it back.
func (r *adaptive) stepTo(end float64) error {
	if err := r.equations.Load(r.sim); err != nil {
		return err
	}
	t, err := r.equations.Point(r.y[:r.n], r.y[r.n:])
	if err != nil {
		return err
	}
	for t < end {
		next := min(t+r.h, end)
		if next == t {
			return fmt.Errorf("at t = %g s no step meets the tolerance", t)
		}
		miss, err := r.try(t, next-t)
		if err != nil {
			return err
		}
		r.h = (next - t) * min(max(0.9/math.Cbrt(miss), 0.2), 5)
		if miss <= 1 {
			if err := r.accept(next); err != nil {
				return err
			}
			t = next
		}
	}
	return r.equations.Store(r.sim)
}

// try leaves the result of a step in trial, and returns its error over the tolerance.
func (r *adaptive) try(t, h float64) (miss float64, err error) {
	for i, slope := range r.slopes {
		copy(r.trial, r.y)
		for j, weight := range weights[i] {
			for k := range r.trial {
				r.trial[k] += h * weight * r.slopes[j][k]
			}
		}
		q, v := r.trial[:r.n], r.trial[r.n:]
		copy(slope[:r.n], v)
		if err := r.equations.Accelerations(slope[r.n:], nil, t+nodes[i]*h, q, v); err != nil {
			return 0, err
		}
	}
	for k, y := range r.trial {
		difference := 0.0
		for j, weight := range errorWeights {
			difference += h * weight * r.slopes[j][k]
		}
		miss = max(miss, math.Abs(difference)/(r.tolerance*(1+math.Abs(y))))
	}
	return miss, nil
}

// accept puts the trial back on the constraints, and makes it the state.
func (r *adaptive) accept(t float64) error {
	copy(r.y, r.trial)
	q, v := r.y[:r.n], r.y[r.n:]
	if err := r.equations.ProjectPositions(t, q); err != nil {
		return err
	}
	if err := r.equations.ProjectVelocities(t, q, v); err != nil {
		return err
	}
	return r.equations.Accept(t, q, v)
}
