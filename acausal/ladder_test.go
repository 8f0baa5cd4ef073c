package acausal_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/model"
)

func ladder(t testing.TB, stages int) *model.Model {
	m := load(t, "examples", "plants", "ladder.yaml")
	m.Parameters[0].Value = model.Expr(fmt.Sprint(stages))
	return m
}

// Mode k of n stages has the shape sin(i θ) and the rate 4 sin²(θ/2)/(R C), where θ = (2k - 1) π/(2n + 1).
func TestLadderOfAThousandStagesMeetsItsModes(t *testing.T) {
	const n = 1000
	rc := 1e3 / n * 1e-4 / n
	startWith(t, ladder(t, n), mbs.Options{}).follows("end", 0.1, 2e-6, func(t float64) float64 {
		v := 1.0
		for k := 1.0; k <= n; k++ {
			theta := (2*k - 1) * math.Pi / (2*n + 1)
			rate := 4 * math.Pow(math.Sin(theta/2), 2) / rc
			v -= 2 / (2*n + 1.0) / math.Tan(theta/2) * math.Sin(n*theta) * math.Exp(-rate*t)
		}
		return v
	})
}

func BenchmarkLadderSetUp(b *testing.B) {
	for _, stages := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(stages), func(b *testing.B) {
			for b.Loop() {
				sim, err := mbs.New(ladder(b, stages), mbs.Options{})
				require.NoError(b, err)
				require.NoError(b, sim.Step())
			}
		})
	}
}
