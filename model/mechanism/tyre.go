package mechanism

import (
	"math"
	"strings"

	"mbs/model"
	"mbs/sym"
)

// A tyre is Rill's TMeasy with a bore torque, between a wheel and a plane of the
// road. Its axes are x forward and y to the left in that plane, and z its normal.
// It is pressed in by δ, and rolls on the radius re = r₀ - δ/3 at the rate Ω. Its
// patch slides at w = (vx - re Ω, vy) and twists at ωn, which gives the slips
//
//	(sx, sy, sb) = -(wx, wy, RB ωn)/v,   v = re |Ω| + vN
//
// The carcass yields by x, y and ψ, in series with a damper of f/v, where f is
// the steady force over the slip. So it is a spring at rest, and lags at speed:
//
//	Fx = cx x + dx ẋ = -(f/v)(wx + ẋ)
//
// and likewise Fy, and the bore torque with RB² f. docs/vehicles.md has the rest.
type tyre struct {
	road, wheel           int
	center, axle          sym.Vec
	plane, normal         sym.Vec
	radius, width, reach  sym.Expr
	load, resistance      sym.Expr
	longitudinal, lateral grip
	trail                 trail
	// stiffness and damping are along x, y and z, and then about z.
	stiffness, damping [4]sym.Expr
}

const (
	// creepSpeed is vN, in m/s.
	creepSpeed = 0.01
	// leastSlip is where a slip starts to have a direction.
	leastSlip = 1e-12
	// flattest is the least cosine of the camber that is divided by.
	flattest = 1e-3
)

var tyreMembers = strings.Fields("fx fy fz my mz sx sy deflection camber force")

func (r *resolver) readTyre(f *model.Force) *tyre {
	if r.Planar {
		r.fail("a tyre needs a spatial model; in a planar one, use a rolling joint or a contact")
	}
	sides, keys := r.bodyPair(f.Bodies), &f.Tread
	road, wheel := sides[0], sides[1]
	if wheel.body == Ground {
		r.fail("the first body is the road and the second the wheel; exchange them")
	}
	t := &tyre{
		road: road.body, wheel: wheel.body, center: r.pointOn(wheel, "at", f.At),
		radius: r.positive("radius", keys.Radius), width: r.positive("width", keys.Width),
		load: r.positive("load", keys.Load), resistance: r.nonNegative("resistance", orZero(keys.Resistance)),
		longitudinal: r.grip("longitudinal", keys.Longitudinal, usualLongitudinal),
		lateral:      r.grip("lateral", keys.Lateral, usualLateral), trail: r.trail(keys.Trail),
	}
	if t.reach = t.radius; keys.Reach != "" {
		t.reach = r.positive("reach", keys.Reach)
		r.require(sym.Less(t.reach, t.radius.Scale(2)), "the reach must be near the radius")
	}
	t.stiffness, t.damping = r.carcass("stiffness", f.Stiffness, f.Angular.Stiffness), r.carcass("damping", f.Damping, f.Angular.Damping)

	normal := worldAxes[2]
	if keys.Normal != "" {
		normal = r.unit("normal", r.written(road, "normal", keys.Normal))
	}
	t.normal = r.directionOn(road, normal)
	// A mirror image rolls forward too, so its axle is reversed.
	t.axle = r.directionOn(wheel, r.unit("axis", r.written(wheel, "axis", keys.Axis))).Map(r.scope.frame.handed)
	r.require(isWithin(t.normal.Dot(t.axle), math.Cos(1e-2)), "the wheel must not lie flat on the road; axis is its axle, and normal the road's")
	if t.plane = t.center.Sub(t.normal.Mul(t.reach.Mul(upright(t.normal, t.axle)))); keys.Plane != "" {
		t.plane = r.pointOn(road, "plane", keys.Plane)
	}
	if r.nominal(t.normal.Dot(t.center.Sub(t.plane))) <= 0 && !r.startsElsewhere() {
		r.warn("the wheel's centre is drawn under the road, and will be thrown out; normal points from the road to the wheel")
	}
	return t
}

func (r *resolver) carcass(key string, linear, angular model.Expr) [4]sym.Expr {
	if angular == "" {
		r.fail("angular needs a %s, against a twist about the road's normal", key)
	}
	v := r.perAxis(key, linear, 3)
	r.require(isPositive(sym.Min(sym.Min(v[0], v[1]), v[2])), "the "+key+" must be positive")
	return [4]sym.Expr{v[0], v[1], v[2], r.positive("angular "+key, angular)}
}

// A patch is where a tyre meets the road, and how it moves over it.
type patch struct {
	// axes are rows. arm leads from the wheel's centre to the patch, and offset from the road's point to that centre.
	axes        sym.Mat
	arm, offset sym.Vec
	camber      sym.Expr
	// depth and closing are δ and its rate.
	depth, closing sym.Expr
	// forward, sideways, spin and twist are vx, vy, Ω and ωn.
	forward, sideways, spin, twist sym.Expr
}

