package mechanism

import (
	"fmt"
	"math"

	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// maxFunctionSize bounds the arguments and the results of a Go function.
const maxFunctionSize = 256

func (r *resolver) checkFunction(f *model.Function) {
	if f.Evaluate == nil {
		r.fail("Evaluate is nil")
	}
	if min(f.Results, f.Arguments) < 0 || max(f.Results, f.Arguments) > maxFunctionSize {
		r.fail("Arguments and Results must be from 0 to %d", maxFunctionSize)
	}
}

// callFunction applies a Go function, once for each distinct list of arguments.
func (r *resolver) callFunction(f *model.Function, operands []*syntax.Node) value {
	var arguments []sym.Expr
	for _, operand := range operands {
		if v := r.asQuantity(r.evaluate(operand)); v.kind == vectorKind {
			arguments = append(arguments, v.Vec[:r.dimension()]...)
		} else {
			arguments = append(arguments, v.Vec[0])
		}
	}
	if f.Arguments > 0 && len(arguments) != f.Arguments {
		r.fail("the function %q takes %d numbers, not %d", f.Name, f.Arguments, len(arguments))
	}
	if len(arguments) > maxFunctionSize {
		r.fail("the function %q gets more than the limit of %d numbers", f.Name, maxFunctionSize)
	}
	key := fmt.Appendf(nil, "%p", f)
	for _, e := range arguments {
		if r.usesOf(e)&inOutputs&^inLoads != 0 {
			r.fail("the function %q cannot take an acceleration, a reaction or an effort", f.Name)
		}
		r.admit(e, inLoads)
		v, _ := e.Constant()
		key = fmt.Append(key, " ", e.ID(), v)
	}
	i, known := r.calls[string(key)]
	if !known {
		i = len(r.Functions)
		r.calls[string(key)] = i
		r.Functions = append(r.Functions, r.newFunction(f, arguments))
	}
	if len(r.Functions[i].Results) == 1 {
		return number(r.Functions[i].result(0))
	}
	return value{kind: resultsKind, index: i}
}

func (r *resolver) newFunction(f *model.Function, arguments []sym.Expr) Function {
	results := max(1, f.Results)
	r.count(results*len(arguments), 1)
	variables := func(name string, n int, u uses) []sym.Expr {
		all := r.Graph.Variables(name, n)
		for _, e := range all {
			r.variables[e] = variable{uses: u}
		}
		return all
	}
	return Function{
		Source:    Source{"function", f.Name, r.at.Position},
		Arguments: arguments,
		Results:   variables(f.Name, results, usesFunction),
		Partials:  variables("∂"+f.Name, results*len(arguments), usesFunction|usesPartial),
		Run:       runner(f.Evaluate, f.Derivatives, results),
	}
}

func (f *Function) result(i int) sym.Expr {
	terms := make([]sym.Expr, len(f.Arguments))
	for j, argument := range f.Arguments {
		terms[j] = f.Partials[i*len(terms)+j].Mul(argument)
	}
	return sym.Given(f.Results[i], sym.Sum(terms...))
}

func (r *resolver) resultVector(f *Function) (v sym.Vec) {
	if len(f.Results) != r.dimension() {
		r.fail("the function %q has %d results, but a vector has %d", f.Name, len(f.Results), r.dimension())
	}
	for i := range f.Results {
		v[i] = f.result(i)
	}
	return v
}

// runner returns a [Function.Run] that keeps no state of its own.
func runner(evaluate, derivatives func(out, in []float64), results int) func(out, in []float64) {
	return func(out, in []float64) {
		values, partials := out[:results:results], out[results:results+results*len(in)]
		if derivatives != nil {
			clear(partials)
			derivatives(partials, in)
		} else {
			differences(evaluate, values, partials, in)
		}
		clear(values)
		evaluate(values, in)
	}
}

// differences fills partials with (f(x + h) - f(x - h))/2h, using values as scratch.
// At the edge of f's domain, where that is not finite, a partial is zero.
func differences(f func(out, in []float64), values, partials, in []float64) {
	const (
		relativeStep = 6e-6 // ε^⅓ balances truncation and rounding
		leastScale   = 1e-3
	)
	for j, x := range in {
		h := relativeStep * (math.Abs(x) + leastScale)
		above, below := x+h, x-h
		in[j] = above
		clear(values)
		f(values, in)
		for i, v := range values {
			partials[i*len(in)+j] = v
		}
		in[j] = below
		clear(values)
		f(values, in)
		for i, v := range values {
			p := &partials[i*len(in)+j]
			if *p = (*p - v) / (above - below); !(math.Abs(*p) <= math.MaxFloat64) {
				*p = 0
			}
		}
		in[j] = x
	}
}
