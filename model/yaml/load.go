// Package yaml reads and writes model files, which docs/model-format.md describes.
//
// Reading checks the shape of a file: its keys, lists and mappings. Names and
// values are checked when the model is compiled. Either way an error starts with
// the file and line.
package yaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"mbs/internal/textfile"
	"mbs/model"
)

const (
	version = 1
	// maxSize bounds a file, and a file together with those that it includes, in bytes.
	maxSize = 32 << 20
	// maxMarks bounds the punctuation that can start a node, and so the parser's memory.
	maxMarks = 3_000_000
	// maxExpansion bounds what aliases add to the files, in bytes.
	maxExpansion = 1 << 20
)

// Load reads a model file, and the files that it includes.
func Load(path string) (*model.Model, error) {
	return (&loader{files: map[string]*model.Model{}}).load(path, 0)
}

// Parse reads a model from data, and calls it name in messages. It opens no
// files, so subassemblies must be written inline.
func Parse(name string, data []byte) (*model.Model, error) {
	text, err := textfile.Decode(data, maxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return new(loader).parse(name, text, 0)
}

// A loader holds what a file shares with those that it includes.
type loader struct {
	// files holds nil for a file that is still being read. It is nil if no files may be opened.
	files       map[string]*model.Model
	size, marks int
	// read counts the bytes and nodes visited, which without aliases is under twice the size.
	read int
}

func (l *loader) load(path string, depth int) (*model.Model, error) {
	path = filepath.Clean(path)
	if m, seen := l.files[path]; seen {
		if m == nil {
			return nil, fmt.Errorf("%s includes itself", path)
		}
		return m, nil
	}
	text, err := textfile.Read(path, maxSize)
	if err != nil {
		return nil, err
	}
	l.files[path] = nil
	l.files[path], err = l.parse(path, text, depth)
	return l.files[path], err
}

func (l *loader) parse(name string, text []byte, depth int) (*model.Model, error) {
	if l.size += len(text); l.size > maxSize {
		return nil, fmt.Errorf("%s: the model's files are together larger than the limit of %d MiB", name, maxSize>>20)
	}
	for _, mark := range []string{",", ":", "[", "{", "?", "- ", "-\n", "-\t"} {
		if l.marks += bytes.Count(text, []byte(mark)); l.marks > maxMarks {
			return nil, fmt.Errorf("%s: the model's files have more than the limit of %d keys and list entries; use a subassembly with repeat", name, maxMarks)
		}
	}
	if noBreak := []byte("\u00a0"); bytes.Contains(text, noBreak) { // as pasted from a web page
		text = bytes.ReplaceAll(text, noBreak, []byte(" "))
	}
	root, err := document(name, text)
	if err != nil {
		return nil, err
	}
	r := reader{loader: l, file: name, depth: depth}
	m := r.model(root)
	if r.err != nil {
		return nil, r.err
	}
	return m, nil
}

// document returns the root of the one YAML document in text.
func document(name string, text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root *yaml.Node
	for {
		var next yaml.Node
		err := decoder.Decode(&next)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, fmt.Errorf("%s: the file is empty; a model needs at least bodies", name)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explain(name, text, err)
		case isNull(next.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("%s:%d: a second document starts here; a file holds one model", name, next.Line)
		default:
			root = next.Content[0]
		}
	}
}

var (
	located = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	// bracketed matches brackets that YAML takes for a list, though they are part of an expression.
	bracketed = regexp.MustCompile(`[\w(*/+]\s*\[|\]\s*[-+*/.]`)
)

// explain rewords an error of the YAML parser, whose line may be one short of the fault.
func explain(name string, text []byte, err error) error {
	problem, line := err.Error(), 1
	if match := located.FindStringSubmatch(problem); match != nil {
		problem = problem[len(match[0]):]
		if n, err := strconv.Atoi(match[1]); err == nil {
			line = n
		}
	}
	number := 0
	for content := range bytes.Lines(text) {
		content, _, _ = bytes.Cut(content, []byte("#"))
		switch number++; {
		case number < line || number > line+1:
		case bytes.HasPrefix(bytes.TrimLeft(content, " "), []byte("\t")):
			return fmt.Errorf("%s:%d: %s; indent with spaces, not tabs", name, number, problem)
		case bytes.HasPrefix(content, []byte("```")):
			return fmt.Errorf("%s:%d: remove the lines of backquotes, which are Markdown and not YAML", name, number)
		case bracketed.Match(content) && strings.Contains(problem, "did not find expected"):
			return fmt.Errorf("%s:%d: %s; put quotes around an expression that contains brackets", name, number, problem)
		}
	}
	return fmt.Errorf("%s:%d: not valid YAML: %s", name, line, problem)
}
