package mechanism

import "mbs/sym"

// Root is a set of values that nonlinear equations determine. They are held between steps,
// as the start of the next search. Expressions see Values[i] as a [sym.Given] with the root's derivatives.
type Root struct {
	Source
	Values  []sym.Expr // variables
	Guesses []sym.Expr // of what a load may depend on, but for functions and Network states
	Scales  []float64  // as a State's
	// Residuals are zero at the root, and Next is Newton's step towards it. Both depend
	// on Values, on earlier roots, and on what a load may.
	Residuals, Next []sym.Expr
	// Exact says that Next is the root nearest to Values.
	Exact bool
	// After counts the Functions that must be called first.
	After int
}

// Sample is a value that becomes Next at each multiple of Period, from t = 0 on.
type Sample struct {
	Source
	Value           sym.Expr // a variable
	Period, Initial sym.Expr // of parameters
	Next            sym.Expr // of what a load may depend on
	// Seconds is the period at the parameters' first values.
	Seconds float64
}

// Coupling adds Inertia·q̇₁·q̇₂ to the kinetic energy, for two coordinates that both have an armature.
type Coupling struct {
	Joint, Index [2]int
	Inertia      sym.Expr
}

// Network describes the reduction of the components' equations, for people to read.
type Network struct {
	// Of the equations Written, Aliases were removed, and Differentiated ones added. They fell into Blocks.
	Written, Aliases, Differentiated, Blocks, LargestBlock int
	// Formulas give the variables that are neither aliases nor states, by block.
	Formulas []Formula
}

// Formula says that Symbol is Value, or if Torn that it is what makes Value zero.
type Formula struct {
	Symbol, Value sym.Expr
	Torn          bool
}
