package mjcf

import (
	"cmp"
	"math"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/robot"
)

// orientations are the alternatives to quat.
var orientations = []string{"axisangle", "euler", "xyaxes", "zaxis"}

// pose reads pos and the orientation.
func (im *importer) pose(e *element) robot.Pose {
	pose := im.orientation(e)
	pose.Origin = im.Vector(e, "pos", r3.Vec{})
	return pose
}

func (im *importer) orientation(e *element) robot.Pose {
	form := "quat"
	for _, key := range orientations {
		if e.Has(key) && form != "quat" {
			im.Fail(e, "give either %s or %s", form, key)
		} else if e.Has(key) {
			form = key
		}
	}
	switch form {
	case "axisangle":
		v := im.Numbers(e, form, 0, 0, 1, 0)
		return robot.Turn(im.Unit(e, form, robot.Vec(v)), v[3]*im.radians)
	case "euler":
		return im.euler(im.Numbers(e, form, 0, 0, 0))
	case "xyaxes":
		v := im.Numbers(e, form, 1, 0, 0, 0, 1, 0)
		x := im.Unit(e, form, robot.Vec(v))
		z := im.Unit(e, form, r3.Cross(x, robot.Vec(v[3:])))
		return robot.Pose{Axes: [3]r3.Vec{x, r3.Cross(z, x), z}}
	case "zaxis":
		return robot.Toward(im.Unit(e, form, im.Vector(e, form, robot.Z)))
	}
	return im.quaternion(e, im.Numbers(e, form, 1, 0, 0, 0))
}

// quaternion takes w, x, y and z, of any length.
func (im *importer) quaternion(e *element, q []float64) robot.Pose {
	axis := robot.Vec(q[1:])
	if sine := r3.Norm(axis); sine > 1e-100 {
		return robot.Turn(r3.Unit(axis), 2*math.Atan2(sine, q[0]))
	}
	if q[0] == 0 {
		im.Fail(e, "a quaternion must not be zero")
	}
	return robot.Identity
}

// euler turns about the moving axes for small letters in eulerseq, and the fixed ones for capitals.
func (im *importer) euler(angles []float64) robot.Pose {
	pose := robot.Identity
	for i, letter := range cmp.Or(im.compiler.Text("eulerseq"), "xyz") {
		k := strings.IndexRune("xyzXYZ", letter)
		if turn := robot.Turn(robot.Identity.Axes[k%3], angles[i]*im.radians); k < 3 {
			pose = pose.Then(turn)
		} else {
			pose = turn.Then(pose)
		}
	}
	return pose
}

// segment returns the frame in the middle of fromto, and half its length.
func (im *importer) segment(e *element) (robot.Pose, float64) {
	ends := im.Numbers(e, "fromto", 0, 0, 0, 0, 0, 1)
	from, to := robot.Vec(ends), robot.Vec(ends[3:])
	pose := robot.Toward(im.Unit(e, "fromto", r3.Sub(from, to)))
	pose.Origin = r3.Scale(0.5, r3.Add(from, to))
	return pose, r3.Norm(r3.Sub(from, to)) / 2
}
