// Package dae reduces equations that have no direction to states, and to formulas
// for everything else.
//
// It removes aliases, uncovers constraints that hide in linear equations, reduces
// the index (Pantelides, with the dummy derivatives of Mattsson and Söderlind), orders
// the equations in blocks, and solves those: linear ones symbolically, and nonlinear
// ones for a few torn variables by Newton's method.
package dae

import (
	"math"

	"mbs/sym"
)

// Label says where a variable or an equation comes from.
type Label struct {
	// Name is a variable's full name, or an equation's text.
	Name string
	// Owner names the component, and is empty outside one.
	Owner    string
	Position string
}

// Variable describes an unknown function of time.
type Variable struct {
	Label
	// Guess is where Newton's method begins. An unknown in it stands for its own start or guess.
	Guess sym.Expr
	// Scale is a typical size, or zero for 1. Rounding is judged against it when the value is small.
	Scale float64
	// Potential is set for the across variable of a port, and names its kind, such as "voltage".
	Potential string
	// OfPort marks a variable that gives way to a declared one when a state is named.
	OfPort bool
}

// Equation is Residual = 0.
type Equation struct {
	Label
	Residual sym.Expr
	// Otherwise, if not nil, gives the residual to use if the other equations
	// already determine all that Residual does.
	Otherwise func() sym.Expr
	// impulse is set in the derivative of an equation that may jump.
	impulse bool
}

// Host knows the symbols that are not unknowns.
type Host struct {
	// Unknown makes the symbol of an unknown, and Held that of a value which is kept between steps.
	Unknown, Held func(name string) sym.Expr
	// Parameter returns a symbol's value, if it is a parameter.
	Parameter func(symbol sym.Expr) (value float64, ok bool)
	// Jumps reports whether a symbol may change at once, as an input does.
	Jumps func(symbol sym.Expr) bool
	// Rate differentiates by time, for the sake of what the label names. It takes
	// the rates of unknowns from [System.Derivative].
	Rate func(e sym.Expr, at Label) sym.Expr
	// Require notes a condition on the parameters that holds now, and must go on holding.
	Require func(holds sym.Expr, at Label, reason string)
	Warn    func(at Label, text string)
}

// System collects unknowns and equations.
type System struct {
	Host
	Equations []Equation
	// Initial holds at t = 0 only.
	Initial []Equation

	unknowns []unknown
	index    map[sym.Expr]int
	// involves reports whether an expression has an unknown, and varies whether it has more than parameters.
	involves, varies func(sym.Expr) bool
	// nominal evaluates at the present parameters, and generic at others near them.
	// Both give all other symbols arbitrary values.
	nominal, generic func(sym.Expr) float64
	// aliases holds, by unknown, what has replaced it. aliasFree applies them.
	aliases   map[int]sym.Expr
	aliasFree func(sym.Expr) sym.Expr
	// seen and stamp serve incidence.
	seen  []int32
	stamp int32
	work  int
}

// An unknown is a variable or one of its time derivatives.
type unknown struct {
	Variable
	symbol sym.Expr
	// start is the value at t = 0, if hasStart and unless something else determines that.
	start    sym.Expr
	hasStart bool
	// base is the variable itself. lower and higher are one derivative away, or none.
	base, lower, higher int
}

const none = -1

// New returns an empty system.
func New(host Host) *System {
	s := &System{Host: host, index: map[sym.Expr]int{}, aliases: map[int]sym.Expr{}}
	s.involves = sym.Dependence(func(v sym.Expr) bool { _, ok := s.index[v]; return ok })
	s.varies = sym.Dependence(func(v sym.Expr) bool { _, ok := host.Parameter(v); return !ok })
	s.nominal, s.generic = s.probe(0), s.probe(0.1)
	s.aliasFree = s.aliasReplacement()
	return s
}

