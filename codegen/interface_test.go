package codegen_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/analysis"
	"mbs/codegen"
	"mbs/linalg"
	"mbs/model"
	"mbs/model/yaml"
)

// The workshop is a pendulum with one of everything. Its rod has 2 kg and 1 m.
const workshop = `
parameters: {m: 2, L: 1, half: L/2}
inputs: {torque: 0, a: 1, b: 1}
gravity: [0, -9.81]
points: {O: [0, 0], P: [L, 0]}
bodies:
  arm: {mass: m, rod: [O, P]}
joints:
  pivot: {type: revolute, bodies: [ground, arm], at: O}
curves:
  ramp: {x: [-3, -1, 0, 0.5, 1, 2, 3, 4, 5, 6, 7, 9], y: [2, 1, 5, 3, 4, 0, 1, 3, 2, 8, 1, 4]}
forces:
  motor: {type: actuator, joint: pivot, effort: "torque + drag(der(pivot.angle), 1)[0] - twice(drag(pivot.angle, L)[1])"}
outputs:
  angle: pivot.angle
  height: arm.P.y
  load: pivot.fy
  push: der(der(pivot.angle))
  effort: torque
`

func compileWorkshop(t *testing.T, options mbs.Options) *mbs.System {
	m, err := yaml.Parse("workshop.yaml", []byte(workshop))
	require.NoError(t, err)
	m.Function("drag", model.Function{Results: 2, Evaluate: func(out, in []float64) { out[0], out[1] = -in[0]*in[0]*in[0], in[0]*in[1] }})
	m.Function("twice", model.Function{
		Evaluate: func(out, in []float64) { out[0] = 2 * in[0] }, Derivatives: func(out, _ []float64) { out[0] = 2 },
	})
	// Each output tells finite values, both infinities and NaN apart.
	for _, e := range []string{
		"a/b", "sqrt(a)", "log(a)", "a^b", "asin(a)", "acos(a)", "exp(400*a)", "sinh(400*a)", "cosh(400*a)", "tanh(a/b)", "tan(a)",
		"sin(a/b)", "cos(a/b)", "atan2(a, b)", "floor(a/b)", "sign(a/b)", "ramp(a/b)", "min(a/b, a)", "min(b, a/b)", "max(a/b, a)", "max(b, a/b)",
		"if(a/b <= 0, 1, 2)", "a - (b - (-a))*(-(a - b))",
	} {
		m.Output(e, model.Expr(fmt.Sprintf("if(abs(%[1]s) < 1e3, %[1]s, if(%[1]s > 0, 11, if(%[1]s < 0, -11, 99)))", e)))
	}
	system, err := mbs.Compile(m, options)
	require.NoError(t, err)
	return system
}

func TestInterface(t *testing.T) {
	const torque, a, b, mass, length, half = 0, 1, 2, 0, 1, 2
	script := []command{
		{steps, 0}, {setInput, torque, 1, 2, 3}, {steps, 20},
		// An odd interval, a short one, an extrapolated one and none.
		{stepTo, 0.0437}, {stepTo, 0.04372}, {stepTo, 0.0437201}, {stepTo, 0.0437201},
		{setParameter, length, 1.2}, {steps, 5},
	}
	failures := map[int]float64{}
	for _, f := range []struct {
		command
		status float64
	}{
		{command{setParameter, mass, -1}, 5}, {command{setParameter, half, 1}, 50}, {command{setParameter, mass, math.NaN()}, 50},
		{command{stepTo, 0.01}, 50}, {command{setInput, torque, math.NaN()}, 50},
	} {
		failures[len(script)] = f.status
		script = append(script, f.command, command{steps, 2})
	}
	for _, pair := range [][2]float64{{0, 0}, {1, 0}, {-1, 0}, {-2, 0.5}, {-2, 3}, {-2, -2}, {0, -1}, {2, 0.1}, {0.5, 0.2}} {
		script = append(script, command{setInput, a, pair[0]}, command{setInput, b, pair[1]})
	}
	script = append(script, command{setParameter, length, 1}, command{reset}, command{steps, 3})
	functions := &codegen.Functions{Coordinates: []string{"angle"}, Outputs: []string{"height"}, Actuators: []string{"torque"}}

	// With the dense solver, C++, Python and MATLAB call their libraries, and C and Go unroll.
	system := compileWorkshop(t, mbs.Options{Solver: linalg.Dense{}})
	sim := system.NewSimulator()
	want := follow(t, sim, script)
	for i, status := range failures {
		want[i][0] *= status
	}
	mechanics, err := analysis.NewMechanics(sim, analysis.MechanicsOptions(*functions))
	require.NoError(t, err)
	library := make([]float64, 1)
	require.NoError(t, mechanics.Place([]float64{0.3}, []float64{0.7}))
	require.NoError(t, mechanics.InverseDynamics(library, []float64{1.1}))

	// m L²/3 θ̈ + m g L/2 cos θ = torque - θ̇³ - 2θ
	inertia, bias := 2.0/3, 9.81*math.Cos(0.3)+0.7*0.7*0.7+2*0.3
	for _, tools := range languages() {
		t.Run(tools.Name, func(t *testing.T) {
			got, remarks := drive(t, tools, system, functions, script)
			require.Len(t, got, len(want)+1)
			agree(t, want, got[:len(want)], len(want))
			require.Contains(t, remarks, `body "arm": with these parameters`)
			require.InDeltaSlice(t, []float64{inertia, bias, math.Cos(0.3), inertia*1.1 + bias}, got[len(want)], 1e-8)
			require.InDelta(t, library[0], got[len(want)][3], agreement)
		})
	}
}

// Each subassembly names its first function alike, and yet they are different functions.
func TestHooksOfOneNameStayApart(t *testing.T) {
	m := &model.Model{}
	for i, name := range []string{"left", "right"} {
		part, err := yaml.Parse(name+".yaml", []byte("bodies: {ball: {mass: 1, center: [0, 0]}}"))
		require.NoError(t, err)
		push := model.Function{Results: 2, Evaluate: func(out, in []float64) { out[i] = -in[0] }}
		part.Forces = append(part.Forces, model.Force{
			Label: model.Label{Name: "push"}, Type: "force", Body: "ball", At: "[0, 0]", Vector: part.Call(push, "ball.x"),
		})
		m.Subassemblies = append(m.Subassemblies, model.Subassembly{Label: model.Label{Name: name}, Include: part})
	}
	system, err := mbs.Compile(m, mbs.Options{})
	require.NoError(t, err)
	files, err := codegen.Generate(system, codegen.Options{Language: codegen.C, Name: "pair"})
	require.NoError(t, err)
	require.Equal(t, 2, bytes.Count(files[0].Text, []byte("pair_hook hook_")))
}
