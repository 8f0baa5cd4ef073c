package timing

import "time"

// Alarm is an event that can be set, moved and cancelled any number of times without allocating.
type Alarm struct {
	world  *World
	f      func()
	index  int // in the queue, or -1
	phase  phase
	depth  int
	pooled bool

	// These tell which alarms cannot end a deadlock.
	passive  bool  // it runs no code of the user's
	releases *Task // it only releases this task
}

// phase orders the events of one instant. It fills the top bits of an entry's order.
type phase uint64

const (
	finishing   phase = iota << 61 // a job has had its execution time
	ordinary                       // releases, timers, and all events of the user
	dispatching                    // a kernel chooses who runs; such an alarm is set for now, and never moved or cancelled
	checking                       // a deadline has passed
)

// NewAlarm returns an alarm that calls f. It is not yet set.
func (w *World) NewAlarm(f func()) *Alarm {
	if f == nil {
		w.failf("an alarm has no function")
	}
	return w.newAlarm(ordinary, f)
}

func (w *World) newAlarm(p phase, f func()) *Alarm {
	return &Alarm{world: w, f: f, index: -1, phase: p}
}

// Set makes the alarm go off at time t, in place of any time for which it was set. A past t fails the world.
func (a *Alarm) Set(t time.Duration) {
	w := a.world
	w.called()
	a.depth = 0
	if t <= w.now {
		if t < w.now {
			w.failf("at %v: an event was set for %v, which is past", w.now, t)
			return
		}
		if w.running {
			a.depth = w.depth + 1
			w.caused++
		}
	}
	if a.phase == dispatching {
		a.index = 0
		w.dispatches.push(a)
		return
	}
	w.sets++
	e := entry{t, uint64(a.phase) | w.sets, a}
	if a.index < 0 {
		w.queue = append(w.queue, e)
		a.index = len(w.queue) - 1
	}
	w.queue.place(a.index, e)
}

// Cancel unsets the alarm.
func (a *Alarm) Cancel() {
	if a.index >= 0 {
		a.world.queue.remove(a.index)
	}
}

// Pending reports whether the alarm is set and has yet to go off.
func (a *Alarm) Pending() bool {
	a.world.called()
	return a.index >= 0
}

type entry struct {
	at    time.Duration
	order uint64
	alarm *Alarm
}

func (e *entry) before(f *entry) bool { return e.at < f.at || e.at == f.at && e.order < f.order }

// queue is a binary heap whose alarms know their places. container/heap would allocate for each entry.
type queue []entry

// place puts e in the hole at i, moving the hole up or down as the order needs.
func (q queue) place(i int, e entry) {
	for i > 0 && e.before(&q[(i-1)/2]) {
		parent := (i - 1) / 2
		q[i] = q[parent]
		q[i].alarm.index = i
		i = parent
	}
	for child := 2*i + 1; child < len(q); child = 2*i + 1 {
		if child+1 < len(q) && q[child+1].before(&q[child]) {
			child++
		}
		if !q[child].before(&e) {
			break
		}
		q[i] = q[child]
		q[i].alarm.index = i
		i = child
	}
	q[i] = e
	e.alarm.index = i
}

func (q *queue) remove(i int) *Alarm {
	a, n := (*q)[i].alarm, len(*q)-1
	last := (*q)[n]
	*q = (*q)[:n]
	if i < n {
		q.place(i, last)
	}
	a.index = -1
	return a
}
