package timing

import (
	"math"
	"slices"
	"time"
)

// KernelOptions describe a computer. The zero value is an ideal one with fixed priorities.
type KernelOptions struct {
	// Name is the group of the kernel's tracks. It defaults to "kernel", with a number if that is taken.
	Name string
	// Policy defaults to [FixedPriority].
	Policy Policy
	// ContextSwitch is the execution time spent before a task's job starts, and before it resumes
	// after another task or after waiting. Only interrupts preempt it, and they do not pay it.
	ContextSwitch time.Duration
	// Inputs and Outputs are the analogue channels, from 0. See [Plant.Output] and [Plant.Input].
	Inputs  []func() float64
	Outputs []func(float64)
	// At the world's time t, the kernel's clock reads ClockOffset + (1 + ClockDrift)·t.
	ClockOffset time.Duration
	ClockDrift  float64
	// Battery feeds the kernel. While it is empty nothing runs, and jobs that arrive are lost.
	Battery *Battery
	// Power gives the watts drawn from the battery at a speed, which is 0 while the processor is idle.
	Power func(speed float64) float64
}

// Kernel is one processor with a preemptive scheduler. Periods, deadlines, sleeps and timers follow its own clock.
type Kernel struct {
	world   *World
	options KernelOptions
	named   names
	ready   []*Task // in the order that settles ties
	doomed  []*Task // killed, but not yet unwound

	running *Task
	since   time.Duration // up to which the running job has been charged
	busy    time.Duration
	speed   float64
	load    func(watts float64)

	switcher *Task // spends the time of context switches
	loaded   *Task // whose context the processor holds

	dispatcher, slice *Alarm
}

// NewKernel adds a computer to the world.
func (w *World) NewKernel(options KernelOptions) *Kernel {
	options.Name = w.NewGroup("kernel", options.Name)
	if options.Policy == nil {
		options.Policy = FixedPriority
	}
	options.Inputs, options.Outputs = slices.Clone(options.Inputs), slices.Clone(options.Outputs)
	k := &Kernel{world: w, options: options, speed: 1, named: names{}}
	k.dispatcher, k.slice = w.newAlarm(dispatching, k.dispatch), w.newAlarm(finishing, k.endSlice)
	switch {
	case !(math.Abs(options.ClockDrift) <= 0.5):
		k.failf("ClockDrift is %g, but must lie within ±0.5: 100 ppm fast is 1e-4", options.ClockDrift)
		k.options.ClockDrift = 0
	case options.ClockOffset.Abs() > never/2:
		k.failf("ClockOffset is %v, but must lie within 146 years", options.ClockOffset)
	case options.ContextSwitch < 0:
		k.failf("ContextSwitch is %v, but cannot be negative", options.ContextSwitch)
	case options.Battery == nil && options.Power != nil:
		k.failf("Power needs a Battery")
	case options.Battery != nil && options.Battery.world != w:
		k.failf("its battery belongs to another world")
	case options.Battery != nil:
		options.Battery.kernels = append(options.Battery.kernels, k)
		if options.Power != nil {
			k.load = options.Battery.NewLoad()
			k.poke()
		}
	}
	if options.ContextSwitch > 0 {
		k.switcher = k.NewInterrupt("context switch", math.MaxInt, func(j *Job) { j.Execute(options.ContextSwitch) })
	}
	return k
}

func (k *Kernel) failf(format string, args ...any) {
	k.world.failf("kernel %q: "+format, append([]any{k.options.Name}, args...)...)
}

// Busy returns how long the processor has worked, in the world's time.
func (k *Kernel) Busy() time.Duration {
	k.world.called()
	k.charge()
	return k.busy
}

// Speed returns the processor's speed, at first 1.
func (k *Kernel) Speed() float64 {
	k.world.called()
	return k.speed
}

