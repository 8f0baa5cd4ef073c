package timing

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
)

// highestOrder is far beyond the order at which a polynomial's coefficients still fix its roots.
const highestOrder = 64

// NewTransferFunction adds the plant y = numerator(s)/denominator(s)·u, at rest, with the input "u" and the output "y".
// Coefficients run from the highest power down: 1000/(s² + s) is {1000} and {1, 1, 0}. It is solved exactly.
func (w *World) NewTransferFunction(options PlantOptions, numerator, denominator []float64) *Plant {
	f, err := newTransfer(numerator, denominator)
	p := w.newPlant(options, []string{"u"}, []string{"y"}, f.advance)
	if err != nil {
		p.fail(err)
	}
	return p
}

// transfer is ẋ = Ax + Bu, y = Cx + Du in companion form. With u held, z = (x, u) obeys ż = Mz, M = [A B; 0 0],
// so z(t + d) = exp(Md)·z(t). That is the product of exp(M·2ᵏ ns) over the bits of d, which are tabled.
type transfer struct {
	z, next []float64
	output  []float64   // (C, D)
	powers  [][]float64 // the rows of x in exp(M·2ᵏ ns) − I
}

func newTransfer(numerator, denominator []float64) (*transfer, error) {
	for _, c := range slices.Concat(numerator, denominator) {
		if !finite(c) {
			return nil, fmt.Errorf("a coefficient is %g", c)
		}
	}
	numerator, denominator = withoutLeadingZeros(numerator), withoutLeadingZeros(denominator)
	n := len(denominator) - 1
	switch {
	case n < 0:
		return nil, errors.New("the denominator is zero")
	case len(numerator) > n+1:
		return nil, errors.New("the numerator's degree exceeds the denominator's; coefficients run from the highest power down")
	case n > highestOrder:
		return nil, fmt.Errorf("the order is %d, but can be at most %d", n, highestOrder)
	}
	// In s/ω, where ω bounds the poles, no coefficient of the denominator exceeds the first.
	a, b, ω := slices.Clone(denominator), append(make([]float64, n+1-len(numerator)), numerator...), 0.0
	for i := 1; i <= n; i++ {
		ω = max(ω, math.Pow(math.Abs(a[i]/a[0]), 1/float64(i)))
	}
	if ω == 0 {
		ω = 1
	}
	for i := range a {
		scale := denominator[0] * math.Pow(ω, float64(i))
		a[i], b[i] = a[i]/scale, b[i]/scale
	}
	f := &transfer{z: make([]float64, n+1), next: make([]float64, n), output: make([]float64, n+1)}
	m := make([]float64, (n+1)*(n+1))
	f.output[n] = b[0]
	for i := range n { // xᵢ is the i-th derivative of u/denominator
		m[i*(n+1)+i+1] = ω
		m[(n-1)*(n+1)+i] = -ω * a[n-i]
		f.output[i] = b[n-i] - b[0]*a[n-i]
	}
	if ω <= 1e12 && finite(floats.Norm(f.output, 1)+floats.Norm(a, 1)) {
		f.tabulate(m)
	}
	if f.powers == nil {
		return nil, errors.New("its poles are too fast for a clock of nanoseconds, or its coefficients too far apart")
	}
	return f, nil
}

func withoutLeadingZeros(p []float64) []float64 {
	for len(p) > 0 && p[0] == 0 {
		p = p[1:]
	}
	return p
}

// tabulate goes up to 2³⁵ ns, half a minute, or until an unstable plant's growth nears overflow.
func (f *transfer) tabulate(m []float64) {
	for e := newExponential(m, len(f.z), 1e-9); len(f.powers) < 36; e.double() {
		rows := e.rows(len(f.next))
		if !(floats.Norm(rows, 1) < 1e100) {
			return
		}
		f.powers = append(f.powers, rows)
	}
}

func (f *transfer) advance(_, d time.Duration, u, y []float64) error {
	n := len(f.next)
	f.z[n] = u[0]
	for d > 0 {
		k := min(bits.Len64(uint64(d)), len(f.powers)) - 1
		for i := range f.next {
			f.next[i] = f.z[i] + floats.Dot(f.powers[k][i*(n+1):][:n+1], f.z)
		}
		copy(f.z, f.next)
		d -= 1 << k
	}
	y[0] = floats.Dot(f.output, f.z)
	return nil
}
