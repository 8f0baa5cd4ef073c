package timing_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/timing"
)

func inside(m *timing.Monitor, body func(*timing.Job)) func(*timing.Job) {
	return func(j *timing.Job) {
		m.Enter(j)
		defer m.Exit(j)
		body(j)
	}
}

// High needs 1 ms of a monitor that low holds for 3 ms more. Without inheritance, it also waits for all of middle.
func TestPriorityInversion(t *testing.T) {
	for _, policy := range []timing.Policy{timing.FixedPriority, timing.EarliestDeadline} {
		for _, middle := range []time.Duration{10 * ms, 100 * ms} {
			for plain, want := range map[bool]time.Duration{false: 4 * ms, true: 4*ms + middle} {
				w, k, _ := bench(t, timing.KernelOptions{Policy: policy})
				m := k.NewMonitor(timing.MonitorOptions{NoInheritance: plain})
				once(k, 0, timing.TaskOptions{Priority: 3, Deadline: 900 * ms}, inside(m, work(4*ms)))
				high := once(k, ms, timing.TaskOptions{Priority: 1, Deadline: 5 * ms}, inside(m, work(ms)))
				once(k, 2*ms, timing.TaskOptions{Priority: 2, Deadline: 500 * ms}, work(middle))
				require.NoError(t, w.Run(time.Second))
				assert.Equal(t, want, high.Stats().Response.Max)
			}
		}
	}
}

func TestInheritanceIsTransitive(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{})
	a, b := k.NewMonitor(timing.MonitorOptions{Name: "a"}), k.NewMonitor(timing.MonitorOptions{Name: "b"})
	once(k, 0, named("low", 4), func(j *timing.Job) { inside(a, work(4*ms))(j); j.Execute(ms) })
	once(k, ms, named("link", 3), inside(b, inside(a, work(ms))))
	once(k, 2*ms, named("high", 1), inside(b, work(ms)))
	once(k, 3*ms, named("middle", 2), work(10*ms))
	require.NoError(t, w.Run(time.Second))
	assert.Equal(t, []float64{5, 6}, running(r, "high"))
	assert.Equal(t, []float64{0, 4, 16, 17}, running(r, "low"))
	assert.Equal(t, []timing.Span{span(ms, 5*ms, "link"), span(5*ms, 6*ms, "high")}, r.Row("kernel", "b").Spans)
}

// Sha, Rajkumar and Lehoczky (1990): a job is blocked by at most one critical section of each lower task, and of each monitor.
func TestBlockingIsBounded(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		w := timing.NewWorld(0)
		defer w.Close()
		k := w.NewKernel(timing.KernelOptions{})
		monitors := make([]*timing.Monitor, rapid.IntRange(1, 3).Draw(t, "monitors"))
		occupied := make([]bool, len(monitors))
		for i := range monitors {
			monitors[i] = k.NewMonitor(timing.MonitorOptions{})
		}
		tasks := make([]*timing.Task, rapid.IntRange(2, 5).Draw(t, "tasks"))
		for i := range tasks {
			uses := rapid.SliceOfN(rapid.IntRange(0, len(monitors)-1), 3, 3).Draw(t, "uses")
			period := time.Duration(rapid.IntRange(15_000, 25_000).Draw(t, "period")) * us
			tasks[i] = k.NewTask(timing.TaskOptions{Period: period, Priority: i}, func(j *timing.Job) {
				for _, m := range uses {
					monitors[m].Enter(j)
					require.False(t, occupied[m])
					occupied[m] = true
					j.Execute(ms)
					occupied[m] = false
					monitors[m].Exit(j)
				}
			})
		}
		require.NoError(t, w.Run(time.Second))
		require.LessOrEqual(t, tasks[0].Stats().Response.Max, time.Duration(3+min(len(monitors), len(tasks)-1))*ms)
	})
}

func TestMailbox(t *testing.T) {
	w, k, _ := bench(t, timing.KernelOptions{})
	box := timing.NewMailbox[int](k, "box", 2)
	var posted []time.Duration
	var fetched []int
	once(k, 0, named("producer", 0), func(j *timing.Job) {
		for i := range 5 {
			box.Post(j, i)
			posted = append(posted, j.Now())
		}
	})
	once(k, 0, timing.TaskOptions{Priority: 1, Daemon: true}, func(j *timing.Job) {
		for {
			j.Execute(ms)
			fetched = append(fetched, box.Fetch(j))
		}
	})
	require.NoError(t, w.Run(20*ms))
	assert.Equal(t, []time.Duration{0, 0, ms, 2 * ms, 3 * ms}, posted)
	assert.Equal(t, []bool{true, true, false}, []bool{box.TryPost(5), box.TryPost(6), box.TryPost(7)})
	require.NoError(t, w.Run(40*ms))
	assert.Equal(t, []int{0, 1, 2, 3, 4, 5, 6}, fetched)
	_, ok := box.TryFetch()
	assert.False(t, ok)
}

