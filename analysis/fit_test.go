package analysis_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/analysis"
)

const fourBar = `
parameters: {mass: 8, damping: 3, unused: 1, extra: 0}
inputs: {torque: 0}
gravity: [0, -9.81]
points: {O: [0, 0], A: [1, sqrt(3)], B: [8.412459327, 4.741277740], C: [10, 0]}
bodies:
  crank: {mass: 2, rod: [O, A]}
  coupler: {mass: mass + extra, rod: [A, B]}
  rocker: {mass: 5, rod: [B, C]}
joints:
  main: {type: revolute, bodies: [ground, crank], at: O}
  a: {type: revolute, bodies: [crank, coupler], at: A}
  b: {type: revolute, bodies: [coupler, rocker], at: B}
  c: {type: revolute, bodies: [ground, rocker], at: C}
forces:
  motor: {type: actuator, joint: main, effort: torque - damping*der(main.angle)}
outputs: {angle: main.angle, gyroscope: der(coupler.angle)}
simulation: {step: 5e-3}
`

// record runs a simulator for 10 s at a fifth of its step, with a torque of the given
// amplitude, and samples outputs at 50 Hz with noise. Some samples are lost.
func record(sim *mbs.Simulator, amplitude float64, noise ...float64) analysis.Recording {
	r, random := analysis.Recording{Series: map[string][]float64{}, Held: true}, rand.New(rand.NewPCG(1, 2))
	sim = sim.Clone()
	must(0, sim.SetStepSize(sim.StepSize()/5))
	for k := range 501 {
		t := float64(k) / 50
		must(0, sim.StepTo(t))
		torque := amplitude * math.Sin(2*t)
		must(sim.Input("torque")).Set(torque)
		r.Time, r.Series["torque"] = append(r.Time, t), append(r.Series["torque"], torque)
		for i, deviation := range noise {
			name := sim.System().Summary().Outputs[i]
			value := read(sim, name) + deviation*random.NormFloat64()
			if random.IntN(10) == 0 {
				value = math.NaN()
			}
			r.Series[name] = append(r.Series[name], value)
		}
	}
	return r
}

func TestFitOfAFourBar(t *testing.T) {
	sim := simulate(fourBar)
	recording := record(sim, 10, math.Pi/180, 0.01)
	for _, guess := range [][2]float64{{3, 10}, {20, 0}} {
		require.NoError(t, sim.SetParameters(map[string]float64{"mass": guess[0], "damping": guess[1]}))
		f := must(analysis.Fit(t.Context(), sim, recording, analysis.FitOptions{Parameters: []string{"mass", "damping"}}))
		t.Log(f.Values, f.Deviations, f.Runs)
		for i, want := range []float64{8, 3} {
			require.InEpsilon(t, want, f.Values[i], 0.01)
			require.InDelta(t, want, f.Values[i], 4*f.Deviations[i])
			require.Less(t, f.Deviations[i], 0.005*want)
		}
		require.InEpsilon(t, math.Pi/180, f.Residuals["angle"], 0.1)
		require.InEpsilon(t, 0.01, f.Residuals["gyroscope"], 0.1)
		require.Equal(t, f.Values[0], must(sim.Parameter("mass")))
	}
}

// The guess is more than a period out by the end, and the initial angle is unknown.
func TestFitOfAnOscillation(t *testing.T) {
	sim := simulate(rod)
	require.NoError(t, sim.SetParameters(map[string]float64{"start": 0.8, "c": 0.02}))
	require.NoError(t, sim.SetStepSize(5e-3))
	recording := record(sim, 0, 0.01)
	require.NoError(t, sim.SetParameters(map[string]float64{"start": 0.5, "L": 0.7}))
	f := must(analysis.Fit(t.Context(), sim, recording, analysis.FitOptions{Parameters: []string{"L", "start"}, Noise: map[string]float64{"angle": 0.01}}))
	require.InEpsilonSlice(t, []float64{1.5, 0.8}, f.Values, 0.005)
}

func TestFitFailures(t *testing.T) {
	sim := simulate(fourBar)
	recording := record(sim, 0, 0.01)
	recording.Time = recording.Time[:50]
	recording.Series = map[string][]float64{"angle": recording.Series["angle"][:50]}
	for want, names := range map[string][]string{
		`"unused" has no effect`: {"mass", "unused"}, `["mass" "extra"] apart`: {"mass", "damping", "extra"},
		"named twice": {"mass", "mass"}, "unknown parameter": {"weight"}, "name the parameters": nil,
	} {
		_, err := analysis.Fit(t.Context(), sim, recording, analysis.FitOptions{Parameters: names})
		require.ErrorContains(t, err, want)
		require.Equal(t, 8.0, must(sim.Parameter("mass")))
	}
	options := analysis.FitOptions{Parameters: []string{"mass"}}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := analysis.Fit(ctx, sim, recording, options)
	require.ErrorIs(t, err, context.Canceled)
	recording.Time = recording.Time[1:]
	_, err = analysis.Fit(t.Context(), sim, recording, options)
	require.ErrorContains(t, err, "each of the 49 times")
}
