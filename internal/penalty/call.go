package penalty

import (
	"cmp"
	"slices"
	"strconv"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/program"
	"mbs/sym"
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

const (
	// RootIterations bounds the search for a root.
	RootIterations = 200
	// A change below rootChange of a value leaves an error of its square. One below
	// rootNoise that no longer lowers the residuals is rounding.
	rootChange, rootNoise = 1e-7, 1e-5
	// huge stands for no bound, and is finite in float32.
	huge = 1e30
)

// FindRoot writes Newton's method from the root's present values, which become NaN if it fails.
//
// A move that does not lower the sum of the residuals' sizes is halved, and the next is then
// no longer: that closes in on a steep part between two flat ones. Moves that do not shrink,
// as down an exponential, are doubled.
func FindRoot(b *program.Builder, root mechanism.Root) {
	z, g, n := root.Values, b.Graph(), len(root.Values)
	zero, one := sym.Expr{}, sym.Const(1)
	b.Assign(z, stencil.Each(n, func(i int) sym.Expr { return sym.Select(isFinite(z[i]), z[i], root.Guesses[i]) }))
	if root.Exact {
		b.Assign(z, root.Next)
		return
	}
	var (
		change, base, direction = g.Variables("root_change", n), g.Variables("root_base", n), g.Variables("root_direction", n)
		merit, best, share      = g.Variable("root_merit"), g.Variable("root_best"), g.Variable("root_share")
		reach, lastLength       = g.Variable("root_reach"), g.Variable("root_length")
		halved, done            = g.Variable("root_halved"), g.Variable("root_found")
	)
	sizes := func(x []sym.Expr) sym.Expr {
		return sym.Sum(stencil.Each(n, func(i int) sym.Expr { return sym.Abs(x[i]) })...)
	}
	within := func(bound, least float64) sym.Expr {
		all := one
		for i := range z {
			all = all.Mul(sym.LessEqual(sym.Abs(change[i]), sym.Abs(z[i]).Add(sym.Const(least*cmp.Or(root.Scales[i], 1))).Scale(bound)))
		}
		return all
	}
	b.Assign(slices.Concat(base, direction), slices.Concat(z, make([]sym.Expr, n)))
	b.Assign([]sym.Expr{best, share, reach, lastLength, halved}, []sym.Expr{zero, zero, sym.Const(huge), sym.Const(huge), zero})
	b.Repeat(RootIterations, done, func() {
		b.Assign(append(change[:n:n], merit), append(stencil.Each(n, func(i int) sym.Expr { return root.Next[i].Sub(z[i]) }), sizes(root.Residuals)))
		regular, exact := isFinite(sizes(change)), sym.LessEqual(merit, zero)
		lower := sym.Less(merit, best.Mul(one.Sub(sym.Min(share, one).Scale(0.1))))
		// Past a kink the residuals may be larger and the root still far nearer.
		leap := zero
		if n > 1 {
			leap = sym.Not(lower).Mul(sym.Less(share, sym.Const(0.02))).Mul(sym.Less(sizes(change), lastLength.Scale(0.05)))
		}
		accept := sym.Max(sym.Max(lower, leap), sym.Less(share, sym.Const(1e-12)))
		b.Set(done, sym.Max(exact, sym.Max(within(rootChange, 1e-6), sym.Not(accept).Mul(within(rootNoise, 1e-3)))))

		// Where the slope is zero there is no direction, and any will do.
		next := stencil.Each(n, func(i int) sym.Expr { return sym.Select(regular, change[i], sym.Abs(z[i]).Add(one).Scale(0.1)) })
		length := sizes(next)
		creeping := sym.LessEqual(one, share).Mul(sym.Less(lastLength.Scale(0.8), length))
		room := sym.Select(leap, sym.Const(huge), sym.Select(share, sym.Select(halved, share.Mul(lastLength), reach.Scale(4)), reach))
		taken := sym.Min(sym.Select(creeping, share.Scale(2), one), room.Div(length))
		var variables, values []sym.Expr
		update := func(v, accepted, refused sym.Expr) {
			variables, values = append(variables, v), append(values, sym.Select(accept, accepted, refused))
		}
		for i := range z {
			update(base[i], z[i], base[i])
			update(direction[i], next[i], direction[i])
		}
		update(best, sym.Select(regular, merit, sym.Const(huge)), best)
		update(share, taken, share.Scale(0.5))
		update(reach, sym.Min(room, sym.Const(huge)), reach)
		update(lastLength, length, lastLength)
		update(halved, zero, one)
		b.Assign(variables, values)
		b.Assign(z, stencil.Each(n, func(i int) sym.Expr {
			return sym.Select(done, sym.Select(exact, z[i], z[i].Add(change[i])), base[i].Add(share.Mul(direction[i])))
		}))
	})
	b.Assign(z, stencil.Each(n, func(i int) sym.Expr { return z[i].Mul(done.Div(done)) }))
}

func isFinite(e sym.Expr) sym.Expr { return sym.Less(sym.Abs(e), sym.Const(huge)) }
