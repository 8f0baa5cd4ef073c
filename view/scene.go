package view

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model/mechanism"
)

// scene is what the page draws, in m. What belongs to a body is in world axes as
// drawn, measured from its centre of mass. The rest is measured from the origin,
// which lies near the mechanism so that float32 suffices.
type scene struct {
	Planar bool       `json:"planar"`
	Origin [3]float64 `json:"origin"`
	Up     [3]float32 `json:"up"`
	// Thickness is the radius of a usual link.
	Thickness float64    `json:"thickness"`
	Bodies    []body     `json:"bodies"`
	Parts     []part     `json:"parts"`
	Meshes    []surface  `json:"meshes"`
	Spans     []span     `json:"spans"`
	Reactions []bodyMark `json:"reactions"`
	Trails    []bodyMark `json:"trails"`

	origin   r3.Vec
	warnings []string
}

type body struct {
	Name   string `json:"name"`
	center r3.Vec
	// points are where joints, forces and outputs meet the body, as drawn.
	points []r3.Vec
	// shaped says that the model gives the body's looks.
	shaped bool
	// barrel says that another rod slides in this one.
	barrel bool
}

// bodyMark is a point of a body, or of the ground.
type bodyMark struct {
	Body int        `json:"body"`
	At   [3]float32 `json:"at"`
}

// part is a solid of unit size, placed on a body.
type part struct {
	bodyMark
	// Kind is "box", "sphere", "cylinder" (along z), "plane" or "mesh".
	Kind string `json:"kind"`
	Mesh int    `json:"mesh,omitempty"`
	// Axes holds the images of the solid's x, y and z.
	Axes [3][3]float32 `json:"axes"`
	// Color is red, green, blue and opacity.
	Color color `json:"color"`
}

// span is a "spring" or a "link" between two bodies.
type span struct {
	Kind string      `json:"kind"`
	Ends [2]bodyMark `json:"ends"`
}

type color [4]float32

func rgb(code int) color {
	return color{float32(code>>16) / 255, float32(code>>8&255) / 255, float32(code&255) / 255, 1}
}

var (
	palette = []color{
		rgb(0x3b82d6), rgb(0xf29a2e), rgb(0x35ad8c), rgb(0xe2605b), rgb(0x8f72d4), rgb(0xe3bf3c), rgb(0x49b6d6), rgb(0xd773ac),
	}
	steel, concrete = rgb(0x4a5361), rgb(0xaab2bd)
)

func colorOf(body int) color {
	if body == mechanism.Ground {
		return concrete
	}
	return palette[body%len(palette)]
}

// painter builds a scene.
type painter struct {
	*scene
	d drawing
}

func newScene(d drawing) *scene {
	p := painter{&scene{Planar: d.Planar, Up: single(d.up())}, d}
	if len(d.Bodies) > mostBodies {
		p.warn("only the first %d of %d bodies are drawn", mostBodies, len(d.Bodies))
	}
	for _, b := range d.Bodies[:min(len(d.Bodies), mostBodies)] {
		p.Bodies = append(p.Bodies, body{Name: b.Name, center: d.vector(b.Center)})
	}
	if len(p.Bodies) > 0 {
		p.origin = p.Bodies[0].center
	}
	p.Origin = [3]float64{p.origin.X, p.origin.Y, p.origin.Z}
	p.findPoints()
	p.chooseThickness()
	p.paintShapes()
	for i, b := range p.Bodies {
		if !b.shaped {
			p.paintBody(i)
		}
	}
	for _, j := range d.Joints {
		p.paintJoint(j)
	}
	if len(d.Joints) > mostReactions || len(d.Bodies) > mostBodies {
		p.warn("reactions are drawn only for models of at most %d joints and %d bodies", mostReactions, mostBodies)
		return p.scene
	}
	for _, j := range d.Joints {
		p.Reactions = append(p.Reactions, p.mark(j.Second.Body, d.vector(j.Second.Origin)))
	}
	return p.scene
}

