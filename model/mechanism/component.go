package mechanism

import (
	"maps"
	"slices"
	"strings"

	"mbs/acausal"
	"mbs/internal/shaped"
	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/model"
)

// A component is a subassembly whose model is found by the name of a type.

// withComponents returns m with a subassembly, as yet without a model, for each component.
func withComponents(m *model.Model) *model.Model {
	if len(m.Components) == 0 {
		return m
	}
	all := *m
	all.Subassemblies = slices.Grow(slices.Clip(m.Subassemblies), len(m.Components))
	for _, c := range m.Components {
		all.Subassemblies = append(all.Subassemblies, model.Subassembly{Label: c.Label, Repeat: c.Repeat, Index: c.Index})
	}
	return &all
}

// component returns the component that subassembly i stands for, or nil.
func (t *template) component(i int) *model.Component {
	if i -= len(t.Subassemblies) - len(t.Components); i >= 0 {
		return &t.Components[i]
	}
	return nil
}

// subKind says what the user calls subassembly i.
func (t *template) subKind(i int) string {
	if t.component(i) != nil {
		return "component"
	}
	return "subassembly"
}

func (r *resolver) addTypes(t *template) {
	for _, c := range t.Types {
		r.context = context{at: Source{"type", c.Name, c.Position}}
		if r.checkName(c.Name); c.Definition == nil {
			r.fail("the definition is missing")
		}
		if t.types == nil {
			t.types = map[string]*model.Model{}
		}
		if t.types[c.Name] != nil {
			r.fail("the name is repeated")
		}
		t.types[c.Name] = c.Definition
	}
}

// definition finds a component's type around a site, and failing that in the library.
func (r *resolver) definition(around *site, c *model.Component) (*model.Model, []model.Definition) {
	if c.Type == "" {
		r.fail(`the key "type" is missing`)
	}
	for s := around; s != nil; s = s.outer {
		if m := s.types[c.Type]; m != nil {
			return m, c.Values
		}
	}
	if m := r.library[c.Type]; m != nil {
		return m, c.Values
	}
	if write := shaped.Types[c.Type]; write != nil {
		m := model.New(c.Type)
		values, err := write(m, slices.Clone(c.Values))
		if err != nil {
			r.fail("%w", err)
		}
		return m, values
	}
	m, err := acausal.Type(c.Type)
	if err != nil {
		known := acausal.Types()
		for s := around; s != nil; s = s.outer {
			known = append(slices.Sorted(maps.Keys(s.types)), known...)
		}
		r.fail("unknown type %.80q%s", c.Type, suggest.Hint(c.Type, known))
	}
	r.library[c.Type] = m
	return m, c.Values
}

// componentSite sorts a component's values into parameters, inputs and connections.
func (r *resolver) componentSite(outer *site, c *model.Component) *site {
	m, values := r.definition(outer, c)
	sub := &model.Subassembly{Label: c.Label, Repeat: c.Repeat, Index: c.Index, Include: m}
	var wires []model.Definition
	for _, v := range values {
		if v.Position == "" {
			v.Position = c.Position
		}
		switch e, known := r.template(m).names[v.Name]; {
		case known && e.kind == parameterKind:
			sub.Parameters = append(sub.Parameters, v)
		case known && e.kind == inputKind:
			sub.Inputs = append(sub.Inputs, v)
		case known && e.kind == portKind:
			wires = append(wires, v)
		case known && e.kind == variableKind:
			r.fail("%q is a variable; to set it at t = 0, add %s.%[1]s = %[3]s to the list under initial", v.Name, c.Name, v.Value)
		case strings.HasSuffix(v.Name, ".guess"):
			r.setGuess(sub, v)
		default:
			r.setInner(sub, v)
		}
	}
	for _, p := range m.Parameters {
		if p.Value == "" && !slices.ContainsFunc(sub.Parameters, func(v model.Definition) bool { return v.Name == p.Name }) {
			r.fail("the key %q is missing", p.Name)
		}
	}
	s := r.site(outer, sub)
	s.wires, s.isComponent = wires, true
	return s
}

// setGuess gives a variable of a component its guess, through a parameter of the component's own.
func (r *resolver) setGuess(sub *model.Subassembly, v model.Definition) {
	name := strings.TrimSuffix(v.Name, ".guess")
	sub.Include = sub.Include.Clone()
	var names []string
	for i := range sub.Include.Variables {
		variable := &sub.Include.Variables[i]
		if names = append(names, variable.Name); variable.Name == name {
			v.Name = name + "_guess"
			variable.Guess, sub.Parameters = model.Expr(v.Name), append(sub.Parameters, v)
			sub.Include.Parameter(v.Name, "")
			return
		}
	}
	r.at.Position = v.Position
	r.fail("its type has no variable %.80q%s", name, suggest.Choices(name, names))
}

// setInner applies a number to a parameter that lies deeper inside a component.
func (r *resolver) setInner(sub *model.Subassembly, v model.Definition) {
	if number, plain := syntax.PlainNumber(string(v.Value)); plain && strings.Contains(v.Name, ".") {
		sub.Include = sub.Include.Clone()
		if err := sub.Include.Set(v.Name, number); err != nil {
			r.fail("%w", err)
		}
		return
	}
	var keys []string
	for _, d := range slices.Concat(sub.Include.Parameters, sub.Include.Inputs) {
		keys = append(keys, d.Name)
	}
	for _, p := range sub.Include.Ports {
		keys = append(keys, p.Name)
	}
	r.at.Position = v.Position
	r.fail("its type has no parameter, input or port %.80q%s", v.Name, suggest.Choices(v.Name, keys))
}

// owner names the component or subassembly that a scope is, and is empty for the outermost.
func (s *scope) owner() string { return strings.TrimSuffix(s.prefix, ".") }

// position stands in for that of an element which has none, as those of the library.
func (s *scope) position(own string) string {
	for ; own == "" && s != nil && s.sub != nil; s = s.parent {
		own = s.sub.Position
	}
	return own
}

// enterStatement makes an equation or a requirement the element at hand.
func (r *resolver) enterStatement(s *scope, kind string, d model.Definition) {
	r.context = context{scope: s, at: Source{kind, string(d.Value), s.position(d.Position)}}
	if s.isComponent {
		r.at.Kind, r.at.Name, r.key = "component", s.owner(), kind+" "+string(d.Value)
	}
}

func (r *resolver) checkRequirements() {
	for _, s := range r.scopes {
		for _, d := range s.Requirements {
			r.enterStatement(s, "requirement", d)
			v := r.evaluateText(d.Value)
			if v.kind != conditionKind {
				r.fail("expected a comparison of parameters, as in R >= 0")
			}
			r.admit(v.Vec[0], inGeometry)
			if r.key = ""; s.isComponent {
				r.at.Position = s.position("")
			}
			r.require(v.Vec[0], "the parameters must satisfy "+string(d.Value))
		}
	}
}
