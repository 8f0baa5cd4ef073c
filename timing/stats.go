package timing

import "time"

// TaskStats sum up a task's jobs so far. Times are by the kernel's clock, except Execution.
type TaskStats struct {
	Arrived, Finished, Killed int64
	// Missed counts the jobs that were unfinished when their deadline passed, whether they have ended or not.
	Missed     int64
	OverBudget int64
	// Response runs from arrival to finish, and Latency from arrival to start.
	Response, Latency Summary
	// Execution is the processor time of finished jobs.
	Execution Summary
	// Period is the time from one job's start to the next's: the period achieved.
	Period Summary
}

// Summary describes a series of times. All is 0 if there are none.
type Summary struct {
	Count          int64
	Min, Mean, Max time.Duration
}

// series is a Summary in the making.
type series struct {
	Summary
	sum float64
}

func (s *series) add(d time.Duration) {
	if s.Count == 0 {
		s.Min, s.Max = d, d
	}
	s.Count++
	s.Min, s.Max = min(s.Min, d), max(s.Max, d)
	s.sum += float64(d)
}

func (s series) summary() Summary {
	s.Mean = nanoseconds(s.sum / float64(max(s.Count, 1)))
	return s.Summary
}

// Stats returns the task's figures.
func (t *Task) Stats() TaskStats {
	stats, now := t.stats, t.kernel.Now()
	stats.Response, stats.Latency = t.responses.summary(), t.latencies.summary()
	stats.Execution, stats.Period = t.executions.summary(), t.periods.summary()
	stats.Missed += t.backlog.overdue(now)
	if t.active && !t.job.ended && t.job.late(now) {
		stats.Missed++
	}
	return stats
}

func (j *Job) late(now time.Duration) bool { return j.overDeadline || now > j.deadline }

func (t *Task) noteStart() {
	now := t.kernel.now()
	if t.latencies.Count > 0 {
		t.periods.add(now - t.lastStart)
	}
	t.lastStart = now
	t.latencies.add(now - t.job.arrival)
}

func (t *Task) noteEnd() {
	now, j := t.kernel.now(), &t.job
	if j.late(now) {
		t.stats.Missed++
		t.track.Mark("late")
	}
	if j.killed {
		t.stats.Killed++
		t.track.Mark("killed")
		return
	}
	t.stats.Finished++
	t.responses.add(now - j.arrival)
	t.executions.add(j.executed)
	if t.options.Log {
		for i, d := range [...]time.Duration{now - j.arrival, t.lastStart - j.arrival, j.executed} {
			t.logs[i].Value(d.Seconds())
		}
	}
}
