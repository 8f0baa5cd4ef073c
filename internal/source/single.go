package source

import (
	"math"
	"strconv"
	"strings"

	"mbs/internal/core"
	"mbs/internal/single"
)

// exportSingle is [Export] for float32. It refuses a model that fails the trial.
func exportSingle(system *core.System, r Request) (*Unit, error) {
	accuracy, err := single.Try(system)
	if err != nil {
		return nil, err
	}
	if system, err = single.System(system); err != nil {
		return nil, err
	}
	r.Single = false
	u, err := Export(system, r)
	if err != nil {
		return nil, err
	}
	u.Single = &accuracy
	return u, nil
}

// floatLiteral spells a finite number as a float of C. One that is too large stands
// for a bound, and so becomes the largest float; one that is too small becomes zero.
func floatLiteral(x float64) string {
	x = max(-math.MaxFloat32, min(x, math.MaxFloat32))
	text := strconv.FormatFloat(float64(float32(x)), 'g', -1, 32)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text + "f"
}
