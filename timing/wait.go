package timing

import (
	"fmt"
	"strings"
)

// waitQueue holds the jobs that wait for one thing. A woken job looks again, since a more urgent one may have come first.
type waitQueue struct {
	kernel  *Kernel
	name    string
	tasks   []*Task
	monitor *Monitor // whose entrance this is, if any
}

func newWaitQueue(k *Kernel, kind, name string) waitQueue {
	return waitQueue{kernel: k, name: fmt.Sprintf("%s %q", kind, name)}
}

// admit checks that j may wait here.
func (q *waitQueue) admit(j *Job) bool {
	if j == nil {
		q.kernel.failf("%s was given no job", q.name)
		return false
	}
	if j.task.kernel != q.kernel {
		j.task.abortf("%s belongs to kernel %q", q.name, q.kernel.options.Name)
		return false
	}
	return j.task.mayWait(q.name)
}

// approach is admit, and then lets a more urgent job go first if the caller has just made one ready.
func (q *waitQueue) approach(j *Job) bool {
	if !q.admit(j) {
		return false
	}
	if k := q.kernel; k.dispatcher.Pending() && k.choose() != j.task {
		j.task.suspend()
	}
	return true
}

func (q *waitQueue) wait(t *Task) {
	q.tasks = append(q.tasks, t)
	t.waitsIn = q
	q.kernel.world.blocked++
	t.pause(stateBlocked)
}

func (q *waitQueue) remove(t *Task) {
	q.tasks = without(q.tasks, t)
	t.waitsIn = nil
	q.kernel.world.blocked--
}

// wakeOne readies the most urgent job, or of equals the one that has waited longest.
func (q *waitQueue) wakeOne() {
	if len(q.tasks) == 0 {
		return
	}
	best := q.tasks[0]
	for _, t := range q.tasks[1:] {
		if t.urgency().beats(best.urgency()) {
			best = t
		}
	}
	q.remove(best)
	best.wokenFrom = q
	best.makeReady()
}

func (q *waitQueue) wakeAll() {
	for _, t := range q.tasks {
		t.waitsIn = nil
		t.makeReady()
	}
	q.kernel.world.blocked -= len(q.tasks)
	q.tasks = q.tasks[:0]
}

// checkDeadlock fails the world if jobs wait, and no event is left that could wake them.
func (w *World) checkDeadlock() {
	if w.blocked == 0 {
		return
	}
	for _, e := range w.queue {
		t := e.alarm.releases
		if futile := e.at == never || e.alarm.passive || t != nil && t.waitsIn != nil && t.options.Hook == nil; !futile {
			return
		}
	}
	var stuck []string
	for _, t := range w.tasks {
		if t.waitsIn != nil && !t.options.Daemon && !t.kernel.halted() {
			stuck = append(stuck, fmt.Sprintf("%v waits for %s", t, t.waitsIn.name))
		}
	}
	if len(stuck) > 0 {
		w.failf("by %v: %w: %s, and nothing is left to happen; a task that may wait for ever needs Daemon", w.now, ErrDeadlock, list(stuck))
	}
}

// failStalled reports a chain of events at one instant, with the tasks that are in it.
func (w *World) failStalled() {
	const often = 100
	var busy []string
	for _, t := range w.tasks {
		if t.lastInstant == w.instant && t.resumes > often {
			busy = append(busy, t.String())
		}
	}
	if len(busy) == 0 {
		w.failf("at %v: %w: events keep setting others for the same instant", w.now, ErrStalled)
	} else {
		w.failf("at %v: %w: %s ran again and again; a loop needs an Execute or a Sleep", w.now, ErrStalled, list(busy))
	}
}

func list(items []string) string {
	const most = 8
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, ", ")
}
