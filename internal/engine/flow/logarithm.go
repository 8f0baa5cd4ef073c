package flow

import (
	"math"

	"mbs/internal/engine/isa"
)

// With s = f/(2 + f), ln(1 + f) = 2 atanh s. Both series are in s², for s² ≤ 0.02944.
var (
	// (2 atanh s − 2s)/s³
	logarithmSeries = []float64{
		0.666666666666667, 0.3999999999989945, 0.28571428626001427, 0.22222211130560726,
		0.18182889433757515, 0.15331711346672997, 0.14616576421644387,
	}
	// (2 atanh s − 2s − ⅔s³)/s⁵
	logarithmTailSeries = []float64{
		0.4, 0.28571428571429364, 0.22222222221655907, 0.181818183353876,
		0.15384594963074136, 0.13334804663624336, 0.11706237148816372, 0.11723170160799075,
	}
)

// splitLogarithm returns an integer e and f with x = 2ᵉ (1 + f) and √½ ≤ 1 + f ≤ √2, for finite x > 0.
func (l *Lowerer) splitLogarithm(x Value) (e, f Value) {
	one, smallestNormal := l.constant(1), l.constant(0x1p-1022)
	normal := l.mul(x, l.ifLess(x, smallestNormal, l.constant(0x1p54), one))
	bias := l.ifLess(x, smallestNormal, l.constant(0x1p52+1023+54), l.constant(0x1p52+1023))
	e = l.sub(l.or(l.node(isa.ShiftRight, 52, normal), 0x1p52), bias)
	mantissa, root := l.or(l.and(normal, 1<<52-1), 1), l.constant(math.Sqrt2)
	f = l.mulSub(mantissa, l.ifLess(root, mantissa, l.constant(0.5), one), one)
	return l.ifLess(root, mantissa, l.add(e, one), e), f
}

// log uses 2s = f − s·f, so that the leading term is exact.
func (l *Lowerer) log(x Value) Value {
	e, f := l.splitLogarithm(x)
	s := l.div(f, l.add(f, l.constant(2)))
	square := l.mul(s, s)
	fraction := l.negMulAdd(s, l.negMulAdd(square, l.polynomial(square, logarithmSeries), f), f)
	regular := l.mulAdd(e, l.constant(ln2High), l.mulAdd(e, l.constant(ln2Low), fraction))
	return l.logarithmOrLimit(x, regular)
}

// logarithmOrLimit returns regular if x is positive and finite, and otherwise ln x.
func (l *Lowerer) logarithmOrLimit(x, regular Value) Value {
	zero := l.constant(0)
	notPositive := l.ifUnequal(x, zero, l.constant(math.NaN()), l.constant(math.Inf(-1)))
	return l.ifLess(x, l.constant(math.Inf(1)), l.ifLess(zero, x, regular, notPositive), x)
}

// exactSum returns a + b and its rounding error, if a is zero or |a| ≥ |b|.
func (l *Lowerer) exactSum(a, b Value) (sum, lost Value) {
	sum = l.add(a, b)
	return sum, l.add(l.sub(a, sum), b)
}

// exactProduct returns a·b and its rounding error.
func (l *Lowerer) exactProduct(a, b Value) (product, lost Value) {
	product = l.mul(a, b)
	return product, l.mulSub(a, b, product)
}

// longLogarithm returns ln x as a sum good to about 63 bits, for finite x > 0.
// A name ending in Low is what its namesake lacks.
func (l *Lowerer) longLogarithm(x Value) (high, low Value) {
	const twoThirds, twoThirdsLow = 2.0 / 3, 0x1.5555555555555p-55
	two := l.constant(2)
	e, f := l.splitLogarithm(x)
	divisor, divisorLow := l.exactSum(two, f)
	s := l.div(f, divisor)
	sLow := l.div(l.negMulAdd(s, divisorLow, l.negMulAdd(s, divisor, f)), divisor)

	square, squareLow := l.exactProduct(s, s)
	cube, cubeLow := l.exactProduct(s, square)
	cubeLow = l.mulAdd(s, squareLow, cubeLow)
	third, low := l.exactProduct(cube, l.constant(twoThirds))
	low = l.mulAdd(cubeLow, l.constant(twoThirds), low)
	low = l.mulAdd(sLow, l.mulAdd(l.mulAdd(square, square, square), two, two), low) // the slope is 2/(1 − s²)
	low = l.mulAdd(cube, l.mulAdd(square, l.polynomial(square, logarithmTailSeries), l.constant(twoThirdsLow)), low)

	fraction, fractionLow := l.exactSum(l.add(s, s), third)
	high, highLow := l.exactSum(l.mul(e, l.constant(ln2High)), fraction)
	return l.exactSum(high, l.add(l.mulAdd(e, l.constant(ln2Low), l.add(fractionLow, highLow)), low))
}

// pow returns e^(y ln |x|), with the signs and special cases of [math.Pow].
func (l *Lowerer) pow(x, y Value) Value {
	zero, one := l.constant(0), l.constant(1)
	y = l.clamp(y, -0x1p900, 0x1p900) // as good as infinite, and even
	size := l.abs(x)
	high, low := l.longLogarithm(size)
	exponent, tail := l.exactProduct(y, l.logarithmOrLimit(size, high))
	tail = l.ifLess(l.abs(exponent), l.constant(750), l.mulAdd(y, low, tail), zero)
	power := l.exp(exponent, tail, 0)

	half := l.mul(y, l.constant(0.5))
	whole := l.xor(power, l.ifUnequal(l.floor(half), half, l.sign(x), zero))
	negative := l.ifLess(size, l.constant(math.Inf(1)), l.constant(math.NaN()), power)
	result := l.ifUnequal(l.floor(y), y, l.ifLess(x, zero, negative, power), whole)
	return l.ifUnequal(y, zero, l.ifUnequal(x, one, result, one), one)
}
