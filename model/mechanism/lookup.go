package mechanism

import (
	"maps"
	"math"
	"slices"
	"strings"

	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// A value is what an expression stands for: a number in element 0, a vector in
// the axes of the scope at hand, or element number index of a scope.
type value struct {
	sym.Vec
	kind  kind
	scope *scope
	index int
}

func number(e sym.Expr) value { return value{Vec: sym.Vec{e}, kind: numberKind} }
func vector(v sym.Vec) value  { return value{Vec: v, kind: vectorKind} }

var ground = value{kind: bodyKind}

// body returns a body's index in the mechanism.
func (v value) body() int {
	if v.scope == nil {
		return Ground
	}
	return v.scope.firstBody + v.index
}

func isReserved(name string) bool { return slices.Contains(reserved, name) }

// lookup finds a name in the scope at hand or around it. In each scope the shared
// namespace comes before the points.
func (r *resolver) lookup(name string) (value, bool) {
	if name == r.counter.indexName() {
		return number(sym.Const(float64(r.counter.copy))), true
	}
	if v, ok := r.builtIn(name); ok {
		return v, true
	}
	for s := r.scope; s != nil; s = s.parent {
		if v, ok := r.declared(s, name); ok {
			return v, true
		}
		if r.part != nil && s == r.scope {
			if p, ok := r.ownPoint(r.part, name); ok {
				return vector(p), true
			}
		}
		if i, ok := s.points[pointName{noPart, name}]; ok {
			return vector(r.fromWorld(r.slot(s, i).Vec)), true
		}
		if name == s.indexName() {
			return number(sym.Const(float64(s.copy))), true
		}
	}
	if name == model.Ground {
		return ground, true
	}
	return r.prefixed(name)
}

func (r *resolver) builtIn(name string) (value, bool) {
	switch name {
	case "t":
		return number(r.Time), true
	case "pi":
		return number(sym.Const(math.Pi)), true
	case "deg":
		return number(sym.Const(math.Pi / 180)), true
	case "kinetic":
		return number(r.kinetic()), true
	case "potential":
		return number(r.potentialEnergy()), true
	case "energy":
		return number(r.kinetic().Add(r.potentialEnergy())), true
	}
	return value{}, false
}

// declared finds a name in the shared namespace of one scope.
func (r *resolver) declared(s *scope, name string) (value, bool) {
	e, ok := s.names[name]
	if !ok {
		if i, ok := s.attachments[name]; ok {
			return r.slot(s, i), true
		}
		return value{}, false
	}
	switch e.kind {
	case parameterKind, inputKind, defineKind:
		return r.slot(s, e.index), true
	case stateKind:
		r.needMotion()
		return number(r.States[s.firstStateIndex+e.index-s.firstState].Value), true
	case variableKind:
		r.needMotion()
		return number(r.unknowns[s.firstVariable+e.index]), true
	case sampledKind:
		r.needMotion()
		return number(r.Samples[s.firstSampled+e.index].Value), true
	case subassemblyKind:
		if s.Subassemblies[e.index].Repeat != "" {
			return value{kind: copiesKind, scope: s, index: e.index}, true
		}
		return value{kind: subassemblyKind, scope: &r.copies(s, e.index)[0]}, true
	}
	return value{kind: e.kind, scope: s, index: e.index}, true
}

// inside finds a name of a subassembly from without.
func (r *resolver) inside(s *scope, name string) (value, bool) {
	if v, ok := r.declared(s, name); ok {
		return v, true
	}
	if i, ok := s.points[pointName{noPart, name}]; ok {
		return vector(r.fromWorld(r.slot(s, i).Vec)), true
	}
	return value{}, false
}

// prefixed finds a name that starts with a subassembly's own prefix.
func (r *resolver) prefixed(name string) (value, bool) {
	for s := r.scope; s != nil; s = s.parent {
		for _, i := range s.prefixed {
			r.step()
			if rest, ok := strings.CutPrefix(name, s.Subassemblies[i].Prefix); ok {
				if v, ok := r.inside(&r.copies(s, i)[0], rest); ok {
					return v, true
				}
			}
		}
	}
	return value{}, false
}

// namedPoint returns the world coordinates of a point of a scope or of one around it.
func (r *resolver) namedPoint(s *scope, name string) (sym.Vec, bool) {
	for ; s != nil; s = s.parent {
		if i, ok := s.points[pointName{noPart, name}]; ok {
			return r.slot(s, i).Vec, true
		}
	}
	return sym.Vec{}, false
}

// reference returns the element of kind k, or of one of the others, that text
// names. A name need not be fit for expressions.
func (r *resolver) reference(k kind, text string, others ...kind) value {
	if text == "" {
		r.fail("the %s is missing", k)
	}
	v, ok := r.lookup(text)
	if !ok {
		if tree, err := r.parse(model.Expr(text)); err == nil && tree.Kind != syntax.Name && tree.Kind != syntax.Subtract {
			r.naming = true
			v, ok = r.evaluate(tree), true
			r.naming = false
		}
	}
	if !ok {
		r.fail("unknown %s %.80q%s", k, text, suggest.Hint(text, r.visible(append([]kind{k}, others...)...)))
	}
	if v.kind != k && !slices.Contains(others, v.kind) {
		r.fail("%q is %s, not %s", text, v.kind.withArticle(), k.withArticle())
	}
	return v
}

// visible returns the names in reach, for hints: of the given kinds, or all if none is given.
func (r *resolver) visible(kinds ...kind) (names []string) {
	for s := r.scope; s != nil; s = s.parent {
		names = append(names, s.own(kinds...)...)
	}
	if r.part != nil && (kinds == nil || kinds[0] == pointKind) {
		names = append(names, r.part.pointNames()...)
	}
	if kinds == nil {
		return append(names, "pi", "deg", "kinetic", "potential", "energy", model.Ground)
	}
	if kinds[0] == bodyKind {
		return append(names, model.Ground)
	}
	return names
}

func (s *scope) own(kinds ...kind) (names []string) {
	wanted := func(k kind) bool { return kinds == nil || slices.Contains(kinds, k) }
	for name, e := range s.names {
		if wanted(e.kind) {
			names = append(names, name)
		}
	}
	for p := range s.points {
		if p.part == noPart && wanted(pointKind) {
			names = append(names, p.name)
		}
	}
	if wanted(bodyKind) {
		names = slices.AppendSeq(names, maps.Keys(s.attachments))
	}
	slices.Sort(names)
	return names
}
