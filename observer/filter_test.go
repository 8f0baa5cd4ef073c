package observer_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"mbs"
	"mbs/analysis"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
	"mbs/observer"
)

const cart = `
bodies: {cart: {mass: 2, center: [0, 0], inertia: 1}}
joints: {rail: {type: prismatic, bodies: [ground, cart], at: [0, 0], axis: [1, 0]}}
sensors:
  ruler: {type: encoder, joint: rail, noise: 0.1}
  log: {value: der(rail.travel), noise: 0.2, bias: {deviation: 0.3}}
filter: {deviation: 0.5, noise: 0}
simulation: {step: 0.05}
`

// A free cart is linear, so smoothing is least squares for its start, speed and the
// bias, and filtering gives the same at the end. The times are uneven, some far
// closer than a step.
func TestLinearModelGivesLeastSquares(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 1))
	log := analysis.Recording{Time: []float64{0, 0.1, 0.1, 0.10001, 0.102, 0.37, 0.5, 1.03}, Series: map[string][]float64{}}
	information, sum := mat.NewSymDense(3, []float64{4, 0, 0, 0, 4, 0, 0, 0, 1 / 0.09}), mat.NewVecDense(3, nil)
	for k, at := range log.Time {
		for i, name := range []string{"ruler", "log"} {
			row, weight, y := mat.NewVecDense(3, [][]float64{{1, at, 0}, {0, 1, 1}}[i]), []float64{100, 25}[i], random.NormFloat64()
			if k%3 == i {
				y = math.NaN()
			} else {
				information.SymRankOne(information, weight, row)
				sum.AddScaledVec(sum, weight*y, row)
			}
			log.Series[name] = append(log.Series[name], y)
		}
	}
	var p mat.Dense
	require.NoError(t, p.Inverse(information))
	for _, kind := range []string{"exact", "error", "discrete", "unscented"} {
		m := parse(t, cart)
		m.Filter.Type = kind
		f := newFilter(t, m)
		track, err := f.Smooth(t.Context(), log)
		require.NoError(t, err, kind)
		require.Equal(t, []string{"rail.travel", "der(rail.travel)", "log.bias"}, track.Names)
		for k, at := range log.Time {
			for i, slopes := range [][]float64{{1, at, 0}, {0, 1, 0}, {0, 0, 1}} {
				row := mat.NewVecDense(3, slopes)
				assert.InDelta(t, mat.Inner(row, &p, sum), track.Values[k][i], 1e-7, kind)
				assert.InEpsilon(t, math.Sqrt(mat.Inner(row, &p, row)), track.Deviations[k][i], 1e-7, kind)
			}
		}
		bias, deviation, err := f.Estimate("log.bias")
		require.NoError(t, err)
		assert.InDelta(t, track.Values[0][2], bias, 1e-9)
		assert.InEpsilon(t, math.Sqrt(p.At(2, 2)), deviation, 1e-7)
	}
}

func TestCovarianceGrowsAsARandomWalk(t *testing.T) {
	m := parse(t, cart)
	m.Filter.Noise, m.Sensors[1].Bias.Drift = "3", "2"
	f := newFilter(t, m)
	require.NoError(t, f.PredictTo(2))
	want := mat.NewSymDense(3, []float64{0.25*5 + 9*8.0/3, 0.5 + 9*2, 0, 0.5 + 9*2, 0.25 + 9*2, 0, 0, 0, 0.09 + 4*2})
	assert.True(t, mat.EqualApprox(want, f.Covariance(), 1e-12), "%v", mat.Formatted(f.Covariance()))
}

func TestCovarianceStaysPositiveWithAnExactSensor(t *testing.T) {
	m := parse(t, cart)
	m.Filter.Deviation, m.Sensors[0].Noise = "1e4", "1e-8"
	f := newFilter(t, m)
	for range 1000 {
		require.NoError(t, f.Update(f.Time()+0.05, 1))
		require.True(t, new(mat.Cholesky).Factorize(f.Covariance()))
	}
}

func TestUpdatesDoNotAllocate(t *testing.T) {
	for _, kind := range types {
		m, _ := linkage(t, fourBar, "drive")
		m.Filter.Type = kind
		m.Unknown("g", model.Unknown{Uncertainty: model.Uncertainty{Deviation: "0.1"}})
		f := newFilter(t, m)
		values := make([]float64, len(f.Names()))
		testkit.NoAllocation(t, func() {
			if f.Update(0) != nil || f.PredictTo(f.Time()+0.008) != nil || f.Correct(0) != nil || f.Estimates(values, nil) != nil {
				t.Error(kind, "failed")
			}
		})
	}
}

func TestFailedUpdateLeavesTheFilterAsItWas(t *testing.T) {
	for _, kind := range types {
		// The rocker cannot turn by 3 rad.
		m := parse(t, fourBar)
		m.Sensor("rocking", model.Encoder("d", "0.01")).Bias.Deviation = "1e-3"
		m.Unknown("g", model.Unknown{Uncertainty: model.Uncertainty{Deviation: "0.1"}})
		m.Filter.Type, m.Filter.Coordinates, m.Filter.Deviation = kind, []string{"d.angle"}, "0.01"
		f, twin := newFilter(t, m), newFilter(t, m)
		for _, g := range []*observer.Filter{f, twin} {
			require.NoError(t, g.Update(0.001))
		}
		assert.ErrorContains(t, f.Update(30), "cannot reach", kind)
		assert.ErrorContains(t, f.Update(math.Inf(1)), `sensor "rocking"`)
		assert.ErrorContains(t, f.Update(1, 2), "2 readings")
		assert.ErrorContains(t, f.PredictTo(math.NaN()), "must lie ahead")
		assert.ErrorContains(t, f.Set("d.angle", 3), "cannot reach")
		var values [2][]float64
		for i, g := range []*observer.Filter{f, twin} {
			values[i] = make([]float64, len(g.Names()))
			require.NoError(t, g.Update(0.002))
			require.NoError(t, g.Estimates(values[i], nil))
		}
		assert.Equal(t, values[1], values[0], kind)
		assert.Equal(t, twin.Covariance(), f.Covariance(), kind)
	}
}

