package main

import (
	"bytes"
	"encoding/json"
	"math"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/model/yaml"
)

// A solid ball rolls down a slope θ at (5/7)·g·sin θ.
func TestBallRolls(t *testing.T) {
	m, err := yaml.Parse("ballbeam.yaml", modelFile)
	require.NoError(t, err)
	m.Constraint("tilt", "pivot.angle = 0.1")
	sim, err := mbs.New(m, mbs.Options{Step: 1e-4})
	require.NoError(t, err)
	x, err := sim.Output("position")
	require.NoError(t, err)
	start := x.Value()
	require.NoError(t, sim.StepTo(1))
	assert.InDelta(t, -5.0/7*9.81*math.Sin(0.1)/2, x.Value()-start, 1e-6) // (ωh)²/12 of the way, at the last ω of 47 rad/s
}

// With inheritance the inner task waits for at most the logger's 3 ms. Without, it also waits for the display's 250.
func TestInheritanceSavesTheBall(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, run(&out, ""))
	var results map[string]result
	require.NoError(t, json.Unmarshal(out.Bytes(), &results))
	with, without := results["inheritance"], results["inversion"]
	assert.InDelta(t, 2, with.WorstResponse, 1.5)
	assert.Zero(t, with.FellAt)
	assert.InDelta(t, 0, with.FinalError, 0.4*9*math.Exp(-8), "a double pole at −2/s leaves (1 + 2t)·exp(−2t) of a step")
	assert.Greater(t, without.WorstResponse, 250.0)
	assert.Positive(t, without.FellAt)
}

func TestFiles(t *testing.T) {
	folder := t.TempDir()
	_, err := simulate(false, folder)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(folder, "inversion.png"))
	assert.FileExists(t, filepath.Join(folder, "inversion.trace.json"))
}
