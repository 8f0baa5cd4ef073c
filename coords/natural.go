package coords

import (
	"fmt"
	"slices"

	"mbs/model/mechanism"
	"mbs/sym"
)

// Natural describes each body by a few points and unit vectors, shared with its
// neighbours wherever a joint allows (García de Jalón and Bayo). The mass matrix
// is constant, and most constraints are quadratic.
type Natural struct{}

// Name returns "natural".
func (Natural) Name() string { return "natural" }

// Derive implements [Coordinates].
func (Natural) Derive(m *mechanism.Mechanism) (*Equations, error) {
	return derive(m, func(mechanism.Joint) bool { return false }), nil
}

// Mixed adds the angles and travels of joints to the natural coordinates, each
// with a constraint that ties it to them.
type Mixed struct {
	// Joints names the joints whose coordinates are added; nil means all.
	Joints []string
}

// Name returns "mixed".
func (Mixed) Name() string { return "mixed" }

// Derive implements [Coordinates].
func (c Mixed) Derive(m *mechanism.Mechanism) (*Equations, error) {
	for _, name := range c.Joints {
		if !slices.ContainsFunc(m.Joints, func(j mechanism.Joint) bool { return j.Name == name && freedoms[j.Type] > 0 }) {
			return nil, fmt.Errorf("mixed coordinates: the model has no joint %q with an angle or a travel", name)
		}
	}
	return derive(m, func(j mechanism.Joint) bool { return c.Joints == nil || slices.Contains(c.Joints, j.Name) }), nil
}

// deriver holds the work of one derivation.
type deriver struct {
	*Equations
	m *mechanism.Mechanism
	drawing

	pieces  []*piece
	pieceOf []*piece // by body, with the ground first
	// surveying makes point and direction note what is asked of each piece, and
	// answer with the drawn pose.
	surveying bool
	lever     float64 // m: the size of the largest piece
	shift     sym.Vec // the world position from which variables are measured

	promoted map[jointCoordinate]int // to the index of its variable
	asDrawn  func(sym.Expr) sym.Expr
	rates    map[int]sym.Vec // of measures
	scaffold
}

// scaffold is what the equations' functions do not need afterwards. It is large.
type scaffold struct {
	fixed             []pending // constraints, until all variables exist
	gradient, bySpeed func(sym.Expr) []sym.Term
	// byTime and coasting differentiate by time with q, or q̇, held. atRest sets q̇ to zero.
	byTime, coasting, atRest func(sym.Expr) sym.Expr
	atDrawn                  func(sym.Expr) float64
}

type jointCoordinate struct{ joint, index int }

// pending is a holonomic constraint of a body or a joint.
type pending struct {
	source   mechanism.Source
	residual sym.Expr
	// unit is the size of the residual's terms: 1 for an angle, a length for a gap.
	// It is 0 for a constraint that cannot hold of itself.
	unit float64
}

// uneven is the unit of a constraint whose gradient changes its size during assembly.
const uneven = -1

func derive(m *mechanism.Mechanism, promote func(mechanism.Joint) bool) *Equations {
	d := &deriver{Equations: &Equations{Mechanism: m}, m: m, drawing: newDrawing(m), rates: map[int]sym.Vec{}}
	var added []jointCoordinate
	for i, j := range m.Joints {
		for k := range freedoms[j.Type] {
			if promote(j) || !j.Armature[k].IsZero() {
				added = append(added, jointCoordinate{i, k})
			}
		}
	}
	d.weld()
	d.share()
	d.survey(added)
	d.placePieces()
	for _, j := range m.Joints {
		for _, c := range d.closure(j) {
			d.require(j.Source, c.residual, c.unit)
		}
	}
	d.promote(added)
	d.differentiate()
	d.inertia()
	d.constraints()
	d.forces()
	for _, f := range m.Functions {
		f.Arguments = d.expressAll(f.Arguments)
		d.Functions = append(d.Functions, f)
	}
	d.network()
	for _, o := range m.Outputs {
		d.Outputs = append(d.Outputs, d.Express(o.Value))
	}
	d.Balance, d.Rigid = d.balance, Rigid{d.placement, d.along, d.constraintRows}
	d.Guards = slices.Concat(m.Guards, d.guards)
	d.scaffold = scaffold{}
	return d.Equations
}

