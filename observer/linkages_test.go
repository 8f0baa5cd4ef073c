package observer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
	"mbs/observer"
)

// The linkages, noises and tunings are those of the MBDS toolbox for Sanjurjo and
// others (Nonlinear Dynamics, 2017, and Mechanical Systems and Signal Processing, 2018).
const fourBar = `
parameters: {g: 9.81, off: 0}
gravity: [0, -g]
points: {A: [0, 0], B: [2*cos(pi/3), 2*sin(pi/3)], C: [8.412459327, 4.741277740], D: [10, 0]}
bodies:
  crank1: {mass: 2, rod: [A, B]}
  coupler1: {mass: 8, rod: [B, C]}
  rocker: {mass: 5, rod: [C, D]}
joints:
  drive1: {type: revolute, bodies: [ground, crank1], at: A}
  b: {type: revolute, bodies: [crank1, coupler1], at: B}
  c: {type: revolute, bodies: [coupler1, rocker], at: C}
  d: {type: revolute, bodies: [ground, rocker], at: D}
initial: [drive1.angle = off]
outputs: {angle1: drive1.angle + pi/3}
filter: {coordinates: [drive1.angle], deviation: 5*deg, noise: sqrt(0.09163), drift: sqrt(0.002291/0.005)}
simulation: {step: 0.005}
`

const fiveBar = `
parameters: {g: 9.81, off: 0}
gravity: [0, -g]
points: {A: [0, 0], B: [0.5, 0], C: [0, 2], D: [2.5, 0], E: [3, 0]}
bodies:
  crank1: {mass: 3, rod: [A, B]}
  coupler1: {mass: 1, rod: [B, C]}
  coupler2: {mass: 2, rod: [C, D]}
  crank2: {mass: 3, rod: [D, E]}
joints:
  drive1: {type: revolute, bodies: [ground, crank1], at: A}
  b: {type: revolute, bodies: [crank1, coupler1], at: B}
  c: {type: revolute, bodies: [coupler1, coupler2], at: C}
  d: {type: revolute, bodies: [coupler2, crank2], at: D}
  drive2: {type: revolute, bodies: [ground, crank2], at: E}
initial: [drive1.angle = off, drive2.angle = off]
outputs: {angle1: drive1.angle, angle2: drive2.angle + pi}
filter: {coordinates: [drive1.angle, drive2.angle], deviation: 5*deg, noise: sqrt(0.5498), drift: sqrt(0.11/0.005)}
simulation: {step: 0.005}
`

var types = []string{"discrete", "error", "exact", "force", "unscented"}

func parse(t testing.TB, text string) *model.Model {
	t.Helper()
	m, err := yaml.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return m
}

func newFilter(t testing.TB, m *model.Model) *observer.Filter {
	t.Helper()
	f, err := observer.New(m, mbs.Options{})
	require.NoError(t, err)
	return f
}

// simulate returns the sensors and outputs of a model by name, at count times a period apart, from 0.
func simulate(t testing.TB, m *model.Model, step, period float64, count int, before ...func(*mbs.Simulator)) map[string][]float64 {
	t.Helper()
	m, err := observer.Instrument(m)
	require.NoError(t, err)
	sim, err := mbs.New(m, mbs.Options{Step: step})
	require.NoError(t, err)
	names, series := sim.System().Summary().Outputs, map[string][]float64{}
	row := make([]float64, len(names))
	for k := range count {
		require.NoError(t, sim.StepTo(float64(k)*period))
		for _, act := range before {
			act(sim)
		}
		require.NoError(t, sim.Outputs(row))
		for i, name := range names {
			series[name] = append(series[name], row[i])
		}
	}
	return series
}

// linkage returns a linkage with one sensor for each freedom, on the parts that are named.
func linkage(t testing.TB, text, part string) (m *model.Model, noise float64) {
	m, noise = parse(t, text), 9.839439e-4
	for i := range m.Outputs {
		name := fmt.Sprint(part, i+1)
		if part == "drive" {
			noise = math.Pi / 180
			m.Sensor(name, model.Encoder(name, model.Number(noise)))
		} else {
			m.Sensor(name, model.Gyroscope(name, "", model.Number(noise)))
		}
	}
	return m, noise
}

