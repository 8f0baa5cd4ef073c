package coords

import (
	"mbs/internal/stencil"
	"mbs/model/mechanism"
	"mbs/sym"
)

// locate returns the vectors that a measure is made from. For a joint's
// coordinate, these are its sine, cosine and travel.
func (d *deriver) locate(m mechanism.Measure) (parts sym.Mat) {
	switch m.Kind {
	case mechanism.Point:
		parts[0] = d.point(m.Body, m.At)
	case mechanism.Direction:
		parts[0] = d.direction(m.Body, m.At)
	case mechanism.Length:
		parts[0] = d.point(m.Other, m.To).Sub(d.point(m.Body, m.At))
	case mechanism.Rotation:
		for k, axis := range sym.Identity() {
			parts[k] = d.direction(m.Body, axis)
		}
	case mechanism.Coordinate:
		r := d.coordinate(jointCoordinate{m.Joint, m.Index})
		parts[0] = sym.Vec{r.sin, r.cos, r.travel}
	}
	return parts
}

// angle returns the sine and cosine of a measure that is an angle without a
// variable of its own, the element of the measure that holds it, and its name.
func (d *deriver) angle(m mechanism.Measure) (r reading, element int, name string) {
	c := jointCoordinate{m.Joint, m.Index}
	if _, promoted := d.promoted[c]; m.Kind == mechanism.Coordinate && !promoted {
		return d.coordinate(c), 0, d.m.Joints[m.Joint].Name
	}
	if m.Kind == mechanism.Rotation && d.m.Planar {
		x := d.locate(m)[0]
		return reading{angular: true, sin: x[1], cos: x[0]}, 2, d.piece(m.Body).source.Name
	}
	return reading{}, 0, ""
}

// value returns a measure's Value. Each call for an angle starts a count of turns.
func (d *deriver) value(m mechanism.Measure) (value sym.Vec) {
	if r, element, name := d.angle(m); r.angular {
		value[element] = d.unwind(name, r)
		return value
	}
	parts := d.locate(m)
	switch m.Kind {
	case mechanism.Point:
		return parts[0].Add(d.shift)
	case mechanism.Length:
		return sym.Vec{parts[0].Norm()}
	case mechanism.Moment:
		return d.moment()
	case mechanism.Coordinate:
		if i, promoted := d.promoted[jointCoordinate{m.Joint, m.Index}]; promoted {
			return sym.Vec{d.Position[i]}
		}
		return sym.Vec{parts[0][2]}
	}
	return parts[0]
}

// rate returns the Rate of measure number i.
func (d *deriver) rate(i int) (rate sym.Vec) {
	if known, ok := d.rates[i]; ok {
		return known
	}
	m := d.m.Measures[i]
	switch r, element, _ := d.angle(m); {
	case r.angular:
		rate[element] = r.cos.Mul(d.Rate(r.sin)).Sub(r.sin.Mul(d.Rate(r.cos)))
	case m.Kind == mechanism.Rotation: // ω = ½ Σ eₖ × ėₖ
		for _, axis := range d.locate(m) {
			rate = rate.Add(axis.Cross(axis.Map(d.Rate)))
		}
		rate = rate.Mul(sym.Const(0.5))
	case m.Kind == mechanism.Kinetic: // ½ q̇ᵀ M q̇
		n := len(d.Position)
		momentum := make([]sym.Expr, n)
		d.SubtractMass(momentum, d.Velocity)
		rate[0] = sym.Sum(stencil.Each(n, func(k int) sym.Expr { return momentum[k].Mul(d.Velocity[k]) })...).Scale(-0.5)
	default:
		rate = d.value(m).Map(d.Rate)
	}
	d.rates[i] = rate
	return rate
}

// expression returns the rewriting of the mechanism's expressions in coordinates.
func (d *deriver) expression() func(sym.Expr) sym.Expr {
	type use struct{ measure, order, element int }
	uses := map[sym.Expr]use{}
	for i, m := range d.m.Measures {
		for order, symbols := range []sym.Vec{m.Value, m.Rate, m.Acceleration} {
			for element, symbol := range symbols {
				uses[symbol] = use{i, order, element}
			}
		}
	}
	values := map[int]sym.Vec{}
	return sym.Substitution(func(v sym.Expr) sym.Expr {
		u, measured := uses[v]
		switch {
		case !measured:
			return v
		case u.order == 1:
			return d.rate(u.measure)[u.element]
		case u.order == 2:
			return d.Rate(d.rate(u.measure)[u.element])
		}
		if _, known := values[u.measure]; !known {
			values[u.measure] = d.value(d.m.Measures[u.measure])
		}
		return values[u.measure][u.element]
	})
}