func (s *scene) warn(format string, arguments ...any) {
	const most = 50
	if text := fmt.Sprintf(format, arguments...); len(s.warnings) < most {
		s.warnings = append(s.warnings, text)
	} else if len(s.warnings) == most {
		s.warnings = append(s.warnings, "further warnings are left out")
	}
}

func (s *scene) shows(bodies ...int) bool { return slices.Max(bodies) < len(s.Bodies) }

func single(v r3.Vec) [3]float32 { return [3]float32(appendSingle(nil, v.X, v.Y, v.Z)) }

func (s *scene) mark(body int, at r3.Vec) bodyMark {
	if body == mechanism.Ground {
		return bodyMark{body, single(r3.Sub(at, s.origin))}
	}
	return bodyMark{body, single(r3.Sub(at, s.Bodies[body].center))}
}

// findPoints gives the bodies their points, and adds the spans and trails that end at them.
func (p painter) findPoints() {
	const mostPoints, mostTrails = 64, 12
	d := p.d
	note := func(body int, at r3.Vec) {
		if body != mechanism.Ground && p.shows(body) {
			if b := &p.Bodies[body]; len(b.points) < mostPoints && !slices.Contains(b.points, at) {
				b.points = append(b.points, at)
			}
		}
	}
	join := func(kind string, first, second int, from, to r3.Vec) {
		if p.shows(first, second) {
			p.Spans = append(p.Spans, span{kind, [2]bodyMark{p.mark(first, from), p.mark(second, to)}})
			note(first, from)
			note(second, to)
		}
	}
	for _, j := range d.Joints {
		from, to := d.vector(j.First.Origin), d.vector(j.Second.Origin)
		if j.Type == mechanism.Distance {
			join("link", j.First.Body, j.Second.Body, from, to)
		}
		if p.telescopes(j) {
			p.Bodies[j.First.Body].barrel = true
		}
		note(j.First.Body, from)
		note(j.Second.Body, to)
	}
	for _, load := range d.Loads {
		if m := &d.Measures[load.Measure]; m.Kind == mechanism.Length {
			join("spring", m.Body, m.Other, d.vector(m.At), d.vector(m.To))
		}
	}
	for _, m := range d.watched() {
		if note(m.Body, d.vector(m.At)); p.shows(m.Body) && len(p.Trails) < mostTrails {
			p.Trails = append(p.Trails, p.mark(m.Body, d.vector(m.At)))
		}
	}
	if last := len(p.Bodies) - 1; len(p.Trails) == 0 && last >= 0 {
		p.Trails = []bodyMark{{Body: last}}
	}
}

// chooseThickness makes links slender beside the median body.
func (p painter) chooseThickness() {
	var sizes []float64
	for i, b := range p.Bodies {
		points := append(slices.Clip(b.points), b.center)
		if rod := p.d.Bodies[i].Rod; rod != nil {
			points = append(points, p.d.vector(rod[0]), p.d.vector(rod[1]))
		}
		_, edges := p.inertiaBox(i)
		if size := max(edges[0], diameter(points)); size > 0 && !math.IsInf(size, 0) {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		sizes = []float64{p.longestSpan()}
	}
	slices.Sort(sizes)
	p.Thickness = 0.025 * sizes[len(sizes)/2]
}

// longestSpan returns the size of a mechanism of point masses, or 1 m if it has none.
func (p painter) longestSpan() (longest float64) {
	drawn := func(m bodyMark) r3.Vec {
		at := r3.Vec{X: float64(m.At[0]), Y: float64(m.At[1]), Z: float64(m.At[2])}
		if m.Body == mechanism.Ground {
			return r3.Add(at, p.origin)
		}
		return r3.Add(at, p.Bodies[m.Body].center)
	}
	for _, s := range p.Spans {
		longest = max(longest, distance(drawn(s.Ends[0]), drawn(s.Ends[1])))
	}
	if longest == 0 || math.IsInf(longest, 0) {
		return 1
	}
	return longest
}
