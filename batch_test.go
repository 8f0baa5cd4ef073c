package mbs_test

import (
	"errors"
	"fmt"
	"log"
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"mbs"
	"mbs/integrator"
	"mbs/internal/sample"
	"mbs/internal/testkit"
	"mbs/linalg"
	"mbs/model"
)

// A rod that falls from the horizontal passes the bottom at √(3g/L).
func ExampleBatch() {
	m := model.New("rod")
	m.Gravity = model.Vec(0, -9.81)
	m.Parameter("length", "1")
	m.Body("rod", model.Rod("1", "[0, 0]", "[length, 0]"))
	m.Joint("pivot", model.Pin(model.Ground, "rod", "[0, 0]"))
	m.Output("rate", "der(pivot.angle)")
	system, err := mbs.Compile(m, mbs.Options{})
	if err != nil {
		log.Fatal(err)
	}

	lengths := []float64{0.5, 1, 2}
	batch, err := system.NewBatch(len(lengths), mbs.BatchOptions{})
	if err != nil {
		log.Fatal(err)
	}
	length, _ := batch.Parameter("length")
	rate, _ := batch.Output("rate")
	if err := length.SetAll(lengths); err != nil {
		log.Fatal(err)
	}
	rates, fastest := make([]float64, batch.Len()), make([]float64, batch.Len())
	for batch.Time(0) < 1 {
		if err := errors.Join(batch.Step(2), rate.ReadAll(rates)); err != nil {
			log.Fatal(err)
		}
		for lane := range rates {
			fastest[lane] = max(fastest[lane], math.Abs(rates[lane]))
		}
	}
	fmt.Printf("%.2f rad/s\n", fastest)
	// Output: [7.67 5.42 3.84] rad/s
}

