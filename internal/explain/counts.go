package explain

import (
	"strconv"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/stencil"
	"mbs/sym"
)

// The kinds of operation. A subtraction is an addition and a division a multiplication.
// Comparisons, choices and lookups are among the functions.
const (
	functions = iota
	additions
	multiplications
	negations
)

var kindNames = [...]string{"functions", "additions", "multiplications", "changes of sign"}

type tally [len(kindNames)]float64

func kindOf(op sym.Op) int {
	switch op {
	case sym.OpAdd, sym.OpSub:
		return additions
	case sym.OpMul, sym.OpDiv:
		return multiplications
	case sym.OpNeg:
		return negations
	}
	return functions
}

func (t *tally) add(other tally) {
	for k, n := range other {
		t[k] += n
	}
}

// byKind splits the counts of [sym.Operations].
func byKind(expressions []sym.Expr) (written, shared tally) {
	sizes := map[sym.Expr]tally{}
	var size func(sym.Expr) tally
	size = func(e sym.Expr) tally {
		if e.Op() == sym.OpGiven || e.Op() == sym.OpAngle {
			return size(e.Operand(0))
		}
		t, known := sizes[e]
		if known || e.Op().Arity() == 0 {
			return t
		}
		shared[kindOf(e.Op())]++
		t[kindOf(e.Op())]++
		for i := range e.Op().Arity() {
			t.add(size(e.Operand(i)))
		}
		sizes[e] = t
		return t
	}
	for _, e := range expressions {
		written.add(size(e))
	}
	return written, shared
}

// whole gives every digit of a count that fits its column.
func whole(n float64) string {
	if n < 1e12 {
		return strconv.FormatFloat(n, 'f', 0, 64)
	}
	return strconv.FormatFloat(n, 'g', 4, 64)
}

func (r report) counts(e *coords.Equations, s *core.System) {
	r.line("\nOperations before and after simplification")
	r.line("Before, each expression is spelled out in full; after, every common part is computed once.")
	r.line("Numbers are folded in both.")
	var jacobian, rates, all []sym.Expr
	for _, c := range e.Constraints {
		for _, term := range c.Row {
			jacobian = append(jacobian, term.Value)
		}
		rates = append(rates, c.Velocity, c.Bias)
	}
	r.line("    %-24s %12s %12s", "", "before", "after")
	show := func(name string, expressions []sym.Expr) {
		written, shared := sym.Operations(expressions...)
		r.line("    %-24s %12s %12d", name, whole(written), shared)
	}
	row := func(name string, expressions []sym.Expr) {
		show(name, expressions)
		all = append(all, expressions...)
	}
	row("mass matrix", stencil.Each(len(e.Mass), func(i int) sym.Expr { return e.Mass[i].Value }))
	row("forces and rates", e.Force)
	row("constraints", stencil.Each(len(e.Constraints), func(i int) sym.Expr { return e.Constraints[i].Position }))
	row("their time derivatives", rates)
	row("Jacobian", jacobian)
	if len(e.Roots)+len(e.Clocks) > 0 {
		var held []sym.Expr
		for _, root := range e.Roots {
			held = append(held, root.Next...)
		}
		for _, c := range e.Clocks {
			held = append(held, c.Next...)
		}
		row("torn and sampled values", held)
	}
	row("outputs", e.Outputs)
	show("all together", all)

	r.line("\nThe same by kind")
	r.line("    %-24s %12s %12s", "", "initial", "optimised")
	initial, optimised := byKind(all)
	for k, name := range kindNames {
		r.line("    %-24s %12s %12s", name, whole(initial[k]), whole(optimised[k]))
	}

	r.line("\nOperations of the program, with every branch taken and every loop run once")
	p := s.Program()
	for i, routine := range p.Routines {
		if routine.Entry {
			r.line("    %-24s %12d%s", routine.Name, p.Operations(i), purposes[routine.Name])
		}
	}
	if len(p.Matrices) > 0 {
		r.line("A solver outside the program factors and solves; its work is not counted.")
	}
}

var purposes = map[string]string{
	compile.Step:    "   one time step",
	compile.Reset:   "   assembly at t = 0",
	compile.Revise:  "   reassembly after a change of parameters",
	compile.Refresh: "   after a change of inputs",
}
