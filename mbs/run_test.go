package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

// fallingStone has y = (lift/2 - g) t²/2.
const fallingStone = `
parameters: {g: 10}
inputs: {lift: 0}
gravity: [0, -g]
bodies:
  stone: {mass: 2, center: [0, 0]}
forces:
  wind: {type: force, body: stone, at: [0, 0], vector: [0, lift]}
outputs: {y: stone.y}
`

func runWithStats(t *testing.T, args ...string) (outcome, runStats) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "stats.json")
	o := call(t, append([]string{"run", "--stats", path}, args...)...)
	var stats runStats
	require.NoError(t, json.Unmarshal([]byte(readFile(t, path)), &stats), o.stderr)
	return o, stats
}

func TestRunMatchesReferenceCases(t *testing.T) {
	for _, c := range testkit.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			header, rows := testkit.ParseCSV(t, []byte(succeed(t, "run", c.Model).stdout))
			assert.Equal(t, append([]string{"t"}, c.Columns...), header)
			c.Compare(t, rows)
		})
	}
}

func TestRunSamplesAndSets(t *testing.T) {
	o, stats := runWithStats(t, tempFile(t, "stone.yaml", fallingStone),
		"--duration", "0.75", "--step", "0.03", "--sample", "0.1", "--set", "g=1", "--set", "lift=6")
	require.Equal(t, success, o.status, o.stderr)
	assert.Contains(t, o.stderr, "shortened from 0.03 s to 0.025 s")
	assert.Contains(t, o.stdout, "\n0.3,")
	_, rows := testkit.ParseCSV(t, []byte(o.stdout))
	require.Len(t, rows, 8)
	for i, row := range rows {
		assert.Equal(t, float64(i)/10, row[0])
		assert.InDelta(t, row[0]*row[0], row[1], 1e-9)
	}
	assert.EqualValues(t, 28, stats.Steps)
	assert.True(t, stats.Completed)
}

func TestStatsHasTheContractsKeys(t *testing.T) {
	o := succeed(t, "run", testkit.Path("testdata", "double-four-bar.yaml"), "--step", "0.01", "--engine", "portable", "--out", os.DevNull, "--stats", "-")
	var stats map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &stats))
	for key, want := range map[string]string{"variables": "6", "constraints": "5", "dof": "1", "steps": "1000", "engine": `"portable"`} {
		assert.Equal(t, want, string(stats[key]), key)
	}
	for _, key := range []string{"iterations", "setup_seconds", "step_seconds"} {
		assert.Contains(t, stats, key)
	}
}

func TestFlagsOverrideTheFileSingly(t *testing.T) {
	const arm = `
gravity: [0, -9.81]
bodies: {arm: {mass: 1, rod: [[0, 0], [1, 0]]}}
joints: {pivot: {type: revolute, bodies: [ground, arm], at: [0, 0]}}
outputs: {angle: pivot.angle}
simulation: {duration: 0.5, step: 0.02, coords: mixed, solver: dense, formulation: index3, integrator: genalpha, rho: `
	first, second := tempFile(t, "a.yaml", arm+"0.9}"), tempFile(t, "b.yaml", arm+"0}")
	want := succeed(t, "run", second).stdout
	assert.NotEqual(t, want, succeed(t, "run", first).stdout)
	assert.Equal(t, want, succeed(t, "run", first, "--rho", "0").stdout)
	assert.Equal(t, want, succeed(t, "run", second, "--integrator", "genalpha").stdout)

	o, stats := runWithStats(t, first, "--integrator", "rk4", "--solver", "unrolled", "--rho", "0.5")
	assert.Equal(t, []string{"mixed", "index1", "rk4", "unrolled"}, []string{stats.Coords, stats.Formulation, stats.Integrator, stats.Solver})
	assert.Contains(t, o.stderr, "--rho has no effect")

	o, stats = runWithStats(t, first, "--max-iterations", "1", "--tolerance", "1e-14", "--penalty", "1e6", "--threads", "2")
	assert.EqualValues(t, 25, stats.Iterations)
	assert.Contains(t, o.stderr, "cap on iterations")
}

func TestRunWithoutOutputsOrDuration(t *testing.T) {
	o := succeed(t, "run", tempFile(t, "bare.yaml", "bodies: {stone: {mass: 1, center: [0, 0]}}"), "--sample", "0.5")
	assert.Equal(t, "t\n0\n0.5\n1\n", o.stdout)
	assert.Contains(t, o.stderr, "no outputs")
	assert.Contains(t, o.stderr, "no duration")
}

func TestFailedRunKeepsItsRows(t *testing.T) {
	out := tempFile(t, "out.csv", "old")
	broken := strings.Replace(fallingStone, "[0, lift]", "[sqrt(0.55 - t), 0]", 1)
	o, stats := runWithStats(t, tempFile(t, "stone.yaml", broken), "--duration", "1", "--sample", "0.1", "--out", out)
	assert.Equal(t, failure, o.status)
	assert.Contains(t, o.stderr, `stone.yaml:8: force "wind"`)
	assert.False(t, stats.Completed)
	_, rows := testkit.ParseCSV(t, []byte(readFile(t, out)))
	require.Len(t, rows, 6)
	assert.InDelta(t, -1.25, rows[5][1], 1e-9)
}

func TestInterruptedRunKeepsItsRows(t *testing.T) {
	out := tempFile(t, "out.csv", "old")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stderr strings.Builder
	assert.Equal(t, failure, execute(ctx, []string{"run", tempFile(t, "stone.yaml", fallingStone), "--out", out}, io.Discard, &stderr))
	assert.Contains(t, stderr.String(), "interrupted")
	assert.Equal(t, "t,y\n0,0\n", readFile(t, out))
}

func TestRunClobbersNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{
		"old.csv":    "old",
		"stone.yaml": fallingStone,
		"outer.yaml": "subassemblies: {inner: {include: stone.yaml}}",
		"bad.yaml":   strings.Replace(fallingStone, "body: stone", "body: stnoe", 1),
		"nan.yaml":   strings.Replace(fallingStone, "y: stone.y", "y: log(t)", 1),
	}
	for name, text := range files {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
	}
	for line, status := range map[string]int{
		"bad.yaml --out old.csv":                          failure,
		"nan.yaml --out old.csv":                          failure,
		"missing.yaml --stats old.csv":                    failure,
		"stone.yaml --out old.csv --stats missing/s.json": failure,
		"stone.yaml --out ./stone.yaml":                   badUsage,
		"stone.yaml --out old.csv --stats stone.yaml":     badUsage,
		"outer.yaml --out stone.yaml":                     badUsage,
		"stone.yaml --out new.csv --stats ./new.csv":      badUsage,
	} {
		o := call(t, append([]string{"run"}, strings.Fields(line)...)...)
		assert.Equal(t, status, o.status, "%s: %s", line, o.stderr)
	}
	entries, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, entries, len(files))
	for name, text := range files {
		assert.Equal(t, text, readFile(t, name))
	}
}

func TestRunReportsAFailedWrite(t *testing.T) {
	reader, closed := io.Pipe()
	require.NoError(t, reader.Close())
	var stderr strings.Builder
	assert.Equal(t, failure, execute(t.Context(), []string{"run", tempFile(t, "stone.yaml", fallingStone)}, closed, &stderr))
	assert.Contains(t, stderr.String(), io.ErrClosedPipe.Error())
}
