package timing

import (
	"iter"
	"runtime"
)

// coroutine runs a task's jobs on a goroutine that takes turns with the world's.
type coroutine struct {
	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool

	inBody    bool
	unwinding bool
	throws    int  // of unwound, in this job
	stubborn  bool // it recovers from them all

	lastInstant instant
	resumes     int // at lastInstant
}

// unwound is the panic that ends a job or an event early.
type unwound struct{}

const (
	// mostCalls bounds the calls that a job or an event makes without taking time.
	mostCalls  = 1 << 22
	mostThrows = 1000
)

// called counts a call from a job or an event, and ends one that would spin for ever.
func (w *World) called() {
	if w.running || w.current != nil {
		if w.calls++; w.calls > mostCalls {
			w.stall()
		}
	}
}

func (w *World) stall() {
	if w.current == nil {
		panic(unwound{})
	}
	w.current.failf("%w: it made %d calls without taking time; a loop needs an Execute or a Sleep", ErrStalled, mostCalls)
	w.current.throw()
}

// resume runs the job's code until it needs time, waits or ends.
func (t *Task) resume() {
	w := t.kernel.world
	if w.err != nil || w.closed {
		return
	}
	if t.lastInstant != w.instant {
		t.lastInstant, t.resumes = w.instant, 0
	}
	t.resumes++
	if t.job.killed {
		t.unwind()
	} else {
		t.wokenFrom = nil
		t.enter()
	}
	switch {
	case !t.inBody:
		t.finish()
	case !t.isReady:
		t.hook(Suspended)
	}
}

func (t *Task) enter() {
	w := t.kernel.world
	if t.next == nil {
		t.next, t.stop = iter.Pull(t.serve)
	}
	w.current, w.calls = t, 0
	w.driver.watch(t)
	w.current, w.calls = nil, 0
}

func (t *Task) serve(yield func(struct{}) bool) {
	t.yield = yield
	for t.runBody(); yield(struct{}{}); {
		t.runBody()
	}
}

func (t *Task) runBody() {
	t.inBody = true
	defer func() {
		t.inBody, t.unwinding, t.throws = false, false, 0
		if p := recover(); p != nil && p != (unwound{}) {
			t.failf("%w", panicError(p))
		}
	}()
	t.body(&t.job)
}

// suspend hands control back to the kernel, until the job is to go on.
func (t *Task) suspend() {
	t.yield(struct{}{})
	if t.unwinding {
		t.throw()
	}
}

// pause suspends a job that is no longer ready.
func (t *Task) pause(state string) {
	t.leave()
	t.show(state)
	t.suspend()
}

// mayWait reports whether the caller is the task's own job. It ends a job that has no future.
func (t *Task) mayWait(call string) bool {
	w := t.kernel.world
	if w.current != t || w.hooks > 0 {
		t.failf("%s was called on its job from outside its function", call)
		return false
	}
	w.called()
	if t.unwinding || t.job.killed || w.err != nil {
		t.throw()
	}
	return true
}

// abortf fails the world, and ends the job if it is the caller.
func (t *Task) abortf(format string, args ...any) {
	t.failf(format, args...)
	if t.kernel.world.current == t {
		t.throw()
	}
}

// throw unwinds the job from within. Against a loop that recovers every time, the last resort is Goexit.
func (t *Task) throw() {
	t.unwinding = true
	if t.throws++; t.throws <= mostThrows {
		panic(unwound{})
	}
	if !t.stubborn {
		t.stubborn = true
		if !t.kernel.world.closed {
			t.failf("%w: it recovers from every attempt to end its job", ErrStalled)
		}
		t.yield(struct{}{})
	}
	runtime.Goexit()
}

// unwind ends a suspended job from outside.
func (t *Task) unwind() {
	if t.inBody && !t.stubborn {
		t.unwinding = true
		t.enter()
	}
}

// free ends the task's goroutine.
func (t *Task) free() {
	if t.next == nil {
		return
	}
	t.unwind()
	if t.stubborn {
		// iter.Pull passes Goexit on to the caller of stop, so that must be a goroutine to spare.
		done := make(chan struct{})
		go func() {
			defer close(done)
			t.stop()
		}()
		<-done
	} else {
		t.stop()
	}
	t.next = nil
}
