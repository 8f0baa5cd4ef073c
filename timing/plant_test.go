package timing_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"

	"mbs"
	"mbs/cosim"
	"mbs/internal/testkit"
	"mbs/model/yaml"
	"mbs/timing"
)

// newSlider returns a free mass of 2 kg, pushed with 1 N by default.
func newSlider(t testing.TB) *mbs.Simulator {
	m, err := yaml.Load("testdata/slider.yaml")
	require.NoError(t, err)
	sim, err := mbs.New(m, mbs.Options{Step: 0.01})
	require.NoError(t, err)
	return sim
}

// A force F that begins at t₀ adds F·(t − t₀)²/2m. The trapezoidal rule is exact for that, if the
// steps of 10 ms are split at t₀; a nanosecond's error in t₀ would show as 1e-10 m/s or more.
func TestMechanismAtExactInstants(t *testing.T) {
	w := newWorld(t)
	r, plant := w.Record(), w.NewMechanism(timing.PlantOptions{}, newSlider(t))
	k := w.NewKernel(timing.KernelOptions{
		Inputs:  []func() float64{plant.Output("x"), plant.Output("v")},
		Outputs: []func(float64){plant.Input("push")},
	})
	const on, read = 13_333_337 * time.Nanosecond, 47_000_001 * time.Nanosecond
	var x, v float64
	once(k, 0, timing.TaskOptions{}, func(j *timing.Job) {
		j.Execute(on)
		j.AnalogOut(0, 5)
		j.SleepUntil(read)
		x, v = j.AnalogIn(0), j.AnalogIn(1)
	})
	require.NoError(t, w.Run(50*ms))
	all, pushed := read.Seconds(), (read - on).Seconds()
	assert.InDelta(t, (all*all+4*pushed*pushed)/4, x, 1e-12)
	assert.InDelta(t, (all+4*pushed)/2, v, 1e-11)
	var times []time.Duration
	for _, s := range r.Row("plant", "x").Samples {
		times = append(times, s.Time)
	}
	assert.Equal(t, []time.Duration{0, 10 * ms, on, 20 * ms, 30 * ms, 40 * ms, read, 50 * ms}, times)
}

// tank integrates its input, and bursts above 1.
type tank struct{ time, level float64 }

var errBurst = errors.New("burst")

func (*tank) Signals() (inputs, outputs []string) { return []string{"flow"}, []string{"level", "flow"} }

func (s *tank) Advance(t float64, inputs []cosim.Polynomial, outputs []float64) error {
	s.time, s.level = t, s.level+inputs[0][0]*(t-s.time)
	if outputs[0], outputs[1] = s.level, inputs[0][0]; s.level > 1 {
		return errBurst
	}
	return nil
}

func TestSubsystem(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.Run(time.Second))
	system := &tank{}
	plant := w.NewPlant(timing.PlantOptions{Name: "tank"}, system)
	w.After(1500*us, func() {
		plant.Input("flow")(2)
		assert.Equal(t, 2.0, plant.Output("flow")())
	})
	require.NoError(t, w.Run(time.Second+4250*us))
	assert.InDelta(t, 2*2.75e-3, plant.Output("level")(), 1e-15)
	assert.Equal(t, 4.25e-3, system.time)
	err := w.Run(time.Minute)
	require.ErrorIs(t, err, errBurst)
	assert.ErrorContains(t, err, `at 1.502s: plant "tank"`)
}

// The step responses are inverse Laplace transforms, and any held input is a sum of steps.
func TestTransferFunctionsAreExact(t *testing.T) {
	cases := []struct {
		numerator, denominator []float64
		unit                   time.Duration // the longest time between changes
		step                   func(t float64) float64
	}{
		{[]float64{1000}, []float64{1, 1, 0}, time.Second, func(t float64) float64 { return 1000 * (t + math.Expm1(-t)) }},
		{[]float64{3}, []float64{0, 2}, time.Second, func(float64) float64 { return 1.5 }},
		{[]float64{2, 6}, []float64{2, 2}, time.Minute, func(t float64) float64 { return 3 - 2*math.Exp(-t) }},
		{[]float64{1}, []float64{1, 0, 0, 0}, time.Second, func(t float64) float64 { return t * t * t / 6 }},
		{[]float64{1, 0}, []float64{1, 0, 100}, time.Second, func(t float64) float64 { return math.Sin(10*t) / 10 }},
		{[]float64{1}, []float64{1, -1000}, ms, func(t float64) float64 { return math.Expm1(1000*t) / 1000 }},
		{[]float64{1e20}, []float64{1, 4e5, 6e10, 4e15, 1e20}, 20 * us, func(t float64) float64 {
			x := 1e5 * t
			return 1 - math.Exp(-x)*(1+x+x*x/2+x*x*x/6)
		}},
	}
	testkit.Check(t, func(t *rapid.T) {
		c, w := cases[rapid.IntRange(0, len(cases)-1).Draw(t, "case")], timing.NewWorld(0)
		plant := w.NewTransferFunction(timing.PlantOptions{}, c.numerator, c.denominator)
		var steps []timing.Sample
		held := 0.0
		for range 6 {
			u := rapid.Float64Range(-1, 1).Draw(t, "u")
			plant.Input("u")(u)
			steps, held = append(steps, timing.Sample{Time: w.Now(), Value: u - held}), u
			require.NoError(t, w.Run(w.Now()+time.Duration(rapid.Int64Range(0, int64(c.unit)).Draw(t, "wait"))))
			want, size := 0.0, 1.0
			for _, s := range steps {
				y := s.Value * c.step((w.Now() - s.Time).Seconds())
				want, size = want+y, size+math.Abs(y)
			}
			require.InDelta(t, want, plant.Output("y")(), 1e-12*size) // only rounding
		}
	})
}

