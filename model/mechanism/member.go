package mechanism

import (
	"slices"
	"strings"

	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/sym"
)

var reactionNames = strings.Fields("fx fy fz tx ty tz force torque")

// member evaluates base.name. If a component is to follow, a body's point comes
// before its other members, so that a point may be called x.
func (r *resolver) member(n *syntax.Node, componentFollows bool) value {
	var base value
	component := slices.Index(axisNames[:], n.Name)
	if of := n.Operands[0]; of.Kind == syntax.Member && component >= 0 {
		r.step()
		base = r.member(of, true)
	} else {
		base = r.evaluate(of)
	}
	v, ok := value{}, false
	switch base.kind {
	case subassemblyKind:
		v, ok = r.inside(base.scope, n.Name)
	case copiesKind:
		r.fail("%q is repeated; choose a copy, as in %[1]s[0].%s", base.scope.Subassemblies[base.index].Name, n.Name)
	case bodyKind:
		if !componentFollows {
			v, ok = r.bodyMember(base, n.Name)
		}
		if !ok {
			v, ok = r.bodyPoint(base, n.Name)
		}
		if !ok && componentFollows {
			v, ok = r.bodyMember(base, n.Name)
		}
	case jointKind:
		v, ok = r.jointMember(base, n.Name)
	case forceKind:
		v, ok = r.forceMember(base, n.Name)
	case portKind:
		v, ok = r.portMember(base, n.Name)
	case constraintKind:
		r.needMotion()
		v, ok = number(r.Constraints[base.scope.firstConstraint+base.index].Effort), n.Name == "effort"
	case vectorKind, resultsKind:
		if ok = component >= 0; ok {
			v = number(r.asVector(base)[component])
		}
	}
	if !ok {
		what := base.kind.withArticle()
		if of := n.Operands[0]; of.Name != "" && of.Kind != syntax.Call {
			kind := base.kind.String()
			if base.kind == subassemblyKind {
				kind = base.scope.kindName()
			}
			what = Source{Kind: "the " + kind, Name: of.Name}.String()
		}
		r.fail("%s has no %.80q%s", what, n.Name, suggest.Choices(n.Name, r.membersOf(base)))
	}
	return v
}

// membersOf lists what may follow a dot, for hints.
func (r *resolver) membersOf(v value) []string {
	switch v.kind {
	case subassemblyKind:
		return v.scope.own()
	case bodyKind:
		names := slices.Concat(r.visible(pointKind), bodyMembers)
		if p := r.partOf(v); p != nil {
			names = append(p.pointNames(), names...)
		}
		if v.scope != nil {
			names = append(names, v.scope.own(pointKind)...)
		}
		return names
	case jointKind:
		r.needMotion()
		return slices.Concat(coordinateNames[r.joints[v.scope.firstJoint+v.index].jointType], reactionNames)
	case forceKind:
		return forceMembers[v.scope.Forces[v.index].Type]
	case portKind:
		r.needMotion()
		return r.ports[v.scope.firstPort+v.index].members()
	case constraintKind:
		return []string{"effort"}
	case vectorKind, resultsKind:
		return axisNames[:]
	}
	return nil
}

func (r *resolver) jointMember(joint value, name string) (value, bool) {
	r.needMotion()
	info := &r.joints[joint.scope.firstJoint+joint.index]
	if i := slices.Index(coordinateNames[info.jointType], name); i >= 0 {
		measure, sign := r.coordinate(joint, i)
		return number(r.Measures[measure].Value[0].Mul(sign)), true
	}
	if !slices.Contains(reactionNames, name) {
		return value{}, false
	}
	force, torque := r.reaction(info)
	return r.wrenchMember(force, torque, name), true
}

// wrenchMember returns one of reactionNames in the axes at hand, for a force and a torque in the world's.
func (r *resolver) wrenchMember(force, torque sym.Vec, name string) value {
	frame, i := r.frameOf(r.scope), slices.Index(reactionNames, name)
	force, torque = frame.inverseDirection(force), frame.inverseDirection(torque).Map(frame.handed)
	switch {
	case name == "force":
		return vector(force)
	case name == "torque":
		return r.axial(torque)
	case i < 3:
		return number(force[i])
	}
	return number(torque[i-3])
}

// axial returns an angular velocity or a torque, which is one number in a planar model.
func (r *resolver) axial(v sym.Vec) value {
	if r.Planar {
		return number(v[2])
	}
	return vector(v)
}

// center returns a body's centre of mass, in the coordinates at hand.
func (r *resolver) center(body value) sym.Vec {
	if body.scope == nil {
		return sym.Vec{}
	}
	r.needMotion()
	return r.frameOf(r.scope).inversePoint(r.position(body.body(), r.Bodies[body.body()].Center))
}

// bodyPoint returns the present position of a body's named point. The body's own
// points come first, then those of the inner of its model and the one at hand.
func (r *resolver) bodyPoint(body value, name string) (value, bool) {
	if body.scope != nil {
		r.needMotion()
	}
	p := r.partOf(body)
	var at sym.Vec
	var ok bool
	if p != nil {
		if at, ok = r.ownPoint(p, name); ok {
			at = p.placed.point(at)
		}
	}
	scopes := [2]*scope{r.scope, body.scope}
	if r.scope.contains(body.scope) {
		scopes[0] = body.scope
	}
	for _, s := range scopes {
		if !ok {
			if at, ok = r.namedPoint(s, name); ok {
				at = p.carry(at)
			}
		}
	}
	if !ok {
		return value{}, false
	}
	return vector(r.fromWorld(r.position(body.body(), at))), true
}

// movingPoint returns the present position of the body's point that an expression gives.
func (r *resolver) movingPoint(body value, n *syntax.Node) sym.Vec {
	if n.Kind == syntax.Name {
		if v, ok := r.bodyPoint(body, n.Name); ok {
			return v.Vec
		}
	}
	s, outer := r.side(body), r.part
	if s.own {
		r.part = s.part
	}
	at := r.asVector(r.evaluate(n))
	r.part = outer
	for _, e := range at {
		r.admit(e, inGeometry)
	}
	if s.own {
		at = s.part.placed.point(at)
	} else {
		at = s.part.carry(r.frameOf(r.scope).point(at))
	}
	return r.fromWorld(r.position(s.body, at))
}
