package mobility

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
)

func TestEliminationAgreesWithSingularValues(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		sparse := func(rows, columns int) *mat.Dense {
			m := mat.NewDense(rows, columns, nil)
			for range 2 * max(rows, columns) {
				m.Set(random.IntN(rows), random.IntN(columns), float64(random.IntN(9)-4)/3)
			}
			return m
		}
		rows, inner, columns := 1+random.IntN(30), 1+random.IntN(30), 1+random.IntN(30)
		var a mat.Dense
		a.Mul(sparse(rows, inner), sparse(inner, columns))
		entries := make([][]entry, rows)
		for i := range rows {
			for j, value := range a.RawRowView(i) {
				if value != 0 {
					entries[i] = append(entries[i], entry{int32(j), value})
				}
			}
		}
		var svd mat.SVD
		require.True(t, svd.Factorize(&a, mat.SVDNone))
		e := eliminate(entries, columns)
		require.Equal(t, svd.Rank(1e-12), e.rank())

		var left, right mat.VecDense
		left.MulVec(a.T(), mat.NewVecDense(rows, e.selfStress()))
		require.Less(t, left.Norm(2), 1e-10)
		found := 0
		e.nullSpace(func(vector []entry) bool {
			x := mat.NewVecDense(columns, nil)
			for _, element := range vector {
				x.SetVec(int(element.index), element.value)
			}
			right.MulVec(&a, x)
			require.Less(t, right.Norm(2), 1e-10)
			found++
			return true
		})
		require.Equal(t, e.nullity(), found)
	})
}
