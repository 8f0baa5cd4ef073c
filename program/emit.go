package program

import (
	"cmp"
	"slices"

	"mbs/sym"
)

// emitter turns statements over variables into instructions over slots.
type emitter struct {
	*Builder
	program *Program
	slots   []Slot // by variable
	// These map the builder's numbers to the program's, which leave out the unused.
	matrixIndex, functionIndex, arrayIndex map[int]int
	flags                                  []label
	checks                                 validation
	loadedAt                               []int32 // by variable: 1 + its Load in the kernel at hand, or 0
}

func (b *Builder) emit(routines []*routine, l *layout, size int) *Program {
	p := &Program{State: len(b.state), Memory: make([]float64, size)}
	e := emitter{
		Builder: b, program: p, slots: l.slots(), checks: validation{Program: p},
		matrixIndex: map[int]int{}, functionIndex: map[int]int{}, arrayIndex: map[int]int{},
		loadedAt: make([]int32, b.variables.count()),
	}
	p.names = slotNames{words: words{list: b.variables.words.list}, slots: make([]label, size), accesses: map[*Kernel][]label{}}
	for n, v := range b.variables.each {
		if s := e.slots[n]; s != nowhere && p.names.slots[s] == (label{}) {
			p.names.slots[s] = v.label
		}
	}
	for n, value := range b.variables.presets {
		if b.variables.at(n).role != scratch {
			p.Memory[e.slots[n]] = value
		}
	}
	for _, a := range l.arrays {
		if a.presets != nil {
			copy(p.Memory[a.origin:], a.presets)
		}
	}
	for s, n := range b.variables.leading {
		p.names.declared = append(p.names.declared, declared{b.variables.at(n).id, Slot(s)})
	}
	slices.SortFunc(p.names.declared, func(a, b declared) int { return cmp.Compare(a.id, b.id) })
	for i, r := range routines {
		r.index, e.flags = i, nil
		p.Routines = append(p.Routines, Routine{Name: r.name, Entry: r.entry, Body: e.block(r.body)})
		p.names.flags = append(p.names.flags, e.flags)
		r.body = nil
	}
	return p
}

func (e *emitter) block(body []*statement) (out []Instruction) {
	for _, s := range body {
		out = append(out, e.instruction(s))
	}
	return out
}

func (e *emitter) instruction(s *statement) Instruction {
	switch s.verb {
	case repeating:
		e.flags = append(e.flags, e.variables.at(s.flag).label)
		return Repeat{Limit: s.number, Done: e.slots[s.flag], Body: e.block(s.body)}
	case branching:
		e.flags = append(e.flags, e.variables.at(s.flag).label)
		return When{Condition: e.slots[s.flag], Body: e.block(s.body)}
	case invoking:
		return Invoke{s.callee.index}
	case factoring:
		return Factor{e.matrix(s.number)}
	case solving:
		return Solve{e.matrix(s.number), e.span(s.writes)}
	case calling:
		return Call{listed(e.functionIndex, s.number, &e.program.Functions, func() Function {
			f := e.functions[s.number]
			f.Arguments, f.Results = e.span(f.Arguments), e.span(f.Results)
			return f
		})}
	}
	return e.kernel(s)
}

// listed returns the place in list of the builder's item n, which it adds on first use.
func listed[T any](index map[int]int, n int, list *[]T, item func() T) int {
	i, known := index[n]
	if !known {
		i = len(*list)
		index[n] = i
		*list = append(*list, item())
	}
	return i
}

func (e *emitter) matrix(n int) int {
	return listed(e.matrixIndex, n, &e.program.Matrices, func() Matrix {
		m := e.matrices[n].Matrix
		if e.slots[m.Values.Start] == nowhere {
			e.fail("the matrix %s is solved and never factored", m.Name)
		}
		m.Values = e.span(m.Values)
		return m
	})
}

func (e *emitter) span(r Range) Range {
	if r.Len == 0 {
		return Range{}
	}
	return Range{e.slots[r.Start], r.Len}
}

func (e *emitter) kernel(s *statement) *Kernel {
	k := &Kernel{Ops: s.ops, Table: s.table}
	if k.Table == nil {
		k.Ops = storeEarly(s.ops, e.loadedAt)
	}
	s.ops = nil
	var labels []label
	for i := range k.Ops {
		switch op := &k.Ops[i]; {
		case op.Kind == Constant:
			k.Constants = append(k.Constants, op.literal())
			*op = Op{Kind: Constant, A: int32(len(k.Constants) - 1)}
		case op.Kind == Load || op.Kind == Store:
			labels = append(labels, e.variables.at(Slot(op.A)).label)
			op.A = int32(e.slots[op.A])
		case op.Kind == LoadColumn || op.Kind == StoreColumn:
			labels = append(labels, e.variables.at(k.Table.Columns[op.A].At(0)).label)
		case op.Math == sym.OpLookup:
			op.B = int32(listed(e.arrayIndex, int(op.B), &e.program.Arrays, func() []float64 { return e.graph.Arrays()[op.B] }))
		}
	}
	e.program.names.accesses[k] = labels
	if k.Table != nil {
		e.table(k)
	}
	return k
}

func (e *emitter) table(k *Kernel) {
	for i := range k.Table.Columns {
		c := &k.Table.Columns[i]
		for row, n := range c.Slots {
			c.Slots[row] = e.slots[n]
		}
		if c.Slots == nil {
			c.Start = e.slots[c.Start]
		}
	}
	k.Table.Independent = k.Table.Independent || e.checks.independent(k)
}

// storeEarly moves each store up to its value, or to the load of its variable
// if that comes later, which frees registers. loadedAt is zero before and after.
func storeEarly(ops []Op, loadedAt []int32) []Op {
	waiting := make([]int32, len(ops)) // lists of stores: a value has the head, a store the next
	for i, op := range ops {
		if op.Kind == Load {
			loadedAt[op.A] = int32(i + 1)
		}
	}
	for i, op := range slices.Backward(ops) {
		if op.Kind == Store {
			after := max(op.B, loadedAt[op.A]-1)
			waiting[i], waiting[after] = waiting[after], int32(i)
		}
	}
	out, to := make([]Op, 0, len(ops)), make([]int32, len(ops))
	for i, op := range ops {
		if op.Kind == Store {
			continue
		}
		if op.Kind == Load {
			loadedAt[op.A] = 0
		}
		to[i] = int32(len(out))
		out = append(out, op.renumbered(to))
		for store := waiting[i]; store != 0; store = waiting[store] {
			out = append(out, ops[store].renumbered(to))
		}
	}
	return out
}
