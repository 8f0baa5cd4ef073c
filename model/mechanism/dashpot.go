package mechanism

import "mbs/sym"

// Dashpot is a share of the slopes of the loads and states that are Outlined, for
// Newton's method to use in place of their derivatives. It stands for the effort
//
//	-Stiffness ∫ Speed dt - Damping Speed
//
// along Speed, with all coefficients held. Dashpots need not be exact, as they
// affect only how fast a step converges; in return their matrix is symmetric.
type Dashpot struct {
	// Speed is linear in rates of measures and in states.
	Speed              sym.Expr
	Stiffness, Damping sym.Expr
}

// outline marks the loads from number first on.
func (r *resolver) outline(first int) {
	for i := first; i < len(r.Loads); i++ {
		r.Loads[i].Outlined = true
	}
}

// outlineState adds the dashpots of a state x, of the stiffness c and the damping d, that obeys
//
//	F = c x + d ẋ = share (c x - d speed)
//
// Times -c, the slopes of ẋ mirror those of F.
func (r *resolver) outlineState(state int, c, d, share, speed sym.Expr) {
	s, rate := &r.States[state], c.Div(d)
	s.Weight = c.Neg()
	r.Dashpots = append(r.Dashpots,
		Dashpot{Speed: speed.Sub(rate.Mul(s.Value)), Damping: share.Mul(d)},
		Dashpot{Speed: s.Value, Damping: rate.Mul(c).Neg()})
}
