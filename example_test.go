package mbs_test

import (
	"fmt"
	"log"

	"mbs"
	"mbs/model"
	"mbs/model/yaml"
)

// orExit keeps the examples short. A program would handle the error.
func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// swingingArm is a rod of 2 kg and 1 m, pinned at one end and drawn horizontal.
func swingingArm() *model.Model {
	m := model.New("arm")
	m.Gravity = model.Vec(0, -9.81)
	m.Parameter("mass", "2")
	m.Body("arm", model.Rod("mass", model.Vec(0, 0), model.Vec(1, 0)))
	m.Joint("pivot", model.Pin(model.Ground, "arm", model.Vec(0, 0)))
	m.Output("angle", "pivot.angle")
	m.Output("load", "pivot.fy")
	return m
}

// A controller written in Go holds an arm against gravity. It settles where
// 100 (0.5 - θ) = 9.81 cos θ.
func Example() {
	m := swingingArm()
	m.Input("torque", "0")
	m.Force("motor", model.Actuator("pivot", "torque - 10*der(pivot.angle)"))

	sim := orExit(mbs.New(m, mbs.Options{}))
	torque, angle := orExit(sim.Input("torque")), orExit(sim.Output("angle"))
	for sim.Time() < 3 {
		torque.Set(100 * (0.5 - angle.Value()))
		if err := sim.Step(); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%.3f rad\n", angle.Value())
	// Output: 0.410 rad
}

func ExampleCompile() {
	m := orExit(yaml.Load("testdata/double-four-bar.yaml"))
	size := orExit(mbs.Compile(m, mbs.Options{})).Summary()
	fmt.Println(size.Variables, "variables and", size.Constraints, "constraints")
	// Output: 6 variables and 5 constraints
}

// As the arm is let go, its pivot bears a quarter of its weight.
func ExampleSimulator_SetParameter() {
	sim := orExit(mbs.New(swingingArm(), mbs.Options{}))
	load := orExit(sim.Output("load"))
	for _, mass := range []float64{2, 4} {
		if err := sim.SetParameter("mass", mass); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%g kg: %.3f N\n", mass, load.Value())
	}
	// Output:
	// 2 kg: 4.905 N
	// 4 kg: 9.810 N
}

func ExampleSimulator_Save() {
	sim := orExit(mbs.New(swingingArm(), mbs.Options{}))
	angle := orExit(sim.Output("angle"))
	var start mbs.State
	sim.Save(&start)
	var results [2]float64
	for i := range results {
		if err := sim.Restore(&start); err != nil {
			log.Fatal(err)
		}
		if err := sim.StepTo(1); err != nil {
			log.Fatal(err)
		}
		results[i] = angle.Value()
	}
	fmt.Println(results[0] == results[1])
	// Output: true
}

// A driver that follows an input gives inverse dynamics: 9.81 N m holds the arm,
// and 2 N m more gives its 2/3 kg m² an acceleration of 3 rad/s².
func ExampleInput_SetMotion() {
	m := swingingArm()
	m.Input("target", "0")
	m.Constraint("drive", "pivot.angle = target")
	m.Output("torque", "drive.effort")

	sim := orExit(mbs.New(m, mbs.Options{}))
	orExit(sim.Input("target")).SetMotion(0, 0, 3)
	fmt.Printf("%.2f N m\n", orExit(sim.Output("torque")).Value())
	// Output: 11.81 N m
}

// The semi-implicit Euler rule, written on an evaluator, lets the arm fall for
// 0.1 s: by about ½ (3g/2L) t².
func ExampleEvaluator() {
	sim := orExit(mbs.New(swingingArm(), mbs.Options{}))
	equations := orExit(sim.System().NewEvaluator())
	positions, velocities, _ := equations.Sizes()
	q, v, a := make([]float64, positions), make([]float64, velocities), make([]float64, velocities)
	t := orExit(equations.Point(q, v))
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	const h = 1e-4
	for range 1000 {
		check(equations.Accelerations(a, nil, t, q, v))
		for i := range v {
			v[i] += h * a[i]
		}
		for i := range q {
			q[i] += h * v[i]
		}
		t += h
		check(equations.ProjectPositions(t, q))
		check(equations.ProjectVelocities(t, q, v))
		check(equations.Accept(t, q, v))
	}
	check(equations.Store(sim))
	fmt.Printf("%.3f rad at %.1f s\n", orExit(sim.Output("angle")).Value(), sim.Time())
	// Output: -0.074 rad at 0.1 s
}
