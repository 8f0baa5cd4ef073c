package acausal_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/model/yaml"
)

func TestComposedTypeFromAFileKeepsItsParameters(t *testing.T) {
	directory := t.TempDir()
	for name, text := range map[string]string{
		"lowpass.yaml": `
parameters: {tau: 1}
ports: {in: electrical, out: electrical}
components:
  r: {type: resistor, R: 1e3, p: in, n: out}
  c: {type: capacitor, C: tau/1e3, p: out, n: ground}`,
		"main.yaml": `
types: {lowpass: lowpass.yaml}
components:
  supply: {type: voltage_source, voltage: 2, n: ground}
  filter: {type: lowpass, tau: 0.5, in: supply.p}
connections: [[filter.out]]
outputs: {v: filter.out.v}`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(directory, name), []byte(text), 0o600))
	}
	m, err := yaml.Load(filepath.Join(directory, "main.yaml"))
	require.NoError(t, err)
	written, err := yaml.Format(m)
	require.NoError(t, err)
	for _, r := range []run{startWith(t, m, mbs.Options{}), start(t, string(written))} {
		r.follows("v", 1, 1e-6, func(t float64) float64 { return 2 - 2*math.Exp(-t/0.5) })
		require.NoError(t, r.SetParameter("filter.tau", 0.25))
		require.NoError(t, r.Reset())
		r.follows("v", 1, 1e-6, func(t float64) float64 { return 2 - 2*math.Exp(-t/0.25) })
	}
}

// A coil of n turns on a core of reluctance ℛ has the inductance n²/ℛ.
func TestDomainOfYourOwn(t *testing.T) {
	start(t, `
types:
  coil:
    parameters: {turns: 100}
    ports:
      p: electrical
      n: electrical
      pole: {domain: magnetic, across: mmf, through: flux}
    equations: [p.i + n.i = 0, pole.mmf = turns*p.i, p.v - n.v = -turns*der(pole.flux)]
  core:
    parameters: {reluctance: 1e4}
    ports: {pole: {domain: magnetic, across: mmf, through: flux}}
    equations: [pole.mmf = reluctance*pole.flux]
components:
  supply: {type: voltage_source, voltage: 6, n: ground}
  wire: {type: resistor, R: 2, p: supply.p}
  coil: {type: coil, p: wire.n, n: ground}
  core: {type: core, pole: coil.pole}
outputs: {i: wire.i}`).follows("i", 1, 1e-6, func(t float64) float64 { return 3 - 3*math.Exp(-2*t) })
}

func TestTypeMayHoldBodies(t *testing.T) {
	r := start(t, `
types:
  fan:
    ports: {shaft: rotational}
    bodies: {blades: {mass: 1, center: [0, 0], inertia: 0.5}}
    joints: {hub: {type: revolute, bodies: [ground, blades], at: [0, 0]}}
    connections: [[shaft, hub]]
components:
  fan: {type: fan}
  push: {type: torque_source, torque: 2, flange: fan.shaft}
outputs: {angle: fan.hub.angle}`)
	assert.InEpsilon(t, 2/0.5/2, r.to(1).get("angle"), 1e-5)
}

// The branch that time picks decides which unknown the equation has.
func TestEquationThatChangesItsUnknowns(t *testing.T) {
	r := start(t, `
types:
  supply:
    ports: {p: electrical, n: electrical}
    equations: [p.i + n.i = 0, "0 = if(t < 1, p.i + 2, p.v - n.v - 30)"]
  wrapped:
    ports: {p: electrical}
    components: {earth: {type: ground}, r: {type: resistor, R: 1, p: p, n: earth.p}}
components:
  earth: {type: ground}
  supply: {type: supply, n: earth.p}
  load: {type: wrapped, r.R: 5, p: supply.p}
outputs: {v: load.r.v}`)
	assert.InDelta(t, 10, r.to(0.5).get("v"), 1e-12)
	assert.InDelta(t, 30, r.to(1.5).get("v"), 1e-12)
}
