package mechanism

import (
	"slices"

	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// A task is the part of an element that reads the user's expressions of the
// motion. Those may use any element's results, so it runs on demand.
type task struct {
	context
	progress progress
	run      func()
}

// later returns a task for the element at hand.
func (r *resolver) later(run func()) *task {
	r.tasks = append(r.tasks, &task{context: r.context, run: run})
	return r.tasks[len(r.tasks)-1]
}

func (r *resolver) finish(t *task) {
	if t != nil && t.progress != done {
		outer := r.context
		r.context = t.context
		r.begin(&t.progress)
		t.run()
		r.end(&t.progress)
		r.context = outer
	}
}

// addElements adds what is passive on the joints, the bushings, contacts and tyres,
// as far as potential needs them. The rest is left to tasks.
func (r *resolver) addElements() {
	for _, s := range r.scopes {
		for i := range s.Joints {
			r.enter(s, "joint", s.Joints[i].Label)
			r.passive(&s.Joints[i], value{scope: s, index: i})
		}
		for i := range s.Forces {
			r.enter(s, "force", s.Forces[i].Label)
			switch f := &s.Forces[i]; f.Type {
			case "bushing":
				r.readings[s.firstForce+i] = r.bushingForce(f)
			case "contact":
				r.readings[s.firstForce+i] = r.contact(f)
			case "tyre":
				r.readings[s.firstForce+i] = r.tyreForce(f)
			}
		}
	}
}

// addState adds a state of an element that starts at zero, and returns its index.
// If a task is to set its rate, that is owner.
func (r *resolver) addState(name string, owner *task) int {
	r.count(1, 1)
	symbol := r.variable(name, variable{uses: usesState, owner: owner})
	r.States = append(r.States, State{Source: Source{"state", name, r.at.Position}, Value: symbol, Internal: true})
	return len(r.States) - 1
}

func (r *resolver) setRate(state int, rate sym.Expr) {
	s := &r.States[state]
	s.Rate = rate
	r.variables[s.Value] = variable{uses: usesState, rate: rate}
}

// A reading holds what expressions can ask of a bushing, a contact or a tyre.
type reading struct {
	// force and torque are in world axes, and complete once task has run.
	force, torque sym.Vec
	task          *task
	normal, gap   sym.Expr
	tyre          map[string]sym.Expr
}

var forceMembers = map[string][]string{
	"spring":  {"length"},
	"bushing": reactionNames,
	"contact": {"normal", "gap", "force", "fx", "fy", "fz"},
	"tyre":    tyreMembers,
}

func (r *resolver) forceMember(force value, name string) (value, bool) {
	r.needMotion()
	i := force.scope.firstForce + force.index
	switch {
	case !slices.Contains(forceMembers[force.scope.Forces[force.index].Type], name):
		return value{}, false
	case name == "length":
		return number(r.springLength(r.springs[i])), true
	case r.readings[i] == nil:
		r.fail("the value may depend on parameters only, but uses a force")
	case r.readings[i].tyre != nil && name != "force":
		return r.tyreMember(r.readings[i].tyre, name), true
	case name == "normal":
		return number(r.readings[i].normal), true
	case name == "gap":
		return number(r.readings[i].gap), true
	}
	r.finish(r.readings[i].task)
	return r.wrenchMember(r.readings[i].force, r.readings[i].torque, name), true
}

// isAbsent reports whether a key is missing or a plain zero.
func (r *resolver) isAbsent(text model.Expr) bool {
	v, plain := syntax.PlainNumber(string(orZero(text)))
	return plain && v == 0
}

// isOfParameters reports, without evaluating it, whether an expression names parameters only.
func (r *resolver) isOfParameters(tree *syntax.Node) bool {
	return tree.Find(func(n *syntax.Node) bool {
		for s := r.scope; s != nil && n.Kind == syntax.Name; s = s.parent {
			if e, declared := s.names[n.Name]; declared || n.Name == s.indexName() {
				return declared && e.kind != parameterKind
			}
		}
		return n.Kind == syntax.Name && n.Name != "pi" && n.Name != "deg"
	}) == nil
}

// friction returns a limit or a coefficient of friction, which is never negative.
func (r *resolver) friction(text model.Expr) sym.Expr {
	e := r.number("friction", text, inLoads)
	if r.usesOf(e)&inLoads != 0 {
		return sym.Max(sym.Expr{}, e)
	}
	r.require(isNonNegative(e), "the friction must not be negative")
	return e
}

// asDrawn returns the value of an expression of positions at the drawn pose.
func (r *resolver) asDrawn(e sym.Expr) float64 {
	if r.drawn == nil {
		known, measures := map[sym.Expr]sym.Expr{}, 0
		r.drawn = sym.Evaluation(func(v sym.Expr) float64 {
			for ; measures < len(r.Measures); measures++ {
				for k, symbol := range r.Measures[measures].Value {
					known[symbol] = r.Measures[measures].At[k]
				}
			}
			if at, measured := known[v]; measured {
				return r.nominal(at)
			}
			return r.nominal(v)
		})
	}
	return r.drawn(e)
}

// startsElsewhere reports whether initial conditions or mates may move the mechanism from the drawn pose.
func (r *resolver) startsElsewhere() bool {
	if r.moves == nil {
		r.moves = new(slices.ContainsFunc(r.joints, func(j joint) bool { return j.mate != nil }) ||
			slices.ContainsFunc(r.scopes, func(s *scope) bool { return len(s.InitialConditions)+len(s.Constraints) > 0 }))
	}
	return *r.moves
}
