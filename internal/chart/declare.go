package chart

import (
	"strings"

	"mbs/model"
	"mbs/model/mechanism"
)

// Declare adds outputs to a model, named as they are written, so that each of the
// expressions can be a coordinate. For der(z) it adds z. Those that name an output
// are left out. It returns the names of the outputs that the model had before.
func Declare(m *model.Model, expressions ...string) (own []string, err error) {
	return declare(m, expressions, false)
}

// WithJoints is like [Declare], and also adds the coordinates of every joint, which
// gives [Choose] the best to choose from. Each angle slows a step a little.
func WithJoints(m *model.Model, expressions ...string) (own []string, err error) {
	return declare(m, expressions, true)
}

func declare(m *model.Model, expressions []string, joints bool) (own []string, err error) {
	resolved, err := mechanism.Resolve(m)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	own = []string{}
	for _, output := range resolved.Outputs {
		own, taken[output.Name] = append(own, output.Name), true
	}
	add := func(text string) {
		if !taken[text] {
			m.Output(text, model.Expr(text))
			taken[text] = true
		}
	}
	for _, text := range expressions {
		if z, ok := rateOf(text); ok && !taken[text] {
			text = z
		}
		add(text)
	}
	for _, j := range resolved.Joints {
		if joints {
			for _, name := range JointCoordinates(j) {
				add(name)
			}
		}
	}
	return own, nil
}

// rateOf returns z if the text is der(z).
func rateOf(text string) (z string, ok bool) {
	z, opens := strings.CutPrefix(text, "der(")
	z, closes := strings.CutSuffix(z, ")")
	// In der(a) + der(b), the first bracket closes early.
	depth := 0
	for _, r := range z {
		switch r {
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return "", false
			}
		}
	}
	return z, opens && closes
}
