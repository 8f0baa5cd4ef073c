package acausal_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"mbs"
	"mbs/analysis"
	"mbs/internal/testkit"
	"mbs/model"
)

// A branch joins two nodes, of which 0 is the ground.
type branch struct {
	kind     string
	from, to int
	value    float64
}

// A circuit is fed at node 1 through 1 Ω.
type circuit struct {
	nodes    int
	branches []branch
}

// drawCircuit makes a tree and adds chords, so that loops of capacitors and stars of inductors are common.
func drawCircuit(t *rapid.T, kinds ...string) circuit {
	c := circuit{nodes: rapid.IntRange(2, 7).Draw(t, "nodes")}
	add := func(from int) {
		b := branch{rapid.SampledFrom(kinds).Draw(t, "kind"), from, rapid.IntRange(0, from-1).Draw(t, "to"), math.Pow(2, rapid.Float64Range(-3, 3).Draw(t, "size"))}
		if rapid.Bool().Draw(t, "reversed") {
			b.from, b.to = b.to, b.from
		}
		c.branches = append(c.branches, b)
	}
	for node := 1; node < c.nodes; node++ {
		add(node)
	}
	for range rapid.IntRange(0, 8).Draw(t, "chords") {
		add(rapid.IntRange(1, c.nodes-1).Draw(t, "from"))
	}
	return c
}

// model scales capacitances and inductances by a time, and has the node voltages as outputs.
func (c circuit) model(time float64) *model.Model {
	m := model.New("circuit")
	m.Component("supply", "voltage_source", model.Named("n", model.Ground))
	m.Component("feed", "resistor", model.Named("R", "1"), model.Named("p", "supply.p"))
	nodes := make([][]string, c.nodes)
	nodes[0], nodes[1] = []string{model.Ground}, []string{"feed.n"}
	for i, b := range c.branches {
		name, value := fmt.Sprint("b", i), b.value
		if b.kind == "capacitor" || b.kind == "inductor" {
			value *= time
		}
		key := map[string]string{"resistor": "R", "capacitor": "C", "inductor": "L", "diode": "forward"}[b.kind]
		m.Component(name, b.kind, model.Named(key, model.Expr(fmt.Sprint(value))))
		nodes[b.from], nodes[b.to] = append(nodes[b.from], name+".p"), append(nodes[b.to], name+".n")
	}
	for i, ports := range nodes {
		if m.Connect(ports...); i > 0 {
			m.Output(fmt.Sprint("v", i), model.Expr(ports[0]+".v"))
		}
	}
	return m
}

// response solves the nodal equations at a real value s of Laplace's variable.
func (c circuit) response(t require.TestingT, s float64) (voltages mat.VecDense) {
	y := mat.NewDense(c.nodes, c.nodes, nil)
	y.Set(1, 1, 1)
	for _, b := range c.branches {
		admittance := map[string]float64{"resistor": 1 / b.value, "capacitor": s * b.value, "inductor": 1 / (s * b.value)}[b.kind]
		ends := mat.NewVecDense(c.nodes, nil)
		ends.SetVec(b.from, 1)
		ends.SetVec(b.to, -1)
		y.RankOne(y, admittance, ends, ends)
	}
	fed := mat.NewVecDense(c.nodes-1, nil)
	fed.SetVec(0, 1)
	require.NoError(t, voltages.SolveVec(y.Slice(1, c.nodes, 1, c.nodes), fed))
	return voltages
}

func TestRandomCircuitsMeetNodalAnalysis(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		c, s := drawCircuit(t, "resistor", "capacitor", "inductor"), rapid.Float64Range(0.2, 5).Draw(t, "s")
		l, err := analysis.Linearize(startWith(t, c.model(1), mbs.Options{}).Simulator, analysis.LinearOptions{})
		require.NoError(t, err)
		// y = (C (s - A)⁻¹ B + D) u
		var got mat.Dense
		if got.CloneFrom(l.D); len(l.States) > 0 {
			var shifted, x, y mat.Dense
			shifted.Apply(func(i, j int, a float64) float64 {
				if i == j {
					return s - a
				}
				return -a
			}, l.A)
			require.NoError(t, x.Solve(&shifted, l.B))
			y.Mul(l.C, &x)
			got.Add(&got, &y)
		}
		want := c.response(t, s)
		require.InDeltaSlice(t, want.RawVector().Data, mat.Col(nil, 0, &got), 1e-9)
	})
}

// However the diodes switch, and however stiff the rest, each step must succeed and
// the power into all parts sum to zero (Tellegen).
func TestRandomRectifiersStep(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		c := drawCircuit(t, "resistor", "capacitor", "inductor", "diode", "diode")
		m := c.model(rapid.SampledFrom([]float64{1e-6, 1e-3, 1e-2}).Draw(t, "time"))
		power := "supply.v*supply.i + feed.loss"
		for i := range c.branches {
			power += fmt.Sprintf(" + b%d.v*b%[1]d.i", i)
		}
		m.Output("power", model.Expr(power))
		r := startWith(t, m, mbs.Options{})
		for step := range 100 {
			r.set("supply.voltage", 20*math.Sin(0.2*float64(step)))
			require.NoError(t, r.Step())
			require.InDelta(t, 0, r.get("power"), 1e-3)
		}
	})
}
