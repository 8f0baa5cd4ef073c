package robot

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model"
)

// Shape is a solid in world coordinates.
type Shape struct {
	// Type is that of a [model.Shape].
	Type string
	Pose Pose
	// Size holds a box's edges, the drawn sides of a plane, or a mesh's scale.
	Size           r3.Vec
	Radius, Length float64
	File           string
	// Color is red, green, blue and opacity from 0 to 1, or nil.
	Color []float64
}

// Shape adds a shape to a body and returns its name, or "" for one of no size.
func (b *Builder) Shape(e *Element, name, body string, s Shape) string {
	const least = 1e-9 // m
	shape := model.Shape{Type: s.Type, Body: body, At: Vector(s.Pose.Origin), Rotate: rotation(s.Pose)}
	thinnest := s.Radius
	switch s.Type {
	case "box":
		shape.Size, thinnest = Vector(s.Size), min(s.Size.X, s.Size.Y, s.Size.Z)
	case "sphere":
		shape.Radius, shape.Rotate = Number(s.Radius), ""
	case "cylinder", "capsule":
		shape.Radius, thinnest = Number(s.Radius), min(s.Radius, s.Length)
		shape.At, shape.Rotate = "", ""
		shape.From, shape.To = Vector(s.Pose.Point(r3.Vec{Z: s.Length / 2})), Vector(s.Pose.Point(r3.Vec{Z: -s.Length / 2}))
	case "plane":
		if thinnest = 1; min(s.Size.X, s.Size.Y) > least {
			shape.Size = list(0, s.Size.X, s.Size.Y)
		}
	case "mesh":
		shape.File, thinnest = s.File, min(math.Abs(s.Size.X), math.Abs(s.Size.Y), math.Abs(s.Size.Z))
		if !filepath.IsAbs(s.File) {
			shape.Folder, shape.File = filepath.Dir(s.File), filepath.Base(s.File)
		}
		if scale := Vector(s.Size); scale != "[1, 1, 1]" {
			shape.Scale = scale
		}
	}
	if !(thinnest > least) {
		b.Warn(e, "shapes of no size are dropped")
		return ""
	}
	for i, share := range s.Color {
		if i == 0 {
			shape.Color = "#"
		}
		if i < 3 || share < 1 {
			shape.Color += model.Expr(fmt.Sprintf("%02x", int(math.Round(255*max(0, min(share, 1))))))
		}
	}
	shape.Label = b.Label(e, name, "shape")
	b.Model.Shapes = append(b.Model.Shapes, shape)
	return shape.Name
}

// IsFile reports whether a path leads to an ordinary file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// FindMesh returns the first of some paths that is an STL or OBJ file, or has one of
// the same name beside it. Otherwise it warns of the mesh as written, and returns "".
func (b *Builder) FindMesh(e *Element, written string, paths ...string) string {
	topic := "these meshes are missing, and are not drawn"
	for _, path := range paths {
		extension := filepath.Ext(path)
		if IsFile(path) {
			if strings.EqualFold(extension, ".stl") || strings.EqualFold(extension, ".obj") {
				return path
			}
			topic = "these meshes are neither STL nor OBJ, and are not drawn"
		}
		for _, other := range []string{".stl", ".STL", ".obj"} {
			if twin := strings.TrimSuffix(path, extension) + other; IsFile(twin) {
				return twin
			}
		}
	}
	b.WarnOf(e, topic, fmt.Sprintf("%.200q", written))
	return ""
}
