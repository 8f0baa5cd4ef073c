package cosim_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/cosim"
	"mbs/model/yaml"
)

const rail = `
bodies:
  block: {mass: 1, center: [0, 0], inertia: 1}
joints:
  rail: {type: prismatic, bodies: [ground, block], at: [0, 0], axis: [1, 0]}
`

// slider is 1 kg at 1 m/s, under a force.
const slider = rail + `
inputs: {force: 3}
forces:
  push: {type: actuator, joint: rail, effort: force}
initial: [der(rail.travel) = 1]
outputs: {speed: der(rail.travel)}
`

// guided is 1 kg that follows a position.
const guided = rail + `
inputs: {target: 0}
constraints: {guide: rail.travel = target}
outputs: {x: rail.travel, speed: der(rail.travel), force: guide.effort}
`

func simulate(t testing.TB, text string, step float64) *mbs.Simulator {
	t.Helper()
	m, err := yaml.Parse("model.yaml", []byte(text))
	require.NoError(t, err)
	sim, err := mbs.New(m, mbs.Options{Step: step})
	require.NoError(t, err)
	return sim
}

func TestSimulatorIntegratesItsInput(t *testing.T) {
	for order := range 4 {
		force := cosim.Polynomial{1, 2, 3, 4} // each term gives 1 m/s in 1 s
		clear(force[order+1:])
		sim, y := simulate(t, slider, 0.0009), []float64{0}
		require.NoError(t, cosim.FromSimulator(sim).Advance(1, []cosim.Polynomial{force}, y))
		assert.InDelta(t, float64(order+2), y[0], 2e-6) // the trapezoidal rule errs by h² ΔF'/12
		assert.EqualValues(t, 1112, sim.Stats().Steps)
		assert.Equal(t, 1.0, sim.Time())
	}
}

func TestSimulatorFollowsAGuide(t *testing.T) {
	for _, target := range []cosim.Polynomial{{0, 1, 2}, {0, 1, 2, 3}} {
		s, y := cosim.FromSimulator(simulate(t, guided, 0.01)), make([]float64, 3)
		for k := range 10 {
			x, v, a := target.At(float64(k) * 0.05)
			require.NoError(t, s.Advance(float64(k+1)*0.05, []cosim.Polynomial{{x, v, a / 2, target[3]}}, y))
			x, v, a = target.At(float64(k+1) * 0.05)
			assert.InDeltaSlice(t, []float64{x, v, a}, y, 1e-6)
		}
	}
}

// Pieces of one parabola must cost no refresh, which the bits would show.
func TestSimulatorLeavesAContinuedMotionAlone(t *testing.T) {
	target := cosim.Polynomial{0.1, 1.1, 2.3}
	pieces, whole := simulate(t, guided, 0.01), simulate(t, guided, 0.01)
	s, got, want := cosim.FromSimulator(pieces), make([]float64, 3), make([]float64, 3)
	for k := range 20 {
		x, v, a := target.At(float64(k) / 100)
		require.NoError(t, s.Advance(float64(k+1)/100, []cosim.Polynomial{{x, v, a / 2}}, got))
	}
	require.NoError(t, cosim.FromSimulator(whole).Advance(0.2, []cosim.Polynomial{target}, want))
	assert.Equal(t, want, got)
}

func TestSimulatorKeepsItsStateStepAndDefaults(t *testing.T) {
	for force, constants := range map[float64]map[string]float64{3: nil, -1: {"a.force": -1}} {
		sim := simulate(t, slider, 0.01)
		require.NoError(t, sim.StepTo(2))
		m := start(t, cosim.System{Parts: []cosim.Part{{Name: "a", Subsystem: cosim.FromSimulator(sim)}}, Constants: constants}, cosim.Options{})
		got, err := rows(m, cosim.Recording{Until: 1})
		require.NoError(t, err)
		require.Len(t, got, 101)
		assert.InDelta(t, 7+force, got[100][1], 1e-6)
	}
}

func TestSimulatorRefusesMisuse(t *testing.T) {
	sim := simulate(t, slider, 0.01)
	s, u, y := cosim.FromSimulator(sim), []cosim.Polynomial{{}}, []float64{0}
	assert.ErrorContains(t, s.Advance(1, nil, y), "1 inputs")
	assert.ErrorContains(t, s.Advance(-1, u, y), "must lie ahead")
	assert.ErrorContains(t, s.Advance(1, []cosim.Polynomial{{math.NaN()}}, y), "not finite")
	require.NoError(t, sim.Step())
	assert.ErrorContains(t, s.Advance(1, u, y), "stepped from elsewhere")
}

func TestODETakesStepsOfItsOwn(t *testing.T) {
	s, y := cosim.FromODE(cosim.ODE{
		Inputs: []string{"u"}, Outputs: []string{"x"}, Initial: []float64{-5}, Step: 0.003,
		Rates: func(dst []float64, _ float64, x, u []float64) { dst[0] = u[0] - x[0] },
	}), []float64{0}
	require.NoError(t, s.Advance(1, []cosim.Polynomial{{3: 1}}, y))
	assert.InDelta(t, 1-3+6-6+math.Exp(-1), y[0], 1e-10) // x = t³ − 3t² + 6t − 6 + e⁻ᵗ
}
