package formulation

import (
	"errors"

	"mbs/sym"
)

// Index3 enforces the constraints on positions within the step's Newton
// iteration, and then projects velocities and accelerations with the same
// factorization. It needs an implicit integrator. The zero Index3 is the default.
type Index3 struct {
	// Without the projections, the trapezoidal rule becomes unstable in time.
	SkipVelocityProjection, SkipAccelerationProjection bool
}

// Name returns "index3".
func (Index3) Name() string { return "index3" }

// Write implements [Formulation].
func (f Index3) Write(s *Step) error {
	for i := range s.Tableau.Stages {
		if own, _ := s.Tableau.Own(i); own == 0 {
			return errors.New("the index-3 formulation needs an implicit integrator; use index-1 with an explicit one")
		}
	}
	n := newNewton(s, true)
	sound := sym.Const(1)
	remember := s.stages(func(i int, _ bool) { sound = sound.Mul(n.solve(i)) })
	if n.err != nil {
		return n.err
	}
	s.Accept(sound.Mul(s.speedsMet()), func() {
		if !f.SkipVelocityProjection {
			n.ProjectVelocities()
		}
		if !f.SkipAccelerationProjection {
			n.projectAccelerations()
		}
		remember()
	})
	return nil
}
