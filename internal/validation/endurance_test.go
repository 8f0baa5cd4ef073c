package validation

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

func TestAMillionSteps(t *testing.T) {
	const parts, steps, sample = 10, 100_000, 97
	for name, c := range map[string]struct {
		// gaps are zero while the joints are closed and the bodies rigid, in m or rad.
		gaps []model.Expr
		// drift bounds the change of energy, in J.
		drift float64
	}{
		"bricard": {[]model.Expr{
			"norm(bar1.P2) - 1", "norm(bar2.P3 - bar1.P2) - 1", "norm(bar3.P4 - bar2.P3) - 1", "norm(bar4.P5 - bar3.P4) - 1",
			"norm(bar4.P5 - ground.P6) - 1", "bar1.P2.y", "bar4.P5.x", "dot(bar2.ex, bar3.P4 - bar2.P3)",
		}, 5e-4},
		"heavy-top": {[]model.Expr{"norm(top) - 1", "norm(top.M - top) - 0.25", "dot(top.M - top, top)"}, 5e-3}, // a millionth of it
	} {
		t.Run(name, func(t *testing.T) {
			m, err := yaml.Load(testkit.Path("testdata", name+".yaml"))
			require.NoError(t, err)
			m.Outputs = nil
			m.Output("energy", "energy")
			for _, gap := range c.gaps {
				m.Output(string(gap), gap)
			}
			sim, values := start(t, m, mbs.Options{}), make([]float64, len(m.Outputs))
			energy, drift := readAt(t, sim, 0)["energy"], 0.0
			var widest [parts]float64
			for step := range parts * steps {
				if err := sim.Step(); err != nil {
					t.Fatal(err)
				}
				if step%sample == 0 {
					require.NoError(t, sim.Outputs(values))
					drift = max(drift, math.Abs(values[0]-energy))
					for _, gap := range values[1:] {
						widest[step/steps] = max(widest[step/steps], math.Abs(gap))
					}
				}
			}
			t.Logf("widest gap in each tenth: %.1e; energy within %.1e J", widest, drift)
			for _, gap := range widest {
				assert.Less(t, gap, min(1e-8, 2*widest[0]+1e-14))
			}
			assert.Less(t, drift, c.drift)
			testkit.NoAllocation(t, func() {
				if sim.Step() != nil || sim.Outputs(values) != nil {
					t.Fail()
				}
			})
		})
	}
}
