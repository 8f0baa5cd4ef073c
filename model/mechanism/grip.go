package mechanism

import (
	"cmp"

	"mbs/model"
	"mbs/sym"
)

// The curves of a passenger car's tyre, from ChTMeasyTire.cpp of Project Chrono
// (BSD-3-Clause, © 2016 Project Chrono Development Team).
var (
	usualLongitudinal = model.Grip{Slope: "[18.37, 19.47]", Peak: "[1.129, 1.090]", PeakSlip: "0.139", Sliding: "[0.801, 0.769]", SlidingSlip: "0.667"}
	usualLateral      = model.Grip{Slope: "[15.98, 12.85]", Peak: "[1.001, 0.914]", PeakSlip: "[0.1485, 0.185]", Sliding: "[0.834, 0.773]", SlidingSlip: "[0.965, 1.071]"}
	usualTrail        = model.Trail{Ratio: "[0.178, 0.190]", ZeroSlip: "[0.163, 0.204]", EndSlip: "[0.965, 1.071]"}
)

// heaviest is the load, over the nominal one, beyond which a tyre's curves keep their shape.
const heaviest = 3.5

// A byLoad is a + b q, where q is a tyre's load over the nominal one.
type byLoad struct{ a, b sym.Expr }

func (v byLoad) at(q sym.Expr) sym.Expr { return v.a.Add(v.b.Mul(q)) }

// exceeds returns 1 if v > w at every load.
func (v byLoad) exceeds(w byLoad) sym.Expr {
	q := sym.Const(heaviest)
	return sym.Less(w.a, v.a).Mul(sym.Less(w.at(q), v.at(q)))
}

// byLoad reads a positive number, or its values at q = 1 and q = 2.
func (r *resolver) byLoad(key string, text, usual model.Expr) byLoad {
	values := r.perAxis(key, cmp.Or(text, usual), 2)
	slope := values[1].Sub(values[0])
	v := byLoad{values[0].Sub(slope), slope}
	r.require(v.exceeds(byLoad{}), key+" must be positive, at all loads from zero to 3.5 times the nominal one")
	return v
}

// A grip holds D, FM, sM, FS and sS, with the forces as shares of the load.
type grip [5]byLoad

func (r *resolver) grip(key string, given, usual model.Grip) grip {
	g := grip{
		r.byLoad(key+": slope", given.Slope, usual.Slope),
		r.byLoad(key+": peak", given.Peak, usual.Peak),
		r.byLoad(key+": peak_slip", given.PeakSlip, usual.PeakSlip),
		r.byLoad(key+": sliding", given.Sliding, usual.Sliding),
		r.byLoad(key+": sliding_slip", given.SlidingSlip, usual.SlidingSlip),
	}
	r.require(g[4].exceeds(g[2]), key+": sliding_slip must exceed peak_slip, at all loads from zero to 3.5 times the nominal one")
	r.require(sym.LessEqual(g[3].at(sym.Const(1)), g[1].at(sym.Const(1))), key+": sliding must not exceed peak; give both")
	return g
}

// secant returns F/(s Fz) at the combined slip s, of whose square the share c² is
// longitudinal. Each of the five numbers is blended as √(X² c² + Y² (1 - c²)), and
//
//	F = D s/(1 + σ (σ + D sM/FM - 2)),  σ = s/sM,               up to sM
//	F = FM - (FM - FS) σ² (3 - 2σ),     σ = (s - sM)/(sS - sM), up to sS
//
// with D at least 2 FM/sM, so that the curve has no inflection before its peak.
func secant(x, y grip, q, share, s sym.Expr) sym.Expr {
	var blend [5]sym.Expr
	for i := range blend {
		across := y[i].at(q).Square()
		blend[i] = sym.Sqrt(across.Add(x[i].at(q).Square().Sub(across).Mul(share)))
	}
	one, peak, peakSlip, sliding, slidingSlip := sym.Const(1), blend[1], blend[2], blend[3], blend[4]
	slope, sigma := sym.Max(blend[0], peak.Div(peakSlip).Scale(2)), s.Div(peakSlip)
	rising := slope.Div(one.Sub(sigma).Square().Add(slope.Mul(s).Div(peak)))
	fall := smoothStep(sym.Min(s.Sub(peakSlip).Div(slidingSlip.Sub(peakSlip)), one))
	return sym.Select(sym.LessEqual(s, peakSlip), rising, peak.Sub(peak.Sub(sliding).Mul(fall)).Div(sym.Max(s, peakSlip)))
}

func smoothStep(x sym.Expr) sym.Expr { return x.Square().Mul(sym.Const(3).Sub(x.Scale(2))) }

// A trail holds n₀, s₀ and sE.
type trail struct{ ratio, zero, end byLoad }

func (r *resolver) trail(given model.Trail) (t trail) {
	if given.Ratio == "" || !r.isAbsent(given.Ratio) {
		t.ratio = r.byLoad("trail: ratio", given.Ratio, usualTrail.Ratio)
	}
	t.zero = r.byLoad("trail: zero_slip", given.ZeroSlip, usualTrail.ZeroSlip)
	t.end = r.byLoad("trail: end_slip", given.EndSlip, usualTrail.EndSlip)
	r.require(t.end.exceeds(t.zero), "trail: end_slip must exceed zero_slip, at all loads from zero to 3.5 times the nominal one")
	return t
}

// at returns the trail over the patch's length. With σ = |sy|/s₀ and w = s₀/sE, it is
//
//	n₀ ((1 - w)(1 - σ) + w (1 - σ² (3 - 2σ)))       up to s₀
//	n₀ (1 - w)(1 - σ) ((sE - |sy|)/(sE - s₀))²      up to sE
func (t trail) at(q, lateralSlip sym.Expr) sym.Expr {
	one, zero, end := sym.Const(1), t.zero.at(q), t.end.at(q)
	slip := sym.Min(sym.Abs(lateralSlip), end)
	sigma, w := slip.Div(zero), zero.Div(end)
	line := one.Sub(w).Mul(one.Sub(sigma))
	near, far := line.Add(w.Mul(one.Sub(smoothStep(sigma)))), line.Mul(end.Sub(slip).Div(end.Sub(zero)).Square())
	return t.ratio.at(q).Mul(sym.Select(sym.Less(slip, zero), near, far))
}
