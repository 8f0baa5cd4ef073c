package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
)

func TestSizeInNaturalCoordinates(t *testing.T) {
	for _, loops := range []int{1, 2, 19} {
		system, err := mbs.Compile(fourBar(loops), mbs.Options{})
		require.NoError(t, err)
		assert.Equal(t, 2*loops+2, system.Summary().Variables)
		assert.Equal(t, 2*loops+1, system.Summary().Constraints)
	}
}

// The IFToMM benchmark allows the double four-bar 0.1 J over 10 s.
func TestEnergyMeetsTheBenchmark(t *testing.T) {
	sim, err := mbs.New(fourBar(2), mbs.Options{Step: 0.01})
	require.NoError(t, err)
	joules, err := drift(sim, 10)
	require.NoError(t, err)
	assert.Less(t, joules, 0.1)
	assert.EqualValues(t, 1000, sim.Stats().Steps)
}
