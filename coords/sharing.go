package coords

import (
	"mbs/internal/unionfind"
	"mbs/model/mechanism"
	"mbs/sym"
)

// node is a point or a unit vector that is fixed in one piece or in several.
type node struct {
	name   string
	drawn  sym.Vec
	vector bool
	// now is linear in the variables, once placed is true.
	now    sym.Vec
	placed bool
	// sources counts the nodes with variables of their own that now is made of.
	sources int
	// variables is the index of the node's first variable, or -1.
	variables int
	// holders are the pieces placed so far that hold the node rigidly.
	holders []*piece
	pieces  []*piece
}

func newNode(name string, drawn sym.Vec, vector bool) *node {
	return &node{name: name, drawn: drawn, vector: vector, variables: -1}
}

// weld merges bodies that closed fixed joints tie together into pieces, the
// ground's first.
func (d *deriver) weld() {
	sets := unionfind.New(len(d.m.Bodies) + 1)
	for _, j := range d.m.Joints {
		a, b := j.First, j.Second
		if b.Body = a.Body; j.Type == mechanism.Fixed && a == b {
			sets.Join(j.First.Body+1, j.Second.Body+1)
		}
	}
	d.pieces = []*piece{{ground: true}}
	d.pieceOf = append(make([]*piece, 0, len(sets)), d.pieces[0])
	for i, body := range d.m.Bodies {
		if first := sets.Find(i + 1); first <= i {
			d.pieceOf = append(d.pieceOf, d.pieceOf[first])
		} else {
			d.pieces = append(d.pieces, &piece{source: body.Source})
			d.pieceOf = append(d.pieceOf, d.pieces[len(d.pieces)-1])
		}
		d.piece(i).bodies = append(d.piece(i).bodies, i)
	}
	d.Bodies = len(d.pieces) - 1
}

func (d *deriver) piece(body int) *piece { return d.pieceOf[body+1] }

// sharing says which parts of a joint's two frames are one node.
type sharing struct{ origin, axis, frame bool }

func shares(j mechanism.Joint) sharing {
	a, b := j.First, j.Second
	origin, axis := a.Origin == b.Origin, a.Z == b.Z
	frame := axis && a.X == b.X && a.Y == b.Y
	switch j.Type {
	case mechanism.Revolute:
		return sharing{origin: origin, axis: axis}
	case mechanism.Prismatic:
		return sharing{axis: axis, frame: frame}
	case mechanism.Cylindrical:
		return sharing{axis: axis}
	case mechanism.Spherical, mechanism.Universal:
		return sharing{origin: origin}
	case mechanism.Fixed:
		return sharing{origin, axis, frame}
	}
	return sharing{}
}

// share makes one node of each point or vector that joints keep the same in
// several pieces.
func (d *deriver) share() {
	type key struct {
		piece  *piece
		drawn  sym.Vec
		vector bool
	}
	var sets unionfind.Sets
	expected := 3 * len(d.m.Joints) / 2
	numbers, keys, names := make(map[key]int, expected), make([]key, 0, expected), make([]string, 0, expected)
	tie := func(j mechanism.Joint, suffix string, drawn sym.Vec, vector bool) {
		if at := d.numbers(drawn); vector {
			if d.m.Planar && at.Z != 0 {
				return
			}
			if at.X < 0 || at.X == 0 && (at.Y < 0 || at.Y == 0 && at.Z < 0) {
				drawn = drawn.Neg()
			}
		}
		var ends [2]int
		for i, body := range []int{j.First.Body, j.Second.Body} {
			k, known := key{d.piece(body), drawn, vector}, false
			if ends[i], known = numbers[k]; !known {
				ends[i] = sets.Add()
				numbers[k], keys, names = ends[i], append(keys, k), append(names, j.Name+suffix)
			}
		}
		sets.Join(ends[0], ends[1])
	}
	for _, j := range d.m.Joints {
		if d.piece(j.First.Body) == d.piece(j.Second.Body) {
			continue
		}
		s := shares(j)
		if s.origin {
			tie(j, "", j.First.Origin, false)
		}
		if s.axis {
			tie(j, ".axis", j.First.Z, true)
		}
		if s.frame {
			tie(j, ".across1", j.First.X, true)
			tie(j, ".across2", j.First.Y, true)
		}
	}
	nodes := make([]*node, len(keys))
	for i, k := range keys {
		if nodes[i] = nodes[sets.Find(i)]; nodes[i] == nil {
			nodes[i] = newNode(names[i], k.drawn, k.vector)
		}
		nodes[i].pieces = append(nodes[i].pieces, k.piece)
		k.piece.nodes = append(k.piece.nodes, nodes[i])
	}
}

// outward returns the pieces in order of their distance from the ground, counted
// in shared nodes, so that each finds its neighbours' nodes already placed.
func (d *deriver) outward() []*piece {
	order := make([]*piece, 0, len(d.pieces))
	queued, passed := map[*piece]bool{}, map[*node]bool{}
	visit := func(p *piece) {
		if !queued[p] {
			queued[p], order = true, append(order, p)
		}
	}
	next := 0
	for _, root := range d.pieces {
		for visit(root); next < len(order); next++ {
			for _, n := range order[next].nodes {
				if !n.vector && !passed[n] {
					passed[n] = true
					for _, neighbour := range n.pieces {
						visit(neighbour)
					}
				}
			}
		}
	}
	return order
}
