package mechanism_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/mechanism"
	"mbs/sym"
)

func resolve(t *testing.T, text string) *mechanism.Mechanism {
	t.Helper()
	m, err := mechanism.Resolve(parse(t, text))
	require.NoError(t, err)
	return m
}

// at evaluates with the variables at the given values, by name, and the rest at zero.
func at(values map[string]float64) func(sym.Expr) float64 {
	return sym.Evaluation(func(v sym.Expr) float64 { return values[v.Name()] })
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]float64{
		"-t^2": -4, "t^3^2": 512, "t^-1": 0.5, "8/t/2": 2, "1 - t - 3": -4, "+t*-3": -6, "1.e1 + .5E+1": 15, "− t": -2,
		"180*deg - pi": 0, "atan(t/2)": math.Pi / 4, "atan2(t, 0)": math.Pi / 2, "sign(-t)": -1, "floor(t/3)": 0,
		"min(t, 5, 1)": 1, "max(t, 1)": 2, "if(t >= 2, 1, 0) + if(t > 2, 2, 0) + if(t <= 2, 4, 0) + if(t < 2, 8, 0)": 5,
		"if(t > 0, 1, sqrt(-t))": 1, "der(if(t > 3, sqrt(t - 3), t^2))": 4, "der(der(der(t^4)))": 48,
		"der(u^2)": 2 * 3 * 5, "der(der(u))": 7, "der(q*t)": 11 - 11*2, "y*n": 6,
		"ground.P.x + P.y": 1, "norm(3*P + [0, 2]*t)": 5, "cross(P, [0, t])": 2, "cross(t, P).y": 2,
		"dot(v, v)": 8, "unit(v)[0]^2": 0.5, "unit(0*v).x": 0, "(v/t).y": 1, "crank.z + crank.wx": 0,
	} {
		m := parse(t, planar+"parameters: {y: 2, n: y + 1}\ninputs: {u: 0}\nstates: {q: {rate: -q}}\ndefine: {v: [t, t]}")
		m.Output("o", model.Expr(text))
		resolved, err := mechanism.Resolve(m)
		require.NoError(t, err, text)
		got := at(map[string]float64{"t": 2, "y": 2, "u": 3, "der(u)": 5, "der(der(u))": 7, "q": 11})(resolved.Outputs[0].Value)
		assert.InDelta(t, want, got, 1e-13, text)
	}
}

func TestPointsHaveTheirOwnNames(t *testing.T) {
	m := resolve(t, `
parameters: {L: 3, dot: 1}
points: {L: [L, 0], x: [0, 4], t: [5, 5]}
bodies: {b: {mass: dot, rod: [L, t]}}
outputs: {a: ground.x.y, b: ground.L.x, c: b.x, d: b.x.x}`)
	assert.Equal(t, sym.Const(4), m.Outputs[0].Value)
	assert.Equal(t, m.Parameters[0].Symbol, m.Outputs[1].Value)
	assert.Equal(t, sym.Vector(5, 5, 0), m.Bodies[0].Rod[1])
	require.Len(t, m.Measures, 2)
	assert.Equal(t, m.Bodies[0].Center, m.Measures[0].At)
	assert.Equal(t, sym.Vector(0, 4, 0), m.Measures[1].At)
}

func TestParametersStayVariables(t *testing.T) {
	m := parse(t, planar+"parameters: {area: side^2, side: 30*deg/deg}")
	resolved, err := mechanism.Resolve(m)
	require.NoError(t, err)
	area, side := resolved.Parameters[0], resolved.Parameters[1]
	assert.True(t, area.Derived && !side.Derived)
	assert.Equal(t, side.Symbol.Square(), area.Symbol)
	assert.InDelta(t, 900, area.Value, 1e-9)

	require.NoError(t, m.Set("area", -4))
	resolved, err = mechanism.Resolve(m)
	require.NoError(t, err)
	assert.Equal(t, sym.OpVariable, resolved.Parameters[0].Symbol.Op())
	assert.Equal(t, -4.0, resolved.Parameters[0].Value)
}

func TestGuardsCatchWhatResolveWould(t *testing.T) {
	m := parse(t, `
parameters: {m: 1, L: 1, a: 1, skew: 0, h: 0.5, product: 0, n: 1, link: 1}
bodies:
  one: {mass: m, rod: [[0, 0, 0], [L, 0, 0]]}
  two: {center: [sqrt(1 - h), 0, 0], inertia: [1, 1, 1, product, 0, 0]}
joints:
  hinge: {type: revolute, bodies: [ground, one], at: [0, 0, 0], axis: [0, a, 0]}
  cross: {type: universal, bodies: [one, two], at: [0, 0, 0], axes: [[1, 0, 0], [skew, 1, 0]]}
  tie: {type: distance, bodies: [ground, two], from: [0, 0, 0], to: [link, 0, 0]}
subassemblies: {s: {repeat: n, include: {}}}`)
	resolved, err := mechanism.Resolve(m)
	require.NoError(t, err)
	broken := func(name string, value float64) (reasons []string) {
		values := map[string]float64{}
		for _, p := range resolved.Parameters {
			values[p.Name] = p.Value
		}
		values[name] = value
		for _, g := range resolved.Guards {
			if at(values)(g.Holds) == 0 {
				reasons = append(reasons, g.Reason)
			}
		}
		return reasons
	}
	assert.Empty(t, broken("L", 7))
	for name, value := range map[string]float64{"m": -1, "L": 0, "a": 0, "skew": 0.1, "h": 2, "product": 3, "n": -1, "link": 0} {
		assert.Len(t, broken(name, value), 1, name)
		changed := m.Clone()
		require.NoError(t, changed.Set(name, value))
		_, err := mechanism.Resolve(changed)
		assert.Error(t, err, name)
	}
}

