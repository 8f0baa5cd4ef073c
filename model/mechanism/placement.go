package mechanism

import (
	"math"

	"mbs/model"
	"mbs/sym"
)

var worldAxes = sym.Identity()

// A placement maps the point v to origin + turn·(v - anchor). The zero placement moves nothing.
type placement struct {
	// turn is orthogonal, or nil for the unit matrix.
	turn           *sym.Mat
	anchor, origin sym.Vec
	mirrored       bool
	// axis, if not nil, holds a direction and its image, which is thus free of rounding.
	axis *[2]sym.Vec
}

func (p *placement) direction(v sym.Vec) sym.Vec {
	switch {
	case p.axis != nil && v == p.axis[0]:
		return p.axis[1]
	case p.axis != nil && v.Neg() == p.axis[0]:
		return p.axis[1].Neg()
	case p.turn == nil:
		return v
	}
	return p.turn.MulVec(v)
}

func (p *placement) inverseDirection(v sym.Vec) sym.Vec {
	if p.turn == nil {
		return v
	}
	return p.turn.Transpose().MulVec(v)
}

func (p *placement) point(v sym.Vec) sym.Vec { return p.direction(v.Sub(p.anchor)).Add(p.origin) }

func (p *placement) inversePoint(v sym.Vec) sym.Vec {
	return p.inverseDirection(v.Sub(p.origin)).Add(p.anchor)
}

// handed returns e, or -e in a mirror: angles, angular velocities and torques are pseudo-vectors.
func (p *placement) handed(e sym.Expr) sym.Expr {
	if p.mirrored {
		return e.Neg()
	}
	return e
}

// after returns the placement that applies inner, and then p.
func (p *placement) after(inner *placement) placement {
	both := placement{turn: inner.turn, anchor: inner.anchor, origin: p.point(inner.origin), mirrored: p.mirrored != inner.mirrored}
	if p.turn != nil && inner.turn != nil {
		both.turn = new(tidyMatrix(p.turn.Mul(*inner.turn)))
	} else if p.turn != nil {
		both.turn = p.turn
	}
	return both
}

// reflection returns I - 2 n nᵀ for a unit normal n.
func reflection(n sym.Vec) placement {
	turn := worldAxes
	for i := range turn {
		turn[i] = turn[i].Sub(n.Mul(n[i].Scale(2)))
	}
	return placement{turn: new(tidyMatrix(turn)), mirrored: true}
}

// pose returns the placement Rz(yaw)·Ry(pitch)·Rx(roll), then the translation.
func (r *resolver) pose(pose model.Pose) (p placement) {
	if pose.Translate != "" {
		p.origin = r.fixedVector("translate", pose.Translate)
	}
	if pose.Rotate == "" {
		return p
	}
	angles := r.constants("rotate", pose.Rotate)
	if len(angles) == 1 {
		angles = []sym.Expr{2: angles[0]}
	} else if r.Planar || len(angles) != 3 {
		r.fail("rotate is one angle about z, or in a spatial model [roll, pitch, yaw]")
	}
	axes := worldAxes
	for k := 2; k >= 0; k-- {
		axes = turned(axes, k, tidy(sym.Cos(angles[k])), tidy(sym.Sin(angles[k])))
	}
	p.turn = new(axes.Transpose())
	return p
}

// turned returns three axes, given as rows, after a turn about number k of them.
func turned(axes sym.Mat, k int, cos, sin sym.Expr) sym.Mat {
	i, j := (k+1)%3, (k+2)%3
	axes[i], axes[j] = axes[i].Mul(cos).Add(axes[j].Mul(sin)), axes[j].Mul(cos).Sub(axes[i].Mul(sin))
	return axes
}

// tidy makes a cosine exactly 0 or ±1 if only rounding kept it from being so.
func tidy(e sym.Expr) sym.Expr {
	if v, constant := e.Constant(); constant && math.Abs(v-math.Round(v)) < 1e-15 {
		return sym.Const(math.Round(v))
	}
	return e
}

func tidyMatrix(m sym.Mat) sym.Mat { return sym.Mat{m[0].Map(tidy), m[1].Map(tidy), m[2].Map(tidy)} }

// unit returns v/|v|, the same for all positive multiples of a vector of numbers.
func (r *resolver) unit(key string, v sym.Vec) sym.Vec {
	var largest float64
	var used, last int
	constant := true
	for i, e := range v {
		if !e.IsZero() {
			used, last = used+1, i
		}
		constant = constant && e.Op() == sym.OpConst
		largest = max(largest, math.Abs(r.nominal(e)))
	}
	r.key = key
	switch {
	case largest == 0:
		r.fail("the direction must not be zero")
	case used == 1:
		sign := sym.Const(math.Copysign(1, r.nominal(v[last])))
		r.require(isPositive(v[last].Mul(sign)), "the direction must not become zero or reverse")
		v[last] = sign
	case constant:
		v = v.Map(func(e sym.Expr) sym.Expr { return sym.Const(r.nominal(e) / largest) }).Unit().Map(tidy)
	default:
		r.require(isPositive(v.Dot(v)), "the direction must not be zero")
		v = v.Unit()
	}
	r.key = ""
	return v
}

// perpendicular returns a unit vector across the unit vector z: the world axis
// that is most nearly so, straightened. Of equals it takes the next after z's largest.
func (r *resolver) perpendicular(z sym.Vec) sym.Vec {
	size := func(k int) float64 {
		if z[k].IsZero() {
			return -1
		}
		return math.Abs(r.nominal(z[k]))
	}
	largest := 2
	for k := range 2 {
		if size(k) > size(largest) {
			largest = k
		}
	}
	k := (largest + 1) % 3
	if other := (largest + 2) % 3; size(other) < size(k) {
		k = other
	}
	return r.across(worldAxes[k], z, "the axis cannot turn so far once the model is compiled; set it before")
}

// across returns the unit vector v without its part along the unit vector z, normalised.
func (r *resolver) across(v, z sym.Vec, reason string) sym.Vec {
	cos := tidy(v.Dot(z))
	if cos.IsZero() {
		return v
	}
	r.require(isWithin(cos, 1-1e-9), reason)
	return v.Sub(z.Mul(cos)).Unit().Map(tidy)
}

// worldPoint returns the world coordinates of a point written in the scope at hand.
func (r *resolver) worldPoint(key string, text model.Expr) sym.Vec {
	if p, ok := r.namedPoint(r.scope, string(text)); ok {
		return p
	}
	return r.frameOf(r.scope).point(r.fixedVector(key, text))
}

// worldDirection is like worldPoint for a unit vector.
func (r *resolver) worldDirection(key string, text model.Expr) sym.Vec {
	return r.frameOf(r.scope).direction(r.unit(key, r.fixedVector(key, text))).Map(tidy)
}

// fromWorld returns a point as drawn in the coordinates at hand.
func (r *resolver) fromWorld(p sym.Vec) sym.Vec {
	if r.part != nil {
		return r.part.drawn.inversePoint(p)
	}
	return r.frameOf(r.scope).inversePoint(p)
}
