package mobility

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/coords"
	"mbs/sym"
)

// evaluation computes expressions.
type evaluation func(sym.Expr) float64

func (value evaluation) vector(v sym.Vec) r3.Vec {
	return r3.Vec{X: value(v[0]), Y: value(v[1]), Z: value(v[2])}
}

// axes are three right-handed unit vectors, or the columns of a rotation.
type axes struct{ x, y, z r3.Vec }

var world = axes{r3.Vec{X: 1}, r3.Vec{Y: 1}, r3.Vec{Z: 1}}

// outward returns the vector that has the components v along the axes, and inward undoes it.
func (a *axes) outward(v r3.Vec) r3.Vec {
	return r3.Add(r3.Add(r3.Scale(v.X, a.x), r3.Scale(v.Y, a.y)), r3.Scale(v.Z, a.z))
}

func (a *axes) inward(v r3.Vec) r3.Vec {
	return r3.Vec{X: r3.Dot(a.x, v), Y: r3.Dot(a.y, v), Z: r3.Dot(a.z, v)}
}

func (a *axes) turn(b axes) axes     { return axes{a.outward(b.x), a.outward(b.y), a.outward(b.z)} }
func (a *axes) relative(b axes) axes { return axes{a.inward(b.x), a.inward(b.y), a.inward(b.z)} }

func norm(v r3.Vec) float64 { return math.Sqrt(r3.Norm2(v)) }
func unit(v r3.Vec) r3.Vec  { return r3.Scale(1/norm(v), v) }

// triad returns axes with x along u, and v in the plane of x and y.
func triad(u, v r3.Vec) axes {
	x, z := unit(u), unit(r3.Cross(u, v))
	return axes{x, r3.Cross(z, x), z}
}

// aside returns a world axis far from v: z for any v in the plane z = 0.
func aside(v r3.Vec) r3.Vec {
	if math.Abs(v.Z) < 0.7*norm(v) {
		return world.z
	}
	return world.x
}

// rotation returns the turn about v by |v| radians.
func rotation(v r3.Vec) axes {
	angle := norm(v)
	if angle == 0 {
		return world
	}
	r := r3.NewRotation(angle, v).Mat()
	return axes{r.VecCol(0), r.VecCol(1), r.VecCol(2)}
}

// pose takes a body from the drawing to where it is.
type pose struct {
	axes
	drawn  sym.Vec
	origin r3.Vec
	piece  int
	// unseen counts the turns that the coordinates lack.
	unseen int
}

func newPose(p *coords.Placement, planar bool, value evaluation) pose {
	result := pose{axes: world, drawn: p.Origin.Drawn, origin: value.vector(p.Origin.Now), piece: p.Piece}
	switch {
	case p.Spanned == 0 && planar:
		result.unseen = 1
		return result
	case p.Spanned == 0:
		result.unseen = 3
		return result
	}
	drawn, now := value.vector(p.Edges[0].Drawn), value.vector(p.Edges[0].Now)
	secondDrawn, secondNow := aside(drawn), aside(now)
	if p.Spanned == 2 {
		secondDrawn, secondNow = value.vector(p.Edges[1].Drawn), value.vector(p.Edges[1].Now)
	} else if !planar {
		result.unseen = 1
		if r3.Norm2(r3.Cross(unit(now), secondDrawn)) > 0.1 {
			secondNow = secondDrawn
		}
	}
	from, to := triad(drawn, secondDrawn), triad(now, secondNow)
	result.axes = to.turn(from.relative(world))
	return result
}

// point returns where the body's point is, given the values of the parameters.
func (p *pose) point(drawn sym.Vec, value evaluation) r3.Vec {
	return r3.Add(p.origin, p.outward(r3.Sub(value.vector(drawn), value.vector(p.drawn))))
}
