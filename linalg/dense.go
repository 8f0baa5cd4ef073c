package linalg

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/gonum"
)

// Dense stores every place of the matrix and factors it with gonum's LAPACK: by
// Cholesky's method while a symmetric matrix is positive definite, and otherwise
// as LU with row exchanges. It takes up to 5000 unknowns.
type Dense struct{}

// maxDense unknowns take 200 MB, and several seconds for each factorization.
const maxDense = 5000

// Name returns "dense".
func (Dense) Name() string { return "dense" }

// Analyze implements [Solver].
func (Dense) Analyze(p Pattern) (func() Factorization, error) {
	if err := check(p); err != nil {
		return nil, err
	}
	if p.Size > maxDense {
		return nil, fmt.Errorf("%w: the dense solver takes %d unknowns, and this has %d; use the sparse solver", ErrTooLarge, maxDense, p.Size)
	}
	p.Rows, p.Cols = slices.Clone(p.Rows), slices.Clone(p.Cols)
	return func() Factorization {
		return &denseFactors{pattern: p, a: make([]float64, p.Size*p.Size), exchanges: make([]int, p.Size)}
	}, nil
}

// denseFactors calls only unblocked routines, as the blocked ones start goroutines.
type denseFactors struct {
	pattern   Pattern
	a         []float64 // by rows
	exchanges []int
	cholesky  bool
	failure   PivotError
}

func (f *denseFactors) Factor(values []float64) error {
	var lapack gonum.Implementation
	n := f.pattern.Size
	if n == 0 {
		return nil
	}
	f.load(values)
	f.cholesky = f.pattern.Symmetric && lapack.Dpotf2(blas.Lower, n, f.a, n)
	if !f.cholesky {
		if f.pattern.Symmetric {
			f.load(values)
		}
		lapack.Dgetf2(n, n, f.a, n, f.exchanges)
	}
	for j := range n {
		if pivot := f.a[j*n+j]; !usable(1 / pivot) {
			f.failure = PivotError{j, pivot}
			return &f.failure
		}
	}
	return nil
}

func (f *denseFactors) load(values []float64) {
	clear(f.a)
	n := f.pattern.Size
	for k, i := range f.pattern.Rows {
		j := f.pattern.Cols[k]
		f.a[i*n+j] = values[k]
		if f.pattern.Symmetric {
			f.a[j*n+i] = values[k]
		}
	}
}

func (f *denseFactors) Solve(b []float64) {
	n, level2 := f.pattern.Size, blas64.Implementation()
	switch {
	case n == 0:
	case f.cholesky:
		level2.Dtrsv(blas.Lower, blas.NoTrans, blas.NonUnit, n, f.a, n, b, 1)
		level2.Dtrsv(blas.Lower, blas.Trans, blas.NonUnit, n, f.a, n, b, 1)
	default:
		for i, j := range f.exchanges {
			b[i], b[j] = b[j], b[i]
		}
		level2.Dtrsv(blas.Lower, blas.NoTrans, blas.Unit, n, f.a, n, b, 1)
		level2.Dtrsv(blas.Upper, blas.NoTrans, blas.NonUnit, n, f.a, n, b, 1)
	}
}
