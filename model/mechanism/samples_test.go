package mechanism_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
	"mbs/model/mechanism"
	"mbs/model/yaml"
)

func samples(t testing.TB) []string {
	t.Helper()
	var all []string
	for _, pattern := range []string{"*.yaml", "pitfalls/*.yaml", "../acausal/testdata/*.yaml", "../examples/plants/hydraulic-crane.yaml"} {
		paths, err := filepath.Glob(testkit.Path("testdata", pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths)
		all = append(all, paths...)
	}
	return all
}

func TestSamplesResolve(t *testing.T) {
	for _, path := range samples(t) {
		m, err := yaml.Load(path)
		require.NoError(t, err)
		before := m.Clone()
		_, err = mechanism.Resolve(m)
		require.NoError(t, err)
		require.Equal(t, before, m)
	}
}

// Any text gives a mechanism or an error that names the file.
func FuzzResolve(f *testing.F) {
	for _, path := range samples(f) {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(text)
	}
	f.Add([]byte(`
subassemblies:
  s:
    repeat: 2
    mirror: [0, 1, 0]
    attach: {base: "if(i > 0, s[i - 1].a, ground)"}
    include:
      bodies: {a: {points: {P: [1, 0, 0]}, pose: {rotate: 1}}}
      joints:
        j: {type: universal, bodies: [base, a], mate: [P, P], axes: [[1, 0, 0], [0, 1, 0]]}
        r: {type: rolling, bodies: [ground, a], at: P, axis: P, radius: 1}
      forces: {f: {type: torque, body: a, vector: a.ex, frame: base}}
      outputs: {q: a.qw + r.fx, p: "point(a, P/2)"}
points: {P: [0, 0, 1]}`))
	f.Add([]byte(`
curves: {k: {x: [0, 1, 2], y: [0, 3, 0], interpolation: cubic, outside: repeat}}
bodies: {a: {mass: 1, rod: [[0, 0, 1], [1, 0, 1]]}, b: {}, c: {mass: 2, center: [1, 0, 1], inertia: [1, 1, 1]}}
joints:
  j: {type: revolute, bodies: [a, b], at: [0, 0, 1], axis: [0, 1, 0], limits: [-1, none], stop: {restitution: 0.5}, friction: k(t)}
  u: {type: cylindrical, bodies: [b, c], at: [1, 0, 1], axis: [1, 0, 0], coordinates: {travel: {stiffness: 1, rest: 2, armature: 3}}}
shapes:
  p: {type: plane, color: red}
  s: {type: sphere, body: b, radius: 1}
  l: {type: capsule, body: a, radius: 0.1}
  x: {type: box, body: c, size: [1, 2, 3], rotate: 1, color: [0, 1, 0]}
forces:
  h: {type: contact, against: [p, b], friction: 1, restitution: 0.5}
  m: {type: bushing, bodies: [a, c], at: [0, 0, 0], stiffness: [1, 2, 3], angular: {stiffness: 1, damping: 2}}
outputs: {n: h.normal + m.tx + der(energy)}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := yaml.Parse("m.yaml", text)
		if err == nil {
			_, err = mechanism.Resolve(m)
		}
		if err != nil {
			require.Regexp(t, `^m\.yaml:`, err.Error())
		}
	})
}
