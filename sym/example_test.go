package sym_test

import (
	"fmt"

	"mbs/sym"
)

func Example() {
	var g sym.Graph
	x := g.Variable("x")
	e := x.Scale(2).Add(x).Mul(sym.Cos(x.Neg()))
	fmt.Println(e)
	fmt.Println(sym.Evaluation(func(sym.Expr) float64 { return 0 })(e))
	// Output:
	// 3*(x*cos(x))
	// 0
}

// The velocity of a pendulum's bob, from its height.
func ExampleDerivative() {
	var g sym.Graph
	angle, speed := g.Variable("θ"), g.Variable("ω")
	rate := sym.Derivative(func(sym.Expr) sym.Expr { return speed })
	fmt.Println(rate(sym.Cos(angle).Scale(-2)))
	// Output: 2*(ω*sin(θ))
}

// A row of the Jacobian of the constraint x² + z² = 1.
func ExampleGradient() {
	var g sym.Graph
	q := g.Variables("q", 3)
	constraint := q[0].Square().Add(q[2].Square()).Sub(sym.Const(1))
	for _, term := range sym.Gradient(q)(constraint) {
		fmt.Println(term.Index, term.Value)
	}
	// Output:
	// 0 2*q[0]
	// 2 2*q[2]
}
