// Package dcservo has the DC servo and the PID controller of the TrueTime examples (Henriksson, Cervin, Ohlin and Årzén).
package dcservo

import (
	"math"
	"time"

	"mbs/timing"
)

// The analogue channels of a controller, from its first.
const (
	Reference = iota // input
	Position         // input
	Voltage   = 0    // output
)

// NewPlant adds the servo, 1000/(s² + s).
func NewPlant(w *timing.World, name string) *timing.Plant {
	return w.NewTransferFunction(timing.PlantOptions{Name: name, Step: time.Millisecond}, []float64{1000}, []float64{1, 1, 0})
}

// SquareWave is the reference: 1 and −1 by turns, for half a second each.
func SquareWave(t time.Duration) float64 { return float64(1 - 2*(t/(500*time.Millisecond)%2)) }

// PID is a controller whose derivative is filtered and acts on the measurement alone.
type PID struct {
	Period, Execution time.Duration
	// Loop picks the channels of one servo among several: two inputs and one output each.
	Loop int

	integral, derivative, last float64
}

// Step is one job. It knows nothing of the computer that runs it, simulated or real.
func (c *PID) Step(rt timing.Runtime) {
	const k, ti, td, beta, n = 0.96, 0.12, 0.049, 0.5, 10
	h := c.Period.Seconds()
	r, y := rt.AnalogIn(2*c.Loop+Reference), rt.AnalogIn(2*c.Loop+Position)
	a := td / (n*h + td)
	c.derivative = a*c.derivative + n*k*a*(c.last-y)
	u := k*(beta*r-y) + c.integral + c.derivative
	c.integral += k * h * (r - y) / ti
	c.last = y
	rt.Execute(c.Execution)
	rt.AnalogOut(c.Loop+Voltage, u)
}

// ReferenceRow returns the reference at the times of a response.
func ReferenceRow(response timing.Row) timing.Row {
	row := timing.Row{Name: "reference"}
	for _, s := range response.Samples {
		row.Samples = append(row.Samples, timing.Sample{Time: s.Time, Value: SquareWave(s.Time)})
	}
	return row
}

// Error returns the root mean square over time of the reference less the response.
func Error(response timing.Row) float64 {
	var sum float64
	samples := response.Samples
	for i := 1; i < len(samples); i++ {
		a, b := samples[i-1], samples[i]
		e := SquareWave(a.Time) - (a.Value+b.Value)/2
		sum += e * e * (b.Time - a.Time).Seconds()
	}
	return math.Sqrt(sum / samples[len(samples)-1].Time.Seconds())
}
