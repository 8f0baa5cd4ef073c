package realtime

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// raise gives FIFO priority to the calling thread, and to Go's monitor.
func raise(priority int) (func() error, error) {
	before, err := unix.SchedGetAttr(0, 0)
	if err == nil {
		err = setFIFO(0, priority, before.Flags)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; it takes CAP_SYS_NICE, or ulimit -r of %d or more", err, priority)
	}
	goMonitor.join(priority)
	return func() error { return errors.Join(unix.SchedSetAttr(0, before, 0), goMonitor.leave(priority)) }, nil
}

func setFIFO(thread, priority int, flags uint64) error {
	return unix.SchedSetAttr(thread, &unix.SchedAttr{Policy: unix.SCHED_FIFO, Priority: uint32(priority), Flags: flags}, 0)
}

// monitor is the thread sysmon of Go's runtime, which often locks a sleeping goroutine
// for an instant. A loop that woke just then and took the monitor's processor would spin
// on that lock for some 60 ms. So the monitor has the priority of the highest loop.
type monitor struct {
	mutex      sync.Mutex
	priorities []int // of the running loops
	thread     int
	before     *unix.SchedAttr // nil if the thread is not known
}

var goMonitor monitor

func (m *monitor) join(priority int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.priorities) == 0 {
		m.before = nil
		if m.thread = monitorThread(); m.thread != 0 {
			m.before, _ = unix.SchedGetAttr(m.thread, 0)
		}
	}
	m.priorities = append(m.priorities, priority)
	if m.apply() != nil && len(m.priorities) == 1 {
		m.before = nil // the loop runs without this help
	}
}

func (m *monitor) leave(priority int) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	at := slices.Index(m.priorities, priority)
	m.priorities = slices.Delete(m.priorities, at, at+1)
	return m.apply()
}

func (m *monitor) apply() error {
	if m.before == nil {
		return nil
	}
	if len(m.priorities) > 0 { // the threads that it starts must be ordinary ones
		return setFIFO(m.thread, slices.Max(m.priorities), unix.SCHED_FLAG_RESET_ON_FORK)
	}
	err := unix.SchedSetAttr(m.thread, m.before, 0)
	if errors.Is(err, unix.EPERM) { // clearing that flag takes CAP_SYS_NICE
		m.before.Flags |= unix.SCHED_FLAG_RESET_ON_FORK
		err = unix.SchedSetAttr(m.thread, m.before, 0)
	}
	return err
}

// monitorThread returns the monitor's number, or 0. It is the first thread that the
// runtime starts, and Linux lists threads in the order of their start.
func monitorThread() int {
	if build, ok := debug.ReadBuildInfo(); ok && isLibrary(build.Settings) {
		return 0
	}
	folder, err := os.Open("/proc/self/task")
	if err != nil {
		return 0
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(2)
	if len(names) < 2 || names[0] != strconv.Itoa(os.Getpid()) { // else /proc is another namespace's
		return 0
	}
	thread, _ := strconv.Atoi(names[1])
	return thread
}

// isLibrary reports whether a C program starts Go. The first threads are then that program's own.
func isLibrary(build []debug.BuildSetting) bool {
	return slices.ContainsFunc(build, func(s debug.BuildSetting) bool {
		return s.Key == "-buildmode" && (s.Value == "c-shared" || s.Value == "c-archive")
	})
}
