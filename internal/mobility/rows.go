package mobility

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"mbs/sym"
)

func (a *analysis) constraintRows(l *linkage) [][]entry {
	rows := make([][]entry, len(a.constraints))
	for i, terms := range a.constraints {
		rows[i] = a.row(l, terms)
	}
	return rows
}

// row returns wrenches in the columns of a balance as a row of l, on the scale of
// the largest of them. They move with their links. What is not finite is left out.
func (a *analysis) row(l *linkage, terms []sym.Term) []entry {
	row, _ := a.scaledRow(l, terms)
	return row
}

// scaledRow is like row, and also returns the size that the row was divided by.
func (a *analysis) scaledRow(l *linkage, terms []sym.Term) (row []entry, size float64) {
	var links []int
	var wrenches [][6]float64
	for _, t := range terms {
		link, k := t.Index/l.width()+1, t.Index%l.width()
		if len(links) == 0 || links[len(links)-1] != link {
			links, wrenches = append(links, link), append(wrenches, [6]float64{})
		}
		if l.planar && k == 2 {
			k = 5
		}
		if v := a.value(t.Value); math.Abs(v) <= math.MaxFloat64 {
			if wrenches[len(links)-1][k] = v; k >= 3 {
				v /= l.scale
			}
			size = max(size, math.Abs(v))
		}
	}
	for n, w := range wrenches {
		if size > 0 {
			link := &l.links[links[n]]
			carried := func(v []float64) r3.Vec {
				return link.turned.outward(a.poses[links[n]].inward(r3.Vec{X: v[0] / size, Y: v[1] / size, Z: v[2] / size}))
			}
			row = l.load(row, links[n], link.origin, wrench{carried(w[:3]), carried(w[3:])}, 1)
		}
	}
	return row, size
}
