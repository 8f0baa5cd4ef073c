package timing

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// TaskOptions describe a task. The zero value is an aperiodic one with no deadline.
type TaskOptions struct {
	// Name defaults to "task", with a number if that is taken.
	Name string
	// Period is the time between jobs, of which the first arrives Offset after the task is made.
	// Without a period, jobs come from [Task.Release] alone.
	Period, Offset time.Duration
	// Deadline is counted from a job's arrival, and defaults to the period. A late job goes on, and later ones queue.
	Deadline time.Duration
	// Priority is for [FixedPriority]: the smaller wins.
	Priority int
	// Budget is the processor time that a job may use before OnBudget is called.
	Budget time.Duration
	// OnDeadline and OnBudget run as interrupts of priority 0 when a job overruns. They may call late.Kill.
	// For a job whose deadline passes in the queue, OnDeadline runs when the job ahead has ended.
	OnDeadline, OnBudget func(handler *Job, late *Task)
	// Server limits the task's share of the processor.
	Server *Server
	// Hook is told of each turn in a job's life. It takes no time, and may change attributes.
	Hook func(Moment, *Job)
	// Log writes each finished job's times, in seconds, to the tracks "NAME response", "NAME latency" and "NAME execution".
	Log bool
	// Daemon says that the task may wait for ever, as one that serves a mailbox does, without that being a deadlock.
	Daemon bool
}

// Moment is a turn in the life of a job.
type Moment int

// The moments of a job.
const (
	Arrived   Moment = iota // a job has come; if it must queue, the hook is given the one ahead of it
	Released                // it is the task's present job
	Started                 // it has the processor for the first time
	Suspended               // it is preempted, or waits, or sleeps
	Resumed                 // it has the processor again
	Finished                // its function has returned
	Killed                  // it was ended by [Task.Kill]
)

// String returns the constant's name in lower case.
func (m Moment) String() string {
	if m < Arrived || m > Killed {
		return fmt.Sprintf("Moment(%d)", int(m))
	}
	return [...]string{"arrived", "released", "started", "suspended", "resumed", "finished", "killed"}[m]
}

// The labels of a task's track.
const (
	stateRunning  = "running"
	stateReady    = "ready"
	stateBlocked  = "blocked"
	stateSleeping = "sleeping"
)

// Task is a function that a kernel runs once for each job, one job at a time.
type Task struct {
	kernel    *Kernel
	options   TaskOptions
	interrupt bool
	body      func(*Job)
	coroutine

	job     Job
	active  bool // job is in use
	isReady bool
	backlog backlog

	waitsIn, wokenFrom *waitQueue
	held               []*Monitor

	lastPeriodic             time.Duration // the arrival that the next is counted from
	nextPeriodic             time.Duration
	periodic, waker, overdue *Alarm
	onDeadline, onBudget     *Task

	track     *Track
	logs      [3]*Track
	stats     TaskStats
	lastStart time.Duration

	responses, latencies, executions, periods series
}

// NewTask adds a task whose jobs run body. The body's code takes no time, except in the calls of its [Job].
func (k *Kernel) NewTask(options TaskOptions, body func(*Job)) *Task {
	w := k.world
	name, fresh := k.named.claim("task", options.Name)
	options.Name = name
	t := &Task{kernel: k, options: options, body: body, lastPeriodic: never, track: w.Track(k.options.Name, name)}
	t.job.task = t
	t.periodic, t.waker = w.NewAlarm(t.tick), w.NewAlarm(t.makeReady)
	t.periodic.releases = t
	w.tasks = append(w.tasks, t)
	switch {
	case !fresh:
		t.failf("the name is taken")
	case body == nil:
		t.failf("it has no function")
	case min(options.Period, options.Offset, options.Deadline, options.Budget) < 0:
		t.failf("Period, Offset, Deadline and Budget cannot be negative")
	case options.Period == 0 && options.Offset != 0:
		t.failf("Offset needs a Period; to start one job later, call Release from a timer")
	case options.Server != nil && options.Server.kernel != k:
		t.failf("its server belongs to another kernel")
	case options.Period > 0:
		t.setPeriodic(later(k.now(), options.Offset))
	}
	t.addOverrunHandlers()
	if options.Log {
		for i, what := range [...]string{" response", " latency", " execution"} {
			t.logs[i] = w.Track(k.options.Name, name+what)
		}
	}
	return t
}

// NewInterrupt adds an interrupt handler, which [Task.Release] triggers. Under every policy handlers preempt
// tasks, and one another by priority: the smaller wins.
func (k *Kernel) NewInterrupt(name string, priority int, body func(*Job)) *Task {
	t := k.NewTask(TaskOptions{Name: name, Priority: priority}, body)
	t.interrupt = true
	return t
}

// String names the task and its kernel.
func (t *Task) String() string {
	return fmt.Sprintf("task %q of kernel %q", t.options.Name, t.kernel.options.Name)
}

func (t *Task) failf(format string, args ...any) {
	w := t.kernel.world
	w.failf("at %v: %v: "+format, append([]any{w.now, t}, args...)...)
}

// Options returns the task's present attributes.
func (t *Task) Options() TaskOptions { return t.options }

// SetPriority changes the priority at once.
func (t *Task) SetPriority(priority int) {
	t.kernel.world.called()
	t.options.Priority = priority
	t.kernel.poke()
}

