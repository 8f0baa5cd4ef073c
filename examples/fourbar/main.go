// Fourbar builds a row of N parallelograms in Go, and simulates it for 10 s at
// steps of 10 ms. Twice a turn all its bars lie on one line, which is a singular pose.
//
//	go run ./examples/fourbar -loops 100
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"time"

	"mbs"
	"mbs/model"
)

// fourBar returns cranks that stand upright 1 m apart, with a coupler from each tip
// to the next. Every bar is 1 m long and weighs 1 kg. The tips start at 1 m/s.
func fourBar(loops int) *model.Model {
	m := model.New("N-loop four-bar")
	m.Gravity = model.Vec(0, -9.81)
	crank := func(i int) string { return fmt.Sprint("crank", i) }
	tip := func(i int) model.Expr { return model.Vec(float64(i), 1) }
	for i := range loops + 1 {
		foot := model.Vec(float64(i), 0)
		m.Body(crank(i), model.Rod("1", foot, tip(i)))
		m.Joint(fmt.Sprint("foot", i), model.Pin(model.Ground, crank(i), foot))
	}
	for i := range loops {
		coupler := fmt.Sprint("coupler", i)
		m.Body(coupler, model.Rod("1", tip(i), tip(i+1)))
		m.Joint(fmt.Sprint("left", i), model.Pin(crank(i), coupler, tip(i)))
		m.Joint(fmt.Sprint("right", i), model.Pin(crank(i+1), coupler, tip(i+1)))
	}
	m.Point("tip", tip(0))
	m.Initial("der(crank0.tip.x) = 1")
	m.Output("energy", "energy")
	return m
}

// drift simulates up to a time, and returns the largest change of energy in J.
func drift(sim *mbs.Simulator, until float64) (float64, error) {
	energy, err := sim.Output("energy")
	if err != nil {
		return 0, err
	}
	first, largest := energy.Value(), 0.0
	for sim.Time() < until-sim.StepSize()/2 {
		if err := sim.Step(); err != nil {
			return 0, err
		}
		largest = math.Max(largest, math.Abs(energy.Value()-first))
	}
	return largest, sim.Err()
}

func main() {
	loops := flag.Uint("loops", 2, "number of parallelograms")
	flag.Parse()
	sim, err := mbs.New(fourBar(int(*loops)), mbs.Options{Step: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	size := sim.System().Summary()
	fmt.Printf("%d variables, %d constraints, %s engine\n", size.Variables, size.Constraints, sim.System().Options().Engine)

	start := time.Now()
	joules, err := drift(sim, 10)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d steps in %v; the energy stayed within %.3g J\n", sim.Stats().Steps, time.Since(start), joules)
}
