package timing_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/timing"
)

// bench is a recorded world with one kernel.
func bench(t *testing.T, options timing.KernelOptions) (*timing.World, *timing.Kernel, *timing.Recording) {
	w := newWorld(t)
	return w, w.NewKernel(options), w.Record()
}

func named(name string, priority int) timing.TaskOptions {
	return timing.TaskOptions{Name: name, Priority: priority}
}

func TestEqualsWaitAndInterruptsPreempt(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{})
	once(k, 2*ms, named("c", -5), work(ms))
	once(k, 0, named("a", -5), work(4*ms))
	once(k, ms, named("b", -5), work(ms))
	slow, fast := k.NewInterrupt("slow", 9, work(2*ms)), k.NewInterrupt("fast", 8, work(ms))
	w.At(3*ms, slow.Release)
	w.At(4*ms, fast.Release)
	require.NoError(t, w.Run(20*ms))
	for name, want := range map[string][]float64{"a": {0, 3, 6, 7}, "slow": {3, 4, 5, 6}, "fast": {4, 5}, "b": {7, 8}, "c": {8, 9}} {
		assert.Equal(t, want, running(r, name), name)
	}
}

// The policy is least attained service, and a timer asks it every millisecond.
func TestUserPolicy(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{Policy: func(j *timing.Job) int64 { return int64(j.Executed()) }})
	once(k, 0, named("a", 0), work(3*ms))
	once(k, 0, named("b", 0), work(3*ms))
	k.NewTimer(k.NewInterrupt("tick", 0, work(0)).Release).Set(ms, ms)
	require.NoError(t, w.Run(9*ms))
	assert.Equal(t, []float64{0, 1, 3, 5}, running(r, "a"))
	assert.Equal(t, []float64{1, 3, 5, 6}, running(r, "b"))
}

func TestContextSwitch(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{ContextSwitch: ms})
	once(k, 0, named("low", 2), work(5*ms))
	once(k, 3*ms, named("high", 1), work(2*ms))
	w.At(8*ms, k.NewInterrupt("interrupt", 0, work(ms)).Release)
	require.NoError(t, w.Run(20*ms))
	assert.Equal(t, []float64{0, 1, 3, 4, 6, 7}, running(r, "context switch"))
	assert.Equal(t, []float64{4, 6}, running(r, "high"))
	assert.Equal(t, []float64{1, 3, 7, 8, 9, 11}, running(r, "low"))
}

func TestHooks(t *testing.T) {
	w, k, _ := bench(t, timing.KernelOptions{})
	var log []string
	names := []string{"arrived", "released", "started", "suspended", "resumed", "finished", "killed"}
	options := named("low", 1)
	options.Hook = func(m timing.Moment, j *timing.Job) { log = append(log, fmt.Sprint(names[m], " ", int(j.Now()/ms))) }
	low := once(k, 0, options, func(j *timing.Job) { j.Execute(2 * ms); j.Sleep(2 * ms) })
	once(k, ms, named("high", 0), work(ms))
	w.At(4*ms, low.Release)
	w.At(6*ms, low.Kill)
	require.NoError(t, w.Run(20*ms))
	assert.Equal(t, "arrived 0, released 0, started 0, suspended 1, resumed 2, suspended 3, arrived 4, resumed 5, finished 5, "+
		"released 5, started 5, killed 6", strings.Join(log, ", "))
}

