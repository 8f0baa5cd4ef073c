package urdf

import (
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
)

// readColors finds the named materials, which any link may define for all.
func (im *importer) readColors(root *robot.Element) {
	materials := root.All("material")
	for _, l := range root.All("link") {
		for _, visual := range l.All("visual") {
			materials = append(materials, visual.All("material")...)
		}
	}
	for _, m := range materials {
		if m.Has("name") && im.colors[m.Text("name")] == nil {
			im.colors[m.Text("name")] = im.color(m)
		}
	}
}

func (im *importer) color(material *robot.Element) []float64 {
	if color := material.Child("color"); color.Has("rgba") {
		return im.Leading(color, "rgba", 0, 0, 0, 1)
	}
	return im.colors[material.Text("name")]
}

// addShapes adds a link's visual shapes, or its collision shapes if none of those can be drawn.
func (im *importer) addShapes(l *link) {
	if l.Child("collision") != nil {
		im.Warn(l.Element, "collision shapes make no contact, as URDF has no floor")
	}
	for _, tag := range []string{"visual", "collision"} {
		drawn := false
		for _, e := range l.All(tag) {
			if shape, ok := im.geometry(e.Child("geometry")); ok {
				shape.Pose, shape.Color = l.pose.Then(im.origin(e)), im.color(l.Child("visual").Child("material"))
				if own := e.Child("material"); own != nil {
					shape.Color = im.color(own)
				}
				drawn = im.Shape(e, l.label.Name+"_"+shape.Type, l.label.Name, shape) != "" || drawn
			}
		}
		if drawn {
			return
		}
	}
}

func (im *importer) geometry(geometry *robot.Element) (shape robot.Shape, ok bool) {
	if geometry == nil || len(geometry.Children) == 0 {
		return shape, false
	}
	e := geometry.Children[0]
	switch shape.Type = e.Tag; e.Tag {
	case "box":
		shape.Size = im.Vector(e, "size", r3.Vec{})
	case "sphere", "cylinder", "capsule":
		shape.Radius, shape.Length = im.Number(e, "radius", 0), im.Number(e, "length", 0)
	case "mesh":
		if scale := im.List(e, "scale"); len(scale) == 1 {
			shape.Size = r3.Vec{X: scale[0], Y: scale[0], Z: scale[0]}
		} else {
			shape.Size = im.Vector(e, "scale", r3.Vec{X: 1, Y: 1, Z: 1})
		}
		shape.File = im.FindMesh(e, e.Text("filename"), im.meshPaths(e.Text("filename"))...)
		return shape, shape.File != ""
	default:
		im.DropUnknown(geometry)
		return shape, false
	}
	return shape, true
}

// meshPaths returns where a mesh may be. A package is sought in the file's folder and in those above it.
func (im *importer) meshPaths(written string) (paths []string) {
	const mostLevels = 6
	folder, name := filepath.Dir(im.Model.Position), strings.TrimPrefix(strings.ReplaceAll(written, `\`, "/"), "file://")
	_, address, packaged := strings.Cut(name, "://")
	switch {
	case filepath.IsAbs(name):
		return []string{name}
	case !packaged:
		return []string{filepath.Join(folder, name), filepath.Join(folder, "..", name)}
	}
	_, inPackage, _ := strings.Cut(address, "/")
	for range mostLevels {
		paths = append(paths, filepath.Join(folder, address), filepath.Join(folder, inPackage))
		folder = filepath.Join(folder, "..")
	}
	return paths
}