// survey notes which points and directions of each piece the equations will use.
func (d *deriver) survey(added []jointCoordinate) {
	d.surveying = true
	var unused []wrench
	for _, j := range d.m.Joints {
		d.closure(j)
		unused = d.reactions(unused[:0], j)
	}
	for _, c := range added {
		d.coordinate(c)
	}
	for _, measure := range d.m.Measures {
		d.locate(measure)
	}
	d.surveying = false
}

// variable adds a coordinate and returns its position.
func (d *deriver) variable(name string, v Variable) sym.Expr {
	g := d.m.Graph
	d.Variables = append(d.Variables, v)
	d.Position = append(d.Position, g.Variable(name))
	d.Velocity = append(d.Velocity, g.Variable(name+"'"))
	d.Acceleration = append(d.Acceleration, g.Variable(name+"''"))
	return d.Position[len(d.Position)-1]
}

// require adds the constraint residual = 0, unless it holds of itself.
func (d *deriver) require(source mechanism.Source, residual sym.Expr, unit float64) {
	if !residual.IsZero() {
		d.fixed = append(d.fixed, pending{source, residual, unit})
	}
}

// differentiate sets up the derivatives, once all coordinates exist.
func (d *deriver) differentiate() {
	n := len(d.Position)
	d.gradient, d.bySpeed = sym.Gradient(d.Position), sym.Gradient(d.Velocity)
	rates := make(map[sym.Expr]sym.Expr, 2*n)
	drawn := make(map[sym.Expr]sym.Expr, n)
	for i, q := range d.Position {
		rates[q], rates[d.Velocity[i]], drawn[q] = d.Velocity[i], d.Acceleration[i], d.Variables[i].Drawn
	}
	for _, s := range d.m.States {
		rates[s.Value] = d.m.Graph.Variable(s.Name + "'")
		d.Velocity, d.Acceleration = append(d.Velocity, s.Value), append(d.Acceleration, rates[s.Value])
	}
	rates[d.m.Time] = sym.Const(1)
	for _, u := range d.m.Inputs {
		rates[u.Value], rates[u.Rate] = u.Rate, u.Acceleration
	}
	d.Rate = sym.Derivative(func(v sym.Expr) sym.Expr { return rates[v] })
	speed := func(v sym.Expr) bool { return v.Op() == sym.OpVariable && len(d.bySpeed(v)) > 0 }
	d.byTime = sym.Derivative(func(v sym.Expr) sym.Expr { return unless(speed(rates[v]), rates[v]) })
	d.coasting = sym.Derivative(func(v sym.Expr) sym.Expr { return unless(speed(v), rates[v]) })
	d.atRest = sym.Substitution(func(v sym.Expr) sym.Expr { return unless(speed(v), v) })
	d.atDrawn = sym.Evaluation(func(v sym.Expr) float64 {
		if at, isCoordinate := drawn[v]; isCoordinate {
			v = at
		}
		return d.nominal(v)
	})
	d.Express = d.expression()
	for _, p := range d.pieces {
		for _, e := range p.edges {
			for _, element := range e.now {
				if rate := d.Rate(element); !rate.IsZero() {
					d.Turning = append(d.Turning, rate.Scale(1/d.length(e.drawn)))
				}
			}
		}
	}
}

func unless(condition bool, e sym.Expr) sym.Expr {
	if condition {
		return sym.Expr{}
	}
	return e
}

func (d *deriver) expressAll(list []sym.Expr) []sym.Expr {
	all := make([]sym.Expr, len(list))
	for i, e := range list {
		all[i] = d.Express(e)
	}
	return all
}
