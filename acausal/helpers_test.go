package acausal_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit/byname"
	"mbs/model"
	"mbs/model/yaml"
)

func parse(t require.TestingT, text string) *model.Model {
	m, err := yaml.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return m
}

// A run is a simulator whose outputs are read by name.
type run struct {
	*mbs.Simulator
	t require.TestingT
}

func start(t require.TestingT, text string) run { return startWith(t, parse(t, text), mbs.Options{}) }

func startWith(t require.TestingT, m *model.Model, options mbs.Options) run {
	sim, err := mbs.New(m, options)
	require.NoError(t, err)
	return run{sim, t}
}

// get fails on NaN.
func (r run) get(name string) float64 {
	return byname.Read(r.t, r.Simulator, name)
}

func (r run) set(name string, value float64) {
	byname.Set(r.t, r.Simulator, name, value)
}

func (r run) to(t float64) run {
	require.NoError(r.t, r.StepTo(t))
	return r
}

// follows compares an output with a function of time, now and at equal intervals until end.
func (r run) follows(name string, end, tolerance float64, want func(t float64) float64) {
	const instants = 20
	first := r.Time()
	for i := range instants + 1 {
		t := first + (end-first)*float64(i)/instants
		require.InDelta(r.t, want(t), r.to(t).get(name), tolerance, "%s at t = %g", name, t)
	}
}

func refusal(t *testing.T, text string) string {
	t.Helper()
	m, err := yaml.Parse("test.yaml", []byte(text))
	if err == nil {
		_, err = mbs.New(m, mbs.Options{})
	}
	require.Error(t, err)
	return err.Error()
}
