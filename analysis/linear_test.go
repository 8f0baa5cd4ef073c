package analysis_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"mbs"
	"mbs/analysis"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

const g = 9.81

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func simulate(text string) *mbs.Simulator {
	return must(mbs.New(must(yaml.Parse("test.yaml", []byte(text))), mbs.Options{}))
}

func load(path ...string) *model.Model { return must(yaml.Load(testkit.Path(path...))) }

func read(sim *mbs.Simulator, name string) float64 { return must(must(sim.Output(name)).Read()) }

func requireMatrix(t *testing.T, want [][]float64, got mat.Matrix, tolerance float64) {
	t.Helper()
	rows, _ := got.Dims()
	require.Len(t, want, rows)
	for i, row := range want {
		require.InDeltaSlice(t, row, mat.Row(nil, i, got), tolerance, "row %d", i)
	}
}

// rod hangs from a pin, at the angle start. With I = m L²/3,
// I θ̈ = torque - c θ̇ - ½ m g L sin θ.
const rod = `
parameters: {m: 2, L: 1.5, c: 0.3, start: 0, half: L/2}
inputs: {torque: 0}
gravity: [0, -9.81]
points: {P: [0, -L]}
bodies: {arm: {mass: m, rod: [[0, 0], P]}}
joints: {pivot: {type: revolute, bodies: [ground, arm], at: [0, 0]}}
forces: {motor: {type: actuator, joint: pivot, effort: torque - c*der(pivot.angle)}}
initial: [pivot.angle = start]
outputs: {angle: pivot.angle, x: arm.P.x, alpha: der(der(pivot.angle))}
`

func TestLinearRod(t *testing.T) {
	const m, length, c, angle = 2, 1.5, 0.3, 0.7
	sim := simulate(rod)
	require.NoError(t, sim.SetParameter("start", angle))
	require.NoError(t, must(sim.Independent()).Set(nil, []float64{2}, nil))
	l := must(analysis.Linearize(sim, analysis.LinearOptions{Parameters: []string{"m", "L"}}))
	require.Equal(t, []string{"angle", "der(angle)"}, l.States)

	sin, cos := math.Sincos(angle)
	inertia := m * length * length / 3
	falling, drag := -1.5*g*sin/length, -2*c/inertia
	byState, byParameter := []float64{-1.5 * g * cos / length, -c / inertia}, []float64{-drag / m, -(falling + 2*drag) / length}
	require.InDeltaSlice(t, []float64{2, falling + drag}, l.Rates, 1e-11)
	requireMatrix(t, [][]float64{{0, 1}, byState}, l.A, 1e-11)
	requireMatrix(t, [][]float64{{0}, {1 / inertia}}, l.B, 1e-11)
	requireMatrix(t, [][]float64{{1, 0}, {length * cos, 0}, byState}, l.C, 1e-11)
	requireMatrix(t, [][]float64{{0}, {0}, {1 / inertia}}, l.D, 1e-11)
	requireMatrix(t, [][]float64{{0, 0}, byParameter}, l.E, 1e-11)
	requireMatrix(t, [][]float64{{0, 0}, {0, sin}, byParameter}, l.F, 1e-11)

	for want, options := range map[string]analysis.LinearOptions{
		"follows from other": {Parameters: []string{"half"}}, `did you mean "torque"`: {Inputs: []string{"torqe"}},
		"unknown output": {Outputs: []string{"y"}}, "cannot be a coordinate": {Coordinates: []string{"alpha"}},
	} {
		_, err := analysis.Linearize(sim, options)
		require.ErrorContains(t, err, want)
	}
}

func TestModesAndDiscretization(t *testing.T) {
	l := must(analysis.Linearize(simulate(rod), analysis.LinearOptions{}))
	omega, decay := math.Sqrt(g), 0.1
	modes := must(l.Modes())
	require.Len(t, modes, 1)
	require.InDelta(t, omega/(2*math.Pi), modes[0].Frequency, 1e-12)
	require.InDelta(t, decay/omega, modes[0].Damping, 1e-12)
	require.InDelta(t, 0, cmplx.Abs(modes[0].Shape[0]-1)+cmplx.Abs(modes[0].Shape[1]-modes[0].Eigenvalue), 1e-12)

	const h = 0.4
	damped := math.Sqrt(g - decay*decay)
	s, c := math.Exp(-decay*h)*math.Sin(damped*h)/damped, math.Exp(-decay*h)*math.Cos(damped*h)
	d := must(l.Discretize(h))
	requireMatrix(t, [][]float64{{c + decay*s, s}, {-g * s, c - decay*s}}, d.A, 1e-12)
	requireMatrix(t, [][]float64{{(1 - c - decay*s) / (1.5 * g)}, {s / 1.5}}, d.B, 1e-12)
}

func TestStepTransitionAgreesWithSteps(t *testing.T) {
	sim := must(mbs.New(load("testdata", "motor-pendulum.yaml"), mbs.Options{Step: 1e-3, Tolerance: 1e-13}))
	require.NoError(t, sim.StepTo(0.3))
	d := must(analysis.StepTransition(sim, analysis.LinearOptions{Parameters: []string{"R"}}))
	// A step from a changed coordinate, input or parameter.
	step := func(j int, change float64) []float64 {
		twin, y := sim.Clone(), make([]float64, 6)
		z := must(twin.Independent())
		require.NoError(t, z.Get(y[:1], y[1:2], y[2:4]))
		y[j] += change
		must(twin.Input("target")).Set(2 + y[4])
		require.NoError(t, twin.SetParameter("R", 2+y[5]))
		require.NoError(t, z.Set(y[:1], y[1:2], y[2:4]))
		require.NoError(t, twin.Step())
		require.NoError(t, z.Get(y[:1], y[1:2], y[2:4]))
		return y[:4]
	}
	var all, left mat.Dense
	left.Augment(d.A, d.B)
	all.Augment(&left, d.E)
	for j := range 6 {
		ahead, behind := step(j, 1e-3), step(j, -1e-3)
		for i := range ahead {
			// The two rules differ by (hω)³, with ω up to 10 rad/s.
			require.InDelta(t, (ahead[i]-behind[i])/2e-3, all.At(i, j), 1e-6, "%d by %d", i, j)
		}
	}
}

