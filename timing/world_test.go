package timing_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/timing"
)

const (
	us = time.Microsecond
	ms = time.Millisecond
)

func newWorld(t testing.TB) *timing.World {
	w := timing.NewWorld(1)
	w.SetPatience(10 * time.Minute)
	t.Cleanup(w.Close)
	return w
}

// However alarms are set, moved and cancelled, they go off as a stable sort of their last settings says.
func TestAlarmsKeepOrder(t *testing.T) {
	type setting struct {
		alarm int
		at    time.Duration
	}
	testkit.Check(t, func(t *rapid.T) {
		w := timing.NewWorld(0)
		var want, got []setting
		alarms := make([]*timing.Alarm, 40)
		for i := range alarms {
			alarms[i] = w.NewAlarm(func() { got = append(got, setting{i, w.Now()}) })
		}
		for range 150 {
			i, at := rapid.IntRange(0, 39).Draw(t, "alarm"), time.Duration(rapid.IntRange(-3, 12).Draw(t, "at"))
			want = slices.DeleteFunc(want, func(s setting) bool { return s.alarm == i })
			if at < 0 {
				alarms[i].Cancel()
			} else {
				alarms[i].Set(at)
				want = append(want, setting{i, at})
			}
			require.Equal(t, at >= 0, alarms[i].Pending())
		}
		slices.SortStableFunc(want, func(a, b setting) int { return cmp.Compare(a.at, b.at) })
		require.NoError(t, w.Run(5))
		require.NoError(t, w.Run(12))
		require.True(t, slices.Equal(want, got), "%v, want %v", got, want)
	})
}

func TestRunStopsAndGoesOn(t *testing.T) {
	w, count, broken := newWorld(t), 0, errors.New("broken")
	w.At(2*ms, func() { count++ })
	w.After(math.MaxInt64, func() { count = -1 })
	require.NoError(t, w.Run(ms))
	assert.Equal(t, ms, w.Now())
	require.ErrorContains(t, w.Run(0), "already 1ms")
	require.NoError(t, w.Run(2*ms))
	assert.Equal(t, 1, count)
	w.After(ms, func() { w.Fail(broken) })
	w.After(ms, func() { count++ })
	require.ErrorIs(t, w.Run(9*ms), broken)
	require.ErrorIs(t, w.Run(10*ms), broken)
	assert.Equal(t, 1, count)
	assert.Equal(t, 3*ms, w.Now())

	w = newWorld(t)
	w.Close()
	require.ErrorContains(t, w.Run(ms), "closed")
}

func TestRandomStreamsAreIndependent(t *testing.T) {
	a, b := timing.NewWorld(7), timing.NewWorld(7)
	b.Rand("other").Uint64()
	first := a.Rand("x").Uint64()
	assert.Equal(t, first, b.Rand("x").Uint64())
	assert.NotEqual(t, first, a.Rand("x").Uint64())
	assert.NotEqual(t, first, a.Rand("y").Uint64())
	assert.NotEqual(t, first, timing.NewWorld(8).Rand("x").Uint64())
}

type traceEvent struct {
	Ph, Name string
	Pid, Tid int
	Ts, Dur  float64
	Args     struct {
		Name  string
		Value float64
	}
}

func parseTrace(t testing.TB, text []byte) []traceEvent {
	var file struct{ TraceEvents []traceEvent }
	require.NoError(t, json.Unmarshal(text, &file))
	return file.TraceEvents
}

