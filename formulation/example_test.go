package formulation_test

import (
	"fmt"
	"log"

	"mbs"
	"mbs/formulation"
	"mbs/model"
)

// A bob let go level with its pivot, 1 m away, passes below it after 0.59196 s at
// √(2g) m/s, whichever formulation holds it.
func Example() {
	m := model.New("pendulum")
	m.Gravity = model.Vec(0, -9.81)
	m.Body("bob", model.Body{Mass: "1", Center: model.Vec(-1, 0)})
	m.Joint("pivot", model.Pin(model.Ground, "bob", model.Vec(0, 0)))
	m.Output("speed", "der(bob.x)")
	for _, choice := range []formulation.Formulation{formulation.Index3{}, formulation.Index1{}} {
		sim, err := mbs.New(m, mbs.Options{Formulation: choice})
		if err != nil {
			log.Fatal(err)
		}
		if err := sim.StepTo(0.59196); err != nil {
			log.Fatal(err)
		}
		speed := make([]float64, 1)
		if err := sim.Outputs(speed); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %.2f m/s\n", choice.Name(), speed[0])
	}
	// Output:
	// index3: 4.43 m/s
	// index1: 4.43 m/s
}
