package main

import (
	"math"

	"gonum.org/v1/gonum/optimize"

	"mbs"
)

// cost weighs 1 mrad of error like 1 A of current. Without the current, the best
// gains would follow every shake of the airframe and cook the motors.
func (s score) cost() float64 { return math.Hypot(s.tracking/1e-3, s.current) }

// tune seeks the gains of least cost by Nelder and Mead's method. It moves the logarithms of
// kp and ki, but the root of kd: a logarithm would find a false plateau as kd goes to zero.
func tune(system *mbs.System, first gains) (best gains, flights int, err error) {
	scaled := func(x []float64) gains {
		return gains{first.P * math.Exp(x[0]), first.I * math.Exp(x[1]), first.D * (1 + x[2]) * (1 + x[2])}
	}
	problem := optimize.Problem{Func: func(x []float64) float64 {
		s, err := judge(system, scaled(x))
		if err != nil {
			return math.Inf(1) // gains that crash the flight
		}
		return math.Log(s.cost())
	}}
	settings := &optimize.Settings{FuncEvaluations: 200, Converger: &optimize.FunctionConverge{Absolute: 0.005, Iterations: 15}}
	result, err := optimize.Minimize(problem, make([]float64, 3), settings, &optimize.NelderMead{SimplexSize: 1.5})
	if err != nil {
		return gains{}, 0, err
	}
	return scaled(result.X), result.FuncEvaluations, nil
}
