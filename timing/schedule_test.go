package timing_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/timing"
)

func work(d time.Duration) func(*timing.Job) { return func(j *timing.Job) { j.Execute(d) } }

func span(start, end time.Duration, label string) timing.Span {
	return timing.Span{Start: start, End: end, Label: label}
}

// running returns the starts and ends, in ms, of the spans in which a task of the default kernel ran.
func running(r *timing.Recording, name string) (times []float64) {
	for _, s := range r.Row("kernel", name).Spans {
		start, end := float64(s.Start)/1e6, float64(s.End)/1e6
		if n := len(times); s.Label == "running" && n > 0 && times[n-1] == start {
			times[n-1] = end
		} else if s.Label == "running" {
			times = append(times, start, end)
		}
	}
	return times
}

// once adds a task with one job, which arrives at the given time.
func once(k *timing.Kernel, at time.Duration, options timing.TaskOptions, body func(*timing.Job)) *timing.Task {
	task := k.NewTask(options, body)
	k.NewTimer(task.Release).Set(at, 0)
	return task
}

type load struct{ c, t, d time.Duration }

// simulate releases tasks together, with priorities in their order.
func simulate(t require.TestingT, policy timing.Policy, set []load, until time.Duration) (stats []timing.TaskStats) {
	w := timing.NewWorld(0)
	defer w.Close()
	k := w.NewKernel(timing.KernelOptions{Policy: policy})
	tasks := make([]*timing.Task, len(set))
	for i, l := range slices.Backward(set) { // so that no tie can stand in for the policy
		tasks[i] = k.NewTask(timing.TaskOptions{Period: l.t, Deadline: l.d, Priority: i}, func(j *timing.Job) {
			j.Execute(l.c / 3)
			j.Execute(l.c - l.c/3)
		})
	}
	require.NoError(t, w.Run(until))
	for _, task := range tasks {
		stats = append(stats, task.Stats())
	}
	return stats
}

// The task sets and their worst responses are from Burns and Wellings, Real-Time Systems and Programming Languages.
func TestBurnsWellings(t *testing.T) {
	for _, c := range []struct {
		set  []load
		want []time.Duration
	}{
		{[]load{{c: 3, t: 7}, {c: 3, t: 12}, {c: 5, t: 20}}, []time.Duration{3, 6, 20}},
		{[]load{{c: 10, t: 30}, {c: 10, t: 40}, {c: 12, t: 50}}, []time.Duration{10, 20, 52}},
	} {
		for _, policy := range []timing.Policy{timing.FixedPriority, timing.RateMonotonic, timing.DeadlineMonotonic} {
			for i, s := range simulate(t, policy, c.set, 4200) {
				assert.Equal(t, c.want[i], s.Response.Max)
				assert.Equal(t, c.want[i] > c.set[i].t, s.Missed > 0)
			}
		}
	}
}

// Lehoczky (1990): with responses beyond the period, the first job is not the worst.
func TestLehoczky(t *testing.T) {
	w := newWorld(t)
	k := w.NewKernel(timing.KernelOptions{Policy: timing.RateMonotonic})
	recording := w.Record()
	low := k.NewTask(timing.TaskOptions{Name: "low", Period: 100 * time.Second, Log: true}, work(62*time.Second))
	k.NewTask(timing.TaskOptions{Period: 70 * time.Second}, work(26*time.Second))
	require.NoError(t, w.Run(700*time.Second))
	var responses []float64
	for _, s := range recording.Row("kernel", "low response").Samples {
		responses = append(responses, s.Value)
	}
	assert.Equal(t, []float64{114, 102, 116, 104, 118, 106, 94}, responses)
	assert.EqualValues(t, 6, low.Stats().Missed)
	assert.Equal(t, 94*time.Second, low.Stats().Response.Min)
	assert.Equal(t, 62*time.Second, low.Stats().Execution.Mean)
	assert.Equal(t, (10*26+7*62)*time.Second, k.Busy())
}

// Cervin et al. (2002): under overload, EDF stretches every period by the utilisation, here 37/30.
// Rate-monotonic leaves the slowest task 1 − 2/4 − 2/5 of the processor.
func TestOverload(t *testing.T) {
	set := []load{{c: 2 * ms, t: 6 * ms}, {c: 2 * ms, t: 5 * ms}, {c: 2 * ms, t: 4 * ms}}
	edf, rm := simulate(t, timing.EarliestDeadline, set, time.Minute), simulate(t, timing.RateMonotonic, set, time.Minute)
	for i := range set {
		assert.InDelta(t, []float64{7.400, 6.167, 4.933}[i], edf[i].Period.Mean.Seconds()*1e3, 1e-3)
		assert.InDelta(t, []float64{20, 5, 4}[i], rm[i].Period.Mean.Seconds()*1e3, 1e-3)
	}
	assert.EqualValues(t, 9999, rm[0].Missed, "every job whose deadline has passed, queued ones too")
}

const hyperperiod = 720 * ms

// drawSet draws tasks with a utilisation of at most 1, or of exactly 1 if full.
func drawSet(t *rapid.T, full bool) (set []load) {
	periods := []time.Duration{4, 5, 6, 8, 9, 10, 12, 15, 16, 18, 20, 24, 30, 36, 40, 45, 48, 60, 72, 80, 90, 120}
	left := 1000 // thousandths of the processor
	for n := rapid.IntRange(2, 8).Draw(t, "tasks"); n > 0; n-- {
		period, share := rapid.SampledFrom(periods).Draw(t, "period"), left
		if n > 1 || !full {
			share = rapid.IntRange(max(left/(2*n), 1), min(3*left/(2*n), left-n+1)).Draw(t, "share")
		}
		left -= share
		set = append(set, load{c: period * time.Duration(share) * us, t: period * ms})
	}
	return set
}

