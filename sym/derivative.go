package sym

import "math"

// Derivative returns a function that differentiates expressions along a
// direction: each variable v changes at rate(v), which is asked once for each.
// With velocities for rates, that is the time derivative.
func Derivative(rate func(variable Expr) Expr) func(Expr) Expr {
	var seen memo[Expr]
	var derive func(Expr) Expr
	derive = func(e Expr) Expr {
		if e.graph == nil {
			return Expr{}
		}
		if done, ok := seen.get(e); ok {
			return done
		}
		if e.Op() == OpVariable {
			return seen.put(e, rate(e))
		}
		var d [3]Expr
		for i := firstVarying(e.Op()); i < e.Op().Arity(); i++ {
			d[i] = derive(e.Operand(i))
		}
		return seen.put(e, chain(e, d))
	}
	return derive
}

// Term is one element of a sparse vector.
type Term struct {
	Index int
	Value Expr
}

// Gradient returns a function that gives an expression's derivatives by the
// variables, by rising index and without those that are zero. Results share
// memory and are to be read only.
func Gradient(variables []Expr) func(Expr) []Term {
	var seen memo[[]Term]
	for i, v := range variables {
		seen.put(v, []Term{{i, one}})
	}
	var gradient func(Expr) []Term
	gradient = func(e Expr) []Term {
		if e.graph == nil {
			return nil
		}
		if done, ok := seen.get(e); ok {
			return done
		}
		var parts [3][]Term
		for i := firstVarying(e.Op()); i < e.Op().Arity(); i++ {
			parts[i] = gradient(e.Operand(i))
		}
		return seen.put(e, merge(e, parts))
	}
	return gradient
}

// merge applies the chain rule at each index that some operand depends on.
func merge(e Expr, parts [3][]Term) []Term {
	var buffer [16]Term
	terms := buffer[:0]
	for {
		index := math.MaxInt
		for _, part := range parts {
			if len(part) > 0 {
				index = min(index, part[0].Index)
			}
		}
		if index == math.MaxInt {
			return append([]Term(nil), terms...)
		}
		var d [3]Expr
		for i, part := range parts {
			if len(part) > 0 && part[0].Index == index {
				d[i], parts[i] = part[0].Value, part[1:]
			}
		}
		if value := chain(e, d); !value.IsZero() {
			terms = append(terms, Term{index, value})
		}
	}
}

// firstVarying returns the first operand whose derivative matters.
func firstVarying(op Op) int {
	switch op {
	case OpFloor, OpLess, OpLessEqual, OpLookup:
		return op.Arity()
	case OpSelect, OpGiven, OpAngle:
		return 1
	}
	return 0
}

// chain returns the differential of e, given those of its operands.
func chain(e Expr, d [3]Expr) Expr {
	if d == [3]Expr{} {
		return Expr{}
	}
	var x [3]Expr
	for i := range e.Op().Arity() {
		x[i] = e.Operand(i)
	}
	a, b := x[0], x[1]
	switch e.Op() {
	case OpAdd:
		return d[0].Add(d[1])
	case OpSub:
		return d[0].Sub(d[1])
	case OpMul:
		return d[0].Mul(b).Add(a.Mul(d[1]))
	case OpDiv:
		return d[0].Sub(e.Mul(d[1])).Mul(one.Div(b))
	case OpMin:
		return Select(Less(a, b), d[0], d[1])
	case OpMax:
		return Select(Less(b, a), d[0], d[1])
	case OpSelect:
		return Select(a, d[1], d[2])
	case OpAtan2:
		return b.Mul(d[0]).Sub(a.Mul(d[1])).Mul(inverseOrZero(a.Square().Add(b.Square())))
	case OpPow:
		byBase := Select(a, b.Mul(Pow(a, b.Sub(one))), LessEqual(b, one).Mul(LessEqual(one, b)))
		byExponent := Select(Less(Expr{}, a), e.Mul(Log(a)), Expr{})
		return byBase.Mul(d[0]).Add(byExponent.Mul(d[1]))
	case OpGiven:
		return d[1]
	case OpAngle:
		return x[2].Mul(d[1]).Sub(b.Mul(d[2]))
	}
	return slope(e, a).Mul(d[0])
}

// slope returns de/da for a function e of one operand a.
func slope(e, a Expr) Expr {
	switch e.Op() {
	case OpNeg:
		return Const(-1)
	case OpAbs:
		return Sign(a)
	case OpSqrt:
		return inverseOrZero(e).Scale(0.5)
	case OpSin:
		return Cos(a)
	case OpCos:
		return Sin(a).Neg()
	case OpTan:
		return one.Add(e.Square())
	case OpAsin:
		return inverseOrZero(Sqrt(one.Sub(a.Square())))
	case OpAcos:
		return inverseOrZero(Sqrt(one.Sub(a.Square()))).Neg()
	case OpSinh:
		return Apply(OpCosh, a)
	case OpCosh:
		return Apply(OpSinh, a)
	case OpTanh:
		return one.Sub(e.Square())
	case OpLog:
		return one.Div(a)
	}
	return e // the exponential
}

func inverseOrZero(x Expr) Expr { return Select(x, one.Div(x), Expr{}) }
