// Observer follows a four-bar with one gyroscope. The filter starts 0.2 rad off
// and with the wrong gravity, and finds both. A second simulation plays the machine.
//
//	go run ./examples/observer
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"

	"mbs"
	"mbs/model/yaml"
	"mbs/observer"
)

// follow shows, once a second, the true crank angle and the filter.
func follow(path string, show func(angle float64, filter *observer.Filter)) {
	m := must(yaml.Load(path))
	machine := must(mbs.New(must(observer.Instrument(m)), mbs.Options{}))
	check(machine.SetParameter("start", 0.2))
	check(machine.SetParameter("g", 9))
	gyro, angle, random := must(machine.Output("gyro")), must(machine.Output("angle")), rand.New(rand.NewPCG(1, 1))

	filter := must(observer.New(m, mbs.Options{}))
	for step := 1; step <= 2000; step++ {
		check(machine.Step())
		check(filter.Update(gyro.Value() + 1e-3*random.NormFloat64()))
		if step%200 == 0 {
			show(angle.Value(), filter)
		}
	}
}

func main() {
	path := flag.String("model", "examples/observer/fourbar.yaml", "the model file")
	flag.Parse()
	fmt.Println("t (s)  true angle    estimated (rad)   gravity (m/s²)")
	follow(*path, func(angle float64, filter *observer.Filter) {
		x, sd := make([]float64, 3), make([]float64, 3) // angle, speed, g
		check(filter.Estimates(x, sd))
		fmt.Printf("%5.0f %11.4f %9.4f ± %.4f %8.3f ± %.3f\n", filter.Time(), angle, x[0], sd[0], x[2], sd[2])
	})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