func TestAttributesChange(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{})
	a := k.NewTask(timing.TaskOptions{Name: "a", Period: 10 * ms, Offset: ms, Priority: 2}, work(ms))
	once(k, 0, named("b", 1), work(5*ms))
	a.SetPeriod(9 * ms)
	w.At(2*ms, func() { a.SetPriority(0) })
	w.At(4*ms, func() { a.SetPeriod(7 * ms) })
	w.At(9*ms, func() { a.SetDeadline(ms / 2) })
	w.At(16*ms, func() { a.SetPeriod(0) })
	w.At(30*ms, func() { a.SetPeriod(20 * ms); a.SetDeadline(0); a.SetBudget(ms / 2) })
	require.NoError(t, w.Run(40*ms))
	assert.Equal(t, []float64{2, 3, 8, 9, 15, 16, 30, 31}, running(r, "a"))
	assert.EqualValues(t, 1, a.Stats().Missed)
	assert.EqualValues(t, 1, a.Stats().OverBudget)
	assert.Equal(t, 20*ms, a.Options().Period)

	w, k, r = bench(t, timing.KernelOptions{Policy: timing.EarliestDeadline})
	once(k, 0, timing.TaskOptions{Name: "a", Deadline: 5 * ms}, func(j *timing.Job) {
		j.Execute(ms)
		j.SetDeadline(j.Deadline() + 5*ms)
		j.Execute(ms)
	})
	once(k, 0, timing.TaskOptions{Deadline: 6 * ms}, work(ms))
	require.NoError(t, w.Run(40*ms))
	assert.Equal(t, []float64{0, 1, 2, 3}, running(r, "a"))
}

func kill(_ *timing.Job, late *timing.Task) { late.Kill() }

func TestDeadlineHandler(t *testing.T) {
	w, k, _ := bench(t, timing.KernelOptions{})
	var ends []time.Duration
	task := k.NewTask(timing.TaskOptions{Period: 10 * ms, Deadline: 4 * ms, OnDeadline: kill}, func(j *timing.Job) {
		defer func() { ends = append(ends, j.Now()) }()
		j.Execute([]time.Duration{4 * ms, 4*ms + 1, ms}[len(ends)])
	})
	require.NoError(t, w.Run(29*ms))
	assert.Equal(t, []time.Duration{4 * ms, 14 * ms, 21 * ms}, ends)
	s := task.Stats()
	assert.Equal(t, []int64{3, 2, 1, 1}, []int64{s.Arrived, s.Finished, s.Killed, s.Missed})
}

func TestBudgetPausesInPreemption(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{})
	over := once(k, 0, timing.TaskOptions{Name: "over", Priority: 1, Budget: 3 * ms, OnBudget: kill}, func(j *timing.Job) {
		j.Execute(3 * ms)
		j.Execute(ms)
	})
	exact := once(k, 0, timing.TaskOptions{Priority: 2, Budget: ms, OnBudget: kill}, work(ms))
	once(k, ms, named("high", 0), work(5*ms))
	require.NoError(t, w.Run(20*ms))
	assert.Equal(t, []float64{0, 1, 6, 8}, running(r, "over"))
	assert.EqualValues(t, 1, over.Stats().Killed)
	assert.EqualValues(t, 1, exact.Stats().Finished)
}

// Both handlers are due for the first job. The second of them must not kill the queued job.
func TestHandlerSparesTheNextJob(t *testing.T) {
	w, k, _ := bench(t, timing.KernelOptions{})
	slowKill := func(h *timing.Job, late *timing.Task) { h.Execute(2 * ms); late.Kill() }
	task := once(k, 0, timing.TaskOptions{Budget: ms, Deadline: 2 * ms, OnBudget: slowKill, OnDeadline: kill}, func(j *timing.Job) {
		if j.Arrival() == 0 {
			j.Execute(9 * ms)
		}
	})
	w.At(2500*us, task.Release)
	require.NoError(t, w.Run(20*ms))
	assert.Equal(t, []int64{1, 1}, []int64{task.Stats().Killed, task.Stats().Finished})
}

// A clock 25% fast ticks off 5 ms in 4.
func TestDrift(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{ClockDrift: 0.25, ClockOffset: -time.Second})
	var readings []time.Duration
	k.NewTask(timing.TaskOptions{Name: "a", Period: 5 * ms}, func(j *timing.Job) {
		readings = append(readings, j.Now()+time.Second)
		j.Sleep(2500 * us)
		j.Execute(ms)
	})
	require.NoError(t, w.Run(11*ms))
	assert.Equal(t, []time.Duration{0, 5 * ms, 10 * ms}, readings)
	assert.Equal(t, []float64{2, 3, 6, 7, 10, 11}, running(r, "a"))

	testkit.Check(t, func(t *rapid.T) {
		w, drift := timing.NewWorld(0), rapid.Float64Range(-0.5, 0.5).Draw(t, "drift")
		k, period := w.NewKernel(timing.KernelOptions{ClockDrift: drift}), time.Duration(rapid.Int64Range(10, 1e12).Draw(t, "period"))
		var ticks time.Duration
		var timer *timing.Timer
		timer = k.NewTimer(func() {
			ticks++
			require.Contains(t, []time.Duration{0, 1}, k.Now()-ticks*period)
			require.InDelta(t, float64(ticks*period)/(1+drift), float64(w.Now()), 2)
			if ticks == 20 {
				timer.Cancel()
			}
		})
		timer.Set(period, period)
		require.NoError(t, w.Run(100*period))
		require.EqualValues(t, 20, ticks)
		require.False(t, timer.Pending())
	})
}

