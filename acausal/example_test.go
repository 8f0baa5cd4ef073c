package acausal_test

import (
	"fmt"
	"log"

	"mbs"
	"mbs/acausal"
	"mbs/model"
)

// show prints a model's one output at a time.
func show(m *model.Model, time float64, format string) {
	sim, err := mbs.New(m, mbs.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.StepTo(time); err != nil {
		log.Fatal(err)
	}
	var output [1]float64
	if err := sim.Outputs(output[:]); err != nil {
		log.Fatal(err)
	}
	fmt.Printf(format, output[0])
}

// A battery turns a wheel through a motor and a gear, up to 12 V/(10 · 0.1 V s/rad).
func Example() {
	m := model.New("wheel")
	m.Body("wheel", model.Body{Mass: "2", Center: "[0, 0]", Inertia: "0.05"})
	m.Joint("axle", model.Revolute(model.Ground, "wheel", "[0, 0]", ""))

	m.Component("cell", "battery", model.Named("capacity", "7200"), model.Named("R", "0.1"))
	m.Component("motor", "dc_motor", model.Named("R", "1"), model.Named("K", "0.1"))
	m.Component("box", "gear", model.Named("ratio", "10"))
	m.Connect("cell.p", "motor.p")
	m.Connect("cell.n", "motor.n", model.Ground)
	m.Connect("motor.shaft", "box.a")
	m.Connect("box.b", "axle")
	m.Output("speed", "der(axle.angle)")

	show(m, 1, "%.3f rad/s\n")
	// Output: 12.000 rad/s
}

// A type of your own, and one composed of it. Nothing says which way an equation is solved.
func Example_ownTypes() {
	varistor := model.New("varistor")
	varistor.Parameter("k", "1e-3")
	varistor.Require("k > 0")
	varistor.Port("p", "electrical")
	varistor.Port("n", "electrical")
	varistor.Variable("v").Guess = "1"
	varistor.Equation("v = p.v - n.v")
	varistor.Equation("p.i + n.i = 0")
	varistor.Equation("p.i = k*v^3")

	pair := model.New("pair")
	pair.Port("p", "electrical")
	pair.Port("n", "electrical")
	pair.Component("first", "varistor", model.Named("p", "p"))
	pair.Component("second", "varistor", model.Named("k", "8e-3"), model.Named("p", "first.n"), model.Named("n", "n"))

	m := model.New("surge")
	m.Type("varistor", varistor)
	m.Type("pair", pair)
	m.Component("surge", "current_source", model.Named("current", "8"), model.Named("n", model.Ground))
	m.Component("guard", "pair", model.Named("p", "surge.p"), model.Named("n", model.Ground))
	m.Output("voltage", "surge.v")

	show(m, 0, "%.3f V\n")
	// Output: 30.000 V
}

// A library type is a model, so it can be extended: here by a meter that counts the charge ten times a second.
func ExampleType() {
	metered, err := acausal.Type("resistor")
	if err != nil {
		log.Fatal(err)
	}
	metered.Variable("charge").Start = "0"
	metered.Equation("der(charge) = i")
	metered.Sample("reading", model.Sampled{Period: "0.1", Next: "charge"})

	m := model.New("meter")
	m.Type("metered", metered)
	m.Component("supply", "voltage_source", model.Named("voltage", "6"), model.Named("n", model.Ground))
	m.Component("load", "metered", model.Named("R", "2"), model.Named("p", "supply.p"), model.Named("n", model.Ground))
	m.Output("reading", "load.reading")

	show(m, 0.25, "%.3f C\n")
	// Output: 0.600 C
}
