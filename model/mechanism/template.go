package mechanism

import (
	"slices"
	"strings"

	"mbs/internal/syntax"
	"mbs/model"
)

// A kind says what a name stands for.
type kind uint8

const (
	// These have slots, and are evaluated on demand.
	parameterKind kind = iota
	inputKind
	defineKind
	pointKind
	stateKind
	attachmentKind

	bodyKind
	jointKind
	forceKind
	constraintKind
	functionKind
	shapeKind
	curveKind
	subassemblyKind
	portKind
	variableKind
	sampledKind

	// These are only the values of expressions.
	numberKind
	vectorKind
	conditionKind
	resultsKind
	copiesKind
)

var kindNames = [...]string{
	"parameter", "input", "definition", "point", "state", "attachment",
	"body", "joint", "force", "constraint", "function", "shape", "curve", "subassembly",
	"port", "variable", "sampled value",
	"number", "vector", "comparison", "list of results", "repeated subassembly",
}

func (k kind) String() string { return kindNames[k] }

func (k kind) withArticle() string {
	if k == inputKind || k == attachmentKind {
		return "an " + k.String()
	}
	return "a " + k.String()
}

// reserved is fixed by format 1: functions added since then take no name away.
var reserved = strings.Fields(`t pi deg ground kinetic potential energy der if
	sin cos tan asin acos atan atan2 sinh cosh tanh exp log sqrt abs sign min max`)

// A template indexes the names of a model, once for all its copies.
type template struct {
	*model.Model
	names  map[string]entry
	points map[pointName]int
	// definitions holds what each slot of a copy evaluates: parameters first, then inputs.
	definitions []definition
	// firstState is the slot of the first state's rate.
	firstState int
	// prefixed lists the subassemblies that have their own prefix.
	prefixed []int
	types    map[string]*model.Model
	size     int
}

// An entry's index is that of a slot, or else into the model's list of that kind.
type entry struct {
	kind  kind
	index int
}

// A pointName's part is the index of a body, or noPart.
type pointName struct {
	part int
	name string
}

const noPart = -1

type definition struct {
	*model.Definition
	kind kind
	part int
}

func (r *resolver) template(m *model.Model) *template {
	if t := r.templates[m]; t != nil {
		return t
	}
	given := m
	m = withComponents(m)
	slots := len(m.Parameters) + len(m.Inputs) + len(m.Defines) + len(m.Points) + len(m.States)
	others := len(m.Bodies) + len(m.Joints) + len(m.Forces) + len(m.Constraints) + len(m.Functions) + len(m.Shapes) + len(m.Curves) + len(m.Subassemblies)
	t := &template{
		Model:       m,
		names:       make(map[string]entry, slots-len(m.Points)+others),
		points:      make(map[pointName]int, len(m.Points)),
		definitions: make([]definition, 0, slots),
	}
	r.templates[given] = t
	outer := r.context
	for k, list := range [][]model.Definition{parameterKind: m.Parameters, inputKind: m.Inputs, defineKind: m.Defines} {
		for i := range list {
			r.addName(t, list[i].Label, entry{kind(k), len(t.definitions)})
			t.definitions = append(t.definitions, definition{&list[i], kind(k), noPart})
		}
	}
	r.addPoints(t, m.Points, noPart)
	for i := range m.Bodies {
		r.addName(t, m.Bodies[i].Label, entry{bodyKind, i})
		r.addPoints(t, m.Bodies[i].Points, i)
	}
	for i := range m.Joints {
		r.addName(t, m.Joints[i].Label, entry{jointKind, i})
	}
	for i := range m.Constraints {
		r.addName(t, m.Constraints[i].Label, entry{constraintKind, i})
	}
	for i := range m.Forces {
		r.addName(t, m.Forces[i].Label, entry{forceKind, i})
	}
	for i := range m.Shapes {
		r.addName(t, m.Shapes[i].Label, entry{shapeKind, i})
	}
	for i := range m.Curves {
		r.addName(t, m.Curves[i].Label, entry{curveKind, i})
	}
	t.firstState = len(t.definitions)
	for _, s := range m.States {
		r.addName(t, s.Label, entry{stateKind, len(t.definitions)})
		t.definitions = append(t.definitions, definition{&model.Definition{Label: s.Label, Value: orZero(s.Rate)}, stateKind, noPart})
	}
	for i := range m.Functions {
		r.addName(t, m.Functions[i].Label, entry{functionKind, i})
		r.checkFunction(&m.Functions[i])
	}
	for i := range m.Ports {
		r.addName(t, m.Ports[i].Label, entry{portKind, i})
	}
	for i := range m.Variables {
		r.addName(t, m.Variables[i].Label, entry{variableKind, i})
	}
	for i := range m.Sampled {
		r.addName(t, m.Sampled[i].Label, entry{sampledKind, i})
	}
	r.addTypes(t)
	for i := range m.Subassemblies {
		r.addName(t, m.Subassemblies[i].Label, entry{subassemblyKind, i})
		if m.Subassemblies[i].Prefix != "" {
			t.prefixed = append(t.prefixed, i)
		}
	}
	t.size = 1 + len(t.definitions) + others + len(m.InitialConditions) + len(m.Outputs) +
		len(m.Ports) + len(m.Variables) + len(m.Sampled) + len(m.Equations) + len(m.Requirements) + len(m.Connections)
	r.context = outer
	return t
}

