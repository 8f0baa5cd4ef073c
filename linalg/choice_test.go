package linalg

import (
	"fmt"
	"math"
	"testing"
	"time"

	"mbs/program"
	"mbs/sym"
)

// oneStep is the linear algebra of a time step: a factorization and three
// solutions, each of which waits for the one before.
func oneStep(_ *program.Builder, s *System, values, rhs, x []sym.Expr) {
	s.Factor(values)
	s.Solve(x, rhs)
	for range solvesPerFactor - 1 {
		next := make([]sym.Expr, len(x))
		for i := range next {
			next[i] = x[i].Add(rhs[i])
		}
		s.Solve(x, next)
	}
}

// BenchmarkChoice gives the table behind Auto's rule, in docs/solvers.md. For each
// size and filling of a chain of blocks, it reports the fastest time of a step
// under each solver, the time to build the unrolled one, and Auto's time over the best.
func BenchmarkChoice(b *testing.B) {
	for _, width := range []int{2, 6, 12, 30, 0} {
		for _, size := range []int{6, 24, 60, 120, 600, 2400, 16200} {
			width := width
			if width == 0 && size <= 600 { // a full matrix
				width = size
			} else if width == 0 || size < 3*width {
				continue
			}
			p := newProblem(seeded(1), size, true, false, chain(size/width, width))
			filling := float64(2*len(p.values)-size) / float64(size)
			b.Run(fmt.Sprintf("size=%d/filling=%.0f", size, filling), func(b *testing.B) { compareSolvers(b, p) })
		}
	}
}

func compareSolvers(b *testing.B, p problem) {
	a, err := analyze(p.Pattern)
	if err != nil {
		b.Fatal(err)
	}
	rhs := randomVector(seeded(1), p.Size)
	var candidates []compiled
	var building time.Duration
	for _, s := range []Solver{Unrolled{}, Dense{}, Sparse{}} {
		if s == (Unrolled{}) && a.work() > maxUnrolled/3 || s == (Dense{}) && p.Size > 600 {
			continue
		}
		start := time.Now()
		candidates = append(candidates, compile(b, s, p, rhs, oneStep))
		if s == (Unrolled{}) {
			building = time.Since(start)
		}
	}

	fastest, least := map[Solver]float64{}, math.Inf(1)
	repeats := 1 + int(1e5/(a.work()+100))
	for b.Loop() {
		for _, c := range candidates {
			c.run()
			start := time.Now()
			for range repeats {
				c.run()
			}
			each := time.Since(start).Seconds() * 1e6 / float64(repeats)
			if known, ok := fastest[c.solver]; !ok || each < known {
				fastest[c.solver], least = each, min(least, each)
			}
		}
	}
	for s, each := range fastest {
		b.ReportMetric(each, s.Name()+"-µs")
	}
	b.ReportMetric(building.Seconds()*1e3, "build-ms")
	b.ReportMetric(a.work(), "multiplications")
	b.ReportMetric(fastest[Auto{}.choose(a)]/least, "auto/best")
	b.ReportMetric(0, "ns/op")
}
