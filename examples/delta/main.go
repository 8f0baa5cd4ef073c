// Delta moves a delta robot's platform through four points, and prints where it
// settles and the torques that hold it there. The model has one leg, repeated three times.
//
//	go run ./examples/delta
package main

import (
	"flag"
	"fmt"
	"log"
	"math"

	"mbs"
	"mbs/model/yaml"
)

// The dimensions of delta.yaml, in m.
const base, plate, upper, lower = 0.2, 0.05, 0.3, 0.8

// A move takes travel seconds, and then rests for settle.
const travel, settle = 0.3, 1.7

type point struct{ x, y, z float64 }

var stops = []point{{0.2, 0, -0.8}, {0, 0.15, -0.65}, {-0.2, -0.1, -0.8}, {0, 0, -0.75}}

// armAngle returns the angle below the horizontal at which a leg reaches the platform at p.
func armAngle(leg int, p point) float64 {
	sin, cos := math.Sincos(float64(leg) * 2 * math.Pi / 3)
	out, side := p.x*cos+p.y*sin+plate-base, p.y*cos-p.x*sin
	reach := math.Hypot(out, p.z)
	return math.Atan2(-p.z, out) - math.Acos((upper*upper+reach*reach+side*side-lower*lower)/(2*upper*reach))
}

func load(path string) (*mbs.Simulator, error) {
	m, err := yaml.Load(path)
	if err != nil {
		return nil, err
	}
	return mbs.New(m, mbs.Options{})
}

// moveTo ramps each servo's target to the angle for p, and waits. It returns the
// outputs: the platform's position and tilt, and the three torques.
func moveTo(sim *mbs.Simulator, p point) (outputs [7]float64, err error) {
	var targets [3]mbs.Input
	for leg := range targets {
		if targets[leg], err = sim.Input(fmt.Sprintf("leg[%d].target", leg)); err != nil {
			return outputs, err
		}
		now := targets[leg].Value()
		targets[leg].SetMotion(now, (armAngle(leg, p)-now)/travel, 0)
	}
	if err := sim.StepTo(sim.Time() + travel); err != nil {
		return outputs, err
	}
	for leg, target := range targets {
		target.Set(armAngle(leg, p))
	}
	if err := sim.StepTo(sim.Time() + settle); err != nil {
		return outputs, err
	}
	err = sim.Outputs(outputs[:])
	return outputs, err
}

func main() {
	path := flag.String("model", "examples/delta/delta.yaml", "the model file")
	flag.Parse()
	sim, err := load(*path)
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range stops {
		outputs, err := moveTo(sim, p)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("t = %.0f s: at %7.4f m, held by %6.3f N m\n", sim.Time(), outputs[:3], outputs[4:])
	}
}
