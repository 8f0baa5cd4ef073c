package validation

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/model"
)

// The application guides each driver of a random machine along the path that its
// equation would give. The motion and the efforts must be the same.
func TestGuidedInputsActAsDrivers(t *testing.T) {
	tested := 0
	for seed := 0; tested < len(methods); seed++ {
		m := randomMachine(seed, recipe{})
		i := slices.IndexFunc(m.constraints, func(c constraint) bool { return c.kind == "driver" })
		if i < 0 {
			continue
		}
		method, c, end := methods[tested], m.constraints[i], horizon(t, m)
		tested++
		guided := drawing{whole: true}.model(m)
		name, _ := (&writer{machine: m}).coordinate(c.joint)
		guided.Input("path", "0")
		guided.Constraints[i].Value = model.Expr(name + " = path")
		sim := start(t, guided, method.options)
		path, err := sim.Input("path")
		require.NoError(t, err)
		for done := false; !done; {
			now := sim.Time()
			path.SetMotion(c.ratio*now*now/2, c.ratio*now, c.ratio)
			if done = now > end-sim.StepSize()/2; !done {
				require.NoError(t, sim.StepTo(min(now+5*sim.StepSize(), end)))
			}
		}
		got, context := readAt(t, sim, end), fmt.Sprint("seed ", seed, ", ", method.name)
		requireClose(t, got.state(m, end).solve().reading(m), got, stepped, context)
		requireClose(t, readAt(t, start(t, drawing{}.model(m), mbs.Options{}), end), got, integrated, context)
	}
}
