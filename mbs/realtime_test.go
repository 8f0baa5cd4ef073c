package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"mbs/internal/testkit"
)

// unprivileged keeps the tests' own process from being raised or locked.
var unprivileged = []string{"--realtime", "--priority", "0", "--lock-memory=false"}

func TestRealtimeGivesTheSameRows(t *testing.T) {
	pendulum := testkit.Path("testdata", "pendulum.yaml")
	for cycles, span := range map[string][]string{
		"20 of 1ms":   {"--duration", "0.02", "--sample", "0.005"},
		"25 of 120µs": {"--duration", "0.003", "--step", "3e-5", "--sample", "9e-5"}, // 99 steps, four to a cycle
		"1 of 50ms":   {"--duration", "0", "--step", "0.05"},
	} {
		args := append([]string{"run", pendulum}, span...)
		paced := succeed(t, append(args, unprivileged...)...)
		assert.Equal(t, succeed(t, args...).stdout, paced.stdout)
		assert.Contains(t, paced.stderr, cycles)
		assert.Contains(t, paced.stderr, "priority:  not asked for")
	}
}

func TestRealtimeKeepsTheRowsBeforeAFailure(t *testing.T) {
	path := tempFile(t, "m.yaml", "format: 1\nbodies: {bob: {mass: 1, center: [0, 0]}}\noutputs: {root: sqrt(0.0025 - t)}\n")
	o := call(t, append([]string{"run", path, "--duration", "1"}, unprivileged...)...)
	assert.Equal(t, 1, o.status)
	assert.Contains(t, o.stdout, "\n0.002,")
	assert.Contains(t, o.stderr, "cycles:    3 of 1ms")
}

func TestRealtimeUsage(t *testing.T) {
	o := call(t, "run", testkit.Path("testdata", "pendulum.yaml"), "--cpu", "0")
	assert.Equal(t, 2, o.status)
	assert.Contains(t, o.stderr, "without --realtime")
}
