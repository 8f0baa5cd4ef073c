// Excavator curls a bucket of soil, lifts it and slews a quarter turn, and prints
// what the three cylinders and the slew motor must deliver. The model is made of
// parts and mates, with one cylinder included three times.
//
//	go run ./examples/excavator -payload 1500
package main

import (
	"flag"
	"fmt"
	"log"
	"math"

	"mbs"
	"mbs/model/yaml"
)

const duration = 6 // s

// axis is a guided coordinate, with its change over the cycle in m or rad.
type axis struct {
	input, effort string
	change        float64
}

var axes = []axis{
	{"lift.length", "lift.push", 0.45}, {"crowd.length", "crowd.push", 0.25}, {"curl.length", "curl.push", 0.45},
	{"heading", "torque", math.Pi / 2},
}

func load(path string, payload float64) (*mbs.Simulator, error) {
	m, err := yaml.Load(path)
	if err != nil {
		return nil, err
	}
	sim, err := mbs.New(m, mbs.Options{})
	if err != nil {
		return nil, err
	}
	return sim, sim.SetParameter("payload", payload)
}

// progress goes smoothly from 0 to 1 over the cycle, with its two derivatives.
func progress(t float64) (s, rate, acceleration float64) {
	const w = 2 * math.Pi / duration
	return (t - math.Sin(w*t)/w) / duration, (1 - math.Cos(w*t)) / duration, w * math.Sin(w*t) / duration
}

// cycle guides the axes through the cycle, and shows their efforts before each step and at the end.
func cycle(sim *mbs.Simulator, show func(step int, efforts []float64)) (err error) {
	inputs, outputs := make([]mbs.Input, len(axes)), make([]mbs.Output, len(axes))
	starts, efforts := make([]float64, len(axes)), make([]float64, len(axes))
	for i, a := range axes {
		if inputs[i], err = sim.Input(a.input); err != nil {
			return err
		}
		if outputs[i], err = sim.Output(a.effort); err != nil {
			return err
		}
		starts[i] = inputs[i].Value()
	}
	for step := 0; err == nil; step++ {
		s, rate, acceleration := progress(sim.Time())
		for i, a := range axes {
			inputs[i].SetMotion(starts[i]+a.change*s, a.change*rate, a.change*acceleration)
		}
		for i := range axes {
			efforts[i] = outputs[i].Value()
		}
		if show(step, efforts); sim.Time() > duration-sim.StepSize()/2 {
			return sim.Err()
		}
		err = sim.Step()
	}
	return err
}

func main() {
	path := flag.String("model", "examples/excavator/excavator.yaml", "the model file")
	payload := flag.Float64("payload", 1000, "the soil's mass in kg")
	flag.Parse()
	sim, err := load(*path, *payload)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(" t (s)  lift (kN) crowd (kN)  curl (kN) slew (kN m)")
	err = cycle(sim, func(step int, e []float64) {
		if step%250 == 0 {
			fmt.Printf("%6.1f %10.1f %10.1f %10.1f %11.1f\n", sim.Time(), e[0]/1e3, e[1]/1e3, e[2]/1e3, e[3]/1e3)
		}
	})
	if err != nil {
		log.Fatal(err)
	}
}
