package mechanism

import (
	"slices"
	"strings"

	"mbs/sym"
)

// bodyMembers is in threes, but for the last few.
var bodyMembers = strings.Fields(`x y z  wx wy wz  ex ey ez  roll pitch yaw  qx qy qz
	r11 r12 r13  r21 r22 r23  r31 r32 r33  qw w center angle`)

// bodyMember returns what an expression can ask of a body, beside its points.
func (r *resolver) bodyMember(body value, name string) (value, bool) {
	i := slices.Index(bodyMembers, name)
	if i < 0 {
		return value{}, false
	}
	if body.scope != nil {
		r.needMotion()
	}
	frame, k := r.frameOf(r.scope), i%3
	switch name {
	case "x", "y", "z":
		return number(r.center(body)[k]), true
	case "center":
		return vector(r.center(body)), true
	case "wx", "wy", "wz", "w":
		spin := frame.inverseDirection(r.spin(body.body())).Map(frame.handed)
		if name == "w" {
			return r.axial(spin), true
		}
		return number(spin[k]), true
	case "angle":
		return number(r.angle(body)), true
	}
	axes := r.bodyAxes(body)
	switch name {
	case "ex", "ey", "ez":
		if r.Planar && k == 2 {
			r.fail("a planar body has the axes ex and ey only")
		}
		return vector(axes[k]), true
	case "roll":
		return number(sym.Atan2(axes[1][2], axes[2][2])), true
	case "pitch":
		return number(sym.Atan2(axes[0][2].Neg(), sym.Sqrt(axes[0][0].Square().Add(axes[0][1].Square())))), true
	case "yaw":
		return number(sym.Atan2(axes[0][1], axes[0][0])), true
	case "qw":
		return number(quaternion(axes.Transpose())[0]), true
	case "qx", "qy", "qz":
		return number(quaternion(axes.Transpose())[1+k]), true
	}
	return number(axes[k][name[1]-'1']), true
}

// angle returns a planar body's turn from the drawn pose; a part's is that of its own x axis.
func (r *resolver) angle(body value) (angle sym.Expr) {
	if !r.Planar {
		r.fail("only a planar body has an angle; use a joint's angle, or roll, pitch and yaw")
	}
	if body.scope == nil {
		return angle
	}
	frame, i := r.frameOf(r.scope), r.rotationMeasure(body.body())
	angle = frame.handed(r.Measures[i].Value[2])
	if s := r.side(body); s.own {
		x := frame.inverseDirection(r.directionOn(s, worldAxes[0]))
		angle = angle.Add(sym.Atan2(x[1], x[0]))
	}
	return angle
}

// drawnBodyAxes returns a body's own axes as rows, in world axes at the start. They
// are a part's frame, or those of the body's model; a body from outside the model
// at hand takes this one's. A mirrored body has its y reversed for those outside
// the mirror, to whom it would otherwise be left-handed.
func (r *resolver) drawnBodyAxes(body value) (axes sym.Mat) {
	s, here := r.side(body), r.frameOf(r.scope)
	inner := !s.own && r.scope.contains(body.scope)
	mirrored := here.mirrored
	if s.own || inner {
		mirrored = body.scope.frame.mirrored
	}
	for k := range axes {
		if inner {
			axes[k] = body.scope.frame.direction(worldAxes[k])
		} else {
			axes[k] = r.directionOn(s, worldAxes[k])
		}
	}
	if mirrored != here.mirrored {
		axes[1] = axes[1].Neg()
	}
	return axes
}

// bodyAxes returns those axes as they are now, in the axes at hand.
func (r *resolver) bodyAxes(body value) sym.Mat {
	axes := r.drawnBodyAxes(body)
	for k := range axes {
		axes[k] = r.frameOf(r.scope).inverseDirection(r.direction(body.body(), axes[k]))
	}
	return axes
}

// fromBodyAxes returns the vector whose components along a body's axes are v. One
// of fixed direction needs one measure, so a rod need not get axes across itself.
func (r *resolver) fromBodyAxes(body value, v sym.Vec) sym.Vec {
	if (r.usesOf(v[0])|r.usesOf(v[1])|r.usesOf(v[2]))&(inOutputs|notFinite) != 0 {
		return r.bodyAxes(body).Transpose().MulVec(v)
	}
	return r.frameOf(r.scope).inverseDirection(r.direction(body.body(), r.drawnBodyAxes(body).Transpose().MulVec(v)))
}

// quaternion returns (w, x, y, z) with w ≥ 0 for a rotation matrix. The symmetric
// matrix 4 q qᵀ is linear in m; q is its row of largest diagonal, normalised.
func quaternion(m sym.Mat) (q [4]sym.Expr) {
	one, trace := sym.Const(1), sym.Sum(m[0][0], m[1][1], m[2][2])
	var outer [4][4]sym.Expr
	outer[0][0] = one.Add(trace)
	for k := range 3 {
		i, j := (k+1)%3, (k+2)%3
		skew, even := m[j][i].Sub(m[i][j]), m[i][j].Add(m[j][i])
		outer[0][1+k], outer[1+k][0], outer[1+i][1+j], outer[1+j][1+i] = skew, skew, even, even
		outer[1+k][1+k] = one.Add(m[k][k].Scale(2)).Sub(trace)
	}
	q, largest := outer[0], outer[0][0]
	for k := 1; k < 4; k++ {
		better := sym.Less(largest, outer[k][k])
		for i := range q {
			q[i] = sym.Select(better, outer[k][i], q[i])
		}
		largest = sym.Max(outer[k][k], largest)
	}
	scale := sym.Select(sym.Less(q[0], sym.Expr{}), sym.Const(-0.5), sym.Const(0.5)).Div(sym.Sqrt(largest))
	for i := range q {
		q[i] = q[i].Mul(scale)
	}
	return q
}