// probe evaluates with unknowns near their first values, and parameters changed by up to a share.
func (s *System) probe(share float64) (value func(sym.Expr) float64) {
	return sym.Evaluation(func(v sym.Expr) float64 {
		scatter := scatter(v)
		if p, ok := s.Parameter(v); ok && p != 0 {
			return p * (1 + share*scatter)
		} else if ok {
			return share * scatter
		}
		if i, ok := s.index[v]; ok {
			return s.nominal(s.first(i)) + 0.01*scatter
		}
		return 0.01 * scatter
	})
}

// slopes evaluates the coefficients of a row. One that moves and is not finite at the probe
// gets an arbitrary value, and if bold so does one that is zero there.
func (s *System) slopes(terms []sym.Term, bold bool) map[int]float64 {
	row := make(map[int]float64, len(terms))
	for _, t := range terms {
		v := s.nominal(t.Value)
		if s.varies(t.Value) && (math.IsNaN(v) || math.IsInf(v, 0) || bold && v == 0) {
			v = scatter(t.Value)
		}
		row[t.Index] = v
	}
	return row
}

// scatter gives each expression a number of its own between 0.5 and 1.
func scatter(e sym.Expr) float64 {
	_, fraction := math.Modf(float64(e.ID()+1) * float64(e.ID()%97+2) * math.Phi)
	return (1 + fraction) / 2
}

// first returns the best idea of the value at t = 0.
func (s *System) first(i int) sym.Expr {
	u := &s.unknowns[i]
	if u.Guess.IsZero() && !s.varies(u.start) {
		return u.start
	}
	if guess := u.Guess; s.involves(guess) {
		u.Guess = sym.Expr{} // which ends a circle of guesses
		u.Guess = sym.Substitution(func(v sym.Expr) sym.Expr {
			if other, ok := s.index[v]; ok {
				return s.first(other)
			}
			return v
		})(guess)
	}
	return u.Guess
}

// SetStart gives a variable its value at t = 0, unless the equations or initial equations determine that.
func (s *System) SetStart(symbol, start sym.Expr) {
	u := &s.unknowns[s.index[symbol]]
	u.start, u.hasStart = start, true
}

// SetGuess replaces a variable's guess.
func (s *System) SetGuess(symbol, guess sym.Expr) { s.unknowns[s.index[symbol]].Guess = guess }

// Add declares a variable, and returns its symbol.
func (s *System) Add(v Variable) sym.Expr {
	return s.add(unknown{Variable: v, base: len(s.unknowns), lower: none})
}

func (s *System) add(u unknown) sym.Expr {
	u.symbol, u.higher = s.Unknown(u.Name), none
	s.index[u.symbol] = len(s.unknowns)
	s.unknowns = append(s.unknowns, u)
	return u.symbol
}

// Derivative returns the symbol for the time derivative of an unknown.
func (s *System) Derivative(symbol sym.Expr) sym.Expr {
	higher := s.higher(s.index[symbol])
	return s.unknowns[higher].symbol
}

func (s *System) higher(i int) int {
	if u := s.unknowns[i]; u.higher == none {
		u.Name = "der(" + u.Name + ")"
		s.unknowns[i].higher = len(s.unknowns)
		s.add(unknown{Variable: Variable{Label: u.Label, Potential: u.Potential, OfPort: u.OfPort}, base: u.base, lower: i})
	}
	return s.unknowns[i].higher
}

// incidence lists the unknowns of an expression, each once.
func (s *System) incidence(e sym.Expr) (found []int) {
	s.stamp++
	var visit func(sym.Expr)
	visit = func(e sym.Expr) {
		if !s.involves(e) {
			return
		}
		if e.ID() >= len(s.seen) {
			s.seen = append(s.seen, make([]int32, e.ID()+1)...)
		}
		if s.seen[e.ID()] == s.stamp {
			return
		}
		s.seen[e.ID()] = s.stamp
		s.spend(1)
		if e.Op() == sym.OpVariable {
			found = append(found, s.index[e])
		}
		for i := range e.Op().Arity() {
			visit(e.Operand(i))
		}
	}
	visit(e)
	return found
}

func (s *System) incidences() [][]int {
	all := make([][]int, len(s.Equations))
	for i, e := range s.Equations {
		all[i] = s.incidence(e.Residual)
	}
	return all
}
