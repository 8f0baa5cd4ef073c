package robot

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"
)

// The world's axes.
var X, Y, Z = r3.Vec{X: 1}, r3.Vec{Y: 1}, r3.Vec{Z: 1}

// Vec returns the first three numbers as a vector.
func Vec(v []float64) r3.Vec { return r3.Vec{X: v[0], Y: v[1], Z: v[2]} }

// Pose is a frame: its origin and its x, y and z axes, seen from an outer frame.
type Pose struct {
	Origin r3.Vec
	Axes   [3]r3.Vec
}

// At returns a frame that is not turned.
func At(origin r3.Vec) Pose { return Pose{origin, [3]r3.Vec{X, Y, Z}} }

// Identity is the outer frame itself.
var Identity = At(r3.Vec{})

// Turn returns a frame turned about a unit axis, by an angle in radians.
func Turn(axis r3.Vec, angle float64) Pose {
	turn := r3.NewRotation(angle, axis)
	return Pose{Axes: [3]r3.Vec{turn.Rotate(X), turn.Rotate(Y), turn.Rotate(Z)}}
}

// Toward returns the least turn that takes z to a unit vector.
func Toward(z r3.Vec) Pose {
	axis := r3.Cross(Z, z)
	sine := r3.Norm(axis)
	if sine < 1e-10 {
		axis = X
	}
	return Turn(r3.Unit(axis), math.Atan2(sine, z.Z))
}

// Direction returns the vector with the components v along the frame's axes.
func (p Pose) Direction(v r3.Vec) r3.Vec {
	return r3.Add(r3.Add(r3.Scale(v.X, p.Axes[0]), r3.Scale(v.Y, p.Axes[1])), r3.Scale(v.Z, p.Axes[2]))
}

// Point returns the point with the coordinates v in the frame.
func (p Pose) Point(v r3.Vec) r3.Vec { return r3.Add(p.Origin, p.Direction(v)) }

// Then returns the pose of a frame that is given inside p.
func (p Pose) Then(inner Pose) Pose {
	pose := Pose{Origin: p.Point(inner.Origin)}
	for i, axis := range inner.Axes {
		pose.Axes[i] = snap(p.Direction(axis))
	}
	return pose
}

// noise is the angle, in radians, below which directions count as the same. It
// covers a right angle that is written with ten digits.
const noise = 1e-9

// snap returns a unit vector without the components that are only noise.
func snap(v r3.Vec) r3.Vec {
	for _, c := range []*float64{&v.X, &v.Y, &v.Z} {
		if math.Abs(*c) < noise {
			*c = 0
		}
	}
	return r3.Unit(v)
}

// angles returns roll, pitch and yaw, where the axes are the columns of Rz(yaw) Ry(pitch) Rx(roll).
func (p Pose) angles() r3.Vec {
	x, y, z := p.Axes[0], p.Axes[1], p.Axes[2]
	level := math.Hypot(x.X, x.Y)
	if level < 1e-7 {
		return r3.Vec{Y: math.Atan2(-x.Z, level), Z: math.Atan2(-y.X, y.Y)}
	}
	return r3.Vec{X: math.Atan2(y.Z, z.Z), Y: math.Atan2(-x.Z, level), Z: math.Atan2(x.Y, x.X)}
}
