package program

import (
	"math"
	"slices"

	"mbs/sym"
)

// liftInvariants computes before a loop the elementary functions that it would
// repeat on the same arguments, such as those of time in Newton's iteration, and
// what follows from them. Cheaper values are not worth a store and a load.
func liftInvariants(vs *variables, body []*statement, w *workspace) []*statement {
	for i := 0; i < len(body); i++ {
		s := body[i]
		if s.body = liftInvariants(vs, s.body, w); s.verb != repeating {
			continue
		}
		if before := lift(vs, s.body, w); before != nil {
			body = slices.Insert(body, i, before)
			i++
		}
	}
	return body
}

// lifting gathers the kernel that runs before one loop.
type lifting struct {
	variables *variables
	workspace *workspace
	written   set // by the loop
	before    values
	homes     map[int32]Slot // by value of before
	stores    []Op
}

func lift(vs *variables, body []*statement, w *workspace) *statement {
	if !slices.ContainsFunc(body, hasElementary) {
		return nil
	}
	l := lifting{variables: vs, workspace: w, written: newSet(vs.count()), homes: map[int32]Slot{}}
	noteWrites(body, l.written)
	for _, s := range body {
		l.kernel(s, math.MaxInt32)
	}
	// A branch may not be taken, so it only shares what is computed anyway.
	computed := l.before.ops.Len()
	for _, outer := range body {
		for s := range statements(outer.body) {
			l.kernel(s, computed)
		}
	}
	if len(l.stores) == 0 {
		return nil
	}
	return &statement{verb: computing, ops: append(l.before.ops.Slice(len(l.stores)), l.stores...)}
}

func isElementary(op Op) bool {
	return op.Kind == Compute && op.Math >= sym.OpSin && op.Math <= sym.OpPow
}

func hasElementary(s *statement) bool { return slices.ContainsFunc(s.ops, isElementary) }

// The grades of a value, each above those of its operands.
const (
	ofParameters = iota // left to Derive
	cheap
	costly
	varying
)

// kernel replaces costly values by loads, if their numbers in before are below limit.
func (l *lifting) kernel(s *statement, limit int32) {
	if !hasElementary(s) {
		return
	}
	const lifted = -1
	ops := s.ops
	grade, twin := l.workspace.zeros(len(ops)), l.workspace.zeros(len(ops))
	for i := range ops {
		if grade[i] = l.grade(ops[i], grade); grade[i] != varying {
			twin[i] = l.before.intern(ops[i].renumbered(twin))
		}
		if grade[i] == costly && twin[i] < limit {
			ops[i] = Op{Kind: Load, A: lifted}
		}
	}
	needed := neededByStores(ops)
	for i := range needed.members() {
		if ops[i].Kind == Load && ops[i].A == lifted {
			ops[i].A = int32(l.home(twin[i]))
		}
	}
	s.ops = only(ops, needed, l.workspace)
}

func (l *lifting) grade(op Op, grades []int32) (grade int32) {
	switch {
	case op.Kind == Store, op.Kind == Load && l.written.has(op.A):
		return varying
	case op.Kind == Load && l.variables.at(Slot(op.A)).role != fixed:
		return cheap
	}
	for port := range op.operands() {
		grade = max(grade, grades[op.input(port)])
	}
	if grade == cheap && isElementary(op) {
		return costly
	}
	return grade
}

func (l *lifting) home(value int32) Slot {
	n, known := l.homes[value]
	if !known {
		n = l.variables.temporary(l.variables.words.number("invariant"))
		l.variables.at(n).assigned = true
		l.homes[value], l.stores = n, append(l.stores, Op{Kind: Store, A: int32(n), B: value})
	}
	return n
}
