package sym

import (
	"strconv"
	"strings"
)

// longestText bounds String: spelled out, a shared graph can be exponentially long.
const longestText = 4000

const (
	comparing = iota
	adding
	multiplying
	atomic
)

var infix = map[Op]struct {
	sign    string
	binding int
}{
	OpLess: {" < ", comparing}, OpLessEqual: {" <= ", comparing},
	OpAdd: {" + ", adding}, OpSub: {" - ", adding},
	OpMul: {"*", multiplying}, OpDiv: {"/", multiplying},
}

// String spells e out as a model file would, ending in "…" past 4000 bytes.
func (e Expr) String() string {
	var text strings.Builder
	e.write(&text, comparing)
	if text.Len() > longestText {
		return strings.ToValidUTF8(text.String()[:longestText], "") + "…"
	}
	return text.String()
}

// write adds parentheses if e binds less tightly than its context.
func (e Expr) write(text *strings.Builder, context int) {
	if text.Len() > longestText {
		return
	}
	e = e.plain()
	op := e.Op()
	value, _ := e.Constant()
	form, isInfix := infix[op]
	if isInfix && form.binding < context || (op == OpNeg || value < 0) && context > adding {
		text.WriteByte('(')
		defer text.WriteByte(')')
	}
	switch {
	case op == OpConst:
		text.WriteString(strconv.FormatFloat(value, 'g', -1, 64))
	case op == OpVariable:
		text.WriteString(e.Name())
	case op == OpNeg:
		text.WriteByte('-')
		e.Operand(0).write(text, multiplying)
	case isInfix:
		e.Operand(0).write(text, max(form.binding, adding))
		text.WriteString(form.sign)
		e.Operand(1).write(text, form.binding+1)
	default:
		text.WriteString(op.String() + "(")
		for i := range op.Arity() {
			if i > 0 {
				text.WriteString(", ")
			}
			e.Operand(i).write(text, comparing)
		}
		text.WriteByte(')')
	}
}
