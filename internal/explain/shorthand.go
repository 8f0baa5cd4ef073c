package explain

import (
	"math"
	"slices"

	"mbs/coords"
	"mbs/model/mechanism"
	"mbs/sym"
)

// A shorthand puts the model's own names back into its equations: those of derived
// parameters, and of measures such as a joint's angle or a spring's length.
type shorthand struct {
	graph *sym.Graph
	// meanings are keyed by the expression without its numeric factor, which the simplifier moves about.
	meanings map[sym.Expr]*meaning
	done     map[sym.Expr]sym.Expr
	// used lists the measures that have appeared.
	used []*meaning
}

// A meaning says that symbol is k·rest.
type meaning struct {
	symbol, rest sym.Expr
	k            float64
	measured     bool
}

func newShorthand(graph *sym.Graph) *shorthand {
	return &shorthand{graph: graph, meanings: map[sym.Expr]*meaning{}, done: map[sym.Expr]sym.Expr{}}
}

// addMeasures calls declare for each quantity that gets a name, with its variable and that of any rate.
func (s *shorthand) addMeasures(e *coords.Equations, declare func(name string, variables ...sym.Expr) string) {
	for _, m := range e.Mechanism.Measures {
		if m.Kind == mechanism.Point || m.Kind == mechanism.Direction || m.Kind == mechanism.Moment {
			continue // these are linear in the coordinates
		}
		for i := range m.Value {
			variables, named := slices.DeleteFunc([]sym.Expr{m.Value[i], m.Rate[i]}, sym.Expr.IsZero), false
			for _, symbol := range variables {
				named = s.add(symbol, e.Express(symbol), true) || named
			}
			if named {
				declare(variables[0].Name(), variables...)
			}
		}
	}
}

// add gives a name to a value, unless that is a symbol already.
func (s *shorthand) add(symbol, value sym.Expr, measured bool) (added bool) {
	k, rest := value.Split()
	if added = rest.Op().Arity() > 0 && s.meanings[rest] == nil; added {
		s.meanings[rest] = &meaning{symbol, rest, k, measured}
	}
	return added
}

// of rewrites an expression with the names.
func (s *shorthand) of(e sym.Expr) sym.Expr {
	if e.Op().Arity() == 0 {
		return e
	}
	if known, ok := s.done[e]; ok {
		return known
	}
	if m := s.meanings[e]; m == nil {
		s.done[e] = s.within(e)
	} else if s.done[e] = m.symbol.Scale(1 / m.k); m.measured {
		s.used = append(s.used, m)
	}
	return s.done[e]
}

// within rewrites the operands of e.
func (s *shorthand) within(e sym.Expr) sym.Expr {
	switch e.Op() {
	case sym.OpConst, sym.OpVariable:
		return e
	case sym.OpGiven, sym.OpAngle:
		return s.of(e.Operand(0))
	case sym.OpLookup: // which only an Array can build
		return e
	}
	operands := make([]sym.Expr, e.Op().Arity())
	for i := range operands {
		operands[i] = s.of(e.Operand(i))
	}
	return sym.Apply(e.Op(), operands...)
}

// definition returns what a symbol with that value stands for, without using the symbol itself.
// An angle's whole turns become a variable.
func (s *shorthand) definition(symbol, value sym.Expr) sym.Expr {
	k, rest := value.Split()
	if rest.Op() != sym.OpAngle {
		return s.within(rest).Scale(k)
	}
	turns := s.graph.Variable(symbol.Name() + ".n")
	return sym.Atan2(s.of(rest.Operand(1)), s.of(rest.Operand(2))).Add(turns.Scale(2 * math.Pi)).Scale(k)
}
