package rig

import (
	"math"
	"time"
)

// Driver gives the angle in rad that the hands aim for after t seconds, and whether they are on the wheel.
type Driver func(t float64) (angle float64, holding bool)

// Manoeuvre is a test drive.
type Manoeuvre struct {
	Name string
	// Speed is the car's at the start, in m/s. It then coasts.
	Speed    float64
	Duration time.Duration
	Driver   Driver
}

// Parking turns the wheel of a standing car half a turn each way.
func Parking() Manoeuvre {
	return Manoeuvre{"parking", 0, 6 * time.Second, func(t float64) (float64, bool) {
		return math.Pi * (ease(t, 0.3, 1.8) - 2*ease(t, 1.8, 4.3) + ease(t, 4.3, 5.8)), true
	}}
}

// Slalom swings the wheel by 0.5 rad at 0.5 Hz, at 72 km/h, for as long as it is run.
func Slalom() Manoeuvre {
	return Manoeuvre{"slalom", 20, 5 * time.Second, func(t float64) (float64, bool) {
		return 0.5 * ease(t, 0, 1) * math.Sin(math.Pi*t), true
	}}
}

// Release steers by 0.5 rad at 72 km/h, and lets go after 1.5 s.
func Release() Manoeuvre {
	return Manoeuvre{"release", 20, 5 * time.Second, func(t float64) (float64, bool) {
		return 0.5 * ease(t, 0.2, 0.8), t < 1.5
	}}
}

// ease goes from 0 to 1 between two times, along half a cosine.
func ease(t, from, to float64) float64 {
	return (1 - math.Cos(math.Pi*min(max((t-from)/(to-from), 0), 1))) / 2
}
