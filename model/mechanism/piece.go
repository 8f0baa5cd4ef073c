package mechanism

import (
	"slices"

	"mbs/internal/unionfind"
	"mbs/sym"
)

// A piece is bodies that are welded together. Default stiffnesses follow from
// its mass, and so err on the soft side: an impact that is too stiff for the step
// gains energy, while one that is too soft only sinks deeper.
type piece struct {
	ground bool
	bodies []int
	// joints are those to other pieces, and linked says that one of those moves.
	joints []int
	linked bool

	weighed bool
	mass    sym.Expr
	center  sym.Vec
	inertia sym.Mat // about center
}

// pieceOf returns a body's piece, weighed.
func (r *resolver) pieceOf(body int) *piece {
	if r.pieces == nil {
		r.weld()
	}
	p := r.pieces[body+1]
	if !p.weighed && !p.ground {
		r.weigh(p)
	}
	return p
}

func (r *resolver) weld() {
	welds := unionfind.New(len(r.Bodies) + 1)
	for i := range r.Joints {
		if j := &r.Joints[i]; j.Type == Fixed {
			welds.Join(j.First.Body+1, j.Second.Body+1)
		}
	}
	r.pieces = make([]*piece, len(r.Bodies)+1)
	for i := range r.pieces {
		root := welds.Find(i)
		if r.pieces[root] == nil {
			r.pieces[root] = &piece{ground: root == welds.Find(0)}
		}
		r.pieces[i] = r.pieces[root]
		r.pieces[i].bodies = append(r.pieces[i].bodies, i-1)
	}
	for i := range r.Joints {
		if a, b := r.pieces[r.Joints[i].First.Body+1], r.pieces[r.Joints[i].Second.Body+1]; a != b {
			a.joints, b.joints = append(a.joints, i), append(b.joints, i)
			if !a.ground && !b.ground {
				a.linked, b.linked = true, true
			}
		}
	}
}

func (r *resolver) weigh(p *piece) {
	p.weighed, p.center = true, r.Bodies[p.bodies[0]].Center
	var moment sym.Vec
	for _, i := range p.bodies {
		b := &r.Bodies[i]
		p.mass, moment = p.mass.Add(b.Mass), moment.Add(b.Center.Sub(p.center).Mul(b.Mass))
	}
	p.center = p.center.Add(moment.Mul(ratio(sym.Const(1), p.mass)))
	spread := func(mass sym.Expr, v sym.Vec) { // m (v² - v vᵀ)
		for k := range p.inertia {
			p.inertia[k] = p.inertia[k].Add(worldAxes[k].Mul(v.Dot(v)).Sub(v.Mul(v[k])).Mul(mass))
		}
	}
	for _, i := range p.bodies {
		b := &r.Bodies[i]
		if spread(b.Mass, b.Center.Sub(p.center)); b.Rod != nil {
			spread(b.Mass.Scale(1.0/12), b.Rod[1].Sub(b.Rod[0]))
		}
		for k := range p.inertia {
			p.inertia[k] = p.inertia[k].Add(b.Inertia[k])
		}
	}
}

// ratio returns a/b, or zero if b is.
func ratio(a, b sym.Expr) sym.Expr { return sym.Select(b, a.Div(b), sym.Expr{}) }

// reduced returns the mass that a force between two masses acts on.
func reduced(a, b sym.Expr) sym.Expr { return ratio(a.Mul(b), a.Add(b)) }

