package main

import (
	"errors"
	"math"
	"path/filepath"
	"time"

	"mbs"
	"mbs/examples/steering/rig"
	"mbs/internal/figure"
	"mbs/internal/outfile"
	"mbs/realtime"
	"mbs/realtime/feedback"
	"mbs/view"
)

const (
	// recorded is the most of a manoeuvre that is kept.
	recorded      = time.Minute
	frameInterval = 20 * time.Millisecond
)

// recording keeps a manoeuvre without allocating in the loop: numbers go through a
// log, and states into room made beforehand.
type recording struct {
	name    string
	sim     *mbs.Simulator
	log     *realtime.Log
	columns []figure.Series
	frames  []mbs.State
}

func newRecording(sim *mbs.Simulator, m rig.Manoeuvre) (r *recording, err error) {
	span := min(m.Duration, recorded)
	r = &recording{name: m.Name, sim: sim, frames: make([]mbs.State, span/frameInterval+1)}
	for i := range r.frames {
		sim.Save(&r.frames[i])
	}
	r.frames = r.frames[:0]
	rows := int(span/rig.Period) + 1
	for _, name := range []string{"time (s)", "wheel (°)", "rate (°/s)", "model's torque (N·m)", "motor's torque (N·m)"} {
		r.columns = append(r.columns, figure.Series{Name: name, Values: make([]float64, 0, rows)})
	}
	r.log, err = realtime.NewLog(len(r.columns), rows, func(row []float64) error {
		for i, value := range row {
			r.columns[i].Values = append(r.columns[i].Values, value)
		}
		return nil
	})
	return r, err
}

func (r *recording) add(t time.Duration, s feedback.Status) {
	if t >= recorded {
		return
	}
	const degrees = 180 / math.Pi
	r.log.Put(t.Seconds(), s.Wheel.Angle*degrees, s.Wheel.Rate*degrees, s.ModelTorque, s.Torque)
	if t%frameInterval == 0 {
		r.frames = r.frames[:len(r.frames)+1]
		r.sim.Save(&r.frames[len(r.frames)-1])
	}
}

// save writes the plot and the animation. The log must be closed.
func (r *recording) save(folder string) error {
	recorder, err := view.NewRecorder(r.sim)
	if err != nil {
		return err
	}
	for i := range r.frames {
		if err := errors.Join(r.sim.Restore(&r.frames[i]), recorder.Record()); err != nil {
			return err
		}
	}
	path, plot := filepath.Join(folder, r.name), figure.Figure{Title: r.name, X: r.columns[0], Y: r.columns[1:]}
	return errors.Join(outfile.Write(path+".png", plot.WritePNG), recorder.Save(path+".html"))
}
