package mobility_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/coords"
	"mbs/internal/core"
	"mbs/internal/mobility"
	"mbs/internal/sample"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/model/yaml"
	"mbs/sym"
)

func load(t testing.TB, name string) *model.Model {
	t.Helper()
	m, err := yaml.Load(testkit.Path("testdata", name+".yaml"))
	require.NoError(t, err)
	return m
}

// asDrawn returns a model's equations and a way to evaluate them at rest in the
// drawn pose. It spares large models the cost of a program.
func asDrawn(t testing.TB, m *model.Model) (*coords.Equations, func() func(sym.Expr) float64) {
	t.Helper()
	resolved, err := mechanism.Resolve(m)
	require.NoError(t, err)
	e, err := coords.Natural{}.Derive(resolved)
	require.NoError(t, err)
	values := map[sym.Expr]float64{}
	for _, p := range resolved.Parameters {
		values[p.Symbol] = p.Value
	}
	probe := func() func(sym.Expr) float64 { return sym.Evaluation(func(v sym.Expr) float64 { return values[v] }) }
	nominal := probe()
	for i, q := range e.Position {
		values[q] = nominal(e.Variables[i].Drawn)
	}
	return e, probe
}

func analyze(t testing.TB, m *model.Model) mobility.Report {
	t.Helper()
	e, probe := asDrawn(t, m)
	report, err := mobility.Analyze(e, probe())
	require.NoError(t, err)
	return report
}

func TestCountsOfTheReferenceCases(t *testing.T) {
	for name, want := range map[string][2]int{
		"andrews": {1, 0}, "bicycle": {3, 0}, "bricard": {1, 1}, "double-four-bar": {1, 0}, "driven-slider-crank": {0, 0},
		"flyball": {4, 0}, "heavy-top": {3, 0}, "pendulum": {1, 0}, "rolling-disc": {3, 0}, "sleigh": {2, 0},
		"spatial-slider-crank": {1, 0}, "steering": {0, 0}, "pitfalls/redundant-hinges": {1, 5}, "pitfalls/massless-carriage": {2, 0},
	} {
		for _, coordinates := range []coords.Coordinates{coords.Natural{}, coords.Mixed{}} {
			system := start(t, load(t, name), mbs.Options{Coordinates: coordinates}).System()
			s := system.Summary()
			assert.Equal(t, want, [2]int{s.Freedom, s.Redundant}, name)
			assert.Empty(t, s.Warnings, name)
			assert.True(t, (*core.System)(system).Source().Holds.Empty(), name)
		}
	}
}

func TestRedundanciesAreNamed(t *testing.T) {
	const wheels = `
bodies:
  left: {mass: 1, center: [0, 0, 0], inertia: [1, 1, 1]}
  right: {mass: 1, center: [1, 0, 0], inertia: [1, 1, 1]}
  idler: {mass: 1, center: [2, 0, 0], inertia: [1, 1, 1]}
joints:
  a: {type: revolute, bodies: [ground, left], at: [0, 0, 0], axis: [0, 0, 1]}
  b: {type: revolute, bodies: [ground, right], at: [1, 0, 0], axis: [0, 0, 1]}
  c: {type: revolute, bodies: [ground, idler], at: [2, 0, 0], axis: [0, 0, 1]}
  cap: {type: spherical, bodies: [ground, idler], at: [2, 0, 1]}
constraints:
  gear: a.angle = -1000*b.angle
  drive: c.angle = t
`
	s := summarize(t, parse(t, wheels))
	assert.Equal(t, [2]int{1, 3}, [2]int{s.Freedom, s.Redundant})
	assert.Equal(t, []string{"c", "cap"}, s.Redundancies)

	s = summarize(t, parse(t, wheels+"  belt: 1e-6*der(b.angle) = -1e-9*der(a.angle)"))
	assert.Equal(t, [2]int{1, 4}, [2]int{s.Freedom, s.Redundant})
	assert.Equal(t, []string{"c", "cap", "gear", "belt"}, s.Redundancies)
	assert.Empty(t, s.Warnings)
}

