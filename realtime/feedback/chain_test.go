package feedback_test

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit"
	"mbs/model/yaml"
	"mbs/realtime"
	"mbs/realtime/device"
	"mbs/realtime/feedback"
)

const (
	ms     = time.Millisecond
	counts = 1 << 24
)

// column is a wheel on a spring and a damper: the driver applies J θ̈ + c θ̇ + k θ.
// A negative poison makes its force NaN, and a negative venom its output.
const column = `
format: 1
inputs: {steer: 0, poison: 0, venom: 0}
bodies:
  wheel: {mass: 1, center: [0, 0], inertia: 0.04}
joints:
  hub: {type: revolute, bodies: [ground, wheel], at: [0, 0], stiffness: 5, damping: 0.3}
forces:
  fault: {type: actuator, joint: hub, effort: sqrt(poison)}
constraints:
  guide: hub.angle = steer
outputs:
  torque: guide.effort + sqrt(venom)
simulation: {integrator: genalpha}
`

// hand is a device that is moved along a given path.
type hand struct {
	angle                 func(t float64) float64
	silent, fault, frozen bool
	sample                device.Sample
	command               device.Command
	// spoil, if not nil, changes each sample.
	spoil func(*device.Sample)
}

func (h *hand) Read(now time.Duration) (device.Sample, bool) {
	if !h.frozen {
		h.sample = device.Sample{Time: now, Count: uint32(int64(math.Round(h.angle(now.Seconds()) / (2 * math.Pi) * counts))), Fault: h.fault}
	}
	if h.spoil != nil {
		h.spoil(&h.sample)
	}
	return h.sample, !h.silent
}

func (h *hand) Write(_ time.Duration, c device.Command) { h.command = c }

func holding(angle float64) *hand { return &hand{angle: func(float64) float64 { return angle }} }

type bench struct {
	*feedback.Chain
	sim *mbs.Simulator
	now time.Duration
}

func newSimulator(t testing.TB, text string) *mbs.Simulator {
	m, err := yaml.Parse("column.yaml", []byte(text))
	require.NoError(t, err)
	sim, err := mbs.New(m, mbs.Options{})
	require.NoError(t, err)
	return sim
}

func newBench(t testing.TB, text string, dev device.Device, options feedback.Options) *bench {
	sim := newSimulator(t, text)
	options.Encoder.CountsPerTurn = counts
	chain, err := feedback.New(sim, dev, options)
	require.NoError(t, err)
	return &bench{Chain: chain, sim: sim}
}

func (b *bench) run(cycles int) (last feedback.Status) {
	for range cycles {
		b.now += ms
		last = b.Cycle(b.now)
	}
	return last
}

func (b *bench) set(t *testing.T, name string, value float64) {
	input, err := b.sim.Input(name)
	require.NoError(t, err)
	input.Set(value)
}

// The torque is for the end of the step. The filter's acceleration lags by 2/ω = 8 ms,
// which leaves J·θ⃛·8 ms = 0.04 N·m.
func TestTorqueIsThatOfTheMechanism(t *testing.T) {
	const w = 5
	dev := &hand{angle: func(t float64) float64 { return math.Sin(w * t) }}
	b := newBench(t, column, dev, feedback.Options{Scale: 0.5})
	b.run(300)
	for range 1500 {
		s := b.run(1)
		sin, cos := math.Sincos(w * (b.now + ms).Seconds())
		require.InDelta(t, (5-0.04*w*w)*sin+0.3*w*cos, s.ModelTorque, 0.045)
		require.Equal(t, device.Command{Torque: -0.5 * s.ModelTorque, Enable: true}, dev.command)
	}
}

