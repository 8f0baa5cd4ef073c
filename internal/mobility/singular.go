package mobility

import (
	"math"

	"mbs/coords"
	"mbs/internal/stencil"
	"mbs/sym"
)

// Singular reports whether the mechanism can move, and starts in a singular pose.
func (r *Report) Singular() bool { return len(r.singular) > 0 && r.Freedom > 0 }

// JudgeStart warns of the sets of joints that start in a singular pose, unless
// their speeds choose a branch. Speeds do so if they are not zero, and if some
// accelerations can follow them. The equations must have the holds.
func (r *Report) JudgeStart(e *coords.Equations, value func(sym.Expr) float64) {
	a := newAnalysis(e, value)
	rate, miss := 0.0, 0.0 // in 1/s and 1/s²
	for i, v := range a.e.Variables {
		rate = max(rate, math.Abs(a.value(a.e.Velocity[i]))/v.Size)
	}
	for _, c := range a.e.Constraints {
		miss = max(miss, math.Abs(a.value(c.Relative(stencil.Dot(c.Bias, c.Row, a.e.Acceleration)))))
	}
	const glimpse = 1e-6 // rad
	ahead := a.whole
	if rate > 0 && miss <= 1e-4*rate*rate {
		ahead = a.linkage(a.place(func(x sym.Expr) float64 { return a.value(x) + glimpse/rate*a.value(a.e.Rate(x)) }), a.value)
	}
	for _, joints := range r.singular {
		moved := 0.0
		for _, i := range joints {
			moved = max(moved, a.whole.moved(&a.whole.joints[i], &ahead.joints[i]))
		}
		if moved < 1e-4*glimpse {
			r.doubts = append(r.doubts, &Remark{a.m.Joints[joints[0]].Source,
				"the loop through " + listJoints(a.m, joints) + " starts in a singular pose, and the initial speeds do not say which way it leaves; " +
					"start a little off this pose, or give speeds that fix the branch"})
		}
	}
}
