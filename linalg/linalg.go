// Package linalg solves the linear systems of a time step, A x = b, where the
// pattern of A is fixed and its values change.
//
// A [Solver] analyses the pattern once. Its factorizations then factor and solve
// any number of times without allocating. [Auto] picks among [Unrolled], [Dense]
// and [Sparse]; a solver of your own plugs in the same way.
//
// Unrolled and Sparse take their pivots from the diagonal, in an order chosen
// from the pattern alone: A = L D Lᵀ if the pattern is symmetric, else L D U.
// That suits mass matrices with penalty and stiffness terms. A pivot may be
// negative or tiny, but not zero. Dense exchanges rows where it must.
package linalg

import (
	"errors"
	"fmt"
	"math"

	"mbs/program"
)

// Pattern lists the places of a square matrix that may hold something.
type Pattern = program.Pattern

// Factorization solves linear systems of one pattern, for one goroutine at a time.
type Factorization = program.Factorization

// Solver is a way to solve linear systems.
type Solver interface {
	// Name returns the solver's name in lower case.
	Name() string
	// Analyze does the work that depends on the pattern alone. The function that
	// it returns makes factorizations that share this work, and is safe for
	// concurrent use.
	Analyze(p Pattern) (func() Factorization, error)
}

// Errors of Analyze and [Bind].
var (
	ErrPattern  = errors.New("bad matrix pattern")
	ErrTooLarge = errors.New("matrix too large")
)

// PivotError is the error of a factorization that met a pivot it cannot divide
// by. So that failing allocates nothing, the factorization owns the error and
// overwrites it at its next failure.
type PivotError struct {
	// Unknown is the pivot's column in the pattern.
	Unknown int
	// Pivot is zero, infinite or NaN, or so near zero that its reciprocal is infinite.
	Pivot float64
}

func (e *PivotError) Error() string {
	if math.Abs(e.Pivot) < 1 {
		return fmt.Sprintf("the pivot of unknown %d is zero: the matrix is singular, or needs the row exchanges of the dense solver", e.Unknown)
	}
	return fmt.Sprintf("the pivot of unknown %d is %g: the matrix has a value that is not finite, or too large", e.Unknown, e.Pivot)
}

// usable reports whether a pivot with this reciprocal can be divided by.
func usable(reciprocal float64) bool {
	return reciprocal != 0 && reciprocal-reciprocal == 0
}

// check returns an error unless p is as [program.Pattern] requires.
func check(p Pattern) error {
	if len(p.Rows) != len(p.Cols) {
		return fmt.Errorf("%w: %d rows for %d columns", ErrPattern, len(p.Rows), len(p.Cols))
	}
	if p.Size < 0 || p.Size > len(p.Rows) {
		return fmt.Errorf("%w: %d places cannot include the diagonal of a matrix of size %d", ErrPattern, len(p.Rows), p.Size)
	}
	// The places of each row form a list; 0 ends it.
	first, next := make([]int, p.Size), make([]int, len(p.Rows))
	for k, i := range p.Rows {
		switch j := p.Cols[k]; {
		case min(i, j) < 0 || max(i, j) >= p.Size:
			return fmt.Errorf("%w: place (%d, %d) is outside a matrix of size %d", ErrPattern, i, j, p.Size)
		case p.Symmetric && i < j:
			return fmt.Errorf("%w: place (%d, %d) is above the diagonal of a symmetric matrix; list (%d, %d)", ErrPattern, i, j, j, i)
		}
		next[k], first[i] = first[i], k+1
	}
	seen := make([]int, p.Size)
	for i, k := range first {
		for ; k != 0; k = next[k-1] {
			j := p.Cols[k-1]
			if seen[j] == i+1 {
				return fmt.Errorf("%w: place (%d, %d) is listed twice", ErrPattern, i, j)
			}
			seen[j] = i + 1
		}
		if seen[i] != i+1 {
			return fmt.Errorf("%w: the diagonal place (%d, %d) is missing", ErrPattern, i, i)
		}
	}
	return nil
}
