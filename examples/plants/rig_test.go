package plants_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit/byname"
	"mbs/model"
	"mbs/model/yaml"
)

type (
	settings map[string]float64
	// probes are further outputs, by name.
	probes map[string]model.Expr
)

// A rig runs a model file, and reads its outputs by name.
type rig struct {
	*mbs.Simulator
	t *testing.T
}

func newRig(t *testing.T, file string, values settings, extra probes) rig {
	m, err := yaml.Load(file)
	require.NoError(t, err)
	for name, value := range values {
		require.NoError(t, m.Set(name, value))
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		m.Output(name, extra[name])
	}
	sim, err := mbs.New(m, mbs.Options{})
	require.NoError(t, err)
	require.Empty(t, sim.System().Summary().Warnings)
	return rig{sim, t}
}

func (r rig) get(name string) float64 {
	return byname.Read(r.t, r.Simulator, name)
}

func (r rig) set(name string, value float64) {
	byname.Set(r.t, r.Simulator, name, value)
}

func (r rig) to(t float64) rig {
	require.NoError(r.t, r.StepTo(t))
	return r
}

// integrate steps until end, and returns the integrals of some rates by the trapezoidal rule.
func (r rig) integrate(end float64, rates ...func() float64) []float64 {
	sums, last := make([]float64, len(rates)), make([]float64, len(rates))
	for h := 0.0; ; h = r.StepSize() {
		for i, rate := range rates {
			now := rate()
			sums[i], last[i] = sums[i]+h*(last[i]+now)/2, now
		}
		if r.Time() > end-r.StepSize()/2 {
			return sums
		}
		require.NoError(r.t, r.Step())
	}
}
