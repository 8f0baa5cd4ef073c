package observer_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"mbs"
	"mbs/analysis"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
	"mbs/observer"
)

func load(t testing.TB, path ...string) *model.Model {
	m, err := yaml.Load(testkit.Path(path...))
	require.NoError(t, err)
	return m
}

// noisy returns a log of the series that have a noise.
func noisy(truth map[string][]float64, period float64, noises map[string]float64) analysis.Recording {
	log := analysis.Recording{Series: map[string][]float64{}}
	for name, noise := range noises {
		var seed [32]byte
		copy(seed[:], name)
		random := rand.New(rand.NewChaCha8(seed))
		log.Time, log.Series[name] = nil, slices.Clone(truth[name])
		for k := range truth[name] {
			log.Time = append(log.Time, float64(k)*period)
			log.Series[name][k] += noise * random.NormFloat64()
		}
	}
	return log
}

func column(t testing.TB, track *observer.Track, name string) (values []float64) {
	i := slices.Index(track.Names, name)
	require.GreaterOrEqual(t, i, 0, "%s is not among %v", name, track.Names)
	for _, row := range track.Values {
		values = append(values, row[i])
	}
	return values
}

// lateError returns the RMS error over the second half.
func lateError(got, want []float64) float64 {
	half := len(got) / 2
	return floats.Distance(got[half:], want[half:], 2) / math.Sqrt(float64(len(got)-half))
}

func run(t testing.TB, m *model.Model, log analysis.Recording) *observer.Track {
	track, err := newFilter(t, m).Run(t.Context(), log)
	require.NoError(t, err)
	return track
}

// The filter starts 0.1 rad and 0.3 rad/s off, and has only inertial sensors on the link.
func TestTracksASpatialLoop(t *testing.T) {
	m := load(t, "testdata", "spatial-slider-crank.yaml")
	m.Sensor("gyro", model.Gyroscope("link", "[0, 0, 2]", "0.01"))
	m.Sensor("accelerometer", model.Accelerometer("link", "B", "[0, 1, 0]", "0.05"))
	truth := simulate(t, m, 1e-4, 0.002, 1500)
	log := noisy(truth, 0.002, map[string]float64{"gyro": 0.01, "accelerometer": 0.05})
	m.InitialConditions, m.Simulation.Step = nil, "1e-3"
	m.Initial("bearing.angle = 0.1")
	m.Initial("der(bearing.angle) = 5.7")
	for _, kind := range types {
		m.Filter = model.Filter{Type: kind, Coordinates: []string{"bearing.angle"}, Deviation: "0.2", Noise: "0.3"}
		miss := lateError(column(t, run(t, m, log), "angle"), truth["angle"])
		t.Logf("%s: %.2g rad", kind, miss)
		assert.Less(t, miss, 0.01, "%s must remove nine tenths of its first error", kind)
	}
}

// A sleigh has three positions and two speeds. Fixes of its place come at a tenth of the gyroscope's rate.
func TestTracksANonHolonomicModel(t *testing.T) {
	m := load(t, "testdata", "sleigh.yaml")
	m.Sensor("east", model.Sensor{Value: "sled.K.x", Noise: "0.05"})
	m.Sensor("north", model.Sensor{Value: "sled.K.y", Noise: "0.05"})
	m.Sensor("gyro", model.Gyroscope("sled", "", "0.01"))
	truth := simulate(t, m, 1e-3, 0.01, 500)
	log := noisy(truth, 0.01, map[string]float64{"east": 0.05, "north": 0.05, "gyro": 0.01})
	for k := range log.Time {
		if k%10 != 0 {
			log.Series["east"][k], log.Series["north"][k] = math.NaN(), math.NaN()
		}
	}
	m.Initial("sled.angle = 0.2")
	m.Simulation.Step = "5e-3"
	for _, kind := range types {
		m.Filter = model.Filter{Type: kind, Coordinates: []string{"x", "y", "heading", "speed"}, Deviation: "0.2", Noise: "0.03"}
		track := run(t, m, log)
		assert.Less(t, lateError(column(t, track, "heading"), truth["heading"]), 0.03, kind)
		assert.Less(t, lateError(column(t, track, "x"), truth["x"]), 0.03, kind)
		assert.Equal(t, 50, track.Sensors[0].Used)
	}
}

