package acausal_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs"
	"mbs/acausal"
	"mbs/internal/testkit"
	"mbs/model"
)

// drawPlant wires parts of the library at random, to one another and to two joints.
// Its outputs are the two sides of each of their equations.
func drawPlant(t *rapid.T) *model.Model {
	m := parse(t, discs)
	nodes := map[string][][]string{"rotational": {{"first"}, {"second"}}}
	types := strings.Fields(rapid.SampledFrom([]string{
		"inertia torsion_spring torsion_damper gear differential torque_source speed_source rotary_friction",
		"inertia gear wheel mass spring damper lever force_source",
		"dc_motor resistor capacitor inductor voltage_source current_source battery converter diode gear inertia",
		"pump volume orifice relief_valve pressure_source flow_source inertia torsion_damper",
	}).Draw(t, "family"))
	for i := range rapid.IntRange(1, 6).Draw(t, "parts") {
		name := fmt.Sprint("c", i)
		part, err := acausal.Type(rapid.SampledFrom(types).Draw(t, "type"))
		require.NoError(t, err)
		m.Type(name+"_type", part)
		c := m.Component(name, name+"_type")
		size := func() float64 { return float64(rapid.IntRange(2, 40).Draw(t, "size")) / 7.3 }
		for _, p := range part.Parameters {
			if p.Value == "" || p.Name == "bulk" || p.Name == "conductance" {
				c.Values = append(c.Values, model.Named(p.Name, model.Expr(fmt.Sprint(size()))))
			}
		}
		for _, u := range part.Inputs {
			c.Values = append(c.Values, model.Named(u.Name, model.Expr(fmt.Sprint(size(), "*(1 + sin(3*t)/2)"))))
		}
		for _, p := range part.Ports {
			if p.Default != "" {
				continue
			}
			if nodes[p.Domain] = append(nodes[p.Domain], nil); len(nodes[p.Domain]) == 1 {
				nodes[p.Domain] = [][]string{{model.Ground}, nil}
			}
			node := &nodes[p.Domain][rapid.IntRange(0, len(nodes[p.Domain])-1).Draw(t, "node")]
			*node = append(*node, name+"."+p.Name)
		}
		for k, e := range part.Equations {
			left, right, _ := strings.Cut(string(e.Value), " = ")
			part.Output(fmt.Sprint("left", k), model.Expr(left))
			part.Output(fmt.Sprint("right", k), model.Expr(right))
		}
	}
	for _, domain := range slices.Sorted(maps.Keys(nodes)) {
		for _, node := range nodes[domain] {
			if slices.ContainsFunc(node, func(port string) bool { return strings.Contains(port, ".") }) {
				m.Connect(node...)
			}
		}
	}
	return m
}

func checkPlant(t require.TestingT, m *model.Model) error {
	sim, err := mbs.New(m, mbs.Options{})
	if err == nil {
		err = sim.StepTo(0.02)
	}
	if err != nil {
		return err
	}
	r := run{sim, t}
	for _, name := range r.System().Summary().Outputs {
		if strings.Contains(name, ".left") {
			left, right := r.get(name), r.get(strings.Replace(name, ".left", ".right", 1))
			require.InDelta(t, left, right, 1e-6*(1+math.Abs(left)), name)
		}
	}
	return nil
}

// Many such plants make no sense. They must be refused, and in the others every equation must hold as written.
func TestRandomPlantsMeetTheirEquations(t *testing.T) {
	ran := 0
	testkit.Check(t, func(t *rapid.T) {
		if checkPlant(t, drawPlant(t)) == nil {
			ran++
		}
	})
	require.Greater(t, ran, 30)
}
