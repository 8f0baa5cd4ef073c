package formulation

import (
	"cmp"

	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/sym"
)

// Sizes are root mean squares, as shares of the size of the bodies.
const (
	// Forces that depend on the motion may have kinks, and a search takes more.
	defaultIterations, searchIterations = 25, 200
	// With an exact tangent, a change of 3e-4 leaves an error of its square.
	quadraticChange  = 3e-4
	negligibleChange = 1e-11
	// A state below this share of its scale is judged as if it had this size.
	leastState = 1e-3
	// The first change is about the integrator's own error. A later one this
	// much smaller leaves an error far below it.
	shareOfFirst = 1e-2
	// Multipliers that leave a gap of this share of the change have not caught up, as
	// happens near a singular pose, and get a few more iterations.
	lag, negligibleGap, patience = 1e-4, 1e-15, 6
	closedGap                    = 1e-6
	// A change of the multipliers that alone would move an average body this far in a step.
	singularLeap = 3e-4
	// A step that runs out of iterations is sound if within these.
	soundChange, soundGap = 1e-5, 1e-4
	// The share of a prescribed speed that a sound step may miss.
	soundSpeed = 0.05
	// A user who caps the iterations has chosen time over accuracy.
	cappedChange, cappedGap = 1e-2, 1e-3
)

// speedsMet returns 0 if a constraint that prescribes a speed is far from met. Such
// a conflict opens no gap that grows, so the bounds on gaps would let it pass.
func (s *Step) speedsMet() sym.Expr {
	met := sym.Const(1)
	for _, c := range s.Equations.Constraints {
		if c.Holonomic || c.Drift.IsZero() {
			continue
		}
		speed := sym.Abs(c.Drift)
		for _, t := range c.Row {
			speed = speed.Add(sym.Abs(t.Value.Mul(s.Before.Velocity[t.Index])))
		}
		excess := sym.Abs(c.Velocity).Sub(speed.Scale(soundSpeed))
		met = met.Mul(sym.LessEqual(c.Relative(excess).Mul(s.Size), sym.Const(closedGap)))
	}
	return met
}

// judge decides, after each iteration, how much of its change to take, whether to
// factor again, and whether to stop. It compares squares.
type judge struct {
	n  *newton
	cv sym.Expr

	limit          int
	done, refactor sym.Expr
	count          sym.Expr
	// change judges states by their own size; rough counts small ones by their scale.
	change, rough, gap sym.Expr
	first, last, share sym.Expr
	search             *search
}

func newJudge(n *newton, cv sym.Expr) *judge {
	b, g := n.Builder, n.Builder.Graph()
	j := &judge{
		n: n, cv: cv, limit: n.MaxIterations, done: g.Variable("converged"), refactor: sym.Const(1), count: g.Variable("iteration"),
		change: g.Variable("change"), rough: g.Variable("rough_change"), gap: g.Variable("gap"),
		first: g.Variable("first_change"), last: g.Variable("last_change"), share: g.Variable("share"),
	}
	if j.limit == 0 && n.exact() {
		j.limit = defaultIterations
	} else if j.limit == 0 {
		j.limit = searchIterations
	}
	b.Assign([]sym.Expr{j.count, j.first, j.last, n.yielding, j.share}, []sym.Expr{{}, {}, {}, {}, sym.Const(1)})
	if !n.exact() {
		j.refactor = g.Variable("refactor")
		b.Set(j.refactor, sym.Const(1))
		j.search = newSearch(n)
	}
	return j
}

func below(square sym.Expr, bound float64) sym.Expr {
	return sym.LessEqual(square, sym.Const(bound*bound))
}

// squareFloor returns the square of a share of a state's typical size.
func squareFloor(x mechanism.State, share float64) sym.Expr {
	return sym.Const(share * cmp.Or(x.Scale, 1)).Square()
}

