package mechanism

import (
	"math"
	"slices"
	"strings"

	"mbs/internal/dae"
	"mbs/internal/suggest"
	"mbs/sym"
)

// A flange is a joint's coordinate, or a spring's stretch, as a port. Its through
// variable is the effort on the mechanism.
type flange struct {
	Source
	port, measure int
	// Its position is sign·(measure - zero).
	sign, zero sym.Expr
	// effort is the variable of a constraint's multiplier, if components dictate the motion.
	effort sym.Expr
}

// flange returns the port of a joint or a spring, making it the first time.
func (r *resolver) flange(w *wiring, of value, coordinate string) int {
	f, d := &flange{sign: sym.Const(1)}, domains["translational"]
	if of.kind == jointKind {
		label := of.scope.Joints[of.index].Label
		names := coordinateNames[r.joints[of.scope.firstJoint+of.index].jointType]
		index := slices.Index(names, coordinate)
		switch {
		case len(names) == 0:
			r.fail("the joint %q has no coordinate to connect to", label.Name)
		case coordinate == "" && len(names) > 1:
			r.fail("the joint %q has two coordinates; write %[1]s.%s or %[1]s.%[3]s", label.Name, names[0], names[1])
		case coordinate == "":
			index = 0
		case index < 0:
			r.fail("the joint %q has no coordinate %.80q%s", label.Name, coordinate, suggest.Choices(coordinate, names))
		}
		if strings.HasPrefix(names[index], "angle") {
			d = domains["rotational"]
		}
		f.Source = Source{"joint", of.scope.prefix + label.Name, r.at.Position}
		f.measure, f.sign = r.coordinate(of, index)
	} else {
		label, s := of.scope.Forces[of.index].Label, r.springs[of.scope.firstForce+of.index]
		if s == nil {
			r.fail("the force %q is not a spring, so it has no length to connect to", label.Name)
		}
		f.Source, f.measure, f.zero = Source{"spring", of.scope.prefix + label.Name, r.at.Position}, r.lengthMeasure(s), s.free
	}
	if i, known := w.flanges[f.measure]; known {
		return i
	}
	label := dae.Label{Name: f.Name, Owner: f.Name, Position: f.Position}
	f.port = r.addPort(d, label)
	w.flanges[f.measure], r.flanges = f.port, append(r.flanges, f)
	w.nodes.Add()
	w.nodes.Add()
	p := r.ports[f.port]
	r.network.Equations = append(r.network.Equations, dae.Equation{
		Label: label, Residual: p.acrossSymbol.Sub(r.flangePosition(f)),
		Otherwise: func() sym.Expr {
			f.effort = r.variable(f.Name+".effort", variable{uses: usesReaction})
			return p.throughSymbol.Sub(f.effort)
		},
	})
	return f.port
}

func (r *resolver) flangePosition(f *flange) sym.Expr {
	return r.Measures[f.measure].Value[0].Sub(f.zero).Mul(f.sign)
}

// attachFlanges applies the efforts of the solved equations. What they have of the flanges'
// accelerations is inertia, and joins the mass matrix; what they have of multipliers, the
// constraints apply:
//
//	effort = load - A·acceleration + Gᵀλ
func (r *resolver) attachFlanges(resolve func(sym.Expr) sym.Expr) {
	var accelerations, efforts []sym.Expr
	var constraints []Constraint
	for _, f := range r.flanges {
		accelerations = append(accelerations, r.Measures[f.measure].Acceleration[0])
		if !f.effort.IsZero() {
			efforts, constraints = append(efforts, f.effort), append(constraints, r.dictate(f, resolve))
		}
	}
	r.Constraints = append(r.Constraints, constraints...)
	held := slices.Concat(accelerations, efforts)
	gradient, isHeld := sym.Gradient(held), map[sym.Expr]bool{}
	for _, v := range held {
		isHeld[v] = true
	}
	without := sym.Substitution(func(v sym.Expr) sym.Expr { return unless(isHeld[v], v) })
	inertia := map[[2]int]sym.Expr{}
	for i, f := range r.flanges {
		r.context = context{at: f.Source}
		effort := resolve(r.ports[f.port].throughSymbol).Mul(f.sign)
		for _, t := range gradient(effort) {
			if t.Index < len(accelerations) {
				inertia[[2]int{i, t.Index}] = t.Value.Neg()
			} else {
				r.checkLossless(f, t.Value, constraints[t.Index-len(accelerations)])
			}
		}
		load := without(effort)
		r.admitSolved(load)
		r.load(f.measure, sym.Vec{load})
	}
	r.addInertia(inertia)
}

