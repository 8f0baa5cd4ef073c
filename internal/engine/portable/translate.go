package portable

import (
	"math"

	"mbs/program"
	"mbs/sym"
)

// translator turns kernels into steps. A value lives in its own slot if it was
// loaded and nothing overwrites it, and otherwise in a temporary.
type translator struct {
	slots       int32
	temporaries int32
	constants   []float64
	constantAt  map[uint64]int32
	kernels     map[*program.Kernel][][]step
	// lastStore[s] is the number of the last operation to store slot s, counting
	// from 1 through all kernels so far.
	lastStore  []int
	operations int
	accesses   []access // by cell
	levels     int      // in all kernels so far
}

func newTranslator(p *program.Program) *translator {
	return &translator{
		slots:      int32(len(p.Memory)),
		constantAt: map[uint64]int32{},
		kernels:    map[*program.Kernel][][]step{},
		lastStore:  make([]int, len(p.Memory)),
	}
}

func (t *translator) body(body []program.Instruction) []node {
	nodes := make([]node, len(body))
	for i, instruction := range body {
		nodes[i].instruction = instruction
		switch in := instruction.(type) {
		case *program.Kernel:
			if _, done := t.kernels[in]; !done {
				t.kernels[in] = t.group(t.kernel(in), in.Table != nil)
			}
			nodes[i].runs = t.kernels[in]
		case program.Repeat:
			nodes[i].body = t.body(in.Body)
		case program.When:
			nodes[i].body = t.body(in.Body)
		}
	}
	return nodes
}

// constant returns a negative stand-in for a constant's cell, which finish replaces.
func (t *translator) constant(value float64) int32 {
	cell, known := t.constantAt[math.Float64bits(value)]
	if !known {
		cell = ^int32(len(t.constants))
		t.constantAt[math.Float64bits(value)] = cell
		t.constants = append(t.constants, value)
	}
	return cell
}

// finish places the constants after the temporaries.
func (t *translator) finish() (temporaries int, constants []float64) {
	place := func(cell int32) int32 {
		if cell < 0 {
			return t.slots + t.temporaries + ^cell
		}
		return cell
	}
	for _, runs := range t.kernels {
		for _, run := range runs {
			for i, s := range run {
				run[i].a, run[i].b, run[i].c = place(s.a), place(s.b), place(s.c)
			}
		}
	}
	return int(t.temporaries), t.constants
}

// operands returns the values that an operation reads.
func operands(op program.Op) (values [3]int32, count int) {
	switch {
	case op.Kind == program.Store || op.Kind == program.StoreColumn:
		return [3]int32{op.B}, 1
	case op.Kind != program.Compute:
		return values, 0
	case op.Math == sym.OpLookup:
		return [3]int32{op.A}, 1
	}
	return [3]int32{op.A, op.B, op.C}, op.Math.Arity()
}

func (t *translator) kernel(k *program.Kernel) []step {
	first := t.operations + 1
	t.operations += len(k.Ops)
	uses := make([]int32, len(k.Ops))
	storesColumns := false
	for i, op := range k.Ops {
		values, count := operands(op)
		for _, v := range values[:count] {
			uses[v]++
		}
		if op.Kind == program.Store {
			t.lastStore[op.A] = first + i
		}
		storesColumns = storesColumns || op.Kind == program.StoreColumn
	}
	deferred := deferProducts(k.Ops, uses)

	steps := make([]step, 0, len(k.Ops))
	cells := make([]int32, len(k.Ops))
	next := t.slots
	for i, op := range k.Ops {
		var s step
		switch op.Kind {
		case program.Constant:
			cells[i] = t.constant(k.Constants[op.A])
			continue
		case program.Store:
			steps = append(steps, step{action: move, to: op.A, a: cells[op.B]})
			continue
		case program.StoreColumn:
			steps = append(steps, step{action: storeColumn, a: cells[op.B], b: op.A})
			continue
		case program.Load:
			if !storesColumns && t.lastStore[op.A] < first+i {
				cells[i] = op.A
				continue
			}
			s = step{action: move, a: op.A}
		case program.LoadColumn:
			s = step{action: loadColumn, b: op.A}
		case program.Compute:
			if deferred[i] {
				continue
			}
			s = computation(k.Ops, op, deferred, cells)
		}
		s.to, cells[i] = next, next
		next++
		steps = append(steps, s)
	}
	t.temporaries = max(t.temporaries, next-t.slots)
	return steps
}

// deferProducts marks the products that the one sum or difference using them will compute.
func deferProducts(ops []program.Op, uses []int32) []bool {
	deferred := make([]bool, len(ops))
	for _, op := range ops {
		if op.Kind != program.Compute || op.Math != sym.OpAdd && op.Math != sym.OpSub {
			continue
		}
		for _, v := range [...]int32{op.B, op.A} {
			if uses[v] == 1 && ops[v].Kind == program.Compute && ops[v].Math == sym.OpMul {
				deferred[v] = true
				break
			}
		}
	}
	return deferred
}

func computation(ops []program.Op, op program.Op, deferred []bool, cells []int32) step {
	s := step{action: actions[op.Math], math: op.Math}
	values, count := operands(op)
	switch {
	case s.action == lookup:
		s.b = op.B
	case s.action == add && deferred[op.A]:
		s.action, values, count = productPlus, [3]int32{ops[op.A].A, ops[op.A].B, op.B}, 3
	case s.action == add && deferred[op.B]:
		s.action, values, count = productPlus, [3]int32{ops[op.B].A, ops[op.B].B, op.A}, 3
	case s.action == subtract && deferred[op.A]:
		s.action, values, count = productMinus, [3]int32{ops[op.A].A, ops[op.A].B, op.B}, 3
	case s.action == subtract && deferred[op.B]:
		s.action, values, count = minusProduct, [3]int32{ops[op.B].A, ops[op.B].B, op.A}, 3
	}
	fields := [...]*int32{&s.a, &s.b, &s.c}
	for i, v := range values[:count] {
		*fields[i] = cells[v]
	}
	return s
}