// The figures are those of Meijaard, Papadopoulos, Ruina and Schwab (2007): weave,
// capsize and castering, at 1 to 10 m/s.
func TestBicycleEigenvalues(t *testing.T) {
	sim := must(mbs.New(load("testdata", "bicycle.yaml"), mbs.Options{}))
	for i, want := range [][3]complex128{
		{3.52696170990070 + 0.80774027519930i, -3.13423125066578, -7.11008014637442},
		{2.68234517512745 + 1.68066296590675i, -3.07158645641514, -8.67387984831735},
		{1.70675605663975 + 2.31582447384325i, -2.63366137253667, -10.35101467245920},
		{0.41325331521125 + 3.07910818603206i, -1.42944427361326, -12.15861426576447},
		{-0.77534188219585 + 4.46486771378823i, -0.32286642900409, -14.07838969279822},
		{-1.52644486584142 + 5.87673060598709i, -0.00406690076970, -16.08537123098026},
		{-2.13875644258362 + 7.19525913329805i, 0.10268170574766, -18.15788466125262},
		{-2.69348683581097 + 8.46037971396931i, 0.14327879765713, -20.27940894394569},
		{-3.21675402252485 + 9.69377351531791i, 0.15790184030917, -22.43788559040858},
		{-3.72016840437287 + 10.90681139476287i, 0.16105338653172, -24.62459635017404},
	} {
		require.NoError(t, sim.SetParameters(map[string]float64{"speed": float64(i + 1), "push": 0}))
		got := must(must(analysis.Linearize(sim, analysis.LinearOptions{Outputs: []string{}})).Eigenvalues())
		require.Len(t, got, 10)
		for _, value := range append(want[:], cmplx.Conj(want[0]), 0, 0, 0, 0, 0, 0) {
			k := slices.IndexFunc(got, func(x complex128) bool { return cmplx.Abs(x-value) <= 1e-9 })
			require.GreaterOrEqual(t, k, 0, "at %d m/s, %v is not among %v", i+1, value, got)
			got = slices.Delete(got, k, k+1)
		}
	}
}

// Quadratic drag has no slope at rest, and the root in the branch not taken has no effect.
func TestSlopesStayFinite(t *testing.T) {
	l := must(analysis.Linearize(simulate(`
bodies: {p: {mass: 2, center: [0, 0]}}
define: {speed: sqrt(der(p.x)^2 + der(p.y)^2)}
forces:
  drag: {type: force, body: p, at: [0, 0], vector: [-der(p.x)*speed, "-der(p.y)*speed + if(p.y > 1, sqrt(p.y - 1), -6*p.y)"]}
outputs: {x: p.x, y: p.y, speed: speed, late: "if(p.x < 1, p.x, log(p.x - 1))"}
`), analysis.LinearOptions{Coordinates: []string{"x", "y"}}))
	requireMatrix(t, [][]float64{{0, 0, 1, 0}, {0, 0, 0, 1}, {0, 0, 0, 0}, {0, -3, 0, 0}}, l.A, 1e-13)
	requireMatrix(t, [][]float64{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 0}, {1, 0, 0, 0}}, l.C, 1e-13)
}

func TestModelsWithoutFreedomOrBodies(t *testing.T) {
	circuit := simulate("inputs: {u: 3}\nbodies: {}\nstates: {v: {rate: (u - v)/0.5}}\noutputs: {v: v}")
	requireMatrix(t, [][]float64{{-2}}, must(analysis.Linearize(circuit, analysis.LinearOptions{})).A, 0)
	require.NoError(t, analysis.Static(circuit))
	require.InDelta(t, 3, read(circuit, "v"), 1e-12)

	driven := must(mbs.New(load("testdata", "driven-slider-crank.yaml"), mbs.Options{}))
	l := must(analysis.Linearize(driven, analysis.LinearOptions{}))
	require.True(t, l.A.IsEmpty())
	require.Empty(t, must(l.Modes()))
	require.True(t, must(l.Discretize(1)).A.IsEmpty())
}

// n equal masses and springs in a row, fixed at one end, have ω = 2 sin((2k - 1)π/(4n + 2)).
func TestModesOfManyMasses(t *testing.T) {
	const n = 30
	m, last := model.New("row"), model.Ground
	for i := range n {
		body, at := fmt.Sprint("b", i), model.Vec(float64(i+1), 0)
		m.Body(body, model.Body{Mass: "1", Center: at})
		m.Joint("guide"+body, model.Prismatic(model.Ground, body, at, "[1, 0]"))
		m.Force("spring"+body, model.Spring(last, body, model.Vec(float64(i), 0), at, "1", "0"))
		last = body
	}
	modes := must(must(analysis.Linearize(must(mbs.New(m, mbs.Options{})), analysis.LinearOptions{})).Modes())
	require.Len(t, modes, n)
	for k, mode := range modes {
		require.InDelta(t, 2*math.Sin(float64(2*k+1)*math.Pi/(4*n+2)), imag(mode.Eigenvalue), 1e-9)
	}
}
