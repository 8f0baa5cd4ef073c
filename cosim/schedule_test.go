package cosim_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/cosim"
	"mbs/internal/testkit"
)

var anyStep = rapid.OneOf(rapid.SampledFrom([]float64{0.001, 0.003, 0.01, 0.015, 0.1, 1.0 / 30}), rapid.Float64Range(0.001, 0.1))

// A sample from the wrong instant, or one already overwritten, would bend the polynomial.
func TestPolynomialsPassExactly(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		c := cosim.Connection{From: "source.y", To: "probe.u", Order: rapid.IntRange(0, 3).Draw(t, "order"), Smooth: rapid.Bool().Draw(t, "smooth")}
		signal := cosim.Polynomial{1, -2, 3, -1}
		degree := c.Order
		if c.Smooth { // trapezoids are exact for lines only
			degree = min(degree, 1)
		}
		clear(signal[degree+1:])
		at := func(t float64) float64 { y, _, _ := signal.At(t); return y }
		checked := 0
		system := cosim.System{Connections: []cosim.Connection{c}, Parts: []cosim.Part{
			{Name: "source", Subsystem: source(at), Step: anyStep.Draw(t, "source")},
			{Name: "probe", Step: anyStep.Draw(t, "probe"), Subsystem: probe(func(now, h float64, u cosim.Polynomial) {
				for τ := 0.0; now > 0.8 && τ <= h; τ += h / 2 {
					if got, _, _ := u.At(τ); !(math.Abs(got-at(now+τ)) < 1e-8) {
						t.Fatalf("at %g s the input is %g, not %g", now+τ, got, at(now+τ))
					}
					checked++
				}
			})},
		}}
		for i := range rapid.IntRange(0, 3).Draw(t, "others") {
			system.Parts = append(system.Parts, cosim.Part{Name: fmt.Sprint(i), Subsystem: source(at), Step: anyStep.Draw(t, "other")})
		}
		m := start(t, system, cosim.Options{Scheme: rapid.SampledFrom(schemes).Draw(t, "scheme")})
		require.NoError(t, m.AdvanceTo(background, 3))
		require.Positive(t, checked)
	})
}

// A held input shows which instant it comes from.
func TestWhoIsAhead(t *testing.T) {
	for _, c := range []struct {
		scheme        cosim.Scheme
		source, probe float64
		want          []float64
	}{
		{cosim.SlowestFirst, 0.3, 0.1, []float64{0.3, 0.3, 0.3, 0.6, 0.6, 0.6, 0.9}},
		{cosim.SlowestFirst, 0.1, 0.3, []float64{0, 0.3, 0.6}},
		{cosim.SlowestFirst, 0.3, 0.2, []float64{0.3, 0.6, 0.6, 0.9}},
		{cosim.SlowestFirst, 0.2, 0.3, []float64{0, 0.2, 0.6}},
		{cosim.FastestFirst, 0.3, 0.1, []float64{0, 0, 0, 0.3, 0.3, 0.3, 0.6}},
		{cosim.FastestFirst, 0.1, 0.3, []float64{0.3, 0.6, 0.9}},
		{cosim.FastestFirst, 0.1, 0.1, []float64{0.1, 0.2, 0.3}},
		{cosim.Jacobi, 0.3, 0.1, []float64{0, 0, 0, 0.3, 0.3, 0.3, 0.6}},
		{cosim.Jacobi, 0.2, 0.3, []float64{0, 0.2, 0.6}},
	} {
		var got []float64
		m := start(t, pair(func(t float64) float64 { return t }, c.source, c.probe, cosim.Connection{},
			func(_, _ float64, u cosim.Polynomial) { got = append(got, u[0]) }), cosim.Options{Scheme: c.scheme})
		require.NoError(t, m.AdvanceTo(background, 1))
		assert.InDeltaSlice(t, c.want, got[:len(c.want)], 1e-12, "%v", c)
	}
}

