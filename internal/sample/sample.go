// Package sample builds the mechanisms of any size that tests and benchmarks use.
package sample

import (
	"math"
	"strconv"

	"mbs/model"
)

// Gravity is in m/s².
const Gravity = 9.81

func numbered(name string, i int) string { return name + strconv.Itoa(i) }

// FourBar returns a row of parallelograms of rods of 1 m and 1 kg. The cranks
// stand upright, with their tips moving along x at the parameter "speed". The
// outputs are x and y of the first tip, and the energy.
func FourBar(loops int) *model.Model {
	m := model.New("four-bar")
	m.Gravity = model.Vec(0, -Gravity)
	m.Parameter("speed", "1")
	m.Point("tip", model.Vec(0, 1))
	for i := range loops + 1 {
		crank, foot, tip := numbered("crank", i), model.Vec(float64(i), 0), model.Vec(float64(i), 1)
		m.Body(crank, model.Rod("1", foot, tip))
		m.Joint(numbered("foot", i), model.Pin(model.Ground, crank, foot))
		if i > 0 {
			coupler, last := numbered("coupler", i), model.Vec(float64(i-1), 1)
			m.Body(coupler, model.Rod("1", last, tip))
			m.Joint(numbered("left", i), model.Pin(numbered("crank", i-1), coupler, last))
			m.Joint(numbered("right", i), model.Pin(crank, coupler, tip))
		}
	}
	m.Initial("der(crank0.tip.x) = speed")
	m.Output("x", "crank0.tip.x")
	m.Output("y", "crank0.tip.y")
	m.Output("energy", "energy")
	return m
}

// Crank is the true motion of [FourBar]. The couplers only translate, so the
// angle θ from the vertical obeys ((n+1)/3 + n) θ̈ = g ((n+1)/2 + n) sin θ.
type Crank struct {
	Loops       int
	Angle, Rate float64
}

// Advance integrates over interval seconds, with an error near 1e-11 rad a second.
func (c *Crank) Advance(interval float64) {
	n := float64(c.Loops)
	gain := Gravity * ((n+1)/2 + n) / ((n+1)/3 + n)
	steps := math.Ceil(interval / 2e-4)
	h := interval / steps
	for ; steps > 0; steps-- {
		first := gain * math.Sin(c.Angle)
		middle := gain * math.Sin(c.Angle+h/2*c.Rate+h*h/8*first)
		last := gain * math.Sin(c.Angle+h*c.Rate+h*h/2*middle)
		c.Angle += h*c.Rate + h*h/6*(first+2*middle)
		c.Rate += h / 6 * (first + 4*middle + last)
	}
}

// Miss returns the distance in m of a point from the first crank's tip.
func (c *Crank) Miss(x, y float64) float64 {
	return math.Hypot(x-math.Sin(c.Angle), y-math.Cos(c.Angle))
}

// Chain returns rods of 1 m and 1 kg along x, with 1e-3 kg m² about their own
// axes, hinged about z and y in turn under a tilted gravity. The outputs are x
// and y of the first rod's end, and the energy.
func Chain(rods int) *model.Model {
	m := model.New("chain")
	m.Gravity = model.Vec(0, -0.8*Gravity, -0.6*Gravity)
	m.Point("tip", model.Vec(1, 0, 0))
	last := model.Ground
	for i := range rods {
		rod, axis := numbered("rod", i), [...]model.Expr{"[0, 0, 1]", "[0, 1, 0]"}[i%2]
		m.Body(rod, model.Body{Mass: "1", Center: model.Vec(float64(i)+0.5, 0, 0), Inertia: model.Vec(1e-3, 1.0/12, 1.0/12)})
		m.Joint(numbered("hinge", i), model.Revolute(last, rod, model.Vec(float64(i), 0, 0), axis))
		last = rod
	}
	m.Output("x", "rod0.tip.x")
	m.Output("y", "rod0.tip.y")
	m.Output("energy", "energy")
	return m
}
