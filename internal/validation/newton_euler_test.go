package validation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"
)

// This file solves a machine's dynamics at one instant, with no part of the
// library: centres of mass and rotation matrices, dense matrices, and the
// constraints' rates by differences. A planar machine is a spatial one with every
// body held in the plane.

var units = [3]r3.Vec{{X: 1}, {Y: 1}, {Z: 1}}

// motion is the state of one body. axes holds what were the world's axes as drawn.
type motion struct {
	center, velocity, spin r3.Vec
	axes                   [3]r3.Vec
}

type state struct {
	*machine
	time    float64
	motions []motion
}

func (m *machine) drawn() state {
	s := state{machine: m}
	for _, b := range m.bodies {
		s.motions = append(s.motions, motion{center: b.center, axes: units})
	}
	return s
}

func (s state) direction(body int, v r3.Vec) r3.Vec {
	if body == ground {
		return v
	}
	a := s.motions[body].axes
	return r3.Add(r3.Add(r3.Scale(v.X, a[0]), r3.Scale(v.Y, a[1])), r3.Scale(v.Z, a[2]))
}

func (s state) point(body int, p r3.Vec) r3.Vec {
	if body == ground {
		return p
	}
	return r3.Add(s.motions[body].center, s.direction(body, r3.Sub(p, s.bodies[body].center)))
}

// coast returns the state after tau seconds at the same velocities.
func (s state) coast(tau float64) state {
	s.motions = slices.Clone(s.motions)
	for i := range s.motions {
		m := &s.motions[i]
		m.center = r3.Add(m.center, r3.Scale(tau, m.velocity))
		for k, axis := range m.axes {
			if rate := r3.Norm(m.spin); rate > 0 {
				m.axes[k] = r3.Rotate(axis, tau*rate, m.spin)
			}
		}
	}
	return s
}

func six(u, v r3.Vec) []float64 { return []float64{u.X, u.Y, u.Z, v.X, v.Y, v.Z} }
func three(x []float64) r3.Vec  { return r3.Vec{X: x[0], Y: x[1], Z: x[2]} }

func (s state) velocities() *mat.VecDense {
	var v []float64
	for _, m := range s.motions {
		v = append(v, six(m.velocity, m.spin)...)
	}
	return mat.NewVecDense(len(v), v)
}

// load is a force at a point and a torque on a second body, and their opposite on a first.
type load struct {
	first, second     int
	at, force, torque r3.Vec
}

// row returns the sum of loads as a force and a torque about each centre.
func (s state) row(loads ...load) *mat.VecDense {
	row := make([]float64, 6*len(s.bodies))
	for _, l := range loads {
		for side, body := range []int{l.first, l.second} {
			if body != ground {
				for k, x := range six(l.force, r3.Add(l.torque, r3.Cross(r3.Sub(l.at, s.motions[body].center), l.force))) {
					row[6*body+k] += float64(2*side-1) * x
				}
			}
		}
	}
	return mat.NewVecDense(len(row), row)
}

// reactions returns perpendicular loads that a joint can carry: unit forces, and
// torques of the size span. The least sum of squares of their multipliers is
// then the least Σ (f² + t²/ℓ²).
func (s state) reactions(j joint, span float64) (loads []load) {
	at, x, y := s.point(j.second, j.at), s.direction(j.first, j.x), s.direction(j.first, j.y)
	forces, torques := units[:], units[:]
	switch j.kind {
	case "revolute":
		torques = []r3.Vec{x, y}
	case "prismatic":
		forces = []r3.Vec{x, y}
	case "cylindrical":
		forces, torques = []r3.Vec{x, y}, []r3.Vec{x, y}
	case "spherical":
		torques = nil
	case "universal":
		torques = []r3.Vec{r3.Cross(x, s.direction(j.second, j.y))}
	case "distance":
		forces, torques = []r3.Vec{r3.Unit(r3.Sub(at, s.point(j.first, j.from)))}, nil
	}
	for _, f := range forces {
		if !s.planar || math.Abs(f.Z) < 0.5 {
			loads = append(loads, load{j.first, j.second, at, f, r3.Vec{}})
		}
	}
	for _, t := range torques {
		if !s.planar || math.Abs(t.Z) > 0.5 {
			loads = append(loads, load{j.first, j.second, at, r3.Vec{}, r3.Scale(span, t)})
		}
	}
	return loads
}

