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

func (a Auto) choose(analysis *analysis) Solver {
	if analysis.work() <= 40_000 {
		return Unrolled{}
	}
	return a.chooseNumeric(analysis)
}

func (a Auto) chooseNumeric(analysis *analysis) Solver {
	return Sparse(a)
}
