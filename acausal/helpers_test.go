package acausal_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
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
	output, err := r.Output(name)
	require.NoError(r.t, err)
	v, err := output.Read()
	require.NoError(r.t, err)
	require.False(r.t, math.IsNaN(v), name)
	return v
}

func (r run) set(name string, value float64) {
	input, err := r.Input(name)
	require.NoError(r.t, err)
	input.Set(value)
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
