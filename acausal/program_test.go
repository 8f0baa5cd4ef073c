package acausal_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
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

func drive(t *testing.T) *model.Model { return load(t, "acausal", "testdata", "drive.yaml") }

func (r run) outputs() []float64 {
	all := make([]float64, len(r.System().Summary().Outputs))
	require.NoError(r.t, r.Outputs(all))
	return all
}

func TestStepsDoNotAllocate(t *testing.T) {
	r := startWith(t, drive(t), mbs.Options{})
	all := r.outputs()
	testkit.NoAllocation(t, func() {
		if r.Step() != nil || r.Outputs(all) != nil {
			t.Fail()
		}
	})
}

func TestSavedStateGoesOnBetweenSamples(t *testing.T) {
	first := startWith(t, drive(t), mbs.Options{}).to(0.104)
	saved, err := first.MarshalBinary()
	require.NoError(t, err)
	second := startWith(t, drive(t), mbs.Options{})
	require.NoError(t, second.UnmarshalBinary(saved))
	assert.Equal(t, first.to(0.5).outputs(), second.to(0.5).outputs())

	require.NoError(t, second.Reset())
	assert.Equal(t, startWith(t, drive(t), mbs.Options{}).to(0.1).outputs(), second.to(0.1).outputs())
}

func TestLanesOfABatchMatchSimulators(t *testing.T) {
	resistances := []float64{0.1, 0.5, 1, 3, 9}
	r := startWith(t, drive(t), mbs.Options{})
	batch, err := r.System().NewBatch(len(resistances), mbs.BatchOptions{})
	require.NoError(t, err)
	resistance, err := batch.Parameter("lead.R")
	require.NoError(t, err)
	require.NoError(t, resistance.SetAll(resistances))
	require.NoError(t, batch.Reset())
	require.NoError(t, batch.Step(300))
	for lane, value := range resistances {
		require.NoError(t, r.SetParameter("lead.R", value))
		require.NoError(t, r.Reset())
		want := r.to(0.3).outputs()
		require.NoError(t, batch.CopyTo(lane, r.Simulator))
		assert.InEpsilonSlice(t, want, r.outputs(), 1e-9)
	}
}

// From the arm's angle alone, the filter finds the motor's resistance.
func TestFilterEstimatesAComponentsParameter(t *testing.T) {
	const noise, resistance = 1e-3, 2.6
	truth := startWith(t, drive(t), mbs.Options{})
	require.NoError(t, truth.SetParameter("motor.R", resistance))
	require.NoError(t, truth.Reset())

	m := drive(t)
	m.Sensor("encoder", model.Encoder("pivot", "1e-3"))
	m.Unknown("motor.R", model.Unknown{Uncertainty: model.Uncertainty{Deviation: "1"}})
	m.Filter.Noise = "0.01"
	filter, err := observer.New(m, mbs.Options{})
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		require.NoError(t, truth.Step())
		require.NoError(t, filter.Update(truth.get("angle")+noise*random.NormFloat64()))
	}
	got, _, err := filter.Estimate("motor.R")
	require.NoError(t, err)
	assert.InEpsilon(t, resistance, got, 0.02)
}
