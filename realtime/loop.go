// Package realtime runs a function at a fixed rate, and measures how well that went.
// See docs/realtime.md.
//
// Cycle k is due at start + k·period. The loop sleeps until that instant, not for
// an interval, so lateness never adds up. It runs on a locked thread, and can ask
// the system for priority, locked memory and a processor. A refusal is reported
// and is no error.
//
// The loop itself allocates nothing in a cycle, and neither do [Histogram.Add] and [Log.Put].
package realtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"
)

// Policy says what follows an overrun: a cycle that ends after the next was due.
type Policy int

// The policies. Each keeps the deadlines on their grid.
const (
	// CatchUp runs every cycle, without sleeping until the loop is on time again.
	// A simulation that takes a step per cycle thus stays with the clock.
	CatchUp Policy = iota
	// Skip leaves out the cycles whose time has passed, and sleeps until the next.
	Skip
	// Halt ends the loop with [ErrOverrun].
	Halt
)

// String returns "catch-up", "skip" or "halt".
func (p Policy) String() string {
	if p < CatchUp || p > Halt {
		return fmt.Sprintf("Policy(%d)", int(p))
	}
	return [...]string{"catch-up", "skip", "halt"}[p]
}

var (
	// ErrDone is what a cycle returns to end the loop without an error.
	ErrDone = errors.New("the loop is done")
	// ErrOverrun ends a loop whose policy is [Halt].
	ErrOverrun = errors.New("a cycle missed its deadline")
)

// Options choose how a loop runs. The zero value is 1 kHz on the system's clock,
// without end, and asks for no privilege.
type Options struct {
	// Period is the interval between deadlines, up to a day. The default is 1 ms.
	Period time.Duration
	// Cycles ends the loop after so many periods, skipped ones included. Zero sets no end.
	Cycles int64
	// Overrun defaults to [CatchUp].
	Overrun Policy
	// Clock defaults to [SystemClock].
	Clock Clock

	// Priority, from 1 to 99, asks for first-in, first-out scheduling of the loop's thread.
	Priority int
	// LockMemory asks that the whole process stay in memory. When the last loop
	// that got this ends, all of the process's memory is unlocked.
	LockMemory bool
	// CPUs asks that the thread run on these processors only, counted from 0.
	CPUs []int
}

const (
	longestPeriod = 24 * time.Hour
	// longestSleep bounds the time that a slow loop takes to notice its context.
	longestSleep = 100 * time.Millisecond
	mostCPUs     = 1024
)

func (o Options) complete() (Options, error) {
	o.Period = cmp.Or(o.Period, time.Millisecond)
	if o.Clock == nil {
		o.Clock = SystemClock{}
	}
	switch {
	case o.Period < 0 || o.Period > longestPeriod:
		return o, fmt.Errorf("the period is %v; it must be positive, and at most %v", o.Period, longestPeriod)
	case o.Cycles < 0:
		return o, fmt.Errorf("the number of cycles is %d; give 0 for a loop without end", o.Cycles)
	case o.Overrun < CatchUp || o.Overrun > Halt:
		return o, fmt.Errorf("unknown overrun policy %d; use realtime.CatchUp, Skip or Halt", int(o.Overrun))
	case o.Priority < 0 || o.Priority > 99:
		return o, fmt.Errorf("the priority is %d; it must lie between 1 and 99, or be 0 to ask for none", o.Priority)
	}
	for _, cpu := range o.CPUs {
		if cpu < 0 || cpu >= mostCPUs {
			return o, fmt.Errorf("there is no processor %d; their numbers lie between 0 and %d", cpu, mostCPUs-1)
		}
	}
	return o, nil
}

// Cycle tells the loop's function where it stands.
type Cycle struct {
	// Index counts periods from 0, skipped ones included.
	Index int64
	// Skipped is the number of cycles left out just before this one.
	Skipped int64
	// Due and Woke are the clock's readings at which the cycle should have begun, and did.
	Due, Woke time.Duration
}

// Run calls cycle once a period, on the caller's goroutine, beginning one period
// from now. It ends after [Options.Cycles], when cycle returns an error, or when
// ctx ends, and returns that error; [ErrDone] becomes nil. Before it returns, it
// gives back what it asked of the system.
//
// The report is nil only if the options are wrong.
func Run(ctx context.Context, options Options, cycle func(Cycle) error) (report *Report, err error) {
	if options, err = options.complete(); err != nil {
		return nil, err
	}
	report = &Report{Period: options.Period, Overrun: options.Overrun}
	runtime.LockOSThread()
	release := acquire(options, report)
	defer func() {
		if failure := release(); failure != nil {
			// The thread stays locked, so that no other goroutine inherits its settings.
			err = errors.Join(err, fmt.Errorf("restoring the thread's settings: %w", failure))
			return
		}
		runtime.UnlockOSThread()
	}()
	if err = pace(ctx, options, report, cycle); errors.Is(err, ErrDone) {
		err = nil
	}
	return report, err
}

func pace(ctx context.Context, o Options, report *Report, cycle func(Cycle) error) error {
	now := o.Clock.Now()
	for c := (Cycle{Due: now + o.Period}); o.Cycles == 0 || c.Index < o.Cycles; {
		for ; c.Due-now > longestSleep && ctx.Err() == nil; now = o.Clock.Now() {
			o.Clock.SleepUntil(now + longestSleep/2)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		slept := now <= c.Due
		if slept {
			o.Clock.SleepUntil(c.Due)
		}
		c.Woke = o.Clock.Now()
		err := cycle(c)
		now = o.Clock.Now()

		report.Cycles++
		report.Compute.Add(now - c.Woke)
		if slept {
			report.Jitter.Add(c.Woke - c.Due)
		}
		c = Cycle{Index: c.Index + 1, Due: c.Due + o.Period}
		late := now - c.Due
		if late > 0 {
			report.Overruns++
		}
		switch {
		case err != nil:
			return err
		case late > 0 && o.Overrun == Halt:
			return fmt.Errorf("%w: cycle %d ended %v late", ErrOverrun, c.Index-1, late)
		case late > 0 && o.Overrun == Skip:
			c.Skipped = int64((late + o.Period - 1) / o.Period)
			if o.Cycles > 0 {
				c.Skipped = min(c.Skipped, o.Cycles-c.Index)
			}
			c.Index, c.Due = c.Index+c.Skipped, c.Due+time.Duration(c.Skipped)*o.Period
			report.Skipped += c.Skipped
		}
	}
	return nil
}