// patch splits the wheel's angular velocity as Ω a + ωn z + γ̇ x, for its axle a and
// camber γ. The patch is at the distance r from the centre, down the wheel's plane.
func (r *resolver) patch(t *tyre) (p patch) {
	one, z, axle := sym.Const(1), r.direction(t.road, t.normal), r.direction(t.wheel, t.axle)
	sin := z.Dot(axle)
	cos := sym.Sqrt(sym.Max(one.Sub(sin.Square()), sym.Const(flattest*flattest)))
	sec := one.Div(cos)
	x, y := axle.Cross(z).Mul(sec), axle.Sub(z.Mul(sin)).Mul(sec)
	p.axes, p.camber = sym.Mat{x, y, z}, sym.Atan2(sin, cos)

	p.offset = r.position(t.wheel, t.center).Sub(r.position(t.road, t.plane))
	height := z.Dot(p.offset)
	distance := sym.Min(sym.Max(height.Mul(sec), sym.Expr{}), t.reach)
	aside, below := distance.Mul(sin), distance.Mul(cos)
	p.arm, p.depth = y.Mul(aside).Sub(z.Mul(below)), t.reach.Sub(distance)

	v := p.axes.MulVec(p.offset.Map(r.der).Sub(r.spin(t.road).Cross(p.offset)))
	w := p.axes.MulVec(r.spin(t.wheel).Sub(r.spin(t.road)))
	p.spin = w[1].Mul(sec)
	p.twist = w[2].Sub(p.spin.Mul(sin))
	p.forward, p.sideways = v[0].Sub(p.twist.Mul(aside)), v[1].Add(w[0].Mul(below))
	p.closing = v[2].Add(w[0].Mul(aside)).Mul(sec).Neg()
	return p
}

func clamp(e, bound sym.Expr) sym.Expr { return sym.Min(sym.Max(e, bound.Neg()), bound) }

func (r *resolver) tyreForce(f *model.Force) *reading {
	t := r.readTyre(f)
	p := r.patch(t)
	// The damper gives no more than the spring, so the load never pulls and never jumps.
	spring := t.stiffness[2].Mul(p.depth)
	fz := spring.Add(clamp(t.damping[2].Mul(p.closing), spring))
	r.stored = append(r.stored, spring.Mul(p.depth).Scale(0.5))
	q := sym.Min(fz.Mul(sym.Const(1).Div(t.load)), sym.Const(heaviest))

	length := sym.Sqrt(t.radius.Mul(p.depth)).Scale(2)
	bore, rolling := length.Add(t.width).Scale(1.0/6), t.radius.Sub(p.depth.Scale(1.0/3)).Mul(p.spin)
	pace := sym.Const(1).Div(sym.Abs(rolling).Add(sym.Const(creepSpeed))) // 1/v
	slide := p.forward.Sub(rolling)
	slip := sym.Vec{slide, p.sideways, bore.Mul(p.twist)}.Mul(pace).Neg()
	square := slip.Dot(slip).Add(sym.Const(leastSlip * leastSlip))
	drag := secant(t.longitudinal, t.lateral, q, slip[0].Square().Div(square), sym.Sqrt(square)).Mul(fz).Mul(pace)

	fx := r.yield(".x", t.stiffness[0], t.damping[0], drag, slide)
	fy := r.yield(".y", t.stiffness[1], t.damping[1], drag, p.sideways)
	boring := r.yield(".twist", t.stiffness[3], t.damping[3], drag.Mul(bore.Square()), p.twist)
	// The trail lies behind the patch's centre, whichever way the wheel rolls.
	heading := clamp(rolling.Scale(1/creepSpeed), sym.Const(1))
	mz := boring.Sub(t.trail.at(q, slip[1]).Mul(length).Mul(heading).Mul(fy))
	resisting := t.resistance.Mul(t.radius).Mul(fz).Mul(pace)
	my := resisting.Mul(rolling).Neg()
	pressing := sym.Less(sym.Expr{}, fz)
	r.Dashpots = append(r.Dashpots,
		Dashpot{p.closing, t.stiffness[2].Mul(pressing), t.damping[2].Mul(pressing)},
		Dashpot{Speed: p.spin, Damping: resisting.Mul(pace).Mul(t.radius.Scale(creepSpeed))})
	defer r.outline(len(r.Loads))

	toWorld := p.axes.Transpose()
	force := toWorld.MulVec(sym.Vec{fx, fy, fz})
	torque := toWorld.MulVec(sym.Vec{1: my, 2: mz}).Add(p.arm.Cross(force))
	r.pointLoad(t.wheel, t.center, force)
	r.torqueLoad(t.wheel, torque)
	r.pointLoad(t.road, t.plane, force.Neg())
	r.torqueLoad(t.road, torque.Add(p.offset.Cross(force)).Neg())
	return &reading{force: force, tyre: map[string]sym.Expr{
		"fx": fx, "fy": fy, "fz": fz, "my": my, "mz": mz, "sx": slip[0], "sy": slip[1], "deflection": p.depth, "camber": p.camber,
	}}
}

// yield adds the state of a spring and damper that are in series with the damper
// drag, and returns their force when the whole is pulled along at a speed.
func (r *resolver) yield(suffix string, stiffness, damping, drag, speed sym.Expr) sym.Expr {
	state := r.addState(r.at.Name+suffix, nil)
	x := r.States[state].Value
	spring, softness := stiffness.Mul(x), sym.Const(1).Div(damping.Add(drag))
	r.setRate(state, spring.Add(drag.Mul(speed)).Mul(softness).Neg())
	r.stored = append(r.stored, spring.Mul(x).Scale(0.5))
	r.outlineState(state, stiffness, damping, drag.Mul(softness), speed)
	r.States[state].Follows = true
	return spring.Sub(damping.Mul(speed)).Mul(drag.Mul(softness))
}

// tyreMember returns a number of a tyre. Inside a mirror, what is lateral changes sign.
func (r *resolver) tyreMember(members map[string]sym.Expr, name string) value {
	if name == "fy" || name == "sy" || name == "mz" || name == "camber" {
		return number(r.frameOf(r.scope).handed(members[name]))
	}
	return number(members[name])
}
