// Custom plugs a linear solver, a force and an adaptive integrator, all in plain
// Go, into the library. A pendulum swings against the drag of the air, once with
// the library's integrator and once with ours.
//
//	go run ./examples/custom
package main

import (
	"fmt"
	"log"
	"math"

	"mbs"
	"mbs/model"
)

// drag is the force -c |v| v in N, of the arguments c in kg/m and the planar
// velocity v in m/s. The library finds its derivatives by differences.
var drag = model.Function{
	Arguments: 3, Results: 2,
	Evaluate: func(force, in []float64) {
		c, vx, vy := in[0], in[1], in[2]
		speed := math.Hypot(vx, vy)
		force[0], force[1] = -c*speed*vx, -c*speed*vy
	},
}

// pendulum returns a bob of 1 kg on a string of 1 m, let go from the horizontal.
func pendulum() *model.Model {
	m := model.New("pendulum in air")
	m.Gravity = model.Vec(0, -9.81)
	m.Parameter("c", "0.2")
	m.Point("P", model.Vec(1, 0))
	m.Body("bob", model.Body{Mass: "1", Center: "P"})
	m.Joint("pivot", model.Pin(model.Ground, "bob", model.Vec(0, 0)))
	m.Force("air", model.PointForce("bob", "P", m.Call(drag, "c", "der(bob.x)", "der(bob.y)")))
	m.Output("angle", "pivot.angle")
	m.Output("rate", "der(pivot.angle)")
	return m
}

func run() error {
	system, err := mbs.Compile(pendulum(), mbs.Options{Solver: gauss{}})
	if err != nil {
		return err
	}
	fixed, adapted := system.NewSimulator(), system.NewSimulator()
	rule, err := newAdaptive(adapted, 1e-8)
	if err != nil {
		return err
	}
	fmt.Println("t (s)   angle (rad): trapezoidal     adaptive")
	theirs, ours := make([]float64, 2), make([]float64, 2)
	for t := 1.0; t <= 5; t++ {
		if err := fixed.StepTo(t); err != nil {
			return err
		}
		if err := rule.stepTo(t); err != nil {
			return err
		}
		if err := fixed.Outputs(theirs); err != nil {
			return err
		}
		if err := adapted.Outputs(ours); err != nil {
			return err
		}
		fmt.Printf("%5g %26.7f %12.7f\n", t, theirs[0], ours[0])
	}
	fmt.Printf("steps %26d %12d\n", fixed.Stats().Steps, adapted.Stats().Steps)
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
