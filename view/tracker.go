package view

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/internal/compile"
	"mbs/internal/core"
	"mbs/internal/engine"
	"mbs/model/mechanism"
	"mbs/program"
	"mbs/sym"
)

const (
	// poseLen counts a centre of mass and a quaternion (x, y, z, w) from the drawn pose.
	poseLen                   = 7
	placeEntry, reactionEntry = "view_places", "view_reactions"
)

// tracker reads poses and reactions from states. It uses only the point and the
// vectors that the coordinates have for a body: to ask a point mass or a slender
// rod for its axes would give it coordinates that the simulation lacks.
type tracker struct {
	*tracking
	scene   *scene
	machine *engine.Machine
	// turns holds each body's latest rotation.
	turns []r3.Rotation
}

// tracking is the program of a tracker, which a system keeps.
type tracking struct {
	extension *core.Extension
	bodies    []placement
	forces    []slots
}

// placement is a [coords.Placement] in memory.
type placement struct {
	origin marker
	edges  []marker
}

type marker struct{ drawn, now slots }

// slots holds a vector.
type slots [3]program.Slot

func newTracker(sim *core.Simulator, s *scene) (*tracker, error) {
	system := sim.System()
	shared, err := core.Once(system, "", func() (*tracking, error) { return newTracking(system, len(s.Bodies), len(s.Reactions)) })
	if err != nil {
		return nil, err
	}
	t := &tracker{tracking: shared, scene: s, machine: shared.extension.NewMachine(sim.State())}
	for range s.Bodies {
		t.turns = append(t.turns, r3.Rotation{Real: 1})
	}
	return t, nil
}

// newTracking compiles the places of the first bodies, and the forces in the first joints.
func newTracking(system *core.System, bodies, joints int) (*tracking, error) {
	t := &tracking{bodies: make([]placement, bodies), forces: make([]slots, joints)}
	var variables [][]sym.Expr
	var targets []*slots
	extension, err := system.Extend(func(w *compile.Writer) (err error) {
		b, e := w.Builder, w.Equations
		expose := func(target *slots, v sym.Vec) {
			exposed := b.Graph().Variables("view", len(v))
			b.Expose(exposed...)
			b.Assign(exposed, v[:])
			variables, targets = append(variables, exposed), append(targets, target)
		}
		b.Entry(placeEntry, func() {
			w.Load()
			for i := range t.bodies {
				ground, p, body := e.Rigid.Placement(mechanism.Ground).Origin, e.Rigid.Placement(i), &t.bodies[i]
				expose(&body.origin.drawn, p.Origin.Drawn)
				expose(&body.origin.now, p.Origin.Now.Add(ground.Drawn.Sub(ground.Now)))
				body.edges = make([]marker, p.Spanned)
				for k := range body.edges {
					expose(&body.edges[k].drawn, p.Edges[k].Drawn)
					expose(&body.edges[k].now, p.Edges[k].Now)
				}
			}
		})
		b.Entry(reactionEntry, func() {
			w.WhenCurrent(func() {
				if joints == 0 {
					return
				}
				for i := range joints {
					e.Mechanism.Joints[i].Force = sym.Vec(b.Graph().Variables("view_force", 3))
				}
				w.Load()
				err = w.Prepare(compile.Reactions)
				for i := range joints {
					expose(&t.forces[i], e.Mechanism.Joints[i].Force)
				}
			})
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, target := range targets {
		*target = slots(extension.Slots(variables[i]...))
	}
	t.extension = extension
	return t, nil
}

func (t *tracker) vector(s slots) r3.Vec {
	memory := t.machine.Memory()
	return r3.Vec{X: memory[s[0]], Y: memory[s[1]], Z: memory[s[2]]}
}

// read returns the bodies' poses, from the scene's origin, and the joints' forces
// in N. A force that cannot be computed is zero.
func (t *tracker) read(state []float64) (poses, forces []float32) {
	t.extension.SetState(t.machine, state)
	// This comes first, as it moves the mechanism to follow an input that was just set.
	t.machine.Run(t.extension.Entry(reactionEntry))
	forces = make([]float32, 3*len(t.forces))
	if t.machine.Memory()[t.extension.Layout().Status] == compile.Fine {
		for i, s := range t.forces {
			f := t.vector(s)
			appendSingle(forces[:3*i], f.X, f.Y, f.Z)
		}
	}
	t.machine.Run(t.extension.Entry(placeEntry))
	poses = make([]float32, 0, poseLen*len(t.bodies))
	for i, body := range t.bodies {
		q := t.turn(body.edges, t.turns[i])
		arm := q.Rotate(r3.Sub(t.scene.Bodies[i].center, t.vector(body.origin.drawn)))
		at := r3.Add(r3.Sub(t.vector(body.origin.now), t.scene.origin), arm)
		t.turns[i], poses = q, appendSingle(poses, at.X, at.Y, at.Z, q.Imag, q.Jmag, q.Kmag, q.Real)
	}
	return poses, forces
}

// turn returns the rotation that is nearest to last, and takes the edges from as drawn to as they are.
func (t *tracker) turn(edges []marker, last r3.Rotation) r3.Rotation {
	if len(edges) == 0 {
		return last
	}
	drawn, now := last.Rotate(t.vector(edges[0].drawn)), t.vector(edges[0].now)
	axis := zAxis
	if !t.scene.Planar {
		axis = perpendicular(drawn, now)
	}
	q := turnAbout(axis, drawn, now, last)
	if len(edges) > 1 {
		q = turnAbout(r3.Unit(now), q.Rotate(t.vector(edges[1].drawn)), t.vector(edges[1].now), q)
	}
	if !core.Finite(q.Real) {
		return last
	}
	return q
}

// appendSingle appends values as float32, kept far from overflow. NaN becomes zero.
func appendSingle(dst []float32, values ...float64) []float32 {
	const most = 1e30
	for _, v := range values {
		if math.IsNaN(v) {
			v = 0
		}
		dst = append(dst, float32(max(-most, min(v, most))))
	}
	return dst
}