// fragileArm is an arm whose step fails while "supply" is negative, whose mass
// cannot be negative, and whose output "root" has no value below the pivot.
func fragileArm(t testing.TB, options mbs.Options) *mbs.System {
	m := model.New("arm")
	m.Gravity = model.Vec(0, -9.81)
	m.Parameter("mass", "1")
	m.Parameter("half", "mass/2")
	m.Input("supply", "1")
	m.Body("arm", model.Rod("mass", "[0, 0]", "[1, 0]"))
	m.Body("hand", model.Rod("half", "[1, 0]", "[1, 0.5]"))
	m.Joint("pivot", model.Pin(model.Ground, "arm", "[0, 0]"))
	m.Joint("wrist", model.Pin("arm", "hand", "[1, 0]"))
	drag := m.Call(model.Scalar(func(in []float64) float64 { return -0.1 * in[0] }), "der(pivot.angle)")
	m.Force("motor", model.Actuator("pivot", "sqrt(supply) + "+drag))
	m.Output("angle", "pivot.angle")
	m.Output("load", "pivot.fy")
	m.Output("root", "sqrt(pivot.angle)")
	options.Step = 0.01
	system, err := mbs.Compile(m, options)
	require.NoError(t, err)
	return system
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// twins is a batch, and a simulator for each of its lanes that is treated alike.
type twins struct {
	batch *mbs.Batch
	sims  []*mbs.Simulator
	errs  []error
}

func (w *twins) lane(t *rapid.T) int { return rapid.IntRange(0, len(w.sims)-1).Draw(t, "lane") }

// advance treats the simulators whose lanes are not stopped, and checks the batch's verdict.
func (w *twins) advance(t *rapid.T, verdict error, treat func(*mbs.Simulator) error) {
	var first error
	for lane, sim := range w.sims {
		if w.errs[lane] == nil {
			w.errs[lane] = treat(sim)
		}
		if first == nil && w.errs[lane] != nil {
			first = fmt.Errorf("lane %d: %w", lane, w.errs[lane])
		}
	}
	require.Equal(t, fmt.Sprint(first), fmt.Sprint(verdict))
}

func (w *twins) setMass(lane int, mass float64) error {
	err := w.sims[lane].SetParameter("mass", mass)
	if w.errs[lane] == nil {
		w.errs[lane] = err
	}
	return err
}

func (w *twins) actions() map[string]func(*rapid.T) {
	b := w.batch
	masses := rapid.SampledFrom([]float64{0.5, 1, 2, 3, 7, -1, math.NaN()})
	outputs := rapid.SampledFrom([]string{"angle", "load", "root"})
	return map[string]func(*rapid.T){
		"step": func(t *rapid.T) {
			n := rapid.IntRange(0, 12).Draw(t, "steps")
			w.advance(t, b.Step(n), func(sim *mbs.Simulator) (err error) {
				for i := 0; i < n && err == nil; i++ {
					err = sim.Step()
				}
				return err
			})
		},
		"step to": func(t *rapid.T) {
			time := b.Time(w.lane(t)) + rapid.SampledFrom([]float64{0, 1e-7, 1e-4, 0.02, 0.037}).Draw(t, "interval")
			w.advance(t, b.StepTo(time), func(sim *mbs.Simulator) error { return sim.StepTo(time) })
		},
		"input": func(t *rapid.T) {
			lane, value, rate := w.lane(t), rapid.Float64Range(-1, 9).Draw(t, "value"), rapid.Float64Range(-30, 1).Draw(t, "rate")
			must(b.Input("supply")).SetMotion(lane, value, rate, 0)
			must(w.sims[lane].Input("supply")).SetMotion(value, rate, 0)
		},
		"parameter": func(t *rapid.T) {
			lane, mass := w.lane(t), masses.Draw(t, "mass")
			require.Equal(t, w.setMass(lane, mass) == nil, must(b.Parameter("mass")).Set(lane, mass) == nil)
		},
		"parameters": func(t *rapid.T) {
			values := rapid.SliceOfN(masses, b.Len(), b.Len()).Draw(t, "masses")
			var first error
			for lane, mass := range values {
				if err := w.setMass(lane, mass); first == nil && err != nil {
					first = fmt.Errorf("lane %d: %w", lane, err)
				}
			}
			require.Equal(t, fmt.Sprint(first), fmt.Sprint(must(b.Parameter("mass")).SetAll(values)))
		},
		"output": func(t *rapid.T) {
			lane, name := w.lane(t), outputs.Draw(t, "output")
			require.Equal(t, fmt.Sprint(must(w.sims[lane].Output(name)).Read()), fmt.Sprint(must(b.Output(name)).Read(lane)))
		},
		"outputs": func(t *rapid.T) {
			name, got, sound := outputs.Draw(t, "output"), make([]float64, b.Len()), true
			verdict := must(b.Output(name)).ReadAll(got)
			for lane, sim := range w.sims {
				want, err := must(sim.Output(name)).Read()
				require.Equal(t, want, got[lane])
				sound = sound && err == nil
			}
			require.Equal(t, sound, verdict == nil)
		},
		"copy": func(t *rapid.T) {
			from, to := w.lane(t), w.lane(t)
			require.NoError(t, b.CopyTo(from, w.sims[to]))
			require.NoError(t, w.sims[to].SetStepSize(rapid.SampledFrom([]float64{0.01, 0.004}).Draw(t, "step")))
			require.NoError(t, b.CopyFrom(to, w.sims[to]))
			w.errs[to] = nil
		},
		"restore": func(t *rapid.T) {
			from, to := w.lane(t), w.lane(t)
			var state mbs.State
			b.Save(from, &state)
			require.NoError(t, errors.Join(b.Restore(to, &state), w.sims[to].Restore(&state)))
			w.errs[to] = nil
		},
		"reset": func(t *rapid.T) {
			clear(w.errs)
			w.advance(t, b.Reset(), (*mbs.Simulator).Reset)
		},
		"": func(t *rapid.T) {
			var got, want mbs.State
			for lane, sim := range w.sims {
				b.Save(lane, &got)
				sim.Save(&want)
				if !reflect.DeepEqual(got, want) || fmt.Sprint(b.Err(lane)) != fmt.Sprint(w.errs[lane]) {
					t.Fatalf("lane %d has\n%v, %v\nand its simulator\n%v, %v", lane, got, b.Err(lane), want, w.errs[lane])
				}
			}
		},
	}
}

func TestBatchLanesAreSimulators(t *testing.T) {
	systems := []*mbs.System{
		fragileArm(t, mbs.Options{}),
		fragileArm(t, mbs.Options{Solver: linalg.Sparse{}, Integrator: integrator.GeneralizedAlpha{Rho: 0.8}}),
		fragileArm(t, mbs.Options{Engine: mbs.Portable}),
	}
	testkit.Check(t, func(t *rapid.T) {
		system := systems[rapid.IntRange(0, len(systems)-1).Draw(t, "system")]
		n := rapid.SampledFrom([]int{1, 3, 11}).Draw(t, "lanes")
		w := twins{batch: must(system.NewBatch(n, mbs.BatchOptions{Threads: 2})), errs: make([]error, n)}
		for range n {
			w.sims = append(w.sims, system.NewSimulator())
		}
		t.Repeat(w.actions())
	})
}

func TestBatchFollowsTheFourBarOnAnyNumberOfThreads(t *testing.T) {
	system := must(mbs.Compile(sample.FourBar(2), mbs.Options{Step: 1e-3}))
	speeds := make([]float64, 37)
	for lane := range speeds {
		speeds[lane] = 0.5 + 0.05*float64(lane)
	}
	var alone []float64
	for _, threads := range []int{1, 3} {
		b := must(system.NewBatch(len(speeds), mbs.BatchOptions{Threads: threads}))
		x, y := make([]float64, b.Len()), make([]float64, b.Len())
		require.NoError(t, errors.Join(
			must(b.Parameter("speed")).SetAll(speeds), b.Step(2000), must(b.Output("x")).ReadAll(x), must(b.Output("y")).ReadAll(y),
		))
		for lane, speed := range speeds {
			exact := sample.Crank{Loops: 2, Rate: speed}
			exact.Advance(2)
			require.Less(t, exact.Miss(x[lane], y[lane]), 1e-3, "lane %d", lane) // a second-order error at ωh < 0.01
		}
		if alone == nil {
			alone = x
		}
		require.Equal(t, alone, x)
	}
}

func TestBatchSparesTheOtherLanes(t *testing.T) {
	b := must(fragileArm(t, mbs.Options{}).NewBatch(3, mbs.BatchOptions{}))
	supply := must(b.Input("supply"))
	supply.SetMotion(1, 0.55, -10, 0)
	supply.Set(2, math.Inf(1))
	var failure *mbs.SimulationError
	require.ErrorAs(t, b.Step(10), &failure)
	require.Equal(t, "motor", failure.Culprit.Name)
	require.NoError(t, b.Err(0))
	require.ErrorContains(t, b.Err(2), "supply")
	require.InDeltaSlice(t, []float64{0.1, 0.05, 0}, []float64{b.Time(0), b.Time(1), b.Time(2)}, 1e-12)
	require.Equal(t, 1.0, supply.Value(2))
}

func TestBatchDoesNotAllocate(t *testing.T) {
	system := fragileArm(t, mbs.Options{})
	b, sim := must(system.NewBatch(20, mbs.BatchOptions{Threads: 2})), system.NewSimulator()
	supply, mass, load := must(b.Input("supply")), must(b.Parameter("mass")), must(b.Output("load"))
	values := make([]float64, b.Len())
	var state mbs.State
	b.Save(0, &state)
	testkit.NoAllocation(t, func() {
		for lane := range values {
			values[lane] = 1 + float64(lane) + b.Time(lane)
		}
		b.Save(1, &state)
		if err := errors.Join(
			b.Restore(2, &state), b.CopyTo(3, sim), b.CopyFrom(4, sim), supply.SetAll(values), mass.SetAll(values), mass.Set(5, 2),
			b.Step(20), b.StepTo(b.Time(0)+0.025), load.ReadAll(values),
		); err != nil {
			t.Fatal(err)
		}
	})
}

func TestBatchRefusesMisuse(t *testing.T) {
	system, other := fragileArm(t, mbs.Options{}), fragileArm(t, mbs.Options{}).NewSimulator()
	for _, n := range []int{0, -1, math.MaxInt} {
		_, err := system.NewBatch(n, mbs.BatchOptions{})
		require.ErrorContains(t, err, "lanes")
	}
	_, err := system.NewBatch(1, mbs.BatchOptions{Threads: -1})
	require.ErrorContains(t, err, "threads")

	b := must(system.NewBatch(2, mbs.BatchOptions{}))
	_, err = b.Input("suply")
	require.ErrorContains(t, err, `"supply"`)
	var foreign mbs.State
	other.Save(&foreign)
	for i, err := range []error{
		b.Step(-1), b.StepTo(math.NaN()), b.Restore(0, &foreign), b.Restore(0, nil), b.CopyFrom(0, other), b.CopyTo(0, nil),
		must(b.Input("supply")).SetAll(nil), must(b.Output("angle")).ReadAll(make([]float64, 3)), must(b.Parameter("mass")).SetAll([]float64{1}),
	} {
		require.Error(t, err, "case %d", i)
	}
	require.NoError(t, b.Step(1))
	require.ErrorContains(t, must(b.Parameter("half")).Set(0, 1), "follows from other parameters")
	require.Equal(t, 0.5, must(b.Parameter("half")).Value(0))
}
