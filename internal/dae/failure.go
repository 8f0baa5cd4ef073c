package dae

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Limits on a system.
const (
	// maxWork bounds the terms that analysis and elimination handle.
	maxWork = 50_000_000
	// maxFill bounds the terms that elimination writes.
	maxFill = 2_000_000
	// maxDense bounds the unknowns of a block that remain once those with fixed coefficients are gone.
	maxDense = 50
	// maxIndex bounds how often one equation is differentiated.
	maxIndex = 10
)

// TooFew starts the reason of an [Error] about missing equations.
const TooFew = "too few equations: "

// Error says why equations cannot be solved.
type Error struct {
	// Position is that of the first variable or equation at fault.
	Position, Reason string
	// Unbalanced says that some part has too many equations, or too few.
	Unbalanced bool
}

func (e *Error) Error() string { return e.Reason }

// fail stops the reduction. [System.Reduce] recovers.
func fail(at []Label, format string, arguments ...any) {
	panic(newError(at, format, arguments...))
}

func newError(at []Label, format string, arguments ...any) *Error {
	e := &Error{Reason: fmt.Sprintf(format, arguments...)}
	if i := slices.IndexFunc(at, func(l Label) bool { return l.Position != "" }); i >= 0 {
		e.Position = at[i].Position
	}
	return e
}

func (s *System) spend(work int) {
	if s.work += work; s.work > maxWork {
		fail(nil, "the components' equations are too large or too densely coupled: they pass the limit of %d terms", maxWork)
	}
}

// parts names the components that labels belong to, and the equations or variables outside any.
func parts(labels []Label) string {
	return list(labels, func(l Label) string {
		if l.Owner != "" {
			return l.Owner
		}
		return l.Name
	})
}

func names(labels []Label) string { return list(labels, func(l Label) string { return l.Name }) }

func list(labels []Label, word func(Label) string) string {
	const most = 8
	var words []string
	seen := map[string]bool{}
	for _, l := range labels {
		if w := word(l); w != "" && !seen[w] {
			seen[w], words = true, append(words, fmt.Sprintf("%.80q", w))
		}
	}
	if len(words) > most {
		words = append(words[:most], strconv.Itoa(len(words)-most)+" more")
	}
	if n := len(words); n > 1 {
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
	return strings.Join(words, "")
}

func (s *System) equationLabels(equations []int) []Label {
	labels := make([]Label, len(equations))
	for k, i := range slices.Sorted(slices.Values(equations)) {
		labels[k] = s.Equations[i].Label
	}
	return labels
}

func (s *System) unknownLabels(unknowns []int) []Label {
	labels := make([]Label, len(unknowns))
	for k, i := range slices.Sorted(slices.Values(unknowns)) {
		labels[k] = s.unknowns[i].Label
	}
	return labels
}

// failRedundant reports equations of which one follows from the others, or contradicts them.
func failRedundant(labels []Label) {
	e := newError(labels, "the equations of %s repeat or contradict one another; "+
		"look for ideal sources in parallel or in series, a short circuit, or a rigid loop", parts(labels))
	e.Unbalanced = true
	panic(e)
}
