package crew

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

// tally counts the runs of each part, and notices two parts on one worker.
type tally struct {
	crew    *Crew
	runs    []int
	busy    []atomic.Bool
	clashed atomic.Bool
}

func newTally(threads, parts int) *tally {
	c := New(threads)
	return &tally{crew: c, runs: make([]int, parts), busy: make([]atomic.Bool, c.Size())}
}

func (t *tally) Do(part, worker int) {
	if t.busy[worker].Swap(true) {
		t.clashed.Store(true)
	}
	t.runs[part]++
	t.busy[worker].Store(false)
}

func TestEveryPartRunsOnce(t *testing.T) {
	const most, rounds = 9, 200
	for _, threads := range []int{0, 1, 2, 5} {
		job := newTally(threads, most)
		for range rounds {
			for parts := range most + 1 {
				job.crew.Run(job, parts)
			}
		}
		for part, runs := range job.runs {
			require.Equal(t, rounds*(most-part), runs)
		}
		require.False(t, job.clashed.Load())
	}
}

// meeting ends only if its two parts run at once.
type meeting chan struct{}

func (m meeting) Do(part, _ int) {
	if part == 0 {
		m <- struct{}{}
	} else {
		<-m
	}
}

func TestSleepingWorkerWakes(t *testing.T) {
	c := New(2)
	for range 3 {
		require.Eventually(t, c.shared.sleepers[1].asleep.Load, time.Minute, time.Millisecond)
		c.Run(make(meeting), 2)
	}
}

func TestRunAllocatesNothing(t *testing.T) {
	job := newTally(3, 8)
	testkit.NoAllocation(t, func() { job.crew.Run(job, 8) })
}

func TestWorkersEndWithTheirOwner(t *testing.T) {
	job := newTally(4, 8)
	job.crew.Run(job, 8)
	heldByWorkers := weak.Make(job.crew.shared)
	require.Eventually(t, func() bool {
		runtime.GC()
		return heldByWorkers.Value() == nil
	}, time.Minute, time.Millisecond)
}
