package formulation

import (
	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/sym"
)

// Index1 enforces the constraints on accelerations, and then projects positions
// and velocities. It works with implicit and explicit integrators.
type Index1 struct {
	// Without the projections, the constraints drift.
	SkipPositionProjection, SkipVelocityProjection bool
}

// Name returns "index1".
func (Index1) Name() string { return "index1" }

// widestGap is the share of its length by which a constraint may be open after
// the projection, in a step that is still sound.
const widestGap = 1e-3

// Write implements [Formulation].
func (f Index1) Write(s *Step) error {
	e, n := s.Equations, newNewton(s, false)
	sound := sym.Const(1)
	remember := s.stages(func(i int, last bool) {
		_, implicit := s.Tableau.Own(i)
		var by interface {
			ProjectPositions()
			ProjectVelocities()
		} = n
		if implicit > 0 {
			sound = sound.Mul(n.solve(i))
		} else {
			by = s.Projector
			s.Projector.Factor()
		}
		if last && !f.SkipPositionProjection {
			by.ProjectPositions()
		}
		if last && !f.SkipVelocityProjection {
			by.ProjectVelocities()
		}
		if implicit == 0 {
			s.Projector.Accelerate(s.Multiplier)
		} else {
			n.projectAccelerations() // for the bias of the final velocities
		}
	})
	if n.err != nil {
		return n.err
	}
	if !f.SkipPositionProjection {
		gap := stencil.MeanSquare(len(e.Constraints), func(i int) sym.Expr {
			return e.Constraints[i].Relative(e.Constraints[i].Position)
		})
		sound = sound.Mul(sym.Less(gap, sym.Const(widestGap*widestGap)))
	}
	if !f.SkipVelocityProjection {
		sound = sound.Mul(s.speedsMet())
	}
	s.Accept(sound.Mul(penalty.Finite(e.Velocity, e.Acceleration)), remember)
	return nil
}
