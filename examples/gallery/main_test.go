package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

func TestBenchmarksMeetTheirFigures(t *testing.T) {
	for _, b := range benchmarks {
		t.Run(b.name, func(t *testing.T) {
			values, err := b.run(testkit.Path("testdata"))
			require.NoError(t, err)
			for i, f := range b.figures {
				assert.InDelta(t, f.value, values[i], f.tolerance, f.name)
			}
		})
	}
}
