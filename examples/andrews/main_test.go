package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

const step = 1e-5

func reference(t *testing.T) testkit.Case {
	for _, c := range testkit.Cases(t) {
		if c.Name == "andrews" {
			return c
		}
	}
	t.Fatal("testdata has no case andrews")
	return testkit.Case{}
}

func TestWholeMotionAndPublishedAngles(t *testing.T) {
	c := reference(t)
	sim, err := load(c.Model, step)
	require.NoError(t, err)
	var rows [][]float64
	for _, want := range c.Rows {
		row := append([]float64{want[0]}, make([]float64, len(c.Columns))...)
		require.NoError(t, sim.StepTo(want[0]))
		require.NoError(t, sim.Outputs(row[1:]))
		rows = append(rows, row)
	}
	c.Compare(t, rows)

	angles, err := finalAngles(sim)
	require.NoError(t, err)
	assert.EqualValues(t, 3000, sim.Stats().Steps)
	for i, p := range published {
		assert.InDelta(t, p.angle, angles[i], c.Tolerance[p.name], p.name)
	}
}
