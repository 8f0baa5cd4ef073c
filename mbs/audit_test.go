package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const parallelogram = `
parameters: {miss: 0, speed: 1}
gravity: [0, -9.81]
points: {A: [0, 0], B: [0, 1], C: [2, 1 + miss], D: [2, 0]}
bodies: {left: {mass: 1, rod: [A, B]}, beam: {mass: 1, rod: [B, C]}, right: {mass: 1, rod: [C, D]}}
joints:
  a: {type: revolute, bodies: [ground, left], at: A}
  b: {type: revolute, bodies: [left, beam], at: B}
  c: {type: revolute, bodies: [beam, right], at: C}
  d: {type: revolute, bodies: [ground, right], at: D}
initial: [der(a.angle) = speed]
outputs: {angle: a.angle}
simulation: {duration: 5, sample: 0.1}
`

const wheel = `
bodies: {wheel: {mass: 1, center: [0, 0], inertia: 1}}
joints: {axle: {type: revolute, bodies: [ground, wheel], at: [0, 0]}}
initial: [der(axle.angle) = 1000]
outputs: {speed: wheel.wz}
simulation: {duration: 1, sample: 0.05}
`

func TestARunThatLosesEnergySaysSo(t *testing.T) {
	for _, c := range []struct {
		name, model, flags string
		warns              bool
	}{
		{"true parallelogram", parallelogram, "", false},
		{"at rest", parallelogram, "--set speed=0", false},
		{"at rest, without gravity", strings.NewReplacer("-9.81", "0", "der(a.angle) = speed", "a.angle = 1").Replace(parallelogram), "", false},
		{"gravity that grows", strings.Replace(parallelogram, "-9.81", "-9*t", 1), "", false},
		{"rounded parallelogram", parallelogram, "--set miss=1e-5", true},
		{"damped", parallelogram + "forces: {drag: {type: actuator, joint: a, effort: -der(a.angle)}}", "", false},
		{"a radian a step", wheel, "", true},
		{"a tenth of that", wheel, "--step 1e-4", false},
	} {
		o := succeed(t, append([]string{"run", tempFile(t, "model.yaml", c.model)}, strings.Fields(c.flags)...)...)
		assert.Equal(t, c.warns, strings.Contains(o.stderr, "should keep its energy"), "%s: %s", c.name, o.stderr)
	}
}