func unless(condition bool, e sym.Expr) sym.Expr {
	if condition {
		return sym.Expr{}
	}
	return e
}

// dictate returns the constraint that makes a flange follow its components.
func (r *resolver) dictate(f *flange, resolve func(sym.Expr) sym.Expr) Constraint {
	r.context = context{at: f.Source}
	residual := r.flangePosition(f).Sub(r.ports[f.port].acrossSymbol)
	for _, e := range []sym.Expr{residual, r.der(residual)} {
		if e = resolve(e); r.usesOf(e)&inOutputs&^inConstraints == 0 {
			return Constraint{Source: f.Source, Residual: e, Velocity: r.checkEquation(e), Effort: f.effort}
		}
	}
	r.fail("components dictate its motion, by a formula that uses their states; put a spring between them and it")
	return Constraint{}
}

// checkLossless makes sure that a constraint's multiplier reaches a flange as the components pass it on.
func (r *resolver) checkLossless(f *flange, share sym.Expr, c Constraint) {
	along := r.Measures[f.measure].Value[0]
	if c.Velocity {
		along = r.Measures[f.measure].Rate[0]
	}
	slope := sym.Derivative(func(v sym.Expr) sym.Expr { return unless(v != along, sym.Const(1)) })(c.Residual)
	value := sym.Evaluation(func(v sym.Expr) float64 {
		if r.variables[v].uses == 0 {
			return r.variables[v].nominal
		}
		return 0.01
	})
	if a, b := value(share), value(slope); r.usesOf(share)&usesReaction != 0 || !(math.Abs(a-b) <= 1e-9*(math.Abs(a)+math.Abs(b))) {
		r.fail("components tie it rigidly to %q, and lose or make power on the way; put a spring between them", c.Name)
	}
}

// addInertia adds a symmetric matrix of inertia, whose rows and columns are flanges.
func (r *resolver) addInertia(inertia map[[2]int]sym.Expr) {
	pairs := make([][2]int, 0, len(inertia))
	for pair := range inertia {
		pairs = append(pairs, pair)
	}
	slices.SortFunc(pairs, func(a, b [2]int) int { return slices.Compare(a[:], b[:]) })
	for _, pair := range pairs {
		const advice = "; make it a body, or put a spring between them"
		a, f := inertia[pair], r.flanges[pair[0]]
		first, second := &r.Measures[f.measure], &r.Measures[r.flanges[pair[1]].measure]
		r.context = context{at: f.Source}
		if r.usesOf(a)&inOutputs != 0 || first.Kind != Coordinate || second.Kind != Coordinate {
			r.fail("an inertia is tied rigidly to it, through a ratio that changes with the motion" + advice)
		}
		opposite := inertia[[2]int{pair[1], pair[0]}]
		if r.usesOf(opposite)&inOutputs == 0 && !(math.Abs(r.nominal(a.Sub(opposite))) <= 1e-9*math.Abs(r.nominal(a))) {
			r.fail("an inertia is tied rigidly to it, through components that lose or make power" + advice)
		}
		switch armature := &r.Joints[first.Joint].Armature[first.Index]; {
		case pair[0] == pair[1]:
			*armature = armature.Add(a)
			r.require(isNonNegative(*armature), "the inertia that components add to it must not be negative")
		case pair[0] > pair[1]:
			r.Couplings = append(r.Couplings, Coupling{[2]int{first.Joint, second.Joint}, [2]int{first.Index, second.Index}, a})
		}
	}
}
