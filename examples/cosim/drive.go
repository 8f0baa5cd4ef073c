package main

import (
	"context"
	_ "embed"
	"errors"
	"math"
	"time"

	"mbs"
	"mbs/cosim"
	"mbs/internal/sample"
	"mbs/model"
	"mbs/model/yaml"
)

//go:embed kart.yaml
var kartFile []byte

// drive is the engine turning a mechanism that has the input "torque" and the output "axle_speed".
type drive struct {
	name      string
	mechanism *mbs.System
	gear      float64
	// watched is the output that runs are compared by.
	watched string
}

func newKart() (drive, error) {
	m, err := yaml.Parse("kart.yaml", kartFile)
	if err != nil {
		return drive{}, err
	}
	system, err := mbs.Compile(m, mbs.Options{})
	return drive{name: "kart", mechanism: system, gear: 7, watched: "kart.pitch"}, err
}

// newFourBar returns a row of four-bar loops, driven at the first crank against a viscous brake.
func newFourBar(loops int) (drive, error) {
	m := sample.FourBar(loops)
	m.Input("torque", "0")
	m.Force("motor", model.Actuator("foot0", "torque"))
	m.Force("brake", model.Actuator("foot0", "-100*der(foot0.angle)"))
	m.Output("axle_speed", "der(foot0.angle)")
	system, err := mbs.Compile(m, mbs.Options{})
	return drive{name: "linkage", mechanism: system, gear: 50, watched: "linkage.axle_speed"}, err
}

// system couples fresh subsystems. The mechanism's step is ratio times the engine's.
func (d drive) system(ratio float64) (cosim.System, error) {
	sim, step := d.mechanism.NewSimulator(), ratio*engineStep
	speed := d.name + ".axle_speed"
	return cosim.System{
		Parts: []cosim.Part{
			{Name: "driver", Subsystem: newDriver(), Step: rowInterval},
			{Name: "engine", Subsystem: newEngine(d.gear)},
			{Name: d.name, Subsystem: cosim.FromSimulator(sim), Step: step},
		},
		Connections: []cosim.Connection{
			{From: "driver.throttle", To: "engine.throttle"},
			{From: "engine.torque", To: d.name + ".torque"},
			{From: speed, To: "engine.load_speed"},
		},
		Bonds: []cosim.Bond{{Effort: "engine.torque", Flow: speed}},
	}, sim.SetStepSize(step)
}

// rowInterval is in s.
const rowInterval = 0.01

// trace is the record of one run.
type trace struct {
	t, watched, rpm, torque []float64
	// seconds is the time that the whole coupled run took: all parts, the master and the indicator.
	seconds  float64
	residual cosim.Residual
}

func (d drive) run(way cosim.Trial, ratio, duration float64) (r trace, err error) {
	system, err := d.system(ratio)
	if err != nil {
		return r, err
	}
	began := time.Now()
	master, err := cosim.New(way.Apply(system), cosim.Options{Scheme: way.Scheme})
	if err != nil {
		return r, err
	}
	rows := cosim.Recording{Signals: []string{d.watched, "engine.rpm", "engine.torque"}, Until: duration, Interval: rowInterval}
	err = master.Record(context.Background(), rows, func(t float64, y []float64) error {
		r.t, r.watched, r.rpm, r.torque = append(r.t, t), append(r.watched, y[0]), append(r.rpm, y[1]), append(r.torque, y[2])
		return nil
	})
	r.seconds, r.residual = time.Since(began).Seconds(), master.Residuals()[0]
	return r, errors.Join(err, master.Close())
}

// distance returns the largest difference of the watched output from that of another run.
func (r trace) distance(other trace) (worst float64) {
	for i, value := range r.watched {
		worst = max(worst, math.Abs(value-other.watched[i]))
	}
	return worst
}
