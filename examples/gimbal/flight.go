package main

import (
	_ "embed"
	"errors"
	"math"
	"time"

	"mbs"
	"mbs/model"
	"mbs/model/yaml"
)

//go:embed gimbal.yaml
var modelFile []byte

// A flight lasts duration seconds and is looked at every sample. The beam starts 22° off,
// so the tracking is judged only after the time of acquisition, which ringing would outlast.
const duration, sample, acquisition = 8.0, 0.005, 0.25

// gains are those of both controllers, in V/rad, V/(rad s) and V s/rad.
type gains struct {
	P float64 `json:"kp"`
	I float64 `json:"ki"`
	D float64 `json:"kd"`
}

func (g gains) parameters() map[string]float64 {
	return map[string]float64{"kp": g.P, "ki": g.I, "kd": g.D}
}

func gainsOf(sim *mbs.Simulator) (gains, error) {
	p, errP := sim.Parameter("kp")
	i, errI := sim.Parameter("ki")
	d, errD := sim.Parameter("kd")
	return gains{p, i, d}, errors.Join(errP, errI, errD)
}

func load() (*model.Model, error) { return yaml.Parse("gimbal.yaml", modelFile) }

// compile makes the values the defaults of their parameters, so that generated code has them too.
func compile(values map[string]float64) (*mbs.System, error) {
	m, err := load()
	if err != nil {
		return nil, err
	}
	for name, value := range values {
		if err := m.Set(name, value); err != nil {
			return nil, err
		}
	}
	return mbs.Compile(m, mbs.Options{})
}

// fly steps a new simulator through the flight, and calls look at t = 0 and after every sample.
func fly(sim *mbs.Simulator, look func() error) error {
	for k := range int(duration/sample) + 1 {
		if err := sim.StepTo(float64(k) * sample); err != nil {
			return err
		}
		if err := look(); err != nil {
			return err
		}
	}
	return nil
}

// A score holds root mean squares: of the angle from the beam to the target in rad,
// and of the two motors' currents together in A.
type score struct{ tracking, current float64 }

func judge(system *mbs.System, g gains) (score, error) {
	sim := system.NewSimulator()
	miss, errMiss := sim.Output("error")
	pan, errPan := sim.Output("pan_current")
	tilt, errTilt := sim.Output("tilt_current")
	if err := errors.Join(errMiss, errPan, errTilt, sim.SetParameters(g.parameters())); err != nil {
		return score{}, err
	}
	var misses, currents, count float64
	err := fly(sim, func() error {
		if sim.Time() >= acquisition {
			e, a, b := miss.Value(), pan.Value(), tilt.Value()
			misses, currents, count = misses+e*e, currents+a*a+b*b, count+1
		}
		return sim.Err()
	})
	return score{math.Sqrt(misses / count), math.Sqrt(currents / count)}, err
}

const timedFlights = 5

// stepTime returns the time in µs of a whole flight over its number of steps, for the quickest of a few flights.
func stepTime(system *mbs.System, now func() time.Time) (float64, error) {
	least := math.Inf(1)
	for range timedFlights {
		sim := system.NewSimulator()
		began := now()
		if err := sim.StepTo(duration); err != nil {
			return 0, err
		}
		least = min(least, 1e6*now().Sub(began).Seconds()/float64(sim.Stats().Steps))
	}
	return least, nil
}
