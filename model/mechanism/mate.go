package mechanism

import (
	"math"

	"mbs/model"
	"mbs/sym"
)

// A mate joins a frame on one body to a frame on another, wherever they are drawn.
type mate struct {
	source Source
	// kept holds each frame in the coordinates that its body keeps its geometry in.
	kept [2]Frame
	// placed holds the world frames of a mate that placed one of its parts.
	placed *[2]Frame
}

// placeParts reads the joints, and moves parts so that the mates of a spanning
// forest are closed. Its roots are whatever is tied to the drawing: ground, bodies
// that are no parts, and parts with a joint at a drawn point.
func (r *resolver) placeParts() {
	var mated []*joint
	for _, s := range r.scopes {
		for i := range s.Joints {
			j, info := &s.Joints[i], &r.joints[s.firstJoint+i]
			r.enter(s, "joint", j.Label)
			if *info = r.readJoint(j); j.Mate != [2]model.Expr{} {
				info.mate = &mate{source: r.at, kept: r.mateFrames(j, info)}
				mated = append(mated, info)
			}
		}
	}
	if mated == nil {
		return
	}
	// Bodies are numbered from one here, after ground.
	mates, settled := make([][]*joint, 1+len(r.Bodies)), make([]bool, 1+len(r.Bodies))
	var queue []int
	settle := func(s side) {
		if !settled[1+s.body] {
			settled[1+s.body], queue = true, append(queue, s.body)
		}
	}
	for i := range r.joints {
		j := &r.joints[i]
		for _, s := range j.sides {
			if j.mate != nil {
				mates[1+s.body] = append(mates[1+s.body], j)
			}
			if s.part == nil || j.mate == nil && j.jointType < Distance {
				settle(s)
			}
		}
	}
	spread := func() {
		for ; len(queue) > 0; queue = queue[1:] {
			for _, j := range mates[1+queue[0]] {
				for child, s := range j.sides {
					if !settled[1+s.body] {
						r.context = context{at: j.mate.source}
						r.place(j, child)
						settle(s)
					}
				}
			}
		}
	}
	spread()
	for _, needsPose := range []bool{true, false} {
		for _, j := range mated {
			for _, s := range j.sides {
				if s.part != nil && (!needsPose || s.part.Pose != model.Pose{}) {
					settle(s)
					spread()
				}
			}
		}
	}
}

func (r *resolver) mateFrames(j *model.Joint, info *joint) (frames [2]Frame) {
	var axes [2]sym.Vec
	for i, s := range info.sides {
		if axes[i] = worldAxes[2]; j.Axis != "" {
			axes[i] = r.unit("axis", r.written(s, "axis", j.Axis))
		} else if j.Axes != [2]model.Expr{} {
			axes[i] = r.unit("axes", r.written(s, "axes", j.Axes[i]))
		}
	}
	for i, s := range info.sides {
		var reference sym.Vec
		switch {
		case j.References != [2]model.Expr{}:
			reference = r.unit("references", r.written(s, "references", j.References[i]))
			reference = r.across(reference, axes[i], "a reference must not lie along its axis")
		case r.Planar && info.jointType == Prismatic:
			reference = worldAxes[2]
		case info.jointType == Universal && math.Abs(r.nominal(axes[0].Dot(axes[1]))) < 0.5:
			reference = r.across(axes[1-i], axes[i], "the axes cannot turn so far once the model is compiled; set them before")
		default:
			reference = r.perpendicular(axes[i])
		}
		axis, reference := r.keptDirection(s, axes[i]), r.keptDirection(s, reference)
		f := Frame{Origin: r.keptPoint(s, "mate", j.Mate[i]), X: reference, Z: axis}
		if info.jointType == Universal && i == 0 {
			f.X, f.Y = axis, reference
		} else if info.jointType == Universal {
			f.Y = axis
		}
		frames[i] = newFrame(f.Origin, info.completed(f.axes()))
	}
	return frames
}

// derivedAxis is the one of a frame's axes that follows from the other two.
func (j *joint) derivedAxis() int {
	if j.jointType == Universal {
		return 2
	}
	return 1
}

func (j *joint) completed(axes sym.Mat) sym.Mat {
	k := j.derivedAxis()
	axes[k] = axes[(k+1)%3].Cross(axes[(k+2)%3]).Map(tidy)
	return axes
}

// frame returns one side of a mate in world coordinates.
func (j *joint) frame(i int) Frame {
	if j.mate.placed != nil {
		return j.mate.placed[i]
	}
	p, kept := j.sides[i].placed(), &j.mate.kept[i]
	axes := sym.Mat{p.direction(kept.X), p.direction(kept.Y), p.direction(kept.Z)}
	return newFrame(p.point(kept.Origin), j.completed(tidyMatrix(axes)))
}

// place moves the part on one side of a mate onto the other side. The joint's
// coordinates are those nearest to the part's rough pose, or zero if it has none.
func (r *resolver) place(j *joint, child int) {
	frames := [2]Frame{j.frame(0), j.frame(1)}
	p, parent := j.sides[child].part, frames[1-child]
	origin, axes, rough := parent.Origin, parent.axes(), frames[child].axes()
	if p.Pose != (model.Pose{}) {
		switch j.jointType {
		case Revolute, Cylindrical:
			axes = r.turnedTowards(axes, 2, 0, rough[0])
		case Universal:
			axes = r.turnedTowards(axes, 1-child, child, rough[child])
			axes = r.turnedTowards(axes, child, 1-child, rough[1-child])
		case Spherical:
			axes = rough
		}
		if j.jointType == Prismatic || j.jointType == Cylindrical {
			origin = origin.Add(parent.Z.Mul(frames[child].Origin.Sub(origin).Dot(parent.Z)))
		}
	}
	frames[child] = newFrame(origin, axes)
	j.mate.placed = &frames

	kept := j.mate.kept[child].axes()
	k, main := j.derivedAxis(), 2
	if j.jointType == Universal {
		main = child
	}
	kept[k] = kept[k].Map(p.drawn.handed)
	p.moved, p.placed = true, placement{
		turn:   new(tidyMatrix(axes.Transpose().Mul(kept))),
		anchor: j.mate.kept[child].Origin, origin: origin,
		mirrored: p.drawn.mirrored,
		axis:     &[2]sym.Vec{kept[main], axes[main]},
	}
}

// turnedTowards turns axes about number k of them, to bring number i nearest to a target.
func (r *resolver) turnedTowards(axes sym.Mat, k, i int, target sym.Vec) sym.Mat {
	const least = 1e-12
	cos, sin := target.Dot(axes[i]), target.Dot(axes[k].Cross(axes[i]))
	square := cos.Square().Add(sin.Square())
	if r.nominal(square) <= least {
		return axes
	}
	r.require(sym.Less(sym.Const(least), square), "the rough pose must not be a quarter turn off the joint's axis")
	norm := sym.Sqrt(square)
	return tidyMatrix(turned(axes, k, tidy(cos.Div(norm)), tidy(sin.Div(norm))))
}
