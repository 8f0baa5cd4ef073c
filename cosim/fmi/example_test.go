package fmi_test

import (
	"fmt"
	"log"

	"mbs/cosim"
	"mbs/cosim/fmi"
)

// An FMU runs alone like this. Most are given to a master of package cosim instead.
// "mbs fmu testdata/motor-pendulum.yaml --out pendulum.fmu" makes this one.
func ExampleOpen() {
	pendulum, err := fmi.Open("pendulum.fmu", fmi.Options{
		Parameters: map[string]float64{"kp": 14},
		Inputs:     []string{"target"},
		Outputs:    []string{"angle"},
		Log:        func(message string) { log.Print(message) },
	})
	if err != nil {
		log.Print(err)
		return
	}
	defer func() { _ = pendulum.Close() }()

	ramp, angle := []cosim.Polynomial{{0, 0.5}}, []float64{0}
	if err := pendulum.Advance(2, ramp, angle); err != nil {
		log.Print(err)
		return
	}
	fmt.Printf("%.3f rad\n", angle[0])
}
