package realtime

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// calibrate returns one instant, as Go's time and as a reading of CLOCK_MONOTONIC.
// The kernel's is read second, so the least difference is the truest, and errs
// by well under a microsecond towards reporting a later wake-up.
func calibrate() (start time.Time, origin time.Duration) {
	start, origin = time.Now(), math.MaxInt64
	for range 16 {
		var reading unix.Timespec
		elapsed := time.Since(start)
		_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &reading) // Go itself cannot run without this clock
		origin = min(origin, time.Duration(reading.Nano())-elapsed)
	}
	return start, origin
}

// sleepUntil may return early, on a signal.
func sleepUntil(t time.Duration) {
	deadline := unix.NsecToTimespec(int64(t))
	if err := unix.ClockNanosleep(unix.CLOCK_MONOTONIC, unix.TIMER_ABSTIME, &deadline, nil); err != nil && err != unix.EINTR {
		time.Sleep(t - SystemClock{}.Now())
	}
}

// acquire asks for what the options name, for the calling thread, and notes the answers.
func acquire(o Options, report *Report) (release func() error) {
	var undo []func() error
	ask := func(restore func() error, err error) Grant {
		if err != nil {
			return Grant{Asked: true, Detail: err.Error()}
		}
		undo = append(undo, restore)
		return Grant{Asked: true, Got: true}
	}
	ask(sharpenTimers())
	if o.LockMemory {
		future := mayLockAnyAmount()
		if report.Memory = ask(lockMemory(future)); report.Memory.Got {
			report.Memory.Detail = "present pages only, since their amount is limited"
			if future {
				report.Memory.Detail = "present and future pages"
			}
		}
	}
	if len(o.CPUs) > 0 {
		if report.Affinity = ask(pin(o.CPUs)); report.Affinity.Got {
			report.Affinity.Detail = fmt.Sprint("processors ", allowedCPUs())
		}
	}
	if o.Priority > 0 {
		if report.Priority = ask(raise(o.Priority)); report.Priority.Got {
			report.Priority.Detail = fmt.Sprint("SCHED_FIFO ", o.Priority)
		}
	}
	return func() (err error) {
		for _, restore := range slices.Backward(undo) {
			err = errors.Join(err, restore())
		}
		return err
	}
}

// sharpenTimers takes away the 50 µs by which Linux may delay an ordinary thread's timers.
func sharpenTimers() (func() error, error) {
	set := func(nanoseconds int) error { return unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(nanoseconds), 0, 0, 0) }
	before, err := unix.PrctlRetInt(unix.PR_GET_TIMERSLACK, 0, 0, 0, 0)
	if err != nil {
		return nil, err
	}
	return func() error { return set(before) }, set(1)
}

func pin(cpus []int) (func() error, error) {
	var before, wanted unix.CPUSet
	for _, cpu := range cpus {
		wanted.Set(cpu)
	}
	err := unix.SchedGetaffinity(0, &before)
	if err == nil {
		err = unix.SchedSetaffinity(0, &wanted)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; the thread now runs on processors %v", err, allowedCPUs())
	}
	return func() error { return unix.SchedSetaffinity(0, &before) }, nil
}

// allowedCPUs lists the processors that the calling thread may run on.
func allowedCPUs() (cpus []int) {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil {
		return nil
	}
	for cpu := range mostCPUs {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// memoryLock counts the loops that hold the lock, which is the whole process's.
var memoryLock struct {
	sync.Mutex
	holders int
}

func lockMemory(future bool) (func() error, error) {
	memoryLock.Lock()
	defer memoryLock.Unlock()
	flags := unix.MCL_CURRENT
	if future {
		flags |= unix.MCL_FUTURE
	}
	if err := unix.Mlockall(flags); err != nil {
		return nil, fmt.Errorf("%w; it takes CAP_IPC_LOCK, or ulimit -l unlimited", err)
	}
	memoryLock.holders++
	return func() error {
		memoryLock.Lock()
		defer memoryLock.Unlock()
		if memoryLock.holders--; memoryLock.holders > 0 {
			return nil
		}
		return unix.Munlockall()
	}, nil
}

// mayLockAnyAmount reports whether future pages can be locked safely. Under a
// limit, growing past it would fail, and Go would end the process.
func mayLockAnyAmount() bool {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_MEMLOCK, &limit) == nil && limit.Cur == unix.RLIM_INFINITY {
		return true
	}
	var capabilities [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &capabilities[0])
	return err == nil && capabilities[0].Effective&(1<<unix.CAP_IPC_LOCK) != 0
}
