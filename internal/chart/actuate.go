package chart

import (
	"fmt"
	"slices"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/internal/suggest"
	"mbs/linalg"
	"mbs/sym"
)

const (
	// mostAttempts bounds Newton's method, of which linear actuators need one step.
	mostAttempts = 12
	// mostActuated bounds the speeds, as the code of a dense solution grows with their cube.
	mostActuated = 64
)

// actuator is a variable that forces use, or an effort along a row.
type actuator struct {
	value sym.Expr
	row   []sym.Term
}

func (c *Chart) actuator(name string) (actuator, error) {
	e, variables, known := c.e, []sym.Expr{}, []string{}
	for _, u := range e.Mechanism.Inputs {
		variables, known = append(variables, u.Value), append(known, u.Name)
	}
	for _, x := range e.Mechanism.States {
		variables, known = append(variables, x.Value), append(known, x.Name)
	}
	i := slices.Index(known, name)
	if i < 0 {
		k, err := c.catalog.find(name)
		if hint := suggest.Hint(name, known); err != nil && hint != "" {
			return actuator{}, fmt.Errorf("unknown actuator %q%s", name, hint)
		} else if err != nil {
			return actuator{}, fmt.Errorf("actuator %q is no input or state, and %w", name, err)
		}
		return actuator{c.w.Builder.Graph().Variable("effort"), c.catalog.row(k)}, nil
	}
	uses := sym.Dependence(func(v sym.Expr) bool { return v == variables[i] })
	switch {
	case slices.ContainsFunc(e.Constraints, func(k coords.Constraint) bool { return uses(k.Velocity) || uses(k.Position) }):
		return actuator{}, fmt.Errorf("%q guides a constraint, and cannot be an actuator; read that constraint's effort instead", name)
	case !slices.ContainsFunc(e.Force[:len(e.Position)], uses):
		return actuator{}, fmt.Errorf("no force uses %q, so it cannot be an actuator; name the input or state that the force does use", name)
	}
	return actuator{value: variables[i]}, nil
}

// Actuate returns the values of the actuators for which the speeds change at the
// given rates; see [Functions]. It solves G δu = τ by Newton's method, from the
// working inputs and states, which it overwrites. Where actuators outnumber the
// speeds it takes the least Σ δu². It needs [Chart.FactorKinematics].
func (c *Chart) Actuate(names []string, rates []sym.Expr) ([]sym.Expr, error) {
	b, g, e, speeds := c.w.Builder, c.w.Builder.Graph(), c.e, c.motion.rows[c.motion.own:]
	switch {
	case len(names) < len(speeds):
		return nil, fmt.Errorf("%d actuators cannot give any accelerations to %d independent speeds; name more", len(names), len(speeds))
	case len(speeds) > mostActuated:
		return nil, fmt.Errorf("the model has %d independent speeds; actuators can be named for up to %d", len(speeds), mostActuated)
	}
	actuators, values := make([]actuator, len(names)), make([]sym.Expr, len(names))
	for i, name := range names {
		var err error
		if slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("actuator %q is named twice", name)
		}
		if actuators[i], err = c.actuator(name); err != nil {
			return nil, err
		}
		if values[i] = actuators[i].value; actuators[i].row != nil {
			b.Set(values[i], sym.Expr{})
		}
	}
	efforts := make([]sym.Expr, len(e.Position))
	for _, a := range actuators {
		stencil.Scatter(efforts, a.value, a.row)
	}
	forces := stencil.Moved(efforts, sym.Const(1), e.Force)

	// The shares of the loads that are aimed for, and settled for.
	balanced, nearlyBalanced := c.w.Weights.Precision.ClosedGap, 100*c.w.Weights.Precision.Solved
	var err error
	load, miss, done := g.Variable("load"), g.Variable("miss"), g.Variable("actuated")
	b.Set(load, sym.Expr{})
	b.Repeat(mostAttempts, done, func() {
		lacking := stencil.Hold(b, "lacking", stencil.Moved(c.Demand(rates), sym.Const(-1), c.Generalize(efforts)))
		b.Set(load, sym.Max(c.Load(forces).Add(c.Load(c.momentum(e.Acceleration))), load))
		b.Set(miss, sym.Sum(stencil.Each(len(speeds), func(i int) sym.Expr { return sym.Abs(lacking[i].Mul(speeds[i].Gain)) })...))
		b.Set(done, sym.LessEqual(miss, load.Scale(balanced)))
		b.When(sym.Not(done), func() {
			var change []sym.Expr
			change, err = c.leastNorm(c.Columns(len(values), func(unit []sym.Expr) []sym.Expr {
				along := sym.Derivative(pairs(values, unit))
				return c.Generalize(stencil.Each(len(forces), func(i int) sym.Expr { return along(forces[i]) }))
			}), lacking)
			b.Assign(values, stencil.Moved(values, sym.Const(1), change))
		})
	})
	c.FailUnless(sym.LessEqual(miss, load.Scale(nearlyBalanced)), Unactuated)
	return values, err
}

// leastNorm returns Gᵀ(G Gᵀ)⁻¹ rhs, for G given by columns.
func (c *Chart) leastNorm(columns [][]sym.Expr, rhs []sym.Expr) ([]sym.Expr, error) {
	b, product := c.w.Builder, stencil.New(len(rhs), true)
	for _, column := range columns {
		for i := range column {
			for j := range i + 1 {
				product.Add(i, j, column[i].Mul(column[j]))
			}
		}
	}
	system, err := linalg.Bind(b, linalg.Unrolled{}, "leverage", product.Pattern)
	if err != nil {
		return make([]sym.Expr, len(columns)), err
	}
	y := b.Graph().Variables("pull", len(rhs))
	system.Factor(product.Values)
	system.Solve(y, rhs)
	return stencil.Each(len(columns), func(j int) sym.Expr { return dot(columns[j], y) }), nil
}
