package sym

import "math"

const pageSize = 128

// memo remembers a result for each node. It is paged so that a pass over a few
// nodes of a large graph stays small.
type memo[T any] struct{ pages []*page[T] }

type page[T any] struct {
	known  [pageSize]bool
	values [pageSize]T
}

func (m *memo[T]) get(e Expr) (value T, ok bool) {
	if p := e.bits / pageSize; p < uint64(len(m.pages)) && m.pages[p] != nil {
		return m.pages[p].values[e.bits%pageSize], m.pages[p].known[e.bits%pageSize]
	}
	return value, false
}

func (m *memo[T]) put(e Expr, value T) T {
	p := int(e.bits / pageSize)
	if p >= len(m.pages) {
		m.pages = append(m.pages, make([]*page[T], p+1-len(m.pages))...)
	}
	if m.pages[p] == nil {
		m.pages[p] = new(page[T])
	}
	m.pages[p].known[e.bits%pageSize], m.pages[p].values[e.bits%pageSize] = true, value
	return value
}

// Substitution returns a function that rewrites expressions with each variable
// v replaced by replace(v), which is asked once for each.
func Substitution(replace func(variable Expr) Expr) func(Expr) Expr {
	var seen memo[Expr]
	var rewrite func(Expr) Expr
	rewrite = func(e Expr) Expr {
		if e.graph == nil {
			return e
		}
		if done, ok := seen.get(e); ok {
			return done
		}
		op := e.Op()
		if op == OpVariable {
			return seen.put(e, replace(e))
		}
		var operands [3]Expr
		for i := range op.Arity() {
			operands[i] = rewrite(e.Operand(i))
		}
		if op == OpLookup {
			number, _ := operands[1].Constant()
			return seen.put(e, Array{e.graph, int(number)}.At(operands[0]))
		}
		return seen.put(e, Apply(op, operands[:op.Arity()]...))
	}
	return rewrite
}

// Evaluation returns a function that computes expressions with each variable v
// at value(v), which is asked once for each.
func Evaluation(value func(variable Expr) float64) func(Expr) float64 {
	rewrite := Substitution(func(v Expr) Expr { return Const(value(v)) })
	return func(e Expr) float64 { return math.Float64frombits(rewrite(e).bits) }
}

// Dependence returns a function that reports whether an expression contains a
// variable for which matches is true.
func Dependence(matches func(variable Expr) bool) func(Expr) bool {
	var seen memo[bool]
	var depends func(Expr) bool
	depends = func(e Expr) bool {
		if e.graph == nil {
			return false
		}
		if answer, ok := seen.get(e); ok {
			return answer
		}
		answer := e.Op() == OpVariable && matches(e)
		for i := 0; i < e.Op().Arity() && !answer; i++ {
			answer = depends(e.Operand(i))
		}
		return seen.put(e, answer)
	}
	return depends
}

// Walk calls visit once for each node of the expressions, operands first.
// Numbers are left out.
func Walk(visit func(Expr), expressions ...Expr) {
	var seen memo[struct{}]
	var walk func(Expr)
	walk = func(e Expr) {
		if _, done := seen.get(e); done || e.graph == nil {
			return
		}
		seen.put(e, struct{}{})
		for i := range e.Op().Arity() {
			walk(e.Operand(i))
		}
		visit(e)
	}
	for _, e := range expressions {
		walk(e)
	}
}

// Operations counts the arithmetic in expressions: written, if each were
// spelled out in full, and shared, when every common part is computed once.
func Operations(expressions ...Expr) (written float64, shared int) {
	var sizes memo[float64]
	var size func(Expr) float64
	size = func(e Expr) float64 {
		e = e.plain()
		if e.Op().Arity() == 0 {
			return 0
		}
		if n, ok := sizes.get(e); ok {
			return n
		}
		shared++
		n := 1.0
		for i := range e.Op().Arity() {
			n += size(e.Operand(i))
		}
		return sizes.put(e, n)
	}
	for _, e := range expressions {
		written += size(e)
	}
	return written, shared
}

// plain strips the operations that only guide differentiation.
func (e Expr) plain() Expr {
	for e.Op() == OpGiven || e.Op() == OpAngle {
		e = e.Operand(0)
	}
	return e
}
