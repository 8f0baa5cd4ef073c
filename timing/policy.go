package timing

import (
	"cmp"
	"reflect"
	"slices"
)

// Policy ranks a job: the smallest rank runs. Equals run in the order in which they became ready, and never preempt.
// It is asked anew whenever the kernel chooses, and must change nothing. Interrupts come before all ranks.
type Policy func(*Job) int64

// FixedPriority ranks by [TaskOptions.Priority].
func FixedPriority(j *Job) int64 { return int64(j.task.options.Priority) }

// RateMonotonic ranks by period. An aperiodic task's relative deadline stands for its period.
func RateMonotonic(j *Job) int64 {
	return int64(cmp.Or(j.task.options.Period, j.task.relativeDeadline()))
}

// DeadlineMonotonic ranks by relative deadline.
func DeadlineMonotonic(j *Job) int64 { return int64(j.task.relativeDeadline()) }

// EarliestDeadline (EDF) ranks by absolute deadline: that of the task's [Server], if it has one.
func EarliestDeadline(j *Job) int64 {
	if s := j.task.options.Server; s != nil {
		return int64(s.deadline)
	}
	return int64(j.deadline)
}

// ignoresServers reports whether p is one of the fixed policies above. The user's own may call EarliestDeadline.
func (p Policy) ignoresServers() bool {
	return slices.ContainsFunc([]Policy{FixedPriority, RateMonotonic, DeadlineMonotonic}, func(fixed Policy) bool {
		return reflect.ValueOf(p).Pointer() == reflect.ValueOf(fixed).Pointer()
	})
}

type urgency struct {
	interrupt bool
	rank      int64
}

func (u urgency) beats(v urgency) bool {
	if u.interrupt != v.interrupt {
		return u.interrupt
	}
	return u.rank < v.rank
}

// urgency is the job's own, or that of the most urgent job that waits for it through any chain of monitors.
func (t *Task) urgency() urgency {
	u := urgency{t.interrupt, int64(t.options.Priority)}
	if !t.interrupt {
		w := t.kernel.world
		outer := w.subject
		w.subject = t
		u.rank = t.kernel.options.Policy(&t.job)
		w.subject = outer
	}
	for _, m := range t.held {
		if m.options.NoInheritance {
			continue
		}
		for _, waiter := range m.queue.tasks {
			if v := waiter.urgency(); v.beats(u) {
				u = v
			}
		}
	}
	return u
}

// choose returns the job that should run, or nil.
func (k *Kernel) choose() (best *Task) {
	if k.halted() {
		return nil
	}
	var most urgency
	for _, t := range k.ready {
		if s := t.options.Server; s != nil && s.throttled {
			continue
		}
		if u := t.urgency(); best == nil || u.beats(most) {
			best, most = t, u
		}
	}
	return best
}
