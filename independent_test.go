package mbs_test

import (
	"fmt"
	"log"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/coords"
	"mbs/internal/testkit"
	"mbs/model"
	"mbs/model/yaml"
)

// crankRocker is a four-bar with links of 2, 8 and 5 times size, on pivots 10 times size apart.
func crankRocker(size float64) *model.Model {
	m := model.New("crank-rocker")
	m.Gravity = model.Vec(0, -9.81)
	x, y := rockerTip(0)
	m.Point("A", model.Vec(2*size, 0))
	m.Point("B", model.Vec(x*size, y*size))
	m.Point("C", model.Vec(10*size, 0))
	m.Body("crank", model.Rod("2", "[0, 0]", "A"))
	m.Body("coupler", model.Rod("8", "A", "B"))
	m.Body("rocker", model.Rod("5", "B", "C"))
	m.Joint("main", model.Pin(model.Ground, "crank", "[0, 0]"))
	m.Joint("a", model.Pin("crank", "coupler", "A"))
	m.Joint("b", model.Pin("coupler", "rocker", "B"))
	m.Joint("c", model.Pin(model.Ground, "rocker", "C"))
	m.Output("x", "rocker.B.x")
	m.Output("y", "rocker.B.y")
	m.Output("angle", "main.angle")
	m.Output("rate", "der(main.angle)")
	m.Output("swing", "c.angle")
	m.Output("energy", "energy")
	return m
}

// rockerTip intersects the circles of the coupler and the rocker, on the upper branch.
func rockerTip(crank float64) (x, y float64) {
	ax, ay := 2*math.Cos(crank), 2*math.Sin(crank)
	d := math.Hypot(10-ax, ay)
	direction := math.Atan2(-ay, 10-ax) + math.Acos((64+d*d-25)/(16*d))
	return ax + 8*math.Cos(direction), ay + 8*math.Sin(direction)
}

func independent(t *testing.T, m *model.Model, options mbs.Options, names ...string) (*mbs.Simulator, *mbs.Independent) {
	t.Helper()
	sim, err := mbs.New(m, options)
	require.NoError(t, err)
	z, err := sim.Independent(names...)
	require.NoError(t, err)
	return sim, z
}

func outputsByName(t *testing.T, sim *mbs.Simulator) map[string]float64 {
	t.Helper()
	names, byName := sim.System().Summary().Outputs, map[string]float64{}
	values := make([]float64, len(names))
	require.NoError(t, sim.Outputs(values))
	for i, name := range names {
		byName[name] = values[i]
	}
	return byName
}

func TestIndependentKeepsBranchAndTurns(t *testing.T) {
	for _, size := range []float64{1e-4, 1, 100} {
		for _, c := range []coords.Coordinates{coords.Natural{}, coords.Mixed{}} {
			sim, z := independent(t, crankRocker(size), mbs.Options{Coordinates: c}, "angle")
			for _, angle := range []float64{0.1, 3, -40, 200, math.Pi} {
				require.NoError(t, z.Set([]float64{angle}, []float64{2}, nil))
				got := outputsByName(t, sim)
				x, y := rockerTip(angle)
				require.InDelta(t, x, got["x"]/size, 1e-10)
				require.InDelta(t, y, got["y"]/size, 1e-10)
				require.InDelta(t, angle, got["angle"], 1e-10)
				require.InDelta(t, 2, got["rate"], 1e-10)
			}
		}
	}
}

func TestIndependentStateCanBeSteppedFrom(t *testing.T) {
	m := crankRocker(1)
	m.Parameter("unused", "1")
	sim, z := independent(t, m, mbs.Options{})
	positions, speeds, _ := z.Names()
	require.Equal(t, [][]string{{"angle"}, {"der(angle)"}}, [][]string{positions, speeds})
	require.NoError(t, z.Set([]float64{1}, []float64{-3}, nil))
	require.NoError(t, sim.SetParameter("unused", 2), "this must not start the model anew")

	m.Initial("main.angle = 1")
	m.Initial("der(main.angle) = -3")
	twin, err := mbs.New(m, mbs.Options{})
	require.NoError(t, err)
	require.NoError(t, sim.StepTo(0.5))
	require.NoError(t, twin.StepTo(0.5))
	require.InDeltaMapValues(t, outputsByName(t, twin), outputsByName(t, sim), 1e-7)

	values := []float64{0, 0}
	testkit.NoAllocation(t, func() {
		_ = z.Get(values[:1], values[1:], nil)
		_ = z.Set(values[:1], nil, nil)
		_, _ = z.Rechoose()
	})
	require.InDelta(t, outputsByName(t, twin)["rate"], values[1], 1e-7)
}

