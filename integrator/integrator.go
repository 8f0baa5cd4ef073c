// Package integrator describes rules for advancing in time, as tables of weights.
//
// A rule gives the positions q and velocities v of each stage as affine
// functions of that stage's unknown acceleration. First-order states follow the
// rule for velocities, with their rates for accelerations. The formulation
// solves each stage, so neither knows the other.
package integrator

import (
	"errors"
	"fmt"
	"math"
)

// Integrator is a one-step rule. Any package can implement it.
type Integrator interface {
	Name() string
	Tableau() (Tableau, error)
}

// Tableau holds the weights of a rule. Each list of weights applies to the
// accelerations
//
//	k = (a₀, ā₀, a₁, a₂, ...)
//
// where a₀ is the acceleration at the start of the step, ā₀ the rule's memory,
// and aᵢ the acceleration of stage i. Weights left out are zero.
type Tableau struct {
	// Stages are solved in order. The last is the result of the step.
	Stages []Stage
	// Memory gives the next step's ā₀ = Σ Memory[j]·k[j], or is nil for a rule
	// without memory. A run starts with ā₀ = a₀.
	Memory []float64
}

// Stage is one evaluation of the equations of motion, in a step h from t₀:
//
//	t = t₀ + Time·h
//	q = q₀ + Time·h·v₀ + h² Σ Position[j]·k[j]
//	v = v₀ + h Σ Velocity[j]·k[j]
//
// It is implicit if it gives weight to its own acceleration.
type Stage struct {
	Time               float64
	Position, Velocity []float64
}

// firstStage is the index in k of the first stage's acceleration.
const firstStage = 2

// Own returns the weights that stage i, counted from 0, gives to its own acceleration.
func (t Tableau) Own(i int) (position, velocity float64) {
	weight := func(weights []float64) float64 {
		if firstStage+i < len(weights) {
			return weights[firstStage+i]
		}
		return 0
	}
	return weight(t.Stages[i].Position), weight(t.Stages[i].Velocity)
}

// Validate reports whether the tableau is a consistent rule.
func (t Tableau) Validate() error {
	if len(t.Stages) == 0 || t.Stages[len(t.Stages)-1].Time != 1 {
		return errors.New("the last stage must have a Time of 1")
	}
	if len(t.Memory) > firstStage+len(t.Stages) || t.Memory != nil && !addsUpTo(t.Memory, 1) {
		return errors.New("the weights of the memory must add up to 1, with at most one for each acceleration")
	}
	for i, s := range t.Stages {
		if max(len(s.Position), len(s.Velocity)) > firstStage+i+1 {
			return fmt.Errorf("stage %d gives weight to a later stage", i+1)
		}
		if !addsUpTo(s.Velocity, s.Time) {
			return fmt.Errorf("the velocity weights of stage %d must add up to its Time", i+1)
		}
		if position, velocity := t.Own(i); !(position >= 0 && velocity >= 0) || position > 0 && velocity == 0 {
			return fmt.Errorf("stage %d must give its own acceleration positive weights, or none", i+1)
		}
	}
	return nil
}

func addsUpTo(weights []float64, total float64) bool {
	for _, w := range weights {
		total -= w
	}
	return math.Abs(total) < 1e-12
}
