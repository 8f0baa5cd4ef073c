package linalg

// Auto chooses a solver from the size and filling of the matrix, by the rule that
// docs/solvers.md gives with its measurements.
type Auto struct {
	// Threads is passed on to [Sparse].
	Threads int
}

// Name returns "auto".
func (Auto) Name() string { return "auto" }

// Analyze implements [Solver]. With no program to unroll into, it chooses between
// [Dense] and [Sparse].
func (a Auto) Analyze(p Pattern) (func() Factorization, error) {
	analysis, err := analyze(p)
	if err != nil {
		return nil, err
	}
	return analysis.prepare(a.chooseNumeric(analysis))
}

// Unrolled code is the fastest until its loops are too long for the processor's
// caches, but takes time to build.
const (
	mostUnrolledWork           = 60_000 // multiplications in a factorization
	mostUnrolledWorkPerUnknown = 150
)

func (a Auto) choose(analysis *analysis) Solver {
	if analysis.work() <= min(mostUnrolledWork, mostUnrolledWorkPerUnknown*float64(analysis.Size)*sides(analysis.Pattern)) {
		return Unrolled{}
	}
	return a.chooseNumeric(analysis)
}

// mostVectorUnknowns is the size up to which Sparse, with vector tiles, beats Dense on any pattern.
const mostVectorUnknowns = 600

// chooseNumeric compares Sparse's multiplications with Dense's time in the same unit.
func (a Auto) chooseNumeric(analysis *analysis) Solver {
	n := float64(analysis.Size)
	if n <= mostVectorUnknowns && len(vectorKinds()) > 0 {
		return Sparse(a)
	}
	if n <= maxDense && analysis.work()/sides(analysis.Pattern) > n*n*(n/20+8) {
		return Dense{}
	}
	return Sparse(a)
}
