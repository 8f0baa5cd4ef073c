package coords

import (
	"math"

	"mbs/internal/stencil"
	"mbs/sym"
)

// dyad is a share weight·u vᵀ of the second moment ∫ r rᵀ dm about a body's
// centre. It adds ½ weight·u̇·v̇ to the kinetic energy.
type dyad struct {
	weight sym.Expr
	u, v   sym.Vec
}

// center returns a body's centre of mass, less the shift; it is zero without mass.
func (d *deriver) center(body int) sym.Vec {
	b := d.m.Bodies[body]
	switch {
	case b.Mass.IsZero():
		return sym.Vec{}
	case b.Rod != nil:
		return d.point(body, b.Rod[0]).Add(d.point(body, b.Rod[1])).Mul(sym.Const(0.5))
	}
	return d.point(body, b.Center)
}

// spread returns a body's second moment, which is ½ tr(I)·1 - I.
func (d *deriver) spread(body int) []dyad {
	b, axes := d.m.Bodies[body], sym.Identity()
	switch {
	case b.Rod != nil:
		along := d.point(body, b.Rod[1]).Sub(d.point(body, b.Rod[0]))
		return []dyad{{b.Mass.Scale(1.0 / 12), along, along}}
	case b.Inertia == sym.Mat{}:
		return nil
	case d.m.Planar:
		x := d.direction(body, axes[0])
		return []dyad{{b.Inertia[2][2], x, x}}
	}
	for k := range axes {
		axes[k] = d.direction(body, axes[k])
	}
	half := sym.Sum(b.Inertia[0][0], b.Inertia[1][1], b.Inertia[2][2]).Scale(0.5)
	var all []dyad
	for i, row := range b.Inertia {
		for j, entry := range row {
			if weight := half.Mul(sym.Identity()[i][j]).Sub(entry); !weight.IsZero() {
				all = append(all, dyad{weight, axes[i], axes[j]})
			}
		}
	}
	return all
}

// inertia assembles the mass matrix, and starts the forces with gravity.
func (d *deriver) inertia() {
	mass := stencil.New(len(d.Position), true)
	d.Force = make([]sym.Expr, len(d.Velocity))
	var masses []sym.Expr
	for i, b := range d.m.Bodies {
		if d.piece(i).ground {
			continue
		}
		center := d.center(i)
		for _, part := range append(d.spread(i), dyad{b.Mass, center, center}) {
			for k := range d.dimensions() {
				mass.AddOuter(part.weight, d.gradient(part.u[k]), d.gradient(part.v[k]))
			}
		}
		for k := range d.dimensions() {
			stencil.Scatter(d.Force, b.Mass.Mul(d.m.Gravity[k]), d.gradient(center[k]))
		}
		trace := sym.Sum(b.Inertia[0][0], b.Inertia[1][1], b.Inertia[2][2])
		masses = append(masses, sym.Max(b.Mass, trace.Scale(1/(d.lever*d.lever))))
	}
	for i, j := range d.m.Joints {
		for k, armature := range j.Armature {
			if !armature.IsZero() {
				at := d.promoted[jointCoordinate{i, k}]
				mass.Add(at, at, armature)
				masses = append(masses, armature.Scale(math.Pow(d.Variables[at].Lever, -2)))
			}
		}
	}
	for _, c := range d.m.Couplings {
		first, second := d.promoted[jointCoordinate{c.Joint[0], c.Index[0]}], d.promoted[jointCoordinate{c.Joint[1], c.Index[1]}]
		mass.AddMirrored(max(first, second), min(first, second), c.Inertia)
	}
	d.TotalMass = sym.Sum(masses...)
	for k, value := range mass.Values {
		if !value.IsZero() {
			d.Mass = append(d.Mass, Entry{mass.Pattern.Rows[k], mass.Pattern.Cols[k], value})
		}
	}
}

// moment returns Σ m c.
func (d *deriver) moment() sym.Vec {
	var terms [3][]sym.Expr
	for i, b := range d.m.Bodies {
		for k, term := range d.center(i).Add(d.shift).Mul(b.Mass) {
			terms[k] = append(terms[k], term)
		}
	}
	return sym.Vec{sym.Sum(terms[0]...), sym.Sum(terms[1]...), sym.Sum(terms[2]...)}
}
