package mbs_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/coords"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/internal/testkit"
	"mbs/linalg"
	"mbs/model/yaml"
)

// singleOptions are the defaults, and each option on its own.
var singleOptions = []struct {
	name    string
	options mbs.Options
}{
	{"defaults", mbs.Options{}},
	{"mixed", mbs.Options{Coordinates: coords.Mixed{}}},
	{"index1", mbs.Options{Formulation: formulation.Index1{}}},
	{"genalpha", mbs.Options{Integrator: integrator.GeneralizedAlpha{Rho: integrator.DefaultRho}}},
	{"rk4", mbs.Options{Integrator: integrator.RungeKutta4{}}},
	{"dense", mbs.Options{Solver: linalg.Dense{}}},
	{"sparse", mbs.Options{Solver: linalg.Sparse{}}},
	{"portable", mbs.Options{Engine: mbs.Portable}},
}

func load(t testing.TB, path string, options mbs.Options) *mbs.Simulator {
	t.Helper()
	m, err := yaml.Load(path)
	require.NoError(t, err)
	sim, err := mbs.New(m, options)
	require.NoError(t, err)
	return sim
}

// follow returns the simulator's outputs at the times of the case's rows.
func follow(t testing.TB, sim *mbs.Simulator, c testkit.Case) (rows [][]float64) {
	t.Helper()
	for _, want := range c.Rows {
		require.NoError(t, sim.StepTo(want[0]))
		row := make([]float64, len(want))
		row[0] = sim.Time()
		require.NoError(t, sim.Outputs(row[1:]))
		rows = append(rows, row)
	}
	return rows
}

func TestReferenceCases(t *testing.T) {
	for _, c := range testkit.Cases(t) {
		for _, variant := range singleOptions {
			t.Run(c.Name+"/"+variant.name, func(t *testing.T) {
				options := variant.options
				if c.Name == "flyball" && variant.name == "rk4" {
					options.Step = 1e-5 // an explicit rule must resolve the dampers' time constant
				}
				sim := load(t, c.Model, options)
				worst := c.Compare(t, follow(t, sim, c))
				stats, size := sim.Stats(), sim.System().Summary()
				t.Logf("%.3f of the tolerance; %d variables, %d constraints; %.2f iterations a step, %d steps capped",
					worst, size.Variables, size.Constraints, float64(stats.Iterations)/float64(stats.Steps), stats.Capped)
			})
		}
	}
}
