package mechanism

import (
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"mbs/internal/suggest"
	"mbs/model"
)

var colorNames = map[string]string{
	"black": "#222222", "white": "#f5f5f5", "gray": "#909090", "grey": "#909090", "red": "#d64541", "orange": "#f08c2e",
	"yellow": "#f2cc3d", "green": "#48a85c", "cyan": "#3cb9c9", "blue": "#3f7fd1", "purple": "#8e5fc2", "brown": "#8c6239",
}

// color returns red, green, blue and opacity, or nil for no text.
func (r *resolver) color(text model.Expr) *[4]float64 {
	if text == "" {
		return nil
	}
	color := [4]float64{3: 1}
	if text[0] == '[' {
		entries := r.constants("color", text)
		for i, e := range entries {
			v := r.nominal(e)
			if len(entries) < 3 || len(entries) > 4 || v < 0 || v > 1 {
				r.fail("color: a list holds red, green, blue and perhaps opacity, each from 0 to 1")
			}
			color[i] = v
		}
		return &color
	}
	code, named := colorNames[strings.ToLower(string(text))]
	if !named {
		code = string(text)
	}
	digits, marked := strings.CutPrefix(code, "#")
	levels, err := hex.DecodeString(digits)
	if !marked || err != nil || len(levels) < 3 || len(levels) > 4 {
		r.fail(`color: %.80q is neither "#rrggbb", a list nor a known name%s`, text, suggest.Choices(code, slices.Sorted(maps.Keys(colorNames))))
	}
	for i, level := range levels {
		color[i] = float64(level) / 255
	}
	return &color
}
