package engine

import (
	"errors"
	"math"
	"math/rand/v2"

	"mbs/program"
	"mbs/sym"
)

// kernel builds a kernel operation by operation.
type kernel struct{ program.Kernel }

func (k *kernel) op(op program.Op) int32 {
	k.Ops = append(k.Ops, op)
	return int32(len(k.Ops) - 1)
}

func (k *kernel) constant(x float64) int32 {
	k.Constants = append(k.Constants, x)
	return k.op(program.Op{Kind: program.Constant, A: int32(len(k.Constants) - 1)})
}

func (k *kernel) compute(math sym.Op, operands ...int32) int32 {
	var o [3]int32
	copy(o[:], operands)
	return k.op(program.Op{Kind: program.Compute, Math: math, A: o[0], B: o[1], C: o[2]})
}

func (k *kernel) load(slot int) int32 { return k.op(program.Op{Kind: program.Load, A: int32(slot)}) }

func (k *kernel) store(slot int, value int32) {
	k.op(program.Op{Kind: program.Store, A: int32(slot), B: value})
}

func (k *kernel) loadColumn(column int) int32 {
	return k.op(program.Op{Kind: program.LoadColumn, A: int32(column)})
}

func (k *kernel) storeColumn(column int, value int32) {
	k.op(program.Op{Kind: program.StoreColumn, A: int32(column), B: value})
}

func programOf(slots int, body ...program.Instruction) *program.Program {
	return &program.Program{Memory: make([]float64, slots), Routines: []program.Routine{{Entry: true, Body: body}}}
}

// diagonal factors a diagonal matrix, and refuses one whose first entry is above limit.
type diagonal struct {
	entries [3]float64
	limit   float64
}

func (d *diagonal) Factor(values []float64) error {
	if copy(d.entries[:], values); values[0] > d.limit {
		return errRefused
	}
	return nil
}

var errRefused = errors.New("refused")

func (d *diagonal) Solve(b []float64) {
	for i := range b {
		b[i] /= 1 + math.Abs(d.entries[i])
	}
}

func diagonalMatrix(values program.Slot, limit float64) program.Matrix {
	return program.Matrix{
		Pattern: program.Pattern{Size: 3, Rows: []int{0, 1, 2}, Cols: []int{0, 1, 2}},
		Values:  program.Range{Start: values, Len: 3},
		New:     func() program.Factorization { return &diagonal{limit: limit} },
	}
}

// author writes random programs.
//
// An exact author uses only operations that round alike on every engine: its
// products are by powers of two, so that fusing them changes nothing. The other
// uses every operation. Rounding errors can grow without bound in its programs,
// so they serve to compare forms of native code, which must agree to the bit.
type author struct {
	*rand.Rand
	exact bool
}

const authorSlots = 700

func randomProgram(seed uint64, exact bool) *program.Program {
	a := author{rand.New(rand.NewPCG(seed, 1)), exact}
	p := &program.Program{
		Memory:   a.memory(),
		Arrays:   [][]float64{{0.5}, {3, -1, 0, 2.5, -4}},
		Matrices: []program.Matrix{diagonalMatrix(5, math.Inf(1))},
		Functions: []program.Function{{
			Arguments: program.Range{Start: 2, Len: 2}, Results: program.Range{Start: 9, Len: 2},
			Run: func(results, arguments []float64) { results[0] = arguments[0] - arguments[1] },
		}},
	}
	for routine := range 3 {
		body := append([]program.Instruction{program.Factor{}}, a.body(routine, 2)...)
		p.Routines = append(p.Routines, program.Routine{Entry: true, Body: body})
	}
	return p
}

func (a author) memory() []float64 {
	memory := make([]float64, authorSlots)
	for i := range memory {
		if a.IntN(5) > 0 {
			memory[i] = 2 * a.NormFloat64()
		}
	}
	return memory
}

// slot favours a few slots, so that operations meet.
func (a author) slot() int { return a.IntN([]int{12, 60, authorSlots}[a.IntN(3)]) }

func (a author) body(routine, depth int) (body []program.Instruction) {
	for range 1 + a.IntN(4) {
		body = append(body, a.instruction(routine, depth))
	}
	return body
}

func (a author) instruction(routine, depth int) program.Instruction {
	switch choice := a.IntN(12); {
	case choice == 0 && depth > 0:
		return program.Repeat{Limit: 1 + a.IntN(3), Done: program.Slot(a.slot()), Body: a.body(routine, depth-1)}
	case choice == 1 && depth > 0:
		return program.When{Condition: program.Slot(a.slot()), Body: a.body(routine, depth-1)}
	case choice == 2 && routine > 0:
		return program.Invoke{Routine: a.IntN(routine)}
	case choice == 3:
		return []program.Instruction{
			program.Factor{}, program.Call{}, program.Solve{Vector: program.Range{Start: program.Slot(a.IntN(9)), Len: 3}},
		}[a.IntN(3)]
	case choice < 7:
		return a.kernel(a.orderedTable())
	case choice < 9:
		return a.kernel(a.independentTable())
	}
	return a.kernel(nil)
}

