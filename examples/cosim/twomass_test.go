package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/cosim"
	"mbs/internal/testkit"
)

var kinds = []cosim.BondKind{cosim.DisplacementDisplacement, cosim.ForceDisplacement, cosim.EffortFlow}

func TestClosedFormObeysNewton(t *testing.T) {
	const at, h = 0.37, 1e-4
	for _, ratio := range ratios {
		for _, gentle := range []bool{false, true} {
			p, push := newTwoMass(ratio), 0.0
			if p.gentle = gentle; gentle {
				push = at * at
			}
			before, x, after := p.exact(at-h), p.exact(at), p.exact(at+h)
			acceleration := func(i int) float64 { return (before[i] - 2*x[i] + after[i]) / (h * h) }
			assert.InDelta(t, push-p.k*x[0]-p.k/2*(x[0]-x[1]), acceleration(0), 1e-4)
			assert.InDelta(t, (-p.k*x[1]+p.k/2*(x[0]-x[1]))/p.slowMass, acceleration(1), 1e-4)
		}
	}
}

// A polynomial of order p errs by H^(p+1). The first step can only hold its input, which
// leaves H³ in the thesis's start from rest, and nothing that shows in the gentle one.
// Smoothing sums trapezoids of the fast step, which err by its square.
func TestOrderOfConvergence(t *testing.T) {
	for _, kind := range kinds {
		for _, way := range ways() {
			for _, gentle := range []bool{false, true} {
				p, want := newTwoMass(2.5), float64(way.Order+1)
				switch p.gentle = gentle; {
				case way.Smooth, !gentle && kind == cosim.EffortFlow: // a velocity starts with a slope
					want = min(want, 2)
				case !gentle:
					want = min(want, 3)
				}
				coarse, err := p.run(kind, way, 2e-3, 2)
				require.NoError(t, err)
				fine, err := p.run(kind, way, 1e-3, 2)
				require.NoError(t, err)
				order, name := math.Log2(coarse.position/fine.position), fmt.Sprint(kind, " ", describe(way), " ", gentle)
				if want == float64(way.Order+1) {
					assert.InDelta(t, want, order, 0.1, name)
				} else { // the term that limits the order may be too small to show
					assert.Greater(t, order, want-0.1, name)
				}
			}
		}
	}
}

// The indicator knows only the exchanged signals; the true energy comes from the whole state. They are
// compared when both masses turn back, for then the two parts agree on the stretch of the spring between them.
func TestResidualIsTheEnergyGained(t *testing.T) {
	for _, kind := range kinds {
		for _, way := range []cosim.Trial{{Scheme: cosim.Jacobi}, {Smooth: true}, {Scheme: cosim.FastestFirst, Smooth: true}} {
			for _, ratio := range []float64{1.5, 5} {
				o, err := newTwoMass(ratio).run(kind, way, 2e-3, 15)
				require.NoError(t, err)
				assert.InEpsilon(t, o.gained, o.residual.Energy, 0.02, "%d, %s, %g", kind, describe(way), ratio)
			}
		}
	}
}

// Both inputs are held for the long step H, and so lag by H/2. That adds the power −k₂ H v₁v₂,
// and the energy of a mode of shape φ and mass m grows at the rate −k₂ H φ₁φ₂/m.
func TestJacobiGainsEnergyAtTheRateOfItsLag(t *testing.T) {
	const h, duration = 1e-3, 20
	p := newTwoMass(2)
	o, err := p.run(cosim.DisplacementDisplacement, cosim.Trial{Scheme: cosim.Jacobi}, h, duration)
	require.NoError(t, err)
	want := 0.0
	for mode, φ := range p.shape {
		mass := φ[0]*φ[0] + p.slowMass*φ[1]*φ[1]
		rate := -p.k / 2 * p.ratio * h * φ[0] * φ[1] / mass
		want += mass * p.frequency[mode] * p.frequency[mode] / 2 * math.Expm1(rate*duration)
	}
	assert.InEpsilon(t, want, o.gained, 0.02)
}

func TestSweep(t *testing.T) {
	for _, kind := range kinds {
		tried := []float64{1.5, 5}
		switch {
		case testkit.Thorough():
			tried = ratios
		case kind == cosim.DisplacementDisplacement:
			tried = []float64{1.5, 10, 35, 100}
		}
		s, err := newSweep(kind, tried)
		require.NoError(t, err)
		unstable, good := 0, 0
		for way, outcomes := range s {
			for i, o := range outcomes {
				name := fmt.Sprintf("kind %d, %s, ratio %g", kind, describe(way), tried[i])
				require.True(t, o.position > 0 && o.energy > 0 && !math.IsInf(o.position+o.energy, 0), name)
				if o.energy > 0.1 {
					unstable++
					assert.True(t, o.residual.Warned && o.warnedAt < sweepDuration, name)
				}
				if o.energy < 0.005 {
					good++
					assert.False(t, o.residual.Warned, name)
				}
			}
		}
		assert.Greater(t, unstable, 4)
		assert.Greater(t, good, 10)
		if kind == cosim.DisplacementDisplacement {
			checkFindings(t, s, tried)
			require.NoError(t, s.draw(io.Discard, tried))
		}
	}
}

// checkFindings holds the sweep to what docs/cosim.md says of it and of the thesis.
func checkFindings(t *testing.T, s sweep, tried []float64) {
	for i, ratio := range tried {
		held, cubic := s[cosim.Trial{}][i], s[cosim.Trial{Order: 3}][i]
		switch {
		case ratio < 25:
			assert.Less(t, cubic.position, held.position/2, ratio)
		case ratio > 25:
			assert.Less(t, held.position, cubic.position, ratio)
		}
		// Holding the newest sample in turn is a symplectic splitting: only the integrators lose energy.
		assert.Less(t, held.energy, 1e-6, ratio)
		assert.Less(t, s[cosim.Trial{Scheme: cosim.FastestFirst}][i].energy, 1e-6, ratio)
		for way, outcomes := range s {
			if way.Scheme != cosim.Jacobi && !way.Smooth {
				assert.Less(t, outcomes[i].position, 0.05, "%s, %g", describe(way), ratio)
				assert.Less(t, outcomes[i].energy, 0.06, "%s, %g", describe(way), ratio)
			}
		}
	}
}

// The trial sees a tenth of the run and no closed form, yet its choice must be nearly the best over the whole.
func TestRecommendationHoldsAgainstTheClosedForm(t *testing.T) {
	const kind = cosim.DisplacementDisplacement
	tried := []float64{10}
	if testkit.Thorough() {
		tried = []float64{1.5, 10, 70}
	}
	for _, ratio := range tried {
		p := newTwoMass(ratio)
		trials, err := cosim.Recommend(context.Background(), func() (cosim.System, error) { return p.system(kind, sweepStep), nil },
			cosim.TrialOptions{Duration: sweepDuration / 10})
		require.NoError(t, err)
		require.Len(t, trials, len(ways()))
		var errors []float64
		for _, trial := range trials {
			o, err := p.run(kind, trial, sweepStep, sweepDuration)
			require.NoError(t, err)
			errors = append(errors, o.position)
		}
		for _, other := range errors {
			assert.Less(t, errors[0], 2*other, ratio)
		}
	}
}

// Held positions keep the energy. A held force for a held position does not.
func TestForceForPositionGainsEnergy(t *testing.T) {
	o, err := newTwoMass(1.5).run(cosim.ForceDisplacement, cosim.Trial{}, sweepStep, sweepDuration)
	require.NoError(t, err)
	assert.True(t, o.energy > 1 && o.gained > 0 && o.residual.Warned, o)
}
