package rig_test

import (
	"math"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/examples/steering/rig"
	"mbs/examples/vehicles"
	"mbs/internal/lossy"
	"mbs/internal/testkit"
	"mbs/realtime"
	"mbs/realtime/device"
	"mbs/realtime/feedback"
)

const ms = time.Millisecond

var (
	car = sync.OnceValues(func() (*mbs.System, error) {
		m, err := vehicles.Load("car")
		if err != nil {
			return nil, err
		}
		return mbs.Compile(m, mbs.Options{})
	})
	bad = lossy.Faults{Loss: 0.1, Reorder: 0.1, Duplicate: 0.05, Garbage: 0.1}
)

// loop is the whole rig in lock-step. Either end can be dead, or start again.
type loop struct {
	t                   testing.TB
	sim                 *mbs.Simulator
	near, far           *lossy.End
	host                *device.Host
	drive               struct{ *device.Drive }
	chain               *feedback.Chain
	wheel               *rig.Wheel
	hostDead, wheelDead bool
	clock               realtime.ManualClock
	status              feedback.Status
}

func newLoop(t testing.TB, m rig.Manoeuvre, faults lossy.Faults) *loop {
	system, err := car()
	require.NoError(t, err)
	l := &loop{t: t, sim: system.NewSimulator()}
	require.NoError(t, l.sim.SetParameter("speed", m.Speed))
	l.near, l.far = lossy.Pair(faults, 1)
	l.startHost(1)
	l.startDrive(2)
	l.wheel, err = rig.NewWheel(&l.drive, m.Driver, device.Limits{})
	require.NoError(t, err)
	return l
}

func (l *loop) startHost(session uint32) {
	var err error
	l.host, l.hostDead = device.NewHost(l.near, device.LinkOptions{Session: session}), false
	l.chain, err = feedback.New(l.sim, l.host, rig.Feedback())
	require.NoError(l.t, err)
}

func (l *loop) startDrive(session uint32) {
	l.drive.Drive, l.wheelDead = device.NewDrive(l.far, device.LinkOptions{Session: session}), false
}

// cycle also checks that neither end's torque exceeds 8.5 N·m or 1000 N·m/s.
func (l *loop) cycle() {
	l.clock.Advance(ms)
	asked, applied := l.status.Torque, l.wheel.Torque
	if !l.wheelDead {
		l.wheel.Cycle(l.clock.Now())
	}
	if !l.hostDead {
		l.status = l.chain.Cycle(l.clock.Now())
	}
	safe := func(torque, before float64) bool { return math.Abs(torque) <= 8.5 && math.Abs(torque-before) <= 1+1e-9 }
	if l.status.Err != nil || !safe(l.status.Torque, asked) || !safe(l.wheel.Torque, applied) {
		l.t.Fatalf("at %v the motor gives %g N·m after %g, and the status is %+v", l.clock.Now(), l.wheel.Torque, applied, l.status)
	}
}

func (l *loop) runTo(t time.Duration) {
	for l.clock.Now() < t {
		l.cycle()
	}
}

func TestReleasedWheelReturnsToCentre(t *testing.T) {
	for name, faults := range map[string]lossy.Faults{"clean": {}, "faulty": bad} {
		l := newLoop(t, rig.Release(), faults)
		l.runTo(1500 * ms)
		require.InDelta(t, 0.5, l.wheel.Angle, 0.05, name)
		l.runTo(rig.Release().Duration)
		// The bearing's friction can hold 0.02 N·m against some 3 N·m/rad.
		assert.InDelta(t, 0, l.wheel.Angle, 0.01, name)
		assert.InDelta(t, 0, l.wheel.Rate, 0.02, name)
	}
}

// This is the control: it is the car that turns the wheel back, and nothing in the rig.
func TestReleasedWheelStaysWithoutFeedback(t *testing.T) {
	l := newLoop(t, rig.Release(), lossy.Faults{})
	l.runTo(time.Second)
	l.chain.Stop()
	l.runTo(2500 * ms)
	assert.InDelta(t, 0.5, l.wheel.Angle, 0.01)
}

func TestBadNetworkHardlyShows(t *testing.T) {
	clean, faulty := newLoop(t, rig.Slalom(), lossy.Faults{}), newLoop(t, rig.Slalom(), bad)
	for range 3000 {
		clean.cycle()
		faulty.cycle()
		require.InDelta(t, clean.wheel.Torque, faulty.wheel.Torque, 0.085, "1% of the motor's range")
	}
	c := faulty.host.Counters()
	// The bounds are four standard deviations of the counts, or more.
	assert.InDelta(t, 300, c.Lost, 70)
	assert.InDelta(t, 300, c.Corrupt, 70)
	assert.InDelta(t, 270, c.Late, 70)
	assert.InDelta(t, 135, c.Duplicate, 50)
	assert.Zero(t, c.Restarts)
}

