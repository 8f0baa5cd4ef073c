package acausal_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// faults holds models, each with what its message must say.
var faults = map[string][]string{
	`
components:
  supply: {type: voltage_source, voltage: 1}
  load: {type: resistor, R: 1, p: supply.p, n: supply.n}`: {"test.yaml:3", `"supply" and "load"`, "to ground"},
	`
components:
  supply: {type: voltage_source, voltage: 1, n: ground}
  chopper: {type: converter, p: supply.p, n: ground}
  load: {type: resistor, R: 1, p: chopper.out_p, n: chopper.out_n}`: {`"chopper" and "load"`, "to ground"},
	`
components:
  supply: {type: voltage_source, voltage: 1, n: ground}
  load: {type: resistor, R: 1, p: supply.p}`: {"test.yaml:4", `"load.n" is not connected`},
	`
components:
  load: {type: resistor, R: 1, n: ground}
  rotor: {type: inertia, J: 1}
connections:
  - [load.p, rotor.flange]`: {"test.yaml:6", `"load.p" is electrical`, `"rotor.flange" is rotational`},
	discs + `components: {block: {type: mass, m: 1, flange: first}}`: {`"block.flange" is translational`, `"first" is rotational`},
	`
types: {wire: {ports: {p: electrical, n: electrical}, equations: [p.v = n.v]}}
components:
  supply: {type: voltage_source, voltage: 1, n: ground}
  link: {type: wire, p: supply.p}
  load: {type: resistor, R: 1, p: link.n, n: ground}`: {"test.yaml:5", `"link"`, "too few equations", "has 1", "need 2"},
	`
types: {wire: {ports: {p: electrical, n: electrical}, equations: [p.v = n.v, p.i = -n.i, p.i = 3]}}
components:
  supply: {type: voltage_source, voltage: 1, n: ground}
  link: {type: wire, p: supply.p}
  load: {type: resistor, R: 1, p: link.n, n: ground}`: {"test.yaml:5", `"link"`, "too many equations"},
	`
components:
  one: {type: voltage_source, voltage: 1, n: ground}
  two: {type: voltage_source, voltage: 2, p: one.p, n: ground}`: {`"one"`, `"two"`, "in parallel"},
	`
components:
  one: {type: current_source, current: 1, n: ground}
  two: {type: current_source, current: 2, n: one.p, p: ground}`: {`"one"`, `"two"`},
	`
components:
  supply: {type: voltage_source, voltage: 1, n: ground}
  short: {type: resistor, R: 0, p: supply.p, n: ground}`: {`"short"`, "short circuit"},
	`
components:
  supply: {type: voltage_source, voltage: 1, n: ground}
  c: {type: capacitor, C: 1, p: supply.p, n: ground}
initial: [c.v = 2]`: {"test.yaml:5", "c.v = 2", "contradicts"},
	discs + `variables: [speed]
equations: [speed = der(first.angle)]
initial: [der(speed) = 0]`: {"der(speed) = 0", "give the force"},
	`components: {load: {type: resister, R: 1}}`:                                                     {"test.yaml:1", `"load"`, `"resistor"`},
	`components: {load: {R: 1}}`:                                                                     {`"load"`, `"type" is missing`},
	`components: {load: {type: resistor, p: ground, n: ground}}`:                                     {`"load"`, `"R" is missing`},
	`components: {load: {type: resistor, r: 1}}`:                                                     {`"load"`, `"r"`, `"R"`},
	`components: {load: {type: resistor, R: -1, p: ground, n: ground}}`:                              {`"load"`, "R >= 0"},
	`components: {c: {type: capacitor, C: 1, v: 3, p: ground, n: ground}}`:                           {"c.v = 3", "initial"},
	`components: {c: {type: capacitor, C: 1, p: c, n: ground}}`:                                      {`"c" is not a port`},
	`components: {c: {type: capacitor, C: 1, p: c.q, n: ground}}`:                                    {`"q"`},
	`components: {h: {type: heat_capacity, C: 1, port: ground}}`:                                     {"0 K", "temperature_source"},
	`components: {f: {type: transfer_function, numerator: [1, 0], denominator: [1]}}`:                {`"f"`, "pole"},
	`components: {s: {type: sampler, period: 0}}`:                                                    {`s.output`, "period"},
	`{types: {nest: {components: {in: {type: nest}}}}, components: {a: {type: nest}}}`:               {"include themselves"},
	`{variables: [x, y], equations: [x + y = 1]}`:                                                    {"too few equations"},
	`{variables: [x, y], equations: [x + y = 1, 2*x + 2*y = t]}`:                                     {"x + y = 1", "contradict"},
	`{variables: [x], equations: [x^2 = -1], outputs: {x: x}}`:                                       {`no solution for "x"`},
	`{components: {c: {type: saturation, input: c.output + 1}}, outputs: {o: c.output}}`:             {`no solution for "c.output"`},
	`{components: {s: {type: sampler, period: 1e-4}}, simulation: {step: 1e-3}}`:                     {"test.yaml:1", `"s.output"`, "skip samples"},
	`components: {c: {type: capacitor, C: 1, u.guess: 3, p: ground, n: ground}}`:                     {`"c"`, `no variable "u"`},
	`components: {a: {type: heat_source}, b: {type: thermal_conductor, G: 1, a: a.port, b: a.port}}`: {`"a" and "b"`, "a temperature_source or"},
	discs + `types: {lossy: {ports: {a: rotational, b: rotational}, equations: [a.angle = 2*b.angle, 1.8*a.torque + b.torque = 0]}}
components: {box: {type: lossy, a: first, b: second}}`: {`"first"`, "lose or make power on the way"},
	discs + `types: {lossy: {ports: {a: rotational, b: rotational}, equations: [a.angle = 2*b.angle, 1.8*a.torque + b.torque = 0]}}
components: {box: {type: lossy, b: first}, rotor: {type: inertia, J: 1, flange: box.a}, far: {type: differential, carrier: box.a, a: second}}
connections: [[far.b, ground]]`: {"put a spring between them"},
	discs + `types: {cam: {ports: {a: rotational, b: rotational}, equations: [a.angle = sin(b.angle), cos(b.angle)*a.torque + b.torque = 0]}}
components: {cam: {type: cam, b: first}, rotor: {type: inertia, J: 1, flange: cam.a}}`: {`"first"`, "a ratio that changes"},
	discs + `components: {rotor: {type: inertia, J: 1, flange: first.travel}}`: {`"first" has no coordinate "travel"`},
	`{ports: {p: electric}, equations: []}`:                                    {`"electrical"`},
}

func TestFaultsAreNamed(t *testing.T) {
	for text, words := range faults {
		t.Run(words[len(words)-1], func(t *testing.T) {
			message := refusal(t, text)
			for _, word := range words {
				assert.Contains(t, message, word, text)
			}
		})
	}
}

func TestLimitsAreRefused(t *testing.T) {
	chain := "variables: [x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12]\nequations:\n  - x0 = sin(t)\n"
	for i := range 12 {
		chain += fmt.Sprintf("  - der(x%d) = x%d\n", i, i+1)
	}
	assert.Contains(t, refusal(t, chain), "limit of 10 times")

	assert.Contains(t, refusal(t, `
components:
  supply: {type: voltage_source, voltage: 100, n: ground}
  d: {type: diode, repeat: 60, p: "if(i > 0, d[i - 1].n, supply.p)"}
  load: {type: resistor, R: 1, p: "d[59].n", n: ground}`), "limit of 50 unknowns")
}
