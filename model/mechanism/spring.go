package mechanism

import (
	"mbs/model"
	"mbs/sym"
)

// A spring of length l pulls its ends together with the tension, in N,
//
//	T = k (l - l₀) + c dl/dt + T₀
//
// and stores ½ k (l - l₀)².
type spring struct {
	name            string
	bodies          [2]int
	ends            [2]sym.Vec
	stiffness, free sym.Expr
}

// addSprings checks every force's keys, and reads what potential needs of the springs.
func (r *resolver) addSprings() {
	for _, s := range r.scopes {
		for i := range s.Forces {
			f := &s.Forces[i]
			r.enter(s, "force", f.Label)
			if r.checkForce(f); f.Type == "spring" {
				r.springs[s.firstForce+i] = r.spring(f)
			}
		}
	}
}

func (r *resolver) spring(f *model.Force) *spring {
	sides := r.bodyPair(f.Bodies)
	s := &spring{
		name:      r.at.Name,
		bodies:    [2]int{sides[0].body, sides[1].body},
		ends:      [2]sym.Vec{r.pointOn(sides[0], "from", f.From), r.pointOn(sides[1], "to", f.To)},
		stiffness: r.constant("stiffness", orZero(f.Stiffness)),
	}
	if f.Length == "" {
		s.free = s.ends[1].Sub(s.ends[0]).Norm()
	} else {
		s.free = r.constant("length", f.Length)
		r.require(isNonNegative(s.free), "the length must not be negative")
	}
	return s
}

func (r *resolver) lengthMeasure(s *spring) int {
	return r.measure(Measure{Kind: Length, Body: s.bodies[0], Other: s.bodies[1], At: s.ends[0], To: s.ends[1]}, s.name+".length")
}

func (r *resolver) springLength(s *spring) sym.Expr {
	i := r.lengthMeasure(s)
	return r.Measures[i].Value[0]
}

// span returns the vector from the first end to the second.
func (r *resolver) span(s *spring) sym.Vec {
	return r.position(s.bodies[1], s.ends[1]).Sub(r.position(s.bodies[0], s.ends[0]))
}

func (r *resolver) springEnergy(s *spring) sym.Expr {
	if s.free.IsZero() {
		span := r.span(s)
		return s.stiffness.Mul(span.Dot(span)).Scale(0.5)
	}
	return s.stiffness.Mul(r.springLength(s).Sub(s.free).Square()).Scale(0.5)
}

// springLoads writes the elastic pull of a spring with l₀ = 0 as k times its span,
// which unlike its direction is smooth at zero length.
func (r *resolver) springLoads(f *model.Force, s *spring) {
	length := r.lengthMeasure(s)
	tension := r.number("damping", orZero(f.Damping), inLoads).Mul(r.der(r.springLength(s)))
	tension = tension.Add(r.number("tension", orZero(f.Tension), inLoads))
	if s.free.IsZero() {
		pull := r.span(s).Mul(s.stiffness)
		r.pointLoad(s.bodies[0], s.ends[0], pull)
		r.pointLoad(s.bodies[1], s.ends[1], pull.Neg())
	} else {
		tension = s.stiffness.Mul(r.springLength(s).Sub(s.free)).Add(tension)
	}
	r.load(length, sym.Vec{tension.Neg()})
}
