package mobility

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model/mechanism"
	"mbs/sym"
)

// printingError is the largest miss, in rad or as a share of a loop's size, that
// numbers written with four digits explain.
const printingError = 5e-4

// Straightening makes exact the axes of misaligned loops that are nearly parallel,
// nearly in line, or nearly meet in a point. It is plain data, which suits every
// resolution of one model. Whether it frees the loops takes another analysis to tell.
type Straightening struct {
	joints  []drawnJoint
	remarks []*Remark
}

// drawnJoint is a joint whose two frames are the same plain numbers.
type drawnJoint struct {
	index  int
	kind   mechanism.JointType
	origin r3.Vec
	axes
}

func (j *drawnJoint) hasAxis() bool { return j.kind <= mechanism.Cylindrical }
func (j *drawnJoint) hasLine() bool { return j.hasAxis() && j.kind != mechanism.Prismatic }

// offset returns the shortest way from the joint's line to a point.
func (j *drawnJoint) offset(point r3.Vec) r3.Vec {
	way := r3.Sub(point, j.origin)
	return r3.Sub(way, r3.Scale(r3.Dot(way, j.z), j.z))
}

// Empty reports whether [Straightening.Apply] changes nothing.
func (s Straightening) Empty() bool { return len(s.joints) == 0 }

// Apply moves the joints, and adds a warning for each loop.
func (s Straightening) Apply(m *mechanism.Mechanism) {
	vector := func(v r3.Vec) sym.Vec { return sym.Vector(v.X, v.Y, v.Z) }
	for _, j := range s.joints {
		for _, f := range [...]*mechanism.Frame{&m.Joints[j.index].First, &m.Joints[j.index].Second} {
			f.Origin, f.X, f.Y, f.Z = vector(j.origin), vector(j.x), vector(j.y), vector(j.z)
		}
	}
	for _, remark := range s.remarks {
		m.Warnings = append(m.Warnings, remark.Error())
	}
}

// add straightens a block of joints.
func (s *Straightening) add(m *mechanism.Mechanism, block []int) {
	drawn, size := drawnJoints(m, block), 0.0
	for _, j := range drawn {
		size = max(size, norm(r3.Sub(j.origin, drawn[0].origin)))
	}
	joints := slices.Clone(drawn)
	alignAxes(joints, printingError*size)
	meetAxes(joints, printingError*size)

	var turn, shift, worst float64
	var moved []int
	culprit := 0
	for i, j := range joints {
		angle, way := norm(r3.Sub(j.z, drawn[i].z)), norm(r3.Sub(j.origin, drawn[i].origin))
		if angle == 0 && way == 0 {
			continue
		}
		s.joints, turn, shift = append(s.joints, j), max(turn, angle), max(shift, way)
		if miss := max(angle, way/max(size, way, 0x1p-1000)); miss > harmless {
			if moved = append(moved, j.index); miss > worst {
				culprit, worst = j.index, miss
			}
		}
	}
	if moved != nil {
		s.remarks = append(s.remarks, &Remark{m.Joints[culprit].Source, fmt.Sprintf(
			"its loop is misaligned and would lock, so it was straightened by moving %s up to %.2g rad and %.2g m; "+
				"give exact axes and points to avoid this", listJoints(m, moved), turn, shift)})
	}
}

func drawnJoints(m *mechanism.Mechanism, block []int) (joints []drawnJoint) {
	for _, i := range block {
		a, b := &m.Joints[i].First, &m.Joints[i].Second
		plain := a.Origin == b.Origin && a.X == b.X && a.Z == b.Z
		value := evaluation(func(x sym.Expr) float64 {
			c, constant := x.Constant()
			plain = plain && constant
			return c
		})
		j := drawnJoint{i, m.Joints[i].Type, value.vector(a.Origin), axes{value.vector(a.X), value.vector(a.Y), value.vector(a.Z)}}
		if plain && (j.hasAxis() || j.kind == mechanism.Spherical) {
			joints = append(joints, j)
		}
	}
	return joints
}

// alignAxes turns each axis to an earlier one that it nearly follows, and puts
// hinges and balls on a hinge's line that they miss by less than reach, in m.
func alignAxes(joints []drawnJoint, reach float64) {
	leaders := joints[:min(len(joints), mostCompared)]
	for i := range joints {
		j := &joints[i]
		k := slices.IndexFunc(leaders, func(l drawnJoint) bool { return l.hasAxis() && norm(r3.Cross(l.z, j.z)) < printingError })
		if j.hasAxis() && k >= 0 && k < i && r3.Cross(leaders[k].z, j.z) != (r3.Vec{}) {
			j.z = r3.Scale(math.Copysign(1, r3.Dot(leaders[k].z, j.z)), leaders[k].z)
			j.y = unit(r3.Cross(j.z, j.x))
			j.x = r3.Cross(j.y, j.z)
		}
	}
	for _, balls := range []bool{false, true} {
		for i := range joints {
			j := &joints[i]
			if j.kind == mechanism.Prismatic || j.hasAxis() == balls {
				continue
			}
			k := slices.IndexFunc(leaders, func(l drawnJoint) bool {
				return l.hasLine() && (balls || norm(r3.Cross(l.z, j.z)) < harmless) && norm(l.offset(j.origin)) < reach
			})
			if k >= 0 && k != i {
				j.origin = r3.Sub(j.origin, leaders[k].offset(j.origin))
			}
		}
	}
}

// meetAxes shifts three or more hinges, if all then pass through one point.
func meetAxes(joints []drawnJoint, reach float64) {
	if len(joints) < 3 || slices.ContainsFunc(joints, func(j drawnJoint) bool { return !j.hasLine() }) {
		return
	}
	// The centre is the point of the first line nearest to the line that crosses it most steeply.
	first, steepest := &joints[0], &joints[0]
	for i := range joints {
		if r3.Norm2(r3.Cross(first.z, joints[i].z)) > r3.Norm2(r3.Cross(first.z, steepest.z)) {
			steepest = &joints[i]
		}
	}
	normal := r3.Cross(first.z, steepest.z)
	if norm(normal) < askew {
		return
	}
	along := r3.Dot(r3.Cross(r3.Sub(steepest.origin, first.origin), steepest.z), normal) / r3.Norm2(normal)
	centre := r3.Add(first.origin, r3.Scale(along, first.z))
	if slices.ContainsFunc(joints, func(j drawnJoint) bool { return norm(j.offset(centre)) >= reach }) {
		return
	}
	for i := 1; i < len(joints); i++ {
		joints[i].origin = r3.Add(joints[i].origin, joints[i].offset(centre))
	}
}
