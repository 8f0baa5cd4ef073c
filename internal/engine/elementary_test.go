package engine

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/program"
	"mbs/sym"
)

// apply returns op of each pair, computed in a table.
func apply(compile compiler, op sym.Op, pairs [][2]float64) []float64 {
	n := program.Slot(len(pairs))
	k := &kernel{program.Kernel{Table: &program.Table{Rows: len(pairs), Independent: true, Columns: []program.Column{
		{Start: 0, Stride: 1}, {Start: n, Stride: 1}, {Start: 2 * n, Stride: 1},
	}}}}
	k.storeColumn(2, k.compute(op, k.loadColumn(0), k.loadColumn(1), 0))
	m := compile(programOf(3*len(pairs), &k.Kernel), 1).NewMachine()
	for i, pair := range pairs {
		m.Memory()[i], m.Memory()[len(pairs)+i] = pair[0], pair[1]
	}
	m.Run(0)
	return m.Memory()[2*n:]
}

func ulps(got, want float64) float64 {
	if same(got, want) {
		return 0
	}
	return math.Abs(got-want) / (math.Nextafter(math.Abs(want), math.Inf(1)) - math.Abs(want))
}

func TestSpecialValues(t *testing.T) {
	values := []float64{math.NaN()}
	for _, x := range []float64{0, 1e-300, 0.5, 1, 2, 3, 1e3, 0x1p41, 0x1p53, 1e300, math.MaxFloat64, math.Inf(1)} {
		values = append(values, x, -x)
	}
	var pairs [][2]float64
	for _, x := range values {
		for _, y := range values {
			pairs = append(pairs, [2]float64{x, y})
		}
	}
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		for op := sym.OpAdd; op < sym.OpLookup; op++ {
			for i, got := range apply(compile, op, pairs) {
				x, y := pairs[i][0], pairs[i][1]
				want := op.Eval(x, y, x)
				if op == sym.OpAtan2 && y < 0 && x/y == 0 {
					got, want = math.Abs(got), math.Abs(want) // math.Atan2 loses the sign when the ratio underflows
				}
				if !same(got, want) && (want == 0 || !(math.Abs(got-want) <= 1e-12*math.Abs(want)) || math.IsInf(want, 0)) {
					t.Errorf("%v(%v, %v) = %v, want %v", op, x, y, got, want)
				}
			}
		}
	})
}

// wide is a number of 192 bits, for references that the math package is too coarse to give.
type wide struct{ *big.Float }

func widen(x float64) wide { return wide{new(big.Float).SetPrec(192).SetFloat64(x)} }

func (a wide) plus(b wide) wide  { return wide{new(big.Float).Add(a.Float, b.Float)} }
func (a wide) minus(b wide) wide { return wide{new(big.Float).Sub(a.Float, b.Float)} }
func (a wide) times(b wide) wide { return wide{new(big.Float).Mul(a.Float, b.Float)} }
func (a wide) over(b wide) wide  { return wide{new(big.Float).Quo(a.Float, b.Float)} }

// pair returns cosh x and sinh x if square is 1, or cos x and sin x if it is −1:
// by Taylor's series at x/2ⁿ, and n doublings.
func (a wide) pair(square float64) (even, odd wide) {
	halvings := max(a.MantExp(nil)+10, 0)
	x, sign := a.times(widen(math.Ldexp(1, -halvings))), widen(square)
	even, odd, term := widen(1), x, x
	for n := 2.0; n < 12; n += 2 {
		term = term.times(x).over(widen(n * square))
		even = even.plus(term)
		term = term.times(x).over(widen(n + 1))
		odd = odd.plus(term)
	}
	for range halvings {
		product := even.times(odd)
		even, odd = even.times(even).plus(odd.times(odd).times(sign)), product.plus(product)
	}
	return even, odd
}

func (a wide) exp() wide {
	cosh, sinh := a.pair(1)
	if a.Sign() < 0 {
		return widen(1).over(cosh.minus(sinh))
	}
	return cosh.plus(sinh)
}

// logarithm and angle each improve an estimate by a step of Newton's method.
func logarithm(x float64) wide {
	fraction, exponent := math.Frexp(x)
	y := widen(math.Log(fraction) + float64(exponent)*math.Ln2)
	return y.plus(widen(x).over(y.exp()).minus(widen(1)))
}

