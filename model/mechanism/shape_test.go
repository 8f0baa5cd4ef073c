package mechanism_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/model/mechanism"
	"mbs/model/yaml"
	"mbs/sym"
)

func requireVector(t *testing.T, got sym.Vec, want ...float64) {
	t.Helper()
	for k := range got {
		v, constant := got[k].Constant()
		require.True(t, constant)
		require.InDelta(t, want[k], v, 1e-12, "%v", got)
	}
}

func TestShapesFollowPartsMirrorsAndFiles(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(folder, "parts"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "parts", "arm.yaml"), []byte(`
bodies: {arm: {mass: 1, rod: [[0, 0, 0], [2, 0, 0]], pose: {translate: [0, 1, 0], rotate: 90*deg}}}
shapes:
  hull: {type: mesh, body: arm, file: 'meshes\arm.stl', scale: 0.001, at: [1, 0, 0], color: "#ff000033"}
  tube: {type: cylinder, body: arm, radius: 0.1, color: [0, 0.5, 1]}`), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "m.yaml"), []byte("subassemblies: {left: {include: parts/arm.yaml, mirror: [0, 1, 0]}}"), 0o644))
	m, err := yaml.Load(filepath.Join(folder, "m.yaml"))
	require.NoError(t, err)
	resolved, err := mechanism.Resolve(m)
	require.NoError(t, err)

	hull, tube := resolved.Shapes[0], resolved.Shapes[1]
	require.Equal(t, "left.hull", hull.Name)
	require.Equal(t, filepath.Join(folder, "parts", "meshes", "arm.stl"), hull.File)
	require.Equal(t, &[4]float64{1, 0, 0, 0.2}, hull.Color)
	f := hull.Frame
	requireVector(t, f.X.Cross(f.Y).Sub(f.Z), 0, 0, 0)
	vertex := f.Origin.Add(f.X.Mul(hull.Size[0].Scale(100))).Add(f.Y.Mul(hull.Size[1].Scale(200))).Add(f.Z.Mul(hull.Size[2].Scale(300)))
	requireVector(t, vertex, -0.2, -2.1, 0.3)
	requireVector(t, tube.Frame.Origin.Add(tube.Frame.Z.Mul(tube.Length.Scale(0.5))), 0, -3, 0)
	require.Equal(t, &[4]float64{0, 0.5, 1, 1}, tube.Color)

	text, err := yaml.Format(m)
	require.NoError(t, err)
	require.Contains(t, string(text), "file: parts/meshes/arm.stl")
}

func TestPlanarPlaneInAMirror(t *testing.T) {
	resolved, err := mechanism.Resolve(parse(t, `
bodies: {b: {mass: 1, center: [0, 0]}}
subassemblies: {s: {mirror: [1, 0], include: {shapes: {ramp: {type: plane, rotate: 30*deg}}}}}`))
	require.NoError(t, err)
	requireVector(t, resolved.Shapes[0].Frame.Z, 0.5, 0.8660254037844386, 0)
}

