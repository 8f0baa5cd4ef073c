package validation

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r3"
)

func presence(b body) float64 { return min(b.mass, 1) }

// motions returns a basis of the ways to move, or nil if the machine has no one
// answer that is easy to find. That is so if it cannot move, is near a singular
// pose, has a constraint that the others imply, or loads a freedom without inertia.
func (m *machine) motions() (motions [][]motion) {
	s := m.drawn()
	j := s.jacobian()
	rows, columns := j.Dims()
	all, joints := decompose(j, 1e-9), decompose(j.Slice(len(m.constraints), rows, 0, columns), 1e-9)
	free := all.null()
	if free == nil || !all.clear(0.1) || !joints.clear(0.1) || all.rank != joints.rank+len(m.constraints) {
		return nil
	}
	idle, ok := s.idle(free)
	if !ok {
		return nil
	}
	// All that must hold a little way off too, where a singular pose would be left.
	_, count := free.Dims()
	mix := mat.NewVecDense(columns-joints.rank, nil)
	for k := range mix.Len() {
		mix.SetVec(k, math.Sin(float64(1+k*k)))
	}
	const way = 1e-5
	moving := s.moving(times(joints.null(), mix))
	near := moving.coast(way)
	gaps := times(near.jacobian(), moving.velocities()).SliceVec(len(m.constraints), rows)
	left := times(j.Slice(len(m.constraints), rows, 0, columns), joints.solve(gaps))
	if left.SubVec(left, gaps); left.Norm(2) > 30*way*way {
		return nil
	}
	there := decompose(near.jacobian(), 1e3*way*way)
	if there.rank != all.rank {
		return nil
	}
	if idleThere, _ := near.idle(there.null()); idleThere != idle {
		return nil
	}
	for k := range count {
		motions = append(motions, s.moving(mat.NewVecDense(columns, mat.Col(nil, k, free))).motions)
	}
	return motions
}

func (s state) moving(v *mat.VecDense) state {
	s = s.coast(0)
	for i := range s.motions {
		x := v.RawVector().Data[6*i:]
		s.motions[i].velocity, s.motions[i].spin = three(x), three(x[3:])
	}
	return s
}

// idle counts the freedoms without inertia, or is -1 if one is loaded. It
// reports whether the other freedoms have plenty.
func (s state) idle(free mat.Matrix) (count int, ok bool) {
	reduced := decompose(project(s.massMatrix(presence), free), 1e-14)
	count, ok = len(reduced.values)-reduced.rank, reduced.clear(0.01)
	applied, _ := s.applied()
	for _, row := range applied {
		if count > 0 && times(reduced.null().T(), times(free.T(), row)).Norm(2) > 1e-8 {
			return -1, false
		}
	}
	return count, ok
}

// regular reports whether a state is still well away from a singular pose, where
// errors grow without bound and no two methods agree.
func (s state) regular(start solution) bool {
	j := s.jacobian()
	rows, _ := j.Dims()
	all := decompose(j, 0.03)
	if rows-all.rank != start.redundant || all.null() == nil {
		return false
	}
	for _, c := range s.springs {
		if r3.Norm(r3.Sub(s.point(c.second, c.to), s.point(c.first, c.from))) < 0.2 {
			return false
		}
	}
	return decompose(project(s.massMatrix(presence), all.null()), 0.008).rank == start.freedom
}

// totals returns the energy, the momentum, and the angular momentum about the origin.
func (s state) totals() (energy float64, linear, angular r3.Vec) {
	for i, m := range s.motions {
		mass, own := s.bodies[i].mass, s.inertia(i, m.spin)
		energy += mass * (r3.Norm2(m.velocity)/2 + r3.Dot(own, m.spin)/2 - r3.Dot(s.gravity, m.center))
		linear = r3.Add(linear, r3.Scale(mass, m.velocity))
		angular = r3.Add(angular, r3.Scale(mass, r3.Add(own, r3.Cross(m.center, m.velocity))))
	}
	for _, c := range s.springs {
		energy += c.stiffness / 2 * math.Pow(r3.Norm(r3.Sub(s.point(c.second, c.to), s.point(c.first, c.from)))-c.length, 2)
	}
	return energy, linear, angular
}