// SetSpeed scales the processor: from now on, an execution time d takes d/speed.
func (k *Kernel) SetSpeed(speed float64) {
	if !(speed >= 1e-6 && speed <= 1e6) {
		k.failf("the speed is %g, but must lie between 1e-6 and 1e6", speed)
		return
	}
	k.charge()
	k.speed = speed
	k.poke()
}

func (k *Kernel) halted() bool { return k.options.Battery != nil && k.options.Battery.empty }

// poke asks for a dispatch, after the other events of this instant.
func (k *Kernel) poke() {
	if k.dispatcher.index < 0 {
		k.dispatcher.Set(k.world.now)
	}
}

// charge books the time since the last charge to the running job.
func (k *Kernel) charge() {
	elapsed, t := k.world.now-k.since, k.running
	k.since = k.world.now
	if t == nil || elapsed == 0 {
		return
	}
	k.busy += elapsed
	t.job.executed += elapsed
	if elapsed >= k.duration(t.job.remaining) {
		t.job.remaining = 0
	} else if k.speed == 1 {
		t.job.remaining -= elapsed
	} else {
		t.job.remaining = max(t.job.remaining-nanoseconds(float64(elapsed)*k.speed), 1)
	}
	if s := t.options.Server; s != nil {
		s.spend(elapsed)
	}
}

// duration returns how long some work takes at the present speed.
func (k *Kernel) duration(work time.Duration) time.Duration {
	if k.speed == 1 || work == 0 {
		return work
	}
	return max(nanoseconds(float64(work)/k.speed), 1)
}

// nanoseconds rounds, and saturates at never.
func nanoseconds(ns float64) time.Duration {
	if ns >= float64(never) {
		return never
	}
	return time.Duration(math.Round(ns))
}

// endSlice is called when the running job has used up its execution time, or a budget.
func (k *Kernel) endSlice() {
	k.charge()
	if t := k.running; t != nil && t.job.remaining == 0 {
		t.resume()
	}
	k.poke()
}

// dispatch gives the processor to the most urgent job.
func (k *Kernel) dispatch() {
	k.charge()
	for i := 0; i < len(k.doomed); i++ {
		if t := k.doomed[i]; t.job.killed {
			t.unwind()
			t.finish()
		}
	}
	k.doomed = k.doomed[:0]
	if t := k.running; t != nil {
		t.checkBudget()
	}
	t := k.choose()
	switch {
	case k.switcher == nil || t == nil || t.interrupt:
	case k.switcher.active: // t has inherited an interrupt's rank, but still needs its context
		t = k.switcher
	case t != k.loaded:
		k.loaded = t
		k.switcher.Release()
		return
	}
	k.switchTo(t)
	if t != nil && t.job.remaining == 0 {
		t.resume()
		if k.running != t || t.job.remaining == 0 {
			k.poke()
			return
		}
	}
	k.startSlice()
}

func (k *Kernel) switchTo(t *Task) {
	old := k.running
	if old == t {
		return
	}
	k.running = t
	if old != nil {
		old.show(stateReady)
		old.hook(Suspended)
	}
	if t == nil {
		return
	}
	// The job that ran last wins ties, so that equals never preempt.
	copy(k.ready[1:], k.ready[:slices.Index(k.ready, t)])
	k.ready[0] = t
	t.show(stateRunning)
	if t.job.started {
		t.hook(Resumed)
	} else {
		t.job.started = true
		t.noteStart()
		t.hook(Started)
	}
}

// startSlice lets the running job work until it needs the kernel again.
func (k *Kernel) startSlice() {
	t, speed := k.running, 0.0
	if t == nil {
		k.slice.Cancel()
	} else {
		t.checkBudget()
		length := k.duration(t.job.remaining)
		if t.options.Budget > 0 && !t.job.overBudget {
			length = min(length, t.options.Budget-t.job.executed)
		}
		if s := t.options.Server; s != nil {
			length = min(length, s.left)
			s.track.note()
		}
		k.slice.Set(later(k.world.now, length))
		speed = k.speed
	}
	if k.load != nil {
		k.load(k.options.Power(speed))
	}
}
