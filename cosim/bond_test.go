package cosim_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/cosim"
)

// Jacobi with held inputs is here Euler's explicit rule, which multiplies the energy by 1 + (ωh)² in each step.
func TestResidualOfEulersRule(t *testing.T) {
	var warnings []cosim.Residual
	m := start(t, oscillator(1e-3, 1e-3, 0), cosim.Options{Scheme: cosim.Jacobi, Warn: func(r cosim.Residual) { warnings = append(warnings, r) }})
	require.NoError(t, m.AdvanceTo(background, 5))
	assert.InEpsilon(t, (math.Pow(1+1e-4, 5000)-1)/2, m.Residuals()[0].Energy, 1e-2)
	require.Len(t, warnings, 1)
	assert.InDelta(t, 1.1, warnings[0].Time, 0.2, "a tenth of the energy is new after about 1000 steps")
	assert.Contains(t, warnings[0].String(), `"spring.force" and "mass.speed" has created`)
}

func TestScaleAndToleranceQuietABond(t *testing.T) {
	for _, c := range []struct{ scale, tolerance float64 }{{10, 0}, {0, 1}} {
		system := oscillator(1e-3, 1e-3, 0)
		system.Bonds[0].Scale = c.scale
		m := start(t, system, cosim.Options{Scheme: cosim.Jacobi, Tolerance: c.tolerance})
		require.NoError(t, m.AdvanceTo(background, 5))
		assert.False(t, m.Residuals()[0].Warned)
	}
}

func TestBlowUpWarnsAndLeavesNumbers(t *testing.T) {
	for _, step := range []float64{1, 1e4} {
		m := start(t, oscillator(step, step, 3), cosim.Options{Scheme: cosim.Jacobi})
		var failure *cosim.Error
		require.ErrorAs(t, m.AdvanceTo(background, 1e4*step), &failure)
		r := m.Residuals()[0]
		assert.True(t, r.Warned)
		for _, x := range []float64{r.Energy, r.Exchanged, r.Share, value(t, m, "mass.speed")} {
			assert.True(t, math.Abs(x) <= math.MaxFloat64, x)
		}
	}
}

func TestRecommendPrefersWhatIsNearTheCosine(t *testing.T) {
	var built []*closing
	build := func() (cosim.System, error) {
		system := oscillator(0.02, 0.004, 0)
		built = append(built, &closing{Subsystem: system.Parts[0].Subsystem})
		system.Parts[0].Subsystem = built[len(built)-1]
		return system, nil
	}
	trials, err := cosim.Recommend(background, build, cosim.TrialOptions{Signals: []string{"mass.speed"}})
	require.NoError(t, err)
	assert.Len(t, built, 33)
	for _, c := range built {
		assert.Equal(t, 1, c.count)
	}
	for _, trial := range trials {
		got, err := rows(start(t, trial.Apply(oscillator(0.02, 0.004, 0)), cosim.Options{Scheme: trial.Scheme}), cosim.Recording{Until: 4})
		require.NoError(t, err)
		worst := 0.0
		for _, row := range got {
			worst = max(worst, math.Abs(row[1]-math.Cos(10*row[0]))/2)
		}
		assert.InDelta(t, worst, trial.Deviation, 1e-3+0.01*worst, trial)
	}
	assert.True(t, trials[0].Order > 0 && !trials[0].Warned)
	assert.True(t, trials[len(trials)-1].Warned)
}

func TestRecommendRefuses(t *testing.T) {
	at := func(step float64) func() (cosim.System, error) {
		return func() (cosim.System, error) { return oscillator(step, step, 0), nil }
	}
	once := oscillator(0.01, 0.01, 0)
	ended, cancel := context.WithCancel(background)
	cancel()
	for want, c := range map[string]struct {
		ctx      context.Context
		build    func() (cosim.System, error)
		duration float64
	}{
		"is nil":                  {background, nil, 0},
		"no licence":              {background, func() (cosim.System, error) { return cosim.System{}, errors.New("no licence") }, 0},
		"must make new":           {background, func() (cosim.System, error) { return once, nil }, 0},
		"at least 4 steps":        {background, at(0.01), 0.01},
		"nothing to compare with": {background, at(0.7), 0},
		"every order fails":       {background, at(100), 0},
		"canceled":                {ended, at(0.01), 0},
	} {
		_, err := cosim.Recommend(c.ctx, c.build, cosim.TrialOptions{Duration: c.duration})
		assert.ErrorContains(t, err, want)
	}
}
