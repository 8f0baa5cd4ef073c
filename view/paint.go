package view

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/mesh"
	"mbs/model/mechanism"
)

// add places a solid with the given edges along its axes.
func (p painter) add(kind string, body int, at r3.Vec, axes [3]r3.Vec, edges [3]float64, c color) *part {
	solid := part{bodyMark: p.mark(body, at), Kind: kind, Color: c}
	for k := range axes {
		solid.Axes[k] = single(r3.Scale(edges[k], axes[k]))
	}
	p.Parts = append(p.Parts, solid)
	return &p.Parts[len(p.Parts)-1]
}

func (p painter) sphere(body int, at r3.Vec, radius float64, c color) {
	p.add("sphere", body, at, axesAbout(zAxis), [3]float64{2 * radius, 2 * radius, 2 * radius}, c)
}

func (p painter) cylinder(body int, at, axis r3.Vec, radius, length float64, c color) {
	p.add("cylinder", body, at, axesAbout(axis), [3]float64{2 * radius, 2 * radius, length}, c)
}

func (p painter) capsule(body int, from, to r3.Vec, radius float64, c color) {
	if length := distance(from, to); length > 1e-3*radius {
		p.cylinder(body, r3.Scale(0.5, r3.Add(from, to)), r3.Sub(to, from), radius, length, c)
		p.sphere(body, from, radius, c)
		p.sphere(body, to, radius, c)
	}
}

// disc is a cylinder with a spoke, so that its spin shows.
func (p painter) disc(body int, at r3.Vec, axes [3]r3.Vec, radius, length float64, c color) {
	p.add("cylinder", body, at, axes, [3]float64{2 * radius, 2 * radius, length}, c)
	if body != mechanism.Ground && length < radius {
		spoke := r3.Add(at, r3.Scale(0.5*radius, axes[0]))
		p.add("box", body, spoke, axes, [3]float64{0.9 * radius, 0.06 * radius, length + 0.02*radius}, rgb(0xf4f6f9))
	}
}

// layer lifts the bodies of a planar model out of its plane, so that they pass one another.
func (p painter) layer(body int) r3.Vec {
	if !p.Planar {
		return r3.Vec{}
	}
	return r3.Vec{Z: p.Thickness * 1.3 * float64(body%4-1)}
}

// inertiaBox returns the uniform box with a body's inertia; if planar, the square of such a disc.
func (p painter) inertiaBox(i int) (axes [3]r3.Vec, edges [3]float64) {
	b := &p.d.Bodies[i]
	mass, gyration := p.d.number(b.Mass), mat.NewSymDense(3, nil)
	for row := range 3 {
		for column := range row + 1 {
			gyration.SetSym(row, column, p.d.number(b.Inertia[row][column])/mass)
		}
	}
	switch trace := mat.Trace(gyration); {
	case !(trace > 0) || math.IsInf(trace, 0):
		return axesAbout(zAxis), edges
	case p.Planar:
		across := math.Sqrt(8 * trace)
		return [3]r3.Vec{xAxis, yAxis, zAxis}, [3]float64{across, across, 0}
	}
	axes, edges = inertiaBox(gyration)
	// Robot files often have made-up inertias, whose boxes would hide the whole arm.
	if body := &p.Bodies[i]; len(body.points) > 1 {
		shrink := min(1, 2.5*diameter(append(slices.Clip(body.points), body.center))/edges[0])
		edges = [3]float64{shrink * edges[0], shrink * edges[1], shrink * edges[2]}
	}
	return axes, edges
}

// paintBody draws a body from its mass and its points.
func (p painter) paintBody(i int) {
	b, u, c := &p.Bodies[i], p.Thickness, colorOf(i)
	lift := func(v r3.Vec) r3.Vec { return r3.Add(v, p.layer(i)) }
	if rod := p.d.Bodies[i].Rod; rod != nil {
		from, to := p.d.vector(rod[0]), p.d.vector(rod[1])
		radius := min(u, distance(from, to)/8)
		if b.barrel {
			radius *= 1.7
		}
		p.capsule(i, lift(from), lift(to), radius, c)
		for _, at := range b.points {
			if foot := nearestOn(from, to, at); distance(foot, at) > u {
				p.capsule(i, lift(foot), lift(at), 0.7*u, c)
			}
		}
		return
	}
	points, center := b.points, b.center
	axes, edges := p.inertiaBox(i)
	switch massless := p.d.number(p.d.Bodies[i].Mass) == 0; {
	case massless && len(points) > 0:
		center = points[0]
		p.sphere(i, lift(center), 1.5*u, c)
	case edges[0] == 0:
		p.sphere(i, lift(center), 3*u, c)
	case p.Planar && len(points) > 1:
		p.plate(i, append(slices.Clip(points), center))
		return
	case p.Planar:
		p.disc(i, lift(center), axes, max(edges[0]/2, 2*u), u, c)
	case edges[1] > 0.98*edges[0] && edges[2] < 0.7*edges[0]:
		p.disc(i, center, axes, max(edges[0]/math.Sqrt(3), 2*u), max(edges[2], u), c)
	default:
		glass := c
		if edges[1] > 6*u && len(points) > 1 {
			glass[3] = 0.55
		}
		p.add("box", i, center, axes, [3]float64{max(edges[0], 2*u), max(edges[1], 1.5*u), max(edges[2], 1.5*u)}, glass)
	}
	for _, at := range points {
		p.capsule(i, lift(center), lift(at), 0.7*u, c)
	}
}

