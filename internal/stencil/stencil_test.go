package stencil

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/sym"
)

// Rows are few and wide, so that some outgrow their lists.
func TestMatrixSumsEachEntryInOnePlace(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		const size = 3 * longestList
		m, want := New(size, rapid.Bool().Draw(t, "symmetric")), [size][size]float64{}
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 2*size-1), 150, 150).Draw(t, "entries") {
			row, col := size-2+n%2, n/2
			m.Add(row, col, sym.Const(1))
			if row >= col || !m.Pattern.Symmetric {
				want[row][col]++
			}
		}
		var got [size][size]float64
		for k, value := range m.Values {
			got[m.Pattern.Rows[k]][m.Pattern.Cols[k]], _ = value.Constant()
		}
		require.Equal(t, want, got)
	})
}
