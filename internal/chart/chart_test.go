package chart_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/coords"
	"mbs/internal/chart"
	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/sample"
	"mbs/internal/testkit"
	"mbs/linalg"
	"mbs/model"
	"mbs/model/yaml"
	"mbs/sym"
)

// randomLinkage returns a spatial chain of random joints, with a spring, a motor
// that has a state, and outputs of every level. If closed, a rod ties its tip to the ground.
func randomLinkage(r *rand.Rand, links int, closed bool) *model.Model {
	vector := func(x float64) model.Expr { return model.Vec(x+r.Float64()-0.5, r.Float64()-0.5, r.Float64()-0.5) }
	m := model.New("random")
	m.Gravity = model.Vec(0, 0, -9.81)
	m.Parameter("mass", "1.5")
	m.Parameter("reach", "0.4")
	m.Parameter("k", "20")
	m.Input("u", "0.3")
	last := model.Ground
	for i := range links {
		body, x := fmt.Sprint("b", i), float64(i)
		m.Body(body, model.Body{Mass: "mass*" + model.Number(0.5+r.Float64()), Center: vector(x + 0.5), Inertia: model.Vec(0.2, 0.25, 0.3, 0.02, -0.03, 0.01)})
		joint := model.Revolute(last, body, vector(x)+" + [0, reach, 0]", vector(0))
		if i > 0 && r.IntN(3) == 0 {
			joint.Type = "prismatic"
		}
		m.Joint(fmt.Sprint("j", i), joint)
		last = body
	}
	m.Point("tip", vector(float64(links)))
	if closed {
		m.Point("anchor", model.Vec(float64(links), 2, 1))
		m.Body("rod", model.Rod("0.7", "tip", "anchor"))
		m.Joint("ball", model.Joint{Type: "spherical", Bodies: [2]string{last, "rod"}, At: "tip"})
		m.Joint("socket", model.Joint{Type: "spherical", Bodies: [2]string{model.Ground, "rod"}, At: "anchor"})
	}
	m.State("current", model.State{Initial: "0.2", Rate: "u - current - tanh(der(j0.angle))"})
	m.Force("motor", model.Actuator("j0", "3*current + u^2 - 0.1*der(j0.angle)*abs(der(j0.angle))"))
	m.Force("spring", model.Force{Type: "spring", Bodies: [2]string{model.Ground, last}, From: vector(-1), To: "tip", Stiffness: "k", Damping: "0.5", Length: "1"})
	m.Output("height", model.Expr(last+".tip.z"))
	m.Output("gyroscope", model.Expr(last+".wy"))
	m.Output("accelerometer", model.Expr("der(der("+last+".tip.x))"))
	m.Output("load", "j0.fz")
	m.Output("moment", "j1.tx")
	return m
}

// slopes is a program for the rates and outputs, and their derivatives by the
// point, the inputs, the parameters and the forces along the speeds.
func slopes(a *chart.Author) (err error) {
	e := a.Writer.Equations
	var others []sym.Expr
	for _, u := range e.Mechanism.Inputs {
		others = append(others, u.Value)
	}
	for _, p := range e.Mechanism.Parameters {
		if !p.Derived {
			others = append(others, p.Symbol)
		}
	}
	results, n := slices.Concat(a.Rates, e.Outputs), len(a.Point)
	count := n + len(others) + len(a.Speeds)
	point, values, matrix := a.Port("point", n), a.Port("values", len(results)), a.Port("slopes", count*len(results))
	mass, bias := a.Port("mass", len(a.Speeds)*len(a.Speeds)), a.Port("bias", len(a.Speeds))
	a.Entry("read", func() { a.Builder.Assign(point, a.Point) })
	a.Entry("evaluate", func() {
		a.Put(point)
		a.Builder.Assign(mass, slices.Concat(a.Columns(len(a.Speeds), a.Inertia)...))
		a.Builder.Assign(bias, a.Demand(nil))
		err = a.Prepare(compile.Reactions)
		a.Builder.Assign(values, results)
		a.Builder.Assign(matrix, slices.Concat(a.Columns(count, func(unit []sym.Expr) []sym.Expr {
			d := a.Along(unit)
			d.Others, d.Forces = map[sym.Expr]sym.Expr{}, unit[n+len(others):]
			for i, v := range others {
				d.Others[v] = unit[n+i]
			}
			return a.Vary(d).OfAll(results)
		})...))
	})
	return err
}

