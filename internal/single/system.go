package single

import (
	"mbs/internal/core"
	"mbs/model/mechanism"
)

// System compiles a system again with its [Method], so that its program, and any
// that extends it, can be printed in float32.
func System(system *core.System) (*core.System, error) {
	source := system.Source()
	resolved, err := mechanism.Resolve(source.Model)
	if err != nil {
		return nil, err
	}
	return core.Compile(core.Source{Model: source.Model, Coordinates: source.Coordinates, Method: Method(system), Engine: source.Engine}, resolved)
}
