package record_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs"
	"mbs/internal/record"
	"mbs/internal/testkit"
	"mbs/model"
)

func TestPlan(t *testing.T) {
	for _, c := range []struct {
		duration, step, sample float64
		rows, stride           int64
		shortened              bool
	}{
		{0.3, 0.1, 0, 4, 1, false},
		{10, 1e-3, 0.05, 201, 50, false},
		{0.03, 2e-6, 2e-4, 151, 100, false},
		{1, 0.003, 0.01, 101, 4, true},
		{1, 0.1, 0.01, 101, 1, true},
		{1, 0.1, 0.3, 4, 3, false},
		{0, 0.1, 0, 1, 1, false},
		{0.05, 0.1, 0, 1, 1, false},
		{2, 1e-3, 1.0 / 60, 121, 17, true},
	} {
		p, err := record.NewPlan(c.duration, c.step, c.sample)
		require.NoError(t, err)
		assert.Equal(t, c.rows, p.Rows, "%+v", c)
		assert.Equal(t, c.stride, p.Stride, "%+v", c)
		assert.Equal(t, c.shortened, p.Shortened, "%+v", c)
		assert.InEpsilon(t, p.Time(1), p.Step*float64(p.Stride), 2e-15)
	}
}

func TestPlanRefusals(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range [][3]float64{
		{nan, 1, 0}, {inf, 1, 0}, {-1, 1, 0}, {1, 0, 0}, {1, nan, 0}, {1, 1, nan}, {1, 1, inf}, {1, 1, -1}, {1e9, 1e-9, 0}, {0, 1e-9, 1e300},
	} {
		_, err := record.NewPlan(c[0], c[1], c[2])
		assert.Error(t, err, "%v", c)
	}
}

// Row k of a decimal sample is at the number that the decimal product spells.
func TestTimesAreCleanMultiples(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		digits, exponent := rapid.Int64Range(1, 9999).Draw(t, "digits"), rapid.IntRange(-12, 0).Draw(t, "exponent")
		row := rapid.Int64Range(0, 1e9).Draw(t, "row")
		decimal := func(n int64) float64 {
			x, err := strconv.ParseFloat(fmt.Sprintf("%de%d", n, exponent), 64)
			require.NoError(t, err)
			return x
		}
		p, err := record.NewPlan(decimal(digits*row), decimal(digits), 0)
		require.NoError(t, err)
		require.Equal(t, row+1, p.Rows)
		require.Equal(t, decimal(digits*row), p.Time(row))
	})
}

func TestCSV(t *testing.T) {
	var text strings.Builder
	table := record.NewCSV(&text, []string{"x", "a,b", `say "hi"`, "=1+1", " @x"})
	values := []float64{math.Copysign(0, -1), 1.0 / 3, -1e-300, 1e21, 2}
	require.NoError(t, table.Row(0.3, values))
	require.NoError(t, table.Flush())
	assert.Equal(t, `t,x,"a,b","say ""hi""",'=1+1,' @x`+"\n0.3,0,0.3333333333333333,-1e-300,1e+21,2\n", text.String())

	table = record.NewCSV(io.Discard, nil)
	testkit.NoAllocation(t, func() { _ = table.Row(0.3, values) })
}

// coasting has x = t, until its force stops being finite after 2.5005 s.
func coasting(t *testing.T) (*mbs.Simulator, mbs.Output) {
	m := model.New("coasting")
	m.Body("puck", model.Body{Mass: "1", Center: model.Vec(0, 0)})
	m.Force("end", model.PointForce("puck", model.Vec(0, 0), model.List("0", "sqrt(2.5005 - t)")))
	m.Initial("der(puck.x) = 1")
	m.Output("x", "puck.x")
	sim, err := mbs.New(m, mbs.Options{})
	require.NoError(t, err)
	x, err := sim.Output("x")
	require.NoError(t, err)
	return sim, x
}

func TestFollowDeliversEachRowInItsState(t *testing.T) {
	for _, c := range []struct {
		duration, sample float64
		rows             int
		fails            bool
	}{{2.4, 0, 2401, false}, {2.4, 0.007, 343, false}, {2.4, 2.4, 2, false}, {0, 0, 1, false}, {3, 0, 2501, true}, {3, 0.3, 9, true}} {
		sim, x := coasting(t)
		plan, err := record.NewPlan(c.duration, 1e-3, c.sample)
		require.NoError(t, err)
		rows := 0
		_, err = record.Run{Plan: plan, Row: func(time float64) error {
			require.Equal(t, plan.Time(int64(rows)), time)
			require.InDelta(t, time, x.Value(), 1e-9)
			rows++
			return nil
		}}.Follow(t.Context(), sim)
		assert.Equal(t, c.fails, err != nil, "%+v: %v", c, err)
		assert.Equal(t, c.rows, rows, "%+v", c)
		if !c.fails {
			assert.Equal(t, plan.Steps(), sim.Stats().Steps)
		}
	}
}

func TestFollowStops(t *testing.T) {
	plan, err := record.NewPlan(1, 1e-6, 0)
	require.NoError(t, err)
	sim, _ := coasting(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var rows int64
	_, err = record.Run{Plan: plan, Row: func(float64) error { rows++; return nil }, Progress: func(float64) { cancel() }}.Follow(ctx, sim)
	assert.ErrorContains(t, err, "interrupted at t = ")
	assert.Equal(t, sim.Stats().Steps+1, rows)

	sim, _ = coasting(t)
	full := errors.New("full")
	_, err = record.Run{Plan: plan, Row: func(time float64) error {
		if time > 0 {
			return full
		}
		return nil
	}}.Follow(t.Context(), sim)
	assert.ErrorIs(t, err, full)
}