// worstResponse is response-time analysis for the last task, over each job q of its busy period:
// w = (q+1)·C + Σ ⌈w/Tⱼ⌉·Cⱼ, and R = max(w − q·T).
func worstResponse(set []load) (worst time.Duration) {
	own := set[len(set)-1]
	for q := time.Duration(0); ; q++ {
		w, next := time.Duration(0), (q+1)*own.c
		for w != next {
			w, next = next, (q+1)*own.c
			for _, l := range set[:len(set)-1] {
				next += (w + l.t - 1) / l.t * l.c
			}
		}
		if worst = max(worst, w-q*own.t); w <= (q+1)*own.t {
			return worst
		}
	}
}

func TestResponsesEqualAnalysis(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		set := drawSet(t, rapid.Bool().Draw(t, "full"))
		check := func(policy timing.Policy) {
			for i, s := range simulate(t, policy, set, hyperperiod) {
				require.Equal(t, worstResponse(set[:i+1]), s.Response.Max, "task %d of %v", i, set)
			}
		}
		check(timing.FixedPriority)
		for i := range set {
			set[i].d = time.Duration(i+1) * 7 * ms
		}
		check(timing.DeadlineMonotonic)
		slices.SortFunc(set, func(a, b load) int { return int(a.t/ms - b.t/ms) })
		set = slices.CompactFunc(set, func(a, b load) bool { return a.t == b.t })
		check(timing.RateMonotonic)
	})
}

// Liu and Layland (1973): EDF meets every deadline if and only if the utilisation is at most 1.
func TestEarliestDeadlineIsOptimal(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		full := rapid.Bool().Draw(t, "full")
		set := drawSet(t, full)
		for i, s := range simulate(t, timing.EarliestDeadline, set, hyperperiod) {
			require.Zero(t, s.Missed)
			require.EqualValues(t, hyperperiod/set[i].t, s.Finished)
		}
		if full {
			set[0].c++
			stats := simulate(t, timing.EarliestDeadline, set, hyperperiod+1)
			require.True(t, slices.ContainsFunc(stats, func(s timing.TaskStats) bool { return s.Missed > 0 }), "a nanosecond more is too much")
		}
	})
}

// Abeni and Buttazzo (1998): however much a served task asks for, the others keep their deadlines.
func TestServerIsolates(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		w := timing.NewWorld(rapid.Uint64().Draw(t, "seed"))
		defer w.Close()
		k, set, random := w.NewKernel(timing.KernelOptions{Policy: timing.EarliestDeadline}), drawSet(t, true), w.Rand("")
		server := k.NewServer(timing.ServerOptions{Budget: set[0].c, Period: set[0].t, Hard: rapid.Bool().Draw(t, "hard")})
		for range 2 {
			k.NewTask(timing.TaskOptions{Period: 37 * ms, Deadline: 1, Server: server}, func(j *timing.Job) {
				for range 3 {
					j.Execute(time.Duration(random.Int64N(int64(3 * set[0].c))))
					j.Sleep(time.Duration(random.Int64N(int64(set[0].t))))
				}
			})
		}
		var tasks []*timing.Task
		for _, l := range set[1:] {
			tasks = append(tasks, k.NewTask(timing.TaskOptions{Period: l.t}, work(l.c)))
		}
		require.NoError(t, w.Run(hyperperiod))
		for _, task := range tasks {
			require.Zero(t, task.Stats().Missed)
		}
	})
}

// A job of 3 ms on a server of 1 ms in 4 has the deadlines 4, 8 and 12 ms; another of 2 ms has the deadline 9 ms.
func TestServerRules(t *testing.T) {
	for hard, want := range map[bool][2][]float64{false: {{0, 2, 4, 5}, {2, 4}}, true: {{0, 1, 4, 5, 8, 9}, {1, 3}}} {
		w := newWorld(t)
		k, r := w.NewKernel(timing.KernelOptions{Policy: timing.EarliestDeadline}), w.Record()
		server := k.NewServer(timing.ServerOptions{Budget: ms, Period: 4 * ms, Hard: hard})
		once(k, 0, timing.TaskOptions{Name: "served", Server: server}, work(3*ms))
		once(k, 0, timing.TaskOptions{Name: "other", Deadline: 9 * ms}, work(2*ms))
		require.NoError(t, w.Run(20*ms))
		assert.Equal(t, want, [2][]float64{running(r, "served"), running(r, "other")})
	}
}

// After 1 ms of work, a server of 2 ms in 8 keeps its deadline of 8 ms for arrivals before 4 ms.
func TestServerKeepsOrRenewsItsDeadline(t *testing.T) {
	for arrival, want := range map[time.Duration]time.Duration{4*ms - 1: 8 * ms, 4 * ms: 12 * ms} {
		w := newWorld(t)
		k := w.NewKernel(timing.KernelOptions{Policy: timing.EarliestDeadline})
		var rank int64
		options := timing.TaskOptions{Period: arrival, Server: k.NewServer(timing.ServerOptions{Budget: 2 * ms, Period: 8 * ms})}
		k.NewTask(options, func(j *timing.Job) { rank = timing.EarliestDeadline(j); j.Execute(ms) })
		require.NoError(t, w.Run(arrival))
		assert.EqualValues(t, want, rank)
	}
}
