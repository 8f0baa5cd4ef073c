package view

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"
)

var xAxis, yAxis, zAxis = r3.Vec{X: 1}, r3.Vec{Y: 1}, r3.Vec{Z: 1}

func distance(a, b r3.Vec) float64 { return r3.Norm(r3.Sub(a, b)) }

func diameter(points []r3.Vec) (widest float64) {
	for i, a := range points {
		for _, b := range points[:i] {
			widest = max(widest, distance(a, b))
		}
	}
	return widest
}

// perpendicular returns a unit vector across both u and v, even if they are parallel.
func perpendicular(u, v r3.Vec) r3.Vec {
	if n := r3.Cross(u, v); r3.Norm(n) > 1e-9*r3.Norm(u)*r3.Norm(v) {
		return r3.Unit(n)
	}
	if math.Abs(u.X) < math.Abs(u.Z) {
		return r3.Unit(r3.Cross(u, xAxis))
	}
	return r3.Unit(r3.Cross(u, zAxis))
}

// turnAbout returns first, followed by the turn about a unit axis that takes from towards to.
func turnAbout(axis, from, to r3.Vec, first r3.Rotation) r3.Rotation {
	from, to = r3.Cross(axis, from), r3.Cross(axis, to)
	turn := r3.NewRotation(math.Atan2(r3.Dot(axis, r3.Cross(from, to)), r3.Dot(from, to)), axis)
	q := quat.Mul(quat.Number(turn), quat.Number(first))
	return r3.Rotation(quat.Scale(1/quat.Abs(q), q))
}

// axesAbout returns right-handed unit axes, the last of which is along z.
func axesAbout(z r3.Vec) [3]r3.Vec {
	z = r3.Unit(z)
	x := perpendicular(z, z)
	return [3]r3.Vec{x, r3.Cross(z, x), z}
}

// nearestOn returns the point of the segment from a to b that is nearest to p.
func nearestOn(a, b, p r3.Vec) r3.Vec {
	span := r3.Sub(b, a)
	return r3.Add(a, r3.Scale(max(0, min(1, r3.Dot(r3.Sub(p, a), span)/r3.Norm2(span))), span))
}

// hull returns the corners of the convex hull in the xy plane, by Andrew's monotone chain.
func hull(points []r3.Vec) (corners []r3.Vec) {
	points = slices.SortedFunc(slices.Values(points), func(a, b r3.Vec) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	for range 2 {
		var chain []r3.Vec
		for _, p := range points {
			for n := len(chain); n > 1 && r3.Cross(r3.Sub(chain[n-1], chain[n-2]), r3.Sub(p, chain[n-2])).Z <= 0; n-- {
				chain = chain[:n-1]
			}
			chain = append(chain, p)
		}
		corners = append(corners, chain[:len(chain)-1]...)
		slices.Reverse(points)
	}
	return corners
}

// inertiaBox returns the right-handed axes and the edges of the uniform box that has
// an inertia per unit mass, in m². The edges fall: a² = 6 (I₂ + I₃ - I₁).
func inertiaBox(gyration *mat.SymDense) (axes [3]r3.Vec, edges [3]float64) {
	var eigen mat.EigenSym
	if !eigen.Factorize(gyration, true) {
		return axesAbout(zAxis), edges
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for k, moment := range eigen.Values(nil) {
		axes[k] = r3.Vec{X: vectors.At(0, k), Y: vectors.At(1, k), Z: vectors.At(2, k)}
		edges[k] = math.Sqrt(6 * max(0, mat.Trace(gyration)-2*moment))
	}
	axes[2] = r3.Cross(axes[0], axes[1])
	return axes, edges
}