// With P = speed³ W, 4 ms of work takes 1 mJ in its first millisecond, and then 6 ms × ⅛ W at half speed.
func TestVoltageScaling(t *testing.T) {
	w := newWorld(t)
	battery, r := w.NewBattery(timing.BatteryOptions{Energy: 1}), w.Record()
	k := w.NewKernel(timing.KernelOptions{Battery: battery, Power: func(s float64) float64 { return s * s * s }})
	once(k, 0, named("a", 0), work(4*ms))
	w.At(ms, func() { k.SetSpeed(k.Speed() / 2) })
	require.NoError(t, w.Run(time.Second))
	assert.Equal(t, []float64{0, 7}, running(r, "a"))
	assert.InDelta(t, 1-1.75e-3, battery.Energy(), 1e-15)
}

// 10 mJ less 4 for a frame last 3 ms at 2 W. From 10 ms, 1 W brings back 2 mJ in 2 ms, and they last 2 ms more.
func TestBatteryRunsOutAndRestarts(t *testing.T) {
	w := newWorld(t)
	battery, r := w.NewBattery(timing.BatteryOptions{Energy: 10e-3, Restart: 2e-3}), w.Record()
	k := w.NewKernel(timing.KernelOptions{Battery: battery, Power: func(s float64) float64 { return 2 * s }})
	task, sun := once(k, 0, named("a", 0), work(6*ms)), battery.NewLoad()
	w.At(ms, func() { battery.Drain(4e-3) })
	w.At(5*ms, task.Release)
	w.At(10*ms, func() { sun(-1) })
	require.NoError(t, w.Run(9*ms))
	assert.True(t, battery.Empty())
	assert.Zero(t, battery.Energy())
	require.NoError(t, w.Run(time.Second))
	assert.Equal(t, []float64{0, 3, 12, 14, 16, 17}, running(r, "a"))
	assert.EqualValues(t, 1, task.Stats().Arrived)
	assert.Equal(t, 10e-3, battery.Energy())
}

func TestRaisedBudgetIsEnforced(t *testing.T) {
	w, k, _ := bench(t, timing.KernelOptions{})
	var overruns []time.Duration
	once(k, 0, timing.TaskOptions{Budget: ms, OnBudget: func(handler *timing.Job, late *timing.Task) {
		overruns = append(overruns, handler.Now())
		late.SetBudget(late.Options().Budget + ms)
	}}, work(3500*us))
	require.NoError(t, w.Run(10*ms))
	assert.Equal(t, []time.Duration{ms, 2 * ms, 3 * ms}, overruns)
}

func TestInheritedInterruptPaysTheContextSwitch(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{ContextSwitch: ms})
	m := k.NewMonitor(timing.MonitorOptions{})
	inside := func(d time.Duration) func(*timing.Job) {
		return func(j *timing.Job) { m.Enter(j); j.Execute(d); m.Exit(j) }
	}
	once(k, 0, named("low", 5), inside(4*ms))
	once(k, 2*ms, named("middle", 0), work(4*ms))
	w.At(4*ms, k.NewInterrupt("handler", 0, inside(ms)).Release)
	require.NoError(t, w.Run(30*ms))
	for name, want := range map[string][]float64{"low": {1, 2, 5, 8}, "handler": {8, 9}, "middle": {3, 4, 10, 13}} {
		assert.Equal(t, want, running(r, name), name)
	}
}