// SetPeriod changes the period. The next job arrives that long after the last periodic one, or now if that is past
// or the task had no period. A first job that is still to come keeps its time. 0 ends the periodic arrivals.
func (t *Task) SetPeriod(period time.Duration) {
	old := t.options.Period
	if !t.set(&t.options.Period, "period", period) {
		return
	}
	switch now := t.kernel.now(); {
	case period == 0:
		t.periodic.Cancel()
	case old == 0:
		t.lastPeriodic = never
		t.setPeriodic(now)
	case t.lastPeriodic != never:
		t.setPeriodic(max(later(t.lastPeriodic, period), now))
	}
}

// SetDeadline changes the relative deadline of jobs yet to arrive. [Job.SetDeadline] changes the present job's.
func (t *Task) SetDeadline(deadline time.Duration) { t.set(&t.options.Deadline, "deadline", deadline) }

// SetBudget changes the budget, of the present job too. 0 is no limit. A job that is given more after an overrun can overrun again.
func (t *Task) SetBudget(budget time.Duration) {
	if t.set(&t.options.Budget, "budget", budget) && budget > t.job.Executed() {
		t.job.overBudget = false
	}
}

func (t *Task) set(attribute *time.Duration, name string, value time.Duration) bool {
	t.kernel.world.called()
	if value < 0 {
		t.failf("the %s is %v, but cannot be negative", name, value)
		return false
	}
	*attribute = value
	t.kernel.poke()
	return true
}

func (t *Task) relativeDeadline() time.Duration {
	return cmp.Or(t.options.Deadline, t.options.Period, never)
}

func (t *Task) setPeriodic(at time.Duration) {
	t.nextPeriodic = at
	t.periodic.Set(t.kernel.global(at))
}

func (t *Task) tick() {
	t.lastPeriodic = t.nextPeriodic
	t.setPeriodic(later(t.lastPeriodic, t.options.Period))
	t.arrive(t.lastPeriodic)
}

// Release makes a job arrive now. It may be called from anywhere: a task, an event, or before the run.
func (t *Task) Release() { t.arrive(t.kernel.Now()) }

func (t *Task) arrive(at time.Duration) {
	if t.kernel.halted() {
		return
	}
	t.stats.Arrived++
	t.track.Mark("arrival")
	if t.active {
		if !t.backlog.push(at, t.relativeDeadline()) {
			t.failf("more than %d jobs are queued: they arrive faster than they end", mostQueued)
		}
		t.hook(Arrived)
		return
	}
	t.begin(at, t.relativeDeadline())
	t.hook(Arrived)
	t.hook(Released)
}

// begin makes a job the present one, and puts it last among the ready.
func (t *Task) begin(arrival, deadline time.Duration) {
	t.active = true
	t.job = Job{task: t, arrival: arrival}
	t.makeReady()
	if deadline != never {
		deadline = later(arrival, deadline)
	}
	t.job.SetDeadline(deadline)
}

func (t *Task) makeReady() {
	k := t.kernel
	t.isReady = true
	k.ready = append(k.ready, t)
	if s := t.options.Server; s != nil {
		s.join()
	}
	t.show(stateReady)
	k.poke()
}

// leave takes the job off the processor and out of the ready queue.
func (t *Task) leave() {
	k := t.kernel
	if k.running == t {
		k.running = nil
		k.slice.Cancel()
	}
	if k.loaded == t {
		k.loaded = nil
	}
	if t.isReady {
		t.isReady = false
		k.ready = without(k.ready, t)
		if s := t.options.Server; s != nil {
			s.ready--
		}
	}
	k.poke()
}

func without[T comparable](list []T, item T) []T {
	i := slices.Index(list, item)
	return slices.Delete(list, i, i+1)
}

// finish ends the present job, and begins the next if one is queued.
func (t *Task) finish() {
	moment := Finished
	if t.job.killed {
		moment = Killed
		t.abandon()
	} else if len(t.held) > 0 {
		t.failf("its job ended inside %s: call Exit first", t.held[0].queue.name)
	}
	if w := t.kernel.world; t.job.arrival < t.kernel.now() {
		w.depth, w.caused = 0, 0 // a backlog is no loop, however long
	}
	t.noteEnd()
	t.job.ended = true
	t.hook(moment)
	t.leave()
	t.active, t.job.killed = false, false
	if t.overdue != nil {
		t.overdue.Cancel()
	}
	arrival, deadline, queued := t.backlog.pop()
	if !queued {
		t.show("")
		return
	}
	s := t.options.Server
	if s != nil {
		s.ready++ // the server does not fall idle between queued jobs
	}
	t.begin(arrival, deadline)
	if s != nil {
		s.ready--
	}
	t.hook(Released)
}

func (t *Task) show(state string) {
	if t.track.state != state {
		t.track.State(state)
	}
}

// deepestHooks bounds hooks that cause one another.
const deepestHooks = 1000

func (t *Task) hook(m Moment) {
	if t.options.Hook == nil {
		return
	}
	w := t.kernel.world
	if w.hooks >= deepestHooks {
		t.failf("%w: its hook keeps causing itself", ErrStalled)
	}
	if w.err != nil {
		return
	}
	outer := w.subject
	w.subject = t
	w.hooks++
	t.options.Hook(m, &t.job)
	w.hooks--
	w.subject = outer
}
