package cosim_test

import (
	"context"
	"fmt"
	"log"

	"mbs"
	"mbs/cosim"
	"mbs/model"
)

// A motor at 0.1 ms spins a flywheel at 1 ms up to 12 V / 0.1 V s = 120 rad/s, with a time constant of 0.2 s.
func Example() {
	m := model.New("flywheel")
	m.Input("torque", "0")
	m.Body("disc", model.Body{Mass: "1", Center: model.Vec(0, 0), Inertia: "0.002"})
	m.Joint("axle", model.Pin(model.Ground, "disc", model.Vec(0, 0)))
	m.Force("drive", model.Actuator("axle", "torque"))
	m.Output("speed", "der(axle.angle)")
	sim, err := mbs.New(m, mbs.Options{Step: 1e-3})
	if err != nil {
		log.Fatal(err)
	}
	const resistance, inductance, constant = 1, 1e-3, 0.1
	motor := cosim.FromODE(cosim.ODE{
		Inputs: []string{"voltage", "speed"}, Outputs: []string{"torque"}, Initial: []float64{0},
		Rates: func(dst []float64, _ float64, current, u []float64) {
			dst[0] = (u[0] - constant*u[1] - resistance*current[0]) / inductance
		},
		Output: func(dst []float64, _ float64, current, _ []float64) { dst[0] = constant * current[0] },
	})

	master, err := cosim.New(cosim.System{
		Parts: []cosim.Part{{Name: "motor", Subsystem: motor, Step: 1e-4}, {Name: "wheel", Subsystem: cosim.FromSimulator(sim)}},
		Connections: []cosim.Connection{
			{From: "motor.torque", To: "wheel.torque", Order: 1, Smooth: true},
			{From: "wheel.speed", To: "motor.speed", Order: 1},
		},
		Constants: map[string]float64{"motor.voltage": 12},
		Bonds:     []cosim.Bond{{Effort: "motor.torque", Flow: "wheel.speed"}},
	}, cosim.Options{Scheme: cosim.FastestFirst, Warn: func(r cosim.Residual) { fmt.Println(r) }})
	if err != nil {
		log.Fatal(err)
	}
	err = master.Record(context.Background(), cosim.Recording{Signals: []string{"wheel.speed"}, Until: 1.2, Interval: 0.4},
		func(t float64, values []float64) error {
			_, err := fmt.Printf("%.1f s: %.0f rad/s\n", t, values[0])
			return err
		})
	fmt.Println(err, master.Close())
	// Output:
	// 0.0 s: 0 rad/s
	// 0.4 s: 104 rad/s
	// 0.8 s: 118 rad/s
	// 1.2 s: 120 rad/s
	// <nil> <nil>
}

func ExampleFromFunc() {
	// A meter that integrates its input by the midpoint rule.
	total := 0.0
	meter := cosim.FromFunc([]string{"flow"}, []string{"total"}, func(_, h float64, inputs []cosim.Polynomial, outputs []float64) error {
		flow, _, _ := inputs[0].At(h / 2)
		total += flow * h
		outputs[0] = total
		return nil
	})
	outputs := []float64{0}
	err := meter.Advance(2, []cosim.Polynomial{{1, 3}}, outputs)
	fmt.Println(outputs, err)
	// Output: [8] <nil>
}

func ExampleBond() {
	system := oscillator(1e-3, 1e-3, 0) // a mass and a spring, with held inputs
	system.Bonds = []cosim.Bond{{Effort: "spring.force", Flow: "mass.speed"}}
	master, err := cosim.New(system, cosim.Options{Scheme: cosim.Jacobi, Warn: func(r cosim.Residual) {
		fmt.Printf("after %.0f s the coupling has created %.2f J\n", r.Time, r.Energy)
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(master.AdvanceTo(context.Background(), 10))
	// Output:
	// after 1 s the coupling has created 0.06 J
	// <nil>
}

func ExampleMaster_Unstable() {
	master, err := cosim.New(oscillator(0.1, 0.1, 1), cosim.Options{Scheme: cosim.Jacobi}) // six steps in a cycle, and no Warn
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(master.AdvanceTo(context.Background(), 10), master.Unstable())
	// Output: <nil> [mass.force spring.speed]
}

func ExampleRecommend() {
	build := func() (cosim.System, error) { return oscillator(0.02, 0.002, 0), nil }
	trials, err := cosim.Recommend(context.Background(), build, cosim.TrialOptions{})
	if err != nil {
		log.Fatal(err)
	}
	best := trials[0]
	fmt.Println(best.Scheme, best.Order, best.Deviation < 0.02)
	// Output: fastest-first 3 true
}
