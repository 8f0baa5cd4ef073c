package coords

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/model/mechanism"
	"mbs/sym"
)

// drawing makes choices from the geometry as drawn. A choice that relies on a
// coincidence is made only if the coincidence survives a change of every
// parameter, and it leaves a guard.
type drawing struct {
	nominal, varied func(sym.Expr) float64
	guards          []mechanism.Guard
	guarded         map[sym.Expr]bool
}

const (
	// flatness is the share of its size by which a piece may leave a line or a
	// plane and still count as lying in it.
	flatness = 1e-9
	rounding = 1e-12
)

func newDrawing(m *mechanism.Mechanism) drawing {
	nominal, varied := map[sym.Expr]float64{}, map[sym.Expr]float64{}
	for i, p := range m.Parameters {
		if p.Derived {
			continue
		}
		_, share := math.Modf(float64(i+1) * math.Phi)
		change := (0.01 + 0.02*share) * p.Value
		if change == 0 {
			change = 0.01 + 0.02*share
		}
		nominal[p.Symbol], varied[p.Symbol] = p.Value, p.Value+change
	}
	return drawing{
		nominal: sym.Evaluation(func(v sym.Expr) float64 { return nominal[v] }),
		varied:  sym.Evaluation(func(v sym.Expr) float64 { return varied[v] }),
		guarded: map[sym.Expr]bool{},
	}
}

func (d *drawing) numbers(v sym.Vec) r3.Vec {
	return r3.Vec{X: d.nominal(v[0]), Y: d.nominal(v[1]), Z: d.nominal(v[2])}
}

func (d *drawing) length(v sym.Vec) float64 { return r3.Norm(d.numbers(v)) }

func (d *drawing) guard(source mechanism.Source, holds sym.Expr) {
	if _, constant := holds.Constant(); !constant && !d.guarded[holds] {
		d.guarded[holds] = true
		d.guards = append(d.guards, mechanism.Guard{Source: source, Holds: holds,
			Reason: "its shape would no longer suit the coordinates chosen for it; set the parameter before compiling"})
	}
}

// vanishes reports whether |e| stays below limit.
func (d *drawing) vanishes(e sym.Expr, limit float64) bool {
	return math.Abs(d.nominal(e)) <= limit && math.Abs(d.varied(e)) <= limit
}

// settle returns a ratio of lengths as a number if it does not really depend on
// parameters, and as a multiple of ½ if it is one but for rounding.
func (d *drawing) settle(source mechanism.Source, ratio sym.Expr) sym.Expr {
	value := d.nominal(ratio)
	if !(math.Abs(value-d.varied(ratio)) <= rounding) {
		return ratio
	}
	if half := math.Round(2*value) / 2; math.Abs(value-half) <= rounding {
		value = half
	}
	if _, constant := ratio.Constant(); !constant {
		d.guard(source, sym.LessEqual(sym.Abs(ratio.Sub(sym.Const(value))), sym.Const(flatness)))
	}
	return sym.Const(value)
}

// across returns a unit vector perpendicular to v.
func (d *drawing) across(v sym.Vec) sym.Vec {
	least := 0
	for k := range v {
		if math.Abs(d.nominal(v[k])) < math.Abs(d.nominal(v[least])) {
			least = k
		}
	}
	return v.Cross(sym.Identity()[least]).Unit()
}

func squared(x float64) float64 { return x * x }
