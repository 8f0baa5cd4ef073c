package yaml

import (
	"slices"

	yaml "go.yaml.in/yaml/v3"

	"mbs/model"
)

// networkKeys are those of a model that describe components.
func networkKeys() []key[model.Model] {
	return []key[model.Model]{
		{"requires", func(m *model.Model) field { return statements{"a comparison", "R >= 0", &m.Requirements} }},
		{"types", func(m *model.Model) field { return types{m} }},
		{"ports", func(m *model.Model) field { return ports{m} }},
		{"variables", func(m *model.Model) field { return variables{m} }},
		{"components", func(m *model.Model) field { return components{m} }},
		{"connections", func(m *model.Model) field { return connections{m} }},
		{"equations", func(m *model.Model) field { return statements{"an equation", "v = R*i", &m.Equations} }},
		{"sampled", func(m *model.Model) field {
			return section[model.Sampled]{"sampled value", &m.Sampled, sampledKeys, m.Sample, func(s *model.Sampled) *model.Label { return &s.Label }}
		}},
	}
}

var sampledKeys = []key[model.Sampled]{
	{"period", func(s *model.Sampled) field { return (*expression)(&s.Period) }},
	{"initial", func(s *model.Sampled) field { return (*expression)(&s.Initial) }},
	{"next", func(s *model.Sampled) field { return (*expression)(&s.Next) }},
}

var portKeys = []key[model.Port]{
	{"domain", func(p *model.Port) field { return (*word)(&p.Domain) }},
	{"across", func(p *model.Port) field { return (*word)(&p.Across) }},
	{"through", func(p *model.Port) field { return (*word)(&p.Through) }},
	{"default", func(p *model.Port) field { return (*expression)(&p.Default) }},
}

var variableKeys = []key[model.Variable]{
	{"start", func(v *model.Variable) field { return (*expression)(&v.Start) }},
	{"guess", func(v *model.Variable) field { return (*expression)(&v.Guess) }},
}

var componentKeys = []key[model.Component]{
	{"type", func(c *model.Component) field { return (*word)(&c.Type) }},
	{"repeat", func(c *model.Component) field { return (*expression)(&c.Repeat) }},
	{"index", func(c *model.Component) field { return (*word)(&c.Index) }},
}

// types map names to models, written inline or as the paths of their files.
type types struct{ m *model.Model }

func (f types) read(r *reader, n *node) {
	r.each("type", r.entries(n, 0), func(label model.Label, value *node) {
		t := f.m.Type(label.Name, nil)
		t.Position = label.Position
		include{&t.Definition}.read(r, value)
	})
}

func (f types) write(w *writer) *node {
	var content []*node
	for i := range f.m.Types {
		t := &f.m.Types[i]
		content = append(content, w.required(w.text(t.Name), "the name of a type"), w.required(include{&t.Definition}.write(w), "the type "+t.Name))
	}
	return mapping(content, 0)
}

// ports map names to domains, or to records.
type ports struct{ m *model.Model }

func (f ports) read(r *reader, n *node) {
	r.each("port", r.entries(n, 0), func(label model.Label, value *node) {
		p := f.m.Port(label.Name, "")
		if p.Position = label.Position; r.visit(value).Kind == yaml.MappingNode {
			record[model.Port]{p, portKeys}.read(r, value)
		} else {
			p.Domain = r.text(value, "a domain, such as electrical")
		}
	})
}

func (f ports) write(w *writer) *node {
	return section[model.Port]{kind: "port", list: &f.m.Ports, keys: portKeys, label: func(p *model.Port) *model.Label { return &p.Label }}.write(w)
}

// variables are a list of names, or map names to records.
type variables struct{ m *model.Model }

func (f variables) section() section[model.Variable] {
	add := func(name string, _ model.Variable) *model.Variable { return f.m.Variable(name) }
	return section[model.Variable]{"variable", &f.m.Variables, variableKeys, add, func(v *model.Variable) *model.Label { return &v.Label }}
}

func (f variables) read(r *reader, n *node) {
	if n = r.visit(n); n.Kind != yaml.SequenceNode {
		f.section().read(r, n)
		return
	}
	for _, element := range r.elements(n, "") {
		f.m.Variable(r.text(element, "a name")).Position = r.position(element)
	}
}

func (f variables) write(w *writer) *node { return f.section().write(w) }

// components map names to mappings, in which all keys but componentKeys are the type's own.
type components struct{ m *model.Model }

func (f components) read(r *reader, n *node) {
	r.each("component", r.entries(n, 0), func(label model.Label, value *node) {
		c := f.m.Component(label.Name, "")
		c.Position = label.Position
		common := &node{Kind: yaml.MappingNode}
		for entry := range slices.Chunk(r.entries(value, 0), 2) {
			name := r.text(entry[0], "a key")
			if slices.ContainsFunc(componentKeys, func(k key[model.Component]) bool { return k.name == name }) {
				common.Content = append(common.Content, entry...)
				continue
			}
			r.key = name
			c.Values = append(c.Values, model.Definition{Label: model.Label{Name: name, Position: r.position(entry[0])}, Value: r.expression(entry[1])})
			r.key = ""
		}
		record[model.Component]{c, componentKeys}.read(r, common)
	})
}

func (f components) write(w *writer) *node {
	var content []*node
	for i := range f.m.Components {
		c := &f.m.Components[i]
		value := w.required(record[model.Component]{c, componentKeys}.write(w), "the type of "+c.Name)
		if values := (definitions{list: &c.Values}).write(w); values != nil {
			value.Content = append(value.Content, values.Content...)
		}
		content = append(content, w.required(w.text(c.Name), "the name of a component"), value)
	}
	return mapping(content, 0)
}

// connections are a list of lists of names.
type connections struct{ m *model.Model }

func (f connections) read(r *reader, n *node) {
	if n = r.visit(n); isNull(n) {
		return
	}
	for _, node := range r.elements(n, "[[source.p, load.p], [source.n, load.n, ground]]") {
		c := f.m.Connect()
		c.Position = r.position(node)
		for _, port := range r.elements(r.visit(node), "[source.p, load.p]") {
			c.Ports = append(c.Ports, r.text(port, "a port"))
		}
	}
}

func (f connections) write(w *writer) *node {
	if len(f.m.Connections) == 0 {
		return nil
	}
	all := &node{Kind: yaml.SequenceNode}
	for _, c := range f.m.Connections {
		list := &node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, port := range c.Ports {
			list.Content = append(list.Content, w.required(w.text(port), "a port of a connection"))
		}
		all.Content = append(all.Content, list)
	}
	return all
}
