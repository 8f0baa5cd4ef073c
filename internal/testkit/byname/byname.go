// Package byname reads and sets a simulator's signals in tests. It stands apart from
// testkit, which the packages below mbs import.
package byname

import (
	"math"

	"github.com/stretchr/testify/require"

	"mbs"
)

// Read returns an output, and fails the test on an error or NaN.
func Read(t require.TestingT, sim *mbs.Simulator, name string) float64 {
	output, err := sim.Output(name)
	require.NoError(t, err)
	value, err := output.Read()
	require.NoError(t, err)
	require.False(t, math.IsNaN(value), name)
	return value
}

// Set sets an input, and fails the test if there is none of that name.
func Set(t require.TestingT, sim *mbs.Simulator, name string, value float64) {
	input, err := sim.Input(name)
	require.NoError(t, err)
	input.Set(value)
}
