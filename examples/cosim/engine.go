package main

import (
	"math"

	"mbs/cosim"
)

// engineStep is in s. It resolves the combustion, with a step of 1° to 2° of crank angle.
const engineStep = 1e-4

// newEngine returns a single-cylinder four-stroke of 250 cm³, with a centrifugal clutch and a
// reduction gear. Its inputs are the throttle, from 0 to 1, and the speed of the gear's output
// in rad/s. Its outputs are the torque there in N m, and the crank's speed in rev/min.
func newEngine(gear float64) cosim.Subsystem {
	const flywheel, idle = 0.04, 170.0 // kg m², rad/s
	const angle, speed, manifold = 0, 1, 2
	return cosim.FromODE(cosim.ODE{
		Inputs: []string{"throttle", "load_speed"}, Outputs: []string{"torque", "rpm"},
		Initial: []float64{angle: 0, speed: idle, manifold: 0.3}, Step: engineStep,
		Rates: func(dst []float64, _ float64, x, u []float64) {
			// The manifold's pressure, over the atmosphere's, is filled by the throttle and drained by the piston.
			opening := 4.5 + 300*u[0]*u[0]
			dst[manifold] = opening*(1-x[manifold]) - 0.06*x[speed]*x[manifold]
			friction := 2 + 3e-5*x[speed]*x[speed]
			dst[speed] = (gasTorque(x[angle], x[manifold]) - friction - clutch(x[speed], gear*u[1])) / flywheel
			dst[angle] = x[speed]
		},
		Output: func(dst []float64, _ float64, x, u []float64) {
			dst[0], dst[1] = gear*clutch(x[speed], gear*u[1]), x[speed]*30/math.Pi
		},
	})
}

// gasTorque returns the piston's torque in N m at a crank angle from the start of the intake.
func gasTorque(angle, manifold float64) float64 {
	const swept, clearance, rod = 250e-6, 31e-6, 3.5 // m³, m³, and the rod's length over the crank's
	const atmosphere, exponent, heat, burn = 1e5, 1.3, 2.6, 0.9
	angle -= 4 * math.Pi * math.Floor(angle/(4*math.Pi))
	sin, cos := math.Sincos(angle)
	volume := clearance + swept/2*(1-cos+sin*sin/(2*rod))
	pressure := manifold
	switch {
	case angle > 3*math.Pi: // exhaust
		pressure = 1
	case angle > math.Pi: // polytropic compression and expansion, with heat added from just before the top
		burnt := min(max((angle-2*math.Pi+0.2)/burn, 0), 1)
		pressure *= math.Exp(exponent*math.Log((clearance+swept)/volume)) * (1 + heat*burnt*burnt*(3-2*burnt))
	}
	return (pressure - 1) * atmosphere * swept / 2 * sin * (1 + cos/rod)
}

// clutch returns the torque in N m between its two sides, which turn at these speeds in rad/s.
func clutch(crank, drum float64) float64 {
	const engages, grip, creep = 200.0, 3e-4, 30.0 // rad/s, N m s², rad/s
	slip := (crank - drum) / creep
	return grip * max(0, crank*crank-engages*engages) * slip / math.Sqrt(1+slip*slip)
}

// newDriver idles, opens the throttle fully at 1 s, lifts off at 5 s and opens it half at 7 s.
func newDriver() cosim.Subsystem {
	return cosim.FromODE(cosim.ODE{
		Outputs: []string{"throttle"},
		Output: func(dst []float64, t float64, _, _ []float64) {
			ramp := func(from float64) float64 { return min(max((t-from)/0.2, 0), 1) }
			dst[0] = ramp(1) - ramp(5) + ramp(7)/2
		},
	})
}
