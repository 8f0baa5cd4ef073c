package linalg

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/engine"
	"mbs/program"
	"mbs/sym"
)

// compiled is a program whose memory starts with a matrix's values, a right side and a solution.
type compiled struct {
	*engine.Machine
	entry    int
	solver   Solver
	solution []float64
}

func compile(t testing.TB, s Solver, p problem, b []float64, body func(_ *program.Builder, _ *System, values, rhs, x []sym.Expr)) compiled {
	t.Helper()
	g := new(sym.Graph)
	builder := program.NewBuilder(g)
	values, rhs, x := g.Variables("a", len(p.values)), g.Variables("b", p.Size), g.Variables("x", p.Size)
	builder.Keep(values...)
	builder.Keep(rhs...)
	builder.Keep(x...)
	system, err := Bind(builder, s, "tangent", p.Pattern)
	require.NoError(t, err)
	builder.Entry("run", func() { body(builder, system, values, rhs, x) })
	built, err := builder.Finish()
	require.NoError(t, err)
	code, err := engine.Compile(built, engine.Options{})
	require.NoError(t, err)
	c := compiled{Machine: code.NewMachine(), solver: system.Solver()}
	for i, routine := range built.Routines {
		if routine.Name == "run" {
			c.entry = i
		}
	}
	copy(c.Memory(), p.values)
	copy(c.Memory()[len(values):], b)
	c.solution = c.Memory()[len(values)+p.Size:][:p.Size]
	return c
}

func (c compiled) run() []float64 {
	c.Run(c.entry)
	return c.solution
}

func factorAndSolve(_ *program.Builder, s *System, values, rhs, x []sym.Expr) {
	s.Factor(values)
	s.Solve(x, rhs)
}

// own is a solver from outside the package, of a type that == cannot compare.
type own struct {
	Solver
	_ []int
}

func TestProgramAgreesWithGonum(t *testing.T) {
	for seed := range 80 {
		r := seeded(seed)
		p := randomProblem(r, 40)
		b := randomVector(r, p.Size)
		want := gonumSolution(t, p, b)
		for _, s := range []Solver{nil, &Auto{}, Unrolled{}, Dense{}, Sparse{}, own{Solver: Dense{}}} {
			c := compile(t, s, p, b, factorAndSolve)
			requireNear(t, want, c.run(), rounding, c.solver.Name(), seed)
			assert.NotEqual(t, "auto", c.solver.Name())
		}
	}
}

// The solution is emitted first, in a routine. It runs with A, then in place with 2A.
func TestSolveUsesLastFactor(t *testing.T) {
	for seed := range 10 {
		r := seeded(seed)
		p := randomProblem(r, 20)
		b := randomVector(r, p.Size)
		want := gonumSolution(t, p, gonumSolution(t, p, b))
		for i := range want {
			want[i] /= 2
		}
		for _, s := range solvers {
			c := compile(t, s, p, b, func(builder *program.Builder, system *System, values, rhs, x []sym.Expr) {
				solve := builder.Routine("solve", func() { system.Solve(x, x) })
				builder.Assign(x, rhs)
				for _, scale := range []float64{1, 2} {
					scaled := make([]sym.Expr, len(values))
					for k, v := range values {
						scaled[k] = v.Scale(scale)
					}
					system.Factor(scaled)
					builder.Invoke(solve)
				}
			})
			requireNear(t, want, c.run(), rounding, s.Name(), seed)
		}
	}
}

func TestSingularProgramGivesNoFiniteSolution(t *testing.T) {
	p := problem{Pattern{Size: 2, Symmetric: true, Rows: []int{0, 1, 1}, Cols: []int{0, 0, 1}}, []float64{1, 1, 1}}
	for _, s := range solvers {
		for _, x := range compile(t, s, p, []float64{1, 2}, factorAndSolve).run() {
			assert.True(t, math.IsNaN(x) || math.IsInf(x, 0), "%s gives %g", s.Name(), x)
		}
	}
}

func TestBindEmptyAndBadPatterns(t *testing.T) {
	for _, s := range solvers {
		assert.Empty(t, compile(t, s, problem{}, nil, factorAndSolve).run())
		_, err := Bind(program.NewBuilder(new(sym.Graph)), s, "tangent", Pattern{Size: 1})
		assert.ErrorIs(t, err, ErrPattern)
		assert.ErrorContains(t, err, `"tangent"`)
	}
}
