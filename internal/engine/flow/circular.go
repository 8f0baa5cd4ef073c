package flow

import (
	"math"

	"mbs/internal/engine/isa"
	"mbs/sym"
)

// The series of this package are Chebyshev interpolants on the stated ranges,
// lowest power first.
var (
	// (sin r − r)/r³ in r², for |r| ≤ 1.001 π/4
	sineSeries = []float64{
		-0.16666666666666666, 0.008333333333330925, -0.00019841269836722418,
		2.755731608381636e-06, -2.5051127944014188e-08, 1.5917848524808262e-10,
	}
	// (cos r − 1)/r² in r², likewise
	cosineSeries = []float64{
		-0.5, 0.04166666666666664, -0.0013888888888880693, 2.4801587293630193e-05,
		-2.7557315544387844e-07, 2.087588326175103e-09, -1.1367793938832811e-11,
	}
	// (atan t − t)/t³ in t², for |t| ≤ 1
	arctangentSeries = []float64{
		-0.3333333333333333, 0.19999999999999554, -0.14285714285648404, 0.11111111107234799,
		-0.09090908969557403, 0.07692305354678655, -0.06666636435777692, 0.05882074956371294,
		-0.05261265735709454, 0.04752086773576656, -0.04308119655330471, 0.03872640214042632,
		-0.033750132001619734, 0.027567942297344678, -0.020238706986393514, 0.012756172907694298,
		-0.006575683344151699, 0.002622977891906089, -0.0007518472526973822, 0.0001368724853148122,
		-1.1832505417555692e-05,
	}
	// π/2 in three parts, all positive so that −0 keeps its sign.
	quarterTurn = [...]float64{0x1.921fb54442d18p+0, 0x1.1a62633145c06p-54, 0x1.c1cd129024e09p-107}
)

const (
	// Adding rounder to a number below 2⁵¹ leaves the nearest integer in the low bits.
	rounder = 0x1.8p52
	// LargestAngle is the most that three parts of π/2 can reduce. Go takes what lies beyond.
	LargestAngle = 0x1p40

	exponentBits = 0x7ff << 52
)

// circle is what the sine, cosine and tangent of one argument share.
type circle struct{ sine, cosine, magnitude Value }

func (l *Lowerer) circular(op sym.Op, x Value) Value {
	c, known := l.circles[x]
	if !known {
		if l.circles == nil {
			l.circles = map[Value]circle{}
		}
		c = l.circle(x)
		l.circles[x] = c
	}
	result := c.sine
	switch op {
	case sym.OpCos:
		result = c.cosine
	case sym.OpTan:
		result = l.div(c.sine, c.cosine)
	}
	return l.node(Rescue, int32(op), result, x, c.magnitude, l.constant(LargestAngle))
}

// circle splits x into k·π/2 + r. Bit 1 of k flips both signs, and bit 0 turns by a quarter.
func (l *Lowerer) circle(x Value) circle {
	one := l.constant(1)
	rounded := l.mulAdd(x, l.constant(2/math.Pi), l.constant(rounder))
	k := l.sub(rounded, l.constant(rounder))
	r := x
	for _, part := range quarterTurn {
		r = l.negMulAdd(k, l.constant(part), r)
	}
	flip := l.sign(l.node(isa.ShiftLeft, 62, rounded))
	square := l.mul(r, r)
	sine := l.mul(l.xor(r, flip), l.mulAdd(square, l.polynomial(square, sineSeries), one))
	cosine := l.xor(l.mulAdd(square, l.polynomial(square, cosineSeries), one), flip)
	parity, even := l.and(rounded, exponentBits|1), l.constant(0x1p52)
	return circle{
		sine:      l.ifUnequal(parity, even, cosine, sine),
		cosine:    l.ifUnequal(parity, even, l.neg(sine), cosine),
		magnitude: l.abs(x),
	}
}

// atan2 finds the angle in the first octant, and mirrors it into place.
func (l *Lowerer) atan2(y, x Value) Value {
	zero, one := l.constant(0), l.constant(1)
	run, rise := l.abs(x), l.abs(y)
	t := l.div(l.min(run, rise), l.max(rise, run))                // NaN in either comes through
	t = l.ifUnequal(run, rise, t, l.ifLess(zero, run, one, zero)) // 0/0 and ∞/∞
	square := l.mul(t, t)
	angle := l.mulAdd(l.mul(t, square), l.polynomial(square, arctangentSeries), t)
	angle = l.ifLess(run, rise, l.sub(l.constant(math.Pi/2), angle), angle)
	angle = l.ifLess(l.or(l.sign(x), 1), zero, l.sub(l.constant(math.Pi), angle), angle)
	return l.xor(angle, l.sign(y))
}

// otherLeg returns √(1 − x²).
func (l *Lowerer) otherLeg(x Value) Value { return l.sqrt(l.negMulAdd(x, x, l.constant(1))) }
