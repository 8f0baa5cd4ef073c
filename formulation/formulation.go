// Package formulation writes a time step of
//
//	M q̈ + Jᵀλ = Q,   Φ = 0
//
// by the augmented Lagrangian method with projections. The rows of J may be
// dependent, and the step may pass through or land on a singular pose.
//
// A step has a bound on its work. One that fails leaves the state as it was.
package formulation

import (
	"slices"

	"mbs/coords"
	"mbs/integrator"
	"mbs/linalg"
	"mbs/program"
	"mbs/sym"
)

// Formulation writes the code of one step. Any package can implement it.
type Formulation interface {
	Name() string
	// Write must set the variables of the equations, Multiplier and Memory to
	// their values at the end of the step, and call Accept once.
	Write(s *Step) error
}

// Step is what a formulation works with.
type Step struct {
	Builder   *program.Builder
	Equations *coords.Equations
	Tableau   integrator.Tableau
	Solver    linalg.Solver
	// Size is the step h in s, a parameter of the program.
	Size sym.Expr

	// Tolerance, MaxIterations and Penalty are the user's, or 0 to leave them open.
	Tolerance     float64
	MaxIterations int
	Penalty       float64
	// Single says that the code will run in float32.
	Single bool

	// Before is the state at the start of the step, to be read only.
	Before State
	// Multiplier holds λ for each constraint, and Memory the integrator's ā.
	Multiplier, Memory []sym.Expr
	// Iterations counts those of this step. Capped is 1 if it ran out of them.
	Iterations, Capped sym.Expr

	// MoveTo sets the time and the inputs to a fraction of the way through the step.
	MoveTo func(fraction float64)
	// Projector serves stages that need no Newton iteration.
	Projector Projector
	// Accept ends the step. If sound is not zero, the code that finish writes is
	// run and the variables become the state; otherwise the step fails.
	Accept func(sound sym.Expr, finish func())
}

// State holds variables in the order of those of [coords.Equations].
type State struct {
	Position, Velocity, Acceleration []sym.Expr
	Memory, Multiplier               []sym.Expr
}

// Projector writes solutions with the matrix M + Jᵀ w J.
type Projector interface {
	// Factor takes J at the present positions.
	Factor()
	// ProjectPositions and ProjectVelocities meet the constraints with the least
	// change, weighted by mass.
	ProjectPositions()
	ProjectVelocities()
	// Accelerate makes the accelerations and the multipliers fit the forces.
	Accelerate(multipliers []sym.Expr)
}

// predict sets positions and velocities to those of stage i with its acceleration
// guessed, given the accelerations k that are known.
func (s *Step) predict(i int, k [][]sym.Expr, guess []sym.Expr) {
	e, stage, h := s.Equations, s.Tableau.Stages[i], s.Size
	k = append(k[:len(k):len(k)], guess)
	position, velocity := make([]sym.Expr, len(e.Position)), make([]sym.Expr, len(e.Velocity))
	for j := range position {
		position[j] = s.Before.Position[j].Add(h.Mul(s.Before.Velocity[j].Scale(stage.Time).Add(h.Mul(weigh(stage.Position, k, j)))))
	}
	for j := range velocity {
		velocity[j] = s.Before.Velocity[j].Add(h.Mul(weigh(stage.Velocity, k, j)))
	}
	// A component's state may be far faster than the step, and its rate no guide: it is taken to stay.
	if _, own := s.Tableau.Own(i); own > 0 {
		guess = slices.Clone(guess)
		for j := len(position); j < len(velocity); j++ {
			if e.Mechanism.States[j-len(position)].Network {
				known := weigh(stage.Velocity[:len(k)-1], k, j)
				velocity[j], guess[j] = e.Velocity[j], e.Velocity[j].Sub(s.Before.Velocity[j]).Mul(sym.Const(1).Div(h)).Sub(known).Scale(1/own)
			}
		}
	}
	s.MoveTo(stage.Time)
	s.Builder.Assign(e.Position, position)
	s.Builder.Assign(e.Velocity, velocity)
	s.Builder.Assign(e.Acceleration, guess)
}

func weigh(weights []float64, k [][]sym.Expr, j int) (sum sym.Expr) {
	for i, w := range weights {
		sum = sum.Add(k[i][j].Scale(w))
	}
	return sum
}

// stages has solve find each stage's acceleration, and returns the code that
// updates the integrator's memory from the last.
func (s *Step) stages(solve func(i int, last bool)) (remember func()) {
	b, e := s.Builder, s.Equations
	k := [][]sym.Expr{s.Before.Acceleration, s.Before.Memory}
	if s.Tableau.Memory == nil {
		k[1] = k[0]
	}
	b.Assign(s.Multiplier, s.Before.Multiplier)
	guess := k[0]
	for i := range s.Tableau.Stages {
		last := i == len(s.Tableau.Stages)-1
		s.predict(i, k, guess)
		solve(i, last)
		if guess = e.Acceleration; !last {
			guess = b.Graph().Variables("stage", len(guess))
			b.Assign(guess, e.Acceleration)
		}
		k = append(k, guess)
	}
	return func() {
		for j, memory := range s.Memory {
			b.Set(memory, weigh(s.Tableau.Memory, k, j))
		}
	}
}
