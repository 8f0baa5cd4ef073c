package mbs_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

// rod is a uniform rod, pinned at one end and level, with a motor.
const rod = `
parameters: {L: 1, m: 2, half: L/2}
inputs: {torque: 0}
gravity: [0, -9.81]
points: {P: [L, 0]}
bodies: {arm: {mass: m, rod: [[0, 0], P]}}
joints: {pivot: {type: revolute, bodies: [ground, arm], at: [0, 0]}}
forces: {motor: {type: actuator, joint: pivot, effort: torque}}
outputs:
  angle: pivot.angle
  rate: der(pivot.angle)
  acceleration: der(der(pivot.angle))
  reach: sqrt(arm.P.x^2 + arm.P.y^2)
  load: pivot.fy
`

func parse(t testing.TB, text string) *model.Model {
	t.Helper()
	m, err := yaml.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return m
}

func simulate(t testing.TB, text string, options mbs.Options) *mbs.Simulator {
	t.Helper()
	sim, err := mbs.New(parse(t, text), options)
	require.NoError(t, err)
	return sim
}

func read(t testing.TB, sim *mbs.Simulator, name string) float64 {
	t.Helper()
	output, err := sim.Output(name)
	require.NoError(t, err)
	value, err := output.Read()
	require.NoError(t, err)
	return value
}

func input(t testing.TB, sim *mbs.Simulator, name string) mbs.Input {
	t.Helper()
	handle, err := sim.Input(name)
	require.NoError(t, err)
	return handle
}

func TestAControlCycleAllocatesNothing(t *testing.T) {
	for _, variant := range singleOptions {
		t.Run(variant.name, func(t *testing.T) {
			sim := simulate(t, rod, variant.options)
			torque, y := input(t, sim, "torque"), make([]float64, 5)
			var state mbs.State
			var err error
			testkit.NoAllocation(t, func() {
				torque.Set(-5 * y[0])
				sim.Save(&state)
				for _, failure := range [...]error{sim.Step(), sim.Restore(&state), sim.StepTo(sim.Time() + 7e-4), sim.Outputs(y)} {
					if failure != nil {
						err = failure
					}
				}
			})
			require.NoError(t, err)
		})
	}
}

func TestACopyReplaysBitForBit(t *testing.T) {
	for _, variant := range singleOptions {
		sim := simulate(t, rod, variant.options)
		drive := func(sim *mbs.Simulator, reading bool) []float64 {
			y := make([]float64, 5)
			for i := range 500 {
				if i%7 == 3 {
					input(t, sim, "torque").SetMotion(40+math.Sin(sim.Time()), 1, 0)
				}
				if reading {
					require.NoError(t, sim.Outputs(y))
				}
				require.NoError(t, sim.Step())
			}
			require.NoError(t, sim.Outputs(y))
			return append(y, sim.Time())
		}
		drive(sim, false)
		input(t, sim, "torque").Set(3)
		var state mbs.State
		sim.Save(&state)
		clone := sim.Clone()
		want := drive(sim, false)
		require.Greater(t, want[0], 2*math.Pi, "the count of turns must take part")
		require.Equal(t, want, drive(clone, true), variant.name)

		require.NoError(t, sim.SetParameter("L", 1.5))
		require.NoError(t, sim.SetStepSize(5e-3))
		require.NoError(t, sim.Restore(&state))
		require.Equal(t, want, drive(sim, false), variant.name)
		require.Error(t, simulate(t, rod, variant.options).Restore(&state))
	}
}

// About its end the rod has the inertia m L²/3, and gravity the moment -m g (L/2) cos θ.
func rodAcceleration(length, mass, angle, torque float64) float64 {
	return (torque - mass*9.81*length/2*math.Cos(angle)) / (mass * length * length / 3)
}

func TestInputsAndParametersTakeEffectAtOnce(t *testing.T) {
	sim := simulate(t, rod, mbs.Options{})
	require.InDelta(t, 2*9.81/4, read(t, sim, "load"), 1e-9, "a rod released level presses on its pin with a quarter of its weight")
	for _, time := range []float64{0, 0.3} {
		require.NoError(t, sim.StepTo(time))
		length, angle := 1.5+time, read(t, sim, "angle")
		input(t, sim, "torque").Set(4 + time)
		require.NoError(t, sim.SetParameters(map[string]float64{"L": length, "m": 3}))
		require.InDelta(t, angle, read(t, sim, "angle"), 1e-6)
		require.InDelta(t, length, read(t, sim, "reach"), 1e-9)
		require.InDelta(t, rodAcceleration(length, 3, angle, 4+time), read(t, sim, "acceleration"), 1e-5)
		half, err := sim.Parameter("half")
		require.NoError(t, err)
		require.Equal(t, length/2, half)
	}

	before := read(t, sim, "acceleration")
	require.ErrorContains(t, sim.SetParameter("m", -1), `body "arm"`)
	require.ErrorContains(t, sim.SetParameter("half", 1), "follows from other parameters")
	require.ErrorContains(t, sim.SetParameter("L", math.NaN()), "cannot be NaN")
	require.ErrorContains(t, sim.SetParameter("hallf", 1), `"half"`)
	require.Equal(t, before, read(t, sim, "acceleration"))

	input(t, sim, "torque").Set(math.NaN())
	require.ErrorContains(t, sim.Step(), `input "torque"`)
	require.NoError(t, sim.Reset())
	require.Zero(t, sim.Time())
	require.InDelta(t, rodAcceleration(1.8, 3, 0, 0), read(t, sim, "acceleration"), 1e-9)
}

func TestAGuidedCoordinateGivesItsEffort(t *testing.T) {
	for _, variant := range singleOptions {
		m := parse(t, rod)
		m.Input("wanted", "0")
		m.Constraint("guide", "pivot.angle = wanted")
		m.Output("effort", "guide.effort")
		sim, err := mbs.New(m, variant.options)
		require.NoError(t, err)
		wanted := input(t, sim, "wanted")
		for i := range 300 {
			// The jump halfway is more than a turn.
			sin, cos := math.Sincos(9 * sim.Time())
			angle := sin + 7*float64(i/150)
			wanted.SetMotion(angle, 9*cos, -81*sin)
			require.InDelta(t, angle, read(t, sim, "angle"), 1e-9, variant.name)
			require.InDelta(t, 9*cos, read(t, sim, "rate"), 1e-7, variant.name)
			require.InDelta(t, 2.0/3*-81*sin+9.81*math.Cos(angle), read(t, sim, "effort"), 1e-6, variant.name)
			require.NoError(t, sim.Step())
		}
	}
}

func TestStepToLandsOnAnyInstant(t *testing.T) {
	c := referenceCase(t, "pendulum")
	for _, variant := range singleOptions[:5] {
		sim := load(t, c.Model, variant.options)
		var rows [][]float64
		for i, want := range c.Rows {
			if i > 0 {
				require.NoError(t, sim.StepTo(want[0]-math.Pow(10, -2-float64(i%24)/2)))
			}
			require.NoError(t, sim.StepTo(want[0]))
			require.Equal(t, want[0], sim.Time())
			rows = append(rows, append([]float64{sim.Time()}, make([]float64, len(c.Columns))...))
			require.NoError(t, sim.Outputs(rows[i][1:]))
		}
		c.Compare(t, rows)
		require.Equal(t, 1e-3, sim.StepSize())
		require.ErrorContains(t, sim.StepTo(1), "must lie ahead")
	}
}
