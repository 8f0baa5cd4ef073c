package flow

import (
	"math"

	"mbs/internal/engine/isa"
)

var (
	// (eʳ − 1 − r)/r² in r, for |r| ≤ 0.3467
	exponentialSeries = []float64{
		0.5, 0.1666666666666667, 0.04166666666666667, 0.00833333333332612,
		0.0013888888888883737, 0.00019841269874873975, 2.480158732558584e-05, 2.755725533255441e-06,
		2.7557273594799413e-07, 2.510524515390137e-08, 2.0914707069612355e-09,
	}
	// (sinh x − x)/x³ in x², for |x| ≤ 1
	sinhSeries = []float64{
		0.16666666666666666, 0.008333333333333299, 0.00019841269841324198, 2.7557319191381816e-06,
		2.5052117695907823e-08, 1.6057679623801638e-10, 7.746178593018827e-13,
	}
)

// ln 2 in two parts. The first times an exponent is exact.
const ln2High, ln2Low = 0x1.62e42fefa2000p-1, 0x1.9ef35793c7673p-41

// splitExponential returns an integer k and q with e^(x + tail) = 2ᵏ (1 + q). The tail may be None.
func (l *Lowerer) splitExponential(x, tail Value) (k, q Value) {
	k = l.sub(l.mulAdd(x, l.constant(math.Log2E), l.constant(rounder)), l.constant(rounder))
	r := l.negMulAdd(k, l.constant(ln2Low), l.negMulAdd(k, l.constant(ln2High), x))
	if tail != None {
		r = l.add(r, tail)
	}
	return k, l.mulAdd(l.mul(r, r), l.polynomial(r, exponentialSeries), r)
}

// powerOfTwo returns 2^(k + shift), which must be a normal number.
func (l *Lowerer) powerOfTwo(k Value, shift float64) Value {
	return l.node(isa.ShiftLeft, 52, l.add(k, l.constant(rounder+1023+shift)))
}

// exp returns e^(x + tail)·2^shift. It scales in two halves, so as to overflow and underflow rightly.
func (l *Lowerer) exp(x, tail Value, shift float64) Value {
	k, q := l.splitExponential(l.clamp(x, -750, 750), tail)
	half := l.floor(l.mul(k, l.constant(0.5)))
	scale := l.powerOfTwo(half, 0)
	return l.mul(l.mulAdd(q, scale, scale), l.powerOfTwo(l.sub(k, half), shift))
}

func (l *Lowerer) cosh(x Value) Value {
	half := l.exp(l.abs(x), None, -1)
	return l.add(half, l.div(l.constant(0.25), half))
}

func (l *Lowerer) sinh(x Value) Value {
	size := l.abs(x)
	half := l.exp(size, None, -1)
	large := l.sub(half, l.div(l.constant(0.25), half))
	square := l.mul(x, x)
	small := l.mulAdd(l.mul(size, square), l.polynomial(square, sinhSeries), size)
	return l.xor(l.ifLess(size, l.constant(1), small, large), l.sign(x))
}

// tanh returns m/(m + 2), with m = e^(2|x|) − 1 and the sign of x. Past 20 that is 1.
func (l *Lowerer) tanh(x Value) Value {
	size := l.min(l.constant(20), l.abs(x))
	k, q := l.splitExponential(l.add(size, size), None)
	scale := l.powerOfTwo(k, 0)
	m := l.mulAdd(q, scale, l.sub(scale, l.constant(1)))
	return l.xor(l.div(m, l.add(m, l.constant(2))), l.sign(x))
}
