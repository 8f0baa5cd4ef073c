package realtime

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

type threadSettings struct {
	policy, priority uint32
	slack            int
	cpus             []int
}

func readSettings(t *testing.T) threadSettings {
	attributes, err := unix.SchedGetAttr(0, 0)
	require.NoError(t, err)
	slack, err := unix.PrctlRetInt(unix.PR_GET_TIMERSLACK, 0, 0, 0, 0)
	require.NoError(t, err)
	return threadSettings{attributes.Policy, attributes.Priority, slack, allowedCPUs()}
}

// Whatever the system answers, the report agrees with the kernel. The one cycle does no work.
func TestGrantsAreTrueAndUndone(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := readSettings(t)
	var during threadSettings
	report, err := Run(t.Context(), Options{Cycles: 1, Priority: 1, CPUs: before.cpus[:1]}, func(Cycle) error {
		during = readSettings(t)
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, before, readSettings(t))
	assert.True(t, report.Affinity.Got)
	assert.Equal(t, before.cpus[:1], during.cpus)
	assert.LessOrEqual(t, during.slack, 1)
	if report.Priority.Got {
		assert.Equal(t, []uint32{unix.SCHED_FIFO, 1}, []uint32{during.policy, during.priority})
	} else {
		assert.Equal(t, before.policy, during.policy)
		assert.Contains(t, report.Priority.String(), "CAP_SYS_NICE")
	}
}

// Loops may overlap. Where priority is refused, nothing changes.
func TestMonitorFollowsTheHighestLoop(t *testing.T) {
	thread := monitorThread()
	require.NotZero(t, thread)
	priority := func() uint32 {
		attributes, err := unix.SchedGetAttr(thread, 0)
		require.NoError(t, err)
		return attributes.Priority
	}
	seen, before := []uint32{}, priority()
	loop := func(asked int, inside func()) bool {
		report, err := Run(t.Context(), Options{Cycles: 1, Priority: asked}, func(Cycle) error {
			inside()
			seen = append(seen, priority())
			return nil
		})
		require.NoError(t, err)
		return report.Priority.Got
	}
	if loop(2, func() { loop(1, func() {}); loop(3, func() {}) }) {
		assert.Equal(t, []uint32{2, 3, 2}, seen)
	} else {
		assert.Equal(t, []uint32{before, before, before}, seen)
	}
	assert.Equal(t, before, priority())
}

func TestThreadsOfACProgramAreLeftAlone(t *testing.T) {
	for mode, want := range map[string]bool{"c-shared": true, "c-archive": true, "exe": false, "pie": false} {
		assert.Equal(t, want, isLibrary([]debug.BuildSetting{{Key: "-compiler", Value: "gc"}, {Key: "-buildmode", Value: mode}}), mode)
	}
}

func TestRefusalIsNoError(t *testing.T) {
	report, err := Run(t.Context(), Options{Cycles: 1, CPUs: []int{mostCPUs - 1}, Clock: &ManualClock{}}, func(Cycle) error { return nil })
	require.NoError(t, err)
	assert.Contains(t, report.Affinity.String(), "refused: invalid argument; the thread now runs on")
}
