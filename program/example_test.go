package program_test

import (
	"log"
	"os"

	"mbs/program"
	"mbs/sym"
)

// Newton's method for √(2a), with a as a parameter.
func ExampleBuilder() {
	var g sym.Graph
	a, x, change, done := g.Variable("a"), g.Variable("x"), g.Variable("change"), g.Variable("done")
	b := program.NewBuilder(&g)
	b.Fix(a)
	b.Keep(x)
	b.Entry("root", func() {
		b.Set(x, sym.Const(1))
		b.Repeat(20, done, func() {
			b.Set(change, x.Square().Sub(a.Scale(2)).Div(x.Scale(2)))
			b.Set(x, x.Sub(change))
			b.Set(done, sym.Less(sym.Abs(change), sym.Const(1e-12)))
		})
	})
	p, err := b.Finish()
	if err != nil {
		log.Fatal(err)
	}
	if err := p.WriteListing(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// memory: 4 slots, of which 2 are state
	//
	// entry derive:
	//     derived[0] = a*2
	//
	// entry root:
	//     x = 1
	//     repeat until done, at most 20 times:
	//         %1 = (x*x - derived[0])/x*0.5
	//         x = x - %1
	//         done = abs(%1) < 1e-12
}
