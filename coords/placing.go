package coords

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/sym"
)

const (
	// A point is an edge only if this share of the piece's size from its origin.
	shortestEdge = 0.05
	// An edge must leave the span of the others at an angle with at least this sine.
	leastSine = 0.25
	// A node is written in terms of at most this many others; more would fill the matrix.
	mostSources = 4
)

// placePieces gives every piece its origin, edges and constraints of rigidity.
func (d *deriver) placePieces() {
	for _, p := range d.pieces[1:] {
		d.measure(p)
		d.lever = max(d.lever, p.size)
	}
	if d.lever == 0 {
		d.lever = 1
	}
	// Far from the origin, world coordinates would waste digits on the distance.
	if len(d.pieces) > 1 {
		if at := d.numbers(d.candidates(d.pieces[1])[0].drawn); r3.Norm(at) > 16*d.lever {
			d.shift = sym.Vector(at.X, at.Y, at.Z)
		}
	}
	for _, p := range d.outward() {
		if p.size == 0 {
			p.size = d.lever
		}
		if !p.ground {
			d.chooseEdges(p)
			d.stiffen(p)
		}
		d.attach(p)
	}
}

// candidates returns the nodes that may describe a piece: a point first.
func (d *deriver) candidates(p *piece) []*node {
	all := slices.Clone(p.nodes)
	own := func(name string, at sym.Vec) {
		if !slices.ContainsFunc(p.nodes, func(n *node) bool { return !n.vector && n.drawn == at }) {
			all = append(all, newNode(name, at, false))
		}
	}
	for _, i := range p.bodies {
		switch b := d.m.Bodies[i]; {
		case b.Rod != nil:
			own(b.Name+".end1", b.Rod[0])
			own(b.Name+".end2", b.Rod[1])
		case !b.Mass.IsZero():
			own(b.Name, b.Center)
		}
	}
	if !slices.ContainsFunc(all, func(n *node) bool { return !n.vector }) {
		own(p.source.Name, append(p.points, d.m.Bodies[p.bodies[0]].Center)[0])
	}
	first := -1
	for i, n := range all {
		if !n.vector && (first < 0 || n.rank() < all[first].rank()) {
			first = i
		}
	}
	all[0], all[first] = all[first], all[0]
	return all
}

// rank is lower for a node that saves more variables and constraints.
func (n *node) rank() int {
	switch {
	case n.placed:
		return 0
	case len(n.pieces) > 0:
		return 1
	}
	return 2
}

// measure finds the size of a piece from its joints, its mass and its radius of gyration.
func (d *deriver) measure(p *piece) {
	all := d.candidates(p)
	for _, n := range all {
		if !n.vector {
			p.size = max(p.size, d.length(n.drawn.Sub(all[0].drawn)))
		}
	}
	for _, i := range p.bodies {
		b := d.m.Bodies[i]
		if mass := d.nominal(b.Mass); mass > 0 {
			trace := d.nominal(b.Inertia[0][0]) + d.nominal(b.Inertia[1][1]) + d.nominal(b.Inertia[2][2])
			p.size = max(p.size, math.Sqrt(trace/mass))
		}
	}
}

// chooseEdges picks the origin and the edges: shared nodes where they are well
// apart, then the piece's own points, then unit vectors for what is still missing.
func (d *deriver) chooseEdges(p *piece) {
	all := d.candidates(p)
	p.origin = all[0]
	d.place(p, p.origin)
	for !d.complete(p) {
		var best *node
		bestQuality := 0.0
		for _, n := range all[1:] {
			if quality := d.quality(p, n); quality > 0 && (best == nil || n.rank() < best.rank() ||
				n.rank() == best.rank() && quality > bestQuality*1.01) {
				best, bestQuality = n, quality
			}
		}
		if best == nil {
			break
		}
		d.addEdge(p, best)
	}
	for _, i := range p.bodies {
		for d.m.Bodies[i].Inertia != (sym.Mat{}) && !d.complete(p) {
			d.addVector(p, sym.Identity()[0])
		}
	}
	// Mass and shared nodes must be linear in the edges. For anything else the
	// cross product of two edges will do.
	for _, n := range all[1:] {
		v, size := p.way(n)
		d.reach(p, v, size, 3)
	}
	for _, at := range p.points {
		d.reach(p, at.Sub(p.origin.drawn), p.size, 2)
	}
	for _, v := range p.directions {
		d.reach(p, v, d.length(v), 2)
	}
}

// way returns a node as a vector of the piece, and the size to judge it by.
func (p *piece) way(n *node) (sym.Vec, float64) {
	if n.vector {
		return n.drawn, 1
	}
	return n.drawn.Sub(p.origin.drawn), p.size
}

