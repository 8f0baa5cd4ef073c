package systemfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"mbs/internal/suggest"
)

const (
	mostBytes = 4 << 20
	// mostRead bounds the text that aliases can expand to.
	mostRead   = 4 * mostBytes
	mostMerges = 100
)

type node = yaml.Node

var syntaxError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// document returns the root of the file's one YAML document.
func (f *File) document(text []byte) (*node, error) {
	text = bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" ")) // as pasted from a web page
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root *node
	for {
		var next node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, f.at(0, errors.New("the file is empty; a system needs format, subsystems and a duration"))
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			match, hint := syntaxError.FindStringSubmatch(err.Error()), ""
			if bytes.Contains(text, []byte("\n\t")) {
				hint = "; indent with spaces, not tabs"
			}
			line, _ := strconv.Atoi(match[1])
			return nil, f.at(max(line, 1), fmt.Errorf("not valid YAML: %s%s", match[2], hint))
		case isNull(next.Content[0]):
		case root != nil:
			return nil, f.at(next.Line, errors.New("a second document starts here; a file holds one system"))
		default:
			root = next.Content[0]
		}
	}
}

// reader walks the nodes of a file. After an error it sees only empty ones.
type reader struct {
	file *File
	// trail says what is being read, as in: subsystems: arm: step.
	trail []string
	read  int
	err   error
}

func (r *reader) fail(n *node, format string, arguments ...any) {
	if r.err == nil {
		r.err = r.file.at(n.Line, errors.New(strings.Join(append(r.trail, fmt.Sprintf(format, arguments...)), ": ")))
	}
}

func isNull(n *node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func (r *reader) visit(n *node) *node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if r.read += 1 + len(n.Value); r.read > mostRead {
		r.fail(n, "aliases expand the file past the limit of %d MiB", mostRead>>20)
	}
	if r.err != nil {
		return &node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	return n
}

func (r *reader) expected(n *node, what string) {
	found := fmt.Sprintf("%.40q", n.Value)
	switch {
	case n.Kind == yaml.MappingNode:
		found = "a mapping"
	case n.Kind == yaml.SequenceNode:
		found = "a list"
	case n.Value == "":
		found = "nothing"
	}
	r.fail(n, "expected %s, but found %s", what, found)
}

// entries reads a mapping in its order.
func (r *reader) entries(n *node, each func(name string, key, value *node)) {
	for entry := range slices.Chunk(r.pairs(n, 0), 2) {
		if r.err == nil {
			each(r.text(entry[0], "a name"), entry[0], entry[1])
		}
	}
}

// pairs returns a mapping's keys and values in turn: its own, and then those that "<<" merges in.
func (r *reader) pairs(n *node, depth int) (all []*node) {
	if depth > mostMerges {
		r.fail(n, "merges are nested deeper than the limit of %d", mostMerges)
	}
	if n = r.visit(n); n.Kind != yaml.MappingNode {
		if !isNull(n) {
			r.expected(n, "a mapping, as in {name: value}")
		}
		return nil
	}
	lines := map[string]int{}
	var sources []*node
	for entry := range slices.Chunk(n.Content, 2) {
		name := r.text(entry[0], "a name")
		if _, err := strconv.ParseUint(name, 10, 64); err == nil && isNull(entry[1]) && n.Style&yaml.FlowStyle != 0 {
			r.fail(entry[0], "a number is cut at the comma before %s; write numbers with a decimal point", name)
		}
		if lines[name] != 0 {
			r.fail(entry[0], "%q is already on line %d", name, lines[name])
		}
		switch lines[name] = entry[0].Line; {
		case entry[0].Tag != "!!merge":
			all = append(all, entry...)
		case entry[1].Kind == yaml.SequenceNode:
			sources = entry[1].Content
		default:
			sources = entry[1:]
		}
	}
	for _, source := range sources {
		for entry := range slices.Chunk(r.pairs(source, depth+1), 2) {
			if name := r.text(entry[0], "a name"); lines[name] == 0 {
				all, lines[name] = append(all, entry...), entry[0].Line
			}
		}
	}
	return all
}

// within reads something, with its name in front of any error.
func (r *reader) within(name string, read func()) {
	r.trail = append(r.trail, name)
	read()
	r.trail = r.trail[:len(r.trail)-1]
}

// keys holds the reader of each key that a mapping may have.
type keys map[string]func(value *node)

// record reads a mapping with fixed keys, and returns the nodes of those that it has.
func (r *reader) record(n *node, known keys, required ...string) map[string]*node {
	found := map[string]*node{}
	r.entries(n, func(name string, key, value *node) {
		if found[name] = key; known[name] == nil {
			r.fail(key, "unknown key %.40q%s", name, suggest.Choices(name, slices.Sorted(maps.Keys(known))))
			return
		}
		r.within(name, func() { known[name](value) })
	})
	for _, name := range required {
		if found[name] == nil {
			r.fail(n, "%q is missing", name)
		}
	}
	return found
}

func (r *reader) elements(n *node, each func(*node)) {
	if n = r.visit(n); n.Kind != yaml.SequenceNode {
		if !isNull(n) {
			r.expected(n, "a list, with a dash before each entry")
		}
		return
	}
	for _, element := range n.Content {
		if r.err == nil {
			each(element)
		}
	}
}

// text returns a scalar as it was typed, so that y and on are not booleans.
func (r *reader) text(n *node, what string) string {
	n = r.visit(n)
	text := strings.TrimSpace(n.Value)
	if n.Kind != yaml.ScalarNode || text == "" {
		r.expected(n, what)
	}
	return text
}

func (r *reader) number(n *node, least, most float64) float64 {
	const what = "a number, with a decimal point and no unit, such as 0.5 or 1e-3"
	x, err := strconv.ParseFloat(r.text(n, what), 64)
	if err != nil || x-x != 0 {
		r.expected(r.visit(n), what)
	} else if x < least || x > most {
		r.fail(n, "%g is out of range; it must lie between %g and %g", x, least, most)
	}
	return x
}

func (r *reader) anyNumber(n *node) float64 {
	if value := r.visit(n); value.Tag == "!!bool" { // for an FMU's booleans
		return map[string]float64{"true": 1}[strings.ToLower(value.Value)]
	}
	return r.number(n, -math.MaxFloat64, math.MaxFloat64)
}

func (r *reader) seconds(n *node) float64 { return r.number(n, 1e-15, 1e9) }

// choice returns the index of one of the names.
func (r *reader) choice(n *node, names ...string) int {
	text := r.text(n, "one of "+strings.Join(names, ", "))
	i := slices.Index(names, strings.ToLower(text))
	if i < 0 {
		r.fail(n, "%.40q is not allowed; choose from %s", text, strings.Join(names, ", "))
	}
	return max(i, 0)
}

func (r *reader) flag(n *node) bool { return r.choice(n, "false", "true") == 1 }
