package model_test

import (
	"fmt"
	"math"

	"mbs"
	"mbs/model"
)

func printAfter(m *model.Model, steps int, name string) {
	sim, err := mbs.New(m, mbs.Options{Step: 1e-3})
	if err != nil {
		panic(err)
	}
	for range steps {
		if err := sim.Step(); err != nil {
			panic(err)
		}
	}
	output, err := sim.Output(name)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s = %.2f\n", name, output.Value())
}

// A row of n parallelograms, which keeps the energy that it starts with:
// (n+1)(g/2 + 1/6) in the cranks and n(g + 1/2) in the couplers.
func Example() {
	const n = 3
	m := model.New("four-bar")
	m.Gravity = model.Vec(0, -9.81)
	for i := range n + 1 {
		crank, foot, tip := fmt.Sprint("crank", i), model.Vec(float64(i), 0), model.Vec(float64(i), 1)
		m.Body(crank, model.Rod("1", foot, tip))
		m.Joint(crank+"_foot", model.Pin(model.Ground, crank, foot))
		if i > 0 {
			coupler, back := fmt.Sprint("coupler", i), model.Vec(float64(i-1), 1)
			m.Body(coupler, model.Rod("1", back, tip))
			m.Joint(coupler+"_back", model.Pin(fmt.Sprint("crank", i-1), coupler, back))
			m.Joint(coupler+"_front", model.Pin(crank, coupler, tip))
		}
	}
	m.Initial("crank0.wz = -1")
	m.Output("energy", "energy")
	printAfter(m, 1000, "energy")
	// Output: energy = 51.22
}

// Drag written in Go slows a falling ball to √(m g/c).
func ExampleModel_Call() {
	drag := model.Function{Results: 2, Evaluate: func(force, velocity []float64) {
		c := 9.81 / 4 * math.Hypot(velocity[0], velocity[1])
		force[0], force[1] = -c*velocity[0], -c*velocity[1]
	}}
	m := model.New("falling ball")
	m.Gravity = model.Vec(0, -9.81)
	m.Body("ball", model.Body{Mass: "1", Center: "[0, 0]"})
	m.Force("drag", model.PointForce("ball", "[0, 0]", m.Call(drag, "der(ball)")))
	m.Output("speed", "norm(der(ball))")
	printAfter(m, 2000, "speed")
	// Output: speed = 2.00
}

// One arm, used on both sides.
func ExampleModel_Subassembly() {
	arm := model.New("arm")
	arm.Body("bar", model.Rod("1", "[1, 0]", "[3, 0]"))
	arm.Joint("shoulder", model.Pin(model.Ground, "bar", "[1, 0]"))

	m := model.New("two arms")
	m.Subassembly("right", model.Subassembly{Include: arm})
	m.Subassembly("left", model.Subassembly{Include: arm, Mirror: "[1, 0]"})
	m.Output("span", "right.bar.x - left.bar.x")
	printAfter(m, 0, "span")
	// Output: span = 4.00
}

func ExampleModel_Set() {
	m := model.New("")
	m.Parameter("length", "1")
	fmt.Println(m.Set("lenght", 2))
	// Output: unknown parameter or input "lenght" (did you mean "length"?)
}
