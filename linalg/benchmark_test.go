package linalg

import (
	"fmt"
	"slices"
	"testing"
)

// BenchmarkSparse times one factorization and three solutions.
func BenchmarkSparse(b *testing.B) {
	for _, c := range []struct {
		name   string
		size   int
		places func(add func(i, j int))
	}{
		{"loops=500", 1002, chain(501, 2)},
		{"loops=8000", 16002, chain(8001, 2)},
		{"rods=100", 600, chain(100, 6)},
		{"rods=3000", 18000, chain(3000, 6)},
		{"net=40", 4800, grid(40, 3)},
	} {
		p := newProblem(seeded(1), c.size, true, false, c.places)
		for _, threads := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/threads=%d", c.name, threads), func(b *testing.B) {
				f, rhs := factorization(b, Sparse{threads}, p.Pattern), randomVector(seeded(1), p.Size)
				x := slices.Clone(rhs)
				for b.Loop() {
					if err := f.Factor(p.values); err != nil {
						b.Fatal(err)
					}
					copy(x, rhs)
					for range solvesPerFactor {
						f.Solve(x)
					}
				}
			})
		}
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for _, p := range []problem{
		newProblem(seeded(1), 16000, true, false, chain(8000, 2)),
		newProblem(seeded(1), 100000, true, false, chain(50000, 2)),
		newProblem(seeded(1), 16200, true, false, grid(90, 2)),
	} {
		b.Run(fmt.Sprintf("unknowns=%d", p.Size), func(b *testing.B) {
			for b.Loop() {
				factorization(b, Sparse{}, p.Pattern)
			}
		})
	}
}
