package timing

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// Stream writes a trace as it happens, in the JSON Trace Event Format that Perfetto reads.
// A group is a process, a track's spans and marks are on a thread, and its values are a counter.
type Stream struct {
	world  *World
	out    io.Writer
	text   []byte
	pids   map[string]int
	places []place // by the tracks' ids
	err    error
	closed bool
}

// place is where a track is drawn.
type place struct {
	pid   int // 0 until the track is first used
	named bool
}

const streamBuffer = 32 << 10

// Stream writes all tracks to out from now on, in memory that does not grow. A failed write fails the world.
// [Stream.Close] completes the file.
func (w *World) Stream(out io.Writer) *Stream {
	s := &Stream{world: w, out: out, pids: map[string]int{}, text: make([]byte, 0, 2*streamBuffer)}
	s.text = append(s.text, `{"otherData":{"format":"mbs timing","version":1},"traceEvents":[`...)
	if out == nil {
		s.err = errors.New("the trace has no writer")
		w.Fail(s.err)
	}
	w.addSink(s)
	return s
}

// Close ends the open spans at the present and completes the file. It does not close the writer.
func (s *Stream) Close() error {
	if err := s.world.stuck.Load(); err != nil {
		return *err
	}
	if s.closed {
		return s.err
	}
	s.closed = true
	for _, t := range s.world.tracks {
		t.endSpan(s)
		if sample, fresh := t.unnoted(); fresh {
			s.value(t, sample)
		}
	}
	s.world.sinks = slices.DeleteFunc(s.world.sinks, func(other sink) bool { return other == s })
	s.text = append(s.text, "\n]}\n"...)
	s.flush()
	return s.err
}

func (s *Stream) flush() {
	if s.err == nil {
		if _, err := s.out.Write(s.text); err != nil {
			s.err = fmt.Errorf("writing the trace: %w", err)
			s.world.Fail(s.err)
		}
	}
	s.text = s.text[:0]
}

func (s *Stream) span(t *Track, span Span) {
	s.begin('X', s.process(t), s.thread(t), span.Label)
	s.micros(`,"ts":`, span.Start)
	s.micros(`,"dur":`, span.End-span.Start)
	s.end("}")
}

func (s *Stream) mark(t *Track, m Mark) {
	s.begin('i', s.process(t), s.thread(t), m.Label)
	s.micros(`,"ts":`, m.Time)
	s.end(`,"s":"t"}`)
}

func (s *Stream) value(t *Track, sample Sample) {
	pid := s.process(t)
	s.begin('C', pid, pid, t.name)
	s.micros(`,"ts":`, sample.Time)
	s.text = strconv.AppendFloat(append(s.text, `,"args":{"value":`...), sample.Value, 'g', -1, 64)
	s.end("}}")
}

// process returns the number of a track's group, and names it at its first use.
// Processes are odd and threads even, since viewers take a thread with a process's number for its main one.
func (s *Stream) process(t *Track) int {
	for len(s.places) <= t.id {
		s.places = append(s.places, place{})
	}
	p := &s.places[t.id]
	if p.pid == 0 {
		if p.pid = s.pids[t.group]; p.pid == 0 {
			p.pid = 2*len(s.pids) + 1
			s.name("process_name", p.pid, p.pid, t.group)
			s.pids[t.group] = p.pid
		}
	}
	return p.pid
}

// thread returns the number of a track whose process is known, and names it at its first use.
func (s *Stream) thread(t *Track) int {
	tid := 2*t.id + 2
	if p := &s.places[t.id]; !p.named {
		p.named = true
		s.name("thread_name", p.pid, tid, t.name)
	}
	return tid
}

func (s *Stream) name(kind string, pid, tid int, name string) {
	s.begin('M', pid, tid, kind)
	s.text = appendQuoted(append(s.text, `,"args":{"name":`...), name)
	s.end("}}")
}

func (s *Stream) begin(phase byte, pid, tid int, name string) {
	if len(s.pids) > 0 { // the first event names the first process
		s.text = append(s.text, ',')
	}
	s.text = append(append(s.text, "\n{\"ph\":\""...), phase)
	s.text = strconv.AppendInt(append(s.text, `","pid":`...), int64(pid), 10)
	s.text = strconv.AppendInt(append(s.text, `,"tid":`...), int64(tid), 10)
	s.text = appendQuoted(append(s.text, `,"name":`...), name)
}

func (s *Stream) end(text string) {
	if s.text = append(s.text, text...); len(s.text) >= streamBuffer {
		s.flush()
	}
}

// micros writes a time in the format's microseconds, with every nanosecond.
func (s *Stream) micros(key string, t time.Duration) {
	s.text = append(s.text, key...)
	start := len(s.text)
	s.text = strconv.AppendInt(s.text, int64(t/1000), 10)
	ns, digits := t%1000, len(s.text)-start
	if ns == 0 {
		return
	}
	s.text = append(s.text, '.', '0'+byte(ns/100), '0'+byte(ns/10%10), '0'+byte(ns%10))
	// Perfetto multiplies by 1000 and truncates. It would read 1.005 as 1004 ns, and drop a span that then overlaps
	// the one before. A 1 as the 15th digit, or else as a tenth of a nanosecond, prevents that.
	if time.Duration(float64(t)/1000*1000) < t {
		const nudge = "00000000001"
		s.text = append(s.text, nudge[min(digits, len(nudge))-1:]...)
	}
}

// appendQuoted appends a JSON string, without the allocations of encoding/json. Invalid UTF-8 becomes U+FFFD.
func appendQuoted(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r < ' ' || r == '<':
			dst = append(dst, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}
