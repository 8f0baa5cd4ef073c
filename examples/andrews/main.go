// Andrews simulates Andrews' squeezer, seven bodies in three loops that a motor
// spins up to 11,000 rpm in 30 ms, and compares its angles with the published ones.
// It uses mixed coordinates and the index-1 formulation, at steps of 0.01 ms.
//
//	go run ./examples/andrews
package main

import (
	"flag"
	"fmt"
	"log"

	"mbs"
	"mbs/coords"
	"mbs/formulation"
	"mbs/model/yaml"
)

// published holds the angles in rad at t = 0.03 s, from the Test Set for IVP
// Solvers (Mazzia and Magherini, University of Bari).
var published = []struct {
	name  string
	angle float64
}{
	{"beta", 15.81077119629904},
	{"theta", -15.75637105984298},
	{"gamma", 0.04082224013073101},
	{"phi", -0.5347301163226948},
	{"delta", 0.5244099658805304},
	{"omega", 0.5347301163226948},
	{"epsilon", 1.048080741042263},
}

func load(path string, step float64) (*mbs.Simulator, error) {
	m, err := yaml.Load(path)
	if err != nil {
		return nil, err
	}
	return mbs.New(m, mbs.Options{Step: step, Coordinates: coords.Mixed{}, Formulation: formulation.Index1{}})
}

// finalAngles returns the angles at t = 0.03 s, in the order of published.
func finalAngles(sim *mbs.Simulator) ([]float64, error) {
	if err := sim.StepTo(0.03); err != nil {
		return nil, err
	}
	var angles []float64
	for _, p := range published {
		output, err := sim.Output(p.name)
		if err != nil {
			return nil, err
		}
		angles = append(angles, output.Value())
	}
	return angles, sim.Err()
}

func main() {
	path := flag.String("model", "testdata/andrews.yaml", "the model file")
	step := flag.Float64("step", 1e-5, "time step in s")
	flag.Parse()
	sim, err := load(*path, *step)
	if err != nil {
		log.Fatal(err)
	}
	angles, err := finalAngles(sim)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%-8s %13s %13s %10s\n", "rad", "simulated", "published", "difference")
	for i, p := range published {
		fmt.Printf("%-8s %13.8f %13.8f %10.1e\n", p.name, angles[i], p.angle, angles[i]-p.angle)
	}
}
