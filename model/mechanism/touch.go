package mechanism

import "mbs/sym"

// A touch is a place where a first shape may press on a second.
type touch struct {
	// spots lie on the line of the normal force: at a ball's centre, or a box's corner.
	spots [2]spot
	// normal is the unit vector from the second shape towards the first.
	normal sym.Vec
	// reach is how far along the normal the surface is from each spot, in m.
	reach [2]sym.Expr
	// depths are in m, and negative where apart. The first is the greatest.
	depths []sym.Expr
	// tangents are fixed in the second body. They are nil for two round shapes in space.
	tangents []sym.Vec
	// mass is that of the two sides together, for a default stiffness.
	mass sym.Expr
}

// isRound reports whether a shape is a sphere, or in a planar model a disc.
func (r *resolver) isRound(s *Shape) bool {
	return s.Type == Sphere || r.Planar && s.Type == Cylinder && s.Frame.Z[0].IsZero() && s.Frame.Z[1].IsZero()
}

// meets reports whether touches knows a and b in this order.
func (r *resolver) meets(a, b *Shape) bool {
	if b.Type == Plane {
		return r.isRound(a) || a.Type == Capsule || a.Type == Box
	}
	return r.isRound(a) && (r.isRound(b) || b.Type == Capsule)
}

func (r *resolver) touches(a, b *Shape) []touch {
	switch f := &a.Frame; {
	case b.Type != Plane:
		return []touch{r.ballOnRound(a, b)}
	case a.Type == Box:
		return r.boxOnPlane(a, b)
	case a.Type == Capsule:
		half := f.Z.Mul(a.Length.Scale(0.5))
		return []touch{r.ballOnPlane(a, f.Origin.Sub(half), b), r.ballOnPlane(a, f.Origin.Add(half), b)}
	}
	return []touch{r.ballOnPlane(a, a.Frame.Origin, b)}
}

// from returns the squared distance from a point, plus beyond.
func from(at sym.Vec, beyond sym.Expr) func(sym.Vec) sym.Expr {
	return func(center sym.Vec) sym.Expr { return at.Sub(center).Dot(at.Sub(center)).Add(beyond) }
}

// onPlane returns a touch between a spot and a plane, but for its depths, and the spot's height.
func (r *resolver) onPlane(at spot, mass *sym.Expr, plane *Shape) (t touch, height sym.Expr) {
	f := &plane.Frame
	origin := r.spotAt(f.Body, f.Origin)
	offset := r.locate(at).Sub(r.locate(origin))
	t = touch{spots: [2]spot{at, origin.shifted(offset)}, normal: r.carried(f.Body, f.Z)}
	for _, tangent := range []sym.Vec{f.X, f.Y}[:r.dimension()-1] {
		t.tangents = append(t.tangents, r.carried(f.Body, tangent))
	}
	t.mass = between(mass, r.massAt(f.Body, 1, from(f.Origin, sym.Expr{})))
	return t, t.normal.Dot(offset)
}

// ballOnPlane has δ = R - n·(c - p).
func (r *resolver) ballOnPlane(ball *Shape, center sym.Vec, plane *Shape) touch {
	body, ends := ball.Frame.Body, 1
	if ball.Type == Capsule {
		ends = 2
	}
	t, height := r.onPlane(r.spotAt(body, center), r.massAt(body, ends, from(center, sym.Expr{})), plane)
	t.depths, t.reach = []sym.Expr{ball.Radius.Sub(height)}, [2]sym.Expr{ball.Radius.Neg(), ball.Radius.Neg()}
	return t
}

// boxOnPlane has one touch for each diagonal, not each corner, as only the lower
// end can touch. Should a deep impact bury both ends, their depths δ ± b act together
// at the centre of pressure, b/δ of the way from the box's centre to a corner.
func (r *resolver) boxOnPlane(box, plane *Shape) (all []touch) {
	f, half := &box.Frame, box.Size.Mul(sym.Const(0.5))
	diagonals := 2*r.dimension() - 2
	center, mass := r.spotAt(f.Body, f.Origin), r.massAt(f.Body, diagonals, from(f.Origin, half.Dot(half)))
	middle, height := r.onPlane(center, mass, plane)
	for _, signs := range []sym.Vec{sym.Vector(1, 1, 1), sym.Vector(1, -1, 1), sym.Vector(1, 1, -1), sym.Vector(1, -1, -1)}[:diagonals] {
		diagonal := f.axes().Transpose().MulVec(times(half, signs))
		drop := middle.normal.Dot(r.carried(f.Body, diagonal)).Neg()
		along := ratio(drop, sym.Max(sym.Abs(drop), height.Neg()))
		t, _ := r.onPlane(r.slid(center, diagonal, along), mass, plane)
		t.depths = []sym.Expr{sym.Abs(drop).Sub(height), sym.Abs(drop).Add(height).Neg()}
		all = append(all, t)
	}
	return all
}

// ballOnRound has δ = R₁ + R₂ - |c₁ - c₂|, where a capsule's c₂ is the nearest point of its axis.
func (r *resolver) ballOnRound(ball, other *Shape) touch {
	a, b := &ball.Frame, &other.Frame
	t := touch{spots: [2]spot{r.spotAt(a.Body, a.Origin), r.spotAt(b.Body, b.Origin)}}
	var half sym.Expr
	if other.Type == Capsule {
		half = other.Length.Scale(0.5)
		along := r.locate(t.spots[0]).Sub(r.locate(t.spots[1])).Dot(r.carried(b.Body, b.Z))
		t.spots[1] = r.slid(t.spots[1], b.Z, sym.Min(sym.Max(along, half.Neg()), half))
	}
	offset := r.locate(t.spots[0]).Sub(r.locate(t.spots[1]))
	distance := offset.Norm()
	t.normal = offset.Mul(ratio(sym.Const(1), distance))
	t.depths = []sym.Expr{ball.Radius.Add(other.Radius).Sub(distance)}
	t.reach = [2]sym.Expr{ball.Radius.Neg(), distance.Sub(ball.Radius)}
	if r.Planar {
		t.tangents = []sym.Vec{worldAxes[2].Cross(t.normal)}
	}
	t.mass = between(r.massAt(a.Body, 1, from(a.Origin, sym.Expr{})), r.massAt(b.Body, 1, from(b.Origin, half.Square())))
	return t
}
