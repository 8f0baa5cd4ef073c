package mobility

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model/mechanism"
)

// slender is the share of a body's inertia below which it has none about an axis.
const slender = 1e-12

// weight says how a body has inertia, whatever its amount: by a mass, and about
// some perpendicular axes, given as drawn.
type weight struct {
	mass  bool
	count int
	axes  [3]r3.Vec
}

func weigh(b *mechanism.Body, planar bool, value evaluation) weight {
	w := weight{mass: value(b.Mass) > 0}
	switch {
	case planar:
		if b.Rod != nil && w.mass || value(b.Inertia[2][2]) > 0 {
			w.count, w.axes[0] = 1, world.z
		}
	case b.Rod != nil && w.mass:
		along := r3.Sub(value.vector(b.Rod[1]), value.vector(b.Rod[0]))
		t := triad(along, aside(along))
		w.count, w.axes[0], w.axes[1] = 2, t.y, t.z
	default: // the rows of the tensor span the axes
		rows := []r3.Vec{value.vector(b.Inertia[0]), value.vector(b.Inertia[1]), value.vector(b.Inertia[2])}
		for least := slender * (rows[0].X + rows[1].Y + rows[2].Z); w.count < 3; w.count++ {
			longest := rows[0]
			for _, row := range rows {
				if r3.Norm2(row) > r3.Norm2(longest) {
					longest = row
				}
			}
			if !(norm(longest) > least) {
				break
			}
			w.axes[w.count] = unit(longest)
			for k, row := range rows {
				rows[k] = r3.Sub(row, r3.Scale(r3.Dot(row, w.axes[w.count]), w.axes[w.count]))
			}
		}
	}
	return w
}

// massless factors the matrix whose null space is the motions of l that the
// joints allow and that have no kinetic energy. With all, it heeds the
// constraints and rotors too, which are known at the assembled pose only. It
// leaves l with columns for the bodies that lack some inertia.
func (a *analysis) massless(l *linkage, value evaluation, all bool) *elimination {
	weights := make([]weight, len(l.links))
	l.release(func(i int) bool {
		weights[i] = weigh(&a.m.Bodies[i-1], l.planar, value)
		return !weights[i].mass || weights[i].count < l.width()/3*2-1
	})
	if l.columns == 0 {
		return &elimination{}
	}
	rows := l.jacobian().rows
	for i, w := range weights {
		link := &l.links[i]
		if link.column < 0 {
			continue
		}
		for _, u := range []r3.Vec{world.x, world.y, world.z} {
			if w.mass {
				rows = append(rows, l.load(nil, i, link.center, wrench{force: u}, 1))
			}
		}
		for _, u := range w.axes[:w.count] {
			rows = append(rows, l.load(nil, i, link.center, wrench{torque: r3.Scale(l.scale, link.turned.outward(u))}, 1))
		}
	}
	if all {
		rows = append(rows, a.constraintRows(l)...)
		for i := range a.m.Joints {
			for k, armature := range a.m.Joints[i].Armature {
				if value(armature) > 0 {
					rows = append(rows, a.row(l, a.e.Rigid.Along(mechanism.Measure{Kind: mechanism.Coordinate, Joint: i, Index: k}, 0)))
				}
			}
		}
	}
	return eliminate(rows, l.columns)
}

func (e *elimination) nullity() int { return e.columns - e.rank() }

// studyMassless takes the freedoms without inertia from the count, and holds
// those that the coordinates have.
func (a *analysis) studyMassless() error {
	e := a.massless(a.whole, a.value, true)
	count, unseen := e.nullity(), 0
	a.Freedom -= count
	for i, p := range a.poses {
		if p.piece == i {
			unseen += p.unseen
		}
	}
	if count <= unseen {
		return nil
	}
	motions, err := a.motionsOf(a.whole, e)
	if err == nil {
		err = a.checkLoads(motions)
	}
	if err != nil {
		return err
	}
	a.chooseHolds(motions)
	if len(a.Holds.freedoms) == 0 {
		return nil
	}
	if err := a.checkElsewhere(count); err != nil {
		return err
	}
	a.pin(fmt.Sprintf("a freedom that is held still for its lack of inertia, such as that of body %q, would have some", a.m.Bodies[a.Holds.freedoms[0].body].Name),
		func(l *linkage, value evaluation) bool {
			return l.close() != nil && a.massless(l, value, true).nullity() >= count
		})
	return nil
}

// checkElsewhere refuses freedoms that lack inertia in this pose only, as holding
// them would lock the mechanism.
func (a *analysis) checkElsewhere(count int) error {
	l := a.linkage(a.poses, a.value)
	if l.advance(l.survey(true), patternless(l.columns)) == nil {
		return nil
	}
	e := a.massless(l, a.value, false)
	if e.nullity() >= count {
		a.watchTorques(l)
		return nil
	}
	culprit := a.Holds.freedoms[0].body
	if motions, err := a.motionsOf(l, e); err == nil {
		if at := slices.IndexFunc(a.Holds.freedoms, func(h hold) bool { return len(motions.users[h.body+1]) == 0 }); at >= 0 {
			culprit = a.Holds.freedoms[at].body
		}
	}
	return &Remark{a.m.Bodies[culprit].Source,
		"in this pose, though not in others, it can move without moving any mass; give it some inertia, or start from another pose"}
}
