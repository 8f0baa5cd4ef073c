package mechanism

import (
	"slices"

	"mbs/sym"
)

// reached marks nodes by their numbers.
type reached []bool

func (marks reached) mark(expressions ...sym.Expr) {
	for _, e := range expressions {
		if id := e.ID(); id >= 0 && !marks[id] {
			marks[id] = true
			for i := range e.Op().Arity() {
				marks.mark(e.Operand(i))
			}
		}
	}
}

func (marks reached) some(lists ...[]sym.Expr) bool {
	return slices.ContainsFunc(lists, func(list []sym.Expr) bool {
		return slices.ContainsFunc(list, func(e sym.Expr) bool { return e.ID() >= 0 && marks[e.ID()] })
	})
}

// prune drops the functions, measures and reactions that nothing uses in the end.
func (r *resolver) prune() {
	marks := make(reached, r.Graph.Len())
	loaded := make([]bool, len(r.Measures))
	for _, load := range r.Loads {
		marks.mark(load.Value[:]...)
		loaded[load.Measure] = true
	}
	for _, c := range slices.Concat(r.Constraints, r.Initial) {
		marks.mark(c.Residual)
	}
	for _, s := range r.States {
		marks.mark(s.Initial, s.Rate)
	}
	for _, root := range slices.Concat(r.Roots, r.InitialRoots) {
		marks.mark(slices.Concat(root.Guesses, root.Residuals)...)
	}
	for _, s := range r.Samples {
		marks.mark(s.Next)
	}
	for _, output := range r.Outputs {
		marks.mark(output.Value)
	}
	for _, f := range slices.Backward(r.Functions) {
		if marks.some(f.Results, f.Partials) {
			marks.mark(f.Arguments...)
		}
	}
	r.Functions = slices.DeleteFunc(r.Functions, func(f Function) bool { return !marks.some(f.Results, f.Partials) })
	r.orderCalls()

	renumbered, kept := make([]int, len(r.Measures)), 0
	for i := range r.Measures {
		if m := &r.Measures[i]; loaded[i] || marks.some(m.Value[:], m.Rate[:], m.Acceleration[:]) {
			renumbered[i], r.Measures[kept] = kept, *m
			kept++
		}
	}
	r.Measures = r.Measures[:kept]
	for i := range r.Loads {
		r.Loads[i].Measure = renumbered[r.Loads[i].Measure]
	}
	for i := range r.Joints {
		if j := &r.Joints[i]; !marks.some(j.Force[:], j.Torque[:]) {
			j.Force, j.Torque = sym.Vec{}, sym.Vec{}
		}
	}
}