// quality is how far a node stands out of the span of the edges, or 0 if too little.
func (d *deriver) quality(p *piece, n *node) float64 {
	v, size := p.way(n)
	length, outside := d.length(v), math.Sqrt(d.nominal(d.outside(p, v)))
	if length < shortestEdge*size || outside < leastSine*length {
		return 0
	}
	return outside / size
}

// reach adds unit vectors until the edges span v or number most.
func (d *deriver) reach(p *piece, v sym.Vec, size float64, most int) {
	for len(p.edges) < most && !d.spans(p, v, size) {
		hint := sym.Identity()[0]
		if d.length(v) > shortestEdge*size && !d.m.Planar {
			hint = v.Unit()
		}
		d.addVector(p, hint)
	}
}

// addVector adds a unit vector perpendicular to the edges, or first if there are none.
func (d *deriver) addVector(p *piece, first sym.Vec) {
	v := first
	switch len(p.edges) {
	case 1:
		v = d.across(p.edges[0].drawn)
	case 2:
		v = p.edges[0].drawn.Cross(p.edges[1].drawn).Unit()
	}
	d.addEdge(p, newNode(p.source.Name+".u"+strconv.Itoa(len(p.edges)+1), v, true))
}

func (d *deriver) addEdge(p *piece, n *node) {
	d.place(p, n)
	drawn, _ := p.way(n)
	outside := d.outside(p, drawn)
	d.guard(p.source, sym.Less(sym.Const(1e-4*d.nominal(outside)), outside))
	now := n.now
	if !n.vector {
		now = now.Sub(p.origin.now)
	}
	p.edges = append(p.edges, edge{n, drawn, now})
}

func (d *deriver) dimensions() int {
	if d.m.Planar {
		return 2
	}
	return 3
}

// place gives a node variables of its own, unless it is placed already.
func (d *deriver) place(p *piece, n *node) {
	if !n.placed {
		n.placed, n.sources, n.variables = true, 1, len(d.Variables)
		for k := range d.dimensions() {
			v := Variable{Source: p.source, Drawn: n.drawn[k], Lever: d.lever, Size: 1}
			if !n.vector {
				v.Drawn, v.Lever, v.Size = v.Drawn.Sub(d.shift[k]), 1, p.size
			}
			n.now[k] = d.variable(n.name+"."+"xyz"[k:k+1], v)
		}
	}
	if n.variables >= 0 && !n.vector {
		for k := range d.dimensions() {
			size := &d.Variables[n.variables+k].Size
			*size = min(*size, p.size)
		}
	}
}

// stiffen keeps the lengths of a piece's edges and the angles between them,
// except where another piece already does.
func (d *deriver) stiffen(p *piece) {
	for i, a := range p.edges {
		for _, b := range p.edges[:i+1] {
			nodes := []*node{a.node, b.node}
			if !a.node.vector || !b.node.vector {
				nodes = append(nodes, p.origin)
			}
			if heldTogether(nodes) {
				continue
			}
			residual := a.now.Dot(b.now).Sub(a.drawn.Dot(b.drawn))
			if a.node == b.node {
				residual = residual.Scale(0.5)
			}
			d.require(p.source, residual, d.length(a.drawn)*d.length(b.drawn))
		}
	}
}

func heldTogether(nodes []*node) bool {
	fewest := slices.MinFunc(nodes, func(a, b *node) int { return len(a.holders) - len(b.holders) })
	return slices.ContainsFunc(fewest.holders, func(p *piece) bool {
		return !slices.ContainsFunc(nodes, func(n *node) bool { return !slices.Contains(n.holders, p) })
	})
}

// attach ties the piece's other nodes to its edges: by definition if a node is
// new and the expression short, and else by linear constraints.
func (d *deriver) attach(p *piece) {
	sources := 0
	if !p.ground {
		sources = p.origin.sources
	}
	for _, e := range p.edges {
		sources += e.node.sources
	}
	for _, n := range p.nodes {
		n.holders = append(n.holders, p)
		if n == p.origin || slices.ContainsFunc(p.edges, func(e edge) bool { return e.node == n }) {
			continue
		}
		now, unit := d.directionOf, 1.0
		if !n.vector {
			now, unit = d.pointOf, p.size
		}
		if !n.placed && sources <= mostSources {
			n.now, n.placed, n.sources = now(p, n.drawn), true, sources
			continue
		}
		d.place(p, n)
		for _, residual := range n.now.Sub(now(p, n.drawn)) {
			d.require(p.source, residual, unit)
		}
	}
}