func TestMessagesAboutShapesContactsCurvesAndLimits(t *testing.T) {
	const (
		body    = "bodies: {b: {mass: 1, center: [0, 0, 1], inertia: [1, 1, 1]}, p: {mass: 1, center: [1, 0, 1]}}\n"
		shapes  = "shapes: {floor: {type: plane}, s: {type: sphere, body: b, radius: 1}, can: {type: cylinder, body: p, radius: 1, length: 1}}\n"
		contact = shapes + "forces: {c: {type: contact, against: floor, "
		hinge   = "joints: {j: {type: revolute, bodies: [ground, b], at: [0, 0, 0], axis: [1, 0, 0], "
	)
	for text, want := range map[string]string{
		"shapes: {s: {type: spere}}":                                                 `shape "s": unknown type "spere" (did you mean "sphere"?)`,
		"shapes: {s: {type: sphere}}":                                                `the key "radius" is missing`,
		"shapes: {s: {type: box, size: [1, 2]}}":                                     "size: expected one number or a list of 3, but found 2",
		"shapes: {s: {type: box, size: [1, 0, 1]}}":                                  "the size must be positive",
		"shapes: {s: {type: capsule, radius: 1}}":                                    "needs a length, or from and to",
		"shapes: {b: {type: plane}}":                                                 "the name is already that of a body",
		"shapes: {s: {type: plane, color: [255, 0, 0]}}":                             "each from 0 to 1",
		"shapes: {s: {type: plane, color: gren}}":                                    `did you mean "green"?`,
		"shapes:\n  s:\n    type: plane\n    color: #ff0000":                         "put quotes around one that starts with #",
		"shapes: {s: {type: mesh, file: a.dae}}":                                     "warning: neither an STL nor an OBJ file",
		contact + "shapes: can}}":                                                    `the cylinder "can" cannot touch the plane "floor"`,
		contact + "shapes: flor}}":                                                   `shapes: unknown shape "flor" (did you mean "floor"?)`,
		contact + "shapes: ground}}":                                                 "no two of its shapes can touch",
		contact + "friction: 1}}":                                                    `warning: these pass through each other: "can" and "floor"`,
		contact + "shapes: s, friction: -1}}":                                        "the friction must not be negative",
		contact + "shapes: s, friction: c.fx}}":                                      "circular definition",
		contact + "shapes: s, restitution: 1.2}}":                                    "the restitution must be from 0 to 1",
		contact + "shapes: s, restitution: 1, damping: 2}}":                          "give either restitution or damping",
		contact + "shapes: s, stiffness: c.normal}}":                                 "may depend on parameters only",
		contact + "shapes: s, stiffness: 1e8}}":                                      "warning: unless the step is below 5e-05 s",
		strings.Replace(contact, "body: b", "body: p", 1) + "friction: 1}}":          `warning: body "p" has no inertia about some axis`,
		strings.Replace(contact, "radius: 1", "radius: 2", 1) + "}}":                 `warning: "s" is drawn 1 m deep in "floor"`,
		hinge + "limits: [1, -1]}}":                                                  "the first must not exceed the second",
		hinge + "limits: [1, 2]}}":                                                   "warning: drawn 1 beyond its limits",
		hinge + "limits: [1]}}":                                                      "expected two values",
		hinge + "stop: {restitution: 1}}}":                                           "needs limits",
		hinge + "rest: 1}}":                                                          "needs stiffness",
		hinge + "armature: -1}}":                                                     "the armature must not be negative",
		hinge + "coordinates: {travel: {damping: 1}}}}":                              `the joint has no coordinate "travel"`,
		strings.Replace(hinge, "revolute", "cylindrical", 1) + "friction: 1}}":       "say which is meant",
		"joints: {j: {type: fixed, bodies: [ground, b], at: [0, 0, 0], damping: 1}}": "a fixed joint has no coordinate",
		"curves: {f: {x: [0, 1, 1], y: [0, 1, 2]}}":                                  "x must rise, but 1 is followed by 1",
		"curves: {f: {x: [0, 1], y: [0, 1,5]}}":                                      "x has 2 numbers, but y has 3",
		"curves: {f: {x: [0, 1], y: [0, f(0)]}}":                                     "circular definition",
		"curves: {f: {x: [0, 1], y: [0, 1], outside: repeat}}":                       "must end where it starts",
		"curves: {f: {x: [0, 1], y: [0, 1], interpolation: cubik}}":                  `did you mean "cubic"?`,
		"curves: {f: {x: [0, 1], y: [0, 1]}}\noutputs: {y: 2*f}":                     "a curve is not a value; call it",
	} {
		m, err := yaml.Parse("m.yaml", []byte(body+text))
		var resolved *mechanism.Mechanism
		if err == nil {
			resolved, err = mechanism.Resolve(m)
		}
		if warning, mild := strings.CutPrefix(want, "warning: "); mild {
			require.NoError(t, err, text)
			require.Contains(t, strings.Join(resolved.Warnings, "\n"), warning)
		} else {
			require.ErrorContains(t, err, want, text)
			require.Regexp(t, `^m\.yaml:\d+: `, err.Error())
		}
	}
}
