package timing

// Kill ends the task's present job, if it has one, at this instant. The job's deferred calls run, but can take
// no time, and it leaves its monitors. Queued jobs stay. A job that kills itself goes on until it needs time or returns.
func (t *Task) Kill() {
	k := t.kernel
	k.world.called()
	if !t.active || t.job.killed || t.job.ended {
		return
	}
	t.job.killed = true
	t.stopWaiting()
	k.doomed = append(k.doomed, t)
	k.poke()
}

// stopWaiting takes a killed job out of its queue. A wake-up that it has not used goes to the next in line.
func (t *Task) stopWaiting() {
	t.waker.Cancel()
	if q := t.waitsIn; q != nil {
		q.remove(t)
	}
	if q := t.wokenFrom; q != nil {
		t.wokenFrom = nil
		q.wakeOne()
	}
}

func (t *Task) abandon() {
	t.stopWaiting()
	for len(t.held) > 0 {
		t.held[len(t.held)-1].release()
	}
}

func (t *Task) addOverrunHandlers() {
	k, o := t.kernel, t.options
	// handler runs f once for the job that overran, unless that job has ended meanwhile.
	handler := func(suffix string, owed *bool, f func(*Job, *Task)) *Task {
		return k.NewInterrupt(o.Name+suffix, 0, func(j *Job) {
			if *owed && t.active {
				*owed = false
				f(j, t)
			}
		})
	}
	if o.OnBudget != nil {
		t.onBudget = handler(" budget", &t.job.owesBudget, o.OnBudget)
	}
	if o.OnDeadline != nil {
		t.onDeadline = handler(" deadline", &t.job.owesDeadline, o.OnDeadline)
		t.overdue = k.world.newAlarm(checking, func() {
			t.job.overDeadline, t.job.owesDeadline = true, true
			t.onDeadline.Release()
		})
	}
}

// checkBudget finds a job that has used its budget and wants more.
func (t *Task) checkBudget() {
	j := &t.job
	if budget := t.options.Budget; budget == 0 || j.overBudget || j.executed < budget || j.remaining == 0 {
		return
	}
	j.overBudget, j.owesBudget = true, true
	t.stats.OverBudget++
	t.track.Mark("over budget")
	if t.onBudget != nil {
		t.onBudget.Release()
	}
}
