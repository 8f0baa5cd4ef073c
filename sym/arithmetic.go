package sym

import "math"

var one = Const(1)

// Split returns k and rest such that e = k·rest, with every sign and numeric
// factor in k. For a number, rest is 1.
func (e Expr) Split() (k float64, rest Expr) {
	g := e.graph
	if g == nil {
		return math.Float64frombits(e.bits), one
	}
	n, sign := e.node(), 1.0
	for n.op == OpNeg {
		e.bits, sign = uint64(n.args[0]), -sign
		n = e.node()
	}
	if n.op == OpMul {
		if k, ok := g.at(n.args[0]).Constant(); ok {
			return sign * k, g.at(n.args[1])
		}
	}
	return sign, e
}

// join undoes Split. The factor in a product is positive and comes first, and a
// sign stands outside it, so that x and -x share their work.
func join(k float64, rest Expr) Expr {
	switch {
	case rest == one || k == 0:
		return Const(k)
	case k == 1:
		return rest
	case k < 0:
		return build(OpNeg, join(-k, rest))
	}
	return binary(OpMul, Const(k), rest)
}

// Scale returns k·e.
func (e Expr) Scale(k float64) Expr { return e.Mul(Const(k)) }

// Neg returns -e.
func (e Expr) Neg() Expr {
	if e.Op() == OpNeg {
		return e.Operand(0)
	}
	return e.Scale(-1)
}

// Add returns e + f.
func (e Expr) Add(f Expr) Expr { return combine(e, 1, f) }

// Sub returns e - f.
func (e Expr) Sub(f Expr) Expr { return combine(e, -1, f) }

// combine returns e + sign·f.
func combine(e Expr, sign float64, f Expr) Expr {
	if f.IsZero() {
		return e
	}
	j, x := e.Split()
	k, y := f.Split()
	k *= sign
	switch {
	case e.IsZero():
		return join(k, y)
	case x == y:
		return join(j+k, x)
	}
	if x.ID() < y.ID() {
		j, x, k, y = k, y, j, x
	}
	common := math.Copysign(1, j)
	if math.Abs(j) == math.Abs(k) && y != one {
		common = j
		j, k = 1, math.Copysign(1, j)*math.Copysign(1, k)
	} else {
		j, k = j*common, k*common
	}
	if k < 0 {
		return join(common, binary(OpSub, join(j, x), join(-k, y)))
	}
	return join(common, binary(OpAdd, join(j, x), join(k, y)))
}

// Mul returns e·f.
func (e Expr) Mul(f Expr) Expr {
	j, x := e.Split()
	k, y := f.Split()
	if x.ID() > y.ID() {
		x, y = y, x
	}
	if x == one || j*k == 0 {
		return join(j*k, y)
	}
	return join(j*k, binary(OpMul, x, y))
}

// Square returns e².
func (e Expr) Square() Expr { return e.Mul(e) }

// Div returns e/f.
func (e Expr) Div(f Expr) Expr {
	j, x := e.Split()
	k, y := f.Split()
	if y == one || j == 0 {
		return join(j/k, x)
	}
	return join(j/k, binary(OpDiv, x, y))
}

// Sum adds terms in pairs, which keeps the chain of dependent additions short.
func Sum(terms ...Expr) Expr {
	switch len(terms) {
	case 0:
		return Expr{}
	case 1:
		return terms[0]
	case 3:
		return terms[0].Add(terms[1]).Add(terms[2])
	}
	half := len(terms) / 2
	return Sum(terms[:half]...).Add(Sum(terms[half:]...))
}