// The step response of 1/(s + 1)ⁿ is the gamma distribution. Up to order 50, a float64 holds the coefficients exactly.
func TestTransferFunctionsOfHighOrder(t *testing.T) {
	for _, order := range []int{10, 30, 50} {
		denominator := make([]float64, order+1)
		for k := range denominator {
			denominator[k] = float64(combin.Binomial(order, k))
		}
		w := timing.NewWorld(0)
		plant := w.NewTransferFunction(timing.PlantOptions{}, []float64{1}, denominator)
		plant.Input("u")(1)
		for now := time.Second; now < 100*time.Second; now += 1234 * ms {
			require.NoError(t, w.Run(now))
			require.InDelta(t, mathext.GammaIncReg(float64(order), now.Seconds()), plant.Output("y")(), 1e-6, "order %d at %v", order, now)
		}
	}
}

// The poles are at −2³⁰ and −1.
func TestStiffTransferFunction(t *testing.T) {
	const fast = 1 << 30
	w := timing.NewWorld(0)
	plant := w.NewTransferFunction(timing.PlantOptions{}, []float64{fast}, []float64{1, fast + 1, fast})
	plant.Input("u")(1)
	require.NoError(t, w.Run(3*time.Second))
	assert.InDelta(t, 1-math.Exp(-3)*fast/(fast-1), plant.Output("y")(), 1e-12)
}

// Straight lines between the samples must give the quantity at every time, from its start to the present.
func TestCurvesHaveTheirCorners(t *testing.T) {
	const s = time.Second
	w := newWorld(t)
	r := w.Record()
	u := w.NewTransferFunction(timing.PlantOptions{}, []float64{1}, []float64{1, 1}).Input("u")
	w.At(2*s, func() { u(3) })

	battery := w.NewBattery(timing.BatteryOptions{Energy: 10})
	load := battery.NewLoad()
	w.At(s, func() { battery.Drain(4) })
	w.At(2*s, func() { load(-2) })
	w.At(6*s, func() { load(1) })

	k := w.NewKernel(timing.KernelOptions{Policy: timing.EarliestDeadline})
	once(k, s, timing.TaskOptions{Server: k.NewServer(timing.ServerOptions{Budget: 8 * s, Period: 20 * s})}, work(9*s))
	once(k, 2*s, timing.TaskOptions{Deadline: 3 * s}, work(3*s))

	var text bytes.Buffer
	stream := w.Stream(&text)
	require.NoError(t, w.Run(8*s))
	require.NoError(t, stream.Close())
	for track, want := range map[[2]string][][2]float64{
		{"plant", "u"}:        {{0, 0}, {2, 0}, {2, 3}, {8, 3}},
		{"battery", "energy"}: {{0, 10}, {1, 10}, {1, 6}, {2, 6}, {4, 10}, {6, 10}, {8, 8}},
		{"kernel", "server"}:  {{0, 0}, {1, 0}, {1, 8}, {2, 7}, {5, 7}, {8, 4}},
	} {
		var recorded, streamed [][2]float64
		for _, sample := range r.Row(track[0], track[1]).Samples {
			recorded = append(recorded, [2]float64{sample.Time.Seconds(), sample.Value})
		}
		for _, e := range parseTrace(t, text.Bytes()) {
			if e.Ph == "C" && e.Name == track[1] {
				streamed = append(streamed, [2]float64{e.Ts / 1e6, e.Args.Value})
			}
		}
		assert.Equal(t, want, slices.Compact(recorded), track)
		assert.Equal(t, want, streamed, track)
	}
}
