package codegen_test

import (
	"slices"
	"testing"

	"mbs"
	"mbs/coords"
	"mbs/integrator"
	"mbs/internal/testkit"
	"mbs/internal/toolchain"
	"mbs/linalg"
)

func checkCase(t *testing.T, tools toolchain.Toolchain, c testkit.Case, options mbs.Options) {
	script := append([]command{{steps, 0}}, slices.Repeat([]command{{steps, 1}}, 100)...)
	early := len(script)
	script = append(script, command{reset})
	for _, row := range c.Rows {
		script = append(script, command{stepTo, row[0]})
	}
	system := compile(t, c.Model, options)
	got, _ := drive(t, tools, system, nil, script)
	agree(t, follow(t, system.NewSimulator(), script), got, early)
	var rows [][]float64
	for _, row := range got[early+1:] {
		rows = append(rows, row[1:])
	}
	c.Compare(t, rows)
}

func TestReferenceCases(t *testing.T) {
	for _, c := range testkit.Cases(t) {
		all := []toolchain.Toolchain{toolchain.Go(), toolchain.C("-O0")}
		switch paper := c.Name == "double-four-bar" || c.Name == "andrews"; {
		case paper && testkit.Thorough():
			all = append(languages(), toolchain.Go().OnARMv7(), toolchain.C("-O1").OnARMv7())
		case !paper && !testkit.Thorough():
			continue
		}
		for _, tools := range all {
			t.Run(c.Name+"/"+tools.Name, func(t *testing.T) { checkCase(t, tools, c, mbs.Options{}) })
		}
	}
}

func TestOtherMethods(t *testing.T) {
	cases := testkit.Cases(t)
	c := cases[slices.IndexFunc(cases, func(c testkit.Case) bool { return c.Name == "motor-pendulum" })]
	for name, options := range map[string]mbs.Options{
		"dense, mixed, genalpha": {Solver: linalg.Dense{}, Coordinates: coords.Mixed{}, Integrator: integrator.GeneralizedAlpha{Rho: 0.8}},
		"sparse, rk4":            {Solver: linalg.Sparse{}, Integrator: integrator.RungeKutta4{}},
	} {
		t.Run(name, func(t *testing.T) { checkCase(t, toolchain.C("-O0"), c, options) })
	}
}

func TestComponents(t *testing.T) {
	system := compile(t, testkit.Path("acausal", "testdata", "drive.yaml"), mbs.Options{})
	resistance := float64(slices.Index(system.Summary().Parameters, "lead.R"))
	script := []command{{steps, 0}, {steps, 25}, {setInput, 0, -1}, {stepTo, 0.1005}, {setParameter, resistance, 2}, {steps, 50}, {reset}, {steps, 50}}
	want := follow(t, system.NewSimulator(), script)
	for _, tools := range languages() {
		t.Run(tools.Name, func(t *testing.T) {
			got, _ := drive(t, tools, system, nil, script)
			agree(t, want, got, len(script))
		})
	}
}
