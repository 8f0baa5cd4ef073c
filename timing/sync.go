package timing

import (
	"fmt"
	"math"
)

// Semaphore counts. It has no owner, and so no priority inheritance.
type Semaphore struct {
	count, most int
	queue       waitQueue
}

// NewSemaphore returns a semaphore that starts at count and never exceeds most: 1 for a binary one, 0 for no limit.
func (k *Kernel) NewSemaphore(name string, count, most int) *Semaphore {
	if most == 0 {
		most = math.MaxInt
	}
	if count < 0 || count > most {
		k.failf("semaphore %q: the count is %d, but must lie between 0 and %d", name, count, most)
	}
	return &Semaphore{count, most, newWaitQueue(k, "semaphore", name)}
}

// Take waits until the count is positive, and lowers it.
func (s *Semaphore) Take(j *Job) {
	for s.queue.approach(j) {
		if s.count > 0 {
			s.count--
			return
		}
		s.queue.wait(j.task)
	}
}

// Give raises the count, and wakes the most urgent job that waits. It may be called from anywhere.
func (s *Semaphore) Give() {
	s.queue.kernel.world.called()
	if s.count < s.most {
		s.count++
	}
	s.queue.wakeOne()
}

// MonitorOptions describe a monitor.
type MonitorOptions struct {
	// Name is that of the monitor's track, whose states name the task inside.
	Name string
	// NoInheritance leaves the job inside at its own rank, whoever waits.
	NoInheritance bool
}

// Monitor admits one job at a time. That job inherits the rank of those that wait for it,
// also through other monitors, under every policy.
type Monitor struct {
	options MonitorOptions
	owner   *Task
	queue   waitQueue
	track   *Track
}

// NewMonitor returns a free monitor.
func (k *Kernel) NewMonitor(options MonitorOptions) *Monitor {
	name, fresh := k.named.claim("monitor", options.Name)
	if !fresh {
		k.failf("monitor %q: the name is taken", name)
	}
	m := &Monitor{options: options, queue: newWaitQueue(k, "monitor", name), track: k.world.Track(k.options.Name, name)}
	m.queue.monitor = m
	return m
}

// Enter waits until the monitor is free, and takes it. A wait that closes a circle of monitors fails the world.
func (m *Monitor) Enter(j *Job) {
	for m.queue.approach(j) {
		t := j.task
		if m.owner == nil {
			m.owner, t.held = t, append(t.held, m)
			m.track.State(t.options.Name)
			return
		}
		m.checkCircle(t)
		m.queue.wait(t)
	}
}

// awaited returns the monitor that m's owner waits to enter, or nil.
func (m *Monitor) awaited() *Monitor {
	if m.owner == nil || m.owner.waitsIn == nil {
		return nil
	}
	return m.owner.waitsIn.monitor
}

func (m *Monitor) checkCircle(t *Task) {
	last := m
	for last != nil && last.owner != t {
		last = last.awaited()
	}
	if last == nil {
		return
	}
	var circle []string
	for link := m; link != nil; link = link.awaited() {
		circle = append(circle, fmt.Sprintf("waits for %s, held by task %q", link.queue.name, link.owner.options.Name))
	}
	t.abortf("%w: it %s; enter monitors once each, and in one order", ErrDeadlock, list(circle))
}

// Exit frees the monitor. It is safe to defer.
func (m *Monitor) Exit(j *Job) {
	m.queue.kernel.world.called()
	switch {
	case j == nil:
		m.queue.admit(j)
	case m.owner == j.task:
		m.release()
	case !j.task.unwinding: // else it was killed while it waited for an event
		j.task.abortf("it left %s without being inside", m.queue.name)
	}
}

func (m *Monitor) release() {
	m.owner.held = without(m.owner.held, m)
	m.owner = nil
	m.track.State("")
	m.queue.wakeAll()
	m.queue.kernel.poke()
}

// Event wakes the jobs that wait for it. It has no memory: a notice that nobody awaits is lost.
type Event struct {
	monitor *Monitor
	queue   waitQueue
}

// NewEvent returns a condition variable of a monitor, or a free event if that is nil.
func (k *Kernel) NewEvent(name string, monitor *Monitor) *Event {
	if monitor != nil && monitor.queue.kernel != k {
		k.failf("event %q: its monitor belongs to another kernel", name)
	}
	return &Event{monitor, newWaitQueue(k, "event", name)}
}

// Wait waits for a notice. The job must be inside the event's monitor, if it has one, and is outside meanwhile.
func (e *Event) Wait(j *Job) {
	switch {
	case !e.queue.admit(j):
	case e.monitor == nil:
		e.queue.wait(j.task)
	default:
		e.monitor.Exit(j)
		e.queue.wait(j.task)
		e.monitor.Enter(j)
	}
}

// Notify wakes the most urgent job that waits. It may be called from anywhere.
func (e *Event) Notify() {
	e.queue.kernel.world.called()
	e.queue.wakeOne()
}

// NotifyAll wakes every job that waits. It may be called from anywhere.
func (e *Event) NotifyAll() {
	e.queue.kernel.world.called()
	e.queue.wakeAll()
}
