package program

import (
	"slices"

	"mbs/internal/paged"
	"mbs/sym"
)

// lowering merges runs of assignments into kernels.
type lowering struct {
	values
	graph       *sym.Graph
	variables   *variables
	assignments *paged.List[assignment]
	routines    []*routine
	callers     []int // by routine

	memo memo

	holds   []int32          // by variable: 1 + the value assigned in this kernel, -1 - its Load, or 0
	touched paged.List[Slot] // the variables for which holds is set
	stores  int              // how many of them are assigned
	pending []held           // of the open simultaneous group
	fresh   bool             // nothing has run since the entry started
	out     []*statement
}

type held struct {
	target Slot
	value  int32
}

// lower returns the routines that are still needed after inlining, without assigning statements.
func lower(g *sym.Graph, vs *variables, assignments *paged.List[assignment], routines []*routine) []*routine {
	l := lowering{
		values:      values{arrays: g.Arrays()},
		graph:       g,
		variables:   vs,
		assignments: assignments,
		routines:    routines,
		callers:     make([]int, len(routines)),
		memo:        memo{latest: make([]int32, g.Len())},
		holds:       make([]int32, vs.count()),
	}
	for i, r := range slices.Backward(routines) {
		if r.entry || l.callers[i] > 0 {
			for s := range statements(r.body) {
				if s.verb == invoking {
					l.callers[s.number]++
				}
			}
		}
	}
	var remaining []*routine
	for i, r := range routines {
		if r.entry || l.callers[i] > 1 {
			l.fresh = r.entry
			r.body = l.block(r.body)
			remaining = append(remaining, r)
		}
	}
	vs.numbers = paged.List[Slot]{}
	return remaining
}

func (l *lowering) block(body []*statement) []*statement {
	outer := l.out
	l.out = nil
	l.inline(body)
	l.flush()
	body, l.out = l.out, outer
	return body
}

func (l *lowering) inline(body []*statement) {
	for _, s := range body {
		switch {
		case s.verb == assigning:
			l.assign(s.start, s.end)
		case s.verb == invoking && l.callers[s.number] == 1:
			l.inline(l.routines[s.number].body)
		case s.verb == repeating && s.number == 1:
			l.inline(s.body)
		case s.verb == branching && l.isConstant(l.read(s.flag)):
			if !l.is(l.read(s.flag), 0) {
				l.inline(s.body)
			}
		default:
			if s.verb == repeating {
				l.markRaised(s.body)
			}
			l.flush()
			if s.verb == invoking {
				s.callee = l.routines[s.number]
			}
			s.body = l.block(s.body)
			l.out = append(l.out, s)
			for i, target := range s.results {
				l.hold(target, l.read(s.writes.Start+Slot(i)))
			}
		}
	}
}

func (l *lowering) markRaised(body []*statement) {
	for _, s := range body {
		if s.verb == branching {
			v := l.holds[s.flag] - 1
			s.raised = v >= 0 && l.isConstant(v) && !l.is(v, 0)
		}
	}
}

func (l *lowering) assign(start, end int32) {
	for i := start; i < end; i++ {
		a := l.assignments.At(i)
		value, _ := l.value(a.value(l.graph))
		l.pending = append(l.pending, held{a.target, value})
		if a.last {
			for _, h := range l.pending {
				l.hold(h.target, h.value)
			}
			l.pending = l.pending[:0]
		}
	}
}

func (l *lowering) hold(target Slot, value int32) {
	if l.holds[target] == 0 {
		l.touched.Append(target)
	}
	if l.holds[target] <= 0 {
		l.stores++
	}
	l.holds[target] = value + 1
	if id := l.variables.at(target).id; id >= 0 {
		if at, found := l.memo.find(id); found {
			l.memo.forget(at)
		}
	}
}

func (l *lowering) read(n Slot) int32 {
	v := l.variables.at(n)
	switch {
	case v.role == scratch && !v.assigned:
		return l.constant(l.variables.presets[n])
	case l.holds[n] != 0:
		return max(l.holds[n], -l.holds[n]) - 1
	case v.role == scratch && l.fresh:
		return l.constant(l.variables.presets[n])
	}
	load := l.push(Op{Kind: Load, A: int32(n)})
	l.holds[n] = -1 - load
	l.touched.Append(n)
	return load
}

// value returns the value of e, and its entry in the memo or -1.
func (l *lowering) value(e sym.Expr) (v, at int32) {
	if number, ok := e.Constant(); ok {
		return l.constant(number), -1
	}
	if at, found := l.memo.find(int32(e.ID())); found {
		return l.memo.entries.At(at).value, at
	}
	op := e.Op()
	var x, entries [3]int32
	n := op.Arity()
	if op == sym.OpGiven || op == sym.OpAngle || op == sym.OpLookup {
		n = 1
	}
	for i := range n {
		x[i], entries[i] = l.value(e.Operand(i))
	}
	switch op {
	case sym.OpVariable:
		v = l.read(l.variables.of(e))
	case sym.OpGiven, sym.OpAngle:
		v = x[0]
	case sym.OpLookup:
		array, _ := e.Operand(1).Constant()
		v = l.compute(Op{Math: op, A: x[0], B: int32(array)})
	default:
		v = l.compute(Op{Math: op, A: x[0], B: x[1], C: x[2]})
	}
	return v, l.memo.remember(int32(e.ID()), v, entries[:n])
}

// flush ends the open kernel, with all its stores last.
func (l *lowering) flush() {
	var ops []Op
	if l.stores > 0 {
		ops = l.ops.Slice(l.stores)
	}
	for i := range ops {
		if op := &ops[i]; op.Math == sym.OpNeg && ops[op.A].Math == sym.OpSub {
			ops[i] = Op{Math: sym.OpSub, A: ops[op.A].B, B: ops[op.A].A}
		}
	}
	for i := range l.touched.Len() {
		n := int32(*l.touched.At(i))
		if v := l.holds[n] - 1; v >= 0 && (ops[v].Kind != Load || ops[v].A != n) {
			ops = append(ops, Op{})
			ops[len(ops)-1].set(Store, 0, n, v, 0)
		}
		l.holds[n] = 0
	}
	if ops != nil {
		l.out = append(l.out, &statement{verb: computing, ops: ops})
	}
	l.reset()
	l.touched.Truncate(0)
	l.memo.entries.Truncate(0)
	l.stores, l.fresh = 0, false
}