// The chain lets the step close the constraints. A simulator that closes them first must agree,
// also where the wheel shakes a free body and samples go missing.
func TestShortCutAgreesWithClosingFirst(t *testing.T) {
	const pendulum = `
format: 1
gravity: [0, -9.81]
inputs: {steer: 0}
bodies:
  crank: {mass: 1, rod: [[0, 0], [0, -0.2]]}
  bob: {mass: 2, rod: [[0, -0.2], [0, -0.7]]}
joints:
  hub: {type: revolute, bodies: [ground, crank], at: [0, 0]}
  pin: {type: revolute, bodies: [crank, bob], at: [0, -0.2], damping: 0.2}
constraints:
  guide: hub.angle = steer
outputs:
  torque: guide.effort
`
	for _, method := range []string{"integrator: genalpha", "integrator: trapezoidal", "formulation: index1", "integrator: rk4", "coords: mixed"} {
		text := pendulum + "simulation: {" + method + "}\n"
		dev := &hand{angle: func(t float64) float64 { return 0.5 * (1 - math.Cos(4*t)) }}
		b, plain := newBench(t, text, dev, feedback.Options{}), newSimulator(t, text)
		guided, _ := b.sim.Input("steer")
		steer, _ := plain.Input("steer")
		torque, _ := plain.Output("torque")
		for i := range 2000 {
			dev.silent = i%10 > 6
			s := b.run(1)
			start := guided.Value() - 1e-3*(s.Wheel.Rate+0.5e-3*s.Wheel.Acceleration)
			steer.SetMotion(start, s.Wheel.Rate, s.Wheel.Acceleration)
			require.NoError(t, plain.Step())
			require.InDelta(t, torque.Value(), s.ModelTorque, 2e-3, method) // of about 5 N·m; a count of a real encoder is worth more
		}
	}
}

func TestPresetsSaturate(t *testing.T) {
	for limit, want := range map[float64]float64{0: 8.5, device.PeakTorque: 15} {
		s := newBench(t, column, holding(-7), feedback.Options{Limits: device.Limits{Torque: limit}}).run(1200)
		assert.InDelta(t, -35, s.ModelTorque, 1e-5)
		assert.Equal(t, want, s.Torque)
	}
}

func TestFaultsRampTheTorqueOutAndIn(t *testing.T) {
	input := func(name string) func(*testing.T, *bench, *hand, bool) {
		return func(t *testing.T, b *bench, _ *hand, on bool) { b.set(t, name, map[bool]float64{true: -1}[on]) }
	}
	for name, c := range map[string]struct {
		state feedback.State
		delay int // cycles until it is noticed
		cause func(t *testing.T, b *bench, h *hand, on bool)
	}{
		"silence":      {feedback.NoLink, 50, func(_ *testing.T, _ *bench, h *hand, on bool) { h.silent = on }},
		"frozen image": {feedback.NoLink, 50, func(_ *testing.T, _ *bench, h *hand, on bool) { h.frozen = on }},
		"device fault": {feedback.DeviceFault, 0, func(_ *testing.T, _ *bench, h *hand, on bool) { h.fault = on }},
		"failed step":  {feedback.ModelFault, 0, input("poison")},
		"NaN torque":   {feedback.ModelFault, 0, input("venom")},
	} {
		t.Run(name, func(t *testing.T) {
			dev := holding(1)
			b := newBench(t, column, dev, feedback.Options{})
			require.InDelta(t, -5, b.run(800).Torque, 1e-5)

			c.cause(t, b, dev, true)
			require.Equal(t, c.state, b.run(c.delay+1).State)
			for i := 2; i <= 200; i++ {
				s := b.run(1)
				require.Equal(t, c.state, s.State)
				require.Equal(t, c.state == feedback.ModelFault, s.Err != nil)
				require.InDelta(t, -5*(1-float64(i)/200), s.Torque, 1e-5)
			}
			require.Zero(t, dev.command)

			start := b.now.Seconds()
			dev.angle = func(t float64) float64 { return max(1-20*(t-start), -1) } // the wheel is turned meanwhile
			require.Zero(t, b.run(300).Torque)
			c.cause(t, b, dev, false)
			var last float64
			for range 900 {
				s := b.run(1)
				require.GreaterOrEqual(t, s.Torque, last-1e-5)
				require.LessOrEqual(t, s.Torque, last+5.0/200+5*0.1*0.02, "the ramp, and the closing of the last gap")
				last = s.Torque
			}
			assert.InDelta(t, 5, last, 1e-5)
		})
	}
}

// Sample.Time stands still when the bus does, and the fault must not wait for the time-out.
func TestFaultInAFrozenImage(t *testing.T) {
	dev := holding(1)
	b := newBench(t, column, dev, feedback.Options{})
	b.run(800)
	dev.frozen, dev.sample.Fault = true, true
	assert.Equal(t, feedback.DeviceFault, b.run(1).State)
	assert.InDelta(t, -2.5, b.run(99).Torque, 1e-5)
}

