package sym

import "math"

// Apply returns the simplified operation on operands, of which there must be
// op.Arity(). It serves every operation but the leaves and OpLookup.
func Apply(op Op, operands ...Expr) Expr {
	var x [3]Expr
	copy(x[:], operands)
	a, b, c := x[0], x[1], x[2]
	if a.graph == nil && b.graph == nil && c.graph == nil {
		return Const(op.Eval(math.Float64frombits(a.bits), math.Float64frombits(b.bits), math.Float64frombits(c.bits)))
	}
	switch op {
	case OpAdd:
		return a.Add(b)
	case OpSub:
		return a.Sub(b)
	case OpMul:
		return a.Mul(b)
	case OpDiv:
		return a.Div(b)
	case OpNeg:
		return a.Neg()
	case OpAbs, OpCos, OpCosh:
		if a.Op() == OpNeg {
			return Apply(op, a.Operand(0))
		}
	case OpSin, OpTan, OpAsin, OpSinh, OpTanh:
		if a.Op() == OpNeg {
			return Apply(op, a.Operand(0)).Neg()
		}
	case OpMin, OpMax:
		if a == b {
			return a
		}
	case OpSelect:
		if a.IsZero() {
			return c
		}
		if a.graph == nil || b == c {
			return b
		}
	case OpPow:
		if n, ok := b.Constant(); ok && math.Abs(n) <= 16 && 2*n == math.Floor(2*n) {
			return power(a, n)
		}
	}
	return build(op, operands...)
}

// power multiplies out a whole or half-whole exponent.
func power(x Expr, n float64) Expr {
	switch {
	case n == 0:
		return one
	case n < 0:
		return one.Div(power(x, -n))
	case n != math.Floor(n):
		return power(x, n-0.5).Mul(Sqrt(x))
	case math.Mod(n, 2) == 1:
		return power(x, n-1).Mul(x)
	}
	return power(x, n/2).Square()
}

// Abs returns |x|.
func Abs(x Expr) Expr { return Apply(OpAbs, x) }

// Sqrt returns √x.
func Sqrt(x Expr) Expr { return Apply(OpSqrt, x) }

// Floor returns ⌊x⌋.
func Floor(x Expr) Expr { return Apply(OpFloor, x) }

// Sign returns -1, 0 or 1.
func Sign(x Expr) Expr { return Less(Expr{}, x).Sub(Less(x, Expr{})) }

// Min returns a if a < b, else b.
func Min(a, b Expr) Expr { return Apply(OpMin, a, b) }

// Max returns a if a > b, else b.
func Max(a, b Expr) Expr { return Apply(OpMax, a, b) }

// Less returns 1 if a < b, else 0. NaN gives 0.
func Less(a, b Expr) Expr { return Apply(OpLess, a, b) }

// LessEqual returns 1 if a ≤ b, else 0. NaN gives 0.
func LessEqual(a, b Expr) Expr { return Apply(OpLessEqual, a, b) }

// Not returns 1 - condition, for a condition that is 0 or 1.
func Not(condition Expr) Expr { return one.Sub(condition) }

// Select returns yes where condition ≠ 0, and no elsewhere.
func Select(condition, yes, no Expr) Expr { return Apply(OpSelect, condition, yes, no) }

// Sin returns the sine of x radians.
func Sin(x Expr) Expr { return Apply(OpSin, x) }

// Cos returns the cosine of x radians.
func Cos(x Expr) Expr { return Apply(OpCos, x) }

// Atan2 returns the angle of the point (x, y), in [-π, π].
func Atan2(y, x Expr) Expr { return Apply(OpAtan2, y, x) }

// Tanh returns the hyperbolic tangent of x.
func Tanh(x Expr) Expr { return Apply(OpTanh, x) }

// Exp returns eˣ.
func Exp(x Expr) Expr { return Apply(OpExp, x) }

// Log returns the natural logarithm of x.
func Log(x Expr) Expr { return Apply(OpLog, x) }

// Pow returns xʸ.
func Pow(x, y Expr) Expr { return Apply(OpPow, x, y) }

// Given returns an expression that has value's value and model's derivatives.
// It stands for something computed elsewhere, such as a Go function's result.
func Given(value, model Expr) Expr { return Apply(OpGiven, value, model) }

// Angle returns an expression that has value's value, an angle with the given
// sine and cosine, and the differential cos·d(sin) - sin·d(cos).
func Angle(value, sin, cos Expr) Expr { return Apply(OpAngle, value, sin, cos) }
