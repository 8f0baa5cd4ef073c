// Package explain describes a compiled model for people to read: in a text whose
// length has a bound, or as a LaTeX document.
package explain

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"mbs/coords"
	"mbs/internal/core"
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
	r.components(e)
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

func onVelocities(e *coords.Equations) bool {
	return slices.ContainsFunc(e.Constraints, func(c coords.Constraint) bool { return !c.Holonomic })
}

func (r report) equations(e *coords.Equations) {
	m, n := e.Mechanism, len(e.Position)
	if n > 0 {
		r.line("\nEquations: M q̈ + Jᵀλ = Q and Φ = 0, where J is the gradient of Φ")
	}
	if onVelocities(e) {
		r.line("The row of a constraint on velocities is its gradient by q̇.")
	}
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