// The wheel is held at 1 rad throughout, which takes 5 N·m.
func TestJumpOfTheCountIsNoMotion(t *testing.T) {
	for name, c := range map[string]struct {
		jump   uint32
		cycles int
	}{"small glitch": {counts / 40, 1}, "large glitch": {1 << 30, 1}, "a turn, for long": {counts, 1000}} {
		t.Run(name, func(t *testing.T) {
			dev := holding(1)
			b := newBench(t, column, dev, feedback.Options{})
			b.run(800)
			dev.spoil = func(s *device.Sample) { s.Count += c.jump }
			for i := range c.cycles + 300 {
				if i == c.cycles {
					dev.spoil = nil
				}
				s := b.run(1)
				require.InDelta(t, 5, s.ModelTorque, 1e-4)
				if i < c.cycles+50 {
					require.Equal(t, feedback.DeviceFault, s.State)
					require.ErrorContains(t, s.Err, "the count jumped")
					require.InDelta(t, -5*max(1-float64(i+1)/200, 0), s.Torque, 1e-4)
				}
			}
			assert.InDelta(t, -5, b.run(1).Torque, 1e-4)
		})
	}
}

func TestHomingGivesANewCentre(t *testing.T) {
	dev := holding(1)
	b := newBench(t, column, dev, feedback.Options{})
	b.run(800)
	dev.angle = holding(-1).angle
	require.Equal(t, feedback.DeviceFault, b.run(500).State)
	dev.fault = true
	b.run(1)
	dev.fault = false
	assert.InDelta(t, 5, b.run(900).Torque, 1e-4)
}

func TestWrongTimeStampsKeepTheTorqueOff(t *testing.T) {
	for name, spoil := range map[string]func(*device.Sample){
		"in µs":    func(s *device.Sample) { s.Time /= 1000 },
		"in ps":    func(s *device.Sample) { s.Time *= 1000 },
		"backward": func(s *device.Sample) { s.Time = -s.Time },
	} {
		b := newBench(t, column, &hand{angle: math.Sin, spoil: spoil}, feedback.Options{})
		b.run(10)
		for range 500 {
			s := b.run(1)
			require.ErrorContains(t, s.Err, "Sample.Time is in ns", name)
			require.Zero(t, s.Torque, name)
			require.InDelta(t, 0, s.Wheel.Angle, 0.01, name)
		}
	}
}

// Hands reach some 30 rad/s. A wheel that runs away, as when its motor is wired backwards, gets beyond 100.
func TestOnlyARunawayWheelIsTooFast(t *testing.T) {
	b := newBench(t, column, &hand{angle: func(t float64) float64 { return 50 * t * t }}, feedback.Options{})
	for range 990 {
		require.Equal(t, feedback.Active, b.run(1).State)
	}
	assert.Equal(t, feedback.DeviceFault, b.run(20).State)
	assert.Zero(t, b.run(200).Torque)
}

func TestClockOfTheDriveMayWrap(t *testing.T) {
	b := newBench(t, column, &hand{angle: math.Sin, spoil: func(s *device.Sample) { s.Time %= 100 * ms }}, feedback.Options{})
	for range 500 {
		require.Equal(t, feedback.Active, b.run(1).State)
	}
}

// The drive's watchdog holds the torque for 50 ms, and takes it away in 200 more.
func TestTorqueRampsInAfterAStallOfTheHost(t *testing.T) {
	for stall, want := range map[time.Duration]float64{50 * ms: -5, 150 * ms: -2.5, 2000 * ms: 0} {
		b := newBench(t, column, holding(1), feedback.Options{})
		b.run(800)
		b.now += stall - ms
		assert.InDelta(t, want, b.run(1).Torque, 1e-4, stall)
		assert.InDelta(t, max(want-2.5, -5), b.run(100).Torque, 1e-4, stall)
	}
}

