package mechanism

import (
	"cmp"

	"mbs/sym"
)

var axisNames = [3]string{"x", "y", "z"}

// measure returns the index of the measure like m, making its variables the first time.
func (r *resolver) measure(m Measure, name string) int {
	r.needMotion()
	key := measureKey{m.Kind, [4]int{m.Body, m.Other, m.Joint, m.Index}, m.At, m.To}
	if i, ok := r.measures[key]; ok {
		return i
	}
	r.count(1, 1)
	first, end, scalar := 0, r.dimension(), m.Kind == Coordinate || m.Kind == Length || m.Kind == Kinetic
	var energy uses
	if scalar {
		end = 1
	} else if m.Kind == Rotation && r.Planar {
		first, end = 2, 3
	}
	if m.Kind == Moment || m.Kind == Kinetic {
		energy = usesEnergy
	}
	for i := first; i < end; i++ {
		value, rate := name+"."+axisNames[i], ""
		switch {
		case m.Kind == Rotation:
			value, rate = name+".angle", name+".w"+axisNames[i]
		case m.Kind == Kinetic:
			rate = name
		case scalar:
			value, rate = name, "der("+name+")"
		default:
			rate = "der(" + value + ")"
		}
		m.Acceleration[i] = r.variable("der("+rate+")", variable{uses: energy | usesAcceleration})
		m.Rate[i] = r.variable(rate, variable{uses: energy | usesVelocity, rate: m.Acceleration[i]})
		if m.Kind != Kinetic && (m.Kind != Rotation || r.Planar) {
			m.Value[i] = r.variable(value, variable{uses: energy | usesPosition, rate: m.Rate[i]})
		}
	}
	r.measures[key] = len(r.Measures)
	r.Measures = append(r.Measures, m)
	return len(r.Measures) - 1
}

type measureKey struct {
	kind    MeasureKind
	indices [4]int
	at, to  sym.Vec
}

// measured is measure for those who want its symbols.
func (r *resolver) measured(m Measure, name string) *Measure {
	i := r.measure(m, name)
	return &r.Measures[i]
}

func (r *resolver) pointMeasure(body int, at sym.Vec) int {
	name := r.Bodies[body].Name
	if at != r.Bodies[body].Center {
		name += ".point"
	}
	return r.measure(Measure{Kind: Point, Body: body, At: at}, name)
}

func (r *resolver) rotationMeasure(body int) int {
	return r.measure(Measure{Kind: Rotation, Body: body}, r.Bodies[body].Name)
}

// position returns where a body's point is, in world coordinates.
func (r *resolver) position(body int, at sym.Vec) sym.Vec {
	if body == Ground {
		return at
	}
	r.needMotion()
	i := r.pointMeasure(body, at)
	return r.Measures[i].Value
}

// direction returns a vector that turns with a body, in world axes.
func (r *resolver) direction(body int, v sym.Vec) sym.Vec {
	if body == Ground || v == (sym.Vec{}) || r.Planar && v[0].IsZero() && v[1].IsZero() {
		return v
	}
	i := r.directionMeasure(body, v)
	return r.Measures[i].Value
}

func (r *resolver) directionMeasure(body int, v sym.Vec) int {
	return r.measure(Measure{Kind: Direction, Body: body, At: v}, r.Bodies[body].Name+".direction")
}

// spin returns a body's angular velocity, in world axes.
func (r *resolver) spin(body int) sym.Vec {
	if body == Ground {
		return sym.Vec{}
	}
	i := r.rotationMeasure(body)
	return r.Measures[i].Rate
}

func (r *resolver) kinetic() sym.Expr {
	if len(r.Bodies) == 0 {
		return sym.Expr{}
	}
	return r.measured(Measure{Kind: Kinetic}, "kinetic").Rate[0]
}

// potentialEnergy returns -g·Σ m c and all elastic energy, in J.
func (r *resolver) potentialEnergy() sym.Expr {
	if r.needMotion(); !r.energyKnown {
		r.fail("%s cannot depend on energy", cmp.Or(r.key, "gravity"))
	}
	if r.potential == nil {
		var terms []sym.Expr
		if r.Gravity != (sym.Vec{}) && len(r.Bodies) > 0 {
			terms = append(terms, r.Gravity.Dot(r.measured(Measure{Kind: Moment}, "moment").Value).Neg())
		}
		for _, s := range r.springs {
			if s != nil {
				terms = append(terms, r.springEnergy(s))
			}
		}
		r.potential = new(sym.Sum(append(terms, r.stored...)...))
	}
	return *r.potential
}
