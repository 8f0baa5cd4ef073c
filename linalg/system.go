package linalg

import (
	"fmt"

	"mbs/program"
	"mbs/sym"
)

// System is a linear system inside a program that is being built.
type System struct {
	builder  *program.Builder
	solver   Solver
	size     int
	places   int
	unrolled *unrolled // nil if the program calls the solver
	matrix   int
}

// Bind puts a linear system into a program: as kernels for [Unrolled], also when
// [Auto] picks it, and otherwise as instructions that call the solver. A nil
// solver means Auto. The size may be 0.
func Bind(b *program.Builder, s Solver, name string, p Pattern) (*System, error) {
	system := &System{builder: b, solver: s, size: p.Size, places: len(p.Rows)}
	if err := system.bind(name, p); err != nil {
		return nil, fmt.Errorf("matrix %q: %w", name, err)
	}
	return system, nil
}

func (s *System) bind(name string, p Pattern) error {
	if s.solver == nil {
		s.solver = Auto{}
	}
	var newFactorization func() Factorization
	switch s.solver.(type) {
	case Auto, *Auto, Unrolled, *Unrolled:
		a, err := analyze(p)
		if err != nil {
			return err
		}
		if auto, ok := s.solver.(interface{ choose(*analysis) Solver }); ok {
			s.solver = auto.choose(a)
		}
		if s.solver.Name() == (Unrolled{}).Name() {
			s.unrolled, err = newUnrolled(s.builder, name, a)
			return err
		}
		if newFactorization, err = a.prepare(s.solver); err != nil {
			return err
		}
	default:
		err := check(p)
		if err != nil || p.Size == 0 {
			return err
		}
		if newFactorization, err = s.solver.Analyze(p); err != nil {
			return err
		}
	}
	s.matrix = s.builder.Matrix(name, p, newFactorization)
	return nil
}

// Solver returns the solver in use, which is never [Auto].
func (s *System) Solver() Solver { return s.solver }

// Factor emits code that factors the matrix with these values, one for each place
// of the pattern and in its order. It may be called at several points of a program.
func (s *System) Factor(values []sym.Expr) {
	switch {
	case len(values) != s.places:
		panic(fmt.Sprintf("linalg: %d values for a pattern of %d places", len(values), s.places))
	case s.unrolled != nil:
		s.unrolled.factor(values)
	case s.size > 0:
		s.builder.Factor(s.matrix, values)
	}
}

// Solve emits code that sets the variables x to A⁻¹ rhs, where A is the matrix of
// the last Factor that ran, in any routine of the same run of an entry. The right
// side may contain x.
func (s *System) Solve(x, rhs []sym.Expr) {
	switch {
	case len(x) != s.size || len(rhs) != s.size:
		panic(fmt.Sprintf("linalg: %d unknowns and %d equations for a matrix of size %d", len(x), len(rhs), s.size))
	case s.unrolled != nil:
		s.unrolled.solve(x, rhs)
	case s.size > 0:
		s.builder.Solve(s.matrix, x, rhs)
	}
}
