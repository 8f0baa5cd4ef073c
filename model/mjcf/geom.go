package mjcf

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
)

type geom struct {
	*element
	body *body
	kind string
	pose robot.Pose
	// half holds the half sizes along x, y and z, without a capsule's round ends.
	half  r3.Vec
	group float64
	// touches says that a contact uses the geom, and shape is its name in the model.
	touches bool
	shape   string
}

func (im *importer) readGeom(e *element, b *body, frame robot.Pose) *geom {
	g := &geom{element: e, body: b, group: im.Number(e, "group", 0), half: robot.Vec(im.Leading(e, "size", 0, 0, 0))}
	g.kind = im.Choice(e, "type", "sphere", "capsule", "cylinder", "box", "ellipsoid", "plane", "mesh", "hfield", "sdf")
	robot.Declare(&im.Report, e, im.geomNamed, g)
	pose, radius := im.pose(e), g.half.X
	switch {
	case g.kind == "sphere":
		g.half = r3.Vec{X: radius, Y: radius, Z: radius}
	case e.Has("fromto"):
		g.half.Y = radius
		pose, g.half.Z = im.segment(e)
	case g.kind == "capsule" || g.kind == "cylinder":
		g.half.Y, g.half.Z = radius, g.half.Y
	}
	g.pose = frame.Then(pose)
	switch {
	case slices.Contains([]string{"plane", "mesh", "hfield", "sdf"}, g.kind):
	case e.Has("mesh"):
		im.Warn(e, "geoms that are fitted to a mesh are taken as that mesh")
		g.kind = "mesh"
	case !(min(g.half.X, g.half.Y, g.half.Z) > 0):
		im.Fail(e, "the size of a %s must be positive", g.kind)
	}
	return g
}

// geomInertia returns a geom's inertia in world coordinates.
func (im *importer) geomInertia(g *geom) robot.Inertia {
	mass, density := im.Amount(g.element, "mass", 0), im.Amount(g.element, "density", 1000)
	if g.Has("mass") && mass == 0 || !g.Has("mass") && density == 0 {
		return robot.Inertia{}
	}
	if im.isTrue(g.element, "shellinertia") {
		im.Warn(g.element, "shellinertia is dropped, and these geoms are solid")
	}
	n := solid(g.kind, g.half)
	if g.kind == "mesh" || g.kind == "sdf" {
		if n = im.meshSolid(g); n.Mass == 0 {
			return robot.Inertia{Mass: mass, Center: g.pose.Origin}
		}
	}
	if g.Has("mass") && n.Mass > 0 {
		density = mass / n.Mass
	}
	return n.Scale(density).From(g.pose)
}

// solid returns the inertia of a primitive at unit density.
func solid(kind string, half r3.Vec) robot.Inertia {
	// spread is the mean of x², y² and z² over the volume.
	var volume float64
	var spread r3.Vec
	x, y, z := half.X, half.Y, half.Z
	switch kind {
	case "box":
		volume, spread = 8*x*y*z, r3.Vec{X: x * x / 3, Y: y * y / 3, Z: z * z / 3}
	case "sphere", "ellipsoid":
		volume, spread = 4*math.Pi/3*x*y*z, r3.Vec{X: x * x / 5, Y: y * y / 5, Z: z * z / 5}
	case "cylinder":
		volume, spread = 2*math.Pi*x*x*z, r3.Vec{X: x * x / 4, Y: x * x / 4, Z: z * z / 3}
	case "capsule":
		// Each end is half a ball, whose centroid lies 3r/8 beyond the cylinder.
		ends := solid("sphere", r3.Vec{X: x, Y: x, Z: x})
		ends.Tensor = ends.Tensor.WithPoint(ends.Mass*(z*z+0.75*x*z), robot.Z)
		return solid("cylinder", half).Add(ends)
	}
	return robot.Inertia{Mass: 1, Tensor: robot.Tensor{spread.Y + spread.Z, spread.X + spread.Z, spread.X + spread.Y}}.Scale(volume)
}

// addGeoms adds the shapes that MuJoCo shows at first, and those that contacts need. If a body
// has nothing else to draw, its hidden geoms are shown.
func (im *importer) addGeoms(root *element) {
	const firstHiddenGroup = 3
	pairs := im.findPairs(root)
	for _, b := range im.bodies {
		drawn := false
		for _, g := range b.geoms {
			if g.group < firstHiddenGroup {
				drawn = im.addShape(g, im.color(g)) || drawn
			}
		}
		for _, g := range b.geoms {
			switch {
			case g.group < firstHiddenGroup:
			case !drawn:
				im.addShape(g, im.color(g))
			case g.touches:
				im.addShape(g, []float64{0, 0, 0, 0})
			}
		}
	}
	im.addContacts(pairs)
}

func (im *importer) addShape(g *geom, color []float64) bool {
	s := robot.Shape{Type: g.kind, Pose: g.pose, Size: r3.Scale(2, g.half), Radius: g.half.X, Length: 2 * g.half.Z, Color: color}
	switch g.kind {
	case "ellipsoid", "hfield", "sdf":
		im.Warn(g.element, "geoms of type "+g.kind+" are not drawn")
		return false
	case "mesh":
		a, ok := robot.Find(&im.Report, g.element, "mesh", "mesh", im.meshes)
		if !ok || im.meshFile(a) == "" {
			return false
		}
		s.File, s.Size, s.Pose = a.file, a.scale, g.pose.Then(a.pose)
	}
	name := g.Text("name")
	if name == "" {
		name = g.body.label.Name + "_" + g.kind
	}
	g.shape = im.Shape(g.element, name, g.body.label.Name, s)
	return g.shape != ""
}

func (im *importer) color(g *geom) []float64 {
	for _, e := range []*element{g.element, im.materials[g.Text("material")]} {
		if e.Has("rgba") {
			return im.Leading(e, "rgba", 0.5, 0.5, 0.5, 1)
		}
	}
	return nil
}