// The figures are RMS errors of the crank angles in mrad over 2 to 10 s, at 200 and
// at 50 Hz, from an independent implementation, in the order of types. Its worst
// seed lay within 1.2 times its mean with encoders, and 1.9 with gyroscopes; the
// margins are 1.3 and 2.5. Zero stands for no figure.
func TestLinkagesMatchTheReferenceTable(t *testing.T) {
	seeds := 2
	if testkit.Thorough() {
		seeds = 10
	}
	for _, c := range []struct {
		name, text, part string
		want             [5][2]float64
	}{
		{"four-bar", fourBar, "drive", [5][2]float64{{5.1, 9.1}, {5.1, 9.1}, {5.1, 9}, {4.9, 9.1}, {5.1, 9}}},
		{"four-bar", fourBar, "coupler", [5][2]float64{{7.3, 6.2}, {0.65, 1.4}, {0.65, 1.4}, {0.6, 1.3}, {2, 2.1}}},
		{"four-bar", fourBar, "crank", [5][2]float64{{193}, {196}, {2.1, 2.1}, {1.1, 1.4}, {2.8, 2.8}}},
		{"five-bar", fiveBar, "drive", [5][2]float64{{7.1, 13}, {6.9, 13}, {6.9, 12}, {6.9, 12}, {6.9, 12}}},
		{"five-bar", fiveBar, "coupler", [5][2]float64{{}, {0.86, 3.3}, {0.86, 3.4}, {0.63, 1.3}, {2.3, 4}}},
		{"five-bar", fiveBar, "crank", [5][2]float64{{229}, {196}, {11, 11}, {3.7, 1.9}, {15, 15}}},
	} {
		m, noise := linkage(t, c.text, c.part)
		truth, margin := simulate(t, m, 1e-4, 0.005, 2001), 2.5
		if c.part == "drive" {
			margin = 1.3
		}
		require.InDelta(t, map[string]float64{"four-bar": -2.3579488, "five-bar": -1.2730098}[c.name], truth["angle1"][1000], 1e-3)
		require.NoError(t, m.Set("g", 8.81))
		require.NoError(t, m.Set("off", math.Pi/16))
		for i, kind := range types {
			t.Run(c.name+"/"+c.part+"/"+kind, func(t *testing.T) {
				m := m.Clone()
				if m.Filter.Type = kind; kind == "force" {
					m.Filter.Noise = "0"
				}
				f := newFilter(t, m)
				for rate, every := range []int{1, 4} {
					want, mean := c.want[i][rate], 0.0
					if want == 0 {
						continue
					}
					for seed := range seeds {
						mean += crankError(t, f, truth, noise, every, seed) / float64(seeds)
					}
					t.Logf("%d Hz: %.3g mrad, reference %g", 200/every, mean, want)
					assert.LessOrEqual(t, mean, margin*want)
					if want > 100 {
						assert.InEpsilon(t, want, mean, 0.1, "the angle is unobservable, so its first error must stay")
					}
				}
			})
		}
	}
}

func crankError(t *testing.T, f *observer.Filter, truth map[string][]float64, noise float64, every, seed int) float64 {
	f.Reset()
	random, sensors, sum := rand.New(rand.NewPCG(uint64(seed), 1)), f.Sensors(), 0.0
	readings, angles, outputs := make([]float64, len(sensors)), make([]mbs.Output, len(sensors)), []string{"angle1", "angle2"}
	for i := range angles {
		var err error
		angles[i], err = f.Simulator().Output(outputs[i])
		require.NoError(t, err)
	}
	for k := 1; k <= 2000; k++ {
		for i, name := range sensors {
			if readings[i] = math.NaN(); k%every == 0 {
				readings[i] = truth[name][k] + noise*random.NormFloat64()
			}
		}
		if err := f.Update(readings...); err != nil {
			t.Fatal(err)
		}
		for i, angle := range angles {
			if miss := angle.Value() - truth[outputs[i]][k]; k > 400 {
				sum += miss * miss
			}
		}
	}
	return 1000 * math.Sqrt(sum/float64(1600*len(angles)))
}

// BenchmarkUpdate times a plain step of the four-bar, and an update of each filter
// with a gyroscope on the coupler.
func BenchmarkUpdate(b *testing.B) {
	m, noise := linkage(b, fourBar, "coupler")
	readings, random := simulate(b, m, 1e-3, 0.005, 2001)["coupler1"][1:], rand.New(rand.NewPCG(1, 1))
	for k := range readings {
		readings[k] += noise * random.NormFloat64()
	}
	repeat := func(b *testing.B, reset func(), advance func(reading float64) error) {
		for k := 0; b.Loop(); k = (k + 1) % len(readings) {
			if k == 0 {
				reset()
			}
			if err := advance(readings[k]); err != nil {
				b.Fatal(err)
			}
		}
	}
	b.Run("step", func(b *testing.B) {
		sim, err := mbs.New(m, mbs.Options{})
		require.NoError(b, err)
		repeat(b, func() { require.NoError(b, sim.Reset()) }, func(float64) error { return sim.Step() })
	})
	for _, kind := range types {
		b.Run(kind, func(b *testing.B) {
			m.Filter.Type = kind
			f := newFilter(b, m)
			repeat(b, f.Reset, func(reading float64) error { return f.Update(reading) })
		})
	}
}
