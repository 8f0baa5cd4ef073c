package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/observer"
)

func TestFilterFindsAngleAndGravity(t *testing.T) {
	var truth float64
	x := make([]float64, 3)
	follow("fourbar.yaml", func(angle float64, filter *observer.Filter) {
		truth = angle
		require.NoError(t, filter.Estimates(x, nil))
	})
	assert.InDelta(t, truth, x[0], 0.003)
	assert.InEpsilon(t, 9, x[2], 0.005)
}
