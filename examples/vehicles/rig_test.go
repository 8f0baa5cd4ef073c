package vehicles_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/examples/vehicles"
	"mbs/model"
)

const degree = math.Pi / 180

// load returns a vehicle with further outputs, each named by its expression.
func load(t testing.TB, name string, outputs ...string) *model.Model {
	t.Helper()
	m, err := vehicles.Load(name)
	require.NoError(t, err)
	for _, e := range outputs {
		m.Output(e, model.Expr(e))
	}
	return m
}

func set(t testing.TB, m *model.Model, name string, value float64) {
	t.Helper()
	require.NoError(t, m.Set(name, value))
}

// A rig is a simulator whose errors fail a test.
type rig struct {
	*mbs.Simulator
	t testing.TB
}

func start(t testing.TB, m *model.Model, options mbs.Options) rig {
	t.Helper()
	sim, err := mbs.New(m, options)
	require.NoError(t, err)
	return rig{sim, t}
}

func (r rig) must(err error) {
	if err != nil {
		r.t.Helper()
		r.t.Fatal(err)
	}
}

func (r rig) input(name string) mbs.Input {
	in, err := r.Input(name)
	r.must(err)
	return in
}

func (r rig) output(name string) mbs.Output {
	out, err := r.Output(name)
	r.must(err)
	return out
}

func (r rig) read(name string) float64 {
	v, err := r.output(name).Read()
	r.must(err)
	return v
}

// run steps for a time, and calls each of the functions after every step.
func (r rig) run(duration float64, each ...func()) {
	r.t.Helper()
	for range int(math.Round(duration / r.StepSize())) {
		r.must(r.Step())
		for _, f := range each {
			f()
		}
	}
}

// turn moves the steering wheel from rest to rest, along half a cosine.
func (r rig) turn(from, to, duration float64, each ...func()) {
	r.t.Helper()
	steer, begin, half, pace := r.input("steer"), r.Time(), (to-from)/2, math.Pi/duration
	follow := func() {
		sin, cos := math.Sincos(pace * (r.Time() - begin))
		steer.SetMotion(from+half*(1-cos), half*pace*sin, half*pace*pace*cos)
	}
	follow()
	r.run(duration, append([]func(){follow}, each...)...)
	steer.Set(to)
}
