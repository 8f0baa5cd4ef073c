package main

import (
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

// pushedModel moves by x = force t²/(2 mass), until the time "end".
const pushedModel = `
parameters: {mass: 1, end: 9, twice: 2*mass}
inputs: {force: 1}
bodies: {bob: {mass: mass, center: [0, 0]}}
forces: {push: {type: force, body: bob, at: [0, 0], vector: [force + 1e-30*sqrt(end - t), 0]}}
outputs: {x: bob.x, double: twice}
simulation: {duration: 1, step: 0.01, sample: 0.5}
`

func sweepRows(t *testing.T, status int, args ...string) (header string, rows [][]string) {
	o := call(t, append([]string{"sweep"}, args...)...)
	require.Equal(t, status, o.status, o.stderr)
	rows, err := csv.NewReader(strings.NewReader(o.stdout)).ReadAll()
	require.NoError(t, err)
	return strings.Join(rows[0], ","), rows[1:]
}

func numbersOf(t *testing.T, cells []string) (values []float64) {
	for _, cell := range cells {
		value, err := strconv.ParseFloat(cell, 64)
		require.NoError(t, err)
		values = append(values, value)
	}
	return values
}

func TestSweepFollowsNewton(t *testing.T) {
	header, rows := sweepRows(t, success, tempFile(t, "m.yaml", pushedModel),
		"--vary", "mass=0.1:15:150", "--vary", "force=2,-3", "--report", "final,min,max,mean,rms")
	assert.True(t, strings.HasPrefix(header, "mass,force,t,x,x.min,x.max,x.mean,x.rms,double,"), header)
	require.Len(t, rows, 300)
	assert.Equal(t, "0.3", rows[4][0])
	for i, row := range rows {
		mass, force := float64(i/2+1)/10, []float64{2, -3}[i%2]
		x := force / (2 * mass) // the samples are 0, x/4 and x
		want := []float64{mass, force, 1, x, min(x, 0), max(x, 0), 1.25 * x / 3, math.Abs(x) * math.Sqrt(17.0/48), 2 * mass}
		assert.InDeltaSlice(t, want, numbersOf(t, row[:len(want)]), 1e-9)
	}
}

func TestSweepSparesTheOtherCases(t *testing.T) {
	_, rows := sweepRows(t, failure, tempFile(t, "m.yaml", pushedModel), "--vary", "mass=-1,2", "--vary", "end=0.505,9")
	require.Len(t, rows, 4)
	assert.Contains(t, rows[1][5], "must not be negative")
	assert.InDelta(t, 0.5, numbersOf(t, rows[2][2:3])[0], 1e-9)
	assert.Empty(t, rows[2][3])
	assert.NotEmpty(t, rows[2][5])
	assert.InDeltaSlice(t, []float64{2, 9, 1, 0.25, 4}, numbersOf(t, rows[3][:5]), 1e-9)
	assert.Empty(t, rows[3][5])
}

func TestSweepCompilesWhatCannotChange(t *testing.T) {
	_, rows := sweepRows(t, success, tempFile(t, "m.yaml", pushedModel), "--vary", "twice=7")
	assert.InDeltaSlice(t, []float64{7, 1, 0.5, 7}, numbersOf(t, rows[0][:4]), 1e-9)

	path := testkit.Path("testdata", "n-four-bar.yaml")
	_, rows = sweepRows(t, success, path, "--vary", "N=1,3", "--duration", "0.1")
	for i, n := range []string{"1", "3"} {
		_, alone := testkit.ParseCSV(t, []byte(succeed(t, "run", path, "--set", "N="+n, "--duration", "0.1").stdout))
		assert.InDeltaSlice(t, alone[len(alone)-1], numbersOf(t, rows[i][1:len(rows[i])-1]), 1e-9)
	}
}

func TestSweepBadUsage(t *testing.T) {
	path := tempFile(t, "m.yaml", pushedModel)
	for flags, message := range map[string]string{
		"":                                  "what to vary",
		"--vary mass=1:2":                   "FROM:TO:COUNT",
		"--vary mass=1:0.1:2.5":             "whole number",
		"--vary mass=1,nan":                 "finite",
		"--vary mas=1":                      `"mass"`,
		"--vary mass=1 --vary mass=2":       "twice",
		"--vary mass=1 --report median":     "rms",
		"--vary a=0:1:1e4 --vary b=0:1:1e4": "limit",
	} {
		o := call(t, append([]string{"sweep", path}, strings.Fields(flags)...)...)
		assert.Equal(t, badUsage, o.status, flags)
		assert.Contains(t, o.stderr, message, flags)
	}
}