func TestOnlyWhatIsUsedIsEmitted(t *testing.T) {
	m := resolve(t, planar+pin+`
define: {unused: crank.angle + pin.fx + energy}
forces:
  idle: {type: actuator, joint: pin, effort: 0*t}
  slack: {type: spring, bodies: [ground, crank], from: [1, 1], to: P}
  push: {type: force, body: crank, at: P, vector: [0, 1]}
outputs: {a: crank.P.x, b: der(crank.P.y), c: crank.y - crank.y}`)
	require.Len(t, m.Measures, 1)
	require.Len(t, m.Loads, 1)
	assert.Equal(t, 0, m.Loads[0].Measure)
	assert.True(t, m.Measures[0].Value[2].IsZero())
	assert.Zero(t, m.Joints[0].Force)
}

func TestImpossibleInertiaIsAWarning(t *testing.T) {
	assert.Len(t, resolve(t, "bodies: {b: {inertia: [1, 1, 3]}}").Warnings, 1)
	assert.Empty(t, resolve(t, "bodies: {disc: {inertia: [1, 1, 2]}, rod: {inertia: [1, 1, 2, -1, 0, 0]}}").Warnings)
}

func TestJointFramesAreOrthonormalAndShared(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		element := rapid.Map(rapid.IntRange(-9, 9), func(i int) float64 { return float64(i) })
		triple := rapid.SliceOfN(element, 3, 3).Filter(func(v []float64) bool { return v[0] != 0 || v[1] != 0 || v[2] != 0 })
		axis, own := triple.Draw(t, "axis"), model.Vec(triple.Draw(t, "own")...)
		m := model.New("")
		m.Parameter("L", "2")
		m.Body("b", model.Body{})
		m.Body("part", model.Body{Points: []model.Definition{model.Named("P", "[L, 1, 3]")}})
		m.Body("next", model.Body{Points: []model.Definition{model.Named("P", "[1, L, 3]")}})
		m.Joint("one", model.Revolute("ground", "b", "[0, 0, L]", model.Vec(axis...)))
		m.Joint("two", model.Revolute("ground", "b", "[0, L, 0]", model.Vec(3*axis[0], 3*axis[1], 3*axis[2])))
		m.Joint("late", model.Joint{Type: "revolute", Bodies: [2]string{"next", "part"}, Mate: [2]model.Expr{"P", "P"}, Axis: own})
		m.Joint("mate", model.Joint{Type: "revolute", Bodies: [2]string{"b", "part"}, Mate: [2]model.Expr{"[0, 0, L]", "P"}, Axes: [2]model.Expr{model.Vec(axis...), own}})
		resolved, err := mechanism.Resolve(m)
		require.NoError(t, err)
		value, first := at(map[string]float64{"L": 2}), resolved.Joints[0].First
		for i, j := range resolved.Joints {
			j.Second.Body = j.First.Body
			require.True(t, j.First == j.Second, j.Name)
			require.True(t, j.First.Z == first.Z, j.Name)
			require.True(t, i == 1 || j.First.Origin == first.Origin, j.Name)
			f := j.First
			for _, zero := range []sym.Expr{f.X.Dot(f.Z), f.X.Cross(f.Y).Sub(f.Z).Norm(), f.X.Norm().Sub(sym.Const(1)), f.Z.Norm().Sub(sym.Const(1))} {
				require.InDelta(t, 0, value(zero), 1e-14)
			}
		}
	})
}

func TestFunctionDifferences(t *testing.T) {
	m := parse(t, planar)
	m.Function("f", model.Function{Results: 2, Evaluate: func(out, in []float64) {
		out[0], out[1] = in[0]*math.Sin(in[1]), math.Sqrt(in[2])+in[1]
	}})
	m.Output("a", "f(crank, t)[0]")
	m.Output("b", "f(crank.x, crank.y, t)[1]")
	m.Define("unused", "f(1, 2, 3)")
	resolved, err := mechanism.Resolve(m)
	require.NoError(t, err)
	require.Len(t, resolved.Functions, 1)
	out, in := make([]float64, 8), []float64{3, 2, 0}
	testkit.NoAllocation(t, func() { resolved.Functions[0].Run(out, in) })
	assert.InDeltaSlice(t, []float64{3 * math.Sin(2), 2, math.Sin(2), 3 * math.Cos(2), 0, 0, 1, 0}, out, 1e-9)
}
