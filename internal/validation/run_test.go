package validation

import (
	"flag"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/spatial/r3"

	"mbs"
	"mbs/coords"
	"mbs/formulation"
	"mbs/integrator"
	"mbs/internal/testkit"
	"mbs/linalg"
	"mbs/model"
	"mbs/model/yaml"
)

var seedCount = flag.Int("seeds", 0, "the number of random machines in each test, if not the usual")

// forMachines runs a test on random machines, four times as many if thorough.
func forMachines(t *testing.T, count int, r recipe, test func(t *testing.T, m *machine, seed int)) {
	if *seedCount > 0 {
		count = *seedCount
	} else if testkit.Thorough() {
		count *= 4
	}
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, randomMachine(seed, r), seed) })
	}
}

var methods = []struct {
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

func parse(t *testing.T, text string) *model.Model {
	t.Helper()
	m, err := yaml.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return m
}

// start compiles a model, which must be sound, and shows it if the test fails.
func start(t *testing.T, m *model.Model, options mbs.Options) *mbs.Simulator {
	t.Helper()
	t.Cleanup(func() {
		if text, err := yaml.Format(m); t.Failed() && testing.Verbose() && err == nil {
			t.Logf("\n%s", text)
		}
	})
	sim, err := mbs.New(m, options)
	require.NoError(t, err)
	require.Empty(t, sim.System().Summary().Warnings)
	return sim
}

// reading holds outputs by name.
type reading map[string]float64

func readAt(t *testing.T, sim *mbs.Simulator, time float64) reading {
	t.Helper()
	require.NoError(t, sim.StepTo(time))
	names := sim.System().Summary().Outputs
	values, r := make([]float64, len(names)), reading{}
	require.NoError(t, sim.Outputs(values))
	for i, name := range names {
		r[name] = values[i]
	}
	return r
}

func (r reading) vector(name string) r3.Vec {
	return r3.Vec{X: r[name+"_0"], Y: r[name+"_1"], Z: r[name+"_2"]}
}

func (r reading) set(name string, v r3.Vec) { r[name+"_0"], r[name+"_1"], r[name+"_2"] = v.X, v.Y, v.Z }

// state needs the outputs of a whole drawing.
func (r reading) state(m *machine, time float64) state {
	s := state{machine: m, time: time}
	for i := range m.bodies {
		name := bodyName(i)
		x, y := r.vector(name+"_x"), r.vector(name+"_y")
		s.motions = append(s.motions, motion{r.vector(name + "_center"), r.vector(name + "_velocity"), r.vector(name + "_spin"), [3]r3.Vec{x, y, r3.Cross(x, y)}})
	}
	return s
}

// reading returns the outputs that mechanics decides.
func (s solution) reading(m *machine) reading {
	r := reading{}
	for i, a := range s.bodies {
		if m.bodies[i].mass > 0 {
			r.set(bodyName(i)+"_acceleration", a[0])
		}
		if m.bodies[i].shape == solid {
			r.set(bodyName(i)+"_angular", a[1])
		}
	}
	for i, load := range s.joints {
		r.set(fmt.Sprint("joint", i, "_force"), load[0])
		r.set(fmt.Sprint("joint", i, "_torque"), load[1])
	}
	for i, effort := range s.efforts {
		r[fmt.Sprint("constraint", i, "_effort")] = effort
	}
	return r
}

// requireClose compares every output of want. The tolerance is a share of the
// largest load, or of the largest measure of motion, and at least of 1.
func requireClose(t *testing.T, want, got reading, tolerance float64, context string) {
	t.Helper()
	sizes := map[bool]float64{false: 1, true: 1}
	for name, value := range want {
		sizes[strings.HasPrefix(name, "body")] = max(sizes[strings.HasPrefix(name, "body")], math.Abs(value))
	}
	worst, culprit := 0.0, ""
	for name, value := range want {
		require.Contains(t, got, name)
		if miss := math.Abs(got[name]-value) / sizes[strings.HasPrefix(name, "body")]; !(miss <= worst) && !math.IsNaN(worst) {
			worst, culprit = miss, name
		}
	}
	if !(worst <= tolerance) {
		t.Fatalf("%s: %s is %.12g, want %.12g; off by %.2g, at most %g", context, culprit, got[culprit], want[culprit], worst, tolerance)
	}
}

// horizon returns how long a machine keeps clear of singular poses, up to 0.3 s.
// A step may fail only close to one.
func horizon(t *testing.T, m *machine) float64 {
	t.Helper()
	const longest, interval = 0.3, 0.02
	sim, first := start(t, drawing{whole: true}.model(m), mbs.Options{}), m.drawn().solve()
	for last := 0.0; last < longest-interval/2; last = sim.Time() {
		err := sim.StepTo(last + interval)
		if !readAt(t, sim, sim.Time()).state(m, sim.Time()).regular(first) {
			return max(0, last-interval)
		}
		require.NoError(t, err)
	}
	return longest
}
