package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const pushedCart = `
parameters: {m: 1}
inputs: {push: 0}
bodies: {cart: {mass: m, center: [0, 0], inertia: 1}}
joints: {rail: {type: prismatic, bodies: [ground, cart], at: [0, 0], axis: [1, 0]}}
forces: {motor: {type: actuator, joint: rail, effort: push}}
outputs: {energy: energy}
sensors: {ruler: {type: encoder, joint: rail, noise: 1e-3}}
unknowns: {m: {deviation: 0.2, min: 0.1}}
filter: {deviation: 1e-3, noise: 1e-3, gate: 6}
simulation: {step: 0.01}
`

// A cart of 1.25 kg under 5 N travels 2t². The log is a European spreadsheet's, in
// mm, with gaps and one wild reading.
func TestEstimateFindsTheMassOfACart(t *testing.T) {
	log := "\ufefft;push;ruler (mm)\r\n"
	for k := range 101 {
		at := float64(k) / 50
		reading := fmt.Sprintf("%.1f", 2000*at*at)
		if k%7 == 3 {
			reading = ""
		} else if k == 60 {
			reading = "0"
		}
		log += strings.ReplaceAll(fmt.Sprintf("%g;5;%s\r\n", at, reading), ".", ",")
	}
	modelPath, logPath := tempFile(t, "cart.yaml", pushedCart), tempFile(t, "log.csv", log)
	for _, flags := range [][]string{{}, {"--smooth"}, {"--filter", "unscented", "--smooth"}} {
		o := succeed(t, append([]string{"estimate", modelPath, logPath}, flags...)...)
		assert.Contains(t, o.stderr, "86 readings used")
		assert.Contains(t, o.stderr, "1 rejected")
		rows, err := csv.NewReader(strings.NewReader(o.stdout)).ReadAll()
		require.NoError(t, err)
		require.Equal(t, "t rail.travel rail.travel.sd der(rail.travel) der(rail.travel).sd m m.sd energy energy.sd", strings.Join(rows[0], " "))
		require.Len(t, rows, 102)
		cell := func(row, column int) float64 {
			value, err := strconv.ParseFloat(rows[row][column], 64)
			require.NoError(t, err)
			return value
		}
		assert.InEpsilon(t, 1.25, cell(101, 5), 0.005)
		assert.InEpsilon(t, 40, cell(101, 7), 0.005)
		assert.Equal(t, len(flags) > 0, math.Abs(cell(1, 5)-1.25) < 0.01, "only a smoother knows the mass from the start")
	}

	o := call(t, "estimate", modelPath, logPath, "--out", logPath)
	assert.Contains(t, o.stderr, "would overwrite the log")
	assert.Equal(t, log, readFile(t, logPath))
	assert.Contains(t, call(t, "estimate", modelPath, tempFile(t, "other.csv", "t,x\n0,1\n")).stderr, "the model's sensors (ruler)")
}
