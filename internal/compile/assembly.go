package compile

import (
	"math"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/sym"
)

// Gaps are shares of a constraint's length.
const (
	// A gap below nearGap is closed at once, without following a path.
	nearGap = 1e-3
	// longestTurn is the most, in rad, that a body turns in one move along the path.
	longestTurn = 0.03
	// longestStride is the most of the path that one move covers.
	longestStride = 1.0 / 16
	mostMoves     = 100_000
	// patience is the number of moves without progress after which assembly fails.
	patience = 100
)

// place closes the constraints on the working positions along the path
//
//	Φ(q) = rest·Φ(q₀),   rest going from 1 to 0,
//
// in moves so short that it stays on the branch it starts from. Each move is the
// least that will do, weighted by mass. It overwrites the working velocities.
func (w *Writer) place() {
	b, g, e, p := w.Builder, w.Builder.Graph(), w.Equations, w.Projector
	closedGap, looseGap := w.Weights.Precision.ClosedGap, w.Weights.Precision.LooseGap
	var (
		residual, offset = g.Variables("gap", len(p.Constraints)), g.Variables("first_gap", len(p.Constraints))
		gap, best, last  = g.Variable("widest_gap"), g.Variable("best_gap"), g.Variable("last_gap")
		rest, mark, aim  = g.Variable("rest"), g.Variable("marked_rest"), g.Variable("aim")
		stride, turn     = g.Variable("stride"), g.Variable("turn")
		idle, kick       = g.Variable("idle"), g.Variable("kick")
		closed, done     = g.Variable("closed"), g.Variable("placed")
		share            = g.Variable("share")
		zero, one        = sym.Expr{}, sym.Const(1)
	)
	measure := b.Routine("measure_gaps", func() {
		b.Assign(residual, stencil.Each(len(residual), func(i int) sym.Expr {
			if i < len(e.Constraints) {
				return p.Constraints[i].Position
			}
			return sym.Select(w.starting, p.Constraints[i].Position, zero)
		}))
		gaps := stencil.Each(len(residual), func(i int) sym.Expr { return sym.Abs(p.Constraints[i].Relative(residual[i])) })
		sum := sym.Sum(gaps...)
		b.Set(gap, sym.Select(sym.LessEqual(zero, sum), stencil.Largest(gaps), sum))
	})
	b.Set(w.placing, one)
	b.Invoke(measure)
	b.Assign(offset, residual)
	b.Assign([]sym.Expr{rest, mark, stride, best, idle, closed}, []sym.Expr{
		sym.Less(sym.Const(nearGap), gap), one, sym.Const(longestStride), gap, zero, sym.LessEqual(gap, sym.Const(closedGap)),
	})
	b.When(sym.Not(closed), func() {
		b.Repeat(mostMoves, done, func() {
			p.Factor()
			b.Set(aim, sym.Max(rest.Sub(stride), zero))
			p.Solve(nil, func(i int, _ coords.Constraint) sym.Expr { return residual[i].Sub(aim.Mul(offset[i])) }, 2)

			b.Assign(e.Velocity[:len(p.X)], p.X)
			b.Set(turn, stencil.Largest(stencil.Each(len(e.Turning), func(i int) sym.Expr { return sym.Abs(e.Turning[i]) })))
			room := sym.Const(longestTurn).Div(sym.Max(turn, sym.Const(longestTurn/4)))
			b.Set(share, sym.Min(room, one))
			// A pose drawn at a dead point has no side to go to until it is nudged.
			b.Set(kick, sym.Select(idle.Sub(sym.Const(patience/5)), zero, w.starting))
			b.Assign(e.Position, stencil.Each(len(p.X), func(i int) sym.Expr {
				return e.Position[i].Add(share.Mul(p.X[i])).Add(kick.Scale(nudge(i) * e.Variables[i].Size))
			}))
			w.CountTurns()
			b.Assign([]sym.Expr{rest, stride, last}, []sym.Expr{
				rest.Sub(share.Mul(rest.Sub(aim))),
				sym.Max(sym.Min(stride.Mul(room).Scale(0.7), sym.Const(longestStride)), sym.Const(1e-9)),
				gap,
			})

			b.Invoke(measure)
			progress := sym.Max(sym.Less(gap, best.Scale(0.5)), sym.Less(rest, mark.Sub(sym.Const(1e-5))))
			b.Assign([]sym.Expr{best, mark, idle}, []sym.Expr{
				sym.Select(progress, gap, best), sym.Select(progress, rest, mark), sym.Select(progress, zero, idle.Add(one)),
			})
			settled := sym.LessEqual(gap, sym.Const(looseGap)).Mul(sym.Less(last.Scale(0.9), gap))
			b.Set(closed, sym.Max(sym.LessEqual(gap, sym.Const(closedGap)), settled))
			b.Set(done, sym.Max(closed, sym.Not(sym.Less(idle, sym.Const(patience)).Mul(sym.LessEqual(zero, gap)))))
		})
	})
	w.failUnless(sym.Max(closed, sym.LessEqual(gap, sym.Const(looseGap))), Unassembled)
}

// nudge returns a small number that follows no pattern in i.
func nudge(i int) float64 {
	_, fraction := math.Modf(float64(i+1) * float64(i+2) * math.Phi)
	return longestTurn * (fraction - 0.5)
}