func (j *judge) measure() {
	n, b, e := j.n, j.n.Builder, j.n.Equations
	reach := n.Size.Square().Scale(0.25).Square()
	motion := penalty.Relative(e, n.change).Mul(reach)
	states := func(least float64) sym.Expr {
		var terms []sym.Expr
		for i := len(e.Position); i < len(e.Velocity); i++ {
			state := e.Mechanism.States[i-len(e.Position)]
			if state.Follows {
				continue
			}
			size := e.Velocity[i].Square().Add(n.Before.Velocity[i].Square()).Add(squareFloor(state, least))
			terms = append(terms, n.change[i].Square().Div(size))
		}
		return sym.Sum(terms...).Mul(j.cv.Square()).Scale(1 / float64(max(len(terms), 1)))
	}
	b.Set(j.change, motion.Add(states(leastState)))
	b.Set(j.rough, motion.Add(states(1)))
	b.Set(j.gap, reach.Mul(stencil.MeanSquare(len(n.scaled), func(i int) sym.Expr { return n.scaled[i].Mul(n.jacobian.Softness[i]) })))
	leap := j.gap.Scale(n.weights.Contrast * n.weights.Contrast)
	b.Set(n.yielding, sym.Max(n.yielding, sym.Not(below(leap, singularLeap))))
	b.Set(j.count, j.count.Add(sym.Const(1)))
}

// assess judges an iteration, and returns the share of its change to take.
func (j *judge) assess() sym.Expr {
	n, b := j.n, j.n.Builder
	j.measure()
	var small sym.Expr
	switch {
	case n.Tolerance > 0:
		small = below(j.change, n.Tolerance)
	case n.exact():
		lagging := sym.Less(j.change.Scale(lag*lag), j.gap).Mul(sym.Not(below(j.gap, negligibleGap))).Mul(sym.Not(n.yielding))
		small = below(j.change, quadraticChange).Mul(sym.Not(lagging.Mul(sym.Less(j.count, sym.Const(patience)))))
	default:
		stalled := sym.Less(sym.Const(4), j.count).Mul(sym.Less(j.last.Scale(0.25), j.change)).Mul(below(j.rough, n.weights.Precision.Noise))
		dwindled := sym.LessEqual(j.change, j.first.Scale(shareOfFirst*shareOfFirst)).Mul(below(j.rough, quadraticChange))
		small = sym.Max(sym.Max(below(j.change, negligibleChange), stalled), dwindled)
	}
	b.Set(j.done, small.Mul(below(j.gap, closedGap)))
	if n.exact() {
		return sym.Const(1)
	}

	// An old factorization that no longer shrinks the change is not trusted, and
	// a fresh one that does not starts a search: kinks in a force can make it cycle.
	isFirst := sym.LessEqual(j.count, sym.Const(1))
	slow := sym.Not(isFirst).Mul(sym.Not(sym.LessEqual(j.change, j.last.Scale(0.25))))
	discard := slow.Mul(sym.Not(j.refactor)).Mul(sym.Not(j.done)).Mul(sym.Less(j.count, sym.Const(float64(j.limit))))
	cycling := sym.Less(sym.Const(4), j.count).Mul(sym.Less(j.last.Scale(0.8), j.change))
	fresh := j.hold(j.refactor)
	again := sym.Not(isFirst).Mul(sym.Less(j.last.Scale(0.01), j.change))
	if j.search.network {
		j.search.catch(sym.Not(sym.LessEqual(j.change, j.last.Scale(100))), fresh)
		// Only the matrix that made a change can tell that it overshot.
		again = sym.Not(fresh).Mul(sym.Not(sym.LessEqual(j.change, j.last.Scale(0.01))))
	}
	b.Assign([]sym.Expr{j.share, j.search.wanted, j.refactor, j.first, j.last}, []sym.Expr{
		sym.Not(discard),
		sym.Max(j.search.wanted, cycling),
		again,
		sym.Select(isFirst, j.change, j.first),
		sym.Select(discard, j.last, j.change),
	})
	b.When(j.search.wanted.Mul(sym.Not(j.done)), func() { j.search.steer(j.share, j.refactor, fresh) })
	return j.share
}

// hold returns a variable with the present value of e, unless e is of parameters.
func (j *judge) hold(e sym.Expr) sym.Expr {
	if j.n.exact() {
		return e
	}
	held := j.n.Builder.Graph().Variable("share")
	j.n.Builder.Set(held, e)
	return held
}

// verdict counts the iterations, and returns 1 if the stage is sound.
func (j *judge) verdict() sym.Expr {
	n, b := j.n, j.n.Builder
	b.Set(n.Iterations, n.Iterations.Add(j.count))
	b.Set(n.Capped, sym.Max(n.Capped, sym.Not(j.done)))
	change, gap := soundChange, soundGap
	if n.exact() {
		change = quadraticChange
	}
	if n.MaxIterations > 0 {
		change, gap = cappedChange, cappedGap
	}
	return sym.Max(j.done, below(j.rough, change).Mul(below(j.gap, gap)))
}
