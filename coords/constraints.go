package coords

import (
	"math"

	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/sym"
)

// idle is the share of its unit by which a residual may stray, in any pose, and
// still count as zero. Such a constraint is rounding in a redundant joint; scaled
// up to the size of the others, it would lock the mechanism.
const idle = 1e-7

// constraints differentiates the constraints of bodies and joints, and adds the user's.
func (d *deriver) constraints() {
	d.Constraints = make([]Constraint, 0, len(d.fixed)+len(d.m.Constraints))
	for _, p := range d.fixed {
		c := d.constraint(p.source, p.residual, true)
		// Rigid motion hardly changes the size of these gradients.
		square := 0.0
		for _, t := range c.Row {
			square += squared(d.atDrawn(t.Value) / d.Variables[t.Index].Lever)
		}
		if math.Sqrt(square)*d.lever <= idle*p.unit && math.Abs(d.atDrawn(p.residual)) <= idle*p.unit {
			d.guardIdle(p, c.Row)
			continue
		}
		if c.Gain = sym.Const(math.Sqrt(square)); !(square > 0) || p.unit == uneven {
			c.Gain = d.gain(c.Row)
		}
		c.Curvature = d.curvature(c.Row)
		d.Constraints = append(d.Constraints, c)
	}
	for _, given := range d.m.Constraints {
		d.Constraints = append(d.Constraints, d.given(given))
	}
	for _, given := range d.m.Initial {
		d.Initial = append(d.Initial, d.given(given))
	}
}

// guardIdle makes sure that a constraint goes on holding of itself.
func (d *deriver) guardIdle(p pending, row []sym.Term) {
	square := d.asDrawn(p.residual).Square()
	for _, t := range row {
		square = square.Add(d.asDrawn(t.Value).Scale(d.lever / d.Variables[t.Index].Lever).Square())
	}
	d.guard(p.source, sym.LessEqual(square, sym.Const(squared(10*idle*p.unit))))
}

func (d *deriver) given(given mechanism.Constraint) Constraint {
	c := d.constraint(given.Source, d.Express(given.Residual), !given.Velocity)
	c.Gain, c.Effort = d.gain(c.Row), given.Effort
	return c
}

func (d *deriver) constraint(source mechanism.Source, residual sym.Expr, holonomic bool) Constraint {
	c := Constraint{Source: source, Holonomic: holonomic, Length: d.lever}
	if holonomic {
		c.Position, c.Velocity, c.Row, c.Drift = residual, d.Rate(residual), d.gradient(residual), d.byTime(residual)
	} else {
		c.Velocity, c.Row, c.Drift = residual, d.bySpeed(residual), d.atRest(residual)
	}
	c.Bias = d.coasting(c.Velocity)
	for _, t := range c.Row {
		c.Length = min(c.Length, d.Variables[t.Index].Size*d.Variables[t.Index].Lever)
	}
	return c
}

// gain returns the length of a row in displacements, or 1 where it vanishes.
func (d *deriver) gain(row []sym.Term) sym.Expr {
	square := sym.Sum(stencil.Each(len(row), func(k int) sym.Expr {
		return row[k].Value.Scale(1 / d.Variables[row[k].Index].Lever).Square()
	})...)
	return sym.Select(square, sym.Sqrt(square), sym.Const(1))
}

// curvature returns the lower triangle of a row's gradient, if that is constant.
func (d *deriver) curvature(row []sym.Term) []Entry {
	var entries []Entry
	for _, first := range row {
		for _, second := range d.gradient(first.Value) {
			if len(d.gradient(second.Value)) > 0 {
				return nil
			}
			if first.Index >= second.Index {
				entries = append(entries, Entry{first.Index, second.Index, second.Value})
			}
		}
	}
	return entries
}
