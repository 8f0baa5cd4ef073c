package cosim_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/cosim"
)

var (
	background = context.Background()
	schemes    = []cosim.Scheme{cosim.SlowestFirst, cosim.FastestFirst, cosim.Jacobi}
)

// source has the one output y = f(t).
func source(f func(t float64) float64) cosim.Subsystem {
	return cosim.FromODE(cosim.ODE{Outputs: []string{"y"}, Output: func(dst []float64, t float64, _, _ []float64) { dst[0] = f(t) }})
}

// gain has the output y = f(u).
func gain(f func(u float64) float64) cosim.Subsystem {
	return cosim.FromODE(cosim.ODE{
		Inputs: []string{"u"}, Outputs: []string{"y"},
		Output: func(dst []float64, _ float64, _, u []float64) { dst[0] = f(u[0]) },
	})
}

// probe shows each step of its input u.
func probe(see func(t, h float64, u cosim.Polynomial)) cosim.Subsystem {
	return cosim.FromFunc([]string{"u"}, nil, func(t, h float64, u []cosim.Polynomial, _ []float64) error {
		if h > 0 {
			see(t, h, u[0])
		}
		return nil
	})
}

// oscillator is a mass of 1 kg that starts at 1 m/s, and a spring of 100 N/m. It holds ½ J.
func oscillator(massStep, springStep float64, order int) cosim.System {
	integrator := func(in, out string, initial, factor float64) cosim.Subsystem {
		return cosim.FromODE(cosim.ODE{
			Inputs: []string{in}, Outputs: []string{out}, Initial: []float64{initial},
			Rates: func(dst []float64, _ float64, _, u []float64) { dst[0] = factor * u[0] },
		})
	}
	return cosim.System{
		Parts: []cosim.Part{
			{Name: "mass", Subsystem: integrator("force", "speed", 1, 1), Step: massStep},
			{Name: "spring", Subsystem: integrator("speed", "force", 0, -100), Step: springStep},
		},
		Connections: []cosim.Connection{
			{From: "mass.speed", To: "spring.speed", Order: order}, {From: "spring.force", To: "mass.force", Order: order},
		},
		Bonds: []cosim.Bond{{Effort: "spring.force", Flow: "mass.speed"}},
	}
}

func start(t require.TestingT, system cosim.System, options cosim.Options) *cosim.Master {
	m, err := cosim.New(system, options)
	require.NoError(t, err)
	return m
}

func value(t testing.TB, m *cosim.Master, name string) float64 {
	t.Helper()
	y, err := m.Output(name)
	require.NoError(t, err)
	return y.Value()
}

// rows returns a recording, with the time first in each row.
func rows(m *cosim.Master, r cosim.Recording) (all [][]float64, err error) {
	err = m.Record(background, r, func(t float64, values []float64) error {
		all = append(all, append([]float64{t}, values...))
		return nil
	})
	return all, err
}
