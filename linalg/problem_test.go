package linalg

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// problem is a matrix for tests and benchmarks.
type problem struct {
	Pattern
	values []float64
}

// newProblem returns a matrix with the given places off the diagonal, of which a
// symmetric one drops those above. Its diagonal dominates and has both signs if
// indefinite, so every order of elimination is stable.
func newProblem(r *rand.Rand, size int, symmetric, indefinite bool, places func(add func(i, j int))) problem {
	p := problem{Pattern: Pattern{Size: size, Symmetric: symmetric}}
	put := func(i, j int, v float64) {
		p.Rows, p.Cols, p.values = append(p.Rows, i), append(p.Cols, j), append(p.values, v)
	}
	seen, sums := map[[2]int]bool{}, make([]float64, size)
	places(func(i, j int) {
		if i == j || symmetric && i < j || seen[[2]int{i, j}] {
			return
		}
		seen[[2]int{i, j}] = true
		v := 2*r.Float64() - 1
		put(i, j, v)
		sums[i] += math.Abs(v)
		sums[j] += math.Abs(v)
	})
	for i, sum := range sums {
		if indefinite && r.IntN(3) == 0 {
			put(i, i, -1-sum)
		} else {
			put(i, i, 1+sum)
		}
	}
	return p
}

// shuffled renumbers the unknowns and reorders the places.
func (p problem) shuffled(r *rand.Rand) problem {
	q, number := problem{Pattern: Pattern{Size: p.Size, Symmetric: p.Symmetric}}, r.Perm(p.Size)
	for _, k := range r.Perm(len(p.values)) {
		i, j := number[p.Rows[k]], number[p.Cols[k]]
		if p.Symmetric && i < j {
			i, j = j, i
		}
		q.Rows, q.Cols, q.values = append(q.Rows, i), append(q.Cols, j), append(q.values, p.values[k])
	}
	return q
}

// blocks couples every unknown of a block to its own block and to the linked ones.
func blocks(count, width int, linked func(block int) []int) func(add func(i, j int)) {
	return func(add func(i, j int)) {
		for a := range count {
			for _, b := range append(linked(a), a) {
				for k := 0; k < width*width && b >= 0 && b < count; k++ {
					add(a*width+k/width, b*width+k%width)
					add(b*width+k%width, a*width+k/width)
				}
			}
		}
	}
}

// chain is block tridiagonal, as for a chain of bodies.
func chain(count, width int) func(add func(i, j int)) {
	return blocks(count, width, func(a int) []int { return []int{a - 1} })
}

// grid is a square net of side × side blocks.
func grid(side, width int) func(add func(i, j int)) {
	return blocks(side*side, width, func(a int) []int { return []int{a - min(1, a%side), a - side} })
}

func (p problem) each(visit func(i, j int, v float64)) {
	for k, v := range p.values {
		i, j := p.Rows[k], p.Cols[k]
		visit(i, j, v)
		if p.Symmetric && i != j {
			visit(j, i, v)
		}
	}
}

func (p problem) times(x []float64) []float64 {
	b := make([]float64, p.Size)
	p.each(func(i, j int, v float64) { b[i] += v * x[j] })
	return b
}

func (p problem) dense() *mat.Dense {
	a := mat.NewDense(p.Size, p.Size, nil)
	p.each(a.Set)
	return a
}

func randomVector(r *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = 2*r.Float64() - 1
	}
	return x
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// randomProblem has up to about size unknowns, in blocks or scattered.
func randomProblem(r *rand.Rand, size int) problem {
	width := 1 + r.IntN(7)
	count := 1 + r.IntN(max(1, size/width))
	n, symmetric, indefinite := count*width, r.IntN(2) == 0, r.IntN(2) == 0
	places := chain(count, width)
	switch r.IntN(4) {
	case 0:
		links := r.IntN(3 * n)
		places = func(add func(i, j int)) {
			for range links {
				add(r.IntN(n), r.IntN(n))
			}
		}
	case 1:
		places = blocks(count, width, func(a int) []int { return []int{a - 1 - r.IntN(4)} })
	case 2:
		places = blocks(count, width, func(a int) []int { return []int{r.IntN(count), r.IntN(4 * count)} })
	}
	p := newProblem(r, n, symmetric, indefinite, places)
	if r.IntN(2) == 0 {
		p = p.shuffled(r)
	}
	return p
}
