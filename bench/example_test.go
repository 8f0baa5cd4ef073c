package main

import (
	"fmt"

	"mbs"
	"mbs/integrator"
)

// In an init function of a file of your own, this adds a curve to the plot.
func Example_register() {
	register("damped", simulated(mbs.Options{Integrator: integrator.GeneralizedAlpha{Rho: 0.5}}))

	fmt.Println(registered[0].name, registered[0].entrant(fourBar(2).at(100)).TipError < 0.01)
	// Output: damped true
}
