// Package view records a motion, and writes it as one HTML page that works
// offline: an animation, and plots of the outputs. See docs/viewing.md.
//
// Recording never changes the motion. However long the run, the recorder's memory
// and the page's size stay bounded.
package view

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"mbs"
	"mbs/internal/core"
)

// What a page holds at most.
const (
	mostFrames    = 4000
	mostNumbers   = 3_000_000 // in all frames together
	mostBodies    = 5000
	mostReactions = 500
	mostOutputs   = 100
)

// Recorder keeps frames of one simulator's motion. It is for one goroutine at a time.
type Recorder struct {
	sim *core.Simulator
	// reader holds the latest recorded state, so that sim is only ever copied.
	reader  *core.Simulator
	tracker *tracker
	scene   *scene
	outputs []string
	notes   []string

	// frames holds one of every stride records, and at most room of them.
	frames          []frame
	room            int
	records, stride int64
	// values are the latest outputs, and extremes theirs since the last frame.
	values   []float64
	extremes []extent
}

// frame is one instant of the motion.
type frame struct {
	time          float64
	poses, forces []float32
	values        []float64
	// extremes covers the records since the frame before, so that thinning hides no peak.
	extremes []extent
}

// extent is a range of values. It is empty if low > high.
type extent struct{ low, high float64 }

var noExtent = extent{math.Inf(1), math.Inf(-1)}

func (e extent) join(f extent) extent { return extent{min(e.low, f.low), max(e.high, f.high)} }

// NewRecorder prepares to record a simulator, which costs about as much as
// compiling it. Bodies are drawn for the parameters as they are now. It reads the
// model's mesh files; one that cannot be read is among the [Recorder.Warnings].
func NewRecorder(sim *mbs.Simulator) (*Recorder, error) {
	if sim == nil {
		return nil, errors.New("the simulator is nil")
	}
	r := &Recorder{sim: (*core.Simulator)(sim), reader: (*core.Simulator)(sim.Clone()), stride: 1}
	d, err := newDrawing(r.sim)
	if err != nil {
		return nil, err
	}
	r.scene = newScene(d)
	if r.tracker, err = newTracker(r.sim, r.scene); err != nil {
		return nil, err
	}
	if r.outputs = sim.System().Summary().Outputs; len(r.outputs) > mostOutputs {
		r.scene.warn("only the first %d of %d outputs are plotted", mostOutputs, len(r.outputs))
		r.outputs = r.outputs[:mostOutputs]
	}
	r.values, r.extremes = make([]float64, len(r.outputs)), slices.Repeat([]extent{noExtent}, len(r.outputs))
	width := poseLen*len(r.scene.Bodies) + 3*len(r.scene.Reactions) + 6*len(r.outputs)
	r.room = min(mostFrames, mostNumbers/(width+1)) &^ 1
	return r, nil
}

// Record notes the simulator's present state. Call it after every step, or as often
// as you like; time must not go back. When the frames grow too many, every second
// one is dropped. An output that cannot be computed leaves a gap in its plot.
func (r *Recorder) Record() error {
	switch now, last := r.sim.Time(), r.reader.Time(); {
	case r.records > 0 && now < last:
		return fmt.Errorf("the time went back from %g s to %g s; use a new recorder for another run", last, now)
	case r.records > 0 && now == last:
		return nil
	}
	r.reader.SetState(r.sim.State())
	for i := range r.values {
		value, err := r.reader.Output(i)
		if r.values[i] = math.NaN(); err == nil {
			r.values[i], r.extremes[i] = value, r.extremes[i].join(extent{value, value})
		}
	}
	if r.records++; (r.records-1)%r.stride != 0 {
		return nil
	}
	r.frames = append(r.frames, r.capture())
	for i := range r.extremes {
		r.extremes[i] = noExtent
	}
	if len(r.frames) > r.room {
		r.thin()
	}
	return nil
}

func (r *Recorder) capture() frame {
	f := frame{time: r.reader.Time(), values: slices.Clone(r.values), extremes: slices.Clone(r.extremes)}
	f.poses, f.forces = r.tracker.read(r.reader.State())
	return f
}

// thin drops every second of an odd number of frames.
func (r *Recorder) thin() {
	kept := r.frames[:1]
	for i := 2; i < len(r.frames); i += 2 {
		f := r.frames[i]
		for k, e := range r.frames[i-1].extremes {
			f.extremes[k] = f.extremes[k].join(e)
		}
		kept = append(kept, f)
	}
	clear(r.frames[len(kept):])
	r.frames, r.stride = kept, 2*r.stride
}

// allFrames returns the frames, which end with the latest record.
func (r *Recorder) allFrames() []frame {
	if (r.records-1)%r.stride == 0 {
		return r.frames
	}
	return append(slices.Clip(r.frames), r.capture())
}

// Note adds a line of plain text to the page, such as why the run ended.
func (r *Recorder) Note(text string) { r.notes = append(r.notes, text) }

// Warnings returns what the page leaves out, such as a missing mesh. The page shows them too.
func (r *Recorder) Warnings() []string { return slices.Clone(r.scene.warnings) }