func TestSemaphoreWakesByRank(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{})
	s := k.NewSemaphore("s", 0, 1)
	take := func(j *timing.Job) { s.Take(j); j.Execute(ms) }
	once(k, 0, named("low", 2), take)
	once(k, ms, named("high", 1), take)
	killed := once(k, ms, named("killed", 0), take)
	w.At(2*ms, func() { s.Give(); killed.Kill() }) // its turn passes to the next
	w.At(5*ms, s.Give)
	w.At(7*ms, func() { s.Give(); s.Give() }) // a binary semaphore keeps one
	once(k, 8*ms, timing.TaskOptions{Name: "last", Daemon: true}, func(j *timing.Job) { take(j); take(j) })
	require.NoError(t, w.Run(20*ms))
	for name, want := range map[string][]float64{"killed": nil, "high": {2, 3}, "low": {5, 6}, "last": {8, 9}} {
		assert.Equal(t, want, running(r, name), name)
	}
}

func TestEvents(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{})
	m := k.NewMonitor(timing.MonitorOptions{})
	free, condition := k.NewEvent("free", nil), k.NewEvent("condition", m)
	free.Notify() // lost
	once(k, 0, named("a", 0), func(j *timing.Job) { free.Wait(j); j.Execute(ms) })
	w.At(ms, free.Notify)
	wait := inside(m, func(j *timing.Job) { condition.Wait(j); j.Execute(ms) })
	once(k, 0, named("c", 2), wait)
	once(k, 0, named("b", 1), wait)
	w.At(3*ms, once(k, 0, named("killed", 1), wait).Kill)
	once(k, 5*ms, named("notifier", 3), inside(m, func(j *timing.Job) { condition.NotifyAll(); j.Execute(2 * ms) }))
	require.NoError(t, w.Run(20*ms))
	for name, want := range map[string][]float64{"a": {1, 2}, "b": {7, 8}, "c": {8, 9}, "killed": nil} {
		assert.Equal(t, want, running(r, name), name)
	}
}

func TestKilledJobLeavesItsMonitor(t *testing.T) {
	w, k, r := bench(t, timing.KernelOptions{})
	m := k.NewMonitor(timing.MonitorOptions{})
	w.At(3*ms, once(k, 0, named("sleeper", 1), func(j *timing.Job) { m.Enter(j); j.Sleep(5 * ms); m.Exit(j) }).Kill)
	once(k, ms, named("next", 0), inside(m, work(ms)))
	once(k, 9*ms, named("itself", 0), func(j *timing.Job) { j.Task().Kill(); j.Execute(ms) })
	require.NoError(t, w.Run(20*ms))
	assert.Equal(t, []float64{3, 4}, running(r, "next"))
	assert.Empty(t, running(r, "itself"))
}

// Whatever tasks do to one another, no two run at once, every job is accounted for, and the run ends soundly.
func TestRandomPrograms(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		w := timing.NewWorld(rapid.Uint64().Draw(t, "seed"))
		defer w.Close()
		random, r := w.Rand(""), w.Record()
		policy := []timing.Policy{timing.FixedPriority, timing.EarliestDeadline}[random.IntN(2)]
		k := w.NewKernel(timing.KernelOptions{Policy: policy, ContextSwitch: time.Duration(random.IntN(2)) * 10 * us})
		m, s, box := k.NewMonitor(timing.MonitorOptions{}), k.NewSemaphore("s", 1, 2), timing.NewMailbox[int](k, "box", 1)
		event, server := k.NewEvent("e", m), k.NewServer(timing.ServerOptions{Budget: ms, Period: 3 * ms, Hard: true})
		tasks := make([]*timing.Task, 6)
		short := func() time.Duration { return time.Duration(random.IntN(5)) * 100 * us }
		other := func() *timing.Task { return tasks[random.IntN(len(tasks))] }
		execute := func(j *timing.Job) { j.Execute(short()) }
		actions := []func(*timing.Job){
			execute, execute, execute, inside(m, execute), inside(m, event.Wait), s.Take,
			func(j *timing.Job) { j.Sleep(short()) },
			func(j *timing.Job) { box.Post(j, 0) },
			func(j *timing.Job) { box.Fetch(j) },
			func(*timing.Job) { s.Give(); event.Notify() },
			func(*timing.Job) { other().Kill() },
			func(j *timing.Job) { j.Execute(us); other().Release() },
			func(*timing.Job) {
				other().SetPriority(random.IntN(3))
				other().SetPeriod(2*ms + short())
				other().SetBudget(short())
			},
			func(*timing.Job) { k.SetSpeed(0.5 + random.Float64()) },
		}
		var open int64
		for i := range tasks {
			options := timing.TaskOptions{Period: 3 * ms, OnDeadline: kill, OnBudget: kill, Daemon: true}
			options.Hook = func(m timing.Moment, j *timing.Job) {
				open += map[timing.Moment]int64{timing.Arrived: 1, timing.Finished: -1, timing.Killed: -1}[m]
				if random.IntN(50) == 0 {
					other().Kill()
				}
			}
			if i < 2 {
				options.Server = server
			}
			tasks[i] = k.NewTask(options, func(j *timing.Job) {
				for range 4 {
					actions[random.IntN(len(actions))](j)
				}
			})
		}
		require.NoError(t, w.Run(100*ms))
		for _, task := range tasks {
			s := task.Stats()
			open -= s.Arrived - s.Finished - s.Killed
			require.Greater(t, s.Finished+s.Killed, int64(20))
		}
		require.Zero(t, open)
		var ran time.Duration
		for _, row := range r.Rows() {
			for _, s := range row.Spans {
				if s.Label == "running" {
					ran += s.End - s.Start
				}
			}
		}
		require.Equal(t, k.Busy(), ran)
	})
}
