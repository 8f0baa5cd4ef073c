package compile

import (
	"fmt"
	"slices"

	"mbs/internal/suggest"
)

// FindParameter returns the index of a parameter.
func (l *Layout) FindParameter(name string) (int, error) {
	return find("parameter", name, l.ParameterNames)
}

// FindInput returns the index of an input.
func (l *Layout) FindInput(name string) (int, error) { return find("input", name, l.InputNames) }

// FindOutput returns the index of an output.
func (l *Layout) FindOutput(name string) (int, error) { return find("output", name, l.OutputNames) }

func find(kind, name string, names []string) (int, error) {
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	hint := suggest.Hint(name, names)
	if hint == "" {
		hint = fmt.Sprintf("; declare it among the model's %ss", kind)
	}
	return 0, fmt.Errorf("unknown %s %q%s", kind, name, hint)
}
