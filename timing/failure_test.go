package timing_test

import (
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/timing"
)

// requireNoTasks waits until no task has a goroutine.
func requireNoTasks(t *testing.T) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); taskGoroutines() > 0; runtime.Gosched() {
		require.True(t, time.Now().Before(deadline), "a task's goroutine has leaked")
	}
}

func taskGoroutines() int {
	stacks := make([]byte, 1<<18)
	all := string(stacks[:runtime.Stack(stacks, true)])
	return strings.Count(all, "created by iter.Pull") + strings.Count(all, "created by mbs/timing.")
}

func TestCloseFreesTasks(t *testing.T) {
	requireNoTasks(t)
	w, k, _ := bench(t, timing.KernelOptions{})
	deferred := false
	once(k, 0, named("done", 0), work(ms))
	once(k, 0, named("busy", 1), func(j *timing.Job) {
		defer func() { deferred = true }()
		j.Execute(time.Hour)
	})
	require.NoError(t, w.Run(time.Second))
	assert.Equal(t, 3, taskGoroutines())
	w.Close()
	assert.True(t, deferred)
	requireNoTasks(t)

	w, k, _ = bench(t, timing.KernelOptions{})
	once(k, ms, named("closer", 0), func(j *timing.Job) { w.Close(); j.Execute(ms) })
	require.NoError(t, w.Run(time.Second))
	assert.Equal(t, ms, w.Now())
	requireNoTasks(t)
}

func TestFaultyTasks(t *testing.T) {
	type job = *timing.Job
	var (
		w       *timing.World
		k       *timing.Kernel
		a, b    *timing.Monitor
		s, z    *timing.Semaphore
		box     *timing.Mailbox[int]
		partner = func(body func(job)) { once(k, 0, named("partner", 0), body) }
		forever = func(body func(job)) func(job) {
			return func(j job) {
				for {
					body(j)
				}
			}
		}
		cross = func(first, second func(job)) func(job) {
			return func(j job) { first(j); j.Sleep(ms); second(j) }
		}
	)
	for _, c := range []struct {
		name string
		is   error
		says string
		body func(job)
	}{
		{"panic", timing.ErrPanic, "failure_test.go", func(j job) { j.Execute(ms); panic("boom") }},
		{"monitors", timing.ErrDeadlock, `held by task "partner"`, func(j job) { partner(cross(b.Enter, a.Enter)); cross(a.Enter, b.Enter)(j) }},
		{"one monitor twice", timing.ErrDeadlock, `monitor "a"`, func(j job) { a.Enter(j); a.Enter(j) }},
		{"semaphores", timing.ErrDeadlock, `waits for semaphore "z"`, func(j job) { partner(cross(z.Take, s.Take)); cross(s.Take, z.Take)(j) }},
		{"periodic and blocked", timing.ErrDeadlock, `waits for mailbox "box"`, func(j job) { j.Task().SetPeriod(ms); box.Fetch(j) }},
		{"no execution time", timing.ErrStalled, "without taking time", forever(work(0))},
		{"watches the clock", timing.ErrStalled, "without taking time", forever(func(j job) { j.Now() })},
		{"polls", timing.ErrStalled, "without taking time", forever(func(job) { box.TryFetch() })},
		{"watches its figures", timing.ErrStalled, "without taking time", forever(func(j job) { j.Task().Stats() })},
		{"watches the load", timing.ErrStalled, "without taking time", forever(func(job) { k.Busy() })},
		{"locks", timing.ErrStalled, "without taking time", forever(func(j job) { a.Enter(j); a.Exit(j) })},
		{"traces", timing.ErrStalled, "without taking time", func(j job) {
			track := w.Track("a", "b")
			forever(func(job) { track.Value(1) })(j)
		}},
		{"sleeps no time", timing.ErrStalled, "again and again", forever(func(j job) { j.Sleep(0) })},
		{"releases itself", timing.ErrStalled, "again and again", func(j job) { j.Task().Release() }},
		{"ping-pong", timing.ErrStalled, `"partner"`, func(j job) {
			partner(forever(func(j job) { s.Take(j); z.Give() }))
			forever(func(j job) { z.Take(j); s.Give() })(j)
		}},
		{"recovers for ever", timing.ErrStalled, "recovers", func(j job) {
			w.After(ms, j.Task().Kill)
			forever(func(j job) {
				defer func() { _ = recover() }()
				j.Execute(ms / 3)
			})(j)
		}},
		{"negative time", nil, "cannot be negative", work(-1)},
		{"no input", nil, "no analogue input 0", func(j job) { j.AnalogIn(0) }},
		{"no output", nil, "no analogue output -1", func(j job) { j.AnalogOut(-1, 0) }},
		{"NaN", nil, "set to NaN", func(j job) { j.AnalogOut(0, math.NaN()) }},
		{"ends inside", nil, `inside monitor "a"`, func(j job) { a.Enter(j) }},
		{"never entered", nil, "without being inside", func(j job) { a.Exit(j) }},
		{"lends its job", nil, "outside its function", func(j job) { w.After(ms, func() { j.Execute(ms) }); j.Sleep(time.Second) }},
		{"other kernel", nil, "belongs to kernel", func(j job) { w.NewKernel(timing.KernelOptions{}).NewSemaphore("far", 1, 0).Take(j) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			w = timing.NewWorld(0) // the failed run must close it
			w.SetPatience(10 * time.Minute)
			plant := w.NewTransferFunction(timing.PlantOptions{Step: ms}, []float64{1}, []float64{1, 1})
			k = w.NewKernel(timing.KernelOptions{Name: "cpu", Outputs: []func(float64){plant.Input("u")}})
			a, b = k.NewMonitor(timing.MonitorOptions{Name: "a"}), k.NewMonitor(timing.MonitorOptions{Name: "b"})
			s, z, box = k.NewSemaphore("s", 1, 0), k.NewSemaphore("z", 1, 0), timing.NewMailbox[int](k, "box", 0)
			once(k, 0, named("bystander", -1), func(j job) { j.Sleep(5 * ms) })
			once(k, 0, named("culprit", 0), c.body)
			err := w.Run(100 * ms)
			require.ErrorContains(t, err, `task "culprit"`)
			assert.ErrorContains(t, err, c.says)
			assert.NotContains(t, err.Error(), "bystander")
			if c.is != nil {
				assert.ErrorIs(t, err, c.is)
			}
			requireNoTasks(t)
		})
	}
}

