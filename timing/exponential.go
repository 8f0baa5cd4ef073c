package timing

import "math"

// wide is high + low, a number of about 32 digits (Dekker, 1971).
type wide struct{ high, low float64 }

// plusProduct returns a + b·c.
func (a wide) plusProduct(b, c wide) wide {
	product := float64(b.high * c.high) // the conversion forbids fusing
	sum := a.high + product
	part := sum - a.high
	rest := a.high - (sum - part) + (product - part) + math.FMA(b.high, c.high, -product) + a.low + b.high*c.low + b.low*c.high
	high := sum + rest
	return wide{high, rest - (high - sum)}
}

// exponential is F = exp(M·t) − I, by rows. Squaring a companion matrix cancels more digits than a float64 has.
type exponential struct {
	size    int
	f, next []wide
}

// newExponential starts from F = M·t/2⁷⁰, which is exact to rounding while M·t is below 1e5, and doubles that time up to t.
func newExponential(m []float64, size int, t float64) *exponential {
	const halvings = 70
	e := &exponential{size, make([]wide, len(m)), make([]wide, len(m))}
	for i, entry := range m {
		e.f[i] = wide{}.plusProduct(wide{high: entry}, wide{high: math.Ldexp(t, -halvings)})
	}
	for range halvings {
		e.double()
	}
	return e
}

// double doubles t: (I + F)² − I = 2F + F².
func (e *exponential) double() {
	for at, entry := range e.f {
		row, column := at-at%e.size, at%e.size
		sum := wide{2 * entry.high, 2 * entry.low}
		for k := range e.size {
			sum = sum.plusProduct(e.f[row+k], e.f[k*e.size+column])
		}
		e.next[at] = sum
	}
	e.f, e.next = e.next, e.f
}

// rows returns the first rows of F, rounded.
func (e *exponential) rows(count int) []float64 {
	rows := make([]float64, count*e.size)
	for i := range rows {
		rows[i] = e.f[i].high
	}
	return rows
}
