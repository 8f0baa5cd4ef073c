package coords

import (
	"mbs/model/mechanism"
	"mbs/sym"
)

// Clock holds the sampled values of one period. Ticks and Values are among the Discrete.
type Clock struct {
	// Period is in s, and Ticks counts the instants that have been sampled.
	Period, Ticks sym.Expr
	Values, Next  []sym.Expr
}

// hold keeps a variable between steps.
func (d *deriver) hold(variable, initial sym.Expr) {
	d.Discrete = append(d.Discrete, Discrete{variable, initial, variable})
}

// network adds the roots and the sampled values.
func (d *deriver) network() {
	express := func(roots []mechanism.Root) (all []mechanism.Root) {
		for _, root := range roots {
			root.Guesses, root.Residuals, root.Next = d.expressAll(root.Guesses), d.expressAll(root.Residuals), d.expressAll(root.Next)
			all = append(all, root)
		}
		return all
	}
	d.Roots, d.InitialRoots = express(d.m.Roots), express(d.m.InitialRoots)
	for _, root := range d.Roots {
		for _, value := range root.Values {
			d.hold(value, sym.Expr{})
		}
	}
	clocks := map[sym.Expr]int{}
	for _, s := range d.m.Samples {
		if _, known := clocks[s.Period]; !known {
			clocks[s.Period] = len(d.Clocks)
			d.Clocks = append(d.Clocks, Clock{Period: s.Period, Ticks: d.m.Graph.Variable(s.Name + ".ticks")})
			d.hold(d.Clocks[len(d.Clocks)-1].Ticks, sym.Expr{})
		}
		c := &d.Clocks[clocks[s.Period]]
		c.Values, c.Next = append(c.Values, s.Value), append(c.Next, d.Express(s.Next))
		d.hold(s.Value, s.Initial)
	}
	for _, s := range d.m.States {
		d.Express(s.Initial) // so that the turns it reads are counted
	}
}