func pair(f func(float64) float64, sourceStep, probeStep float64, c cosim.Connection, see func(t, h float64, u cosim.Polynomial)) cosim.System {
	c.From, c.To = "source.y", "probe.u"
	return cosim.System{
		Parts:       []cosim.Part{{Name: "source", Subsystem: source(f), Step: sourceStep}, {Name: "probe", Subsystem: probe(see), Step: probeStep}},
		Connections: []cosim.Connection{c},
	}
}

func TestInstantsDoNotDrift(t *testing.T) {
	const steps = 300_000
	for _, scheme := range schemes {
		count, wrong := 0, 0
		lead := map[cosim.Scheme]float64{cosim.FastestFirst: 0.7}[scheme]
		m := start(t, pair(func(t float64) float64 { return t }, 0.1, 0.7, cosim.Connection{}, func(now, _ float64, u cosim.Polynomial) {
			if now != float64(count)*0.7 || math.Abs(u[0]-now-lead) > 1e-9 {
				wrong++
			}
			count++
		}), cosim.Options{Scheme: scheme})
		require.NoError(t, m.AdvanceTo(background, steps*0.7))
		assert.Equal(t, steps, count)
		assert.Zero(t, wrong)
	}
}

// The ripple's period is the receiver's step, so single samples would see a constant 3.
func TestSmoothingKeepsTheIntegral(t *testing.T) {
	const h, ratio = 1e-3, 100.5
	for order := range 4 {
		sum, end := 0.0, 0.0
		f := func(t float64) float64 { return 2 + math.Cos(2*math.Pi*t/(ratio*h)) + math.Sin(t) }
		m := start(t, pair(f, h, ratio*h, cosim.Connection{Order: order, Smooth: true}, func(now, h float64, u cosim.Polynomial) {
			sum, end = sum+h*(u[0]+h*(u[1]/2+h*(u[2]/3+h*u[3]/4))), now+h
		}), cosim.Options{Scheme: cosim.FastestFirst})
		require.NoError(t, m.AdvanceTo(background, 2))
		assert.InDelta(t, 2*end+1-math.Cos(end), sum, 1e-6)
	}
}

func TestSmoothedCubicKeepsItsOrder(t *testing.T) {
	f := func(t float64) float64 { return t * t * t }
	for _, scheme := range schemes {
		m := start(t, pair(f, 1e-4, 0.1, cosim.Connection{Order: 3, Smooth: true}, func(now, h float64, u cosim.Polynomial) {
			if now > 0.45 {
				assert.InDeltaSlice(t, []float64{f(now), 3 * now * now, 3 * now, 1}, u[:], 1e-7)
			}
		}), cosim.Options{Scheme: scheme})
		require.NoError(t, m.AdvanceTo(background, 1))
	}
}

// ring is parts in a circle, each lagging behind the one before.
func ring(steps []float64, order int, smooth bool) (system cosim.System) {
	for i, step := range steps {
		lag := cosim.FromODE(cosim.ODE{
			Inputs: []string{"u"}, Outputs: []string{"y"}, Initial: []float64{float64(i + 1)},
			Rates: func(dst []float64, t float64, x, u []float64) { dst[0] = math.Sin(u[0]+t) - x[0] },
		})
		system.Parts = append(system.Parts, cosim.Part{Name: fmt.Sprint(i), Subsystem: lag, Step: step})
		system.Connections = append(system.Connections,
			cosim.Connection{From: fmt.Sprint(i, ".y"), To: fmt.Sprint((i+1)%len(steps), ".u"), Order: order, Smooth: smooth})
	}
	return system
}

func TestResultsIgnoreGoroutinesAndPauses(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		steps, order := rapid.SliceOfN(anyStep, 1, 5).Draw(t, "steps"), rapid.IntRange(0, 3).Draw(t, "order")
		smooth, scheme := rapid.Bool().Draw(t, "smooth"), rapid.SampledFrom(schemes).Draw(t, "scheme")
		plain := start(t, ring(steps, order, smooth), cosim.Options{Scheme: scheme})
		require.NoError(t, plain.AdvanceTo(background, 2))
		want, err := rows(plain, cosim.Recording{Until: 2, Interval: 1})
		require.NoError(t, err)
		got, err := rows(start(t, ring(steps, order, smooth), cosim.Options{Scheme: scheme, Parallel: scheme == cosim.Jacobi}),
			cosim.Recording{Until: 2, Interval: 0.004})
		require.NoError(t, err)
		require.Equal(t, want, got[500:])
	})
}

