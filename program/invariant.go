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
		before := lift(vs, s.body, w)
		body = slices.Insert(body, i, before...)
		i += len(before)
	}
	return body
}

// lifting gathers the kernel that runs before one loop.
type lifting struct {
	*outline
	variables *variables
	written   set // by the loop
}

func lift(vs *variables, body []*statement, w *workspace) []*statement {
	if !slices.ContainsFunc(body, hasElementary) {
		return nil
	}
	l := lifting{variables: vs, written: newSet(vs.count()), outline: newOutline(w, func() Slot {
		n := vs.temporary(vs.words.number("invariant"))
		vs.at(n).assigned = true
		return n
	})}
	noteWrites(body, l.written)
	for _, s := range body {
		l.kernel(s, math.MaxInt32)
	}
	// A branch may not be taken, so it only shares what is computed anyway.
	computed := l.ops.Len()
	for _, outer := range body {
		for s := range statements(outer.body) {
			l.kernel(s, computed)
		}
	}
	return l.body()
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

// kernel replaces costly values by loads, if their numbers in the outline are below limit.
func (l *lifting) kernel(s *statement, limit int32) {
	if !hasElementary(s) {
		return
	}
	ops := s.ops
	grade, twin := l.workspace.zeros(len(ops)), l.workspace.zeros(len(ops))
	for i := range ops {
		if grade[i] = l.grade(ops[i], grade); grade[i] != varying {
			twin[i] = l.intern(ops[i].renumbered(twin))
		}
		if grade[i] == costly && twin[i] < limit {
			ops[i] = outlined
		}
	}
	s.ops = l.connect(ops, twin)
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