func angle(y, x wide) wide {
	estimate := widen(math.Atan2(y.narrow(), x.narrow()))
	cos, sin := estimate.pair(-1)
	return estimate.plus(y.times(cos).minus(x.times(sin)).over(x.times(cos).plus(y.times(sin))))
}

func (a wide) narrow() float64 {
	x, _ := a.Float64()
	return x
}

func reference(op sym.Op, x, y float64) wide {
	switch op {
	case sym.OpExp:
		return widen(x).exp()
	case sym.OpLog:
		return logarithm(x)
	case sym.OpPow:
		return logarithm(x).times(widen(y)).exp()
	case sym.OpAtan2:
		return angle(widen(x), widen(y))
	case sym.OpAsin, sym.OpAcos:
		leg := wide{new(big.Float).Sqrt(widen(1).minus(widen(x).times(widen(x))).Float)}
		if op == sym.OpAsin {
			return angle(widen(x), leg)
		}
		return angle(leg, widen(x))
	}
	square := 1.0
	if op <= sym.OpTan {
		square = -1
	}
	even, odd := widen(x).pair(square)
	switch op {
	case sym.OpSin, sym.OpSinh:
		return odd
	case sym.OpCos, sym.OpCosh:
		return even
	}
	return odd.over(even)
}

// arguments draws from the whole range of a function, and from where it is hardest.
func arguments(r *rand.Rand, op sym.Op) [2]float64 {
	signed := func(x float64) float64 { return math.Copysign(x, r.NormFloat64()) }
	between := func(low, high float64) float64 { return math.Exp2(low + (high-low)*r.Float64()) }
	oneOf := func(x ...float64) float64 { return x[r.IntN(len(x))] }
	switch op {
	case sym.OpSin, sym.OpCos, sym.OpTan:
		return [2]float64{signed(oneOf(7*r.Float64(), between(-30, 40), math.Floor(between(0, 38))*math.Pi/2))}
	case sym.OpAsin, sym.OpAcos:
		return [2]float64{signed(oneOf(r.Float64(), between(-40, 0), 1-between(-52, 0)))}
	case sym.OpAtan2:
		return [2]float64{r.NormFloat64(), oneOf(r.NormFloat64(), signed(between(-60, 60)))}
	case sym.OpLog:
		return [2]float64{oneOf(between(-1, 1), 1+signed(between(-50, -1)), between(-1074, 1023), between(-1074, -1022))}
	case sym.OpPow:
		x := oneOf(between(-1, 1), between(-1074, 1023), 1+signed(between(-30, -1)))
		return [2]float64{x, oneOf(3*r.NormFloat64(), signed(1020*r.Float64())) / max(math.Abs(math.Log2(x)), 1e-6)}
	case sym.OpExp:
		return [2]float64{oneOf(2*r.NormFloat64(), signed(between(-40, 9)), 709.7-r.Float64(), -700-45*r.Float64())}
	}
	return [2]float64{signed(oneOf(2*r.Float64(), between(-40, 9), 710.4-r.Float64()))}
}

func TestElementaryFunctionsAreAccurate(t *testing.T) {
	const tolerance = 4 // units in the last place
	pairs, wants := map[sym.Op][][2]float64{}, map[sym.Op][]float64{}
	r := rand.New(rand.NewPCG(1, 4))
	for op := sym.OpSin; op < sym.OpLookup; op++ {
		for range 2*seeds() + 3 {
			pair := arguments(r, op)
			pairs[op], wants[op] = append(pairs[op], pair), append(wants[op], reference(op, pair[0], pair[1]).narrow())
		}
	}
	onEveryEngine(t, func(t *testing.T, compile compiler) {
		if compile(programOf(0), 1).Kind() == Portable {
			return // it is the math package
		}
		for op := sym.OpSin; op < sym.OpLookup; op++ {
			worst := 0.0
			for i, got := range apply(compile, op, pairs[op]) {
				off := ulps(got, wants[op][i])
				require.True(t, off <= tolerance, "%v%v = %v, want %v", op, pairs[op][i], got, wants[op][i])
				worst = max(worst, off)
			}
			t.Logf("%v: %g ulp", op, worst)
		}
	})
}
