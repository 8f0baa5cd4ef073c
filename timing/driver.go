package timing

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"time"
)

// driver is the goroutine on which a world with tasks runs, while the caller of Run watches it.
// The caller cannot do the work itself: it may lock and unlock its thread between calls, as a
// real-time loop does, and the Go runtime ends the process if a coroutine is resumed so.
type driver struct {
	orders chan time.Duration // to run until
	done   chan struct{}
	timer  *time.Timer
	exited bool // by runtime.Goexit

	// turn is odd while a task's code runs, and abandoned once the caller has given up on it.
	turn  atomic.Int64
	turns int64
	task  atomic.Pointer[Task]
}

const (
	abandoned       = -1
	defaultPatience = 10 * time.Second
	// looks is how often a task is seen at one place before it is given up. Counting looks, not
	// time, spares a process that was stopped as a whole, as by a debugger.
	looks = 10
)

// SetPatience sets how long, in real time, a task's code may run before it takes simulated time, waits or returns.
// It is 10 s at first, and 0 is for ever. After that, [World.Run] returns an error that names the task. Go cannot stop
// a bare loop, so the world's goroutines stay until that code ends, and nothing in the world may be used again.
func (w *World) SetPatience(d time.Duration) { w.patience.Store(int64(d)) }

// drive runs the events on the driver's goroutine.
func (w *World) drive(until time.Duration) {
	if w.driver == nil {
		w.driver = &driver{orders: make(chan time.Duration), done: make(chan struct{}), timer: time.NewTimer(never)}
		go w.serve(w.driver)
	}
	d := w.driver
	d.orders <- until
	defer d.timer.Stop()
	for last, seen := int64(0), 0; ; {
		patience := time.Duration(w.patience.Load())
		if patience > 0 {
			d.timer.Reset(patience / looks)
		}
		select {
		case <-d.done:
			if d.exited {
				runtime.Goexit()
			}
			return
		case <-d.timer.C:
		}
		if turn := d.turn.Load(); turn != last || turn%2 == 0 {
			last, seen = turn, 0
		} else if seen++; seen >= looks && w.giveUp(turn, patience) {
			return
		}
	}
}

func (w *World) giveUp(turn int64, patience time.Duration) bool {
	t := w.driver.task.Load()
	if !w.driver.turn.CompareAndSwap(turn, abandoned) {
		return false
	}
	err := fmt.Errorf("%v: %w: its code has run for %v of real time without an Execute or a Sleep; if it needs so long, call SetPatience", t, ErrStalled, patience)
	w.stuck.Store(&err)
	return true
}

func (w *World) serve(d *driver) {
	returned := false
	defer func() {
		defer close(d.done)
		d.exited = !returned
		if d.exited {
			w.failf("at %v: the run's goroutine was ended", w.now)
		}
		w.closed = true
		for i := 0; i < len(w.tasks); i++ {
			w.tasks[i].free()
		}
	}()
	for w.runEvents(<-d.orders); w.err == nil && !w.closed; w.runEvents(<-d.orders) {
		d.done <- struct{}{}
	}
	returned = true
}

// watch runs a task's code under the eye of the caller of Run.
func (d *driver) watch(t *Task) {
	if d.turns == abandoned {
		t.next()
		return
	}
	d.turns += 2
	d.task.Store(t)
	d.turn.Store(d.turns - 1)
	t.next()
	if d.turn.Swap(d.turns) == abandoned {
		d.turns, t.kernel.world.closed = abandoned, true
	}
}