func TestTraces(t *testing.T) {
	w := newWorld(t)
	var text bytes.Buffer
	recording, stream, track := w.Record(), w.Stream(&text), w.Track("cpu", "a")
	w.At(1005, func() { track.State("gone"); track.State("run") })
	w.At(3*us, func() { track.State(""); track.Mark("here"); track.Value(2.5); track.Value(math.NaN()) })
	w.At(4*us, func() { w.Track("cpu", "a").State("open") })
	require.NoError(t, w.Run(6*us))
	require.NoError(t, stream.Close())
	require.NoError(t, stream.Close())

	assert.Equal(t, []timing.Row{{
		Group: "cpu", Name: "a",
		Spans:   []timing.Span{span(1005, 3*us, "run"), span(4*us, 6*us, "open")},
		Marks:   []timing.Mark{{Time: 3 * us, Label: "here"}, {Time: 3 * us, Label: "not finite"}},
		Samples: []timing.Sample{{Time: 3 * us, Value: 2.5}},
	}}, recording.Rows())
	assert.Equal(t, recording.Rows(), recording.Group("cpu"))
	assert.JSONEq(t, `{"otherData":{"format":"mbs timing","version":1},"traceEvents":[
		{"ph":"M","pid":1,"tid":1,"name":"process_name","args":{"name":"cpu"}},
		{"ph":"M","pid":1,"tid":2,"name":"thread_name","args":{"name":"a"}},
		{"ph":"X","pid":1,"tid":2,"name":"run","ts":1.00500000000001,"dur":1.995},
		{"ph":"i","pid":1,"tid":2,"name":"here","ts":3,"s":"t"},
		{"ph":"C","pid":1,"tid":1,"name":"a","ts":3,"args":{"value":2.5}},
		{"ph":"i","pid":1,"tid":2,"name":"not finite","ts":3,"s":"t"},
		{"ph":"X","pid":1,"tid":2,"name":"open","ts":4,"dur":2}]}`, text.String())
}

// Spans must meet exactly for a reader that truncates to nanoseconds, as Perfetto does, and for one that rounds.
func TestTracedTimesSurviveTruncation(t *testing.T) {
	for _, start := range []time.Duration{0, time.Second, time.Hour, 100 * time.Hour} {
		w := newWorld(t)
		var text bytes.Buffer
		recording, stream, track := w.Record(), w.Stream(&text), w.Track("cpu", "a")
		for i := range time.Duration(2000) {
			w.At(start+i*i, func() { track.State("run") })
		}
		require.NoError(t, w.Run(start+time.Second))
		require.NoError(t, stream.Close())
		for _, whole := range []func(float64) float64{math.Trunc, math.Round} {
			var spans []timing.Span
			for _, e := range parseTrace(t, text.Bytes())[2:] {
				at := time.Duration(whole(e.Ts * 1000))
				spans = append(spans, span(at, at+time.Duration(whole(e.Dur*1000)), e.Name))
			}
			require.Equal(t, recording.Row("cpu", "a").Spans, spans)
		}
	}
}

