package mjcf

import (
	"cmp"
	"math"
	"path"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/mesh"
	"mbs/internal/robot"
)

// An asset is a mesh. A vertex v of its file is at pose.Point(scale·v) in the geom's frame.
type asset struct {
	*element
	scale r3.Vec
	pose  robot.Pose
	// file is "" if the mesh was not found, and solid is nil until it is needed.
	file   string
	sought bool
	solid  *robot.Inertia
}

func (im *importer) readAssets(root *element) {
	for _, e := range entries(root, "asset") {
		switch e.Tag {
		case "material":
			im.materials[e.Text("name")] = im.complete(e, "material", im.classes["main"])
		case "mesh":
			e = im.complete(e, "mesh", im.classes["main"])
			name := path.Base(strings.ReplaceAll(e.Text("file"), `\`, "/"))
			im.meshes[cmp.Or(e.Text("name"), strings.TrimSuffix(name, path.Ext(name)))] = im.readMesh(e)
		}
	}
}

// readMesh undoes refpos and refquat, and then scales. The order matters only if the scale is uneven.
func (im *importer) readMesh(e *element) *asset {
	a := &asset{element: e, scale: im.Vector(e, "scale", r3.Vec{X: 1, Y: 1, Z: 1})}
	q := im.Numbers(e, "refquat", 1, 0, 0, 0)
	q[0] = -q[0]
	a.pose = im.quaternion(e, q)
	a.pose.Origin = stretched(a.pose.Direction(r3.Scale(-1, im.Vector(e, "refpos", r3.Vec{}))), a.scale)
	if a.pose.Axes != robot.Identity.Axes && (a.scale.X != a.scale.Y || a.scale.X != a.scale.Z) {
		im.Warn(e, "these meshes are scaled before their refquat, not after")
	}
	return a
}

func stretched(v, by r3.Vec) r3.Vec { return r3.Vec{X: v.X * by.X, Y: v.Y * by.Y, Z: v.Z * by.Z} }

func (im *importer) meshFile(a *asset) string {
	if a.sought {
		return a.file
	}
	if a.sought = true; !a.Has("file") {
		im.Warn(a.element, "meshes without a file are not drawn")
		return ""
	}
	name := strings.ReplaceAll(a.Text("file"), `\`, "/")
	if im.isTrue(im.compiler, "strippath") {
		name = path.Base(name)
	}
	folder := cmp.Or(im.compiler.Text("meshdir"), im.compiler.Text("assetdir"))
	namedIn := a.Position[:strings.LastIndexByte(a.Position, ':')]
	a.file = im.FindMesh(a.element, a.Text("file"),
		within(within(filepath.Dir(im.Model.Position), folder), name), within(within(filepath.Dir(namedIn), folder), name))
	return a.file
}

// meshSolid returns the inertia of a geom's mesh at unit density, or zero with a warning.
func (im *importer) meshSolid(g *geom) robot.Inertia {
	a, ok := robot.Find(&im.Report, g.element, "mesh", "mesh", im.meshes)
	if !ok {
		return robot.Inertia{}
	}
	if a.solid == nil {
		a.solid = new(robot.Inertia)
		method := im.Choice(a.element, "inertia", "legacy", "exact", "convex", "shell")
		if method == "convex" || method == "shell" {
			im.Warn(a.element, "these meshes count as solid, not as a shell or a convex hull")
		}
		if im.meshFile(a) != "" {
			*a.solid = enclosed(im.triangles(a), method == "exact" || im.isTrue(im.compiler, "exactmeshinertia"))
		}
	}
	if a.solid.Mass == 0 {
		im.Warn(g.body.element, "these bodies lack the inertia of a mesh that cannot be read, so their motion is wrong")
	}
	return *a.solid
}

// enclosed returns the inertia inside a surface at unit density, as a sum of tetrahedra. Unless exact, their
// volumes have no sign, which is MuJoCo's default and right only for a surface that its centre sees all of.
func enclosed(triangles [][3]r3.Vec, exact bool) robot.Inertia {
	var apex r3.Vec
	area := 0.0
	for _, t := range triangles {
		size := r3.Triangle(t).Area()
		if size > 0 {
			area, apex = area+size, r3.Add(apex, r3.Scale(size, r3.Triangle(t).Centroid()))
		}
	}
	if area == 0 {
		return robot.Inertia{}
	}
	// The first pass finds the centre of mass, and the second the tensor about it.
	n := robot.Inertia{Center: r3.Scale(1/area, apex)}
	for pass := range 2 {
		var moment r3.Vec
		n.Mass, n.Tensor = 0, robot.Tensor{}
		for _, t := range triangles {
			a, b, c := r3.Sub(t[0], n.Center), r3.Sub(t[1], n.Center), r3.Sub(t[2], n.Center)
			volume, sum := r3.Dot(a, r3.Cross(b, c))/6, r3.Add(a, r3.Add(b, c))
			if !exact {
				volume = math.Abs(volume)
			}
			n.Mass, moment = n.Mass+volume, r3.Add(moment, r3.Scale(volume/4, sum))
			for _, v := range [...]r3.Vec{a, b, c, sum} {
				n.Tensor = n.Tensor.WithPoint(volume/20, v)
			}
		}
		if !(math.Abs(n.Mass) > 0) {
			return robot.Inertia{}
		}
		if pass == 0 {
			n.Center = r3.Add(n.Center, r3.Scale(1/n.Mass, moment))
		}
	}
	return n.Scale(math.Copysign(1, n.Mass))
}

// triangles returns a mesh's surface in the geom's frame.
func (im *importer) triangles(a *asset) [][3]r3.Vec {
	surface, err := mesh.Read(a.file)
	if err != nil {
		im.WarnOf(a.element, "these meshes cannot be read", err.Error())
		return nil
	}
	triangles := make([][3]r3.Vec, len(surface.Triangles))
	for i, corners := range surface.Triangles {
		for k, corner := range corners {
			v := surface.Vertices[corner]
			triangles[i][k] = a.pose.Point(stretched(r3.Vec{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}, a.scale))
		}
	}
	return triangles
}