// The loop makes no call to the kernel. The test can end it, as the world cannot.
func TestBareLoopIsNamed(t *testing.T) {
	w, k, _ := bench(t, timing.KernelOptions{})
	var freed atomic.Bool
	w.SetPatience(10 * ms)
	once(k, 0, named("culprit", 0), func(j *timing.Job) {
		for !freed.Load() {
			runtime.Gosched()
		}
		j.Execute(ms)
	})
	err := w.Run(time.Second)
	freed.Store(true)
	require.ErrorIs(t, err, timing.ErrStalled)
	assert.ErrorContains(t, err, `task "culprit"`)
	assert.Equal(t, err, w.Run(time.Minute))
	requireNoTasks(t)
}

// A real-time loop locks its thread, and the world may be made before it and closed after it.
func TestRunOnALockedThread(t *testing.T) {
	w, k, _ := bench(t, timing.KernelOptions{})
	var task *timing.Task
	w.At(ms, func() { task = k.NewTask(timing.TaskOptions{Period: ms}, work(us)) })
	runtime.LockOSThread()
	err := w.Run(5 * ms)
	runtime.UnlockOSThread()
	require.NoError(t, err)
	require.NoError(t, w.Run(10*ms))
	assert.EqualValues(t, 9, task.Stats().Finished)
}

// A test's FailNow in a task ends the goroutine of the run.
func TestGoexitInATask(t *testing.T) {
	w, k, _ := bench(t, timing.KernelOptions{})
	once(k, 0, named("other", 1), work(time.Second))
	once(k, ms, named("culprit", 0), func(*timing.Job) { runtime.Goexit() })
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = w.Run(time.Second)
	}()
	<-done
	require.ErrorContains(t, w.Err(), "goroutine was ended")
	requireNoTasks(t)
}

