package main

import (
	"errors"

	"mbs/linalg"
)

// gauss is a [linalg.Solver]: Gaussian elimination of a full matrix. It exchanges
// no rows, which a mass matrix with penalty terms does not need.
type gauss struct{}

func (gauss) Name() string { return "gauss" }

// Analyze runs once for each matrix. Every simulator then makes a factorization of its own.
func (gauss) Analyze(p linalg.Pattern) (func() linalg.Factorization, error) {
	return func() linalg.Factorization { return &factors{p, make([]float64, p.Size*p.Size)} }, nil
}

// factors holds L and U row by row. Its methods run inside a step, and must not allocate.
type factors struct {
	pattern linalg.Pattern
	lu      []float64
}

var errSingular = errors.New("the matrix is singular")

func (f *factors) Factor(values []float64) error {
	p, n, a := f.pattern, f.pattern.Size, f.lu
	clear(a)
	for k, value := range values {
		a[p.Rows[k]*n+p.Cols[k]] = value
		if p.Symmetric {
			a[p.Cols[k]*n+p.Rows[k]] = value
		}
	}
	for k := range n {
		if a[k*n+k] == 0 {
			return errSingular
		}
		for i := k + 1; i < n; i++ {
			a[i*n+k] /= a[k*n+k]
			for j := k + 1; j < n; j++ {
				a[i*n+j] -= a[i*n+k] * a[k*n+j]
			}
		}
	}
	return nil
}

func (f *factors) Solve(b []float64) {
	n, a := f.pattern.Size, f.lu
	for i := range n {
		for j := range i {
			b[i] -= a[i*n+j] * b[j]
		}
	}
	for i := n - 1; i >= 0; i-- {
		for j := i + 1; j < n; j++ {
			b[i] -= a[i*n+j] * b[j]
		}
		b[i] /= a[i*n+i]
	}
}
