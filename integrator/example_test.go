package integrator_test

import (
	"fmt"
	"log"

	"mbs"
	"mbs/integrator"
	"mbs/model"
)

// energyAfter returns the energy, in J, that a rule leaves to an oscillator of
// ω rad/s after 100 steps of 1 ms. It starts with 1 J.
func energyAfter(rule integrator.Integrator, omega float64) float64 {
	m := model.New("oscillator")
	m.Body("block", model.Body{Mass: "2", Center: model.Vec(1, 0)})
	m.Joint("rail", model.Prismatic(model.Ground, "block", model.Vec(1, 0), model.Vec(1, 0)))
	m.Force("coil", model.Spring(model.Ground, "block", model.Vec(0, 0), model.Vec(1, 0), model.Number(2*omega*omega), "0"))
	m.Initial("der(rail.travel) = 1")
	m.Output("energy", "energy")
	sim, err := mbs.New(m, mbs.Options{Step: 1e-3, Integrator: rule})
	if err != nil {
		log.Fatal(err)
	}
	if err := sim.StepTo(0.1); err != nil {
		log.Fatal(err)
	}
	energy := make([]float64, 1)
	if err := sim.Outputs(energy); err != nil {
		log.Fatal(err)
	}
	return energy[0]
}

// Generalized-α removes a vibration that is too fast for the step, and keeps a
// slow one. The trapezoidal rule keeps both.
func ExampleGeneralizedAlpha() {
	for _, rule := range []integrator.Integrator{integrator.Trapezoidal{}, integrator.GeneralizedAlpha{Rho: 0.5}} {
		fmt.Printf("%s: slow %.2f J, fast %.2f J\n", rule.Name(), energyAfter(rule, 10), energyAfter(rule, 1e4))
	}
	// Output:
	// trapezoidal: slow 1.00 J, fast 1.00 J
	// genalpha: slow 1.00 J, fast 0.00 J
}

// backwardEuler is v₁ = v₀ + h a₁ and q₁ = q₀ + h v₁.
type backwardEuler struct{}

func (backwardEuler) Name() string { return "backward Euler" }

func (backwardEuler) Tableau() (integrator.Tableau, error) {
	own := []float64{0, 0, 1}
	return integrator.Tableau{Stages: []integrator.Stage{{Time: 1, Position: own, Velocity: own}}}, nil
}

// A rule of your own is a table of weights, and is compiled like the others. This
// one divides the energy by 1 + (hω)² in each step, and 1.01⁻¹⁰⁰ is 0.37.
func ExampleIntegrator() {
	fmt.Printf("%.2f J\n", energyAfter(backwardEuler{}, 100))
	// Output: 0.37 J
}