// felt returns what weight gives for a piece, or nil if that cannot move. A piece
// of next to no weight is a mere connector, and stands for what lies beyond it,
// away from the piece except.
func (r *resolver) felt(p, except *piece, weight func(*piece) sym.Expr) *sym.Expr {
	const negligible, farthest, widest = 1e-3, 6, 8
	var visit func(p *piece, path []*piece) *sym.Expr
	visited := 0
	visit = func(p *piece, path []*piece) *sym.Expr {
		if p.ground {
			return nil
		}
		own := weight(p)
		best, empty, anchored := own, !(r.nominal(own) > 0), false
		for _, i := range p.joints[:min(len(p.joints), widest)] {
			for _, body := range [2]int{r.Joints[i].First.Body, r.Joints[i].Second.Body} {
				next := r.pieceOf(body)
				if next == p || next == except || slices.Contains(path, next) || len(path) == farthest || visited == farthest*widest {
					continue
				}
				if anchored = anchored || next.ground; !next.ground && (empty || r.nominal(p.mass) < negligible*r.nominal(next.mass)) {
					visited++
					if beyond := visit(next, append(path, p)); beyond == nil {
						anchored = true
					} else if r.nominal(*beyond) > r.nominal(best) {
						best = *beyond
					}
				}
			}
		}
		if anchored && !(r.nominal(best) > 0) {
			return nil
		}
		return &best
	}
	return visit(p, nil)
}

// between returns the mass that a force between two felt masses acts on, or zero if neither moves.
func between(a, b *sym.Expr) sym.Expr {
	switch {
	case a != nil && b != nil:
		return reduced(*a, *b)
	case a != nil:
		return *a
	case b != nil:
		return *b
	}
	return sym.Expr{}
}

// inertiaAlong estimates the inertia that an effort on a coordinate meets while
// the other joints are free. It is exact for a single body on the ground.
func (r *resolver) inertiaAlong(a *axis) sym.Expr {
	j := &r.Joints[a.joint]
	first, second := r.pieceOf(j.First.Body), r.pieceOf(j.Second.Body)
	about := j.First.Z
	if j.Type == Universal {
		about = [2]sym.Vec{j.First.X, j.Second.Y}[a.index]
	}
	weight := func(p *piece) sym.Expr {
		if a.travels {
			return p.mass
		}
		arm := p.center.Sub(j.Second.Origin).Cross(about)
		return about.Dot(p.inertia.MulVec(about)).Add(p.mass.Mul(arm.Dot(arm)))
	}
	inertia := between(r.felt(first, second, weight), r.felt(second, first, weight))
	if !a.travels && !first.ground && !second.ground {
		inertia = inertia.Scale(0.25) // the axis gives way: two free rods, hinged end to end, have a quarter
	}
	return inertia.Add(j.Armature[a.index])
}

// massAt estimates the least mass that a force meets at the squared distance
// from a piece's centre that reach returns: 1/(1/m + reach/J). Touches that can act
// together take no more than their share of m each.
func (r *resolver) massAt(body, touches int, reach func(center sym.Vec) sym.Expr) *sym.Expr {
	const leastShare = 0.1
	return r.felt(r.pieceOf(body), nil, func(p *piece) sym.Expr {
		inertia := p.inertia[2][2]
		if !r.Planar {
			inertia = sym.Sum(p.inertia[0][0], p.inertia[1][1], inertia).Scale(0.5)
		}
		lever := p.mass.Mul(reach(p.center))
		share := sym.Max(sym.Const(1).Sub(ratio(lever, inertia.Add(lever))), sym.Const(leastShare))
		return p.mass.Mul(sym.Min(share, sym.Const(1/float64(touches))))
	})
}

// isSlender reports whether a body is a point mass or a spatial rod that nothing
// keeps from spinning, so that it can take no torque about some axis.
func (r *resolver) isSlender(body int) bool {
	p := r.pieceOf(body)
	if p.ground || slices.ContainsFunc(p.joints, func(i int) bool { return r.Joints[i].Type != Spherical && r.Joints[i].Type != Distance }) {
		return false
	}
	if r.Planar {
		return r.nominal(p.inertia[2][2]) == 0
	}
	trace := r.nominal(sym.Sum(p.inertia[0][0], p.inertia[1][1], p.inertia[2][2]))
	return r.nominal(p.inertia[0].Cross(p.inertia[1]).Dot(p.inertia[2])) <= 1e-13*trace*trace*trace
}