func TestIndependentFailureLeavesTheState(t *testing.T) {
	sim, z := independent(t, crankRocker(1), mbs.Options{}, "swing")
	before := outputsByName(t, sim)
	var failure *mbs.SimulationError
	// The rocker swings through 0.87 rad. Some of these lie on the mirrored assembly.
	for swing := 0.9; swing < 7; swing += 0.05 {
		require.ErrorAs(t, z.Set([]float64{-swing}, nil, nil), &failure, swing)
		require.ErrorAs(t, z.Set([]float64{swing}, nil, nil), &failure, swing)
		require.ErrorContains(t, failure, "beyond its travel")
	}
	require.ErrorContains(t, z.Set([]float64{math.NaN()}, nil, nil), "not finite")
	require.ErrorContains(t, z.Set([]float64{0, 0}, nil, nil), "2 positions were given")
	require.ErrorContains(t, z.Get(nil, []float64{}, nil), "room for 0 speeds")
	require.Equal(t, before, outputsByName(t, sim))

	for want, names := range map[string][]string{
		`did you mean "angle"`: {"angel"}, "cannot be a coordinate": {"energy"}, "too many coordinates": {"angle", "swing"},
	} {
		_, err := sim.Independent(names...)
		require.ErrorContains(t, err, want)
	}
}

func TestIndependentOfASleigh(t *testing.T) {
	m, err := yaml.Load(testkit.Path("testdata", "sleigh.yaml"))
	require.NoError(t, err)
	sim, z := independent(t, m, mbs.Options{}, "speed", "der(heading)")
	positions, speeds, _ := z.Names()
	require.Equal(t, [][]string{{"x", "y", "heading"}, {"speed", "der(heading)"}}, [][]string{positions, speeds})
	require.NoError(t, z.Set([]float64{3, -4, 7}, []float64{2, 0.5}, nil))
	// The blade holds m v ω I/(I + m a²), with m = 2, a = 0.5 and I = 0.3.
	require.InDeltaMapValues(t, map[string]float64{
		"x": 3, "y": -4, "heading": 7, "speed": 2, "side_force": 2 * 2 * 0.5 * 0.3 / 0.8, "energy": 4 + 0.8*0.25/2,
	}, outputsByName(t, sim), 1e-9)
}

// A point on a string has no joint coordinate, and x and y each fail twice a turn.
func TestRechooseGoesRoundACircle(t *testing.T) {
	m := model.New("sling")
	m.Body("stone", model.Body{Mass: "1", Center: "[0, -0.01]"})
	m.Joint("string", model.Distance(model.Ground, "stone", "[0, 0]", "[0, -0.01]"))
	m.Initial("der(stone.x) = 0.1")
	m.Output("x", "stone.x")
	m.Output("y", "stone.y")
	sim, z := independent(t, m, mbs.Options{})
	_, err := sim.Independent("y")
	require.ErrorContains(t, err, "not independent in this pose")
	changes, value := 0, []float64{0}
	for sim.Time() < 2*math.Pi/10 {
		require.NoError(t, sim.Step())
		changed, err := z.Rechoose()
		require.NoError(t, err)
		if changed {
			changes++
		}
		require.NoError(t, z.Get(value, nil, nil))
		require.Less(t, math.Abs(value[0]), 0.01*math.Cos(0.1), "too near a dead point")
		require.NoError(t, z.Set(value, nil, nil))
	}
	require.Equal(t, 4, changes)
}

func ExampleSimulator_Independent() {
	m := model.New("pendulum")
	m.Body("arm", model.Rod("1", "[0, 0]", "[1, 0]"))
	m.Joint("pivot", model.Pin(model.Ground, "arm", "[0, 0]"))
	m.Output("angle", "pivot.angle")
	m.Output("height", "arm.y")
	m.Output("energy", "energy")
	sim, err := mbs.New(m, mbs.Options{})
	if err != nil {
		log.Fatal(err)
	}
	z, err := sim.Independent("angle")
	if err != nil {
		log.Fatal(err)
	}
	if err := z.Set([]float64{math.Pi / 6}, []float64{3}, nil); err != nil {
		log.Fatal(err)
	}
	outputs := make([]float64, 3)
	if err := sim.Outputs(outputs); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", outputs)
	// Output: [0.5236 0.2500 1.5000]
}
