package main

import (
	"errors"
	"math"
	"math/cmplx"

	"mbs"
	"mbs/examples/steering/rig"
)

// The wheel's data, as in package rig.
const (
	inertia  = 0.05 // kg·m²
	damping  = 0.25 // N·m·s/rad
	friction = 0.02 // N·m
	motorLag = 1e-3 // s
)

// stiffness returns the car's torque over its steering angle, as a complex ratio, when that angle is a sine of ω rad/s.
// It drives the model directly: no chain, wheel, kernel or bus takes part.
func stiffness(system *mbs.System, omega, amplitude float64) (complex128, error) {
	sim, err := moving(system)
	if err != nil {
		return 0, err
	}
	steer, inErr := sim.Input("steer")
	torque, outErr := sim.Output("torque")
	if err := errors.Join(inErr, outErr); err != nil {
		return 0, err
	}
	var sum complex128
	h, period := sim.StepSize(), 2*math.Pi/omega
	from := (settled + window).Seconds() - period/2 // the car coasts, so this is at the middle of a trial's two windows
	for sim.Time() < from+period {
		sin, cos := math.Sincos(omega * sim.Time())
		steer.SetMotion(amplitude*sin, amplitude*omega*cos, -amplitude*omega*omega*sin)
		if t := sim.Time(); t >= from {
			sum += complex(torque.Value()*min(h, from+period-t), 0) * complex(sin, cos)
		}
		if err := sim.Step(); err != nil {
			return 0, err
		}
	}
	return sum * complex(2/(period*amplitude), 0), nil
}

// margin returns the delay margin in s and the crossover in rad/s of the loop
//
//	L(s) = scale · G(s) / ((J s² + c s) (1 + τ s)),
//
// where G is the car's stiffness. Friction F adds 4 F / (π ω A) to c, for a swing of the amplitude A.
// The chain's filter, at 40 Hz, is taken as ideal.
func margin(system *mbs.System, amplitude float64) (delay, omega float64, err error) {
	loop := func(omega float64) (complex128, error) {
		g, err := stiffness(system, omega, amplitude)
		s, c := complex(0, omega), complex(damping+4*friction/(math.Pi*omega*amplitude), 0)
		return complex(rig.Feedback().Scale, 0) * g / ((inertia*s*s + c*s) * (1 + motorLag*s)), err
	}
	omega = 6
	for range 30 {
		l, err := loop(omega)
		if err != nil {
			return 0, 0, err
		}
		if math.Abs(cmplx.Abs(l)-1) < 1e-3 {
			return cmplx.Phase(-l) / omega, omega, nil
		}
		omega *= math.Pow(cmplx.Abs(l), 0.7) // |L| falls about as fast as 1/ω^1.4
	}
	return 0, 0, errors.New("found no frequency at which the loop's gain is 1")
}
