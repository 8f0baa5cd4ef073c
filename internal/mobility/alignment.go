package mobility

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model/mechanism"
)

const (
	// strides is the length of the excursion that confirms a misalignment.
	strides = 3
	// Near a singular pose the strain grows as fast as the joints move. That of a
	// misalignment stays below this share of their motion.
	persistence = 0.07
	// harmless is the strain that does not show in a run; see docs/validation.md.
	harmless = 1e-11
	// askew is the largest angle in rad by which two axes can be meant to agree.
	askew = 0.03
	// mostCompared bounds the joints that each axis is compared with.
	mostCompared = 200
)

// finding is what an excursion shows of a block.
type finding struct {
	// misaligned has no joints if the block is true.
	misaligned weakness
	// singular holds the joints whose equations are dependent at the start only.
	singular []int
}

// explore moves a block as far as it would go if its joints had a little play.
// floor is the strain that the rounding of its coordinates explains.
func (l *linkage) explore(start *survey, floor float64) (f finding) {
	if !slices.Contains(start.soft, true) && start.dependent() == 0 || len(start.pivots) == l.columns && !slices.Contains(start.soft, true) {
		return f
	}
	before, heading := slices.Clone(l.joints), patternless(l.columns)
	s := start
	for n := range strides {
		if s = l.advance(s, heading); s == nil {
			break
		}
		suspected := false
		var worst weakness
		for _, w := range s.weaknesses {
			moved := 0.0
			for _, i := range w.joints {
				moved = max(moved, l.moved(&before[i], &l.joints[i]))
			}
			suspected = suspected || w.strain > floor && moved > stride/2
			if w.strain > max(floor, worst.strain) && w.strain < persistence*moved {
				worst = w
			}
		}
		if worst.strain > f.misaligned.strain {
			f.misaligned = worst
		}
		if n == 0 && s.dependent() < start.dependent() {
			f.singular = l.stressed(start.jacobian, start.selfStress(), involved)
		}
		if !suspected {
			break
		}
	}
	return f
}

// misalignment words a weakness of a block, whose joints are as assembled.
func misalignment(m *mechanism.Mechanism, joints []joint, w weakness) *Remark {
	culprit, angle := oddAxis(joints, w.joints)
	detail := ""
	if angle > w.strain/100 {
		detail = fmt.Sprintf(", and this joint's axis is %.2g rad off", angle)
	} else {
		culprit = w.joints[len(w.joints)-1]
	}
	return &Remark{m.Joints[culprit].Source, fmt.Sprintf(
		"the loop through %s is misaligned by about %.1g of its size%s, so it will bind or lock where a true one would move; "+
			"give the joints exact axes and points, or ease the loop with a spherical or cylindrical joint",
		listJoints(m, w.joints), w.strain, detail)}
}

// oddAxis returns the joint whose axis most often just misses being parallel or
// perpendicular to another's, and the largest such miss in rad.
func oddAxis(joints []joint, among []int) (culprit int, angle float64) {
	among = slices.DeleteFunc(slices.Clone(among), func(i int) bool { return joints[i].kind > mechanism.Cylindrical })
	most := 1
	for _, i := range among {
		count, worst := 0, 0.0
		for _, k := range among[:min(len(among), mostCompared)] {
			u, v := joints[i].ends[0].z, joints[k].ends[0].z
			if miss := min(norm(r3.Cross(u, v)), math.Abs(r3.Dot(u, v))); miss > harmless && miss < askew {
				count, worst = count+1, max(worst, miss)
			}
		}
		if count >= most {
			most, culprit, angle = count, i, worst
		}
	}
	return culprit, angle
}
