package remote_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/cosim"
	"mbs/cosim/remote"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

var patient = remote.Options{Timeout: 2 * time.Minute}

func listen(t testing.TB, options remote.Options) *remote.Listener {
	listener, err := remote.Listen("0", options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, listener.Close()) })
	return listener
}

func accept(t testing.TB, listener *remote.Listener) *remote.Conn {
	ctx, cancel := context.WithTimeout(t.Context(), patient.Timeout)
	defer cancel()
	conn, err := listener.Accept(ctx)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, conn.Close()) })
	return conn
}

func pair(t testing.TB) (dialled, accepted *remote.Conn) {
	listener := listen(t, patient)
	dialled, err := remote.Dial(t.Context(), listener.Address(), patient)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, dialled.Close()) })
	return dialled, accept(t, listener)
}

func background(f func() error) chan error {
	result := make(chan error, 1)
	go func() { result <- f() }()
	return result
}

// serve returns the master's end of a subsystem, and what Serve will return.
func serve(t testing.TB, master, server *remote.Conn, subsystem cosim.Subsystem) (*remote.Subsystem, chan error) {
	served := background(func() error { return server.Serve(subsystem) })
	s, err := master.Subsystem()
	require.NoError(t, err)
	return s, served
}

func serveFunction(t testing.TB, f model.Function) (function *remote.Function, server *remote.Conn) {
	caller, server := pair(t)
	background(func() error { return server.ServeFunction(f) })
	function, err := caller.Function()
	require.NoError(t, err)
	return function, server
}

func pendulum(t testing.TB) cosim.Subsystem {
	m, err := yaml.Load(testkit.Path("testdata", "motor-pendulum.yaml"))
	require.NoError(t, err)
	sim, err := mbs.New(m, mbs.Options{})
	require.NoError(t, err)
	return cosim.FromSimulator(sim)
}

// pilot moves the pendulum's target with its angle. It has a state, and only sums and products of two.
// The clients' tests have the same one in Python and in Octave.
func pilot() cosim.Subsystem {
	var x float64
	return cosim.FromFunc([]string{"angle"}, []string{"target"}, func(_, h float64, u []cosim.Polynomial, y []float64) error {
		x += float64(h * (1 - u[0][0] - u[0][1] - u[0][2] - u[0][3]))
		y[0] = x
		return nil
	})
}

