// Package stencil assembles sparse matrices and vectors of expressions.
package stencil

import (
	"slices"

	"mbs/program"
	"mbs/sym"
)

// Matrix is a sparse square matrix. If its pattern is symmetric, it ignores
// whatever is added above the diagonal.
type Matrix struct {
	Pattern program.Pattern
	// Values are in the order of the pattern, which starts with the diagonal.
	Values []sym.Expr
	// A row's first few places off the diagonal are in a list, which ends with 0:
	// next has its head at the row's own number. The rest are in crowded.
	next    []int32
	crowded map[[2]int]int32
}

const longestList = 12

// New returns a matrix of zeros.
func New(size int, symmetric bool) *Matrix {
	m := &Matrix{
		Pattern: program.Pattern{Size: size, Symmetric: symmetric, Rows: make([]int, size), Cols: make([]int, size)},
		Values:  make([]sym.Expr, size),
		next:    make([]int32, size),
		crowded: map[[2]int]int32{},
	}
	for i := range size {
		m.Pattern.Rows[i], m.Pattern.Cols[i] = i, i
	}
	return m
}

// Add adds value to one entry.
func (m *Matrix) Add(row, col int, value sym.Expr) {
	if !value.IsZero() && (row >= col || !m.Pattern.Symmetric) {
		place := m.place(row, col)
		m.Values[place] = m.Values[place].Add(value)
	}
}

// place finds or adds an entry's place.
func (m *Matrix) place(row, col int) int32 {
	at, length := int32(row), 0
	for ; m.Pattern.Cols[at] != col && m.next[at] != 0; length++ {
		at = m.next[at]
	}
	fresh := int32(len(m.Values))
	switch {
	case m.Pattern.Cols[at] == col:
		return at
	case length < longestList:
		m.next[at] = fresh
	case m.crowded[[2]int{row, col}] != 0:
		return m.crowded[[2]int{row, col}]
	default:
		m.crowded[[2]int{row, col}] = fresh
	}
	if len(m.Values) == cap(m.Values) { // append grows large slices too slowly
		n := len(m.Values)
		m.Pattern.Rows, m.Pattern.Cols, m.Values = slices.Grow(m.Pattern.Rows, n), slices.Grow(m.Pattern.Cols, n), slices.Grow(m.Values, n)
	}
	m.Pattern.Rows, m.Pattern.Cols = append(m.Pattern.Rows, row), append(m.Pattern.Cols, col)
	m.Values, m.next = append(m.Values, sym.Expr{}), append(m.next, 0)
	return fresh
}

// AddMirrored adds value to an entry and to its mirror image in the diagonal.
func (m *Matrix) AddMirrored(row, col int, value sym.Expr) {
	m.Add(row, col, value)
	if row != col {
		m.Add(col, row, value)
	}
}

// AddOuter adds k·u vᵀ.
func (m *Matrix) AddOuter(k sym.Expr, u, v []sym.Term) {
	for _, a := range u {
		scaled := k.Mul(a.Value)
		for _, b := range v {
			if !m.Pattern.Symmetric || a.Index >= b.Index {
				m.Add(a.Index, b.Index, scaled.Mul(b.Value))
			}
		}
	}
}

// Dot returns start + row·x.
func Dot(start sym.Expr, row []sym.Term, x []sym.Expr) sym.Expr {
	for _, t := range row {
		start = start.Add(t.Value.Mul(x[t.Index]))
	}
	return start
}

// Scatter adds k·row to dst.
func Scatter(dst []sym.Expr, k sym.Expr, row []sym.Term) {
	for _, t := range row {
		dst[t.Index] = dst[t.Index].Add(k.Mul(t.Value))
	}
}

// Combine returns u + k·v for vectors sorted by index.
func Combine(u []sym.Term, k sym.Expr, v []sym.Term) []sym.Term {
	sum := make([]sym.Term, 0, len(u)+len(v))
	for _, t := range v {
		for len(u) > 0 && u[0].Index < t.Index {
			sum, u = append(sum, u[0]), u[1:]
		}
		t.Value = k.Mul(t.Value)
		if len(u) > 0 && u[0].Index == t.Index {
			t.Value, u = u[0].Value.Add(t.Value), u[1:]
		}
		if !t.Value.IsZero() {
			sum = append(sum, t)
		}
	}
	return append(sum, u...)
}

// Each returns f(0), ..., f(n-1).
func Each[T any](n int, f func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = f(i)
	}
	return all
}

// Moved returns x + k·dx, for as many elements as x has.
func Moved(x []sym.Expr, k sym.Expr, dx []sym.Expr) []sym.Expr {
	return Each(len(x), func(i int) sym.Expr { return x[i].Add(k.Mul(dx[i])) })
}

// MeanSquare returns the mean of f(0)², ..., f(n-1)², or 0 if n is 0.
func MeanSquare(n int, f func(i int) sym.Expr) sym.Expr {
	squares := Each(n, func(i int) sym.Expr { return f(i).Square() })
	return sym.Sum(squares...).Scale(1 / float64(max(n, 1)))
}

// Largest returns the greatest of values that are not negative, or 0 if there
// are none. It may overlook a NaN.
func Largest(values []sym.Expr) sym.Expr {
	switch len(values) {
	case 0:
		return sym.Expr{}
	case 1:
		return values[0]
	}
	return sym.Max(Largest(values[:len(values)/2]), Largest(values[len(values)/2:]))
}

// Hold returns values as they are now, in variables of their own unless they are numbers.
func Hold(b *program.Builder, name string, values []sym.Expr) []sym.Expr {
	held := b.Graph().Variables(name, len(values))
	for i, value := range values {
		if _, constant := value.Constant(); constant {
			held[i] = value
		} else {
			b.Set(held[i], value)
		}
	}
	return held
}
