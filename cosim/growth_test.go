package cosim_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/cosim"
)

// In the loop y = g y + sin t, extrapolation of order p has the characteristic equation
// 1 = g (1 − (1 − 1/z)^(p+1)). Its roots leave the unit circle at these gains.
func TestLoopOfFeedThroughIsStableOrNamed(t *testing.T) {
	const end = 20
	for order, limits := range [][2]float64{{-1, 1}, {-1.0 / 3, 1}, {-1.0 / 7, 0.5}, {-1.0 / 15, 0.2}} {
		for _, limit := range limits {
			for _, factor := range []float64{0.85, 1.15} {
				g := factor * limit
				m := start(t, cosim.System{
					Parts: []cosim.Part{
						{Name: "a", Step: 0.01, Subsystem: cosim.FromODE(cosim.ODE{
							Inputs: []string{"u"}, Outputs: []string{"y"},
							Output: func(dst []float64, t float64, _, u []float64) { dst[0] = g*u[0] + math.Sin(t) },
						})},
						{Name: "b", Step: 0.01, Subsystem: gain(func(u float64) float64 { return u })},
					},
					Connections: []cosim.Connection{{From: "a.y", To: "b.u", Order: order}, {From: "b.y", To: "a.u", Order: order}},
				}, cosim.Options{})
				err := m.AdvanceTo(background, end)
				if factor > 1 {
					assert.Contains(t, m.Unstable(), "a.u", "order %d, gain %g", order, g)
					continue
				}
				require.NoError(t, err)
				assert.InEpsilon(t, math.Sin(end)/(1-g), value(t, m, "b.y"), 0.05, "order %d, gain %g", order, g)
				assert.Empty(t, m.Unstable(), "order %d, gain %g", order, g)
			}
		}
	}
}

func TestSignalsThatGrowOrJumpAreNotUnstable(t *testing.T) {
	for name, f := range map[string]func(float64) float64{
		"exponential": func(t float64) float64 { return math.Exp(3 * t) },
		"cube":        func(t float64) float64 { return t * t * t },
		"square wave": func(t float64) float64 { return math.Copysign(1, math.Sin(5*t)) },
		"resonance":   func(t float64) float64 { return t * math.Sin(50*t) },
		"run-up":      func(t float64) float64 { return math.Sin(t * t) },
		"rounding":    func(t float64) float64 { return (1 + t) - t },
	} {
		for order := range 4 {
			m := start(t, pair(f, 0.003, 0.01, cosim.Connection{Order: order}, func(_, _ float64, _ cosim.Polynomial) {}), cosim.Options{})
			for k := range 1000 {
				require.NoError(t, m.AdvanceTo(background, float64(k)/100))
				require.Empty(t, m.Unstable(), "%s, order %d, step %d", name, order, k)
			}
		}
	}
}
