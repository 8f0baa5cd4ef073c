package timing

import "time"

// Runtime is what a controller needs of its computer. A function written against it runs unchanged
// as a simulated [Job], and against the clock with package mbs/timing/live.
type Runtime interface {
	// Now reads the computer's clock.
	Now() time.Duration
	// Execute stands for the time that the code before it takes.
	Execute(d time.Duration)
	// SleepUntil waits until the clock reads t.
	SleepUntil(t time.Duration)
	// AnalogIn samples an input channel.
	AnalogIn(channel int) float64
	// AnalogOut holds an output channel at a value.
	AnalogOut(channel int, value float64)
}

// Job is one run of a task's function. The task uses the same Job for its next run.
// Calls that take time or wait are for that function alone, on its own goroutine.
type Job struct {
	task              *Task
	arrival, deadline time.Duration
	remaining         time.Duration // of the present Execute, at speed 1
	executed          time.Duration

	started, killed, ended   bool
	overBudget, overDeadline bool
	owesBudget, owesDeadline bool // the handler has yet to run
}

// Task returns the job's task.
func (j *Job) Task() *Task { return j.task }

// Now reads the kernel's clock.
func (j *Job) Now() time.Duration { return j.task.kernel.Now() }

// Arrival returns when the job arrived, by the kernel's clock.
func (j *Job) Arrival() time.Duration { return j.arrival }

// Deadline returns the absolute deadline by the kernel's clock, or the largest Duration if there is none.
func (j *Job) Deadline() time.Duration { return j.deadline }

// SetDeadline changes this job's absolute deadline.
func (j *Job) SetDeadline(at time.Duration) {
	t := j.task
	t.kernel.world.called()
	j.deadline = at
	if t.overdue != nil && t.active {
		if at == never {
			t.overdue.Cancel()
		} else {
			t.overdue.Set(t.kernel.global(at))
		}
	}
	t.kernel.poke()
}

// Executed returns the processor time that the job has had.
func (j *Job) Executed() time.Duration {
	j.task.kernel.world.called()
	j.task.kernel.charge()
	return j.executed
}

// Execute returns when the job has had the processor for d, divided by the kernel's speed. It can be preempted meanwhile.
func (j *Job) Execute(d time.Duration) {
	switch t := j.task; {
	case !t.mayWait("Execute") || d == 0:
	case d < 0:
		t.abortf("the execution time is %v, but cannot be negative", d)
	default:
		j.remaining = d
		t.suspend()
	}
}

// Sleep leaves the processor for d, by the kernel's clock.
func (j *Job) Sleep(d time.Duration) { j.SleepUntil(later(j.Now(), d)) }

// SleepUntil leaves the processor until the kernel's clock reads at. If that is past, the job goes behind its equals.
func (j *Job) SleepUntil(at time.Duration) {
	if t := j.task; t.mayWait("Sleep") {
		t.waker.Set(t.kernel.global(at))
		t.pause(stateSleeping)
	}
}

// AnalogIn samples one of [KernelOptions.Inputs] at this instant.
func (j *Job) AnalogIn(channel int) float64 {
	t := j.task
	t.kernel.world.called()
	inputs := t.kernel.options.Inputs
	if channel < 0 || channel >= len(inputs) || inputs[channel] == nil {
		t.abortf("there is no analogue input %d: the kernel has %d Inputs, counted from 0", channel, len(inputs))
		return 0
	}
	return inputs[channel]()
}

// AnalogOut sets one of [KernelOptions.Outputs] at this instant.
func (j *Job) AnalogOut(channel int, value float64) {
	t := j.task
	t.kernel.world.called()
	switch outputs := t.kernel.options.Outputs; {
	case channel < 0 || channel >= len(outputs) || outputs[channel] == nil:
		t.abortf("there is no analogue output %d: the kernel has %d Outputs, counted from 0", channel, len(outputs))
	case !finite(value):
		t.abortf("analogue output %d was set to %g", channel, value)
	default:
		outputs[channel](value)
	}
}
