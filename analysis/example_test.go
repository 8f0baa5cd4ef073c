package analysis_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"mbs"
	"mbs/analysis"
	"mbs/model"
)

// pendulum returns a rod of 1 m and 2 kg, drawn horizontal, with a motor at its pin.
func pendulum() *mbs.Simulator {
	m := model.New("pendulum")
	m.Gravity = model.Vec(0, -9.81)
	m.Parameter("damping", "0.2")
	m.Input("torque", "0")
	m.Body("arm", model.Rod("2", "[0, 0]", "[1, 0]"))
	m.Joint("pivot", model.Pin(model.Ground, "arm", "[0, 0]"))
	m.Force("motor", model.Actuator("pivot", "torque - damping*der(pivot.angle)"))
	m.Output("angle", "pivot.angle")
	m.Output("height", "arm.y")
	sim, err := mbs.New(m, mbs.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return sim
}

func ExampleLinearize() {
	sim := pendulum()
	if err := analysis.Static(sim); err != nil {
		log.Fatal(err)
	}
	linear, err := analysis.Linearize(sim, analysis.LinearOptions{})
	if err != nil {
		log.Fatal(err)
	}
	modes, err := linear.Modes()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v at %.4f rad\n", linear.States, linear.Point[0])
	fmt.Printf("A = %.3f\n", linear.A.RawMatrix().Data)
	fmt.Printf("%.3f Hz, damping ratio %.3f\n", modes[0].Frequency, modes[0].Damping)
	// Output:
	// [angle der(angle)] at -1.5708 rad
	// A = [0.000 1.000 -14.715 -0.300]
	// 0.611 Hz, damping ratio 0.039
}

func ExampleTrim() {
	sim := pendulum()
	if err := analysis.Reach(sim, map[string]float64{"height": 0.3}); err != nil {
		log.Fatal(err)
	}
	if err := analysis.Trim(sim, analysis.TrimOptions{}); err != nil {
		log.Fatal(err)
	}
	torque, err := sim.Input("torque")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f N m\n", torque.Value())
	// Output: 7.848 N m
}

// The height is driven, and the pin is actuated.
func ExampleMechanics_InverseDynamics() {
	mechanics, err := analysis.NewMechanics(pendulum(), analysis.MechanicsOptions{
		Coordinates: []string{"height"}, Actuators: []string{"torque"},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := mechanics.Place([]float64{0.3}, []float64{0}); err != nil {
		log.Fatal(err)
	}
	torque := make([]float64, 1)
	if err := mechanics.InverseDynamics(torque, []float64{1.2}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f N m\n", torque[0])
	// Output: 9.848 N m
}

// The samples are those of small swings that die away as exp(-0.375 t).
func ExampleFit() {
	sim := pendulum()
	z, err := sim.Independent("angle")
	if err != nil {
		log.Fatal(err)
	}
	if err := z.Set([]float64{-math.Pi / 2}, []float64{0.01 * 3.8176}, nil); err != nil {
		log.Fatal(err)
	}
	recording := analysis.Recording{Series: map[string][]float64{}}
	for t := 0.0; t < 3; t += 0.1 {
		recording.Time = append(recording.Time, t)
		recording.Series["angle"] = append(recording.Series["angle"], -math.Pi/2+0.01*math.Exp(-0.375*t)*math.Sin(3.8176*t))
	}
	fitted, err := analysis.Fit(context.Background(), sim, recording, analysis.FitOptions{Parameters: []string{"damping"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f N m s\n", fitted.Values[0])
	// Output: 0.500 N m s
}
