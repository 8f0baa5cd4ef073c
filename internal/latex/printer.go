package latex

import (
	"fmt"
	"slices"

	"mbs/sym"
)

const (
	// widestLine is what a page has to the right of an equals sign, in em.
	widestLine = 34
	// widestRepeated is the width up to which a shared part is written out at each use.
	widestRepeated = 7
	deepest        = 2
	mostTerms      = 24
	highestPower   = 1000
)

// A printer turns expressions into sums. It gives a name to each part that is shared or would
// not fit, so every sum has a bounded size, and all of them together one linear in the graph's.
type printer struct {
	symbols
	uses  map[sym.Expr]int
	forms map[sym.Expr]sum
	// pending holds the names that are yet to be defined.
	pending []definition
	names   int
}

type definition struct {
	left  string
	right sum
}

// plain strips the operations that only guide differentiation.
func plain(e sym.Expr) sym.Expr {
	for e.Op() == sym.OpGiven || e.Op() == sym.OpAngle {
		e = e.Operand(0)
	}
	return e
}

// operands returns each one once.
func operands(e sym.Expr) (all []sym.Expr) {
	for i := range e.Op().Arity() {
		if x := plain(e.Operand(i)); !slices.Contains(all, x) {
			all = append(all, x)
		}
	}
	return all
}

func isComparison(e sym.Expr) bool { return e.Op() == sym.OpLess || e.Op() == sym.OpLessEqual }

// form returns an expression, or its name.
func (p *printer) form(e sym.Expr) sum {
	e = plain(e)
	if _, known := p.forms[e]; !known && p.worthNaming(e, p.spell(e)) {
		p.name(e)
	}
	return p.spell(e)
}

// define returns an expression, for which a symbol then stands if it needs a name.
func (p *printer) define(variable, e sym.Expr) sum {
	e = plain(e)
	sign := 1.0
	if e.Op() == sym.OpNeg && p.uses[e] == 1 {
		e, sign = plain(e.Operand(0)), -1
	}
	s := p.spell(e)
	if p.worthNaming(e, s) {
		p.forms[e] = single(p.of(variable), letter, s.age())
		p.forms[e][0].k = sign
	}
	if sign < 0 {
		return s.negated()
	}
	return s
}

func (p *printer) worthNaming(e sym.Expr, s sum) bool {
	return p.uses[e] > 1 && !isComparison(e) && !isMultiple(s) && s.box().width > widestRepeated
}

// spell returns an expression without giving the whole of it a new name.
func (p *printer) spell(e sym.Expr) sum {
	if v, isNumber := e.Constant(); isNumber {
		if v == 0 {
			return nil
		}
		return sum{{k: v}}
	}
	if e.Op() == sym.OpVariable {
		return single(p.of(e), letter, e.ID())
	}
	if known, ok := p.forms[e]; ok {
		return known
	}
	for _, x := range operands(e) {
		if s := p.form(x); x.Op() == sym.OpSelect && !isAtom(s) { // cases read best on a line of their own
			p.name(x)
		}
	}
	s := p.compose(e)
	for !fits(s) && p.nameLargest(e) {
		s = p.compose(e)
	}
	p.forms[e] = s
	return s
}

func fits(s sum) bool {
	return len(s) <= mostTerms && !slices.ContainsFunc(s, func(t term) bool {
		b := t.box(false)
		return b.width > widestLine-2 || b.depth > deepest ||
			slices.ContainsFunc(t.factors, func(f factor) bool { return max(f.power, -f.power) > highestPower })
	})
}

// isAtom reports whether a name would be no simpler than s.
func isAtom(s sum) bool {
	return isMultiple(s) && (len(s) == 0 || len(s[0].factors) == 0 || s[0].k == 1 || s[0].k == -1)
}

// isMultiple reports whether s is a number, or a number times a symbol.
func isMultiple(s sum) bool {
	if len(s) != 1 || len(s[0].factors) == 0 {
		return len(s) <= 1
	}
	f := s[0].factors
	return len(f) == 1 && f[0].kind == letter && f[0].power == 1
}

// nameLargest names an operand of e, unless all are as simple as can be.
func (p *printer) nameLargest(e sym.Expr) bool {
	var largest sym.Expr
	most := 0.0
	for _, x := range operands(e) {
		s := p.form(x)
		b := s.box()
		if size := b.width + widestRepeated*float64(b.depth); size > most && !isAtom(s) {
			largest, most = x, size
		}
	}
	if most > 0 {
		p.name(largest)
	}
	return most > 0
}

