package mechanism

import (
	"mbs/model"
	"mbs/sym"
)

// A part is a body that is described in its own frame.
type part struct {
	*model.Body
	scope *scope
	index int
	// drawn is the rough pose, and placed is where the part's mates put it.
	drawn, placed placement
	moved         bool
	progress      progress
}

// partOf returns nil for a body that is no part.
func (r *resolver) partOf(body value) *part {
	if body.scope == nil || !body.scope.Bodies[body.index].IsPart() {
		return nil
	}
	s := body.scope
	if s.parts == nil {
		s.parts = make([]part, len(s.Bodies))
	}
	p := &s.parts[body.index]
	if p.progress != done {
		outer := r.context
		p.Body, p.scope, p.index = &s.Bodies[body.index], s, body.index
		r.enter(s, "body", p.Label)
		r.begin(&p.progress)
		p.drawn = r.frameOf(s).after(new(r.pose(p.Pose)))
		p.placed = p.drawn
		r.end(&p.progress)
		r.context = outer
	}
	return p
}

// ownPoint returns a part's named point, in the part's frame.
func (r *resolver) ownPoint(p *part, name string) (sym.Vec, bool) {
	if i, ok := p.scope.points[pointName{p.index, name}]; ok {
		return r.slot(p.scope, i).Vec, true
	}
	return sym.Vec{}, false
}

func (p *part) pointNames() (names []string) {
	for _, point := range p.Points {
		names = append(names, point.Name)
	}
	return names
}

// carry returns where a point of a body is once placed, given where it was drawn.
func (p *part) carry(drawn sym.Vec) sym.Vec {
	if p == nil || !p.moved {
		return drawn
	}
	return p.placed.point(p.drawn.inversePoint(drawn))
}

// A side is a body as the element at hand writes of it. Vectors are in the part's
// frame if it is a part of this model or of a subassembly, else in this model's.
type side struct {
	body int
	part *part
	own  bool
}

func (r *resolver) side(body value) side {
	p := r.partOf(body)
	return side{body.body(), p, p != nil && r.scope.contains(p.scope)}
}

// written returns a vector as the side's keys give it.
func (r *resolver) written(s side, key string, text model.Expr) sym.Vec {
	outer := r.part
	if r.part = nil; s.own {
		r.part = s.part
	}
	v := r.fixedVector(key, text)
	r.part = outer
	return v
}

// keptPoint returns a point in the frame that the body keeps its geometry in: a part's own, or the world's.
func (r *resolver) keptPoint(s side, key string, text model.Expr) sym.Vec {
	if s.part == nil {
		return r.worldPoint(key, text)
	}
	if p, ok := r.ownPoint(s.part, string(text)); ok {
		return p
	}
	if s.own {
		return r.written(s, key, text)
	}
	return s.part.drawn.inversePoint(r.worldPoint(key, text))
}

// keptDirection takes a direction as written to that frame.
func (r *resolver) keptDirection(s side, v sym.Vec) sym.Vec {
	if !s.own {
		v = r.frameOf(r.scope).direction(v)
		if s.part != nil {
			v = s.part.drawn.inverseDirection(v)
		}
	}
	return v.Map(tidy)
}

// placed maps that frame to the world.
func (s side) placed() *placement {
	if s.part == nil {
		return &placement{}
	}
	return &s.part.placed
}

// pointOn returns the world coordinates of a point of a body, once placed.
func (r *resolver) pointOn(s side, key string, text model.Expr) sym.Vec {
	if s.part == nil {
		return r.worldPoint(key, text)
	}
	if _, own := r.ownPoint(s.part, string(text)); !own {
		if p, named := r.namedPoint(r.scope, string(text)); named {
			return s.part.carry(p)
		}
	}
	return s.part.placed.point(r.keptPoint(s, key, text))
}

// directionOn is like pointOn for a direction as written.
func (r *resolver) directionOn(s side, v sym.Vec) sym.Vec {
	return s.placed().direction(r.keptDirection(s, v))
}