// The slow part cannot end its first step until the fast one has done ten.
func TestParallelPartsRunAtOnce(t *testing.T) {
	began, done := make(chan struct{}), make(chan struct{})
	await := func(c chan struct{}) error {
		select {
		case <-c:
			return nil
		case <-time.After(2 * time.Minute):
			return errors.New("the other part is not running")
		}
	}
	slow := cosim.FromFunc(nil, []string{"y"}, func(_, h float64, _ []cosim.Polynomial, _ []float64) error {
		if h == 0 {
			return nil
		}
		close(began)
		return await(done)
	})
	fast := cosim.FromFunc([]string{"u"}, nil, func(t, h float64, _ []cosim.Polynomial, _ []float64) error {
		if t+h < 0.95 {
			return nil
		}
		defer close(done)
		return await(began)
	})
	m := start(t, cosim.System{
		Parts:       []cosim.Part{{Name: "slow", Subsystem: slow, Step: 1}, {Name: "fast", Subsystem: fast, Step: 0.1}},
		Connections: []cosim.Connection{{From: "slow.y", To: "fast.u"}},
	}, cosim.Options{Scheme: cosim.Jacobi, Parallel: true})
	require.NoError(t, m.AdvanceTo(background, 1))
}

func TestCancelAndGoOn(t *testing.T) {
	for _, scheme := range schemes {
		ctx, cancel := context.WithCancel(background)
		latest := 0.0
		build := func(at float64) cosim.System {
			system := oscillator(0.01, 0.0015, 2)
			system.Parts = append(system.Parts, cosim.Part{Name: "switch", Step: 1e-4, Subsystem: source(func(t float64) float64 {
				if latest = t; t >= at {
					cancel()
				}
				return 0
			})})
			return system
		}
		whole := start(t, build(math.Inf(1)), cosim.Options{Scheme: scheme})
		require.NoError(t, whole.AdvanceTo(background, 1))

		m := start(t, build(0.5055), cosim.Options{Scheme: scheme})
		require.ErrorIs(t, m.AdvanceTo(ctx, 1), context.Canceled)
		assert.Equal(t, 0.5055, latest)
		assert.InDelta(t, math.Cos(10*m.Time()), value(t, m, "mass.speed"), 0.01)
		require.NoError(t, m.AdvanceTo(background, 1))
		assert.Equal(t, value(t, whole, "mass.speed"), value(t, m, "mass.speed"))
		assert.Equal(t, whole.Residuals(), m.Residuals())
		cancel()
	}
}

func TestSteppingDoesNotAllocate(t *testing.T) {
	for _, options := range []cosim.Options{{}, {Scheme: cosim.FastestFirst}, {Scheme: cosim.Jacobi}, {Scheme: cosim.Jacobi, Parallel: true}} {
		system := oscillator(0.0025, 0.001, 3)
		system.Parts[0].Subsystem, system.Connections[1].Smooth = cosim.FromSimulator(simulate(t, slider, 1e-3)), true
		m := start(t, system, options)
		y, err := m.Output("mass.speed")
		require.NoError(t, err)
		testkit.NoAllocation(t, func() { err, _ = m.AdvanceTo(background, m.Time()+0.02), y.Value() })
		require.NoError(t, err)
		assert.InDelta(t, math.Cos(10*m.Time()), y.Value(), 0.01)
	}
}

func BenchmarkExchange(b *testing.B) {
	for _, scheme := range schemes {
		b.Run(scheme.String(), func(b *testing.B) {
			m := start(b, oscillator(1e-4, 1e-4, 1), cosim.Options{Scheme: scheme})
			require.NoError(b, m.AdvanceTo(background, float64(b.N)*1e-4))
		})
	}
}
