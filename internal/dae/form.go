package dae

import (
	"mbs/internal/stencil"
	"mbs/sym"
)

// A form is an expression as Σ coefficient·column + rest. The columns are
// unknowns, and neither the coefficients nor the rest contain any of them.
type form struct {
	terms []sym.Term
	rest  sym.Expr
}

func (f form) plus(k sym.Expr, g form) form {
	return form{stencil.Combine(f.terms, k, g.terms), f.rest.Add(k.Mul(g.rest))}
}

// A splitter finds forms.
type splitter struct {
	*System
	isColumn func(unknown int) bool
	// curved holds the columns that were met in a nonlinear place, after which forms are not to be trusted.
	curved map[int]bool
	// onCurve, if not nil, sees each form that stands in such a place.
	onCurve func(form)
	memo    map[sym.Expr]form
}

func (s *System) newSplitter(isColumn func(unknown int) bool) *splitter {
	return &splitter{System: s, isColumn: isColumn, curved: map[int]bool{}, memo: map[sym.Expr]form{}}
}

// linear returns the form of e, and whether it has one.
func (s *System) linear(e sym.Expr, isColumn func(unknown int) bool) (form, bool) {
	p := s.newSplitter(isColumn)
	f := p.split(e)
	return f, len(p.curved) == 0
}

func (p *splitter) split(e sym.Expr) form {
	if !p.involves(e) {
		return form{rest: e}
	}
	if e.Op() == sym.OpVariable {
		if i := p.index[e]; p.isColumn(i) {
			return form{terms: []sym.Term{{Index: i, Value: sym.Const(1)}}}
		}
		return form{rest: e}
	}
	f, known := p.memo[e]
	if !known {
		f = p.operation(e)
		p.memo[e] = f
		p.spend(1 + len(f.terms))
	}
	return f
}

func (p *splitter) operation(e sym.Expr) form {
	var of [3]form
	free := true
	for i := range e.Op().Arity() {
		of[i] = p.split(e.Operand(i))
		free = free && len(of[i].terms) == 0
	}
	a, b, one := of[0], of[1], sym.Const(1)
	switch op := e.Op(); {
	case free:
		return form{rest: e}
	case op == sym.OpAdd:
		return a.plus(one, b)
	case op == sym.OpSub:
		return a.plus(one.Neg(), b)
	case op == sym.OpNeg:
		return form{}.plus(one.Neg(), a)
	case op == sym.OpMul:
		if p.straight(a) > p.straight(b) || len(b.terms) == 0 {
			return form{}.plus(p.curve(e.Operand(1), b), a)
		}
		return form{}.plus(p.curve(e.Operand(0), a), b)
	case op == sym.OpDiv:
		return form{}.plus(one.Div(p.curve(e.Operand(1), b)), a)
	case op == sym.OpSelect:
		return choose(p.curve(e.Operand(0), a), b, of[2])
	}
	for i := range e.Op().Arity() {
		p.curve(e.Operand(i), of[i])
	}
	return form{rest: e}
}

// straight counts the columns of a form that still count as linear.
func (p *splitter) straight(f form) (n int) {
	for _, t := range f.terms {
		if !p.curved[t.Index] {
			n++
		}
	}
	return n
}

// curve notes that e, whose form is f, stands in a nonlinear place, and returns it.
func (p *splitter) curve(e sym.Expr, f form) sym.Expr {
	for _, t := range f.terms {
		p.curved[t.Index] = true
	}
	if p.onCurve != nil {
		p.onCurve(f)
	}
	return e
}

func choose(condition sym.Expr, yes, no form) form {
	var zero sym.Expr
	f := form{rest: sym.Select(condition, yes.rest, no.rest)}
	for a, b := yes.terms, no.terms; len(a)+len(b) > 0; {
		var t sym.Term
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Index < b[0].Index:
			t, a = sym.Term{Index: a[0].Index, Value: sym.Select(condition, a[0].Value, zero)}, a[1:]
		case len(a) == 0 || b[0].Index < a[0].Index:
			t, b = sym.Term{Index: b[0].Index, Value: sym.Select(condition, zero, b[0].Value)}, b[1:]
		default:
			t, a, b = sym.Term{Index: a[0].Index, Value: sym.Select(condition, a[0].Value, b[0].Value)}, a[1:], b[1:]
		}
		f.terms = append(f.terms, t)
	}
	return f
}

// join undoes split.
func (s *System) join(f form) sym.Expr {
	terms := []sym.Expr{f.rest}
	for _, t := range f.terms {
		terms = append(terms, t.Value.Mul(s.unknowns[t.Index].symbol))
	}
	return sym.Sum(terms...)
}

func anyColumn(int) bool { return true }
