package mechanism

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mbs/internal/dae"
	"mbs/sym"
)

// newNetwork returns the system that collects the equations of components.
func (r *resolver) newNetwork() *dae.System {
	within := func(at dae.Label, do func()) {
		outer := r.context
		if r.context = (context{at: Source{"component", at.Owner, at.Position}}); at.Owner == "" {
			r.at.Kind, r.at.Name = "equation", at.Name
		}
		do()
		r.context = outer
	}
	return dae.New(dae.Host{
		Unknown: func(name string) sym.Expr { return r.variable(name, variable{uses: usesState | usesNetwork}) },
		Held:    func(name string) sym.Expr { return r.variable(name, variable{uses: usesState}) },
		Parameter: func(symbol sym.Expr) (float64, bool) {
			return r.variables[symbol].nominal, r.variables[symbol].uses == 0
		},
		Jumps: func(symbol sym.Expr) bool {
			return r.variables[symbol].uses == usesInput || slices.ContainsFunc(r.Samples, func(x Sample) bool { return x.Value == symbol })
		},
		Rate: func(e sym.Expr, at dae.Label) (rate sym.Expr) {
			within(at, func() { rate = r.der(e) })
			return rate
		},
		Require: func(holds sym.Expr, at dae.Label, reason string) { within(at, func() { r.require(holds, reason) }) },
		Warn:    func(at dae.Label, text string) { within(at, func() { r.warn("%s", text) }) },
	})
}

// addVariables makes the symbols of ports, variables and sampled values, which expressions may use in any order.
func (r *resolver) addVariables() {
	for _, s := range r.scopes {
		s.firstPort, s.firstVariable, s.firstSampled = len(r.ports), len(r.unknowns), len(r.Samples)
		label := func() dae.Label { return dae.Label{Name: r.at.Name, Owner: s.owner(), Position: r.at.Position} }
		for i := range s.Ports {
			r.enter(s, "port", s.Ports[i].Label)
			p := r.addPort(r.domainOf(&s.Ports[i]), label())
			r.ports[p].scope, r.ports[p].declared = s, &s.Ports[i]
		}
		for _, v := range s.Variables {
			r.enter(s, "variable", v.Label)
			r.unknowns = append(r.unknowns, r.network.Add(dae.Variable{Label: label()}))
		}
		for _, v := range s.Sampled {
			r.enter(s, "sampled value", v.Label)
			r.Samples = append(r.Samples, Sample{
				Source: r.at, Value: r.variable(r.at.Name, variable{uses: usesState}),
				Period: r.positive("period", v.Period), Initial: r.constant("initial", orZero(v.Initial)),
			})
			x := &r.Samples[len(r.Samples)-1]
			x.Seconds = r.nominal(x.Period)
		}
	}
}

func (r *resolver) equate(label dae.Label, residual sym.Expr) {
	r.network.Equations = append(r.network.Equations, dae.Equation{Label: label, Residual: residual})
}

// addNetwork reads the equations of components, and of their connections.
func (r *resolver) addNetwork() {
	for _, s := range r.scopes {
		for i, v := range s.Variables {
			if r.enter(s, "variable", v.Label); v.Start != "" {
				r.network.SetStart(r.unknowns[s.firstVariable+i], r.number("start", v.Start, inLoads&^usesFunction))
			}
			if v.Guess != "" {
				// No Go function has been called when a guess is first needed.
				if guess := r.number("guess", v.Guess, inLoads); r.usesOf(guess)&usesFunction == 0 {
					r.network.SetGuess(r.unknowns[s.firstVariable+i], guess)
				}
			}
		}
		for i, v := range s.Sampled {
			r.enter(s, "sampled value", v.Label)
			r.Samples[s.firstSampled+i].Next = r.number("next", v.Next, inLoads)
		}
		for _, d := range s.Equations {
			r.enterStatement(s, "equation", d)
			residual := r.asNumber(r.residual(d.Value))
			if r.admit(residual, inLoads); r.usesOf(residual)&usesNetwork == 0 {
				r.fail("the equation has no variable and no port; one of positions or velocities belongs under constraints")
			}
			r.equate(dae.Label{Name: string(d.Value), Owner: s.owner(), Position: r.at.Position}, residual)
		}
	}
	r.addConnections()
}

// solveNetwork reduces the equations, and puts their solution wherever their variables are used.
func (r *resolver) solveNetwork() {
	if len(r.ports)+len(r.unknowns) == 0 {
		return
	}
	err := r.network.Reduce(func(solved *dae.Reduced) {
		r.attachFlanges(solved.Resolve)
		r.substitute(solved.Resolve)
		for _, x := range solved.States {
			r.context = context{at: Source{"state", x.Name, x.Position}}
			r.admitSolved(x.Rate)
			r.admit(x.Initial, inLoads&^usesFunction)
			r.States = append(r.States, State{Source: r.at, Value: x.Symbol, Initial: x.Initial, Rate: x.Rate, Network: true, Scale: x.Scale})
		}
		r.Roots, r.InitialRoots = r.roots(solved.Roots, inLoads), r.roots(solved.InitialRoots, inLoads&^usesFunction)
		r.Network = describeNetwork(solved)
	})
	if failure := (*dae.Error)(nil); errors.As(err, &failure) {
		if failure.Unbalanced {
			r.checkCounts(failure.Reason)
		}
		r.context = context{at: Source{Position: cmp.Or(failure.Position, r.scopes[0].Position)}}
		r.fail("%w", err)
	}
}

