package single_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/formulation"
	"mbs/internal/core"
	"mbs/internal/single"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

func try(t *testing.T, m *model.Model) (single.Accuracy, error) {
	system, err := mbs.Compile(m, mbs.Options{Formulation: formulation.Index1{}})
	require.NoError(t, err)
	return single.Try((*core.System)(system))
}

// A thousand roundings of 6e-8 add up to 6e-5 at the very most.
func TestReferenceCasesLoseLittleMoreThanTheirRounding(t *testing.T) {
	for _, c := range testkit.Cases(t) {
		m, err := yaml.Load(c.Model)
		require.NoError(t, err)
		accuracy, err := try(t, m)
		require.NoError(t, err, c.Name)
		require.Less(t, accuracy.Motion, 2e-4, c.Name)
		t.Log(c.Name, accuracy)
	}
}

// At 1000 m, float32 has steps of 6e-5 m: more than this slider moves in a step.
func TestAMotionLostInRoundingIsRefused(t *testing.T) {
	m, err := yaml.Parse("creep.yaml", []byte(`
bodies: {slider: {mass: 1, center: [0, 0]}}
initial: [slider.x = 1000, der(slider.x) = 0.02]
outputs: {travel: slider.x - 1000}`))
	require.NoError(t, err)
	_, err = try(t, m)
	require.ErrorContains(t, err, "single precision cannot serve this model")
	require.ErrorContains(t, err, `"travel"`)
}