func FuzzNamesStayText(f *testing.F) {
	for _, seed := range []string{"", `"},{"ph":"\`, "</script>\n\x00\x1f", "Å\u2028😀\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		w := newWorld(t)
		var text bytes.Buffer
		stream := w.Stream(&text)
		w.Track(name, name).Mark(name)
		require.NoError(t, stream.Close())
		events, want := parseTrace(t, text.Bytes()), string([]rune(name))
		require.Len(t, events, 3)
		assert.Equal(t, []string{want, want, want}, []string{events[0].Args.Name, events[1].Args.Name, events[2].Name})
	})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestFailedWriteStopsTheRun(t *testing.T) {
	w := newWorld(t)
	stream := w.Stream(fullDisk{})
	addNode(w)
	require.ErrorIs(t, w.Run(time.Hour), io.ErrShortWrite)
	require.ErrorIs(t, stream.Close(), io.ErrShortWrite)
}

// addNode adds a kernel with a timer, an interrupt, a mailbox, a monitor and three tasks of random execution time.
func addNode(w *timing.World) {
	k, random := w.NewKernel(timing.KernelOptions{Policy: timing.EarliestDeadline}), w.Rand("work")
	box, shared := timing.NewMailbox[int](k, "samples", 4), k.NewMonitor(timing.MonitorOptions{})
	work := func(j *timing.Job) { j.Execute(time.Duration(random.Int64N(int64(400 * us)))) }
	converter := k.NewInterrupt("converter", 0, func(j *timing.Job) { j.Execute(10 * us); box.TryPost(1) })
	k.NewTimer(converter.Release).Set(time.Duration(random.Int64N(int64(ms))), 2*ms)
	for _, period := range []time.Duration{3 * ms, 5 * ms} {
		k.NewTask(timing.TaskOptions{Period: period}, func(j *timing.Job) {
			work(j)
			shared.Enter(j)
			defer shared.Exit(j)
			work(j)
		})
	}
	k.NewTask(timing.TaskOptions{}, func(j *timing.Job) {
		for {
			box.Fetch(j)
			work(j)
		}
	}).Release()
}

func TestSameSeedSameTrace(t *testing.T) {
	trace := func(seed uint64, stride time.Duration) string {
		w := timing.NewWorld(seed)
		defer w.Close()
		var text bytes.Buffer
		stream := w.Stream(&text)
		for range 5 {
			addNode(w)
		}
		for w.Now() < 100*ms {
			require.NoError(t, w.Run(w.Now()+stride))
		}
		require.NoError(t, stream.Close())
		return text.String()
	}
	first := trace(1, 100*ms)
	assert.Greater(t, len(parseTrace(t, []byte(first))), 1000)
	assert.True(t, first == trace(1, 100*ms))
	assert.True(t, first == trace(1, 125*us), "pausing changes nothing")
	assert.False(t, first == trace(2, 100*ms))
}

// Even an overloaded task and plants need no more memory as the run goes on.
func TestSteadyStateAllocatesNothing(t *testing.T) {
	w := newWorld(t)
	w.Stream(io.Discard)
	for range 10 {
		addNode(w)
	}
	plant := w.NewTransferFunction(timing.PlantOptions{Step: ms}, []float64{1}, []float64{1, 2, 1})
	arm := w.NewMechanism(timing.PlantOptions{}, newSlider(t))
	k := w.NewKernel(timing.KernelOptions{
		ContextSwitch: us, ClockDrift: 1e-4,
		Battery: w.NewBattery(timing.BatteryOptions{Energy: 1e6}), Power: func(speed float64) float64 { return speed },
		Inputs: []func() float64{plant.Output("y")}, Outputs: []func(float64){plant.Input("u"), arm.Input("push")},
	})
	server := k.NewServer(timing.ServerOptions{Budget: ms, Period: 2 * ms, Hard: true})
	k.NewTask(timing.TaskOptions{Period: ms, Server: server, Log: true}, func(j *timing.Job) {
		u := 1 - j.AnalogIn(0)
		j.Execute(2 * ms)
		j.AnalogOut(0, u)
		j.AnalogOut(1, u)
	})
	var again func()
	again = func() { w.After(ms, again) }
	again()
	require.NoError(t, w.Run(time.Second))
	var err error
	testkit.NoAllocation(t, func() { err = cmp.Or(err, w.Run(w.Now()+50*ms)) })
	require.NoError(t, err)
}

func TestThousandNodes(t *testing.T) {
	w := newWorld(t)
	var tasks []*timing.Task
	for range 1000 {
		tasks = append(tasks, w.NewKernel(timing.KernelOptions{}).NewTask(timing.TaskOptions{Period: ms}, work(300*us)))
	}
	require.NoError(t, w.Run(20*ms))
	for _, task := range tasks {
		require.EqualValues(t, 20, task.Stats().Finished)
	}
}

func TestDefaultNamesCountUp(t *testing.T) {
	w := newWorld(t)
	w.NewGroup("plant", "")
	w.NewGroup("bus", "bus 3")
	assert.Equal(t, []string{"bus", "bus 2", "bus 4"}, []string{w.NewGroup("bus", ""), w.NewGroup("bus", ""), w.NewGroup("bus", "")})
	assert.NoError(t, w.Err())
}
