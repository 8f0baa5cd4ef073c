package mechanism

import (
	"math"

	"mbs/model"
	"mbs/sym"
)

// An impact is the law of a contact point or a joint's stop. At a depth δ > 0 it pushes with
//
//	N = H max(0, k δ + δ̇ min(c, χ k δ/max(u, |δ̇|))),  H = 1 + (δ/δ₀)²
//
// and stores ∫ H k δ dδ. N is continuous, never pulls, and never returns more
// than it took. Below the cap c this is the law of Hunt and Crossley for an
// impact at the speed u, whose restitution depends on χ alone: not on the speed,
// the mass or the stiffness. A state remembers u.
type impact struct {
	stiffness, damping, loss sym.Expr // k, c and χ
	// hardening is 1/δ₀², or zero.
	hardening sym.Expr
	// remembers is false if u is left at zero, which makes the damper linear except near δ = 0.
	remembers bool
	// allowance is added to u, in m/s.
	allowance sym.Expr
	// mass is what the stiffness is thought to act on.
	mass sym.Expr
}

// frequency is √(k/m) by default, in rad/s. The trapezoidal rule at 1 ms then takes
// exactly eleven steps over an elastic bounce, and its errors on the way in and out cancel.
var frequency = 2000 * math.Tan(math.Pi/22)

const (
	// leastRestitution is the least that such steps resolve.
	leastRestitution = 0.03
	// Damping ratios of the cap c, with and without a memory of u.
	rememberedRatio, plainRatio = 8, 2.5
	// These are χ without a restitution, and beside a given damping.
	plainLoss, dampedLoss = 8, 20
	// memoryLag is how quickly u follows the closing speed, in s.
	memoryLag = 1e-3
	// These are δ₀ for an elastic impact, in m and rad. A lossy one is shallower, and hardens sooner.
	hardeningDepth, hardeningAngle = 0.02, 0.06
)

// A compliance holds what a model says of an impact. Whatever is nil follows from the masses.
type compliance struct{ stiffness, damping, loss *sym.Expr }

func (r *resolver) compliance(keys model.Stop) (c compliance) {
	if keys.Stiffness != "" {
		c.stiffness = new(r.positive("stiffness", keys.Stiffness))
	}
	if keys.Damping != "" {
		c.damping = new(r.nonNegative("damping", keys.Damping))
	}
	if keys.Restitution != "" {
		if c.damping != nil {
			r.fail("give either restitution or damping: each sets how much an impact loses")
		}
		e := r.constant("restitution", keys.Restitution)
		r.require(isNonNegative(e).Mul(sym.LessEqual(e, sym.Const(1))), "the restitution must be from 0 to 1")
		c.loss = new(lossFor(e))
	}
	return c
}

// lossFor returns the χ that gives the restitution e. With y = e χ, it solves
// 1 - y = (1 + χ) exp(-χ - y) by Newton's method, from the root's limit for e → 1.
func lossFor(e sym.Expr) sym.Expr {
	one := sym.Const(1)
	e = sym.Max(e, sym.Const(leastRestitution))
	limit := one.Sub(e).Scale(1.5)
	y := sym.Min(limit, one)
	for range 4 {
		loss := y.Div(e)
		decay := sym.Exp(loss.Add(y).Neg())
		residual := one.Sub(y).Sub(one.Add(loss).Mul(decay))
		y = y.Sub(residual.Div(decay.Mul(one.Add(loss.Add(y).Div(e))).Sub(one)))
	}
	return sym.Select(sym.Less(e, sym.Const(0.95)), y, limit).Div(e)
}

