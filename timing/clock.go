package timing

import "time"

// Now reads the kernel's own clock.
func (k *Kernel) Now() time.Duration { return k.local(k.world.Now()) }

func (k *Kernel) now() time.Duration { return k.local(k.world.now) }

// local returns the clock's reading at the world's time t.
func (k *Kernel) local(t time.Duration) time.Duration {
	if k.options.ClockDrift != 0 {
		t = later(t, nanoseconds(float64(t)*k.options.ClockDrift))
	}
	return later(t, k.options.ClockOffset)
}

// global returns the first instant, from now on, at which the clock has reached a reading.
func (k *Kernel) global(reading time.Duration) time.Duration {
	now := k.world.now
	if reading <= k.local(now) {
		return now
	}
	t := later(reading, -k.options.ClockOffset)
	if reading == never || t == never {
		return never
	}
	if drift := k.options.ClockDrift; drift != 0 {
		t = later(t, nanoseconds(-float64(t)*drift/(1+drift)))
		for t < never && k.local(t) < reading {
			t++
		}
		for t < never && t > now && k.local(t-1) >= reading {
			t--
		}
	}
	return max(t, now)
}

// Timer calls a function by a kernel's clock. It is silent while the kernel's battery is empty.
type Timer struct {
	kernel       *Kernel
	alarm        *Alarm
	next, period time.Duration
}

// NewTimer returns a timer that is not yet set. The function takes no time, and is often an interrupt's [Task.Release].
func (k *Kernel) NewTimer(f func()) *Timer {
	if f == nil {
		k.failf("a timer has no function")
	}
	t := &Timer{kernel: k}
	t.alarm = k.world.NewAlarm(func() {
		if t.period > 0 {
			t.next = later(t.next, t.period)
			t.alarm.Set(k.global(t.next))
		}
		if !k.halted() {
			f()
		}
	})
	return t
}

// Set makes the timer expire when the kernel's clock reads at, or now if that is past, and then every period unless that is 0.
func (t *Timer) Set(at, period time.Duration) {
	if period < 0 {
		t.kernel.failf("a timer's period is %v, but cannot be negative", period)
		return
	}
	t.next, t.period = max(at, t.kernel.now()), period
	t.alarm.Set(t.kernel.global(at))
}

// Cancel unsets the timer.
func (t *Timer) Cancel() { t.alarm.Cancel() }

// Pending reports whether the timer is set.
func (t *Timer) Pending() bool { return t.alarm.Pending() }