// Each end in turn stalls for 8 ms and then catches up. If that shook the model's
// wheel, its standing tyres would lose their twist.
func TestStallsHardlyShow(t *testing.T) {
	steady, stalling := newLoop(t, rig.Parking(), lossy.Faults{}), newLoop(t, rig.Parking(), lossy.Faults{})
	for i := range 1600 {
		steady.cycle()
		stalling.clock.Advance(ms)
		now := stalling.clock.Now()
		for range cyclesDue(i) {
			stalling.wheel.Cycle(now)
		}
		for range cyclesDue(i + 20) {
			stalling.status = stalling.chain.Cycle(now)
		}
	}
	assert.InEpsilon(t, steady.status.ModelTorque, stalling.status.ModelTorque, 0.02)
}

// cyclesDue returns how many cycles a stalling end runs in millisecond i.
func cyclesDue(i int) int {
	switch phase := i % 40; {
	case phase < 5 || phase > 13:
		return 1
	case phase == 13:
		return 9
	}
	return 0
}

// A peer is noticed to be dead after 50 ms, and the ramp takes 200 more.
func TestDeadPeer(t *testing.T) {
	holding := rig.Manoeuvre{Speed: 20, Driver: func(t float64) (float64, bool) { return min(t, 0.5), true }}
	for name, c := range map[string]struct {
		kill, revive func(*loop)
		torque       func(*loop) float64
	}{
		"wheel": {func(l *loop) { l.wheelDead = true }, func(l *loop) { l.startDrive(3) }, func(l *loop) float64 { return l.status.Torque }},
		"host":  {func(l *loop) { l.hostDead = true }, func(l *loop) { l.startHost(3) }, func(l *loop) float64 { return l.wheel.Torque }},
		"cable": {
			func(l *loop) { l.near.Faults.Loss, l.far.Faults.Loss = 1, 1 }, func(l *loop) { l.near.Faults, l.far.Faults = bad, bad },
			func(l *loop) float64 { return math.Abs(l.status.Torque) + math.Abs(l.wheel.Torque) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLoop(t, holding, bad)
			l.runTo(1200 * ms)
			before := l.wheel.Torque
			require.Less(t, before, -1.0, "the car pulls the wheel back")

			c.kill(l)
			l.runTo(1470 * ms) // and 20 ms for the motor's lag
			assert.InDelta(t, 0, c.torque(l), 1e-6)

			l.status.Torque = 0 // a new host begins there
			c.revive(l)
			l.runTo(1520 * ms)
			assert.Less(t, math.Abs(l.wheel.Torque), 0.5*math.Abs(before), "it ramps in")
			l.runTo(2300 * ms)
			assert.Equal(t, feedback.Active, l.status.State)
			assert.InEpsilon(t, before, l.wheel.Torque, 0.1, "the car has slowed a little")
		})
	}
}

// The model's wheel has to cross from one lock to the other while the torque is off.
func TestWheelTurnedFarDuringAnOutage(t *testing.T) {
	l := newLoop(t, rig.Manoeuvre{Driver: func(t float64) (float64, bool) { return min(30*t, 7.6) - min(max(30*(t-0.7), 0), 14), true }}, bad)
	l.runTo(700 * ms)
	require.Equal(t, -8.5, l.status.Torque, "past full lock")
	l.far.Faults.Loss = 1
	l.runTo(1400 * ms)
	l.far.Faults = bad
	l.runTo(1900 * ms)
	assert.Equal(t, feedback.Aligning, l.status.State)
	assert.Zero(t, l.status.Torque)
	l.runTo(2400 * ms)
	assert.Equal(t, feedback.Active, l.status.State)
	assert.InDelta(t, l.wheel.Angle, l.status.Wheel.Angle, 0.01)
}

func TestCycleDoesNotAllocate(t *testing.T) {
	l := newLoop(t, rig.Slalom(), bad)
	testkit.NoAllocation(t, func() { l.runTo(l.clock.Now() + 50*ms) })
}

// BenchmarkCycle shows what the chain's order saves, in a slalom of the full car.
func BenchmarkCycle(b *testing.B) {
	const lap = 5000 // cycles, after which the car starts again
	b.Run("whole rig", func(b *testing.B) {
		var l *loop
		for i := range b.N {
			if i%lap == 0 {
				l = newLoop(b, rig.Slalom(), lossy.Faults{})
			}
			l.cycle()
		}
	})
	for _, name := range []string{"step", "step, read", "set, step, read"} {
		b.Run(name, func(b *testing.B) {
			sim := newLoop(b, rig.Slalom(), lossy.Faults{}).sim
			steer, _ := sim.Input("steer")
			torque, _ := sim.Output("torque")
			for i := range b.N {
				if i%lap == 0 {
					require.NoError(b, sim.Reset())
					steer.SetMotion(0, 0.1, 0)
				}
				if name == "set, step, read" {
					sin, cos := math.Sincos(math.Pi * sim.Time())
					steer.SetMotion(0.5*sin, 0.5*math.Pi*cos, -0.5*math.Pi*math.Pi*sin)
				}
				if err := sim.Step(); err != nil {
					b.Fatal(err)
				}
				if name != "step" {
					torque.Value()
				}
			}
		})
	}
}
