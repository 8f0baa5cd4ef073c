package realtime_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs/internal/testkit"
	"mbs/realtime"
)

const (
	µs = time.Microsecond
	ms = time.Millisecond
)

// drowsy is a clock whose every sleep ends late.
type drowsy struct {
	realtime.ManualClock
	by time.Duration
}

func (c *drowsy) SleepUntil(t time.Duration) { c.ManualClock.SleepUntil(t + c.by) }

func TestLatenessDoesNotAddUp(t *testing.T) {
	clock := &drowsy{by: 70 * µs}
	report, err := realtime.Run(t.Context(), realtime.Options{Cycles: 1000, Clock: clock}, func(c realtime.Cycle) error {
		require.Equal(t, time.Duration(c.Index+1)*ms+70*µs, c.Woke)
		clock.Advance(300 * µs)
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, []int64{1000, 0}, []int64{report.Cycles, report.Overruns})
	assert.Equal(t, 70*µs, report.Jitter.Mean())
	assert.Equal(t, 300*µs, report.Compute.Quantile(0.999))
}

// Cycle 1 is due at 2 ms and takes 2.5 ms, past the deadlines at 3 and 4 ms.
func TestOverrunPolicies(t *testing.T) {
	for _, c := range []struct {
		policy            realtime.Policy
		woke              []time.Duration
		overruns, skipped int64
		err               error
	}{
		{realtime.CatchUp, []time.Duration{ms, 2 * ms, 4500 * µs, 4500 * µs, 5 * ms, 6 * ms}, 2, 0, nil},
		{realtime.Skip, []time.Duration{ms, 2 * ms, 5 * ms, 6 * ms}, 1, 2, nil},
		{realtime.Halt, []time.Duration{ms, 2 * ms}, 1, 0, realtime.ErrOverrun},
	} {
		t.Run(c.policy.String(), func(t *testing.T) {
			var clock realtime.ManualClock
			var woke []time.Duration
			report, err := realtime.Run(t.Context(), realtime.Options{Cycles: 6, Overrun: c.policy, Clock: &clock}, func(cycle realtime.Cycle) error {
				if woke = append(woke, cycle.Woke); cycle.Index == 1 {
					clock.Advance(2500 * µs)
				}
				return nil
			})
			require.ErrorIs(t, err, c.err)
			assert.Equal(t, c.woke, woke)
			assert.Equal(t, []int64{c.overruns, c.skipped}, []int64{report.Overruns, report.Skipped})
			assert.Zero(t, report.Jitter.Max(), "every sleep ended on time")
		})
	}
}

func TestEveryPeriodIsRunOrSkipped(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var clock realtime.ManualClock
		options := realtime.Options{
			Period: time.Duration(rapid.Int64Range(1, 5e8).Draw(t, "period")), Cycles: rapid.Int64Range(1, 50).Draw(t, "cycles"),
			Overrun: realtime.Policy(rapid.IntRange(0, 1).Draw(t, "policy")), Clock: &clock,
		}
		var next int64
		report, err := realtime.Run(context.Background(), options, func(c realtime.Cycle) error {
			require.Equal(t, next+c.Skipped, c.Index)
			require.Equal(t, time.Duration(c.Index+1)*options.Period, c.Due)
			require.GreaterOrEqual(t, c.Woke, c.Due)
			next = c.Index + 1
			clock.Advance(options.Period * time.Duration(rapid.IntRange(0, 12).Draw(t, "quarters")) / 4)
			return nil
		})
		require.NoError(t, err)
		require.Equal(t, options.Cycles, report.Cycles+report.Skipped)
	})
}

func TestWaysToEnd(t *testing.T) {
	broken := errors.New("broken")
	for _, c := range []struct{ returned, want error }{{realtime.ErrDone, nil}, {broken, broken}, {nil, context.Canceled}} {
		ctx, cancel := context.WithCancel(t.Context())
		var clock realtime.ManualClock
		report, err := realtime.Run(ctx, realtime.Options{Period: time.Minute, Clock: &clock}, func(cycle realtime.Cycle) error {
			if cycle.Index < 2 {
				return nil
			}
			cancel()
			return c.returned
		})
		cancel()
		assert.ErrorIs(t, err, c.want)
		assert.EqualValues(t, 3, report.Cycles)
		assert.Equal(t, 3*time.Minute, clock.Now(), "no sleep follows the end")
	}
}

func TestWrongOptions(t *testing.T) {
	for want, options := range map[string]realtime.Options{
		"period is -1ms": {Period: -ms}, "cycles is -1": {Cycles: -1}, "policy 3": {Overrun: 3},
		"priority is 100": {Priority: 100}, "processor -1": {CPUs: []int{-1}},
	} {
		_, err := realtime.Run(t.Context(), options, nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestSystemClockNeverWakesEarly(t *testing.T) {
	report, err := realtime.Run(t.Context(), realtime.Options{Cycles: 20}, func(c realtime.Cycle) error {
		assert.GreaterOrEqual(t, c.Woke, c.Due)
		return nil
	})
	require.NoError(t, err)
	assert.EqualValues(t, 20, report.Cycles)
	assert.Contains(t, report.String(), "priority:  not asked for")
}

// The loop is let through one cycle at a time, so that its start is not measured.
func TestCycleDoesNotAllocate(t *testing.T) {
	log, err := realtime.NewLog(2, 16, func([]float64) error { return nil })
	require.NoError(t, err)
	turn, ended := make(chan error), make(chan error)
	go func() {
		_, err := realtime.Run(t.Context(), realtime.Options{Period: 100 * µs, Overrun: realtime.Skip}, func(c realtime.Cycle) error {
			log.Put(float64(c.Index), c.Woke.Seconds())
			return <-turn
		})
		ended <- err
	}()
	testkit.NoAllocation(t, func() { turn <- nil })
	turn <- realtime.ErrDone
	require.NoError(t, errors.Join(<-ended, log.Close()))
}
