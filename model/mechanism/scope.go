package mechanism

import (
	"math"
	"strconv"

	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// A site is a place where a model is included. All copies made there share it.
type site struct {
	*template
	// sub is nil for the outermost model.
	sub *model.Subassembly
	// sharedPrefix has no indices.
	sharedPrefix string
	// repeated says that this or an outer subassembly has copies.
	repeated bool
	depth    int
	// overrides replace definitions, by slot. Attachments have the slots after the template's.
	overrides   map[int]*model.Definition
	attachments map[string]int
	// symbols holds the variables of plain parameters.
	symbols []sym.Expr
	inner   []*site
	outer   *site
	listed  bool
	// wires holds the values of a component that connect its ports.
	wires       []model.Definition
	isComponent bool
}

// A scope is one copy of a model.
type scope struct {
	*site
	parent *scope
	prefix string
	copy   int
	slots  []slot
	groups []group
	// parts follows the bodies, if any is a part.
	parts []part
	// frame maps the model's coordinates to the world's.
	frame         placement
	frameProgress progress
	// These number the scope's first elements among all.
	firstBody, firstJoint, firstForce, firstConstraint, firstStateIndex, firstShape int
	firstPort, firstVariable, firstSampled                                          int
}

// A group is the copies of one subassembly.
type group struct {
	progress progress
	copies   []scope
}

func (s *scope) indexName() string {
	switch {
	case s == nil || s.sub == nil || s.sub.Repeat == "":
		return ""
	case s.sub.Index == "":
		return "i"
	}
	return s.sub.Index
}

// contains reports whether inner is s or lies inside it.
func (s *scope) contains(inner *scope) bool {
	for inner != nil && inner != s {
		inner = inner.parent
	}
	return inner != nil
}

// instantiate makes every scope, and numbers their elements.
func (r *resolver) instantiate(m *model.Model) {
	root := &scope{site: newSite(r.template(m)), frameProgress: done}
	r.context = context{at: Source{Position: m.Position}}
	r.count(root.size, 1)
	root.allocate()
	var bodies, joints, forces, constraints, states, shapes, unknowns int
	var visit func(*scope)
	visit = func(s *scope) {
		r.scopes = append(r.scopes, s)
		s.firstBody, s.firstJoint, s.firstForce, s.firstConstraint, s.firstStateIndex = bodies, joints, forces, constraints, states
		bodies, joints, forces = bodies+len(s.Bodies), joints+len(s.Joints), forces+len(s.Forces)
		constraints, states = constraints+len(s.Constraints), states+len(s.States)
		unknowns += len(s.Ports) + len(s.Variables) + len(s.Sampled)
		s.firstShape, shapes = shapes, shapes+len(s.Shapes)
		for i := range s.groups {
			copies := r.copies(s, i)
			for c := range copies {
				visit(&copies[c])
			}
		}
	}
	visit(root)
	if bodies+states+unknowns == 0 {
		r.fail("the model has no bodies")
	}
	r.Bodies = make([]Body, bodies)
	r.Joints, r.joints = make([]Joint, 0, joints), make([]joint, joints)
	r.springs = make([]*spring, forces)
}

func newSite(t *template) *site {
	return &site{template: t, symbols: make([]sym.Expr, len(t.Parameters)), inner: make([]*site, len(t.Subassemblies))}
}

func (s *scope) allocate() {
	s.slots = make([]slot, len(s.definitions)+len(s.attachments))
	s.groups = make([]group, len(s.Subassemblies))
}

func (r *resolver) count(size int, copies float64) {
	if float64(r.elements)+float64(size)*copies > maxElements {
		r.fail("the model would have more than the limit of %d elements", maxElements)
	}
	r.elements += size * int(copies)
}

// copies returns the scopes of a subassembly, making them the first time.
func (r *resolver) copies(s *scope, i int) []scope {
	g, sub := &s.groups[i], &s.Subassemblies[i]
	if g.progress == done {
		return g.copies
	}
	outer := r.context
	r.enter(s, s.subKind(i), sub.Label)
	r.begin(&g.progress)
	if c := s.component(i); c != nil && s.inner[i] == nil {
		s.inner[i] = r.componentSite(s.site, c)
	} else if s.inner[i] == nil {
		s.inner[i] = r.site(s.site, sub)
	}
	count := 1.0
	if sub.Repeat != "" {
		count = r.freeze(r.constant("repeat", sub.Repeat), "the number of copies")
		if count < 0 || count != math.Floor(count) {
			r.fail("repeat must be a whole number, not negative, but is %v", count)
		}
	}
	r.count(s.inner[i].size+len(sub.Attach), count)
	g.copies = make([]scope, int(count))
	for c := range g.copies {
		prefix := s.prefix + sub.FullPrefix()
		if sub.Repeat != "" {
			prefix = s.prefix + sub.Name + "[" + strconv.Itoa(c) + "]."
		}
		g.copies[c] = scope{site: s.inner[i], parent: s, prefix: prefix, copy: c}
		g.copies[c].allocate()
	}
	r.end(&g.progress)
	r.context = outer
	return g.copies
}

func (r *resolver) site(outer *site, sub *model.Subassembly) *site {
	const longestPrefix = 200
	switch {
	case sub.Include == nil:
		r.fail(`the key "include" is missing`)
	case outer.depth == model.MaxNesting:
		r.fail("subassemblies or types include themselves, or are nested deeper than the limit of %d", model.MaxNesting)
	case sub.Repeat != "" && sub.Prefix != "":
		r.fail("a repeated subassembly takes no prefix: its copies are named %s[0], %[1]s[1] and so on", sub.Name)
	case sub.Index != "" && (sub.Repeat == "" || !syntax.IsName(sub.Index) || isReserved(sub.Index)):
		r.fail("index must be a name that is not reserved, and needs repeat")
	case len(outer.sharedPrefix)+len(sub.FullPrefix()) > longestPrefix:
		r.fail("the prefixes are together longer than the limit of %d bytes", longestPrefix)
	}
	s := newSite(r.template(sub.Include))
	r.count(len(s.Parameters)+len(sub.Inputs)+len(sub.Attach), 1)
	s.sub, s.outer, s.depth = sub, outer, outer.depth+1
	s.sharedPrefix, s.repeated = outer.sharedPrefix+sub.FullPrefix(), outer.repeated || sub.Repeat != ""
	s.overrides, s.attachments = map[int]*model.Definition{}, map[string]int{}
	r.override(s, parameterKind, sub.Parameters, s.Parameters)
	r.override(s, inputKind, sub.Inputs, s.Inputs)
	for i := range sub.Attach {
		a := &sub.Attach[i]
		if e, declared := s.names[a.Name]; declared {
			r.fail("attach: %q is already %s of the included model; attach takes names that it uses but does not declare", a.Name, e.kind.withArticle())
		}
		if _, repeated := s.attachments[a.Name]; repeated || a.Name != model.Ground && isReserved(a.Name) {
			r.fail("attach: the name %q is repeated or reserved", a.Name)
		}
		s.attachments[a.Name], s.overrides[len(s.definitions)+i] = len(s.definitions)+i, a
	}
	return s
}

func (r *resolver) override(s *site, k kind, overrides, declared []model.Definition) {
	for i := range overrides {
		name := overrides[i].Name
		e, ok := s.names[name]
		if !ok || e.kind != k {
			var names []string
			for _, d := range declared {
				names = append(names, d.Name)
			}
			r.fail("the included model has no %s %q%s", k, name, suggest.Choices(name, names))
		}
		if s.overrides[e.index] != nil {
			r.fail("the %s %q is repeated", k, name)
		}
		s.overrides[e.index] = &overrides[i]
	}
}

// frameOf returns the map from a scope's coordinates to the world's.
func (r *resolver) frameOf(s *scope) *placement {
	if s.frameProgress != done {
		outer := r.context
		r.enter(s.parent, "subassembly", s.sub.Label)
		r.counter = s
		r.begin(&s.frameProgress)
		local := r.pose(s.sub.Pose)
		if s.sub.Mirror != "" {
			mirror := reflection(r.unit("mirror", r.fixedVector("mirror", s.sub.Mirror)))
			local = local.after(&mirror)
		}
		s.frame = r.frameOf(s.parent).after(&local)
		r.end(&s.frameProgress)
		r.context = outer
	}
	return &s.frame
}
