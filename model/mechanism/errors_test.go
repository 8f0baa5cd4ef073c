package mechanism_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/model"
	"mbs/model/mechanism"
)

const (
	// Each takes two lines, so that what a case adds starts on line 3.
	planar  = "points: {O: [0, 0], P: [1, 0]}\nbodies: {crank: {mass: 1, rod: [O, P]}}\n"
	spatial = "points: {O: [0, 0, 0], P: [1, 0, 0]}\nbodies: {crank: {mass: 1, rod: [O, P]}}\n"
	pin     = "joints: {pin: {type: revolute, bodies: [ground, crank], at: O}}\n"
)

func TestErrorsSayWhereAndWhat(t *testing.T) {
	joint := func(keys string) string { return "joints: {knee: {bodies: [ground, crank], " + keys + "}}" }
	sub := func(keys string) string {
		return planar + "subassemblies: {s: {include: {parameters: {mass: 1}, bodies: {b: {}}}, " + keys + "}}\n"
	}
	for _, c := range [][2]string{
		{planar + "joints: {knee: {type: revolute, bodies: [ground, crnak], at: O}}", `m.yaml:3: joint "knee": unknown body "crnak" (did you mean "crank"?)`},
		{planar + "joints: {knee: {type: revolute, bodies: [crank, crank], at: O}}", `the two bodies must differ`},
		{planar + "joints: {knee: {type: revolute, bodies: [crank, P], at: O}}", `"P" is a vector, not a body`},
		{planar + joint("type: revolut, at: O"), `unknown type "revolut" (did you mean "revolute"?)`},
		{planar + joint("at: O"), `the key "type" is missing`},
		{planar + joint("type: revolute"), `the key "at" is missing`},
		{planar + joint("type: revolute, at: o"), `unknown point "o" (did you mean "O"?)`},
		{planar + joint("type: revolute, at: O, to: P"), `has no key "to"`},
		{planar + joint("type: revolute, at: [0, 0, 0]"), `at: planar and spatial vectors are mixed: this has 3 elements, but point "O" has 2`},
		{planar + joint("type: revolute, at: [t, 0]"), `may depend on parameters only, but uses time`},
		{planar + joint("type: revolute, at: crank.P"), `may depend on parameters only`},
		{planar + joint("type: revolute, at: O, mate: [O, O]"), `either at or mate`},
		{planar + joint("type: spherical, at: O"), `needs a spatial model`},
		{planar + joint("type: prismatic, at: O, axis: [0, 0]"), `axis: the direction must not be zero`},
		{planar + joint("type: distance, from: O, to: O"), `must be positive`},
		{planar + joint("type: rolling, at: O, radius: 0"), `the radius must be positive`},
		{spatial + joint("type: revolute, at: O"), `the key "axis" is missing; the model is spatial, as`},
		{spatial + joint("type: universal, at: O, axes: [[1, 0, 0], [1, 1, 0]]"), `must be perpendicular`},
		{spatial + joint("type: revolute, mate: [O, O], axis: P, references: [P, P]"), `must not lie along its axis`},
		{spatial + joint("type: rolling, at: O, radius: 1, axis: [0, 0, 1]"), `must not lie flat`},
		{spatial + joint("type: cylindrical, at: O, axis: P") + "\nforces: {f: {type: actuator, joint: knee, effort: 1}}", `add coordinate: angle or travel`},
		{spatial + "outputs: {a: crank.angle}", `only a planar body has an angle`},
		{"bodies: {}", `m.yaml: the model has no bodies`},
		{"bodies: {b: {mass: -1, center: [0, 0]}}", `m.yaml:1: body "b": the mass must not be negative`},
		{"bodies: {b: {mass: 1}}", `needs center or rod`},
		{"bodies: {b: {mass: 1/0, center: [0, 0]}}", `mass: the value is not a finite number`},
		{"parameters: {h: 2}\nbodies: {b: {center: [sqrt(1 - h), 0]}}", `center: the value is not a finite number`},
		{"bodies: {b: {rod: [[1, 1], [1, 1]]}}", `the two ends of a rod must differ`},
		{"bodies: {b: {rod: [[0, 0], [1, 1]], inertia: 1}}", `give either rod`},
		{"bodies: {b: {center: [0, 0], inertia: -1}}", `the inertia must not be negative`},
		{"bodies: {b: {center: [0, 0, 0], inertia: 1}}", `[Ixx, Iyy, Izz]`},
		{"bodies: {b: {center: [0, 0, 0], inertia: [1, 1, 1, 2, 0, 0]}}", `a principal moment must not be negative`},
		{"bodies: {b: {inertia: [1, 1, 1], axes: {x: [1, 0, 0], y: [2, 0, 0]}}}", `must not be parallel`},
		{"bodies:\n  b: {}\n  b: {}", `m.yaml:3: body "b": the name is repeated`},
		{"bodies: {energy: {}}", `the name is reserved`},
		{planar + "inputs: {crank: 0}", `the name is already that of an input`},
		{planar + "outputs:\n  a: 1\n  a: 2", `m.yaml:5: output "a": the name is repeated`},
		{planar + "parameters: {a: b, b: c + 1, c: a}", `circular definition: a → b → c → a`},
		{planar + "define: {a: 2*a}", `circular definition: a → a`},
		{planar + "states: {q: {rate: der(q)}}", `circular definition: q → q`},
		{planar + "define: {unused: sine(t)}", `unknown function "sine" (did you mean "sin"?)`},
		{planar + "gravity: [0, crank.x]", `m.yaml:3: gravity: a position cannot be used here`},
		{planar + "gravity: [0, potential]", `gravity cannot depend on energy`},
		{planar + "outputs: {first: 1, b: first}", `"first" is an output`},
		{planar + "outputs: {a: crank.Q.x}", `the body "crank" has no "Q"`},
		{planar + pin + "outputs: {a: pin.angel}", `the joint "pin" has no "angel" (did you mean "angle"?)`},
		{planar + pin + "outputs: {a: pin}", `a joint is not a value`},
		{planar + pin + "outputs: {a: der(pin.fx)}", `der cannot be taken of a reaction`},
		{planar + "outputs: {a: der(der(der(crank.x)))}", `der cannot be taken of an acceleration`},
		{planar + "outputs: {a: t < 1}", `a comparison is only the first argument of if`},
		{planar + "outputs: {a: P + 1}", `a number and a vector`},
		{planar + "outputs: {a: atan2(1)}", `atan2 takes 2 arguments, not 1`},
		{planar + pin + "forces: {f: {type: actuator, joint: pin, effort: pin.fx}}", `effort: only outputs can use a reaction`},
		{planar + "forces: {f: {type: torque, body: crank, vector: der(crank.wz)}}", `only outputs can use an acceleration`},
		{planar + "constraints: {c: crank.x}", `expected "="`},
		{planar + "constraints: {c: t = 1}", `involves no position or velocity`},
		{planar + "constraints: {c: der(crank.x)^2 = 1}", `must be linear in velocities`},
		{planar + "initial: [abs(crank.wz) = 1]", `m.yaml:3: initial condition "abs(crank.wz) = 1": the equation must be linear`},
		{planar + "initial: [kinetic = 1]", `energy cannot be used here`},
		{planar + "states: {q: {}}\nconstraints: {c: crank.x = q}", `a state cannot be used here`},
		{planar + "inputs: {u: 0}\nconstraints: {c: crank.x = der(u)}", `cannot use an input's rate`},
		{planar + "simulation: {step: 0}", `m.yaml:3: simulation: step must be positive`},
		{planar + "simulation: {integrator: genalfa}", `did you mean "genalpha"?`},
		{sub("parameters: {mas: 2}"), `the included model has no parameter "mas" (did you mean "mass"?)`},
		{sub("attach: {b: crank}"), `"b" is already a body`},
		{sub("attach: {base: crnk}"), `attachment "s.base": unknown body "crnk" (did you mean "crank"?)`},
		{sub("repeat: 1.5"), `repeat must be a whole number`},
		{sub("repeat: 1e18"), `limit of 1000000 elements`},
		{sub("repeat: 2") + "outputs: {a: s.b.x}", `choose a copy, as in s[0].b`},
		{sub("repeat: 2") + "outputs:\n  a: s[2].b.x", `the index is 2, but there are 2 copies`},
		{sub("translate: [s.mass*t, 0]"), `translate: the value may depend on parameters only`},
	} {
		_, err := mechanism.Resolve(parse(t, c[0]))
		assert.ErrorContains(t, err, c[1], c[0])
	}
}

