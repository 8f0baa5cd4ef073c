package vehicles_test

import (
	"math"
	"testing"

	"mbs"
	"mbs/examples/vehicles"
	"mbs/linalg"
)

// BenchmarkLadder steers each model through a slalom at 1 ms, the moving ones from
// 20 m/s. In "step" the slalom is a function of time, and the work is Step alone.
// "cycle" is SetMotion, Step and the reading of the torque.
func BenchmarkLadder(b *testing.B) {
	for _, name := range vehicles.Names() {
		for _, solver := range []linalg.Solver{linalg.Unrolled{}, linalg.Sparse{}, linalg.Dense{}} {
			for _, work := range []string{"step", "cycle"} {
				b.Run(name+"/"+solver.Name()+"/"+work, func(b *testing.B) {
					m := load(b, name)
					if name == "car" || name == "planar-car" {
						set(b, m, "speed", 20)
					}
					if work == "step" {
						m.Constraints = without(m.Constraints, "driver")
						m.Constraint("driver", "column.angle = 0.5*sin(pi*t)")
					}
					slalom(b, start(b, m, mbs.Options{Solver: solver}), work == "cycle")
				})
			}
		}
	}
}

func slalom(b *testing.B, r rig, cycle bool) {
	const amplitude, pace, period = 0.5, math.Pi, 2000 // rad, rad/s, steps
	var beginning mbs.State
	r.Save(&beginning)
	steer, torque := r.input("steer"), r.output("torque")
	for i := 0; b.Loop(); i++ {
		if i%period == 0 {
			r.must(r.Restore(&beginning))
		}
		if cycle {
			sin, cos := math.Sincos(pace * r.Time())
			steer.SetMotion(amplitude*sin, amplitude*pace*cos, -amplitude*pace*pace*sin)
		}
		r.must(r.Step())
		if cycle {
			torque.Value()
		}
	}
	stats := r.Stats()
	b.ReportMetric(float64(stats.Iterations)/float64(stats.Steps), "iterations/step")
}