func TestBadSettings(t *testing.T) {
	var w *timing.World
	var k *timing.Kernel
	task := func(o timing.TaskOptions) func() { return func() { k.NewTask(o, work(1)).Release() } }
	kernel := func(o timing.KernelOptions) func() {
		return func() { w.NewKernel(o).NewTask(timing.TaskOptions{Name: "a", Period: ms}, work(1)) }
	}
	softServer := func(policy timing.Policy) func() {
		return func() {
			w.NewKernel(timing.KernelOptions{Policy: policy}).NewServer(timing.ServerOptions{Budget: ms, Period: ms})
		}
	}
	transfer := func(numerator []float64, denominator ...float64) func() {
		return func() { w.NewTransferFunction(timing.PlantOptions{Step: ms}, numerator, denominator).Input("u")(1) }
	}
	one := []float64{1}
	var again func()
	again = func() { w.After(0, again) }
	for _, c := range []struct {
		says  string
		build func()
	}{
		{"which is past", func() { w.After(-1, func() {}) }},
		{"has no function", func() { w.At(0, nil) }},
		{"an event: panic: boom", func() { w.At(0, func() { panic("boom") }) }},
		{"events keep setting others", again},
		{"within a run", func() { w.At(0, func() { _ = w.Run(ms) }) }},
		{"name is taken", kernel(timing.KernelOptions{Name: "kernel"})},
		{"has no writer", func() { assert.Error(t, w.Stream(nil).Close()) }},
		{"would have no effect", softServer(nil)},
		{"would have no effect", softServer(timing.RateMonotonic)},
		{"would have no effect", softServer(timing.DeadlineMonotonic)},
		{"ClockDrift is NaN", kernel(timing.KernelOptions{ClockDrift: math.NaN()})},
		{"ContextSwitch is -1ns", kernel(timing.KernelOptions{ContextSwitch: -1})},
		{"needs a Battery", kernel(timing.KernelOptions{Power: math.Sqrt})},
		{`task "a" of kernel "b": its hook or policy: panic`, kernel(timing.KernelOptions{Name: "b", Policy: func(*timing.Job) int64 { panic(1) }})},
		{"cannot be negative", task(timing.TaskOptions{Period: -1})},
		{"Offset needs a Period", task(timing.TaskOptions{Offset: 1})},
		{"keeps causing itself", task(timing.TaskOptions{Hook: func(_ timing.Moment, j *timing.Job) { j.Task().Release() }})},
		{"outside its function", task(timing.TaskOptions{Hook: func(_ timing.Moment, j *timing.Job) { j.Sleep(1) }})},
		{"has no function", func() { k.NewTask(timing.TaskOptions{}, nil).Release() }},
		{"the speed is 0", func() { k.SetSpeed(0) }},
		{"at most the period", func() { task(timing.TaskOptions{Server: k.NewServer(timing.ServerOptions{Budget: 2, Period: 1})})() }},
		{"the count is 2", func() { k.NewSemaphore("s", 2, 1) }},
		{"the capacity is -1", func() { timing.NewMailbox[int](k, "box", -1).TryPost(1) }},
		{"positive Capacity", func() { w.NewBattery(timing.BatteryOptions{}).Drain(1) }},
		{"load of NaN", func() { w.NewBattery(timing.BatteryOptions{Energy: 1}).NewLoad()(math.NaN()) }},
		{"has no system", func() { w.NewMechanism(timing.PlantOptions{}, nil).Output("x")() }},
		{`did you mean "push"`, func() { w.NewMechanism(timing.PlantOptions{}, newSlider(t)).Input("psh")(1) }},
		{"denominator is zero", transfer(one, 0)},
		{"degree exceeds", transfer([]float64{1, 0}, 0, 1)},
		{"coefficient is +Inf", transfer(one, math.Inf(1))},
		{"too fast", transfer(one, 1e-300, 1e300)},
		{"may be unstable", transfer(one, 1, -1e5)},
	} {
		w, k, _ = bench(t, timing.KernelOptions{})
		c.build()
		assert.ErrorContains(t, w.Run(time.Second), c.says)
	}
}

func TestPollingOutsideAJob(t *testing.T) {
	for says, start := range map[string]func(w *timing.World, poll func()){
		"at 1ms: an event": func(w *timing.World, poll func()) { w.At(ms, poll) },
		`task "culprit"`: func(w *timing.World, poll func()) {
			hook := func(timing.Moment, *timing.Job) { poll() }
			w.NewKernel(timing.KernelOptions{}).NewTask(timing.TaskOptions{Name: "culprit", Period: ms, Hook: hook}, work(us))
		},
	} {
		w := timing.NewWorld(0)
		start(w, func() {
			for w.Now() < time.Second {
				continue
			}
		})
		err := w.Run(time.Minute)
		require.ErrorIs(t, err, timing.ErrStalled)
		assert.ErrorContains(t, err, says)
		requireNoTasks(t)
	}
}

func TestLongBacklogIsNoLoop(t *testing.T) {
	w := newWorld(t)
	k := w.NewKernel(timing.KernelOptions{})
	starved := k.NewTask(timing.TaskOptions{Period: 100 * us, Priority: 1}, work(0))
	once(k, 0, named("hog", 0), work(11*time.Second))
	require.NoError(t, w.Run(11*time.Second))
	assert.EqualValues(t, 110_001, starved.Stats().Finished)
}
