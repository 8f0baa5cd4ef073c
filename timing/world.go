package timing

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// The errors of a run wrap these, where they apply.
var (
	ErrStalled  = errors.New("no time passes")
	ErrPanic    = errors.New("panic")
	ErrDeadlock = errors.New("deadlock")
)

const (
	// never is later than any run.
	never = time.Duration(math.MaxInt64)
	// longestChain bounds the events that cause one another at one instant.
	longestChain = 100_000
	// mostCaused bounds all the events that are set for the instant in which they are set.
	mostCaused = 1 << 22
)

// World is a discrete-event simulator.
type World struct {
	now   time.Duration
	queue queue
	sets  uint64
	// dispatches are all for the present instant, and half of all events, so they are spared the heap.
	dispatches ring[*Alarm]
	spare      []*Alarm // of At and After
	err        error

	running, closed bool
	events          uint64
	depth           int // of the running event, in its chain of causes at this instant
	caused          int
	instant         instant

	named   names
	tasks   []*Task
	blocked int   // tasks in wait queues
	current *Task // whose code runs
	calls   int   // by that code since it last took time, or else by the event
	subject *Task // whose hook or policy runs
	hooks   int   // in progress

	driver   *driver
	patience atomic.Int64
	stuck    atomic.Pointer[error] // a task's code did not come back

	seed    uint64
	streams map[string]*rand.Rand

	tracks     []*Track
	trackNamed map[[2]string]*Track
	sinks      []sink
}

// instant numbers the distinct times at which events have run.
type instant uint64

// NewWorld returns an empty world at time 0.
func NewWorld(seed uint64) *World {
	w := &World{seed: seed, named: names{}, streams: map[string]*rand.Rand{}, trackNamed: map[[2]string]*Track{}}
	w.SetPatience(defaultPatience)
	return w
}

// Now returns the simulated time.
func (w *World) Now() time.Duration {
	w.called()
	return w.now
}

// Events returns how many events have run.
func (w *World) Events() uint64 { return w.events }

// At calls f at time t, which must not be past. Events at one instant run in the order in which they were set.
func (w *World) At(t time.Duration, f func()) {
	w.called()
	if f == nil {
		w.failf("the event at %v has no function", t)
		return
	}
	var a *Alarm
	if n := len(w.spare); n > 0 {
		a, w.spare = w.spare[n-1], w.spare[:n-1]
		a.f = f
	} else {
		a = w.NewAlarm(f)
		a.pooled = true
	}
	a.Set(t)
}

// After calls f when d has passed.
func (w *World) After(d time.Duration, f func()) { w.At(later(w.now, d), f) }

// later returns t + d, or never if that overflows.
func later(t, d time.Duration) time.Duration {
	if d > 0 && t > never-d {
		return never
	}
	return t + d
}

// Rand returns the random stream of that name. It depends on the seed and the name alone,
// so drawing from one stream leaves the others as they were.
func (w *World) Rand(name string) *rand.Rand {
	r := w.streams[name]
	if r == nil {
		key := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, w.seed), name...))
		r = rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])))
		w.streams[name] = r
	}
	return r
}

// Fail stops the run after the present event. The first error stays: every later [World.Run] returns it.
func (w *World) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Err returns the error with which the world has failed, if any.
func (w *World) Err() error {
	if err := w.stuck.Load(); err != nil {
		return *err
	}
	return w.err
}

func (w *World) failf(format string, args ...any) { w.Fail(fmt.Errorf(format, args...)) }

// Run runs the events up to and including the time until. Call it again to go on.
// Once the world has a task, they run on a goroutine of its own while Run waits.
func (w *World) Run(until time.Duration) error {
	switch {
	case w.Err() != nil:
		w.Close()
		return w.Err()
	case w.running:
		w.failf("at %v: Run was called from within a run", w.now)
		return w.err
	case w.closed:
		return errors.New("the world is closed")
	case until < w.now:
		return fmt.Errorf("cannot run until %v: the time is already %v", until, w.now)
	}
	if len(w.tasks) == 0 {
		w.runEvents(until)
	}
	if len(w.tasks) > 0 {
		w.drive(until)
	}
	return w.Err()
}

func (w *World) runEvents(until time.Duration) {
	w.running = true
	defer func() {
		if p := recover(); p != nil {
			w.failEvent(p)
		}
		w.running, w.depth, w.current, w.hooks = false, 0, nil, 0
	}()
	w.loop(until)
}

// failEvent reports a panic outside any job.
func (w *World) failEvent(p any) {
	err := panicError(p)
	if p == (unwound{}) {
		err = fmt.Errorf("%w: it made %d calls without returning; only a task can wait\n%s", ErrStalled, mostCalls, debug.Stack())
	}
	if w.subject != nil {
		w.subject.failf("its hook or policy: %w", err)
	} else {
		w.failf("at %v: an event: %w", w.now, err)
	}
}

func (w *World) loop(until time.Duration) {
	for w.err == nil && !w.closed && (w.driver != nil || len(w.tasks) == 0) {
		a := w.nextAlarm(until)
		if a == nil {
			w.moveTo(until)
			w.checkDeadlock()
			return
		}
		f := a.f
		if w.depth = a.depth; w.depth > longestChain || w.caused > mostCaused {
			w.failStalled()
			return
		}
		if a.pooled {
			a.f = nil
			w.spare = append(w.spare, a)
		}
		w.events++
		w.calls = 0
		f()
	}
}

// nextAlarm takes the next alarm and moves the clock to it, unless that is after until.
func (w *World) nextAlarm(until time.Duration) *Alarm {
	first := entry{at: never}
	if len(w.queue) > 0 {
		first = w.queue[0]
	}
	if w.dispatches.count > 0 && (first.at > w.now || phase(first.order) > dispatching) {
		a := w.dispatches.pop()
		a.index = -1
		return a
	}
	if first.at > until || first.at == never {
		return nil
	}
	w.moveTo(first.at)
	return w.queue.remove(0)
}

func (w *World) moveTo(t time.Duration) {
	if t > w.now {
		w.now, w.caused = t, 0
		w.instant++
	}
}

func panicError(p any) error { return fmt.Errorf("%w: %v\n%s", ErrPanic, p, debug.Stack()) }

// Close ends the simulation and frees the goroutines of its tasks. A run that fails closes the world itself.
func (w *World) Close() {
	if w.stuck.Load() != nil {
		return
	}
	was := w.closed
	w.closed = true
	if w.driver != nil && !was && !w.running { // else the driver frees the tasks when the present event ends
		w.drive(w.now)
	}
}
