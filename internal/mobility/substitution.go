package mobility

import (
	"math"
	"slices"
)

func (e *elimination) rank() (rank int) {
	for k := range e.pivots {
		if e.pivots[k].counts() {
			rank++
		}
	}
	return rank
}

// solve makes A x = b in the rows of the pivots that firm accepts, by changing x
// in their columns. It destroys b, which may be nil for zero.
func (e *elimination) solve(x, b []float64, firm func(step int) bool) {
	if b == nil {
		b = make([]float64, e.rows)
	}
	for k := range e.pivots {
		if p := &e.pivots[k]; b[p.row] != 0 && firm(k) {
			for _, multiple := range p.below {
				b[multiple.index] -= multiple.value * b[p.row]
			}
		}
	}
	for k := len(e.pivots) - 1; k >= 0; k-- {
		if p := &e.pivots[k]; firm(k) {
			sum := b[p.row]
			for _, u := range p.right {
				sum -= u.value * x[u.index]
			}
			x[p.column] = sum / p.value
		}
	}
}

// balance changes y in the rows of the pivots that firm accepts, so that Aᵀy
// vanishes in their columns.
func (e *elimination) balance(y []float64, firm func(step int) bool) {
	for k := len(e.pivots) - 1; k >= 0; k-- {
		if p := &e.pivots[k]; firm(k) {
			y[p.row] = 0
			for _, multiple := range p.below {
				y[p.row] -= multiple.value * y[multiple.index]
			}
		}
	}
}

// selfStress returns a y with Aᵀy = 0 in which every dependent row takes part.
func (e *elimination) selfStress() []float64 {
	y := patternless(e.rows)
	e.balance(y, func(k int) bool { return e.pivots[k].counts() })
	return y
}

// patternless returns fixed numbers of either sign, from ½ to 1 in size.
func patternless(n int) []float64 {
	numbers := make([]float64, n)
	for i := range numbers {
		_, fraction := math.Modf(float64(i+1) * float64(i%997+2) * math.Phi)
		if numbers[i] = fraction; fraction < 0.5 {
			numbers[i]--
		}
	}
	return numbers
}

// nullSpace calls visit with each vector of a basis, sorted by column, until it
// returns false. The work for a vector follows the number of its entries.
func (e *elimination) nullSpace(visit func([]entry) bool) {
	// users holds, by column, the steps whose rows have an entry there.
	users, bound := make([][]entry, e.columns), make([]bool, e.columns)
	for k := range e.pivots {
		if p := &e.pivots[k]; p.counts() {
			bound[p.column] = true
			for _, u := range p.right {
				users[u.index] = append(users[u.index], entry{int32(k), -u.value / p.value})
			}
		}
	}
	sums := make([]float64, len(e.pivots))
	for c := range bound {
		if bound[c] {
			continue
		}
		var vector []entry
		var pending []int32
		settle := func(x entry) {
			vector = append(vector, x)
			for _, user := range users[x.index] {
				sums[user.index] += user.value * x.value
				if at, found := slices.BinarySearch(pending, user.index); !found {
					pending = slices.Insert(pending, at, user.index)
				}
			}
		}
		for settle(entry{int32(c), 1}); len(pending) > 0; {
			k := pending[len(pending)-1]
			x := entry{e.pivots[k].column, sums[k]}
			if pending, sums[k] = pending[:len(pending)-1], 0; math.Abs(x.value) > 100*dust {
				settle(x)
			}
		}
		slices.SortFunc(vector, func(a, b entry) int { return int(a.index - b.index) })
		if !visit(vector) {
			return
		}
	}
}

func largestOf(values []float64) (size float64) {
	for _, v := range values {
		size = max(size, math.Abs(v))
	}
	return size
}
