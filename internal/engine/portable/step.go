package portable

import (
	"math"

	"mbs/program"
	"mbs/sym"
)

// step sets cell to from cells a, b and c.
type step struct {
	action      action
	math        sym.Op
	to, a, b, c int32
}

type action uint8

const (
	evaluate action = iota // any operation, by its definition
	move
	add
	subtract
	multiply
	divide
	negate
	productPlus  // a·b + c, rounded twice
	productMinus // a·b − c
	minusProduct // c − a·b
	absolute
	maximum
	choose
	lookup      // b is an array
	loadColumn  // b is a column
	storeColumn // b is a column
)

var actions = map[sym.Op]action{
	sym.OpAdd: add, sym.OpSub: subtract, sym.OpMul: multiply, sym.OpDiv: divide, sym.OpNeg: negate,
	sym.OpAbs: absolute, sym.OpMax: maximum, sym.OpSelect: choose, sym.OpLookup: lookup,
}

func execute(steps []step, cells []float64, arrays [][]float64, columns []program.Column, row int) {
	for i := range steps {
		s := &steps[i]
		x := cells[s.a]
		switch s.action {
		case move:
		case add:
			x += cells[s.b]
		case subtract:
			x -= cells[s.b]
		case multiply:
			x *= cells[s.b]
		case divide:
			x /= cells[s.b]
		case negate:
			x = -x
		case productPlus:
			x = float64(x*cells[s.b]) + cells[s.c]
		case productMinus:
			x = float64(x*cells[s.b]) - cells[s.c]
		case minusProduct:
			x = cells[s.c] - float64(x*cells[s.b])
		case absolute:
			x = math.Abs(x)
		case maximum:
			if y := cells[s.b]; !(x > y) {
				x = y
			}
		case choose:
			if x != 0 {
				x = cells[s.b]
			} else {
				x = cells[s.c]
			}
		case lookup:
			x = sym.Element(arrays[s.b], x)
		case loadColumn:
			x = cells[columns[s.b].At(row)]
		case storeColumn:
			cells[columns[s.b].At(row)] = x
			continue
		case evaluate:
			x = s.math.Eval(x, cells[s.b], cells[s.c])
		}
		cells[s.to] = x
	}
}