// drive returns an effort on a joint's coordinate.
func (s state) drive(joint int, effort float64) load {
	j := s.joints[joint]
	l := load{first: j.first, second: j.second, at: s.point(j.second, j.at)}
	if along := r3.Scale(effort, s.direction(j.first, j.z)); j.kind == "prismatic" {
		l.force = along
	} else {
		l.torque = along
	}
	return l
}

func (m *machine) span() (span float64) {
	var points []r3.Vec
	for _, j := range m.joints {
		if points = append(points, j.at); j.kind == "distance" {
			points = append(points, j.from)
		}
	}
	for _, p := range points {
		for _, q := range points {
			span = max(span, r3.Norm(r3.Sub(p, q)))
		}
	}
	if span == 0 {
		return 1
	}
	return span
}

// jacobian has the rows of the constraints, then of the joints, then of the plane.
func (s state) jacobian() *mat.Dense {
	var rows []float64
	add := func(loads ...load) { rows = append(rows, s.row(loads...).RawVector().Data...) }
	for _, c := range s.constraints {
		switch c.kind {
		case "driver":
			add(s.drive(c.joint, 1))
		case "gear":
			add(s.drive(c.joint, 1), s.drive(c.other, -c.ratio))
		case "plane":
			add(load{ground, c.body, s.point(c.body, c.at), c.direction, r3.Vec{}})
		case "skate":
			add(load{ground, c.body, s.point(c.body, c.at), s.direction(c.body, c.direction), r3.Vec{}})
		}
	}
	span := s.span()
	for _, j := range s.joints {
		for _, l := range s.reactions(j, span) {
			add(l)
		}
	}
	for i, m := range s.motions {
		if s.planar {
			add(load{ground, i, m.center, units[2], r3.Vec{}})
			add(load{first: ground, second: i, torque: units[0]})
			add(load{first: ground, second: i, torque: units[1]})
		}
	}
	return mat.NewDense(len(rows)/(6*len(s.bodies)), 6*len(s.bodies), rows)
}

// inertia returns the product of a body's inertia tensor and w, for each kg.
func (s state) inertia(i int, w r3.Vec) (product r3.Vec) {
	b := s.bodies[i]
	for k, axis := range b.axes {
		square := 0.0
		if b.shape == solid {
			square = b.radii[k] * b.radii[k]
		} else if b.shape == rod && k > 0 {
			square = b.radii[0] * b.radii[0] / 12
		}
		axis = s.direction(i, axis)
		product = r3.Add(product, r3.Scale(square*r3.Dot(axis, w), axis))
	}
	return product
}

func (s state) massMatrix(mass func(body) float64) *mat.Dense {
	m := mat.NewDense(6*len(s.bodies), 6*len(s.bodies), nil)
	for i, b := range s.bodies {
		for k, axis := range units {
			m.Set(6*i+k, 6*i+k, mass(b))
			for n, x := range six(r3.Vec{}, s.inertia(i, axis))[3:] {
				m.Set(6*i+3+n, 6*i+3+k, mass(b)*x)
			}
		}
	}
	return m
}

// applied returns the springs' and motors' loads for a unit of each, and their amounts.
func (s state) applied() (rows []*mat.VecDense, amounts []float64) {
	for _, c := range s.springs {
		to := s.point(c.second, c.to)
		gap := r3.Sub(to, s.point(c.first, c.from))
		row := s.row(load{c.first, c.second, to, r3.Unit(gap), r3.Vec{}})
		rows, amounts = append(rows, row), append(amounts, -c.stiffness*(r3.Norm(gap)-c.length)-c.damping*mat.Dot(row, s.velocities()))
	}
	for _, m := range s.motors {
		rows, amounts = append(rows, s.row(s.drive(m.joint, 1))), append(amounts, m.effort*math.Cos(3*s.time))
	}
	return rows, amounts
}