func (p *printer) name(e sym.Expr) {
	p.names++
	b := box{text: fmt.Sprintf(`\mathsf{w}_{%d}`, p.names), width: 0.8 + 0.4*float64(len(fmt.Sprint(p.names)))}
	p.pending = append(p.pending, definition{b.text, p.forms[e]})
	p.forms[e] = single(b, letter, p.forms[e].age())
}

var functionNames = map[sym.Op]string{
	sym.OpSin: `\sin`, sym.OpCos: `\cos`, sym.OpTan: `\tan`, sym.OpAsin: `\arcsin`, sym.OpAcos: `\arccos`,
	sym.OpSinh: `\sinh`, sym.OpCosh: `\cosh`, sym.OpTanh: `\tanh`, sym.OpExp: `\exp`, sym.OpLog: `\ln`,
	sym.OpMin: `\min`, sym.OpMax: `\max`, sym.OpAtan2: `\operatorname{atan2}`,
}

func (p *printer) compose(e sym.Expr) sum {
	var x [3]sum
	age := 0
	for i := range e.Op().Arity() {
		x[i] = p.form(e.Operand(i))
		age = max(age, x[i].age())
	}
	a, b := x[0], x[1]
	switch e.Op() {
	case sym.OpAdd:
		return a.plus(b)
	case sym.OpSub:
		return a.plus(b.negated())
	case sym.OpNeg:
		return a.negated()
	case sym.OpMul:
		return a.times(b, 1)
	case sym.OpDiv:
		return a.times(b, -1)
	case sym.OpAbs:
		return single(fill(`\left\lvert %s\right\rvert`, 1, a.box()), closed, age)
	case sym.OpFloor:
		return single(fill(`\left\lfloor %s\right\rfloor`, 1.4, a.box()), closed, age)
	case sym.OpSqrt:
		root := single(fill(`\sqrt{%s}`, 1.1, a.box()), open, age)
		root[0].factors[0].radicand = a
		return root
	case sym.OpLess, sym.OpLessEqual:
		return single(fill(`\left[%s\right]`, 1.2, p.relation(e)), closed, age)
	case sym.OpSelect:
		return single(p.cases(plain(e.Operand(0)), b.box(), x[2].box()), bracketed, age)
	case sym.OpPow:
		base := a.box()
		if !isAtom(a) || len(a) != 1 || len(a[0].factors) == 0 || !a[0].positive() {
			base = bracket(base)
		}
		raised := fill("%s^{%s}", 0, base, b.box())
		raised.depth++
		return single(raised, open, age)
	case sym.OpLookup:
		number, _ := e.Operand(1).Constant()
		return single(fill(ArraySymbol(int(number))+"%s", 2, bracket(a.box())), open, age)
	}
	arguments := a.box()
	if e.Op().Arity() == 2 {
		arguments = fill("%s, %s", 0.5, arguments, b.box())
	}
	return single(fill(functionNames[e.Op()]+"%s", 2.8, bracket(arguments)), open, age)
}

// ArraySymbol returns the function that stands for one of a graph's arrays.
func ArraySymbol(number int) string { return fmt.Sprintf(`\mathsf{T}_{%d}`, number+1) }

// relation puts a number on the right.
func (p *printer) relation(e sym.Expr) box {
	a, b := p.form(e.Operand(0)).box(), p.form(e.Operand(1)).box()
	forward, backward := "%s < %s", "%s > %s"
	if e.Op() == sym.OpLessEqual {
		forward, backward = `%s \le %s`, `%s \ge %s`
	}
	if e.Operand(0).Op() == sym.OpConst {
		return fill(backward, 1.4, b, a)
	}
	return fill(forward, 1.4, a, b)
}

func (p *printer) cases(condition sym.Expr, yes, no box) box {
	test := fill(`%s \ne 0`, 2, p.form(condition).box())
	if isComparison(condition) && !isAtom(p.form(condition)) {
		test = p.relation(condition)
	}
	b := fill(`\begin{cases}%s & \text{if } %s \\ {}%s & \text{otherwise}\end{cases}`, 0, yes, test, no)
	b.width, b.depth = max(yes.width, no.width)+max(test.width+1, 4.2)+2.2, b.depth+1
	return b
}
