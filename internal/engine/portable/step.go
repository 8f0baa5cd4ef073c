package portable

import (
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
	lookup       // b is an array
	loadColumn   // b is a column
	storeColumn  // b is a column
)

var actions = [sym.OpLookup + 1]action{
	sym.OpAdd: add, sym.OpSub: subtract, sym.OpMul: multiply, sym.OpDiv: divide, sym.OpNeg: negate,
	sym.OpLookup: lookup,
}

// reads returns the cells that a step reads.
func (s *step) reads() (cells [3]int32, count int) {
	switch s.action {
	case loadColumn:
	case move, storeColumn, lookup:
		count = 1
	case productPlus, productMinus, minusProduct:
		count = 3
	default:
		count = s.math.Arity()
	}
	return [3]int32{s.a, s.b, s.c}, count
}

// execute carries out runs of steps. The steps of a run have one action, so it is chosen once.
func execute(runs [][]step, cells []float64, arrays [][]float64, columns []program.Column, row int) {
	for _, run := range runs {
		switch run[0].action {
		case move:
			for i := range run {
				s := &run[i]
				cells[s.to] = cells[s.a]
			}
		case add:
			for i := range run {
				s := &run[i]
				cells[s.to] = cells[s.a] + cells[s.b]
			}
		case subtract:
			for i := range run {
				s := &run[i]
				cells[s.to] = cells[s.a] - cells[s.b]
			}
		case multiply:
			for i := range run {
				s := &run[i]
				cells[s.to] = cells[s.a] * cells[s.b]
			}
		case divide:
			for i := range run {
				s := &run[i]
				cells[s.to] = cells[s.a] / cells[s.b]
			}
		case negate:
			for i := range run {
				s := &run[i]
				cells[s.to] = -cells[s.a]
			}
		case productPlus:
			for i := range run {
				s := &run[i]
				cells[s.to] = float64(cells[s.a]*cells[s.b]) + cells[s.c]
			}
		case productMinus:
			for i := range run {
				s := &run[i]
				cells[s.to] = float64(cells[s.a]*cells[s.b]) - cells[s.c]
			}
		case minusProduct:
			for i := range run {
				s := &run[i]
				cells[s.to] = cells[s.c] - float64(cells[s.a]*cells[s.b])
			}
		case loadColumn:
			for i := range run {
				s := &run[i]
				cells[s.to] = cells[columns[s.b].At(row)]
			}
		case storeColumn:
			for i := range run {
				s := &run[i]
				cells[columns[s.b].At(row)] = cells[s.a]
			}
		case lookup:
			for i := range run {
				s := &run[i]
				cells[s.to] = sym.Element(arrays[s.b], cells[s.a])
			}
		case evaluate:
			for i := range run {
				s := &run[i]
				cells[s.to] = s.math.Eval(cells[s.a], cells[s.b], cells[s.c])
			}
		}
	}
}
