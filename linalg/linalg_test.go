package linalg

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"mbs/internal/testkit"
)

var solvers = []Solver{Auto{}, Unrolled{}, Dense{}, Sparse{}}

func factorization(t testing.TB, s Solver, p Pattern) Factorization {
	t.Helper()
	newFactorization, err := s.Analyze(p)
	require.NoError(t, err)
	return newFactorization()
}

func solution(t testing.TB, s Solver, p problem, b []float64) []float64 {
	t.Helper()
	f, x := factorization(t, s, p.Pattern), slices.Clone(b)
	require.NoError(t, f.Factor(p.values))
	f.Solve(x)
	return x
}

func gonumSolution(t testing.TB, p problem, b []float64) []float64 {
	t.Helper()
	var x mat.VecDense
	require.NoError(t, x.SolveVec(p.dense(), mat.NewVecDense(p.Size, b)))
	return x.RawVector().Data
}

func requireNear(t testing.TB, want, got []float64, tolerance float64, label ...any) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%v: x[%d] = %.17g, want %.17g", label, i, got[i], want[i])
		}
	}
}

// rounding bounds the error for matrices with a dominant diagonal and solutions below 1.
const rounding = 1e-13

func TestAgreesWithGonum(t *testing.T) {
	for seed := range 200 {
		r := seeded(seed)
		p := randomProblem(r, 90)
		b := randomVector(r, p.Size)
		want, values := gonumSolution(t, p, b), slices.Clone(p.values)
		for _, s := range solvers {
			requireNear(t, want, solution(t, s, p, b), rounding, s.Name(), seed)
		}
		require.Equal(t, values, p.values)
	}
}

func TestBadPivots(t *testing.T) {
	for _, s := range solvers {
		for _, symmetric := range []bool{true, false} {
			r := seeded(1)
			p := newProblem(r, 30, symmetric, false, chain(10, 3))
			f, x := factorization(t, s, p.Pattern), randomVector(r, p.Size)
			for unknown := range p.Size {
				for _, bad := range []float64{0, math.NaN(), math.Inf(1)} {
					values := slices.Clone(p.values)
					for k := range values {
						if i, j := p.Rows[k], p.Cols[k]; i == unknown && j == unknown {
							values[k] = bad
						} else if i == unknown || j == unknown {
							values[k] = 0
						}
					}
					var failure *PivotError
					require.ErrorAs(t, f.Factor(values), &failure)
					assert.Equal(t, unknown, failure.Unknown, "%s, pivot %g", s.Name(), bad)
				}
			}
			b := p.times(x)
			require.NoError(t, f.Factor(p.values), "a failure leaves nothing behind")
			f.Solve(b)
			requireNear(t, x, b, rounding, s.Name())
		}
	}
}

// Two unit masses tied by a penalty w have a second pivot of 2, which is 2/w of
// its diagonal. A force on both moves them alike; rounding leaves about w·2⁻⁵² of error.
func TestTinyPivotIsAccepted(t *testing.T) {
	const w = 2e14
	p := problem{Pattern{Size: 2, Symmetric: true, Rows: []int{0, 1, 1}, Cols: []int{0, 0, 1}}, []float64{1 + w, -w, 1 + w}}
	for _, s := range solvers {
		requireNear(t, []float64{1, 1}, solution(t, s, p, []float64{1, 1}), 2*w*0x1p-52, s.Name())
	}
}

func TestDenseExchangesRows(t *testing.T) {
	p := problem{Pattern{Size: 2, Symmetric: true, Rows: []int{0, 1, 1}, Cols: []int{0, 0, 1}}, []float64{0, 2, 0}}
	assert.Equal(t, []float64{3, 2}, solution(t, Dense{}, p, []float64{4, 6}))
}

func TestEmptyMatrix(t *testing.T) {
	for _, s := range solvers {
		assert.Empty(t, solution(t, s, problem{}, nil))
	}
}

func TestBadPatterns(t *testing.T) {
	for want, p := range map[string]Pattern{
		"2 rows for 1 columns": {Size: 1, Rows: []int{0, 0}, Cols: []int{0}},
		"size -1":              {Size: -1},
		"size 2000000000":      {Size: 2e9},
		"(0, 1) is outside":    {Size: 1, Rows: []int{0, 0}, Cols: []int{0, 1}},
		"(-1, 0) is outside":   {Size: 1, Rows: []int{0, -1}, Cols: []int{0, 0}},
		"above the diagonal":   {Size: 2, Symmetric: true, Rows: []int{0, 0, 1}, Cols: []int{0, 1, 1}},
		"listed twice":         {Size: 1, Rows: []int{0, 0}, Cols: []int{0, 0}},
		"(1, 1) is missing":    {Size: 2, Rows: []int{0, 1}, Cols: []int{0, 0}},
	} {
		for _, s := range solvers {
			_, err := s.Analyze(p)
			assert.ErrorIs(t, err, ErrPattern)
			assert.ErrorContains(t, err, want)
		}
	}
}

func TestDenseRefusesHugeMatrix(t *testing.T) {
	_, err := Dense{}.Analyze(newProblem(seeded(1), 16000, true, false, func(func(i, j int)) {}).Pattern)
	assert.ErrorIs(t, err, ErrTooLarge)
	assert.ErrorContains(t, err, "use the sparse solver")
}

func TestNoAllocation(t *testing.T) {
	for _, s := range solvers {
		for kind := range 3 {
			p := newProblem(seeded(1), 72, kind > 0, kind > 1, grid(6, 2))
			f, zeros, b := factorization(t, s, p.Pattern), make([]float64, len(p.values)), make([]float64, p.Size)
			testkit.NoAllocation(t, func() {
				if f.Factor(zeros) == nil || f.Factor(p.values) != nil {
					t.Error("only the zero matrix is singular")
				}
				f.Solve(b)
			})
		}
	}
}
