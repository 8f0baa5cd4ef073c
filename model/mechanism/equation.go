package mechanism

import (
	"slices"
	"strings"

	"mbs/internal/dae"
	"mbs/internal/suggest"
	"mbs/internal/syntax"
	"mbs/model"
	"mbs/sym"
)

// addUnknowns makes the symbols of states and efforts, which expressions may use in any order.
func (r *resolver) addUnknowns() {
	for _, s := range r.scopes {
		for i, state := range s.States {
			r.enter(s, "state", state.Label)
			symbol := r.variable(r.at.Name, variable{uses: usesState, scope: s, slot: s.firstState + i})
			r.States = append(r.States, State{Source: r.at, Value: symbol, Initial: r.number("initial", orZero(state.Initial), usesInput)})
		}
		for _, c := range s.Constraints {
			r.enter(s, "constraint", c.Label)
			r.Constraints = append(r.Constraints, Constraint{Source: r.at, Effort: r.variable(r.at.Name+".effort", variable{uses: usesReaction})})
		}
	}
}

func (r *resolver) setGravity(m *model.Model) {
	if m.Gravity != "" {
		r.context = context{scope: r.scopes[0], at: Source{Position: m.GravityPosition}}
		if p, named := r.namedPoint(r.scope, string(m.Gravity)); named {
			r.Gravity = p
		} else {
			r.Gravity = r.vector("gravity", m.Gravity, inGravity)
		}
	}
}

func (r *resolver) addEquations() {
	for _, s := range r.scopes {
		for i, c := range s.Constraints {
			r.enter(s, "constraint", c.Label)
			constraint := &r.Constraints[s.firstConstraint+i]
			residual := r.residual(c.Value)
			if residual.kind != numberKind {
				r.fail("a constraint is one equation between numbers; write one for each component")
			}
			constraint.Residual, constraint.Velocity = residual.Vec[0], r.checkEquation(residual.Vec[0])
			if !constraint.Velocity && r.usesOf(constraint.Residual)&usesInputRate != 0 {
				r.fail("a constraint on positions cannot use an input's rate")
			}
		}
		for _, c := range s.InitialConditions {
			r.context = context{scope: s, at: Source{"initial condition", string(c.Value), c.Position}}
			residual := r.residual(c.Value)
			for i, e := range residual.Vec {
				switch {
				case i > 0 && (residual.kind != vectorKind || i >= r.dimension()):
				case r.usesOf(e)&usesNetwork != 0:
					r.admit(e, inLoads&^usesFunction)
					r.network.Initial = append(r.network.Initial, dae.Equation{Label: dae.Label{Name: r.at.Name, Position: r.at.Position}, Residual: e})
				default:
					r.Initial = append(r.Initial, Constraint{Source: r.at, Residual: e, Velocity: r.checkEquation(e)})
				}
			}
		}
	}
}

// residual returns lhs - rhs.
func (r *resolver) residual(equation model.Expr) value {
	r.steps += len(equation) / 64
	tree, err := syntax.ParseEquation(string(equation))
	if err != nil {
		r.fail("%w", err)
	}
	return r.evaluate(tree)
}

// checkEquation reports whether a residual is one of velocities.
func (r *resolver) checkEquation(residual sym.Expr) (velocity bool) {
	r.admit(residual, inConstraints)
	u := r.usesOf(residual)
	if u&(usesPosition|usesVelocity) == 0 {
		r.fail("the equation involves no position or velocity of the mechanism")
	}
	if u&nonlinear != 0 {
		r.fail("the equation must be linear in velocities: they cannot be multiplied together, divided by, or put in a function")
	}
	return u&usesVelocity != 0
}

func (r *resolver) addOutputs() {
	taken := map[string]bool{}
	for _, s := range r.scopes {
		for _, output := range s.Outputs {
			r.enter(s, "output", output.Label)
			r.checkName(output.Name)
			v := r.asQuantity(r.evaluateText(output.Value))
			for i, e := range v.Vec {
				source := r.at
				if v.kind == vectorKind && i < r.dimension() {
					source.Name += "." + axisNames[i]
				} else if i > 0 {
					break
				}
				r.claim(taken, source)
				r.admit(e, inOutputs)
				r.Outputs = append(r.Outputs, Output{source, e})
			}
		}
	}
}

func (r *resolver) setSimulation(s *model.Simulation) {
	r.context = context{scope: r.scopes[0], at: Source{Position: s.Position}}
	guards := len(r.Guards)
	number := func(key string, text model.Expr, rule string, holds func(float64) bool) float64 {
		if text == "" {
			return 0
		}
		v := r.nominal(r.constant("simulation: "+key, text))
		if !holds(v) {
			r.fail("simulation: %s must be %s, but is %v", key, rule, v)
		}
		return v
	}
	choice := func(key, name, choices string) string {
		if all := strings.Fields(choices); name != "" && !slices.Contains(all, name) {
			r.fail("simulation: unknown %s %.80q%s", key, name, suggest.Choices(name, all))
		}
		return name
	}
	positive := func(v float64) bool { return v > 0 }
	r.Simulation = Simulation{
		Duration:    number("duration", s.Duration, "zero or more", func(v float64) bool { return v >= 0 }),
		Step:        number("step", s.Step, "positive", positive),
		Sample:      number("sample", s.Sample, "positive", positive),
		Formulation: choice("formulation", s.Formulation, "index3 index1"),
		Integrator:  choice("integrator", s.Integrator, "trapezoidal genalpha trbdf2 rk4"),
		Coords:      choice("coords", s.Coords, "natural mixed"),
		Solver:      choice("solver", s.Solver, "auto dense sparse unrolled"),
	}
	if s.Rho != "" {
		r.Simulation.Rho = new(number("rho", s.Rho, "from 0 to 1", func(v float64) bool { return 0 <= v && v <= 1 }))
	}
	// Circuits and oil are often far faster than the step, and the trapezoidal rule would let them ring.
	if s.Integrator == "" && slices.ContainsFunc(r.States, func(x State) bool { return x.Network }) {
		r.Simulation.Integrator = "trbdf2"
	}
	r.Guards = r.Guards[:guards] // these defaults do not follow later changes
}