func TestEstimatesStatesAndAnInput(t *testing.T) {
	m := load(t, "testdata", "motor-pendulum.yaml")
	m.Sensor("encoder", model.Encoder("pivot", "1e-3"))
	m.Sensor("load", model.Sensor{Value: "pivot.fy", Noise: "0.1"})
	truth := simulate(t, m, 5e-4, 0.005, 600)
	log := noisy(truth, 0.005, map[string]float64{"encoder": 1e-3, "load": 0.1})
	require.NoError(t, m.Set("target", 1.7))
	m.States[0].Initial, m.Simulation.Step = "0", "2.5e-3"
	m.Unknown("target", model.Unknown{Uncertainty: model.Uncertainty{Deviation: "0.3"}})
	m.Unknown("current", model.Unknown{Uncertainty: model.Uncertainty{Deviation: "0.5"}})
	for _, kind := range []string{"exact", "unscented"} {
		m.Filter = model.Filter{Type: kind, Deviation: "0.01", Noise: "0.03"}
		track := run(t, m, log)
		assert.InDelta(t, 2, column(t, track, "target")[599], 0.005, kind)
		assert.Less(t, lateError(column(t, track, "current"), truth["current"]), 0.01, kind)
	}
}

// The machine is kicked as the filter's noise says. The sum of the squared innovations
// must then lie within the central 99.8% of a chi-square distribution.
func TestInnovationsAreChiSquare(t *testing.T) {
	const count, h, kick = 2000, 0.005, 0.1
	m, noise := linkage(t, fourBar, "coupler")
	m.Sensor("encoder", model.Encoder("d", "0.01"))
	m.Output("drive", "drive1.angle")
	random := rand.New(rand.NewPCG(3, 1))
	truth := simulate(t, m, h, h, count, func(sim *mbs.Simulator) {
		z, err := sim.Independent("drive")
		require.NoError(t, err)
		speed := make([]float64, 1)
		require.NoError(t, z.Get(nil, speed, nil))
		speed[0] += kick * math.Sqrt(h) * random.NormFloat64()
		require.NoError(t, z.Set(nil, speed, nil))
	})
	log := noisy(truth, h, map[string]float64{"coupler1": noise, "encoder": 0.01})
	chance := func(kind string, kick float64) float64 {
		m.Filter.Type, m.Filter.Noise, m.Filter.Deviation = kind, model.Number(kick), "0.01"
		sum := 0.0
		for _, sensor := range run(t, m, log).Sensors {
			sum += float64(sensor.Used) * sensor.Spread * sensor.Spread
		}
		return distuv.ChiSquared{K: 2 * count}.CDF(sum)
	}
	assert.InDelta(t, 0.5, chance("exact", kick), 0.499)
	assert.InDelta(t, 0.5, chance("unscented", kick), 0.499)
	assert.Greater(t, chance("exact", kick/2), 0.999, "a wrong noise must show")
}

// The filter's gravity is 1 m/s² short. An independent implementation finds the
// missing torque, of 9.44 N m, with an RMS error of 1.43.
func TestEstimatesTheMissingForce(t *testing.T) {
	m, noise := linkage(t, fourBar, "crank")
	m.Output("torque", "-der(potential)/g/der(drive1.angle)")
	m.Initial("der(drive1.angle) = 1e-6")
	truth := simulate(t, m, 1e-3, 0.005, 2001)
	m.Outputs = m.Outputs[:1]
	require.NoError(t, m.Set("g", 8.81))
	m.Filter.Type, m.Filter.Noise = "force", ""
	track := run(t, m, noisy(truth, 0.005, map[string]float64{"crank1": noise}))
	miss := lateError(column(t, track, "force(drive1.angle)"), truth["torque"])
	t.Logf("%.3g N m", miss)
	assert.Less(t, miss, 1.3*1.43)
}

