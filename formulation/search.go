package formulation

import (
	"slices"

	"mbs/internal/penalty"
	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/sym"
)

// search rescues an iteration that cycles. Where a force has a steep part between
// two flat ones, as dry friction has, Newton's change d leaps across it and back.
// The search keeps the factorization and bisects the share s of d until the next
// change δ has little left along d:
//
//	p(s) = dᵀ M δ / dᵀ M d,   p(0) = 1
//
// The matrix is then factored there, on the steep part.
type search struct {
	n *newton
	// wanted stays 1 once the iteration has cycled. under is 1 while s is being sought.
	wanted, under sym.Expr
	// The present share is at, and p is zero between low and high.
	at, low, high sym.Expr
	// direction holds d, and then the multipliers' change that goes with it.
	direction []sym.Expr
	// network says that components have states. kept is then 1 if d is the last change, and its matrix was fresh.
	network bool
	kept    sym.Expr
}

func newSearch(n *newton) *search {
	g := n.Builder.Graph()
	s := &search{
		n: n, wanted: g.Variable("cycled"), under: g.Variable("searching"),
		at: g.Variable("search_share"), low: g.Variable("search_low"), high: g.Variable("search_high"),
		direction: g.Variables("search_direction", len(n.change)+len(n.scaled)),
	}
	n.Builder.Assign([]sym.Expr{s.wanted, s.under}, make([]sym.Expr, 2))
	if s.network = slices.ContainsFunc(n.Equations.Mechanism.States, func(x mechanism.State) bool { return x.Network }); s.network {
		s.kept = g.Variable("search_kept")
		n.Builder.Set(s.kept, sym.Expr{})
	}
	return s
}

// catch starts the search at once, back along the last change, if that overshot: up an
// exponential, the way back is too slow or not finite.
func (s *search) catch(overshot, fresh sym.Expr) {
	b, one := s.n.Builder, sym.Const(1)
	b.When(sym.Not(s.wanted), func() {
		caught := s.kept.Mul(sym.Not(fresh)).Mul(overshot)
		b.Assign([]sym.Expr{s.wanted, s.under, s.kept}, []sym.Expr{caught, caught, fresh})
		b.When(fresh, func() {
			b.Assign(s.direction, slices.Concat(s.n.change, s.n.scaled))
			b.Assign([]sym.Expr{s.at, s.low, s.high}, []sym.Expr{one, {}, one})
		})
	})
}

// steer follows an iteration whose matrix was fresh, or else factored for d. It
// may replace the change by d, and sets the share to take and whether to factor next.
func (s *search) steer(share, refactor, fresh sym.Expr) {
	const settled = 0.2 // of |p|
	b, one := s.n.Builder, sym.Const(1)
	measure, narrowest := s.left, 1e-3 // of high - low
	if s.network {
		measure, narrowest = s.fidelity, 1e-12 // the slopes of a diode differ by nearly as much
	}
	change, zero := slices.Concat(s.n.change, s.n.scaled), sym.Expr{}
	resumed := b.Graph().Variable("resumed")
	b.Set(resumed, s.under)
	b.When(sym.Not(resumed), func() {
		b.Assign(s.direction, change)
		b.Assign([]sym.Expr{s.under, s.at, s.low, s.high, share, refactor}, []sym.Expr{fresh, one, zero, one, fresh, sym.Not(fresh)})
	})
	b.When(resumed, func() {
		p := measure(change)
		short := sym.Less(zero, p)
		low, high := sym.Select(short, s.at, s.low), sym.Select(short, s.high, s.at)
		onward := sym.Not(sym.LessEqual(sym.Abs(p), sym.Const(settled))).Mul(sym.Less(sym.Const(narrowest), high.Sub(low)))
		next := low.Add(high).Scale(0.5)
		b.Assign([]sym.Expr{s.under, s.at, s.low, s.high, share, refactor}, []sym.Expr{onward, next, low, high, onward.Mul(next.Sub(s.at)), sym.Not(onward)})
		b.Assign(change, s.direction)
	})
}

func (s *search) left(change []sym.Expr) sym.Expr {
	momentum := make([]sym.Expr, len(s.n.Equations.Position))
	s.n.Equations.SubtractMass(momentum, s.direction)
	along := func(x []sym.Expr) sym.Expr {
		return sym.Sum(stencil.Each(len(momentum), func(i int) sym.Expr { return momentum[i].Mul(x[i]) })...)
	}
	return along(change).Div(along(s.direction))
}

// fidelity is p for the states of components, which have no mass to weigh them by. It is zero
// just past the first kink along d, so the search follows the kinks one by one (Katzenelson):
//
//	p(s) = 0.3 - |δ - (1 - s) d| / |s d|
func (s *search) fidelity(change []sym.Expr) sym.Expr {
	n, e, d := s.n, s.n.Equations, s.direction
	square := func(x []sym.Expr) sym.Expr {
		terms := []sym.Expr{penalty.Relative(e, x).Mul(n.Size.Square())}
		for i := len(e.Position); i < len(e.Velocity); i++ {
			terms = append(terms, x[i].Square().Div(n.Before.Velocity[i].Square().Add(d[i].Mul(n.Size).Square()).Add(squareFloor(e.Mechanism.States[i-len(e.Position)], leastState))))
		}
		return sym.Sum(terms...)
	}
	departure := stencil.Moved(change, s.at.Sub(sym.Const(1)), d)
	return sym.Const(0.3).Sub(sym.Sqrt(square(departure).Div(square(d))).Div(s.at))
}