// checkSlopes compares exact derivatives with central differences, a little way
// from the initial state. varied names the parameters to try.
func checkSlopes(t *testing.T, m *model.Model, options mbs.Options, varied ...string) {
	public, err := mbs.New(m, options)
	require.NoError(t, err)
	sim := (*core.Simulator)(public)
	choice, err := chart.Choose(sim.System(), sim.State())
	require.NoError(t, err)
	p, err := chart.Compile(sim.System(), choice, "slopes", slopes)
	require.NoError(t, err)
	machine, l := p.NewMachine(), p.Layout()
	point, values := machine.Port("point"), machine.Port("values")
	require.NoError(t, machine.Run(p.Entry("read")))
	for i := range point {
		if point[i] += 0.02 * math.Sin(float64(3*i+1)); i >= len(choice.Positions) {
			point[i] += 0.4 * math.Cos(float64(i))
		}
	}
	evaluate := func() []float64 {
		require.NoError(t, machine.Run(p.Entry("evaluate")))
		return slices.Clone(values)
	}
	base, exact := evaluate(), slices.Clone(machine.Port("slopes"))
	column := func(j int) []float64 { return exact[j*len(values):][:len(values)] }

	// The simulator finds the same outputs by its own solutions.
	z, err := public.Independent()
	require.NoError(t, err)
	positions, speeds := len(choice.Positions), len(choice.Speeds)
	require.NoError(t, z.Set(point[:positions], point[positions:][:speeds], point[positions+speeds:]))
	outputs := make([]float64, len(l.Outputs))
	require.NoError(t, public.Outputs(outputs))
	for i, y := range outputs {
		require.InDelta(t, y, base[len(point)+i], 1e-7*(1+math.Abs(y)), l.OutputNames[i])
	}

	// M ẇ + bias = 0, and ∂ẇ/∂τ is the inverse of M.
	mass, first := machine.Port("mass"), len(exact)/len(values)-speeds
	times := func(row int, x []float64) (sum float64) {
		for k := range speeds {
			sum += mass[row*speeds+k] * x[positions+k]
		}
		return sum
	}
	for i, bias := range machine.Port("bias") {
		require.InDelta(t, -bias, times(i, base), 1e-7*(1+math.Abs(bias)))
		require.InDelta(t, 1, times(i, column(first+i)), 1e-7)
	}

	// Four points leave an error of order h⁴, and amplify rounding by 1/h.
	const h, tolerance = 1e-4, 2e-6
	compare := func(name string, j int, set func(change float64)) {
		at := func(change float64) []float64 {
			set(change)
			defer set(0)
			return evaluate()
		}
		a, b, c, d := at(-2*h), at(-h), at(h), at(2*h)
		for i, got := range column(j) {
			want := (a[i] - 8*b[i] + 8*c[i] - d[i]) / (12 * h)
			require.InDelta(t, want, got, tolerance*(1+math.Abs(want)+math.Abs(base[i])), "result %d by %s", i, name)
		}
	}
	for j, y := range slices.Clone(point) {
		compare(fmt.Sprint("coordinate ", j), j, func(change float64) { point[j] = y + change })
	}
	state, j := slices.Clone(machine.State), len(point)
	vary := func(name string, slot int) {
		value := state[slot]
		compare(name, j, func(change float64) {
			state[slot] = value + change
			machine.SetState(state)
		})
	}
	for i, u := range l.Inputs {
		vary(l.InputNames[i], int(u.Value))
		j++
	}
	for i, parameter := range l.Parameter {
		if slices.Contains(varied, parameter.Name) {
			vary(parameter.Name, int(l.Parameters[i]))
		}
		if !parameter.Derived {
			j++
		}
	}
}

func TestSlopesOfRandomLinkages(t *testing.T) {
	count := 4
	if testkit.Thorough() {
		count = 60
	}
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			options := mbs.Options{}
			if seed%4 == 2 {
				options.Coordinates, options.Solver = coords.Mixed{}, linalg.Sparse{}
			}
			checkSlopes(t, randomLinkage(rand.New(rand.NewPCG(uint64(seed), 1)), 2+seed%3, seed%2 == 1), options, "mass", "reach", "k")
		})
	}
}

func TestSlopesOfReferenceModels(t *testing.T) {
	for name, varied := range map[string][]string{
		"sleigh": {"a"}, "rolling-disc": nil, "bricard": nil, "motor-pendulum": {"R", "K"},
		"driven-slider-crank": {"r", "l", "speed"}, "steering": {"radius", "weight"}, "pitfalls/redundant-hinges": nil,
	} {
		t.Run(name, func(t *testing.T) {
			m, err := yaml.Load(testkit.Path("testdata", name+".yaml"))
			require.NoError(t, err)
			checkSlopes(t, m, mbs.Options{}, varied...)
		})
	}
}

// More than six freedoms take the sparse way to the accelerations. One force is a Go function.
func TestSlopesOfALongChain(t *testing.T) {
	m := sample.Chain(7)
	m.Output("load", "hinge0.fy")
	wind := m.Call(model.Scalar(func(in []float64) float64 { return math.Sin(in[0]) - in[1]*in[1] }), "hinge2.angle", "der(rod6.y)")
	m.Force("wind", model.Actuator("hinge2", wind))
	checkSlopes(t, m, mbs.Options{})
}