func TestGateAndWrap(t *testing.T) {
	m := parse(t, cart)
	m.Filter.Gate, m.Sensors[0].Wrap = "4", "10"
	f := newFilter(t, m)
	require.NoError(t, f.Set("rail.travel", 30))
	require.NoError(t, f.Correct(9.74, 50))
	size, used := f.Innovation(0)
	assert.InDelta(t, -math.Sqrt(0.26), size, 1e-9)
	assert.True(t, used)
	_, used = f.Innovation(1)
	assert.False(t, used)
	values := make([]float64, 3)
	require.NoError(t, f.Estimates(values, nil))
	assert.InDeltaSlice(t, []float64{29.75, 0, 0}, values, 1e-9)
}

// A turntable at 3 rad/s: a point 2 m out feels 18 m/s² inwards and g upwards.
func TestMountedSensors(t *testing.T) {
	m := parse(t, `
gravity: [0, 0, -9.81]
bodies: {table: {mass: 1, center: [0, 0, 0], inertia: [1, 1, 1]}}
joints: {pivot: {type: revolute, bodies: [ground, table], at: [0, 0, 0], axis: [0, 0, 1]}}
initial: [der(pivot.angle) = 3]
sensors:
  out: {type: accelerometer, body: table, at: [2, 0, 0], axis: [5, 0, 0], noise: 1}
  up: {type: accelerometer, body: table, at: [2, 0, 0], axis: [0, 0, 1], noise: 1, bias: {drift: 1, deviation: 2}}
  tilted: {type: gyroscope, body: table, axis: [0, 3, 4], noise: 1}
  turn: {type: encoder, joint: pivot, noise: 1, wrap: 2*pi}
unknowns: {pivot.angle: {deviation: 1, min: 0, max: 9}}
filter: {type: force, coordinates: [pivot.angle], gate: 5}
`)
	text, err := yaml.Format(m)
	require.NoError(t, err)
	again := parse(t, string(text))
	assert.Equal(t, []string{"pivot.angle", "der(pivot.angle)", "force(pivot.angle)", "up.bias"}, newFilter(t, again).Names())
	series := simulate(t, again, 1e-4, 0.5, 2)
	for name, want := range map[string]float64{"out": -18, "up": 9.81, "tilted": 2.4, "turn": 1.5} {
		assert.InDelta(t, want, series[name][1], 1e-5, name)
	}
}

// A guided cart has no freedom, and its driver's effort weighs it.
func TestModelWithoutFreedom(t *testing.T) {
	for _, kind := range types {
		m := parse(t, cart)
		m.Bodies[0].Mass, m.Sensors, m.Filter.Type = "m", nil, kind
		m.Parameter("m", "2")
		m.Constraint("driver", "rail.travel = t^2")
		m.Sensor("load", model.Sensor{Value: "driver.effort", Noise: "1e-3"})
		m.Unknown("m", model.Unknown{Uncertainty: model.Uncertainty{Deviation: "1"}})
		f := newFilter(t, m)
		assert.ErrorContains(t, f.Update(-6), "bound the unknowns", kind)
		require.NoError(t, f.Update(6), kind)
		mass, _, err := f.Estimate("m")
		require.NoError(t, err)
		assert.InDelta(t, 3, mass, 1e-5, kind)
	}
}

func TestBadSettingsAreExplained(t *testing.T) {
	for _, c := range [][3]string{
		{"type: encoder", "type: encodr", `test.yaml:5: sensor "ruler": unknown type "encodr" (did you mean "encoder"?)`},
		{"joint: rail", "joint: rial", `sensor "ruler": unknown joint "rial"`},
		{"joint: rail", "body: cart", `the key "joint" is missing`},
		{", noise: 0.1", "", `sensor "ruler": give its noise`},
		{"noise: 0.1", "noise: 0", `test.yaml:5: sensor "ruler": noise: it is 0`},
		{"noise: 0.1", "noise: sigma", `test.yaml:5: sensor "ruler": noise: unknown`},
		{"noise: 0.1", "noise: t", "parameters alone"},
		{"der(rail.travel)", "cart.center", `sensor "log": its value is a vector`},
		{"der(rail.travel)", "crat.x", `test.yaml:6: sensor "log": `},
		{"deviation: 0.3", "drift: 0.3", "deviation of its bias"},
		{"noise: 0}", "type: ekf}", `test.yaml:7: filter: unknown type "ekf"`},
		{"noise: 0}", "coordinates: [cart.y]}", "not independent"},
		{"filter:", "unknowns: {mass: {deviation: 1}}\nfilter:", `test.yaml:7: unknown "mass": no parameter`},
		{"filter:", "parameters: {k: 1}\nunknowns: {k: {drift: 1}}\nfilter:", "give its deviation"},
	} {
		_, err := observer.New(parse(t, strings.Replace(cart, c[0], c[1], 1)), mbs.Options{})
		assert.ErrorContains(t, err, c[2])
	}
	_, err := observer.New(parse(t, fourBar), mbs.Options{})
	assert.ErrorContains(t, err, "no sensors")
}