func (r *resolver) addName(t *template, label model.Label, e entry) {
	r.context = context{at: Source{e.kind.String(), label.Name, label.Position}}
	if e.kind == subassemblyKind {
		r.at.Kind = t.subKind(e.index)
	}
	r.checkName(label.Name)
	if isReserved(label.Name) {
		if label.Name == model.Ground && r.at.Kind == "component" {
			r.fail("the name is reserved; a connection can list ground with no component for it")
		}
		r.fail("the name is reserved; choose another")
	}
	if other, taken := t.names[label.Name]; taken && other.kind == e.kind {
		r.fail("the name is repeated")
	} else if taken {
		r.fail("the name is already that of %s", other.kind.withArticle())
	}
	t.names[label.Name] = e
}

func (r *resolver) addPoints(t *template, points []model.Definition, part int) {
	for i := range points {
		p := &points[i]
		r.context = context{at: Source{"point", p.Name, p.Position}}
		r.checkName(p.Name)
		if _, taken := t.points[pointName{part, p.Name}]; taken {
			r.fail("the name is repeated")
		}
		t.points[pointName{part, p.Name}] = len(t.definitions)
		t.definitions = append(t.definitions, definition{p, pointKind, part})
	}
}

func (r *resolver) checkName(name string) {
	const longest = 1000
	if name == "" {
		r.fail("the name is empty")
	}
	if len(name) > longest {
		r.at.Name = strings.ToValidUTF8(name[:40], "") + "…"
		r.fail("the name is longer than the limit of %d bytes", longest)
	}
}

func orZero(e model.Expr) model.Expr {
	if e == "" {
		return "0"
	}
	return e
}

// findDimension makes the model planar or spatial after its first vector. One with none is planar.
func (r *resolver) findDimension(m *model.Model) {
	r.Planar = true
	r.searchVectors(m, map[*model.Model]bool{}, 0)
}

func (r *resolver) searchVectors(m *model.Model, seen map[*model.Model]bool, depth int) {
	if m == nil || seen[m] || depth > model.MaxNesting {
		return
	}
	seen[m] = true
	r.inspect("gravity", model.Label{Position: m.GravityPosition}, m.Gravity)
	for _, p := range m.Points {
		r.inspect("point", p.Label, p.Value)
	}
	for i := range m.Bodies {
		b := &m.Bodies[i]
		r.inspect("body", b.Label, b.Center, b.Rod[0], b.Rod[1], b.Pose.Translate, b.Inertia)
		for _, p := range b.Points {
			r.inspect("point", p.Label, p.Value)
		}
	}
	for i := range m.Joints {
		j := &m.Joints[i]
		r.inspect("joint", j.Label, j.At, j.Axis, j.Mate[0], j.Mate[1], j.From, j.To)
	}
	for i := range m.Forces {
		f := &m.Forces[i]
		r.inspect("force", f.Label, f.At, f.Vector, f.From, f.To)
	}
	for i := range m.Shapes {
		s := &m.Shapes[i]
		if r.inspect("shape", s.Label, s.At, s.From, s.To, s.Normal); s.Type == "box" {
			r.inspect("shape", s.Label, s.Size)
		}
	}
	for _, d := range m.Defines {
		r.inspect("definition", d.Label, d.Value)
	}
	for i := range m.Subassemblies {
		sub := &m.Subassemblies[i]
		r.inspect("subassembly", sub.Label, sub.Translate, sub.Mirror)
		r.searchVectors(sub.Include, seen, depth+1)
	}
	for _, t := range m.Types {
		r.searchVectors(t.Definition, seen, depth+1)
	}
	for _, d := range slices.Concat(m.Constraints, m.Outputs) {
		r.inspect("expression", d.Label, d.Value)
	}
}

func (r *resolver) inspect(kind string, label model.Label, expressions ...model.Expr) {
	for _, e := range expressions {
		if r.firstVector != "" || !strings.Contains(string(e), "[") {
			continue
		}
		tree, err := syntax.Parse(string(e))
		if err != nil {
			continue // it is reported when its turn comes
		}
		if list := tree.Find(func(n *syntax.Node) bool {
			return n.Kind == syntax.List && (len(n.Operands) == 2 || len(n.Operands) == 3)
		}); list != nil {
			r.Planar = len(list.Operands) == 2
			if r.firstVector = kind; label.Name != "" {
				r.firstVector = Source{Kind: kind, Name: label.Name}.String()
			}
		}
	}
}
