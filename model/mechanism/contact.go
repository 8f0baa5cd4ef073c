package mechanism

import (
	"strconv"

	"mbs/model"
	"mbs/sym"
)

// A contact has an impact at each touch of each pair of its shapes, and with a
// friction coefficient μ also a bristle of the limit μ N, half as stiff.
type contact struct {
	reading
	compliance compliance
	// bounces says that a rebound is wanted.
	bounces bool
	// rubs holds the touches that have friction.
	rubs []rub
}

type rub struct {
	touch
	push    sym.Expr // N
	bristle *bristle
	// sign is -1 if the touch's first shape is one that the contact is against.
	sign sym.Expr
}

func (r *resolver) contact(f *model.Force) *reading {
	c := &contact{compliance: r.compliance(model.Stop{Stiffness: f.Stiffness, Damping: f.Damping, Restitution: f.Restitution})}
	if c.bounces = !r.isAbsent(f.Restitution); f.Damping == "" && f.Restitution == "" {
		c.compliance.loss = new(lossFor(sym.Expr{}))
	}
	if !r.isAbsent(f.Friction) {
		c.task = r.later(func() { r.rub(c, r.friction(f.Friction)) })
	}
	var pushes, depths []sym.Expr
	for _, p := range r.pairs(f) {
		touches, name := r.touches(p.first, p.second), r.at.Name+"."+p.name(r.scope.prefix)
		for i, t := range touches {
			label := name
			if len(touches) > 1 {
				label += "." + strconv.Itoa(i+1)
			}
			pushes, depths = append(pushes, r.addTouch(c, p, t, label)), append(depths, t.depths[0])
		}
		r.checkOverlap(p, depths[len(depths)-len(touches):])
	}
	c.normal, c.gap = sym.Sum(pushes...), largest(depths).Neg()
	return &c.reading
}

func largest(list []sym.Expr) sym.Expr {
	if len(list) == 1 {
		return list[0]
	}
	return sym.Max(largest(list[:len(list)/2]), largest(list[len(list)/2:]))
}

// addTouch applies a touch's normal force and returns it, and readies its friction.
func (r *resolver) addTouch(c *contact, p pair, t touch, name string) sym.Expr {
	var hardens float64
	first, second := r.pieceOf(p.first.Frame.Body), r.pieceOf(p.second.Frame.Body)
	if first.linked || second.linked {
		hardens = hardeningDepth
	}
	law := r.impact(c.compliance, t.mass, hardens)
	if c.bounces && first.ground {
		law.allowFor(r.Gravity.Dot(t.normal))
	} else if c.bounces && second.ground {
		law.allowFor(r.Gravity.Dot(t.normal).Neg())
	}
	push := r.push(law, name, t.normal.Dot(r.velocity(t.spots[1]).Sub(r.velocity(t.spots[0]))), t.depths...)
	r.exchange(c, t.spots, t.normal.Mul(push), p.sign)
	if c.task == nil {
		return push
	}
	for i, s := range [2]*Shape{p.first, p.second} {
		if body := s.Frame.Body; !r.isSlender(body) {
			t.spots[i] = t.spots[i].shifted(t.normal.Mul(t.reach[i]))
		} else if !s.Radius.IsZero() && !r.warned[body] {
			r.warned[body] = true
			r.warn("body %q has no inertia about some axis, so it slides where it would roll; give it center and inertia", r.Bodies[body].Name)
		}
	}
	elements := len(t.tangents)
	if elements == 0 {
		elements = 3
	}
	lag := sym.Const(2 / frequency)
	if c.compliance.stiffness != nil {
		lag = sym.Sqrt(law.mass.Div(law.stiffness)).Scale(2)
	}
	c.rubs = append(c.rubs, rub{t, push, r.bristle(name, elements, law.stiffness.Scale(0.5), lag, c.task), p.sign})
	return push
}

// exchange applies a force to the first of two spots, and its opposite to the second.
func (r *resolver) exchange(c *contact, spots [2]spot, force sym.Vec, sign sym.Expr) {
	r.press(spots[0], force)
	r.press(spots[1], force.Neg())
	c.force = c.force.Add(force.Mul(sign))
}

// rub applies a contact's friction. Without tangents a bristle is in world axes,
// and only its part across the normal acts.
func (r *resolver) rub(c *contact, coefficient sym.Expr) {
	for _, t := range c.rubs {
		slip, limit := r.velocity(t.spots[0]).Sub(r.velocity(t.spots[1])), coefficient.Mul(t.push)
		var force sym.Vec
		if t.tangents == nil {
			across := func(v sym.Vec) sym.Vec { return v.Sub(t.normal.Mul(t.normal.Dot(v))) }
			force = r.drag(t.bristle, across(t.bristle.deflection), across(slip), limit)
		} else {
			var axes sym.Mat
			copy(axes[:], t.tangents)
			force = axes.Transpose().MulVec(r.drag(t.bristle, t.bristle.deflection, axes.MulVec(slip), limit))
		}
		r.exchange(c, t.spots, force, t.sign)
	}
}

func (r *resolver) checkOverlap(p pair, depths []sym.Expr) {
	const tolerable = 2e-3 // m
	if depth := r.asDrawn(largest(depths)); depth > tolerable && !r.startsElsewhere() {
		r.warn("%q is drawn %.3g m deep in %q, and will be thrown out; draw them apart, or use initial", p.first.Name, depth, p.second.Name)
	}
}
