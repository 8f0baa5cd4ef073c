package mechanism

import (
	"mbs/model"
	"mbs/sym"
)

// limits adds an impact at the depth δ = max(least - q, q - greatest), which pushes q back.
func (r *resolver) limits(a *axis, p *model.Passive) {
	var bounds, depths, outwards []sym.Expr
	for side, text := range p.Limits {
		if text != "" && text != "none" {
			bound, outward := r.constant("limits", text), sym.Const(float64(2*side-1))
			bounds, depths, outwards = append(bounds, bound), append(depths, a.value.Sub(bound).Mul(outward)), append(outwards, outward)
		}
	}
	if bounds == nil {
		if p.Stop != (model.Stop{}) {
			r.fail("stop says how the limits yield, and needs limits")
		}
		return
	}
	depth, outward := depths[0], outwards[0]
	if len(bounds) == 2 {
		r.require(sym.LessEqual(bounds[0], bounds[1]), "limits: the first must not exceed the second")
		upper := sym.Less(depths[0], depths[1])
		depth, outward = sym.Select(upper, depths[1], depths[0]), sym.Select(upper, outwards[1], outwards[0])
	}
	if beyond := r.asDrawn(depth); beyond > 1e-3 && !r.startsElsewhere() {
		r.warn("the joint is drawn %.3g beyond its limits, and will be thrown back; use initial to start it inside them", beyond)
	}
	var hardens float64
	if j := &r.Joints[a.joint]; r.pieceOf(j.First.Body).linked || r.pieceOf(j.Second.Body).linked {
		if hardens = hardeningAngle; a.travels {
			hardens = hardeningDepth
		}
	}
	law := r.impact(r.compliance(p.Stop), r.inertiaAlong(a), hardens)
	r.effort(a, r.push(law, a.name, a.rate.Mul(outward), depth).Mul(outward).Neg())
}
