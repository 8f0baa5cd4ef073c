package feedback

import "math"

// Motion is an angle in rad, left positive, with its rate in rad/s and its acceleration in rad/s².
type Motion struct{ Angle, Rate, Acceleration float64 }

// after follows the parabola for dt seconds.
func (m Motion) after(dt float64) Motion {
	return Motion{m.Angle + dt*(m.Rate+dt*m.Acceleration/2), m.Rate + dt*m.Acceleration, m.Acceleration}
}

// filter is a Kalman filter for an angle whose jerk is white noise of density q,
// measured with a variance r at uneven times.
//
// Only q/r shapes the estimate, so r is 1. With samples h apart, the steady filter
// has the poles of a third-order Butterworth filter at ω = (q/(r h))^(1/6), which sets q.
type filter struct {
	estimate   Motion
	covariance [3][3]float64
	omega, h   float64
}

// restart forgets the past. The rate is then unknown, and the acceleration likely small.
func (f *filter) restart(angle float64) {
	f.estimate = Motion{Angle: angle}
	f.covariance = [3][3]float64{{0: 1}, {1: 1e6 / (f.h * f.h)}, {2: math.Pow(f.omega, 4)}}
}

// update takes an angle measured dt seconds after the last.
func (f *filter) update(dt, angle float64) {
	// P = F P Fᵀ + Q, with Qij = q dt gi gj / (5 - i - j) and g = (dt²/2, dt, 1).
	transition := [3][3]float64{{1, dt, dt * dt / 2}, {0, 1, dt}, {0, 0, 1}}
	g, q := [3]float64{dt * dt / 2, dt, 1}, f.h*math.Pow(f.omega, 6)
	var p [3][3]float64
	for i := range 3 {
		for j := i; j < 3; j++ {
			sum := q * dt * g[i] * g[j] / float64(5-i-j)
			for k := i; k < 3; k++ {
				for l := j; l < 3; l++ {
					sum += transition[i][k] * f.covariance[k][l] * transition[j][l]
				}
			}
			p[i][j], p[j][i] = sum, sum
		}
	}
	m, variance := f.estimate.after(dt), p[0][0]+1
	surprise := (angle - m.Angle) / variance
	f.estimate = Motion{m.Angle + p[0][0]*surprise, m.Rate + p[1][0]*surprise, m.Acceleration + p[2][0]*surprise}
	for i := range 3 {
		for j := range 3 {
			f.covariance[i][j] = p[i][j] - p[i][0]*p[0][j]/variance
		}
	}
}
