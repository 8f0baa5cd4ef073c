package explain

import (
	"fmt"

	"mbs/coords"
	"mbs/model/mechanism"
)

type count struct {
	name  string
	count int
}

// reduction tells what became of the equations of a model's components.
func reduction(m *mechanism.Mechanism) []count {
	states, torn := 0, 0
	for _, x := range m.States {
		if x.Network {
			states++
		}
	}
	n := m.Network
	for _, f := range n.Formulas {
		if f.Torn {
			torn++
		}
	}
	return []count{
		{"equations written", n.Written}, {"aliases removed", n.Aliases}, {"differentiated", n.Differentiated},
		{"states", states}, {"blocks", n.Blocks}, {"unknowns in the largest", n.LargestBlock}, {"torn unknowns", torn},
	}
}

func (r report) components(e *coords.Equations) {
	m := e.Mechanism
	if m.Network != nil {
		r.line("\nComponents")
		for _, c := range reduction(m) {
			r.line("    %-24s %12d", c.name, c.count)
		}
		r.list("Their solution, by block", len(m.Network.Formulas), func(i int) string {
			f := m.Network.Formulas[i]
			if f.Torn {
				return fmt.Sprintf("%s, by iteration: 0 = %s", f.Symbol, f.Value)
			}
			return fmt.Sprintf("%s = %s", f.Symbol, f.Value)
		})
	}
	r.list("Sampled values", len(m.Samples), func(i int) string {
		return fmt.Sprintf("%s, every %s: %s", m.Samples[i].Value, m.Samples[i].Period, m.Samples[i].Next)
	})
}