// decomposition is a singular value decomposition with a rank.
type decomposition struct {
	mat.SVD
	values []float64
	rank   int
}

func decompose(a mat.Matrix, least float64) *decomposition {
	d := &decomposition{}
	if !d.Factorize(a, mat.SVDFull) {
		panic("the singular value decomposition failed")
	}
	for d.values = d.Values(nil); d.rank < len(d.values) && d.values[d.rank] > least; {
		d.rank++
	}
	return d
}

// solve returns the solution of least norm.
func (d *decomposition) solve(b mat.Vector) *mat.VecDense {
	var x mat.VecDense
	d.SolveVecTo(&x, b, d.rank)
	return &x
}

// null returns a basis of the null space, or nil.
func (d *decomposition) null() mat.Matrix {
	var v mat.Dense
	d.VTo(&v)
	if n, _ := v.Dims(); d.rank < n {
		return v.Slice(0, n, d.rank, n)
	}
	return nil
}

// clear reports whether the rank is beyond doubt.
func (d *decomposition) clear(least float64) bool {
	return d.rank > 0 && d.values[d.rank-1] > least && (d.rank == len(d.values) || d.values[d.rank] < 1e-13)
}

func times(a mat.Matrix, x mat.Vector) *mat.VecDense {
	var y mat.VecDense
	y.MulVec(a, x)
	return &y
}

func project(a, basis mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(basis.T(), a, basis)
	return &p
}

// solution holds each body's acceleration and angular acceleration, each joint's
// force and torque, and each constraint's effort.
type solution struct {
	bodies, joints     [][2]r3.Vec
	efforts            []float64
	freedom, redundant int
}

// solve finds a from M a = f + Jᵀλ and J a + J̇ v = b, and the λ of least norm.
func (s state) solve() solution {
	j, v := s.jacobian(), s.velocities()
	rows, _ := j.Dims()
	bias, tau := mat.NewVecDense(rows, nil), 1e-3/(1+v.Norm(2))
	for _, sample := range [][2]float64{{-2, 1}, {-1, -8}, {1, 8}, {2, -1}} {
		bias.AddScaledVec(bias, -sample[1]/(12*tau), times(s.coast(sample[0]*tau).jacobian(), v))
	}
	for i, c := range s.constraints {
		if c.kind == "driver" {
			bias.SetVec(i, bias.AtVec(i)+c.ratio)
		}
	}
	force := s.row()
	for i, m := range s.motions {
		force.AddScaledVec(force, s.bodies[i].mass, s.row(load{ground, i, m.center, s.gravity, r3.Cross(s.inertia(i, m.spin), m.spin)}))
	}
	applied, amounts := s.applied()
	for i, row := range applied {
		force.AddScaledVec(force, amounts[i], row)
	}
	mass, constraints := s.massMatrix(func(b body) float64 { return b.mass }), decompose(j, 1e-5)
	missing := func(a mat.Vector) *mat.VecDense {
		m := times(mass, a)
		m.SubVec(m, force)
		return m
	}
	a, free := constraints.solve(bias), constraints.null()
	reduced := decompose(project(mass, free), 1e-6)
	a.SubVec(a, times(free, reduced.solve(times(free.T(), missing(a)))))
	lambda := decompose(j.T(), 1e-5).solve(missing(a)).RawVector().Data

	result := solution{efforts: lambda[:len(s.constraints)], freedom: reduced.rank, redundant: rows - constraints.rank}
	for x := a.RawVector().Data; len(x) > 0; x = x[6:] {
		result.bodies = append(result.bodies, [2]r3.Vec{three(x), three(x[3:])})
	}
	lambda = lambda[len(s.constraints):]
	for _, joint := range s.joints {
		var sum [2]r3.Vec
		for _, l := range s.reactions(joint, s.span()) {
			sum, lambda = [2]r3.Vec{r3.Add(sum[0], r3.Scale(lambda[0], l.force)), r3.Add(sum[1], r3.Scale(lambda[0], l.torque))}, lambda[1:]
		}
		result.joints = append(result.joints, sum)
	}
	return result
}
