package sym

import "math"

// Op is an operation on up to three operands a, b and c.
type Op uint8

// The operations.
const (
	OpConst Op = iota
	OpVariable
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpNeg
	OpAbs
	OpSqrt
	OpFloor
	OpMin       // a if a < b, else b
	OpMax       // a if a > b, else b
	OpLess      // 1 if a < b, else 0
	OpLessEqual // 1 if a ≤ b, else 0
	OpSelect    // b if a ≠ 0, else c
	OpSin
	OpCos
	OpTan
	OpAsin
	OpAcos
	OpAtan2 // the angle of the point (b, a)
	OpSinh
	OpCosh
	OpTanh
	OpExp
	OpLog
	OpPow
	OpLookup // element a of the graph's array number b; see [Array.At]
	OpGiven  // a, differentiated as b; see [Given]
	OpAngle  // a, the angle whose sine is b and cosine is c; see [Angle]
)

var operations = [...]struct {
	name  string
	arity int
}{
	OpConst: {"const", 0}, OpVariable: {"variable", 0},
	OpAdd: {"add", 2}, OpSub: {"sub", 2}, OpMul: {"mul", 2}, OpDiv: {"div", 2},
	OpNeg: {"neg", 1}, OpAbs: {"abs", 1}, OpSqrt: {"sqrt", 1}, OpFloor: {"floor", 1},
	OpMin: {"min", 2}, OpMax: {"max", 2},
	OpLess: {"less", 2}, OpLessEqual: {"lessequal", 2}, OpSelect: {"if", 3},
	OpSin: {"sin", 1}, OpCos: {"cos", 1}, OpTan: {"tan", 1},
	OpAsin: {"asin", 1}, OpAcos: {"acos", 1}, OpAtan2: {"atan2", 2},
	OpSinh: {"sinh", 1}, OpCosh: {"cosh", 1}, OpTanh: {"tanh", 1},
	OpExp: {"exp", 1}, OpLog: {"log", 1}, OpPow: {"pow", 2},
	OpLookup: {"lookup", 2}, OpGiven: {"given", 2}, OpAngle: {"angle", 3},
}

// String returns the operation's name in lower case.
func (op Op) String() string { return operations[op].name }

// Arity returns the number of operands.
func (op Op) Arity() int { return operations[op].arity }

// Eval applies the operation to numbers, ignoring operands past its arity. It
// is the definition that every engine follows. Leaves and OpLookup give NaN.
func (op Op) Eval(a, b, c float64) float64 {
	switch op {
	case OpAdd:
		return a + b
	case OpSub:
		return a - b
	case OpMul:
		return a * b
	case OpDiv:
		return a / b
	case OpNeg:
		return -a
	case OpAbs:
		return math.Abs(a)
	case OpSqrt:
		return math.Sqrt(a)
	case OpFloor:
		return math.Floor(a)
	case OpMin:
		return choose(a < b, a, b)
	case OpMax:
		return choose(a > b, a, b)
	case OpLess:
		return choose(a < b, 1, 0)
	case OpLessEqual:
		return choose(a <= b, 1, 0)
	case OpSelect:
		return choose(a != 0, b, c)
	case OpSin:
		return math.Sin(a)
	case OpCos:
		return math.Cos(a)
	case OpTan:
		return math.Tan(a)
	case OpAsin:
		return math.Asin(a)
	case OpAcos:
		return math.Acos(a)
	case OpAtan2:
		return math.Atan2(a, b)
	case OpSinh:
		return math.Sinh(a)
	case OpCosh:
		return math.Cosh(a)
	case OpTanh:
		return math.Tanh(a)
	case OpExp:
		return math.Exp(a)
	case OpLog:
		return math.Log(a)
	case OpPow:
		return math.Pow(a, b)
	case OpGiven, OpAngle:
		return a
	}
	return math.NaN()
}

func choose(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}
