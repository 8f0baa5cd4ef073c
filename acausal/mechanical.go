package acausal

import (
	"strings"

	"mbs/model"
)

// A motion holds the words of the rotational or the translational domain, whose
// components are the same but for them. A port's effort acts on its component.
type motion struct {
	domain string
	words  *strings.Replacer
}

var (
	turning = motion{"rotational", strings.NewReplacer("POSITION", "angle", "EFFORT", "torque", "INERTIA", "J")}
	sliding = motion{"translational", strings.NewReplacer("POSITION", "position", "EFFORT", "force", "INERTIA", "m")}
)

func (m motion) say(text string) string { return m.words.Replace(text) }

func (m motion) equations(d draft, all ...string) {
	for _, e := range all {
		d.Equation(model.Expr(m.say(e)))
	}
}

func (m motion) inertia(d draft) {
	d.ports(m.domain, "flange")
	d.parameters(m.say("INERTIA"))
	d.nonNegative(m.say("INERTIA"))
	d.variables(m.say("POSITION speed"))
	m.equations(d, "POSITION = flange.POSITION", "speed = der(POSITION)", "INERTIA*der(speed) = flange.EFFORT")
	d.Define("stored", model.Expr(m.say("INERTIA*speed^2/2")))
}

// between makes a massless part whose effort resists a's lead over b.
func (m motion) between(d draft, ports string) {
	d.ports(m.domain, ports)
	d.variables(m.say("EFFORT"))
	m.equations(d, "a.EFFORT = EFFORT", "a.EFFORT + b.EFFORT = 0")
}

func (m motion) slip(d draft) {
	d.variables("speed")
	m.equations(d, "speed = der(a.POSITION) - der(b.POSITION)")
}

func (m motion) spring(d draft) {
	m.between(d, "a b")
	d.parameters("stiffness rest=0")
	d.variables("deflection=0")
	m.equations(d, "deflection = a.POSITION - b.POSITION - rest", "EFFORT = stiffness*deflection")
	d.Define("stored", "stiffness*deflection^2/2")
}

func (m motion) damper(d draft) {
	m.between(d, "a b")
	m.slip(d)
	d.parameters("damping")
	m.equations(d, "EFFORT = damping*speed")
	d.loss(model.Expr(m.say("EFFORT*speed")))
}

// friction is dry, and sticks. Its bristle bends by up to presliding, within which it
// is a spring with the time constant lag of damping, and then slides at the limit.
// The viscous share fixes the speed of sliding where nothing else does, as behind a spring.
func (m motion) friction(d draft) {
	m.between(d, "a b=0")
	m.slip(d)
	d.Input("limit", "0")
	d.parameters("presliding=1e-4 lag=2e-3 viscous=1e-8")
	d.positive("presliding lag")
	d.nonNegative("viscous")
	d.variables("bristle=0")
	d.Define("held", "min(max(bristle + lag*speed, -presliding), presliding)")
	m.equations(d, "lag*der(bristle) = held - bristle", "EFFORT = max(limit, 0)*(held/presliding + viscous*speed)")
	d.loss(model.Expr(m.say("EFFORT*speed")))
}

// gear makes a move ratio times as far as b.
func (m motion) gear(d draft) {
	d.ports(m.domain, "a b")
	d.parameters("ratio")
	d.Require("abs(ratio) > 0")
	m.equations(d, "a.POSITION = ratio*b.POSITION", "ratio*a.EFFORT + b.EFFORT = 0")
}

func (m motion) effortSource(d draft) {
	d.ports(m.domain, "flange housing=0")
	d.Input(m.say("EFFORT"), "0")
	m.equations(d, "flange.EFFORT = -EFFORT", "housing.EFFORT = EFFORT")
}

func (m motion) speedSource(d draft) {
	d.ports(m.domain, "flange housing=0")
	d.Input("speed", "0")
	m.equations(d, "der(flange.POSITION) - der(housing.POSITION) = speed", "flange.EFFORT + housing.EFFORT = 0")
}

// wheel rolls without slip. It serves as a pinion on a rack, a drum or a screw too.
func wheel(d draft) {
	d.ports("rotational", "shaft")
	d.ports("translational", "flange")
	d.parameters("radius")
	d.Require("abs(radius) > 0")
	d.equations("flange.position = radius*shaft.angle", "shaft.torque + radius*flange.force = 0")
}

func differential(d draft) {
	d.ports("rotational", "carrier a b")
	d.equations("2*carrier.angle = a.angle + b.angle", "a.torque = b.torque", "carrier.torque + a.torque + b.torque = 0")
}
