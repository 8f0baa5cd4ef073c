package dae

import (
	"math"
	"slices"

	"mbs/sym"
)

// solveAll solves a square system, given as rows, for its columns.
func (g *elimination) solveAll(columns []int, at []Label) map[int]sym.Expr {
	g.run()
	values := make(map[int]sym.Expr, len(columns))
	left := g.remaining(columns)
	for k, x := range g.solveDense(left, at) {
		values[left[k]] = x
	}
	g.substituteBack(values, at)
	return values
}

// remaining returns the columns that have not been eliminated.
func (g *elimination) remaining(columns []int) []int {
	gone := make(map[int]bool, len(g.pivots))
	for _, p := range g.pivots {
		gone[p.column] = true
	}
	return slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return gone[c] })
}

// substituteBack adds the eliminated columns to the values of the others.
func (g *elimination) substituteBack(values map[int]sym.Expr, at []Label) {
	reason := "the equations of " + parts(at) + " would divide by zero; set such values before compiling"
	for _, p := range slices.Backward(g.pivots) {
		r := &g.rows[p.row]
		sum, by := r.rest, sym.Expr{}
		for _, e := range r.entries {
			if e.column == p.column {
				by = e.value
			} else {
				sum = sum.Add(e.value.Mul(values[e.column]))
			}
		}
		// The reciprocal is computed once for each change of the parameters.
		values[p.column] = sum.Neg().Mul(sym.Const(1).Div(by))
		if _, constant := by.Constant(); !constant {
			g.Require(sym.Less(sym.Expr{}, sym.Abs(by)), at[0], reason)
		}
	}
}

// solveDense solves the unused rows, whose coefficients move, choosing pivots as it runs.
func (g *elimination) solveDense(columns []int, at []Label) []sym.Expr {
	n := len(columns)
	if n > maxDense {
		fail(at, "the equations of %s tie more than the limit of %d unknowns together through nonlinear or changing coefficients; "+
			"add capacitances, volumes or inertias between them", parts(at), maxDense)
	}
	var a [][]sym.Expr
	for i := range g.rows {
		r := &g.rows[i]
		if r.used {
			continue
		}
		if !slices.ContainsFunc(r.entries, func(e entry) bool { return g.varies(e.value) }) {
			g.failSingular(columns, at)
		}
		line := make([]sym.Expr, n+1)
		for k, c := range columns {
			e, _ := r.at(c)
			line[k] = e.value
		}
		line[n], a = r.rest.Neg(), append(a, line)
	}
	for k := range n {
		for i := k + 1; i < n; i++ {
			exchangeIfLarger(a[k][k:], a[i][k:])
		}
		if a[k][k].IsZero() {
			g.failSingular(columns, at)
		}
		for i := k + 1; i < n; i++ {
			factor := a[i][k].Div(a[k][k])
			for j := k + 1; j <= n; j++ {
				a[i][j] = a[i][j].Sub(factor.Mul(a[k][j]))
			}
		}
	}
	x := make([]sym.Expr, n)
	for k := n - 1; k >= 0; k-- {
		sum := a[k][n]
		for j := k + 1; j < n; j++ {
			sum = sum.Sub(a[k][j].Mul(x[j]))
		}
		x[k] = sum.Div(a[k][k])
	}
	return x
}

// exchangeIfLarger exchanges two lines whenever the second starts with the larger number.
func exchangeIfLarger(first, second []sym.Expr) {
	larger := sym.Less(sym.Abs(first[0]), sym.Abs(second[0]))
	if second[0].IsZero() {
		return
	} else if first[0].IsZero() {
		larger = sym.Const(1)
	}
	for j := range first {
		first[j], second[j] = sym.Select(larger, second[j], first[j]), sym.Select(larger, first[j], second[j])
	}
}

func (s *System) failSingular(unknowns []int, at []Label) {
	fail(at, "the equations of %s do not determine %s; look for a coefficient that is zero, or a part that nothing holds",
		parts(at), names(s.unknownLabels(unknowns)))
}

// A basis holds independent rows of numbers in echelon form.
type basis struct {
	rows []map[int]float64
	// pivots holds each row's column, and rowOf the reverse.
	pivots []int
	rowOf  map[int]int
}

// extend adds a row if it is independent of the others, at the probe or else by its pattern.
// Its pivot is the first of its columns by prefer, which sees the row as it is then.
func (s *System) extend(b *basis, terms []sym.Term, prefer func(row map[int]float64, a, b int) int) (independent bool) {
	return s.extendBy(b, s.slopes(terms, false), prefer) || s.extendBy(b, s.slopes(terms, true), prefer)
}

func (s *System) extendBy(b *basis, row map[int]float64, prefer func(row map[int]float64, a, b int) int) bool {
	for {
		s.spend(len(row))
		first := len(b.rows)
		for c, v := range row {
			if v == 0 || math.IsNaN(v) {
				delete(row, c)
			} else if i, taken := b.rowOf[c]; taken {
				first = min(first, i)
			}
		}
		if first == len(b.rows) {
			break
		}
		factor := row[b.pivots[first]] / b.rows[first][b.pivots[first]]
		for c, v := range b.rows[first] {
			if row[c] -= factor * v; math.Abs(row[c]) <= 1e-10*math.Abs(factor*v) {
				delete(row, c)
			}
		}
		delete(row, b.pivots[first])
	}
	best := none
	for c := range row {
		if best == none || prefer(row, c, best) < 0 {
			best = c
		}
	}
	if best == none {
		return false
	}
	if b.rowOf == nil {
		b.rowOf = map[int]int{}
	}
	b.rowOf[best], b.rows, b.pivots = len(b.rows), append(b.rows, row), append(b.pivots, best)
	return true
}