// fly runs the pendulum and its pilot, and returns the bits of the rows that it got.
func fly(t testing.TB, pendulum, pilot cosim.Subsystem) (rows []uint64, err error) {
	master, err := cosim.New(cosim.System{
		Parts: []cosim.Part{{Name: "arm", Subsystem: pendulum, Step: 0.003}, {Name: "pilot", Subsystem: pilot, Step: 0.01}},
		Connections: []cosim.Connection{
			{From: "pilot.target", To: "arm.target", Order: 2}, {From: "arm.angle", To: "pilot.angle", Order: 3},
		},
	}, cosim.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { require.NoError(t, master.Close()) }()
	recording := cosim.Recording{Signals: []string{"arm.angle", "pilot.target"}, Until: 0.5}
	err = master.Record(t.Context(), recording, func(_ float64, values []float64) error {
		rows = append(rows, math.Float64bits(values[0]), math.Float64bits(values[1]))
		return nil
	})
	return rows, err
}

func mustFly(t testing.TB, pendulum, pilot cosim.Subsystem) []uint64 {
	rows, err := fly(t, pendulum, pilot)
	require.NoError(t, err)
	require.Len(t, rows, 2*51)
	require.NotZero(t, rows[100])
	return rows
}

func TestSameBitsEitherWayRound(t *testing.T) {
	want := mustFly(t, pendulum(t), pilot())
	dialled, accepted := pair(t)
	arm, armServed := serve(t, dialled, accepted, pendulum(t))
	require.Equal(t, 5e-4, arm.StepSize())
	require.Equal(t, []float64{2}, arm.Defaults())
	dialled, accepted = pair(t)
	far, pilotServed := serve(t, accepted, dialled, pilot())
	require.True(t, math.IsNaN(far.Defaults()[0]))

	require.Equal(t, want, mustFly(t, arm, far))
	require.NoError(t, <-armServed)
	require.NoError(t, <-pilotServed)
}

// spring is also in the clients' tests.
var spring = model.Function{Arguments: 2, Evaluate: func(out, in []float64) { out[0] = float64(-4*in[0]) - float64(0.5*in[1]) }}

// slider is a unit mass, pushed by f(x, ẋ), that starts at 1 m/s.
func slider(t testing.TB, f model.Function) *mbs.Simulator {
	m, err := yaml.Parse("slider", []byte(`
format: 1
points: {O: [0, 0]}
bodies: {block: {mass: 1, inertia: 1, center: O}}
joints: {rail: {type: prismatic, bodies: [ground, block], at: O, axis: [1, 0]}}
forces: {push: {type: actuator, joint: rail, effort: "outside(rail.travel, der(rail.travel))"}}
initial: [der(rail.travel) = 1]
outputs: {x: rail.travel}
`))
	require.NoError(t, err)
	m.Function("outside", f)
	sim, err := mbs.New(m, mbs.Options{Step: 0.01})
	require.NoError(t, err)
	return sim
}

func slide(t testing.TB, sim *mbs.Simulator, until float64) float64 {
	x := []float64{0}
	require.NoError(t, sim.StepTo(until))
	require.NoError(t, sim.Outputs(x))
	return x[0]
}

func TestFunction(t *testing.T) {
	function, server := serveFunction(t, spring)
	sim := slider(t, function.Model())
	x, ω := slide(t, sim, 1), math.Sqrt(4-0.25*0.25)
	require.Equal(t, slide(t, slider(t, spring), 1), x)
	require.InDelta(t, math.Exp(-0.25)*math.Sin(ω)/ω, x, 1e-4) // (ωh)²/12 of the phase
	require.NoError(t, function.Err())

	require.NoError(t, server.Close())
	require.Error(t, sim.Step())
	require.Equal(t, 1.0, sim.Time())
	require.ErrorContains(t, function.Err(), "peer 127.0.0.1:")
}

func TestEveryBitCrosses(t *testing.T) {
	in := []float64{math.Copysign(0, -1), math.SmallestNonzeroFloat64, math.Inf(-1), math.Float64frombits(0x7ff8_0000_0000_1234), math.Pi}
	function, _ := serveFunction(t, model.Function{Arguments: 5, Results: 5, Evaluate: func(out, in []float64) { copy(out, in) }})
	out := make([]float64, 5)
	function.Model().Evaluate(out, in)
	for i := range in {
		require.Equal(t, math.Float64bits(in[i]), math.Float64bits(out[i]))
	}
}

func TestCallsDoNotAllocateAtEitherEnd(t *testing.T) {
	master, server := pair(t)
	s, _ := serve(t, master, server, pilot())
	function, _ := serveFunction(t, spring)
	evaluate, inputs, in, out, now := function.Model().Evaluate, []cosim.Polynomial{{1}}, []float64{1, 2}, []float64{0}, 0.0
	testkit.NoAllocation(t, func() {
		now++
		if err := s.Advance(now, inputs, out); err != nil {
			t.Error(err)
		}
		evaluate(out, in)
	})
	require.Equal(t, -5.0, out[0])
}

func TestAddresses(t *testing.T) {
	for _, address := range []string{"", "localhost", "70000", "a:b", "1:2:3"} {
		_, err := remote.Listen(address, patient)
		require.ErrorContains(t, err, "write PORT or HOST:PORT")
	}
	listener, err := remote.Listen(":0", patient)
	require.NoError(t, err)
	defer func() { require.NoError(t, listener.Close()) }()
	require.Regexp(t, `^127\.0\.0\.1:[1-9]`, listener.Address())

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = listener.Accept(ctx)
	require.ErrorIs(t, err, context.Canceled)
	conn, err := remote.Dial(t.Context(), listener.Address()[len("127.0.0.1:"):], patient)
	require.NoError(t, err)
	accept(t, listener)
	require.NoError(t, conn.Close())
}
