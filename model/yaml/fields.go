package yaml

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/model"
)

// A word is a name or a title.
type word string

func (f *word) read(r *reader, n *node) {
	if r.key != "name" || n.Kind != yaml.ScalarNode || strings.TrimSpace(n.Value) != "" {
		*f = word(r.text(n, "a name"))
	}
}

func (f *word) write(w *writer) *node { return w.text(string(*f)) }

type expression model.Expr

func (f *expression) read(r *reader, n *node) { *f = expression(r.expression(n)) }
func (f *expression) write(w *writer) *node   { return w.expression(model.Expr(*f)) }

// A pair is two points or two directions.
type pair [2]model.Expr

func (f *pair) read(r *reader, n *node) {
	const example = "[A, B] or [[0, 0], [1, 0]]"
	if elements := r.elements(r.visit(n), example); len(elements) != 2 {
		r.fail(n, "expected two vectors, as in %s, but found %d", example, len(elements))
	} else {
		*f = pair{r.expression(elements[0]), r.expression(elements[1])}
	}
}

func (f *pair) write(w *writer) *node { return w.pair(w.expression(f[0]), w.expression(f[1])) }

type bodyPair [2]string

func (f *bodyPair) read(r *reader, n *node) {
	const example = "[ground, crank]"
	if elements := r.elements(r.visit(n), example); len(elements) != 2 {
		r.fail(n, "expected two bodies, as in %s, but found %d", example, len(elements))
	} else {
		*f = bodyPair{r.text(elements[0], "a body"), r.text(elements[1], "a body")}
	}
}

func (f *bodyPair) write(w *writer) *node { return w.pair(w.text(f[0]), w.text(f[1])) }

// bounds are a least and a greatest value.
type bounds [2]model.Expr

func (f *bounds) read(r *reader, n *node) {
	const example = "[-90*deg, 90*deg] or [0, none]"
	if elements := r.elements(r.visit(n), example); len(elements) != 2 {
		r.fail(n, "expected two values, as in %s, but found %d", example, len(elements))
	} else {
		*f = bounds{r.expression(elements[0]), r.expression(elements[1])}
	}
}

func (f *bounds) write(w *writer) *node {
	if *f == (bounds{}) {
		return nil
	}
	return w.pair(w.expression(cmp.Or(f[0], "none")), w.expression(cmp.Or(f[1], "none")))
}

// names are one name, or a list of them.
type names []string

func (f *names) read(r *reader, n *node) {
	if n = r.visit(n); n.Kind != yaml.SequenceNode {
		*f = names{r.text(n, "a name or a list of names")}
		return
	}
	if len(n.Content) == 0 {
		r.fail(n, "the list is empty")
	}
	for _, element := range r.elements(n, "") {
		*f = append(*f, r.text(element, "a name"))
	}
}

func (f *names) write(w *writer) *node {
	list := &node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, name := range *f {
		list.Content = append(list.Content, w.required(w.text(name), "the name of a shape"))
	}
	switch len(*f) {
	case 0:
		return nil
	case 1:
		return list.Content[0]
	}
	return list
}

type formatVersion struct{}

func (formatVersion) read(r *reader, n *node) {
	text := r.text(n, "a version")
	if v, _ := syntax.PlainNumber(text); v != version {
		r.fail(n, "the file has format %.20s, but this release reads format %d", text, version)
	}
}

func (formatVersion) write(w *writer) *node {
	if w.depth > 0 {
		return nil
	}
	return w.text(strconv.Itoa(version))
}

// placed is a field that also records its line.
type placed struct {
	field
	position *string
}

func (f placed) read(r *reader, n *node) {
	*f.position = r.position(n)
	f.field.read(r, n)
}

// A record is a mapping with known keys.
type record[T any] struct {
	value *T
	keys  []key[T]
}

func (f record[T]) read(r *reader, n *node) {
	outer, entries := r.key, r.entries(n, 0)
	var seen uint64
	for e := 0; e < len(entries) && r.err == nil; e += 2 {
		name := r.text(entries[e], "a key")
		i := slices.IndexFunc(f.keys, func(k key[T]) bool { return k.name == name })
		switch {
		case i < 0 && strings.Contains(name, ":"):
			r.fail(entries[e], "unknown key %s", describe(entries[e]))
		case i < 0:
			r.fail(entries[e], "unknown key %.80q%s", name, suggest.Choices(name, f.names()))
		case seen&(1<<i) != 0:
			r.fail(entries[e], "the key %q is repeated", name)
		default:
			seen |= 1 << i
			r.key = name
			f.keys[i].field(f.value).read(r, entries[e+1])
			r.key = outer
		}
	}
}

