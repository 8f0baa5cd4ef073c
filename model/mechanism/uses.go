package mechanism

import (
	"math"

	"mbs/sym"
)

// uses is a set of things that an expression depends on, beside parameters.
type uses uint16

const (
	usesEnergy uses = 1 << iota
	usesReaction
	usesFunction
	usesState
	usesAcceleration
	usesVelocity
	usesPosition
	usesInputAcceleration
	usesInputRate
	usesInput
	usesTime

	// usesNetwork marks a variable of the components' equations, which counts as a state until they are solved.
	usesNetwork
	// usesPartial marks the derivative of a Go function's result.
	usesPartial
	// nonlinear marks an expression that is not linear in velocities.
	nonlinear
	// partialDomain marks an operation that is not finite for all operands.
	partialDomain
	// notFinite marks a NaN or an infinity outside the branches of an if.
	notFinite
)

// What each place admits.
const (
	inGeometry    uses = 0
	inGravity          = usesTime | usesInput
	inConstraints      = inGravity | usesInputRate | usesPosition | usesVelocity
	inLoads            = inConstraints | usesInputAcceleration | usesState | usesFunction | usesEnergy
	inOutputs          = inLoads | usesAcceleration | usesReaction
)

var usesNames = [...]string{
	"kinetic or potential energy", "a reaction or an effort", "a Go function", "a state", "an acceleration",
	"a velocity", "a position", "an input's acceleration", "an input's rate", "an input", "time",
}

// A variable is what is known of a symbol.
type variable struct {
	uses uses
	// nominal is a parameter's value.
	nominal float64
	// rate is the time derivative; that of a state is in a slot of its scope.
	rate  sym.Expr
	scope *scope
	slot  int
	// owner is the task that is yet to set the rate of an element's state.
	owner *task
}

// A fact is what is known of a node. Its depth is zero until then.
type fact struct {
	uses  uses
	depth int32
}

func (r *resolver) variable(name string, v variable) sym.Expr {
	e := r.Graph.Variable(name)
	r.variables[e] = v
	return e
}

func (r *resolver) usesOf(e sym.Expr) uses { return r.factOf(e).uses }

func (r *resolver) factOf(e sym.Expr) fact {
	if v, constant := e.Constant(); constant {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fact{uses: notFinite}
		}
		return fact{}
	}
	if e.ID() >= len(r.facts) {
		r.facts = append(r.facts, make([]fact, r.Graph.Len()-len(r.facts))...)
	}
	if known := r.facts[e.ID()]; known.depth > 0 {
		return known
	}
	var f fact
	var of [3]uses
	for i := range e.Op().Arity() {
		operand := r.factOf(e.Operand(i))
		of[i], f.depth = operand.uses, max(f.depth, operand.depth)
	}
	if f.depth++; f.depth > maxDepth {
		r.fail("operations are nested deeper than the limit of %d", maxDepth)
	}
	if f.uses = combineUses(e.Op(), of[0], of[1], of[2]); e.Op() == sym.OpVariable {
		f.uses = r.variables[e].uses
	}
	r.facts[e.ID()] = f
	return f
}

func combineUses(op sym.Op, a, b, c uses) uses {
	all := a | b | c
	curved := all
	switch op {
	case sym.OpAdd, sym.OpSub, sym.OpNeg:
		curved = 0
	case sym.OpMul:
		curved = a & b
	case sym.OpDiv:
		all, curved = all|partialDomain, b
	case sym.OpSelect:
		all, curved = a|(b|c)&^notFinite, a
	case sym.OpLess, sym.OpLessEqual, sym.OpMin, sym.OpMax:
		all &^= notFinite
	case sym.OpGiven:
		all = a | b&^usesPartial
	case sym.OpSqrt, sym.OpLog, sym.OpPow, sym.OpAsin, sym.OpAcos, sym.OpExp, sym.OpSinh, sym.OpCosh:
		all |= partialDomain
	}
	if curved&usesVelocity != 0 {
		all |= nonlinear
	}
	return all
}

// admit checks that e uses only what is allowed, and is finite if it is geometry.
func (r *resolver) admit(e sym.Expr, allowed uses) {
	const reason = "the value is not a finite number; look for a division by zero or the root of a negative number"
	u := r.usesOf(e)
	for i, name := range usesNames {
		switch bit := uses(1) << i; {
		case u&bit&^allowed == 0:
		case allowed == inGeometry:
			r.fail("the value may depend on parameters only, but uses %s", name)
		case bit&inLoads == 0:
			r.fail("only outputs can use %s", name)
		default:
			r.fail("%s cannot be used here%s", name, adviceFor(allowed))
		}
	}
	if u&notFinite != 0 {
		r.fail(reason)
	}
	if _, constant := e.Constant(); constant || u&inOutputs != 0 {
		return
	}
	if v := r.nominal(e); u&partialDomain != 0 || math.IsNaN(v) || math.IsInf(v, 0) {
		r.require(isWithin(e, math.MaxFloat64), reason)
	}
}

func adviceFor(allowed uses) string {
	switch {
	case allowed&usesVelocity != 0:
		return ": an equation relates positions, velocities, inputs, parameters and time"
	case allowed&usesTime != 0:
		return ", only parameters, inputs and time"
	}
	return ", only parameters and inputs"
}

func (r *resolver) needMotion() {
	if !r.motionKnown {
		r.fail("the value may depend on parameters only, but uses the motion or a state")
	}
}

// der returns the time derivative of e.
func (r *resolver) der(e sym.Expr) sym.Expr {
	switch u := r.usesOf(e); {
	case u&usesReaction != 0:
		r.fail("der cannot be taken of a reaction or an effort")
	case u&(usesAcceleration|usesInputAcceleration) != 0:
		r.fail("der cannot be taken of an acceleration")
	case u&usesPartial != 0:
		r.fail("der can be taken only once of a Go function")
	}
	before, counted := r.Graph.Len(), r.derivativeNodes
	rate := r.derive(e)
	if r.derivativeNodes = counted + r.Graph.Len() - before; r.derivativeNodes > maxDerivativeNodes {
		r.fail("the derivatives grow past the limit of %d operations; nest der less deeply", maxDerivativeNodes)
	}
	return rate
}

func (r *resolver) rateOf(e sym.Expr) sym.Expr {
	r.finish(r.variables[e].owner)
	v := r.variables[e]
	if v.uses&usesNetwork != 0 {
		return r.network.Derivative(e)
	}
	if v.scope != nil {
		return r.slot(v.scope, v.slot).Vec[0]
	}
	return v.rate
}
