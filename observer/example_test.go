package observer_test

import (
	"fmt"
	"log"

	"mbs"
	"mbs/model"
	"mbs/observer"
)

// A stone falls on the Moon. From its height alone, the filter finds the gravity.
func Example() {
	m := model.New("stone")
	m.Parameter("g", "9.81")
	m.Gravity = "[0, -g]"
	m.Body("stone", model.Body{Mass: "1", Center: "[0, 0]"})
	m.Joint("fall", model.Prismatic(model.Ground, "stone", "[0, 0]", "[0, -1]"))
	m.Sensor("ruler", model.Encoder("fall", "1e-3"))
	m.Unknown("g", model.Unknown{Uncertainty: model.Uncertainty{Deviation: "10"}})
	m.Filter.Noise = "0.01"

	filter, err := observer.New(m, mbs.Options{Step: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	for step := 1; step <= 100; step++ {
		t := 0.01 * float64(step)
		if err := filter.Update(1.62 * t * t / 2); err != nil {
			log.Fatal(err)
		}
	}
	g, deviation, err := filter.Estimate("g")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("g = %.2f ± %.2f m/s²\n", g, deviation)
	// Output: g = 1.62 ± 0.01 m/s²
}
