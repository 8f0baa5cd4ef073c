package view

import (
	"encoding/binary"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/mesh"
	"mbs/model/mechanism"
)

// mostTriangles is shared equally among the shapes that are meshes.
const mostTriangles = 400_000

// surface is a mesh as the page takes it, in little-endian float32 and uint32.
type surface struct {
	Vertices  []byte `json:"vertices"`
	Triangles []byte `json:"triangles"`
}

func newSurface(m *mesh.Mesh) surface { return surface{pack(nil, m.Vertices), pack(nil, m.Triangles)} }

func pack[T float32 | float64 | [3]float32 | [3]uint32](dst []byte, values []T) []byte {
	dst, _ = binary.Append(dst, binary.LittleEndian, values) // these types have a fixed size
	return dst
}

// paintShapes draws the shapes that the model gives.
func (p painter) paintShapes() {
	meshes := p.readMeshes()
	for _, s := range p.d.Shapes {
		body := s.Frame.Body
		index, found := meshes[s.File]
		if !p.shows(body) || s.Type == mechanism.Mesh && !found {
			continue
		}
		c := colorOf(body)
		if s.Color != nil {
			c = color(appendSingle(nil, s.Color[:]...))
		}
		if body != mechanism.Ground {
			p.Bodies[body].shaped = true
		}
		at, axes, size := p.d.vector(s.Frame.Origin), p.d.axes(s.Frame), p.d.vector(s.Size)
		radius, length := p.d.number(s.Radius), p.d.number(s.Length)
		switch s.Type {
		case mechanism.Box:
			if p.Planar {
				// Unequal depths keep overlapping faces from flickering.
				size.Z = 3*p.Thickness + p.layer(max(body, 0)).Z
			}
			p.add("box", body, at, axes, [3]float64{size.X, size.Y, size.Z}, c)
		case mechanism.Sphere:
			p.sphere(body, at, radius, c)
		case mechanism.Cylinder:
			if length == 0 {
				length = 3*p.Thickness + p.layer(max(body, 0)).Z
			}
			p.disc(body, at, axes, radius, length, c)
		case mechanism.Capsule:
			half := r3.Scale(length/2, axes[2])
			p.capsule(body, r3.Sub(at, half), r3.Add(at, half), radius, c)
		case mechanism.Plane:
			p.plane(s, c)
		case mechanism.Mesh:
			p.add("mesh", body, at, axes, [3]float64{size.X, size.Y, size.Z}, c).Mesh = index
		}
	}
}

// plane draws a slab under the surface. The page stretches an endless one over the motion.
func (p painter) plane(s mechanism.Shape, c color) {
	if s.Color == nil && s.Frame.Body == mechanism.Ground {
		c = rgb(0xd3d9e1)
	}
	axes, size, kind := p.d.axes(s.Frame), p.d.vector(s.Size), "box"
	if size == (r3.Vec{}) {
		size, kind = r3.Vec{X: 1, Y: 1}, "plane"
	}
	under := r3.Sub(p.d.vector(s.Frame.Origin), r3.Scale(p.Thickness, axes[2]))
	p.add(kind, s.Frame.Body, under, axes, [3]float64{size.X, size.Y, 2 * p.Thickness}, c)
}

// readMeshes reads each file once, and returns the indices of those that can be drawn.
func (p painter) readMeshes() map[string]int {
	var shapes []mechanism.Shape
	for _, s := range p.d.Shapes {
		if s.Type == mechanism.Mesh && p.shows(s.Frame.Body) {
			shapes = append(shapes, s)
		}
	}
	index, tried := map[string]int{}, map[string]bool{}
	for _, s := range shapes {
		if tried[s.File] {
			continue
		}
		tried[s.File] = true
		m, err := mesh.Read(s.File)
		if err != nil {
			p.warn("%s is not drawn: %v", s.Source, err)
			continue
		}
		index[s.File], p.Meshes = len(p.Meshes), append(p.Meshes, newSurface(m.Thin(mostTriangles/len(shapes))))
	}
	return index
}