func TestRunReportsAnErrorDuringTheRamp(t *testing.T) {
	broken := errors.New("broken")
	options := realtime.Options{Cycles: 300, Clock: &realtime.ManualClock{}}
	_, err := newBench(t, column, holding(0), feedback.Options{}).Run(t.Context(), options, func(_ realtime.Cycle, s feedback.Status) error {
		if s.State == feedback.Stopped {
			return broken
		}
		return nil
	})
	assert.ErrorIs(t, err, broken)
}

func TestPanicTurnsTheMotorOff(t *testing.T) {
	dev := holding(1)
	b := newBench(t, column, dev, feedback.Options{})
	assert.PanicsWithValue(t, "at full torque", func() {
		_, _ = b.Run(t.Context(), realtime.Options{Cycles: 800, Clock: &realtime.ManualClock{}}, func(_ realtime.Cycle, s feedback.Status) error {
			if s.Torque < -4.9 {
				panic("at full torque")
			}
			return nil
		})
	})
	assert.Zero(t, dev.command)
}

func TestRunEndsWithARamp(t *testing.T) {
	broken := errors.New("broken")
	var (
		clock  realtime.ManualClock
		b      *bench
		cancel context.CancelFunc
	)
	for name, c := range map[string]struct {
		options realtime.Options
		act     func() error
		want    error
	}{
		"cycles":  {realtime.Options{Cycles: 800}, func() error { return nil }, nil},
		"context": {realtime.Options{}, func() error { cancel(); return nil }, context.Canceled},
		"stop":    {realtime.Options{}, func() error { b.Stop(); return nil }, nil},
		"done":    {realtime.Options{}, func() error { return realtime.ErrDone }, nil},
		"error":   {realtime.Options{}, func() error { return broken }, broken},
		"overrun": {realtime.Options{Overrun: realtime.Halt}, func() error { clock.Advance(1500 * time.Microsecond); return nil }, realtime.ErrOverrun},
	} {
		t.Run(name, func(t *testing.T) {
			dev := holding(1)
			var ctx context.Context
			ctx, cancel = context.WithCancel(t.Context())
			defer cancel()
			b, c.options.Clock = newBench(t, column, dev, feedback.Options{}), &clock
			report, err := b.Run(ctx, c.options, func(cycle realtime.Cycle, s feedback.Status) error {
				if cycle.Index == 799 {
					return c.act()
				}
				if cycle.Index > 799 {
					require.InDelta(t, -5*float64(999-cycle.Index)/200, s.Torque, 1e-5)
				}
				return nil
			})
			assert.ErrorIs(t, err, c.want)
			assert.EqualValues(t, 1000, report.Cycles+report.Skipped)
			assert.Zero(t, dev.command)
			assert.Equal(t, feedback.Stopped, b.Cycle(clock.Now()+ms).State)
		})
	}
}

func TestCycleDoesNotAllocate(t *testing.T) {
	dev := &hand{angle: math.Sin}
	b := newBench(t, column, dev, feedback.Options{})
	testkit.NoAllocation(t, func() {
		for _, dev.silent = range [...]bool{false, true} {
			b.run(100)
		}
	})
}

func TestWrongOptions(t *testing.T) {
	sim, encoder := newSimulator(t, column), feedback.Encoder{CountsPerTurn: 100}
	for want, options := range map[string]feedback.Options{
		"Encoder.CountsPerTurn": {},
		"33 bits":               {Encoder: feedback.Encoder{CountsPerTurn: 100, Bits: 33}},
		`"stear"`:               {Encoder: encoder, Input: "stear"},
		`"force"`:               {Encoder: encoder, Output: "force"},
		"scale is -1":           {Encoder: encoder, Scale: -1},
		"at most 500":           {Encoder: encoder, Bandwidth: 600},
		"fade is 200ns":         {Encoder: encoder, Limits: device.Limits{Fade: 200}},
		"less than two steps":   {Encoder: encoder, Limits: device.Limits{Timeout: ms}},
		"torque is NaN":         {Encoder: encoder, Limits: device.Limits{Torque: math.NaN()}},
	} {
		_, err := feedback.New(sim, holding(0), options)
		assert.ErrorContains(t, err, want)
	}
	_, err := newBench(t, column, holding(0), feedback.Options{}).Run(t.Context(), realtime.Options{Period: 2 * ms}, nil)
	assert.ErrorContains(t, err, "the step is 0.001 s")
}
