package yaml

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"mbs/internal/syntax"
	"mbs/model"
)

// Format returns the file for a model, from which [Parse] gives the same model
// back. Included files are written inline. Go functions cannot be written.
// The paths of meshes are written for a file at m.Position.
func Format(m *model.Model) ([]byte, error) {
	if m == nil {
		return nil, errors.New("there is no model to write")
	}
	w := writer{folder: filepath.Dir(m.Position)}
	root := w.model(m)
	if w.err != nil {
		return nil, w.err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(root), encoder.Close()); err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}

// A writer turns a model into nodes.
type writer struct {
	// folder is where the paths of meshes start.
	folder      string
	depth, size int
	err         error
}

func (w *writer) fail(format string, arguments ...any) {
	if w.err == nil {
		w.err = fmt.Errorf("cannot write the model: "+format, arguments...)
	}
}

func (w *writer) model(m *model.Model) *node {
	switch {
	case len(m.Functions) > 0:
		w.fail("a file cannot hold the Go function %q", m.Functions[0].Name)
	case w.depth > model.MaxNesting:
		w.fail("subassemblies are nested deeper than the limit of %d", model.MaxNesting)
	case w.size > maxSize:
		w.fail("the file would be larger than the limit of %d MiB", maxSize>>20)
	}
	if w.err != nil {
		return nil
	}
	root := record[model.Model]{m, modelKeys}.write(w)
	root.Style = 0
	return root
}

// text returns a scalar, or nil for "". The encoder adds the quotes that YAML's syntax needs.
func (w *writer) text(text string) *node {
	if text == "" {
		return nil
	}
	w.size += len(text) + 2*w.depth + 2
	n := &node{Kind: yaml.ScalarNode, Value: text}
	_, balanced := syntax.Split(text)
	if tag := n.ShortTag(); tag == "!!null" || text == "<<" || !balanced || strings.ContainsAny(text, "\n\u0085\u2028\u2029") {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// expression writes a vector of components as a list, and anything else as text.
func (w *writer) expression(e model.Expr) *node {
	text := string(e)
	if len(text) < 2 || text[0] != '[' || text[len(text)-1] != ']' {
		return w.text(text)
	}
	pieces, balanced := syntax.Split(text[1 : len(text)-1])
	if !balanced || slices.Contains(pieces, "") {
		return w.text(text)
	}
	list := &node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, piece := range pieces {
		list.Content = append(list.Content, w.text(piece))
	}
	return list
}

func (w *writer) pair(first, second *node) *node {
	if first == nil && second == nil {
		return nil
	}
	const what = "one of a pair of bodies, points or directions"
	return &node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*node{w.required(first, what), w.required(second, what)}}
}

func (w *writer) required(n *node, what string) *node {
	if n == nil {
		w.fail("%s is empty", what)
		return new(node)
	}
	return n
}

// mapping returns nil if there is no content. It stays on one line only if all its values do.
func mapping(content []*node, style yaml.Style) *node {
	if len(content) == 0 {
		return nil
	}
	if slices.ContainsFunc(content, func(n *node) bool { return len(n.Content) > 0 && n.Style != yaml.FlowStyle }) {
		style = 0
	}
	return &node{Kind: yaml.MappingNode, Style: style, Content: content}
}
