package robot

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/suggest"
)

const (
	// largest bounds the numbers of a file, so that no product of them overflows.
	largest = 1e30
	// mostNames bounds the names in one warning.
	mostNames = 100
)

// Report reads attributes, and keeps the first error and all warnings. After an
// error its readers return harmless values. The zero Report is ready for use.
type Report struct {
	Err      error
	warnings []*warning
	topics   map[string]*warning
}

type warning struct {
	position, topic string
	names           []string
	named           map[string]bool
}

// Fail records an error in an element.
func (r *Report) Fail(e *Element, format string, arguments ...any) {
	if r.Err != nil {
		return
	}
	what := fmt.Sprintf("<%.40s>", e.Tag)
	if e.Has("name") {
		what = fmt.Sprintf("%.40s %s", e.Tag, e.Title())
	}
	r.Err = fmt.Errorf("%s: %s: %s", e.Position, what, fmt.Sprintf(format, arguments...))
}

// Warn adds an element to the one warning on a topic.
func (r *Report) Warn(e *Element, topic string) { r.WarnOf(e, topic, e.Title()) }

// WarnOf is like Warn for something other than the element's own name.
func (r *Report) WarnOf(e *Element, topic, name string) {
	w := r.topics[topic]
	if w == nil {
		if r.topics == nil {
			r.topics = map[string]*warning{}
		}
		w = &warning{position: e.Position, topic: topic, named: map[string]bool{}}
		r.topics[topic], r.warnings = w, append(r.warnings, w)
	}
	if !w.named[name] {
		w.named[name], w.names = true, append(w.names, name)
	}
}

// DropUnknown warns of the children whose tags are not among those given.
func (r *Report) DropUnknown(e *Element, known ...string) {
	for _, child := range e.Children {
		if !slices.Contains(known, child.Tag) {
			r.WarnOf(child, "these elements are dropped", fmt.Sprintf("<%.40s>", child.Tag))
		}
	}
}

// Warnings returns one line for each topic, at the position where it first came up.
func (r *Report) Warnings() (lines []string) {
	for _, w := range r.warnings {
		list := strings.Join(w.names[:min(len(w.names), mostNames)], ", ")
		if len(w.names) > mostNames {
			list += fmt.Sprintf(" and %d more", len(w.names)-mostNames)
		}
		lines = append(lines, fmt.Sprintf("%s: %s: %s", w.position, w.topic, list))
	}
	return lines
}

// List returns all the numbers of an attribute.
func (r *Report) List(e *Element, key string) (numbers []float64) {
	text := e.Text(key)
	for field := range strings.FieldsSeq(text) {
		v, err := strconv.ParseFloat(field, 64)
		switch {
		case err == nil && !math.IsNaN(v):
			numbers = append(numbers, max(-largest, min(v, largest)))
			continue
		case strings.Contains(text, "${") || strings.Contains(text, "$("):
			r.Fail(e, "%s=%.60q: %s", key, text, xacroAdvice)
		case strings.Contains(text, ","):
			r.Fail(e, "%s=%.60q: write decimal points, and separate numbers by spaces", key, text)
		default:
			r.Fail(e, "%s: %.60q is not a number", key, field)
		}
		return nil
	}
	return numbers
}

// Leading returns defaults, with as many replaced as the attribute has numbers.
func (r *Report) Leading(e *Element, key string, defaults ...float64) []float64 {
	numbers := r.List(e, key)
	if len(numbers) > len(defaults) {
		r.Fail(e, "%s has %d numbers, but takes at most %d", key, len(numbers), len(defaults))
	}
	copy(defaults, numbers)
	return defaults
}

// Numbers returns an attribute of as many numbers as there are defaults.
func (r *Report) Numbers(e *Element, key string, defaults ...float64) []float64 {
	numbers := r.List(e, key)
	if len(numbers) == len(defaults) {
		return numbers
	}
	if len(numbers) > 0 {
		r.Fail(e, "%s has %d numbers, but takes %d", key, len(numbers), len(defaults))
	}
	return defaults
}

// Number returns an attribute of one number.
func (r *Report) Number(e *Element, key string, absent float64) float64 {
	return r.Numbers(e, key, absent)[0]
}

// Amount is like Number for what cannot be negative.
func (r *Report) Amount(e *Element, key string, absent float64) float64 {
	v := r.Number(e, key, absent)
	if v < 0 {
		r.Fail(e, "%s must not be negative", key)
	}
	return max(v, 0)
}

// Vector returns an attribute of three numbers.
func (r *Report) Vector(e *Element, key string, absent r3.Vec) r3.Vec {
	return Vec(r.Numbers(e, key, absent.X, absent.Y, absent.Z))
}

// Unit returns v, which came from an attribute, at unit length.
func (r *Report) Unit(e *Element, key string, v r3.Vec) r3.Vec {
	if !(r3.Norm(v) > 1e-14) {
		r.Fail(e, "%s gives no direction", key)
		return Z
	}
	return r3.Unit(v)
}

// Choice returns an attribute that is one of some words, or the first if it is absent.
func (r *Report) Choice(e *Element, key string, words ...string) string {
	word := strings.TrimSpace(e.Text(key))
	if slices.Contains(words, word) {
		return word
	}
	if word != "" {
		r.Fail(e, "unknown %s %.60q%s", key, word, suggest.Choices(word, words))
	}
	return words[0]
}

// Find returns what an attribute names, and otherwise fails.
func Find[T any](r *Report, e *Element, key, kind string, known map[string]T) (T, bool) {
	found, ok := known[e.Text(key)]
	switch {
	case ok || r.Err != nil:
	case !e.Has(key):
		r.Fail(e, "the attribute %q is missing", key)
	default:
		var names []string
		for name := range known {
			names = append(names, name)
		}
		slices.Sort(names)
		r.Fail(e, "unknown %s %.100q%s", kind, e.Text(key), suggest.Choices(e.Text(key), names))
	}
	return found, ok
}

// Declare files a value under an element's name, if it has one.
func Declare[T any](r *Report, e *Element, known map[string]T, value T) {
	if _, repeated := known[e.Text("name")]; repeated {
		r.Fail(e, "the name is repeated")
	} else if e.Has("name") {
		known[e.Text("name")] = value
	}
}
