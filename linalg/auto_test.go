package linalg

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/program"
	"mbs/sym"
)

func TestAutoFollowsItsRule(t *testing.T) {
	var small Solver = Dense{}
	if len(vectorKinds()) > 0 {
		small = Sparse{Threads: 3}
	}
	for _, c := range []struct {
		blocks, width int
		want          Solver
	}{
		{0, 0, Unrolled{}}, {3, 2, Unrolled{}}, {100, 6, Unrolled{}}, {1, 24, Unrolled{}},
		{1000, 6, Sparse{Threads: 3}}, {4, 30, Sparse{Threads: 3}},
		{1, 120, small}, {1, 601, Dense{}},
	} {
		for _, symmetric := range []bool{true, false} {
			p := newProblem(seeded(1), c.blocks*c.width, symmetric, false, chain(c.blocks, c.width))
			s, err := Bind(program.NewBuilder(new(sym.Graph)), Auto{Threads: 3}, "tangent", p.Pattern)
			require.NoError(t, err)
			assert.Equal(t, c.want, s.Solver(), "%d blocks of %d", c.blocks, c.width)
		}
	}
}

func TestUnrolledRefusesHugeMatrix(t *testing.T) {
	p := newProblem(seeded(1), 200, true, false, chain(1, 200))
	_, err := Bind(program.NewBuilder(new(sym.Graph)), Unrolled{}, "tangent", p.Pattern)
	assert.ErrorIs(t, err, ErrTooLarge)
	assert.ErrorContains(t, err, "use the sparse solver")
}