// orderedTable has columns that overlap in any way, and often follow each other by a row.
func (a author) orderedTable() *program.Table {
	t := &program.Table{Rows: a.IntN(9)}
	for range 1 + a.IntN(8) {
		c := program.Column{Start: program.Slot(80 + a.IntN(400)), Stride: program.Slot(a.IntN(17) - 8)}
		switch a.IntN(4) {
		case 0:
			c.Slots = make([]program.Slot, t.Rows)
			for row := range c.Slots {
				c.Slots[row] = program.Slot(a.slot())
			}
		case 1:
			t.Columns = append(t.Columns, program.Column{Start: c.Start + c.Stride, Stride: c.Stride})
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

// independentTable keeps each column, or pair that shares rows, in a region of its own above slot 60.
func (a author) independentTable() *program.Table {
	t := &program.Table{Rows: 1 + a.IntN(15), Independent: true}
	dense := a.IntN(2) == 0
	for region := range program.Slot(1 + a.IntN(10)) {
		c := program.Column{Start: 60 + 64*region, Stride: 1}
		switch choice := a.IntN(5); {
		case dense:
		case choice == 0:
			c.Start, c.Stride = c.Start+60, -program.Slot(1+a.IntN(4))
		case choice == 1:
			c.Stride = program.Slot(2 + a.IntN(3))
		case choice == 2:
			twin := program.Column{}
			for _, place := range a.Perm(30)[:t.Rows] {
				c.Slots = append(c.Slots, c.Start+2*program.Slot(place))
				twin.Slots = append(twin.Slots, c.Start+program.Slot(2*place+min(a.IntN(20), 1)))
			}
			t.Columns = append(t.Columns, twin)
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

func (a author) kernel(table *program.Table) *program.Kernel {
	k := &kernel{program.Kernel{Table: table}}
	values := []int32{k.load(a.IntN(60))}
	reach := []int{3, 10, 200}[a.IntN(3)] // the longest leaves registers short
	pick := func() int32 { return values[len(values)-1-a.IntN(min(reach, len(values)))] }
	independent := table != nil && table.Independent
	for range a.IntN(30 + reach) {
		switch choice := a.IntN(12); {
		case choice == 0:
			values = append(values, k.constant([]float64{0, 1, -2, 0.3, 1e13}[a.IntN(5)]))
		case choice == 1 && independent:
			values = append(values, k.load(a.IntN(60)))
		case choice == 1 || choice == 2 && table == nil:
			values = append(values, k.load(a.slot()))
		case choice == 2:
			values = append(values, k.loadColumn(a.IntN(len(table.Columns))))
		case choice == 3 && !independent || choice == 4 && table == nil:
			k.store(a.slot(), a.finite(k, pick()))
		case choice <= 4:
			k.storeColumn(a.IntN(len(table.Columns)), a.finite(k, pick()))
		default:
			values = append(values, a.operation(k, pick))
		}
	}
	return &k.Kernel
}

// finite mostly keeps NaN and infinities from filling the memory.
func (a author) finite(k *kernel, x int32) int32 {
	if a.IntN(8) == 0 {
		return x
	}
	return k.compute(sym.OpMax, k.compute(sym.OpMin, x, k.constant(7+a.Float64())), k.constant(-9))
}

func (a author) operation(k *kernel, pick func() int32) int32 {
	op := []sym.Op{sym.OpAdd, sym.OpSub, sym.OpMul, sym.OpNeg}[a.IntN(4)]
	switch choice := a.IntN(12); {
	case choice == 0:
		return k.compute(sym.OpLookup, pick(), int32(a.IntN(2)))
	case choice == 1 && !a.exact:
		op = sym.OpSin + sym.Op(a.IntN(int(sym.OpLookup-sym.OpSin)))
	case choice < 5:
		op = sym.OpAdd + sym.Op(a.IntN(int(sym.OpSin-sym.OpAdd)))
	}
	x, y := pick(), pick()
	if op == sym.OpMul && a.exact {
		y = k.constant([]float64{2, -0.5, -1}[a.IntN(3)])
	}
	result := k.compute(op, x, y, pick())
	if op == sym.OpMul && a.IntN(2) == 0 {
		return k.compute(sym.OpAdd+sym.Op(a.IntN(2)), pick(), result)
	}
	return result
}