// plate draws a planar body as the hull of its points.
func (p painter) plate(body int, points []r3.Vec) {
	corners, c, face := hull(points), colorOf(body), &mesh.Mesh{}
	for k, at := range corners {
		next := corners[(k+1)%len(corners)]
		p.capsule(body, r3.Add(at, p.layer(body)), r3.Add(next, p.layer(body)), p.Thickness, c)
		if face.Vertices = append(face.Vertices, single(r3.Sub(at, corners[0]))); k > 1 {
			face.Triangles = append(face.Triangles, [3]uint32{0, uint32(k - 1), uint32(k)})
		}
	}
	// Each face costs the browser a call of its own.
	const mostFaces = 300
	if len(corners) > 2 && len(p.Meshes) < mostFaces {
		c[3] = 0.55
		p.add("mesh", body, r3.Add(corners[0], p.layer(body)), [3]r3.Vec{xAxis, yAxis, zAxis}, [3]float64{1, 1, 1}, c).Mesh = len(p.Meshes)
		p.Meshes = append(p.Meshes, newSurface(face))
	}
}

// paintJoint draws a joint, unless the model gives the looks of the bodies that it joins.
func (p painter) paintJoint(j mechanism.Joint) {
	first, second := j.First.Body, j.Second.Body
	if !p.shows(first, second) {
		return
	}
	bare := func(body int) bool { return body != mechanism.Ground && !p.Bodies[body].shaped }
	if !bare(first) && !bare(second) {
		return
	}
	u, at, axes := p.Thickness, p.d.vector(j.Second.Origin), p.d.axes(j.Second)
	switch j.Type {
	case mechanism.Revolute:
		length := 4.5 * u
		if p.Planar {
			length = 8 * u
		}
		p.cylinder(second, at, axes[2], 1.45*u, length, steel)
		p.cylinder(second, at, axes[2], 0.6*u, length+0.4*u, rgb(0xe8ecf1))
	case mechanism.Prismatic:
		if !p.telescopes(j) {
			p.add("box", second, at, axes, [3]float64{3.2 * u, 3.2 * u, 6 * u}, steel)
		}
	case mechanism.Cylindrical:
		p.cylinder(second, at, axes[2], 1.7*u, 7*u, steel)
	case mechanism.Spherical:
		p.sphere(second, at, 1.6*u, steel)
	case mechanism.Universal:
		p.cylinder(first, p.d.vector(j.First.Origin), p.d.vector(j.First.X), u, 5*u, steel)
		p.cylinder(second, at, axes[1], u, 5*u, steel)
	}
	if j.Type == mechanism.Prismatic || j.Type == mechanism.Cylindrical {
		p.Spans = append(p.Spans, span{"link", [2]bodyMark{p.mark(first, p.d.vector(j.First.Origin)), p.mark(second, at)}})
	}
	for _, f := range []mechanism.Frame{j.First, j.Second} {
		if f.Body == mechanism.Ground {
			p.anchor(p.d.vector(f.Origin))
		}
	}
}

// telescopes reports whether a joint lets one rod slide along another, as in a hydraulic cylinder.
func (p painter) telescopes(j mechanism.Joint) bool {
	along := func(f mechanism.Frame) bool {
		if f.Body == mechanism.Ground || p.d.Bodies[f.Body].Rod == nil {
			return false
		}
		rod := p.d.Bodies[f.Body].Rod
		return math.Abs(r3.Cos(r3.Sub(p.d.vector(rod[1]), p.d.vector(rod[0])), p.d.vector(f.Z))) > 0.999
	}
	return j.Type == mechanism.Prismatic && p.shows(j.First.Body, j.Second.Body) && along(j.First) && along(j.Second)
}

// anchor marks a point of the ground.
func (p painter) anchor(at r3.Vec) {
	u, axes := p.Thickness, axesAbout(p.d.up())
	if p.Planar {
		at.Z -= 5 * u
	}
	p.add("box", mechanism.Ground, at, axes, [3]float64{3.8 * u, 3.8 * u, 3.8 * u}, concrete)
	p.add("box", mechanism.Ground, r3.Sub(at, r3.Scale(2.3*u, axes[2])), axes, [3]float64{6.5 * u, 6.5 * u, 0.8 * u}, concrete)
}
