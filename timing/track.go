package timing

import (
	"math"
	"time"
)

// Track is one row of a trace. Until [World.Record] or [World.Stream] is called, writing to it costs next to nothing.
type Track struct {
	world       *World
	id          int
	group, name string
	state       string
	since       time.Duration
	// present is set for a quantity that is known between its samples, so that its curve can reach the end of a trace.
	present func() float64
	last    Sample
}

// sink receives what tracks are told. A span arrives when it ends.
type sink interface {
	span(t *Track, s Span)
	mark(t *Track, m Mark)
	value(t *Track, s Sample)
}

// addSink starts a trace, in which each followed quantity begins at the present.
func (w *World) addSink(s sink) {
	w.sinks = append(w.sinks, s)
	for _, t := range w.tracks {
		t.follow(t.present)
	}
}

// Span is a time spent in one state.
type Span struct {
	Start, End time.Duration
	Label      string
}

// Mark is a labelled instant.
type Mark struct {
	Time  time.Duration
	Label string
}

// Sample is a value at an instant.
type Sample struct {
	Time  time.Duration
	Value float64
}

// Track returns the track of that name in a group, such as a kernel or a network. The first call makes it.
func (w *World) Track(group, name string) *Track {
	t := w.trackNamed[[2]string{group, name}]
	if t == nil {
		t = &Track{world: w, id: len(w.tracks), group: group, name: name}
		w.tracks = append(w.tracks, t)
		w.trackNamed[[2]string{group, name}] = t
	}
	return t
}

// State begins a span that lasts until the next call. The label "" is idle. Idle spans, and those of no length, are not kept.
func (t *Track) State(label string) {
	t.world.called()
	if len(t.world.sinks) > 0 {
		t.endSpan(t.world.sinks...)
	}
	t.state, t.since = label, t.world.now
}

func (t *Track) endSpan(sinks ...sink) {
	if now := t.world.now; t.state != "" && now > t.since {
		for _, s := range sinks {
			s.span(t, Span{t.since, now, t.state})
		}
	}
}

// Mark labels the present instant.
func (t *Track) Mark(label string) {
	t.world.called()
	for _, s := range t.world.sinks {
		s.mark(t, Mark{t.world.now, label})
	}
}

// Value notes a number. One that is not finite becomes the mark "not finite".
func (t *Track) Value(v float64) {
	t.world.called()
	for _, s := range t.world.sinks {
		if finite(v) {
			s.value(t, Sample{t.world.now, v})
		} else {
			s.mark(t, Mark{t.world.now, "not finite"})
		}
	}
}

// follow makes t the track of a quantity that runs straight from one note to the next, and notes it.
func (t *Track) follow(present func() float64) {
	t.present, t.last.Time = present, -1
	t.note()
}

// note writes a followed quantity unless that would repeat the last sample. A jump needs a note on each side.
func (t *Track) note() {
	if len(t.world.sinks) == 0 {
		return
	}
	if s, fresh := t.unnoted(); fresh {
		t.last = s
		t.Value(s.Value)
	}
}

// unnoted returns the present value of a followed quantity, if it is not the last sample.
func (t *Track) unnoted() (s Sample, fresh bool) {
	if t.present == nil {
		return s, false
	}
	s = Sample{t.world.now, t.present()}
	return s, s != t.last
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
