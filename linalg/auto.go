package linalg

// Auto chooses a solver from the size and filling of the matrix.
type Auto struct {
	// Threads is passed on to [Sparse].
	Threads int
}

// Name returns "auto".
func (Auto) Name() string { return "auto" }

// Analyze implements [Solver].
func (a Auto) Analyze(p Pattern) (func() Factorization, error) { return Sparse(a).Analyze(p) }

func (a Auto) choose(p Pattern) Solver {
	if len(p.Rows) <= 2000 && p.Size <= 300 {
		return Unrolled{}
	}
	return Sparse(a)
}
