package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

const hostileName = `</script><!--<img src=x onerror="window.broken=1">&amp;{{.}}`

// craneModel has a slender rod on a ball joint, a point mass on a link, and a tumbling
// body with shapes. Each output is a point at which the page draws a sphere.
var craneModel = strings.ReplaceAll(`
name: 'NAME'
gravity: [0, 0, -9.81]
points: {O: [1000, 0, 2], P: [1001, 0.2, 2], Q: [1000.3, 1.1, 0.2]}
bodies:
  jib: {mass: 2, rod: [O, P]}
  bob: {mass: 1, center: [1001, 0.8, 1.6]}
  crate: {mass: 3, center: [1000, 1, 0], inertia: [1, 2, 2.5]}
  'NAME': {mass: 1, center: [1000, -1, 1]}
joints:
  ball: {type: spherical, bodies: [ground, jib], at: O}
  rope: {type: distance, bodies: [jib, bob], from: P, to: [1001, 0.8, 1.6]}
forces:
  coil: {type: spring, bodies: [ground, 'NAME'], from: O, to: [1000, -1, 1], stiffness: 50}
shapes:
  knob: {type: sphere, body: crate, at: Q, radius: 0.1}
  lid: {type: mesh, body: crate, file: lid.obj, scale: [1, -1, 1], color: red}
  lost: {type: mesh, body: crate, file: absent.stl}
  case: {type: box, body: crate, size: 0.3}
  floor: {type: plane}
initial: [crate.wx = 1, crate.wy = 6, crate.wz = 2]
outputs: {tip: jib.P, bob: bob, knob: crate.Q, 'NAME': t}
simulation: {duration: 1, step: 1e-3, sample: 0.25}
`, "NAME", hostileName)

// runawayModel has a force that ceases to be a number at 0.5 s.
const runawayModel = `
parameters: {end: 0.5}
bodies: {bob: {mass: 1, center: [0, 0]}}
forces: {push: {type: force, body: bob, at: [0, 0], vector: [sqrt(end - t), 0]}}
outputs: {x: bob.x}
simulation: {duration: 1}
`

const (
	scrubTo = `element("scrub").value = %g; element("scrub").dispatchEvent(new Event("input"))`
	// drawnSpheres gives their bodies and centres, from the matrices that go to WebGL.
	drawnSpheres = `stage.solids.children.flatMap((mesh) => mesh.userData.parts.flatMap((part, i) => part.kind !== "sphere" ? [] :
		{name: data.bodies[part.body].name, at: data.origin.map((x, k) => x + mesh.instanceMatrix.array[16 * i + 12 + k])}))`
	// inkShare draws, and gives the share of the stage's pixels that are strongly coloured.
	inkShare = `(() => {
		draw();
		const gl = stage.renderer.getContext(), pixels = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
		gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
		return pixels.filter((red, i) => i % 4 === 0 && Math.abs(red - pixels[i + 2]) > 60).length / (pixels.length / 4);
	})()`
)

type drawnSphere struct {
	Name string
	At   [3]float64
}

// gapTo returns the distance from a point to the body's nearest sphere.
func gapTo(spheres []drawnSphere, body string, point []float64) float64 {
	gap := math.Inf(1)
	for _, s := range spheres {
		if s.Name == body {
			gap = min(gap, math.Hypot(math.Hypot(s.At[0]-point[0], s.At[1]-point[1]), s.At[2]-point[2]))
		}
	}
	return gap
}

func TestViewInBrowser(t *testing.T) {
	b := startBrowser(t)
	checkQuiet := func(t *testing.T, address string) {
		assert.Empty(t, b.faults)
		require.NotEmpty(t, b.requests)
		for _, request := range b.requests {
			assert.Equal(t, address, request)
		}
	}

	t.Run("spatial", func(t *testing.T) {
		path := tempFile(t, "crane.yaml", craneModel)
		page := filepath.Join(filepath.Dir(path), "crane.html")
		require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), "lid.obj"), []byte("v 0 0 0\nv .4 0 0\nv 0 .4 0\nf 1 2 3\n"), 0o666))
		assert.Contains(t, succeed(t, "view", path, "--out", page).stderr, `shape "lost" is not drawn`)
		_, rows := testkit.ParseCSV(t, []byte(succeed(t, "run", path).stdout))
		require.Len(t, rows, 5)

		address := b.open(t, page, "t=0&reactions")
		for _, row := range [][]float64{rows[4], rows[1]} {
			spheres := evaluate[[]drawnSphere](t, b, fmt.Sprintf(scrubTo, row[0]), drawnSpheres)
			for i, body := range []string{"jib", "bob", "crate"} {
				assert.Less(t, gapTo(spheres, body, row[1+3*i:]), 1e-5, "%s at %g s", body, row[0]) // float32, over a few metres
			}
		}
		texts := evaluate[[]string](t, b, "", `[document.title, document.querySelector("h1").textContent, data.bodies[3].name,
			...[...document.querySelectorAll("figure:last-child figcaption *")].map((e) => e.textContent),
			String(window.broken), String(document.images.length), String(document.scripts.length)]`)
		assert.Equal(t, []string{hostileName, hostileName, hostileName, hostileName, "0.25", "undefined", "0", "3"}, texts)
		assert.Positive(t, evaluate[float64](t, b, "", inkShare))
		checkQuiet(t, address)
	})

	t.Run("planar and failed", func(t *testing.T) {
		page := filepath.Join(t.TempDir(), "runaway.html")
		require.Equal(t, failure, call(t, "view", tempFile(t, "runaway.yaml", runawayModel), "--out", page).status)
		address := b.open(t, page, "t=0")
		assert.Contains(t, evaluate[string](t, b, "", `element("notes").textContent`), "ended early")
		assert.InDelta(t, 0.5, evaluate[float64](t, b, "", `Number(element("scrub").max)`), 0.002)

		// Between two frames, x = 4/15 ((c - t)^2.5 - c^2.5) + 2/3 c^1.5 t.
		const c, time = 0.5, 0.3005
		spheres := evaluate[[]drawnSphere](t, b, fmt.Sprintf(scrubTo, time), drawnSpheres)
		require.Len(t, spheres, 1)
		assert.InDelta(t, 4.0/15*(math.Pow(c-time, 2.5)-math.Pow(c, 2.5))+2.0/3*math.Pow(c, 1.5)*time, spheres[0].At[0], 1e-6)
		assert.Positive(t, evaluate[float64](t, b, "", inkShare))
		assert.True(t, evaluate[bool](t, b, `const before = now; element("play").click();
			while (now === before) await new Promise(requestAnimationFrame); element("play").click()`, `now > before && !playing`))
		checkQuiet(t, address)
	})
}

func TestViewNamesItsPageAndSparesTheModel(t *testing.T) {
	path := tempFile(t, "slow.yaml", runawayModel)
	t.Chdir(t.TempDir())
	succeed(t, "view", path, "--duration", "0")
	assert.Contains(t, readFile(t, "slow.view.html"), "Permission is hereby granted", "the licence of three.js")
	assert.Equal(t, badUsage, call(t, "view", path, "--out", path).status)
	assert.Equal(t, runawayModel, readFile(t, path))
}
