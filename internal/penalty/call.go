package penalty

import (
	"slices"
	"strconv"

	"mbs/coords"
	"mbs/program"
)

// Call writes what must come before forces and outputs are evaluated: the calls of
// Go functions, and the search for the roots of nonlinear equations.
func Call(b *program.Builder, e *coords.Equations) {
	roots := e.Roots
	for i, f := range e.Functions {
		for ; len(roots) > 0 && roots[0].After <= i; roots = roots[1:] {
			FindRoot(b, roots[0])
		}
		b.Call(FunctionName(e, i), f.Run, slices.Concat(f.Results, f.Partials), f.Arguments)
	}
	for _, root := range roots {
		FindRoot(b, root)
	}
}

// FunctionName returns the name in the program of one use of a Go function.
func FunctionName(e *coords.Equations, i int) string {
	return e.Functions[i].Name + "#" + strconv.Itoa(i+1)
}
