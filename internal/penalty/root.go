package penalty

import (
	"cmp"
	"math"
	"slices"

	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/program"
	"mbs/sym"
)

const (
	// rootIterations bounds the search for a root.
	rootIterations = 200
	// A change below rootChange of a value leaves an error of its square. One below
	// rootNoise that no longer lowers the residuals is rounding.
	rootChange, rootNoise = 1e-7, 1e-5
	// huge stands for no bound, and is finite in float32.
	huge = 1e30
)

// FindRoot writes a search from the root's present values, which become NaN if it fails. If Newton's
// method fails, it is tried once more: for one unknown from a change of sign, and for several more boldly.
func FindRoot(b *program.Builder, root mechanism.Root) {
	z, g, n := root.Values, b.Graph(), len(root.Values)
	b.Assign(z, stencil.Each(n, func(i int) sym.Expr { return sym.Select(isFinite(z[i]), z[i], root.Guesses[i]) }))
	if root.Exact {
		b.Assign(z, root.Next)
		return
	}
	origin, again, done := g.Variables("root_origin", n), g.Variable("root_again"), g.Variable("root_found")
	b.Assign(append(origin[:n:n], again), append(z[:n:n], sym.Expr{}))
	b.Repeat(2, done, func() {
		b.When(again, func() {
			if n == 1 {
				bracket(b, root, origin[0])
			} else {
				b.Assign(z, origin)
			}
		})
		descend(b, root, again, done)
		b.Set(again, sym.Const(1))
	})
	b.Assign(z, stencil.Each(n, func(i int) sym.Expr { return z[i].Mul(done.Div(done)) }))
}

// bracket looks to either side of origin, ever further, until the residual changes its sign, and then bisects.
func bracket(b *program.Builder, root mechanism.Root, origin sym.Expr) {
	const probes, bisections, growth = 140, 60, 1.5 // as far as 1e9 times the origin
	g, z, r, zero := b.Graph(), root.Values[0], root.Residuals[0], sym.Expr{}
	var (
		// last and lastSign are of the last probe on this side that had a sign, and other and otherSign of the other side.
		last, lastSign, other, otherSign = g.Variable("root_last"), g.Variable("root_sign"), g.Variable("root_other"), g.Variable("root_other_sign")
		offset, sign, found, over        = g.Variable("root_offset"), g.Variable("root_probe"), g.Variable("root_enclosed"), g.Variable("root_over")
		count                            = g.Variable("root_bisections")
	)
	first := sym.Abs(origin).Add(sym.Const(cmp.Or(root.Scales[0], 1))).Scale(1e-3)
	b.Assign([]sym.Expr{z, last, other, lastSign, otherSign, offset, found, count}, []sym.Expr{origin, origin, origin, zero, zero, zero, zero, zero})
	b.Repeat(probes+bisections, over, func() {
		b.Set(sign, sym.Less(zero, r).Sub(sym.Less(r, zero)))
		opposite := sym.Less(sign.Mul(lastSign), zero)
		b.When(found, func() {
			b.Assign([]sym.Expr{last, other, count}, []sym.Expr{sym.Select(opposite, last, z), sym.Select(opposite, z, other), count.Add(sym.Const(1))})
		})
		b.When(sym.Not(found), func() {
			next := sym.Select(offset, offset.Scale(-math.Sqrt(growth)), first)
			b.Assign([]sym.Expr{found, offset, last, lastSign, other, otherSign}, []sym.Expr{
				opposite, next,
				sym.Select(opposite, last, other), sym.Select(opposite, lastSign, sym.Select(offset, otherSign, sign)),
				sym.Select(sign, z, last), sym.Select(sign, sign, lastSign),
			})
		})
		b.Assign([]sym.Expr{z, over}, []sym.Expr{sym.Select(found, last.Add(other).Scale(0.5), origin.Add(offset)), sym.LessEqual(sym.Const(bisections), count)})
	})
}

// descend writes Newton's method, and sets done if it converges.
//
// A move that does not lower the sum of the residuals' sizes is halved, and the next is then
// no longer: that closes in on a steep part between two flat ones. Moves that do not shrink,
// as down an exponential, are doubled.
func descend(b *program.Builder, root mechanism.Root, bold, done sym.Expr) {
	z, g, n := root.Values, b.Graph(), len(root.Values)
	zero, one := sym.Expr{}, sym.Const(1)
	var (
		change, base, direction = g.Variables("root_change", n), g.Variables("root_base", n), g.Variables("root_direction", n)
		merit, best, share      = g.Variable("root_merit"), g.Variable("root_best"), g.Variable("root_share")
		reach, lastLength       = g.Variable("root_reach"), g.Variable("root_length")
		halved                  = g.Variable("root_halved")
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
	b.Repeat(rootIterations, done, func() {
		b.Assign(append(change[:n:n], merit), append(stencil.Each(n, func(i int) sym.Expr { return root.Next[i].Sub(z[i]) }), sizes(root.Residuals)))
		// Far enough out, rounding makes x = x + 1 hold.
		regular := isFinite(sizes(change))
		exact := sym.LessEqual(merit, zero).Mul(sym.Max(regular, sym.Less(sizes(z), sym.Const(1e10))))
		lower := sym.Less(merit, best.Mul(one.Sub(sym.Min(share, one).Scale(0.1))))
		// Past a kink the residuals may be larger and the root still far nearer.
		leap := zero
		if n > 1 {
			leap = bold.Mul(sym.Not(lower)).Mul(sym.Less(share, sym.Const(0.02))).Mul(sym.Less(sizes(change), lastLength.Scale(0.05)))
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
}

func isFinite(e sym.Expr) sym.Expr { return sym.Less(sym.Abs(e), sym.Const(huge)) }
