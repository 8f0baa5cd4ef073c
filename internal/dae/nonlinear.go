package dae

import (
	"math"
	"slices"

	"mbs/internal/stencil"
	"mbs/sym"
)

// A loop is what is left of a nonlinear block: as many residuals as torn unknowns.
type loop struct {
	torn      []int
	residuals []sym.Expr
	at        []Label
	root      Root
}

// Root is a set of values that are found by iteration, from where they last were.
type Root struct {
	// Position is that of an equation, and Parts lists the components.
	Position, Parts string
	// Values are held symbols, which start at Guesses.
	Values, Guesses []sym.Expr
	Scales          []float64
	// Residuals are zero at the root, and Next is Newton's step towards it.
	Residuals, Next []sym.Expr
	// Exact says that Next is the root nearest to Values.
	Exact bool
}

// iterate gives each torn unknown a held value z. Its formula is z, with the
// derivatives of Newton's change -J⁻¹r, which at a root are those of the root.
func (x *solution) iterate(l *loop, formulas map[int]sym.Expr) {
	l.root = Root{Position: newError(l.at, "").Position, Parts: parts(l.at)}
	held := map[sym.Expr]sym.Expr{}
	for _, u := range l.torn {
		v := &x.unknowns[u]
		held[v.symbol] = x.Held(v.Name)
		l.root.Values, l.root.Guesses = append(l.root.Values, held[v.symbol]), append(l.root.Guesses, x.first(u))
		l.root.Scales = append(l.root.Scales, v.Scale)
		x.loopOf[u] = l
	}
	x.refuseOpaque(l)
	atHeld := sym.Substitution(func(v sym.Expr) sym.Expr {
		if z, torn := held[v]; torn {
			return z
		}
		return v
	})
	for _, r := range l.residuals {
		l.root.Residuals = append(l.root.Residuals, atHeld(r))
	}
	changes := x.solveSlopes(l, l.residuals, func(slope sym.Expr) sym.Expr { return sym.Given(atHeld(slope), sym.Expr{}) }, atHeld)
	for k, u := range l.torn {
		z := l.root.Values[k]
		formulas[u], l.root.Next = sym.Given(z, changes[u]), append(l.root.Next, z.Add(changes[u]))
	}
	if len(l.torn) == 1 {
		if root, solved := x.solveTrigonometric(l.residuals[0], l.torn[0], l.root.Values[0]); solved {
			l.root.Next[0], l.root.Exact = root, true
		}
	}
	x.loops = append(x.loops, l)
}

// solveSlopes solves J·x + rests = 0, where J is the loop's Jacobian. The two
// functions rewrite its entries that move, and the rests.
func (x *solution) solveSlopes(l *loop, rests []sym.Expr, slope, rest func(sym.Expr) sym.Expr) map[int]sym.Expr {
	symbols := make([]sym.Expr, len(l.torn))
	for k, u := range l.torn {
		symbols[k] = x.unknowns[u].symbol
	}
	gradient, g := sym.Gradient(symbols), x.newElimination(anyColumn)
	for i, r := range l.residuals {
		f := form{rest: rest(rests[i])}
		for _, t := range gradient(r) {
			if x.varies(t.Value) {
				t.Value = slope(t.Value)
			}
			f.terms = append(f.terms, sym.Term{Index: l.torn[t.Index], Value: t.Value})
		}
		g.add(f, i)
	}
	return g.solveAll(l.torn, l.at)
}

// differentiate finds the rates ż of the torn unknowns, from J ż + ∂r/∂t = 0.
func (x *solution) differentiate(l *loop) {
	rests := make([]sym.Expr, len(l.residuals))
	for i, r := range l.residuals {
		rests[i] = x.Rate(r, l.at[0])
	}
	others := sym.Substitution(func(v sym.Expr) sym.Expr {
		if u, ok := x.index[v]; ok && slices.Contains(l.torn, x.unknowns[u].lower) {
			return sym.Expr{}
		}
		return v
	})
	rates := x.solveSlopes(l, rests, func(slope sym.Expr) sym.Expr { return slope }, others)
	for _, u := range l.torn {
		if _, solved := x.formulas[x.higher(u)]; !solved && !x.given[x.higher(u)] {
			x.formulas[x.higher(u)] = rates[u]
		}
	}
}

// refuseOpaque fails if a torn unknown is an argument of a Go function, which the iteration cannot call.
func (x *solution) refuseOpaque(l *loop) {
	sym.Walk(func(e sym.Expr) {
		if e.Op() == sym.OpGiven && slices.ContainsFunc(x.incidence(e), func(u int) bool { return x.loopOf[u] == l }) {
			fail(l.at, "the equations of %s would have to be solved for an argument of a Go function; write the function as an expression", parts(l.at))
		}
	}, l.residuals...)
}

// solveTrigonometric solves a·sin x + b·cos x + c = 0 in closed form, for the root nearest to last:
//
//	x = θ + δ or θ + π - δ, give or take whole turns;  θ = atan2(-b, a),  δ = asin(-c/√(a² + b²))
func (s *System) solveTrigonometric(residual sym.Expr, u int, last sym.Expr) (root sym.Expr, solved bool) {
	angle := s.unknowns[u].symbol
	// The sine and the cosine stand in as columns of numbers that no unknown has.
	p := s.newSplitter(func(i int) bool { return i == u })
	sine, cosine := len(s.unknowns), len(s.unknowns)+1
	p.memo[sym.Sin(angle)] = form{terms: []sym.Term{{Index: sine, Value: sym.Const(1)}}}
	p.memo[sym.Cos(angle)] = form{terms: []sym.Term{{Index: cosine, Value: sym.Const(1)}}}
	f := p.split(residual)
	if len(p.curved) > 0 || len(f.terms) == 0 || f.terms[0].Index == u {
		return root, false
	}
	var ab [2]sym.Expr
	for _, t := range f.terms {
		ab[t.Index-sine] = t.Value
	}
	nearest := func(x sym.Expr, period float64) sym.Expr {
		return x.Add(sym.Floor(last.Sub(x).Scale(1 / period).Add(sym.Const(0.5))).Scale(period))
	}
	theta := sym.Atan2(ab[1].Neg(), ab[0])
	if f.rest.IsZero() {
		return nearest(theta, math.Pi), true
	}
	delta := sym.Apply(sym.OpAsin, f.rest.Neg().Div(sym.Vec{ab[0], ab[1]}.Norm()))
	rising, falling := nearest(theta.Add(delta), 2*math.Pi), nearest(theta.Add(sym.Const(math.Pi)).Sub(delta), 2*math.Pi)
	return sym.Select(sym.Less(sym.Abs(falling.Sub(last)), sym.Abs(rising.Sub(last))), falling, rising), true
}

// roots returns those of the loops, resolved.
func (x *solution) roots() []Root {
	all := make([]Root, len(x.loops))
	for i, l := range x.loops {
		all[i] = l.root
		all[i].Residuals, all[i].Next = x.resolveAll(l.root.Residuals), x.resolveAll(l.root.Next)
	}
	return all
}

func (x *solution) resolveAll(list []sym.Expr) []sym.Expr {
	return stencil.Each(len(list), func(i int) sym.Expr { return x.resolve(list[i]) })
}
