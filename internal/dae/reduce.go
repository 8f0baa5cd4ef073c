package dae

import "mbs/sym"

// Reduced is a system as explicit states. Its expressions contain those, the values
// of roots, and what the host knows.
type Reduced struct {
	States []State
	// Roots must be found, in order, before any other expression is evaluated.
	// InitialRoots serve the states' initial values in the same way.
	Roots, InitialRoots []Root
	// Resolve replaces the unknowns of any expression, and their derivatives.
	Resolve func(sym.Expr) sym.Expr
	// Formulas give the unknowns that are neither aliases nor states, by block.
	// Unlike the rest they are not resolved, and use one another.
	Formulas []Formula
	Counts   Counts
}

// State is an unknown that is integrated.
type State struct {
	Label
	Symbol, Initial, Rate sym.Expr
	Scale                 float64
}

// Formula is Symbol = Value. For an unknown that is torn, Value is the residual that it zeroes.
type Formula struct {
	Symbol, Value sym.Expr
	Torn          bool
}

// Counts tell what each stage left.
type Counts struct {
	// Equations are as written, of which Aliases were removed. Differentiated ones were added.
	Equations, Aliases, Differentiated int
	Blocks                             []BlockSize
}

// BlockSize counts the unknowns that are solved together, and those of them that are iterated on.
type BlockSize struct{ Unknowns, Torn int }

// Reduce solves the system, once, and passes the result to use. Its error is an [*Error],
// which may come from a call of Resolve: so those must be made before use returns.
func (s *System) Reduce(use func(*Reduced)) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	r := &Reduced{Counts: Counts{Equations: len(s.Equations)}}
	s.dropIdleDerivatives()
	s.checkReferences()
	s.checkBalance()
	s.removeAliases()
	left := len(s.Equations)
	for range maxIndex {
		if s.checkBalance(); !s.uncoverConstraints() {
			break
		}
	}
	states := s.reduceIndex()
	x := s.solve(s.Equations, states)
	x.warnOfImpulses(states)
	initial, initialRoots := x.start(states)
	for k, u := range states {
		v := s.unknowns[u]
		r.States = append(r.States, State{v.Label, v.symbol, initial[k], x.resolve(s.unknowns[v.higher].symbol), v.Scale})
	}
	r.Roots, r.InitialRoots, r.Resolve, r.Formulas = x.roots(), initialRoots, x.resolve, x.listing()
	r.Counts.Aliases, r.Counts.Differentiated, r.Counts.Blocks = r.Counts.Equations-left, len(s.Equations)-left, x.sizes
	use(r)
	return nil
}

func (x *solution) listing() []Formula {
	all := make([]Formula, len(x.order))
	for k, u := range x.order {
		all[k] = Formula{Symbol: x.unknowns[u].symbol, Value: x.formulas[u]}
		if l := x.loopOf[u]; l != nil && l.root.Exact {
			all[k].Value = l.root.Next[0]
		} else if l != nil {
			for i, torn := range l.torn {
				if torn == u {
					all[k].Value, all[k].Torn = l.residuals[i], true
				}
			}
		}
	}
	return all
}
