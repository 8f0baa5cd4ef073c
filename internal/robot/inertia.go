package robot

import (
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"
)

// Tensor is [Ixx, Iyy, Izz, Ixy, Ixz, Iyz] in kg m², with Ixy = -∫xy dm.
type Tensor [6]float64

// Plus returns t + k (u vᵀ + v uᵀ)/2.
func (t Tensor) Plus(k float64, u, v r3.Vec) Tensor {
	for i, product := range (Tensor{u.X * v.X, u.Y * v.Y, u.Z * v.Z,
		(u.X*v.Y + u.Y*v.X) / 2, (u.X*v.Z + u.Z*v.X) / 2, (u.Y*v.Z + u.Z*v.Y) / 2}) {
		t[i] += k * product
	}
	return t
}

// WithPoint adds the inertia of a point mass at r: m (r² 1 - r rᵀ).
func (t Tensor) WithPoint(mass float64, r r3.Vec) Tensor {
	for i := range 3 {
		t[i] += mass * r3.Norm2(r)
	}
	return t.Plus(-mass, r, r)
}

// Principal returns the principal moments, least first, and their axes.
func (t Tensor) Principal() (moments [3]float64, axes [3]r3.Vec) {
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(3, []float64{t[0], t[3], t[4], t[3], t[1], t[5], t[4], t[5], t[2]}), true) {
		return moments, Identity.Axes
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	eigen.Values(moments[:])
	for i := range axes {
		axes[i] = Vec(mat.Col(nil, i, &vectors))
	}
	return moments, axes
}

// Along returns the tensor that has the given principal moments and axes.
func Along(moments [3]float64, axes [3]r3.Vec) (t Tensor) {
	for i, axis := range axes {
		t = t.Plus(moments[i], axis, axis)
	}
	return t
}

// Inertia is a mass in kg, its centre in m, and its tensor about that centre.
type Inertia struct {
	Mass   float64
	Center r3.Vec
	Tensor Tensor
}

// From returns an inertia that is given in the frame p, as the outer frame sees it.
func (n Inertia) From(p Pose) Inertia {
	t, x, y, z := n.Tensor, p.Axes[0], p.Axes[1], p.Axes[2]
	turned := Along([3]float64(t[:3]), p.Axes).Plus(2*t[3], x, y).Plus(2*t[4], x, z).Plus(2*t[5], y, z)
	return Inertia{n.Mass, p.Point(n.Center), turned}
}

// Scale returns the inertia at k times the density.
func (n Inertia) Scale(k float64) Inertia {
	for i := range n.Tensor {
		n.Tensor[i] *= k
	}
	n.Mass *= k
	return n
}

// Add returns the inertia of two solids together.
func (n Inertia) Add(other Inertia) Inertia {
	if other.Mass == 0 {
		return n
	}
	mass, way := n.Mass+other.Mass, r3.Sub(other.Center, n.Center)
	for i, entry := range other.Tensor {
		n.Tensor[i] += entry
	}
	return Inertia{mass, r3.Add(n.Center, r3.Scale(other.Mass/mass, way)), n.Tensor.WithPoint(n.Mass*other.Mass/mass, way)}
}
