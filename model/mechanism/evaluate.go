package mechanism

import (
	"math"

	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// number returns the scalar expression under a key.
func (r *resolver) number(key string, text model.Expr, allowed uses) sym.Expr {
	r.key = key
	e := r.asNumber(r.evaluateText(text))
	r.admit(e, allowed)
	r.key = ""
	return e
}

// constant is number for what depends on parameters alone.
func (r *resolver) constant(key string, text model.Expr) sym.Expr {
	return r.number(key, text, inGeometry)
}

// vector returns the vector under a key, in the axes at hand.
func (r *resolver) vector(key string, text model.Expr, allowed uses) sym.Vec {
	r.key = key
	v := r.asVector(r.evaluateText(text))
	for _, e := range v {
		r.admit(e, allowed)
	}
	r.key = ""
	return v
}

// fixedVector is vector for geometry, where a name alone is first of all a point.
func (r *resolver) fixedVector(key string, text model.Expr) sym.Vec {
	if r.part != nil {
		if p, ok := r.ownPoint(r.part, string(text)); ok {
			return p
		}
	}
	if p, ok := r.namedPoint(r.scope, string(text)); ok {
		return r.fromWorld(p)
	}
	if syntax.IsName(string(text)) {
		if _, known := r.lookup(string(text)); !known {
			r.fail("unknown point %.80q%s", text, suggest.Hint(string(text), r.visible(pointKind, defineKind)))
		}
	}
	return r.vector(key, text, inGeometry)
}

// perAxis returns a list of n numbers, or one number n times.
func (r *resolver) perAxis(key string, text model.Expr, n int) (v sym.Vec) {
	entries := r.constants(key, text)
	if len(entries) != 1 && len(entries) != n {
		r.fail("%s: expected one number or a list of %d, but found %d", key, n, len(entries))
	}
	for i := range n {
		v[i] = entries[i%len(entries)]
	}
	return v
}

func (r *resolver) positive(key string, text model.Expr) sym.Expr {
	e := r.constant(key, text)
	r.require(isPositive(e), "the "+key+" must be positive")
	return e
}

func (r *resolver) nonNegative(key string, text model.Expr) sym.Expr {
	e := r.constant(key, text)
	r.require(isNonNegative(e), "the "+key+" must not be negative")
	return e
}

// constants returns the entries of a list that is no vector, or a number alone.
func (r *resolver) constants(key string, text model.Expr) (entries []sym.Expr) {
	r.key = key
	if tree := r.tree(text); tree.Kind == syntax.List {
		for _, element := range tree.Operands {
			entries = append(entries, r.asNumber(r.evaluate(element)))
		}
	} else if v := r.evaluate(tree); v.kind == vectorKind {
		entries = v.Vec[:r.dimension()]
	} else {
		entries = append(entries, r.asNumber(v))
	}
	for _, e := range entries {
		r.admit(e, inGeometry)
	}
	r.key = ""
	return entries
}

func (r *resolver) dimension() int {
	if r.Planar {
		return 2
	}
	return 3
}

func (r *resolver) parse(text model.Expr) (*syntax.Node, error) {
	if tree := r.trees[text]; tree != nil {
		return tree, nil
	}
	tree, err := syntax.Parse(string(text))
	if err == nil && (r.scope.parent != nil || len(r.scope.groups) > 0) { // else it is read only once
		r.trees[text] = tree
	}
	return tree, err
}

func (r *resolver) tree(text model.Expr) *syntax.Node {
	if text == "" {
		r.fail("the value is missing")
	}
	tree, err := r.parse(text)
	if err != nil {
		r.fail("%w", err)
	}
	return tree
}

func (r *resolver) evaluateText(text model.Expr) value {
	r.steps += len(text) / 64
	if v, ok := syntax.PlainNumber(string(text)); ok {
		return number(sym.Const(v))
	}
	if v, n := syntax.PlainVector(string(text)); n == r.dimension() {
		return vector(sym.Vector(v[0], v[1], v[2]))
	}
	return r.evaluate(r.tree(text))
}

func (r *resolver) step() {
	if r.steps++; r.steps > maxSteps {
		r.fail("the model's expressions have more than the limit of %d terms and operations", maxSteps)
	}
}

func (r *resolver) evaluate(n *syntax.Node) value {
	r.step()
	if r.depth++; r.depth > maxDepth {
		r.fail("operations are nested deeper than the limit of %d", maxDepth)
	}
	var v value
	switch n.Kind {
	case syntax.Number:
		v = number(sym.Const(n.Value))
	case syntax.Name:
		v = r.name(n.Name)
	case syntax.Member:
		v = r.member(n, false)
	case syntax.Index:
		v = r.index(n)
	case syntax.Call:
		v = r.call(n)
	case syntax.List:
		v = r.list(n.Operands)
	case syntax.Negate:
		v = r.asQuantity(r.evaluate(n.Operands[0]))
		v.Vec = v.Neg()
	default:
		v = r.binary(n.Kind, r.evaluate(n.Operands[0]), r.evaluate(n.Operands[1]))
	}
	r.depth--
	return v
}

func (r *resolver) name(name string) value {
	v, ok := r.lookup(name)
	if !ok {
		for _, output := range r.scope.Outputs {
			if output.Name == name && r.at.Name != r.scope.prefix+name {
				r.fail("%q is an output, which expressions cannot use; move it to define", name)
			}
		}
		r.fail("unknown name %.80q%s", name, suggest.Hint(name, r.visible()))
	}
	return v
}

func (r *resolver) list(elements []*syntax.Node) value {
	if n := len(elements); n != 2 && n != 3 {
		r.fail("a vector has 2 or 3 elements, not %d%s", n, commaAdvice(n > 3))
	} else if n != r.dimension() && r.firstVector == "" {
		r.fail("a vector of 3 elements needs a spatial model")
	} else if n != r.dimension() {
		r.fail("planar and spatial vectors are mixed: this has %d elements, but %s has %d%s", n, r.firstVector, r.dimension(), commaAdvice(n == 3))
	}
	var v sym.Vec
	for i, element := range elements {
		v[i] = r.asNumber(r.evaluate(element))
	}
	return vector(v)
}

func commaAdvice(tooMany bool) string {
	if tooMany {
		return " (numbers take a decimal point, not a comma)"
	}
	return ""
}

func (r *resolver) binary(op syntax.Kind, a, b value) value {
	a, b = r.asQuantity(a), r.asQuantity(b)
	switch {
	case (op == syntax.Add || op == syntax.Subtract) && a.kind != b.kind:
		r.fail("a number and a vector cannot be added, subtracted or equated")
	case op == syntax.Add:
		a.Vec = a.Add(b.Vec)
		return a
	case op == syntax.Subtract:
		a.Vec = a.Sub(b.Vec)
		return a
	case op == syntax.Multiply && a.kind == vectorKind && b.kind == vectorKind:
		r.fail("two vectors are multiplied with dot or cross")
	case op == syntax.Multiply && a.kind == vectorKind:
		return r.mapVector(a.Vec, b.Vec[0].Mul)
	case op == syntax.Multiply && b.kind == vectorKind:
		return r.mapVector(b.Vec, a.Vec[0].Mul)
	case op == syntax.Divide && a.kind == vectorKind:
		divisor := r.asNumber(b)
		return r.mapVector(a.Vec, func(e sym.Expr) sym.Expr { return e.Div(divisor) })
	}
	x, y := r.asNumber(a), r.asNumber(b)
	switch op {
	case syntax.Multiply:
		return number(x.Mul(y))
	case syntax.Divide:
		return number(x.Div(y))
	case syntax.Power:
		return number(sym.Pow(x, y))
	case syntax.Less:
		return value{Vec: sym.Vec{sym.Less(x, y)}, kind: conditionKind}
	}
	return value{Vec: sym.Vec{sym.LessEqual(x, y)}, kind: conditionKind}
}

// mapVector leaves a planar vector's third element zero, whatever f does.
func (r *resolver) mapVector(v sym.Vec, f func(sym.Expr) sym.Expr) value {
	for i := range r.dimension() {
		v[i] = f(v[i])
	}
	return vector(v)
}

func (r *resolver) index(n *syntax.Node) value {
	of, e := r.evaluate(n.Operands[0]), r.asNumber(r.evaluate(n.Operands[1]))
	r.admit(e, inGeometry)
	i := r.freeze(e, "an index")
	within := func(count int, what string) int {
		if i != math.Floor(i) || i < 0 || i >= float64(count) {
			r.fail("the index is %v, but there are %d %s, numbered from 0", i, count, what)
		}
		return int(i)
	}
	switch of.kind {
	case copiesKind:
		copies := r.copies(of.scope, of.index)
		return value{kind: subassemblyKind, scope: &copies[within(len(copies), "copies")]}
	case resultsKind:
		f := &r.Functions[of.index]
		return number(f.result(within(len(f.Results), "results")))
	}
	return number(r.asVector(of)[within(r.dimension(), "elements")])
}

// asQuantity returns a number or a vector: a body stands for its centre of mass.
func (r *resolver) asQuantity(v value) value {
	switch v.kind {
	case numberKind, vectorKind:
	case bodyKind:
		return vector(r.center(v))
	case resultsKind:
		return vector(r.resultVector(&r.Functions[v.index]))
	case conditionKind:
		r.fail("a comparison is only the first argument of if, as in if(a < b, x, y)")
	case curveKind:
		r.fail("a curve is not a value; call it, as in %s(t)", v.scope.Curves[v.index].Name)
	case jointKind, forceKind, constraintKind, portKind:
		r.fail("%s is not a value; add what is wanted of it%s", v.kind.withArticle(), suggest.Choices("", r.membersOf(v)))
	default:
		r.fail("%s is not a value", v.kind.withArticle())
	}
	return v
}

func (r *resolver) asNumber(v value) sym.Expr {
	switch {
	case v.kind == bodyKind:
		r.fail("expected a number, but found a body; add what is wanted of it, such as .x")
	case v.kind == resultsKind:
		r.fail("expected a number, but the function has several results; choose one, as in f(x)[0]")
	case r.asQuantity(v).kind == vectorKind:
		r.fail("expected a number, but found a vector")
	}
	return v.Vec[0]
}

func (r *resolver) asVector(v value) sym.Vec {
	if v = r.asQuantity(v); v.kind != vectorKind {
		r.fail("expected a vector of %d elements, but found a number", r.dimension())
	}
	return v.Vec
}