// truss returns a cantilever of square bays, each with one diagonal or two.
func truss(bays, diagonals int) *model.Model {
	m := model.New("truss")
	node := func(i, level int) (string, model.Expr) {
		at := model.Vec(float64(i), float64(level))
		if i == 0 {
			return model.Ground, at
		}
		return fmt.Sprint("node", i, "_", level), at
	}
	for i := 1; i <= bays; i++ {
		for level := range 2 {
			name, at := node(i, level)
			m.Body(name, model.Body{Mass: "1", Center: at})
		}
		for k, bar := range [][3]int{{-1, 0, 0}, {-1, 1, 1}, {0, 0, 1}, {-1, 0, 1}, {-1, 1, 0}}[:3+diagonals] {
			first, from := node(i+bar[0], bar[1])
			second, to := node(i, bar[2])
			m.Joint(fmt.Sprint("bar", i, "_", k), model.Distance(first, second, from, to))
		}
	}
	return m
}

// ladder returns a row of parallelograms drawn in space, with the middle hinge tilted.
func ladder(loops int, tilt float64) *model.Model {
	m, z := model.New("ladder"), model.Vec(0, 0, 1)
	for i := range loops + 1 {
		x, crank, coupler := float64(i), fmt.Sprint("crank", i), fmt.Sprint("coupler", i)
		foot, tip, last, axis := model.Vec(x, 0, 0), model.Vec(x, 1, 0), model.Vec(x-1, 1, 0), z
		if i == loops/2 {
			axis = model.Vec(tilt, 0, 1)
		}
		m.Body(crank, model.Rod("1", foot, tip))
		m.Joint(fmt.Sprint("foot", i), model.Revolute(model.Ground, crank, foot, axis))
		if i > 0 {
			m.Body(coupler, model.Rod("1", last, tip))
			m.Joint(fmt.Sprint("left", i), model.Revolute(fmt.Sprint("crank", i-1), coupler, last, z))
			m.Joint(fmt.Sprint("right", i), model.Revolute(crank, coupler, tip, z))
		}
	}
	return m
}

// Their least singular values fall as 1/n², which is no sign of a fault.
func TestLongMechanisms(t *testing.T) {
	n := 300
	if testkit.Thorough() {
		n = 4000
	}
	for _, c := range []struct {
		m                  *model.Model
		freedom, redundant int
	}{
		{sample.FourBar(n), 1, 0}, {sample.Chain(n), n, 0}, {truss(n, 1), 0, 0}, {truss(n, 2), 0, n}, {truss(n, 0), n, 0}, {ladder(n, 0), 1, 3 * n},
	} {
		report := analyze(t, c.m)
		assert.Equal(t, [2]int{c.freedom, c.redundant}, [2]int{report.Freedom, report.Redundant}, c.m.Name)
		assert.Empty(t, report.Warnings(), c.m.Name)
		assert.False(t, report.Singular(), c.m.Name)
	}
	report := analyze(t, ladder(n, 1e-5))
	require.Len(t, report.Misaligned, 1)
	assert.Equal(t, fmt.Sprint("foot", n/2), report.Misaligned[0].Source.Name)
}

func BenchmarkAnalyze(b *testing.B) {
	for _, c := range []struct {
		name string
		m    *model.Model
	}{
		{"four-bar/2", sample.FourBar(2)}, {"four-bar/1000", sample.FourBar(1000)}, {"four-bar/8000", sample.FourBar(8000)},
		{"ladder/250", ladder(250, 0)}, {"ladder/2000", ladder(2000, 0)}, {"chain/100", sample.Chain(100)},
		{"andrews", load(b, "andrews")}, {"bricard", load(b, "bricard")}, {"steering", load(b, "steering")},
	} {
		b.Run(c.name, func(b *testing.B) {
			e, probe := asDrawn(b, c.m)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := mobility.Analyze(e, probe()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
