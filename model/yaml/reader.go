package yaml

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"mbs/internal/syntax"
	"mbs/model"
)

type node = yaml.Node

// A reader walks the nodes of one file. After an error it sees only empty nodes.
type reader struct {
	*loader
	file  string
	depth int // of subassemblies
	// kind, name and key say what is being read, as in: joint "knee": axis.
	kind, name, key string
	err             error
}

func (r *reader) position(n *node) string { return r.file + ":" + strconv.Itoa(n.Line) }

func (r *reader) fail(n *node, format string, arguments ...any) {
	if r.err != nil {
		return
	}
	where := r.position(n) + ": "
	if r.kind != "" {
		where += fmt.Sprintf("%s %q: ", r.kind, r.name)
	}
	if r.key != "" {
		where += r.key + ": "
	}
	r.err = fmt.Errorf("%s%w", where, fmt.Errorf(format, arguments...))
}

func isNull(n *node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// visit follows an alias, and counts what is read so that aliases cannot multiply it without end.
func (r *reader) visit(n *node) *node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if r.read += 1 + len(n.Value); r.read > 4*r.size+maxExpansion {
		r.fail(n, "aliases expand the file past the limit of four times its size plus %d MiB; use a subassembly with repeat", maxExpansion>>20)
	}
	if r.err != nil {
		return &node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	return n
}

// checkCommas refuses an expression that YAML has cut at a comma inside {} or [].
func (r *reader) checkCommas(collection *node) {
	if collection.Style&yaml.FlowStyle == 0 {
		return
	}
	for i, n := range collection.Content {
		if n.Kind != yaml.ScalarNode || n.Style != 0 {
			continue
		}
		last := i == len(collection.Content)-1
		if !last && strings.Count(n.Value, "(") > strings.Count(n.Value, ")") {
			r.fail(n, "the expression %q ends at a comma or lacks a \")\"; inside {} or [], put quotes around an expression that contains a comma", n.Value)
		}
		if collection.Kind == yaml.MappingNode && i%2 == 0 && i > 0 && isNull(collection.Content[i+1]) {
			if _, isNumber := syntax.PlainNumber(n.Value); isNumber {
				r.fail(n, "%s,%s is cut at its comma; write numbers with a decimal point and no commas, as in 1234.5", collection.Content[i-1].Value, n.Value)
			}
		}
	}
}

// entries returns a mapping's keys and values in turn, with those that "<<" merges in.
func (r *reader) entries(n *node, depth int) []*node {
	if n = r.visit(n); isNull(n) {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		r.fail(n, "expected a mapping, as in {name: value}, but found %s", describe(n))
		return nil
	}
	r.checkCommas(n)
	isMerge := func(key *node) bool { return key.Tag == "!!merge" }
	if !slices.ContainsFunc(n.Content, isMerge) {
		return n.Content
	}
	if depth == model.MaxNesting {
		r.fail(n, "merges are nested deeper than the limit of %d", model.MaxNesting)
		return nil
	}
	var own, merged []*node
	taken := map[string]bool{}
	for entry := range slices.Chunk(n.Content, 2) {
		if !isMerge(entry[0]) {
			own, taken[r.visit(entry[0]).Value] = append(own, entry...), true
		} else if entry[1].Kind == yaml.SequenceNode {
			for _, source := range entry[1].Content {
				merged = append(merged, r.entries(source, depth+1)...)
			}
		} else {
			merged = append(merged, r.entries(entry[1], depth+1)...)
		}
	}
	var all []*node
	for entry := range slices.Chunk(merged, 2) {
		if name := r.visit(entry[0]).Value; !taken[name] {
			all, taken[name] = append(all, entry...), true
		}
	}
	return append(all, own...)
}

// elements returns the elements of a list, of which example shows the form.
func (r *reader) elements(n *node, example string) []*node {
	if n.Kind != yaml.SequenceNode {
		r.fail(n, "expected a list, as in %s, but found %s", example, describe(n))
		return nil
	}
	r.checkCommas(n)
	return n.Content
}

func describe(n *node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "a mapping"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case n.Value == "":
		return "nothing"
	case strings.Contains(n.Value, ":"):
		return fmt.Sprintf("%.40q (a colon needs a space after it)", n.Value)
	}
	return fmt.Sprintf("%.40q", n.Value)
}

// text returns a scalar as it was typed, so that y, on and 1e3 are neither booleans nor rounded.
func (r *reader) text(n *node, what string) string {
	n = r.visit(n)
	text := strings.TrimSpace(n.Value)
	if n.Kind != yaml.ScalarNode || text == "" {
		r.fail(n, "expected %s, but found %s", what, describe(n))
	}
	return text
}

// expression returns a scalar, or a list of scalars as one vector.
func (r *reader) expression(n *node) model.Expr {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Kind != yaml.SequenceNode {
		return model.Expr(r.text(n, "a value"))
	}
	elements := make([]model.Expr, 0, 6)
	for _, element := range r.elements(r.visit(n), "") {
		text := r.text(element, "a number or an expression")
		if strings.ContainsAny(text, ",[]()") {
			if pieces, balanced := syntax.Split(text); !balanced {
				r.fail(element, "the brackets in %.80q do not match", text)
			} else if len(pieces) > 1 {
				r.fail(element, "%.80q is not one number; write numbers with a decimal point and no commas, as in 1234.5", text)
			}
		}
		elements = append(elements, model.Expr(text))
	}
	return model.List(elements...)
}

func (r *reader) model(n *node) *model.Model {
	m := &model.Model{Position: r.file}
	outer := *r
	r.kind, r.key = "", ""
	// A file of a later format is told so before its new keys are called unknown.
	complete := false
	for entry := range slices.Chunk(r.entries(n, 0), 2) {
		if entry[0].Value == "format" {
			formatVersion{}.read(r, entry[1])
		}
		if entry[0].Value == "subsystems" && r.depth == 0 {
			r.fail(entry[0], `"subsystems" belongs to a system file, which "mbs cosim" runs; a model has "subassemblies"`)
		}
		complete = complete || slices.Contains([]string{"bodies", "subassemblies", "components", "equations", "sampled"}, entry[0].Value)
	}
	record[model.Model]{m, modelKeys}.read(r, n)
	if !complete && r.depth == 0 {
		r.fail(n, "the model has no bodies section, and no components")
	}
	r.kind, r.name, r.key = outer.kind, outer.name, outer.key
	return m
}
