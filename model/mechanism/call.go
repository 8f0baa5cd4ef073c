package mechanism

import (
	"maps"
	"slices"

	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/sym"
)

var operations = map[string]sym.Op{
	"sin": sym.OpSin, "cos": sym.OpCos, "tan": sym.OpTan, "asin": sym.OpAsin, "acos": sym.OpAcos, "atan2": sym.OpAtan2,
	"sinh": sym.OpSinh, "cosh": sym.OpCosh, "tanh": sym.OpTanh,
	"exp": sym.OpExp, "log": sym.OpLog, "sqrt": sym.OpSqrt, "abs": sym.OpAbs, "floor": sym.OpFloor,
	"min": sym.OpMin, "max": sym.OpMax,
}

// arities lists the other built-in functions.
var arities = map[string]int{
	"if": 3, "der": 1, "atan": 1, "sign": 1,
	"dot": 2, "cross": 2, "norm": 1, "unit": 1, "point": 2, "direction": 2, "local": 2,
}

func (r *resolver) call(n *syntax.Node) value {
	for s := r.scope; s != nil; s = s.parent {
		if e, ok := s.names[n.Name]; ok && e.kind == functionKind {
			return r.callFunction(&s.Functions[e.index], n.Operands)
		} else if ok && e.kind == curveKind {
			return r.callCurve(s, e.index, n)
		}
	}
	arity, known := arities[n.Name]
	op, isOperation := operations[n.Name]
	if isOperation {
		arity = op.Arity()
	} else if !known {
		names := slices.Concat(slices.Sorted(maps.Keys(operations)), slices.Sorted(maps.Keys(arities)), r.visible(functionKind, curveKind))
		r.fail("unknown function %.80q%s", n.Name, suggest.Hint(n.Name, names))
	}
	if got := len(n.Operands); got != arity && (op != sym.OpMin && op != sym.OpMax || got < 2) {
		r.fail("%s takes %s, not %d", n.Name, [...]string{1: "1 argument", "2 arguments", "3 arguments"}[arity], got)
	}
	if !isOperation {
		return r.callSpecial(n.Name, n.Operands)
	}
	e := r.asNumber(r.evaluate(n.Operands[0]))
	if arity == 1 {
		return number(sym.Apply(op, e))
	}
	for _, operand := range n.Operands[1:] {
		e = sym.Apply(op, e, r.asNumber(r.evaluate(operand)))
	}
	return number(e)
}

func (r *resolver) callSpecial(name string, operands []*syntax.Node) value {
	first := r.evaluate(operands[0])
	switch name {
	case "if":
		return r.choose(first, operands[1], operands[2])
	case "der":
		first = r.asQuantity(first)
		first.Vec = first.Map(r.der)
		return first
	case "atan":
		return number(sym.Atan2(r.asNumber(first), sym.Const(1)))
	case "sign":
		return number(sym.Sign(r.asNumber(first)))
	case "norm":
		return number(r.asVector(first).Norm())
	case "unit":
		v := r.asVector(first)
		norm := v.Norm()
		return r.mapVector(v, func(e sym.Expr) sym.Expr { return sym.Select(norm, e.Div(norm), sym.Expr{}) })
	case "dot":
		return number(r.asVector(first).Dot(r.asVector(r.evaluate(operands[1]))))
	case "cross":
		return r.cross(r.asQuantity(first), r.asQuantity(r.evaluate(operands[1])))
	}
	if first.kind != bodyKind {
		r.fail("the first argument of %s is a body, not %s", name, first.kind.withArticle())
	}
	r.needMotion()
	if name == "point" {
		return vector(r.movingPoint(first, operands[1]))
	}
	v := r.asVector(r.evaluate(operands[1]))
	if name == "direction" {
		return vector(r.fromBodyAxes(first, v))
	}
	return vector(r.bodyAxes(first).MulVec(v))
}

// cross takes and gives a number for a vector along z in a planar model.
func (r *resolver) cross(a, b value) value {
	switch {
	case !r.Planar:
		return vector(r.asVector(a).Cross(r.asVector(b)))
	case a.kind == numberKind:
		return vector(sym.Vec{2: a.Vec[0]}.Cross(r.asVector(b)))
	case b.kind == numberKind:
		return vector(a.Cross(sym.Vec{2: b.Vec[0]}))
	}
	return number(a.Cross(b.Vec)[2])
}

// choose reads only one branch if the condition is on numbers alone, so that the
// other may name a copy that does not exist.
func (r *resolver) choose(condition value, yes, no *syntax.Node) value {
	if condition.kind != conditionKind {
		r.fail("the first argument of if is a comparison, as in if(a < b, x, y)")
	}
	holds := condition.Vec[0]
	_, constant := holds.Constant()
	if constant || r.usesOf(holds)&inOutputs == 0 && (r.naming || hasIndex(yes) || hasIndex(no)) {
		if r.freeze(holds, "a choice between bodies or copies") != 0 {
			return r.evaluate(yes)
		}
		return r.evaluate(no)
	}
	a, b := r.asQuantity(r.evaluate(yes)), r.asQuantity(r.evaluate(no))
	if a.kind != b.kind {
		r.fail("one branch of if is a number, and the other a vector")
	}
	for i := range a.Vec {
		a.Vec[i] = sym.Select(holds, a.Vec[i], b.Vec[i])
	}
	return a
}

// hasIndex reports whether n names something in a numbered copy.
func hasIndex(n *syntax.Node) bool {
	return n.Find(func(n *syntax.Node) bool { return n.Kind == syntax.Member && n.Operands[0].Kind == syntax.Index }) != nil
}
