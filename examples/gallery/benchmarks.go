package main

import (
	"math"

	"mbs"
	"mbs/model"
)

// A benchmark is a model in testdata, with figures from elsewhere to compare it with.
type benchmark struct {
	name, source string
	// prepare may change the model.
	prepare func(*model.Model) error
	// figures are in the order of their times.
	figures []figure
}

type figure struct {
	name             string
	value, tolerance float64
	measure          func(*mbs.Simulator) (float64, error)
}

func read(sim *mbs.Simulator, name string, time float64) (float64, error) {
	output, err := sim.Output(name)
	if err == nil {
		err = sim.StepTo(time)
	}
	if err != nil {
		return 0, err
	}
	return output.Read()
}

// quarterSwing is K(½)·√(L/g) in s, for a pendulum of 1 m let go from the horizontal.
var quarterSwing = 1.8540746773013719 / math.Sqrt(9.81)

// The top's Euler parameters at 0.2 s.
const e0, e1, e2, e3 = -0.70828, 0.43878, 0.54573, 0.0894

// Tolerances are those of testdata/tolerances.json or tighter, unless the source is less exact.
var benchmarks = []benchmark{
	{name: "pendulum", source: "closed form: the elliptic integral, and three weights at the bottom", figures: []figure{
		at(15*quarterSwing, "x", 0, 1e-3), at(15*quarterSwing, "fy", 3*9.81, 1e-3),
	}},
	{name: "double-four-bar", source: "Exudyn's test model fourBarMechanismIftomm.py, at its finest step", figures: []figure{
		at(10, "x", 0.3284573768, 1e-3), at(10, "y", 0.9445187937, 1e-3), at(10, "vx", 1.423050003, 2e-3),
	}},
	{name: "andrews", source: "Mazzia and Magherini, Test Set for IVP Solvers", figures: []figure{
		at(0, "lambda1", 98.56687039624109, 1e-6), at(0.03, "beta", 15.81077119629904, 2e-4),
		at(0.03, "lambda1", 199.1753333731910, 0.02), at(0.03, "lambda2", -29.75531228015052, 0.02),
	}},
	{name: "bricard", source: "testdata/bricard.csv, a separate solver's answer; not a published figure", figures: []figure{
		at(9, "x", 0.3032943476119464, 2e-4), at(9, "z", -0.45400626935332183, 5e-5), at(9, "energy", -29.43, 5e-4),
	}},
	{name: "spatial-slider-crank", source: "González's solution in the IFToMM library, which is itself good to 6e-5 m", figures: []figure{
		at(1, "x", 0.211754668, 1e-4), at(3, "x", 0.228450093, 1e-4), at(5, "x", 0.240761815, 1e-4),
	}},
	{name: "flyball", source: "testdata/flyball.csv, from equations derived by hand; not a published figure", figures: []figure{
		at(3, "height", 0.5132460783401426, 1e-4), at(10, "height", 0.6196229170671824, 1e-4),
	}},
	{name: "heavy-top", source: "Terze, Müller and Zlatar's top; five digits from Exudyn's test model heavyTop.py", figures: []figure{
		at(0.2, "x", 2*(e1*e2-e0*e3), 1e-4), at(0.2, "z", 2*(e2*e3+e0*e1), 1e-4),
	}},
	{name: "bicycle", source: "Meijaard, Papadopoulos, Ruina and Schwab (2007): the weave at 4 m/s", prepare: nudgeBicycle, figures: []figure{
		{"growth, 1/s", 0.41325331521125, 1e-4, func(sim *mbs.Simulator) (float64, error) { s, err := weave(sim); return real(s), err }},
		{"frequency, rad/s", 3.07910818603206, 1e-4, func(sim *mbs.Simulator) (float64, error) { s, err := weave(sim); return imag(s), err }},
	}},
}

// nudgeBicycle keeps the motion small, and so linear.
func nudgeBicycle(m *model.Model) error {
	if err := m.Set("speed", 4); err != nil {
		return err
	}
	return m.Set("push", 1e-5)
}

// weave returns the eigenvalue s of the swaying that is left once the other modes
// have died. Samples Δ apart then obey y₂ = p y₁ - q y₀, where e^(sΔ) solves z² = p z - q.
func weave(sim *mbs.Simulator) (complex128, error) {
	const wait, interval = 6, 0.4
	var y [4]float64
	from := max(wait, sim.Time())
	for k := range y {
		var err error
		if y[k], err = read(sim, "lean", from+interval*float64(k)); err != nil {
			return 0, err
		}
	}
	determinant := y[1]*y[1] - y[0]*y[2]
	p, q := (y[1]*y[2]-y[0]*y[3])/determinant, (y[2]*y[2]-y[1]*y[3])/determinant
	return complex(math.Log(q)/2/interval, math.Acos(p/2/math.Sqrt(q))/interval), nil
}