// impact completes a compliance for a mass or an inertia, which may be zero if
// there is a stiffness. Unless depth is zero, a default stiffness hardens beyond about there.
func (r *resolver) impact(c compliance, mass sym.Expr, depth float64) impact {
	law := impact{mass: mass, stiffness: mass.Scale(frequency * frequency), loss: sym.Const(plainLoss), remembers: c.loss != nil}
	switch known := r.nominal(mass) > 0; {
	case c.stiffness == nil && !known:
		r.fail("there is no mass here for a stiffness to follow from; give the bodies mass, or give a stiffness")
	case !known:
		law.stiffness, law.mass = *c.stiffness, c.stiffness.Scale(1/(frequency*frequency))
	case c.stiffness != nil:
		law.stiffness = *c.stiffness
	}
	r.noteImpact(math.Sqrt(r.nominal(law.mass) / r.nominal(law.stiffness)))
	critical := sym.Sqrt(law.stiffness.Mul(law.mass)).Scale(2)
	switch {
	case c.damping != nil:
		law.damping, law.loss = *c.damping, sym.Const(dampedLoss)
	case law.remembers:
		law.damping, law.loss = critical.Scale(rememberedRatio), *c.loss
	default:
		law.damping = critical.Scale(plainRatio)
	}
	if c.stiffness == nil && depth > 0 {
		law.hardening = law.loss.Add(sym.Const(1)).Scale(1 / (depth * depth))
	}
	return law
}

// allowFor makes up for a steady acceleration a into the surface, such as gravity's,
// which would take about 1.25 a/ω from the rebound while the push fades. The
// allowance is fitted to simulated drops; a greater u only damps less.
func (law *impact) allowFor(acceleration sym.Expr) {
	time := sym.Sqrt(ratio(law.mass, law.stiffness).Mul(law.loss.Square().Scale(1.8).Add(sym.Const(9))))
	law.allowance = sym.Max(sym.Expr{}, acceleration).Mul(time)
}

// A briefest is the impact that is stiffest for its mass.
type briefest struct {
	at Source
	// time is √(m/k), in s.
	time float64
}

func (r *resolver) noteImpact(time float64) {
	if r.briefest == nil || time < r.briefest.time {
		r.briefest = &briefest{r.at, time}
	}
}

// checkStep warns of an impact that the model's step would not resolve.
func (r *resolver) checkStep() {
	step := r.Simulation.Step
	if step == 0 {
		step = 1e-3
	}
	if b := r.briefest; b != nil && step > b.time {
		r.context = context{at: b.at}
		r.warn("an impact lasts about %.2g s, and can gain energy unless the step is below %.2g s; "+
			"set such a step under simulation, or give a lower stiffness", math.Pi*b.time, b.time/2)
	}
}

// push returns N for a depth δ that grows at the rate closing, and stores the
// energy. If a second depth is given, both ends of a segment share one damper.
func (r *resolver) push(law impact, name string, closing sym.Expr, depths ...sym.Expr) sym.Expr {
	var zero, depth, hardened sym.Expr
	for _, d := range depths {
		d = sym.Max(zero, d)
		excess := law.hardening.Mul(d.Square())
		depth, hardened = depth.Add(d), hardened.Add(d.Add(d.Mul(excess)))
		r.stored = append(r.stored, law.stiffness.Mul(d.Square()).Mul(excess.Scale(0.25).Add(sym.Const(0.5))))
	}
	touching, speed := sym.Less(zero, depth), sym.Abs(closing)
	if law.remembers {
		u := r.addState(name+".impact", nil)
		lag := sym.Max(zero, closing).Sub(r.States[u].Value).Scale(1 / memoryLag)
		r.setRate(u, sym.Select(touching, sym.Max(zero, lag), lag))
		speed = sym.Max(r.States[u].Value.Add(law.allowance), speed)
	}
	spring, damping := law.stiffness.Mul(hardened), law.damping
	if !law.hardening.IsZero() {
		damping = damping.Mul(hardened.Div(depth))
	}
	most := law.loss.Mul(spring)
	damper := closing.Mul(sym.Select(sym.LessEqual(damping.Mul(speed), most), damping, most.Div(speed)))
	return sym.Select(touching, sym.Max(zero, spring.Add(damper)), zero)
}
