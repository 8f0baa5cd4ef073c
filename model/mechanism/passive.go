package mechanism

import (
	"slices"
	"strings"

	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// passive adds the limits, friction, armature, spring and damper of a joint.
func (r *resolver) passive(j *model.Joint, joint value) {
	info := &r.joints[joint.scope.firstJoint+joint.index]
	names, direct := coordinateNames[info.jointType], j.Passive != model.Passive{}
	switch {
	case !direct && j.Coordinates == nil:
	case info.jointType == Spherical && j.Coordinates == nil && j.Passive == model.Passive{Stiffness: j.Stiffness, Damping: j.Damping}:
		r.ballSpring(&r.Joints[info.index], j.Stiffness, j.Damping)
	case info.jointType == Spherical:
		r.fail("a spherical joint has no coordinate; of the keys for one it takes only stiffness and damping")
	case len(names) == 0:
		r.fail("a %s joint has no coordinate for limits, friction, armature, stiffness or damping to act on", j.Type)
	case direct && len(names) > 1:
		r.fail("the joint has two coordinates; say which is meant, as in coordinates: {%s: {damping: 1}}", names[0])
	case direct && j.Coordinates != nil:
		r.fail("give the keys of the %s either directly or under coordinates", names[0])
	case direct:
		r.passiveOn(&j.Passive, joint, 0)
	}
	var seen [2]bool
	for i := range j.Coordinates {
		c := &j.Coordinates[i]
		index := slices.Index(names, c.Name)
		if index < 0 {
			r.fail("the joint has no coordinate %.80q%s", c.Name, suggest.Choices(c.Name, names))
		}
		if seen[index] {
			r.fail("the coordinate %q is repeated", c.Name)
		}
		seen[index] = true
		r.passiveOn(&c.Passive, joint, index)
	}
}

// An axis is one coordinate of a joint, with the sign that its model gives it.
type axis struct {
	name         string
	joint, index int
	travels      bool
	measure      int
	sign         sym.Expr
	value, rate  sym.Expr
}

func (r *resolver) effort(a *axis, effort sym.Expr) { r.load(a.measure, sym.Vec{effort.Mul(a.sign)}) }

func (r *resolver) passiveOn(p *model.Passive, joint value, index int) {
	info := &r.joints[joint.scope.firstJoint+joint.index]
	name := coordinateNames[info.jointType][index]
	a := &axis{name: r.at.Name + "." + name, joint: info.index, index: index, travels: !strings.HasPrefix(name, "angle")}
	a.measure, a.sign = r.coordinate(joint, index)
	a.value, a.rate = r.Measures[a.measure].Value[0].Mul(a.sign), r.Measures[a.measure].Rate[0].Mul(a.sign)
	r.Joints[a.joint].Armature[index] = r.nonNegative("armature", orZero(p.Armature))
	r.jointSpring(a, p)
	r.limits(a, p)
	r.jointFriction(a, p.Friction)
}

// jointSpring applies -k (q - q₀) - c q̇, and stores ½ k (q - q₀)².
func (r *resolver) jointSpring(a *axis, p *model.Passive) {
	if p.Rest != "" && p.Stiffness == "" {
		r.fail("rest is where the joint's spring is slack, and needs stiffness")
	}
	stiffness, stretch := r.constant("stiffness", orZero(p.Stiffness)), a.value.Sub(r.constant("rest", orZero(p.Rest)))
	r.effort(a, stiffness.Mul(stretch).Neg())
	r.stored = append(r.stored, stiffness.Mul(stretch.Square()).Scale(0.5))
	if p.Damping != "" {
		r.later(func() { r.effort(a, r.number("damping", p.Damping, inLoads).Mul(a.rate).Neg()) })
	}
}

// jointFriction adds a bristle. It is stiffer than a stop, as its bounded effort
// cannot throw the joint. A friction that is large for the joint's own two bodies
// tells of more that it carries, and is stiffened to give way within presliding.
func (r *resolver) jointFriction(a *axis, friction model.Expr) {
	const (
		stiffer, stiffest = 4, 200
		presliding        = 5e-4 // rad or m
	)
	if r.isAbsent(friction) {
		return
	}
	stiffness := r.inertiaAlong(a).Scale(stiffer * frequency * frequency)
	if !(r.nominal(stiffness) > 0) {
		r.fail("friction: there is no mass here for it to act on; give the bodies mass, or the joint an armature")
	}
	if most, known := r.mostFriction(friction); known {
		stiffness = sym.Min(sym.Max(most.Scale(1/presliding), stiffness), stiffness.Scale(stiffest/stiffer))
	}
	var b *bristle
	b = r.bristle(a.name, 1, stiffness, sym.Const(1/frequency), r.later(func() {
		limit := r.friction(friction)
		if r.usesOf(limit)&inLoads&^inGravity == 0 { // the dashpots are then exact
			defer r.outline(len(r.Loads))
			sticks := sym.Less(sym.Abs(b.deflection[0].Add(a.rate.Mul(b.lag))), limit.Div(stiffness))
			r.outlineState(b.states[0], stiffness, stiffness.Mul(b.lag), sticks, a.rate.Neg())
		}
		r.effort(a, r.drag(b, b.deflection, sym.Vec{a.rate}, limit)[0])
	}))
}

// mostFriction returns a friction of parameters, or the bound of one such as min(brake, 2000).
func (r *resolver) mostFriction(friction model.Expr) (most sym.Expr, known bool) {
	tree, err := r.parse(friction)
	switch {
	case err != nil:
	case r.isOfParameters(tree):
		return r.friction(friction), true
	case tree.Kind == syntax.Call && tree.Name == "min":
		if i := slices.IndexFunc(tree.Operands, r.isOfParameters); i >= 0 {
			return r.asNumber(r.evaluate(tree.Operands[i])), true
		}
	}
	return most, false
}
