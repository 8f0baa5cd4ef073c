package main

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs/internal/testkit"
)

// sledModel is a mass on a rail, with a spring, a push, and a guided follower.
const sledModel = `
parameters: {mass: 2, k: 0}
inputs: {push: 0, lead: 0}
bodies: {sled: {mass: mass, center: [0, 0]}, follower: {mass: 3, center: [0, 1]}}
joints:
  rail: {type: prismatic, bodies: [ground, sled], at: [0, 0], axis: [1, 0]}
  upper: {type: prismatic, bodies: [ground, follower], at: [0, 1], axis: [1, 0]}
constraints: {guide: upper.travel = lead}
forces: {motor: {type: actuator, joint: rail, effort: push - k*rail.travel}}
outputs: {x: sled.x, a: der(der(sled.x)), effort: guide.effort}
`

func decodeJSON[T any](t *testing.T, o outcome) (report T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &report))
	return report
}

// The eigenvalues at 5 m/s are those of Meijaard, Papadopoulos, Ruina and Schwab (2007).
func TestLinearizeTheBicycle(t *testing.T) {
	r := decodeJSON[linearReport](t, succeed(t, "linearize", testkit.Path("testdata", "bicycle.yaml"), "--json", "--set", "speed=5", "--set", "push=0"))
	require.Subset(t, r.States, []string{"lean", "steer", "der(lean)", "der(steer)"})
	want := [10][2]float64{6: {-0.32286642900409}, {-0.77534188219585, 4.46486771378823}, {-0.77534188219585, -4.46486771378823}, {-14.07838969279822}}
	require.Len(t, r.Eigenvalues, len(want))
	for i, pair := range r.Eigenvalues {
		require.InDeltaSlice(t, want[i][:], pair[:], 1e-9)
	}
	require.Len(t, r.C, 7)
	require.Equal(t, []float64{}, r.B[9])
}

func TestStaticAndLinearize(t *testing.T) {
	path := tempFile(t, "sled.yaml", sledModel)
	rest := decodeJSON[map[string]map[string]float64](t, succeed(t, "static", path, "--json", "--set", "k=8", "--set", "push=4"))
	require.InDelta(t, 0.5, rest["outputs"]["x"], 1e-12)
	require.Len(t, rest["outputs"], 3)
	require.Contains(t, succeed(t, "static", path, "--trim", "--set", "push=4").stdout, "push")

	r := decodeJSON[linearReport](t, succeed(t, "linearize", path, "--json", "--static", "--set", "k=8", "--set", "push=4",
		"--coordinates", "max(2*sled.x, -1)", "--parameters", "k"))
	require.Equal(t, []string{"max(2*sled.x, -1)", "der(max(2*sled.x, -1))"}, r.States)
	require.InDeltaSlice(t, []float64{1, 0, -4, 0, 1, 0, -0.5}, slices.Concat(r.Point, r.A[1], r.B[1], r.E[1]), 1e-12)
	require.Contains(t, succeed(t, "linearize", path, "--set", "k=8").stdout, "0.318309886")

	o := call(t, "static", path, "--set", "push=4")
	require.Equal(t, failure, o.status)
	require.Contains(t, o.stderr, "no equilibrium")
}

func TestRunPlaysInputs(t *testing.T) {
	path := tempFile(t, "sled.yaml", sledModel)
	play := func(log string, flags ...string) [][]float64 {
		args := append([]string{"run", path, "--inputs", tempFile(t, "log.csv", log), "--sample", "0.5"}, flags...)
		_, rows := testkit.ParseCSV(t, []byte(succeed(t, args...).stdout))
		return rows
	}
	// A push of 12 t gives x = t³; the run lasts as long as the log.
	rows := play("Time (ms);Push\r\n0;0\r\n250;3,0\r\n500;\r\n1000;12\r\n")
	require.Len(t, rows, 3)
	require.InDeltaSlice(t, []float64{1, 1, 6, 0}, rows[2], 1e-6)
	for _, rows := range [][][]float64{
		play("t,push\n0,4\n0.5,-4\n1,8\n", "--between", "hold"), play("t,push\n0,4\n0.5,4\n0.5,-4\n1,-4\n1,8\n"),
	} {
		require.InDeltaSlice(t, []float64{0, 0, 2, 0, 0.5, 0.25, -2, 0, 1, 0.5, 4, 0}, slices.Concat(rows...), 1e-9)
	}
	var log strings.Builder
	log.WriteString("t,lead\n")
	for k := range 101 {
		fmt.Fprintf(&log, "%g,%g\n", float64(k)/100, math.Sin(math.Pi*float64(k)/100))
	}
	require.InDelta(t, -3*math.Pi*math.Pi, play(log.String(), "--between", "smooth")[1][3], 0.01)

	inputs := tempFile(t, "log.csv", "t,psuh\n0,1\n")
	require.Contains(t, call(t, "run", path, "--inputs", inputs).stderr, "(push, lead); the log has psuh")
	require.Equal(t, badUsage, call(t, "run", path, "--inputs", inputs, "--out", inputs).status)
	require.Equal(t, "t,psuh\n0,1\n", readFile(t, inputs))
}

// With 4 kg, 16 N/m and a push of 16 N, x = 1 - cos 2t.
func TestFitCommand(t *testing.T) {
	var log strings.Builder
	log.WriteString("t,push,x,remark\n")
	for k := range 21 {
		fmt.Fprintf(&log, "%g,16,%.6f,ok\n", float64(k)/10, 1-math.Cos(float64(k)/5))
	}
	path, data := tempFile(t, "sled.yaml", sledModel), tempFile(t, "log.csv", log.String())
	o := succeed(t, "fit", path, data, "--parameters", "mass,k", "--step", "0.01", "--json")
	require.InDeltaMapValues(t, map[string]float64{"mass": 4, "k": 16}, decodeJSON[fitReport](t, o).Parameters, 1e-3)
	require.Contains(t, o.stderr, "not used: remark")
	require.Equal(t, badUsage, call(t, "fit", path, data).status)
	require.Equal(t, badUsage, call(t, "fit", path, data, "-p", "mas").status)
}