func (f record[T]) names() (names []string) {
	for _, k := range f.keys {
		names = append(names, k.name)
	}
	return names
}

func (f record[T]) write(w *writer) *node {
	var content []*node
	for _, k := range f.keys {
		if value := k.field(f.value).write(w); value != nil {
			content = append(content, w.text(k.name), value)
		}
	}
	return mapping(content, yaml.FlowStyle)
}

// each reads the entries of a mapping from names to elements of one kind.
// Repeated names are found with the other clashes, when the model is compiled.
func (r *reader) each(kind string, entries []*node, read func(label model.Label, value *node)) {
	outer := *r
	for e := 0; e < len(entries) && r.err == nil; e += 2 {
		name := r.text(entries[e], "a name")
		r.kind, r.name, r.key = kind, name, ""
		if value := entries[e+1]; isNull(value) && strings.Contains(name, ":") {
			r.fail(value, "a colon needs a space after it")
		}
		read(model.Label{Name: name, Position: r.position(entries[e])}, entries[e+1])
		r.kind, r.name, r.key = outer.kind, outer.name, outer.key
	}
}

// definitions map names to expressions.
type definitions struct {
	kind string
	list *[]model.Definition
}

func (f definitions) read(r *reader, n *node) {
	entries := r.entries(n, 0)
	*f.list = slices.Grow(*f.list, len(entries)/2)
	r.each(f.kind, entries, func(label model.Label, value *node) {
		*f.list = append(*f.list, model.Definition{Label: label, Value: r.expression(value)})
	})
}

func (f definitions) write(w *writer) *node {
	var content []*node
	for _, d := range *f.list {
		content = append(content, w.required(w.text(d.Name), "a name"), w.required(w.expression(d.Value), "the value of "+d.Name))
	}
	return mapping(content, 0)
}

// A section maps names to records.
type section[T any] struct {
	kind  string
	list  *[]T
	keys  []key[T]
	add   func(string, T) *T
	label func(*T) *model.Label
}

func (f section[T]) read(r *reader, n *node) {
	entries := r.entries(n, 0)
	*f.list = slices.Grow(*f.list, len(entries)/2)
	r.each(f.kind, entries, func(label model.Label, value *node) {
		var empty T
		element := f.add(label.Name, empty)
		f.label(element).Position = label.Position
		record[T]{element, f.keys}.read(r, value)
	})
}

func (f section[T]) write(w *writer) *node {
	var content []*node
	for i := range *f.list {
		element := &(*f.list)[i]
		value := record[T]{element, f.keys}.write(w)
		if value == nil {
			value = &node{Kind: yaml.MappingNode}
		}
		content = append(content, w.required(w.text(f.label(element).Name), "the name of a "+f.kind), value)
	}
	if content == nil && f.kind == "body" {
		return &node{Kind: yaml.MappingNode}
	}
	return mapping(content, 0)
}

// statements are a list of equations or of comparisons.
type statements struct {
	what, example string
	list          *[]model.Definition
}

func (f statements) read(r *reader, n *node) {
	if n = r.visit(n); isNull(n) {
		return
	}
	for _, element := range r.elements(n, "["+f.example+"]") {
		text := r.text(element, f.what+", as in "+f.example)
		*f.list = append(*f.list, model.Definition{Label: model.Label{Position: r.position(element)}, Value: model.Expr(text)})
	}
}

func (f statements) write(w *writer) *node {
	if len(*f.list) == 0 {
		return nil
	}
	list := &node{Kind: yaml.SequenceNode}
	for _, d := range *f.list {
		list.Content = append(list.Content, w.required(w.text(string(d.Value)), f.what))
	}
	return list
}

// An include is a model, written inline or as the path of its file.
type include struct{ model **model.Model }

func (f include) read(r *reader, n *node) {
	if n = r.visit(n); r.depth == model.MaxNesting {
		r.fail(n, "subassemblies are nested deeper than the limit of %d", model.MaxNesting)
		return
	}
	if n.Kind == yaml.MappingNode {
		r.depth++
		*f.model = r.model(n)
		r.depth--
		return
	}
	path := filepath.FromSlash(strings.ReplaceAll(r.text(n, "a file name or a model"), `\`, "/"))
	if r.files == nil {
		r.fail(n, "a model that is not read from a file cannot include one; write the subassembly inline")
	}
	if r.err != nil {
		return
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.file), path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		r.fail(n, "%s is not a plain file", path)
		return
	}
	var err error
	if *f.model, err = r.load(path, r.depth+1); err != nil {
		r.fail(n, "%w", err)
	}
}

func (f include) write(w *writer) *node {
	if *f.model == nil {
		return nil
	}
	w.depth++
	defer func() { w.depth-- }()
	return w.model(*f.model)
}
