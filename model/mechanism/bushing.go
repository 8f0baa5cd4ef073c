package mechanism

import (
	"mbs/model"
	"mbs/sym"
)

// A bushing acts on its second body, at that body's point, with
//
//	f = -K d - C ḋ,   t = -Jᵀ Kθ θ - Cθ ω
//
// in axes that move with the first body, which takes the reaction. The point has
// shifted by d, θ is the rotation vector of the turn from the drawn pose, and ω the
// relative angular velocity, with θ̇ = J ω. The four matrices are diagonal. It
// stores ½ d·K d + ½ θ·Kθ θ, of which f and t are the exact slopes.
type bushing struct {
	first, second int
	// axes are rows, as drawn.
	axes sym.Mat
}

func (r *resolver) bushingForce(f *model.Force) *reading {
	sides := r.bodyPair(f.Bodies)
	b := bushing{first: sides[0].body, second: sides[1].body}
	b.axes, _ = r.turnedAxes(sides[0], f.Rotate)
	at := r.jointPoint(f.At, sides)
	stiffness, damping := r.perAxis("stiffness", orZero(f.Stiffness), r.dimension()), r.perAxis("damping", orZero(f.Damping), r.dimension())
	elastic := r.resistTurn(b, r.angularKey("angular: stiffness", f.Angular.Stiffness))
	viscous := r.resistSpin(b, r.angularKey("angular: damping", f.Angular.Damping))
	return &reading{force: r.resistShift(b, at, stiffness, damping), torque: elastic.Add(viscous)}
}

// ballSpring is the angular part of a bushing, on a spherical joint.
func (r *resolver) ballSpring(j *Joint, stiffness, damping model.Expr) {
	b := bushing{j.First.Body, j.Second.Body, worldAxes}
	k := r.constant("stiffness", orZero(stiffness))
	r.resistTurn(b, sym.Vec{k, k, k})
	r.later(func() {
		c := r.number("damping", orZero(damping), inLoads)
		r.resistSpin(b, sym.Vec{c, c, c})
	})
}

func (r *resolver) angularKey(key string, text model.Expr) sym.Vec {
	if r.Planar {
		return sym.Vec{2: r.constant(key, orZero(text))}
	}
	return r.perAxis(key, orZero(text), 3)
}

func times(u, v sym.Vec) sym.Vec { return sym.Vec{u[0].Mul(v[0]), u[1].Mul(v[1]), u[2].Mul(v[2])} }

func (r *resolver) isUniform(v sym.Vec) bool { return v[0] == v[1] && (r.Planar || v[0] == v[2]) }

// turning returns drawn axes as they are now on a body.
func (r *resolver) turning(body int, axes sym.Mat) sym.Mat {
	return sym.Mat{r.direction(body, axes[0]), r.direction(body, axes[1]), r.direction(body, axes[2])}
}

// couple applies a torque to a bushing's second body, and its opposite to the first.
func (r *resolver) couple(b bushing, torque sym.Vec) sym.Vec {
	r.torqueLoad(b.second, torque)
	r.torqueLoad(b.first, torque.Neg())
	return torque
}

// resistShift returns f in world axes. A slender first body has no axes to speak
// of, so a bushing that is alike in all directions then keeps to the world's.
func (r *resolver) resistShift(b bushing, at, stiffness, damping sym.Vec) sym.Vec {
	shift := r.position(b.second, at).Sub(r.position(b.first, at))
	rate, axes := shift.Map(r.der), worldAxes
	uniform := r.isUniform(stiffness) && r.isUniform(damping)
	turns := !uniform || damping != sym.Vec{} && !r.isSlender(b.first)
	if turns {
		rate = rate.Sub(r.spin(b.first).Cross(shift))
	}
	if !uniform {
		axes = r.turning(b.first, b.axes)
	}
	d := axes.MulVec(shift)
	r.stored = append(r.stored, d.Dot(times(stiffness, d)).Scale(0.5))
	force := axes.Transpose().MulVec(times(stiffness, d).Add(times(damping, axes.MulVec(rate)))).Neg()
	r.pointLoad(b.second, at, force)
	if r.pointLoad(b.first, at, force.Neg()); turns {
		r.torqueLoad(b.first, force.Cross(shift))
	}
	return force
}

// resistTurn returns the elastic part of t in world axes.
func (r *resolver) resistTurn(b bushing, stiffness sym.Vec) sym.Vec {
	if stiffness == (sym.Vec{}) {
		return stiffness
	}
	if r.Planar {
		turn := r.planarTurn(b.second).Sub(r.planarTurn(b.first))
		r.stored = append(r.stored, stiffness[2].Mul(turn.Square()).Scale(0.5))
		return r.couple(b, sym.Vec{2: stiffness[2].Mul(turn).Neg()})
	}
	axes := r.turning(b.first, b.axes)
	turn, gamma := rotationVector(axes.Mul(r.turning(b.second, b.axes).Transpose()))
	moment := times(stiffness, turn)
	r.stored = append(r.stored, turn.Dot(moment).Scale(0.5))
	if !r.isUniform(stiffness) { // Jᵀ = 1 + ½ θ× + γ θ×θ×
		across := turn.Cross(moment)
		moment = moment.Add(across.Mul(sym.Const(0.5))).Add(turn.Cross(across).Mul(gamma))
	}
	return r.couple(b, axes.Transpose().MulVec(moment).Neg())
}

// resistSpin returns the viscous part of t in world axes.
func (r *resolver) resistSpin(b bushing, damping sym.Vec) sym.Vec {
	if damping == (sym.Vec{}) {
		return damping
	}
	axes := worldAxes
	if !r.isUniform(damping) {
		axes = r.turning(b.first, b.axes)
	}
	spin := axes.MulVec(r.spin(b.second).Sub(r.spin(b.first)))
	return r.couple(b, axes.Transpose().MulVec(times(damping, spin)).Neg())
}

func (r *resolver) planarTurn(body int) sym.Expr {
	if body == Ground {
		return sym.Expr{}
	}
	i := r.rotationMeasure(body)
	return r.Measures[i].Value[2]
}

// rotationVector returns θ for a rotation matrix that turns by less than π, and
// γ = (1 - (θ/2) cot(θ/2))/θ². Near zero both follow their series in sin²θ.
func rotationVector(m sym.Mat) (turn sym.Vec, gamma sym.Expr) {
	one := sym.Const(1)
	skew := sym.Vec{m[2][1].Sub(m[1][2]), m[0][2].Sub(m[2][0]), m[1][0].Sub(m[0][1])}.Mul(sym.Const(0.5))
	square, cos := skew.Dot(skew), sym.Sum(m[0][0], m[1][1], m[2][2]).Sub(one).Scale(0.5)
	sin := sym.Sqrt(square)
	angle := sym.Atan2(sin, cos)
	small := sym.Less(angle, sym.Const(1e-3))
	stretch := sym.Select(small, one.Add(square.Scale(1.0/6)), ratio(angle, sin))
	gamma = sym.Select(small, sym.Const(1.0/12), one.Sub(stretch.Mul(one.Add(cos)).Scale(0.5)).Div(angle.Square()))
	return skew.Mul(stretch), gamma
}
