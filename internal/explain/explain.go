// Package explain describes a compiled model for people to read, in a text whose
// length has a bound.
package explain

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"mbs/coords"
	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/sym"
)

const (
	mostItems = 60
	// longestLine is in bytes.
	longestLine = 400
)

type report struct {
	out *bufio.Writer
}

// Write writes the equations, the step program and the counts of operations.
func Write(w io.Writer, s *core.System) error {
	source := s.Source()
	e, err := source.Equations()
	if err != nil {
		return err
	}
	r, method := report{bufio.NewWriter(w)}, source.Method
	r.line("Model %q", e.Mechanism.Name)
	r.line("%s coordinates, %s, %s, step %g s, %s solver, %s engine",
		source.Coordinates.Name(), method.Formulation.Name(), method.Integrator.Name(), method.Step, s.Layout().Solver, s.Code().Kind())
	r.equations(e)
	r.line("\nStep program")
	if err := r.listing(s.Program(), s.Entries().Step); err != nil {
		return err
	}
	r.counts(e, s)
	return r.out.Flush()
}

func (r report) line(format string, arguments ...any) {
	text := fmt.Sprintf(format, arguments...)
	if len(text) > longestLine {
		text = strings.ToValidUTF8(text[:longestLine], "") + "…"
	}
	_, _ = r.out.WriteString(text + "\n") // the error stays for Flush
}

// list writes a title and the first of n items, or nothing if there are none.
func (r report) list(title string, n int, item func(i int) string) {
	if n > 0 {
		r.line("\n%s (%d)", title, n)
	}
	for i := range min(n, mostItems) {
		r.line("    %s", item(i))
	}
	if n > mostItems {
		r.line("    … and %d more", n-mostItems)
	}
}

func label(s mechanism.Source) string { return fmt.Sprintf("%s %q", s.Kind, s.Name) }

// residual is the constraint as it is stated: on positions, or else on velocities.
func residual(c coords.Constraint) sym.Expr {
	if c.Holonomic {
		return c.Position
	}
	return c.Velocity
}

func (r report) equations(e *coords.Equations) {
	m, n := e.Mechanism, len(e.Position)
	r.line("\nEquations: M q̈ + Jᵀλ = Q and Φ = 0, where J is the gradient of Φ")
	r.list("Variables q", n, func(i int) string {
		return fmt.Sprintf("q[%d] = %s, of %s, drawn at %s", i, e.Position[i], label(e.Variables[i].Source), e.Variables[i].Drawn)
	})
	r.list("Mass matrix M, lower triangle", len(e.Mass), func(i int) string {
		return fmt.Sprintf("M[%d,%d] = %s", e.Mass[i].Row, e.Mass[i].Col, e.Mass[i].Value)
	})
	r.list("Forces Q", n, func(i int) string { return fmt.Sprintf("Q[%d] = %s", i, e.Force[i]) })
	r.list("Constraints Φ", len(e.Constraints), func(i int) string {
		return fmt.Sprintf("%s: 0 = %s", label(e.Constraints[i].Source), residual(e.Constraints[i]))
	})
	r.list("States", len(e.Force)-n, func(i int) string { return fmt.Sprintf("der(%s) = %s", e.Velocity[n+i], e.Force[n+i]) })
	r.list("Outputs", len(e.Outputs), func(i int) string { return fmt.Sprintf("%s = %s", m.Outputs[i].Name, e.Outputs[i]) })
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
	row := func(name string, expressions []sym.Expr) {
		written, shared := sym.Operations(expressions...)
		r.line("    %-24s %12.7g %12d", name, written, shared)
		all = append(all, expressions...)
	}
	row("mass matrix", stencil.Each(len(e.Mass), func(i int) sym.Expr { return e.Mass[i].Value }))
	row("forces", e.Force)
	row("constraints", stencil.Each(len(e.Constraints), func(i int) sym.Expr { return e.Constraints[i].Position }))
	row("their time derivatives", rates)
	row("Jacobian", jacobian)
	row("outputs", e.Outputs)
	row("all together", all)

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