func TestLimits(t *testing.T) {
	base := func() *model.Model {
		m := model.New("")
		m.Body("b", model.Body{})
		return m
	}
	chain := func(n int, format string) *model.Model {
		m := base()
		m.Define("d0", "tan(t)*exp(sin(t))")
		for i := range n {
			m.Define(fmt.Sprint("d", i+1), model.Expr(fmt.Sprintf(format, i)))
		}
		return m
	}
	circular := base()
	circular.Subassembly("again", model.Subassembly{Include: circular})
	nested := base()
	for range 4 {
		inner := nested
		nested = base()
		nested.Subassembly("s", model.Subassembly{Include: inner, Repeat: "100000"})
	}
	forward := base()
	for i := range 3000 {
		forward.Parameter(fmt.Sprint("p", i), model.Expr(fmt.Sprint("p", i+1)))
	}
	for want, m := range map[string]*model.Model{
		"include themselves":        circular.Clone(),
		"limit of 1000000 elements": nested,
		"wait for later ones":       forward,
		"derivatives grow":          chain(100, "der(d%d*sin(d%[1]d))"),
		"nested deeper":             chain(60, "d%d"+strings.Repeat("*t", 1000)),
	} {
		_, err := mechanism.Resolve(m)
		assert.ErrorContains(t, err, want, want)
	}
	// Spelled out, this would have 2¹⁰⁰ terms.
	_, err := mechanism.Resolve(chain(100, "sin(d%d)*cos(d%[1]d)"))
	require.NoError(t, err)
}

func TestMisuseOfGoFunctions(t *testing.T) {
	f := model.Function{Arguments: 1, Evaluate: func(out, in []float64) { out[0] = in[0] }}
	for want, add := range map[string]func(*model.Model){
		"a Go function cannot be used here": func(m *model.Model) { m.Constraint("c", "crank.x = f(t)") },
		"only once of a Go function":        func(m *model.Model) { m.Output("o", "der(der(f(t)))") },
		"takes 1 numbers, not 2":            func(m *model.Model) { m.Output("o", "f(crank)") },
		"cannot take an acceleration":       func(m *model.Model) { m.Output("o", "f(der(crank.wz))") },
		"Evaluate is nil":                   func(m *model.Model) { m.Function("g", model.Function{}) },
	} {
		m := parse(t, planar)
		m.Function("f", f)
		add(m)
		_, err := mechanism.Resolve(m)
		assert.ErrorContains(t, err, want)
	}
}