// The cylinders' oil is made compliant, so the arm has three freedoms and sways.
// The filter reads two cylinders' forces and a biased gyroscope on the stick.
func TestExcavatorWeighsItsPayload(t *testing.T) {
	const period, count, bias = 0.01, 601, 0.02
	m := load(t, "examples", "excavator", "excavator.yaml")
	cylinder := m.Subassemblies[0].Include.Clone()
	cylinder.Constraints, cylinder.Outputs = nil, nil
	cylinder.Initial("bore.travel = length")
	cylinder.Define("push", "5e7*(length - bore.travel) - 5e5*der(bore.travel)")
	cylinder.Force("oil", model.Actuator("bore", "push"))
	for i := range m.Subassemblies {
		m.Subassemblies[i].Include = cylinder
	}
	m.Output("lift.length", "lift.length")
	m.Sensor("lifting", model.Sensor{Value: "lift.push", Noise: "5000"})
	m.Sensor("crowding", model.Sensor{Value: "crowd.push", Noise: "5000"})
	m.Sensor("gyro", model.Gyroscope("stick", "[0, 1, 0]", "2e-3")).Bias.Deviation = "0.05"
	truth := simulate(t, m, 1e-3, period, count, func(sim *mbs.Simulator) {
		lift, err := sim.Input("lift.length")
		require.NoError(t, err)
		lift.SetMotion(lift.Value(), 0.1*math.Sin(sim.Time()*math.Pi/6), 0)
		if math.Abs(sim.Time()-3) < period/2 {
			require.NoError(t, sim.SetParameter("payload", 1600))
		}
	})
	log := noisy(truth, period, map[string]float64{"lifting": 5000, "crowding": 5000, "gyro": 2e-3, "lift.length": 0})
	floats.AddConst(bias, log.Series["gyro"])

	require.NoError(t, m.Set("payload", 500))
	m.Outputs = nil
	m.Unknown("payload", model.Unknown{Uncertainty: model.Uncertainty{Deviation: "500", Drift: "100"}, Min: "1"})
	m.Filter = model.Filter{Coordinates: []string{"shoulder.angle", "elbow.angle", "wrist.angle"}, Deviation: "1e-3", Noise: "0.01"}
	track := run(t, m, log)
	payload, worst := column(t, track, "payload"), 0.0
	for k := 100; k < 300; k++ {
		worst = max(worst, math.Abs(payload[k]/1000-1), math.Abs(payload[k+300]/1600-1))
	}
	t.Logf("from a second after each change, the payload is within %.2g%%; bias %.4f", 100*worst, column(t, track, "gyro.bias")[count-1])
	assert.Less(t, worst, 0.05)
	assert.InEpsilon(t, bias, column(t, track, "gyro.bias")[count-1], 0.05)
}

func TestEveryMethodTracks(t *testing.T) {
	m, noise := linkage(t, fourBar, "coupler")
	truth := simulate(t, m, 1e-3, 0.005, 800)
	log := noisy(truth, 0.005, map[string]float64{"coupler1": noise})
	require.NoError(t, m.Set("off", 0.1))
	m.Filter.Type, m.Filter.Coordinates = "force", nil
	for _, method := range []model.Simulation{{Coords: "mixed"}, {Integrator: "genalpha"}, {Integrator: "rk4"}, {Solver: "sparse"}} {
		m.Simulation = method
		f, err := observer.New(m, mbs.Options{Step: 0.005})
		require.NoError(t, err)
		track, err := f.Smooth(t.Context(), log)
		require.NoError(t, err)
		assert.Less(t, lateError(column(t, track, "angle1"), truth["angle1"]), 0.002, "%+v", method)
	}
}

// Dry friction adds a state of the library's own, on a far smaller scale than the user's.
func TestTracksThroughDryFriction(t *testing.T) {
	m, noise := linkage(t, fourBar, "drive")
	m.Joints[0].Friction = "5"
	truth := simulate(t, m, 1e-3, 0.005, 1000)
	log := noisy(truth, 0.005, map[string]float64{"drive1": noise})
	for _, kind := range []string{"exact", "unscented"} {
		m.Filter.Type = kind
		track := run(t, m, log)
		assert.Less(t, track.Deviations[0][2], 1e-9, track.Names[2])
		assert.Less(t, lateError(column(t, track, "angle1"), truth["angle1"]), noise/2, kind)
	}
}
