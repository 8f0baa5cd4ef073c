package main

import (
	"context"
	"errors"
	"math"

	"mbs/cosim"
)

// twoMass is wall, spring, fast mass, spring, slow mass, spring, wall. The outer springs have
// the stiffness k and the middle one k/2. The fast mass is 1 kg; k and the slow mass are
// chosen to give modes of 1 Hz and 1/ratio Hz.
type twoMass struct {
	ratio, k, slowMass float64
	// frequency is in rad/s, and shape holds the two masses' amplitudes in m, for each mode.
	frequency [2]float64
	shape     [2][2]float64
	// gentle starts from rest under the force t² N/s² on the fast mass, so that the signals begin
	// flat. Otherwise the masses are let go with both modes at full amplitude, as in the thesis.
	gentle bool
}

func newTwoMass(ratio float64) twoMass {
	fast, slow := 2*math.Pi, 2*math.Pi/ratio
	// With a = 1.5 k/m₁ and b = 1.5 k/m₂: a + b = ω₁² + ω₂², and 8ab/9 = ω₁² ω₂².
	sum, product := fast*fast+slow*slow, 9*fast*fast*slow*slow/8
	a := (sum + math.Sqrt(sum*sum-4*product)) / 2
	b := product / a
	return twoMass{
		ratio: ratio, k: a / 1.5, slowMass: a / b, frequency: [2]float64{fast, slow},
		shape: [2][2]float64{{1, b / 3 / (b - fast*fast)}, {a / 3 / (a - slow*slow), 1}},
	}
}

// exact returns the closed form of the two positions in m.
func (p twoMass) exact(t float64) (x [2]float64) {
	for mode, w := range p.frequency {
		shape, q := p.shape[mode], math.Cos(w*t)
		if p.gentle { // q̈ + ω² q = c t², from rest
			c := shape[0] / (shape[0]*shape[0] + p.slowMass*shape[1]*shape[1])
			q = c / (w * w) * (t*t - 2*(1-q)/(w*w))
		}
		x[0], x[1] = x[0]+shape[0]*q, x[1]+shape[1]*q
	}
	return x
}

func (p twoMass) energy(x1, v1, x2, v2 float64) float64 {
	return (v1*v1 + p.slowMass*v2*v2 + p.k*(x1*x1+x2*x2+(x1-x2)*(x1-x2)/2)) / 2
}

// system splits the masses at the middle spring. The kind says what they exchange.
func (p twoMass) system(kind cosim.BondKind, fastStep float64) cosim.System {
	start, middle := p.exact(0), p.k/2
	// The fast side has a third state: the slow mass's position, as integrated from its velocity.
	pull := func(x, u []float64) float64 {
		if kind == cosim.EffortFlow {
			return middle * (x[0] - x[2])
		}
		return middle * (x[0] - u[0])
	}
	fast := cosim.ODE{
		Inputs: []string{"in"}, Outputs: []string{"x", "v", "force"}, Initial: []float64{start[0], 0, start[1]},
		Rates: func(dst []float64, t float64, x, u []float64) {
			dst[0], dst[1], dst[2] = x[1], -p.k*x[0]-pull(x, u), u[0]
			if p.gentle {
				dst[1] += t * t
			}
		},
		Output: func(dst []float64, _ float64, x, u []float64) { dst[0], dst[1], dst[2] = x[0], x[1], pull(x, u) },
	}
	slow := cosim.ODE{
		Inputs: []string{"in"}, Outputs: []string{"x", "v"}, Initial: []float64{start[1], 0},
		Rates: func(dst []float64, _ float64, x, u []float64) {
			force := u[0]
			if kind == cosim.DisplacementDisplacement {
				force = middle * (u[0] - x[0])
			}
			dst[0], dst[1] = x[1], (force-p.k*x[0])/p.slowMass
		},
	}
	bond := cosim.Bond{Kind: kind, Effort: "fast.force", Flow: "slow.x"}
	switch kind {
	case cosim.EffortFlow:
		bond.Flow = "slow.v"
	case cosim.DisplacementDisplacement:
		bond.Effort, bond.Stiffness = "fast.x", middle
	}
	return cosim.System{
		Parts: []cosim.Part{
			{Name: "slow", Subsystem: cosim.FromODE(slow), Step: p.ratio * fastStep},
			{Name: "fast", Subsystem: cosim.FromODE(fast), Step: fastStep},
		},
		Connections: []cosim.Connection{{From: bond.Effort, To: "slow.in"}, {From: bond.Flow, To: "fast.in"}},
		Bonds:       []cosim.Bond{bond},
	}
}

// outcome compares a run with the closed form.
type outcome struct {
	// position is the largest error in m; each mode's amplitude is 1 m. energy is the
	// largest error over the true energy, and gained the last one in J.
	position, energy, gained float64
	residual                 cosim.Residual
	// warnedAt is the time in s of the warning, if there was one.
	warnedAt float64
}

func (p twoMass) run(kind cosim.BondKind, way cosim.Trial, fastStep, duration float64) (o outcome, err error) {
	warn := func(r cosim.Residual) { o.warnedAt = r.Time }
	master, err := cosim.New(way.Apply(p.system(kind, fastStep)), cosim.Options{Scheme: way.Scheme, Warn: warn})
	if err != nil {
		return o, err
	}
	start := p.exact(0)
	energy := p.energy(start[0], 0, start[1], 0)
	rows := cosim.Recording{Signals: []string{"fast.x", "fast.v", "slow.x", "slow.v"}, Until: duration, Interval: fastStep}
	err = master.Record(context.Background(), rows, func(t float64, y []float64) error {
		// The fast mass is checked at all its instants, since the slow ones may always meet it in one phase.
		x := p.exact(t)
		o.position = max(o.position, math.Abs(y[0]-x[0]))
		if slow := math.Round(t/fastStep) / p.ratio; slow != math.Floor(slow) {
			return nil
		}
		o.position = max(o.position, math.Abs(y[2]-x[1]))
		if !p.gentle {
			o.gained = p.energy(y[0], y[1], y[2], y[3]) - energy
			o.energy = max(o.energy, math.Abs(o.gained)/energy)
		}
		return nil
	})
	o.residual = master.Residuals()[0]
	return o, errors.Join(err, master.Close())
}