// admitSolved checks something that a step evaluates before it knows the accelerations.
func (r *resolver) admitSolved(e sym.Expr) {
	if r.usesOf(e)&(usesAcceleration|usesReaction) != 0 {
		r.fail("through the components' equations it depends on an acceleration or a constraint's effort, " +
			"which only outputs can use; put a spring between the joint and what is tied rigidly to it")
	}
	r.admit(e, inLoads)
}

func (r *resolver) substitute(resolve func(sym.Expr) sym.Expr) {
	replace := func(source Source, expressions []sym.Expr) {
		r.context = context{at: source}
		for i, e := range expressions {
			if r.usesOf(e)&usesNetwork != 0 {
				expressions[i] = resolve(e)
				r.admitSolved(expressions[i])
			}
		}
	}
	one := func(source Source, e *sym.Expr) {
		list := []sym.Expr{*e}
		replace(source, list)
		*e = list[0]
	}
	for i := range r.Loads {
		replace(r.Loads[i].Source, r.Loads[i].Value[:])
	}
	for _, f := range r.Functions {
		replace(f.Source, f.Arguments)
	}
	for i := range r.States {
		one(r.States[i].Source, &r.States[i].Rate)
	}
	for i := range r.Samples {
		one(r.Samples[i].Source, &r.Samples[i].Next)
	}
	for i := range r.Outputs {
		r.context = context{at: r.Outputs[i].Source}
		r.Outputs[i].Value = resolve(r.Outputs[i].Value)
		r.admit(r.Outputs[i].Value, inOutputs)
	}
}

func (r *resolver) roots(solved []dae.Root, allowed uses) []Root {
	roots := make([]Root, len(solved))
	for i, x := range solved {
		r.context = context{at: Source{Kind: "the equations of " + x.Parts, Position: x.Position}}
		for _, e := range x.Residuals {
			r.admitSolved(e)
			r.admit(e, allowed)
		}
		roots[i] = Root{Source: r.at, Values: x.Values, Guesses: x.Guesses, Scales: x.Scales, Residuals: x.Residuals, Next: x.Next, Exact: x.Exact}
	}
	return roots
}

// checkCounts blames a component that does not have an equation for each variable, and
// for each port that its own components leave free. Such a one is the likeliest cause of a failure.
func (r *resolver) checkCounts(failure string) {
	for _, s := range r.scopes {
		needed := len(s.Variables)
		for i := range s.Ports {
			if !r.ports[s.firstPort+i].wiredWithin {
				needed++
			}
		}
		if len(s.Equations) == needed {
			continue
		}
		r.context = context{at: Source{s.kindName(), s.owner(), cmp.Or(s.position(""), s.Position)}}
		fault := "few"
		if len(s.Equations) > needed {
			fault = "many"
		}
		r.fail("too %s equations: it has %s, but its variables and ports need %d, so %s", fault, counted(len(s.Equations)), needed,
			strings.TrimPrefix(failure, dae.TooFew))
	}
}

func counted(n int) string {
	if n == 0 {
		return "none"
	}
	return fmt.Sprint(n)
}

func (s *scope) kindName() string {
	switch {
	case s.isComponent:
		return "component"
	case s.parent == nil:
		return "model"
	}
	return "subassembly"
}

// orderCalls sorts the functions and the roots, so that each follows those whose results it uses.
func (r *resolver) orderCalls() {
	if r.Network == nil || len(r.Functions) == 0 {
		return
	}
	makers, seen := map[sym.Expr]func(){}, map[sym.Expr]bool{}
	var visit func(...sym.Expr)
	visit = func(expressions ...sym.Expr) {
		for _, e := range expressions {
			if r.usesOf(e)&(usesFunction|usesState) == 0 || seen[e] {
				continue
			}
			if seen[e] = true; makers[e] != nil {
				makers[e]()
			}
			for i := range e.Op().Arity() {
				visit(e.Operand(i))
			}
		}
	}
	var firsts []sym.Expr
	register := func(results, needs []sym.Expr, place func()) {
		firsts = append(firsts, results[0])
		for _, result := range results {
			makers[result] = func() {
				for _, other := range results {
					seen[other] = true
				}
				visit(needs...)
				place()
			}
		}
	}
	var functions []Function
	var roots []Root
	for _, f := range r.Functions {
		register(append(f.Results[:len(f.Results):len(f.Results)], f.Partials...), f.Arguments, func() { functions = append(functions, f) })
	}
	for _, x := range r.Roots {
		register(x.Values, x.Residuals, func() {
			x.After = len(functions)
			roots = append(roots, x)
		})
	}
	visit(firsts...)
	r.Functions, r.Roots = functions, roots
}

func describeNetwork(solved *dae.Reduced) *Network {
	n := &Network{Written: solved.Counts.Equations, Aliases: solved.Counts.Aliases, Differentiated: solved.Counts.Differentiated}
	for _, f := range solved.Formulas {
		n.Formulas = append(n.Formulas, Formula(f))
	}
	for _, b := range solved.Counts.Blocks {
		n.Blocks, n.LargestBlock = n.Blocks+1, max(n.LargestBlock, b.Unknowns)
	}
	return n
}
