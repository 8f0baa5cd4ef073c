package coords

import (
	"mbs/model/mechanism"
	"mbs/sym"
)

// piece is one body, or several welded together. Its points are its origin plus
// a combination of its edges, of which it has only as many as it needs: none
// for a point mass, one for a rod or a planar body, up to three.
type piece struct {
	source mechanism.Source
	ground bool
	bodies []int
	nodes  []*node
	// points and directions are what the equations use of the piece, as drawn.
	points, directions []sym.Vec
	size               float64 // m

	origin *node
	edges  []edge
}

// edge is a vector fixed in a piece: a unit vector, or the way to a point.
type edge struct {
	node       *node
	drawn, now sym.Vec
}

var normal = sym.Vector(0, 0, 1)

// point returns the position, less the shift, of the body's point drawn at at.
func (d *deriver) point(body int, at sym.Vec) sym.Vec {
	p := d.piece(body)
	if d.surveying && !p.ground {
		p.points = append(p.points, at)
	}
	if d.surveying {
		return at
	}
	return d.pointOf(p, at)
}

func (d *deriver) pointOf(p *piece, at sym.Vec) sym.Vec {
	if p.ground {
		return at.Sub(d.shift)
	}
	if at == p.origin.drawn {
		return p.origin.now
	}
	// Weighting the points themselves lets a point that is one of them come out as it.
	weights, rest := d.resolve(p, at.Sub(p.origin.drawn), p.size)
	remaining := sym.Const(1)
	for k, e := range p.edges {
		rest = rest.Add(e.node.now.Mul(weights[k]))
		if !e.node.vector {
			remaining = remaining.Sub(weights[k])
		}
	}
	return rest.Add(p.origin.now.Mul(remaining))
}

// direction returns the body's vector that is v as drawn.
func (d *deriver) direction(body int, v sym.Vec) sym.Vec {
	p := d.piece(body)
	if d.surveying && !p.ground {
		p.directions = append(p.directions, v)
	}
	if d.surveying {
		return v
	}
	return d.directionOf(p, v)
}

func (d *deriver) directionOf(p *piece, v sym.Vec) sym.Vec {
	if p.ground {
		return v
	}
	weights, rest := d.resolve(p, v, d.length(v))
	for k, e := range p.edges {
		rest = rest.Add(e.now.Mul(weights[k]))
	}
	return rest
}

// resolve splits a drawn vector of about the given size into weights of the
// piece's edges, and a rest along their cross product, as it is now.
func (d *deriver) resolve(p *piece, v sym.Vec, size float64) (weights [3]sym.Expr, rest sym.Vec) {
	if d.m.Planar {
		rest[2], v[2] = v[2], sym.Expr{}
	}
	var basis sym.Mat
	for k, e := range p.edges {
		if basis[k] = e.drawn; v == e.drawn {
			weights[k] = sym.Const(1)
			return weights, rest
		}
	}
	if len(p.edges) == 0 || v == (sym.Vec{}) {
		d.rely(p, v, size)
		return weights, rest
	}
	first := p.edges[0]
	if len(p.edges) == 1 {
		square := first.drawn.Dot(first.drawn)
		weights[0] = d.settle(p.source, first.drawn.Dot(v).Div(square))
		if d.m.Planar {
			sideways := d.settle(p.source, first.drawn.Cross(v)[2].Div(square))
			return weights, rest.Add(normal.Cross(first.now).Mul(sideways))
		}
		d.rely(p, v, size)
		return weights, rest
	}
	if len(p.edges) == 2 {
		basis[2] = basis[0].Cross(basis[1])
	}
	volume := basis[0].Cross(basis[1]).Dot(basis[2])
	for k := range weights {
		weights[k] = basis[(k+1)%3].Cross(basis[(k+2)%3]).Dot(v).Div(volume)
		switch {
		case k < len(p.edges):
			weights[k] = d.settle(p.source, weights[k])
		case d.spans(p, v, size):
			d.rely(p, v, size)
		default:
			rest = first.now.Cross(p.edges[1].now).Mul(weights[k])
		}
	}
	return weights, rest
}

// outside returns the square of the part of v that lies outside the span of the
// piece's edges, or for a planar piece of its edge and that edge's perpendicular.
func (d *deriver) outside(p *piece, v sym.Vec) sym.Expr {
	switch {
	case d.complete(p):
		return sym.Expr{}
	case len(p.edges) == 0:
		if d.m.Planar {
			v[2] = sym.Expr{}
		}
		return v.Dot(v)
	case len(p.edges) == 1:
		e := p.edges[0].drawn
		across := e.Cross(v)
		return across.Dot(across).Div(e.Dot(e))
	}
	n := p.edges[0].drawn.Cross(p.edges[1].drawn)
	return n.Dot(v).Square().Div(n.Dot(n))
}

func (d *deriver) complete(p *piece) bool {
	return len(p.edges) == 3 || d.m.Planar && len(p.edges) == 1
}

func (d *deriver) spans(p *piece, v sym.Vec, size float64) bool {
	return d.vanishes(d.outside(p, v), squared(flatness*size))
}

// rely guards the fact that the piece's edges span v.
func (d *deriver) rely(p *piece, v sym.Vec, size float64) {
	d.guard(p.source, sym.LessEqual(d.outside(p, v), sym.Const(squared(10*flatness*size))))
}
