package validation

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/spatial/r3"

	"mbs"
	"mbs/integrator"
)

const (
	// exact is for a solution at one instant, where only the solvers err.
	exact = 1e-7
	// stepped is for the state after steps of 1 ms, whose constraints are met to the
	// step's tolerance and which two methods continue off the constraints differently.
	stepped = 1e-4
	// integrated is for two second-order methods at 1 ms, with rates up to some 20 rad/s.
	integrated = 2e-3
)

// checkNewtonEuler compares a simulator of a whole drawing with the independent solution.
func checkNewtonEuler(t *testing.T, m *machine, sim *mbs.Simulator, end float64, context string) {
	t.Helper()
	got := readAt(t, sim, 0)
	want, summary := got.state(m, 0).solve(), sim.System().Summary()
	require.Equal(t, [2]int{want.freedom, want.redundant}, [2]int{summary.Freedom, summary.Redundant}, "freedom and redundancy")
	requireClose(t, want.reading(m), got, exact, context+", at the start")
	got = readAt(t, sim, end)
	requireClose(t, got.state(m, end).solve().reading(m), got, stepped, fmt.Sprint(context, ", at ", end))
}

func TestNewtonEuler(t *testing.T) {
	forMachines(t, 16, recipe{}, func(t *testing.T, m *machine, seed int) {
		method := methods[seed%len(methods)]
		checkNewtonEuler(t, m, start(t, drawing{whole: true}.model(m), method.options), horizon(t, m), method.name)
	})
}

func TestMassRatiosOfAMillion(t *testing.T) {
	forMachines(t, 6, recipe{massRatio: 1e6}, func(t *testing.T, m *machine, _ int) {
		checkNewtonEuler(t, m, start(t, drawing{whole: true}.model(m), mbs.Options{}), horizon(t, m), "defaults")
	})
}

// The plain drawing leaves out the coordinates that no output needs.
func TestEveryOptionGivesTheSameAnswer(t *testing.T) {
	forMachines(t, 3, recipe{}, func(t *testing.T, m *machine, _ int) {
		end, whole := horizon(t, m), start(t, drawing{whole: true}.model(m), mbs.Options{Integrator: integrator.RungeKutta4{}})
		first, last := readAt(t, whole, 0), readAt(t, whole, end)
		for _, method := range methods {
			sim := start(t, drawing{}.model(m), method.options)
			requireClose(t, readAt(t, sim, 0), first, exact, method.name+", at the start")
			requireClose(t, readAt(t, sim, end), last, integrated, fmt.Sprint(method.name, ", at ", end))
		}
	})
}

func TestEveryDrawingGivesTheSameAnswer(t *testing.T) {
	forMachines(t, 4, recipe{}, func(t *testing.T, m *machine, _ int) {
		end, plain := horizon(t, m), start(t, drawing{}.model(m), mbs.Options{})
		first, last, want := readAt(t, plain, 0), readAt(t, plain, end), plain.System().Summary()
		for _, d := range []drawing{
			{turn: 1.1}, {distance: 1000}, {shuffled: true}, {length: 1e-3, mass: 1e-3}, {length: 100, mass: 1e5},
			{turn: -2.5, distance: 1000, length: 3, mass: 40, shuffled: true, parametric: true},
		} {
			sim, context := start(t, d.model(m), mbs.Options{}), fmt.Sprintf("%+v", d)
			got := sim.System().Summary()
			require.Equal(t, [2]int{want.Freedom, want.Redundant}, [2]int{got.Freedom, got.Redundant}, context)
			requireClose(t, first, readAt(t, sim, 0), exact, context+", at the start")
			requireClose(t, last, readAt(t, sim, end), stepped, fmt.Sprint(context, ", at ", end))
		}
	})
}

// This machine starts with nearly dependent rows, on which projections converge slowly.
func TestInitialSpeedsDoNotDependOnTheOrder(t *testing.T) {
	m := randomMachine(95, recipe{})
	plain, shuffled := start(t, drawing{}.model(m), mbs.Options{}), start(t, drawing{shuffled: true}.model(m), mbs.Options{})
	requireClose(t, readAt(t, plain, 0), readAt(t, shuffled, 0), exact, "at the start")
}

func TestSetParameterEqualsCompilingAgain(t *testing.T) {
	forMachines(t, 4, recipe{}, func(t *testing.T, m *machine, seed int) {
		d, end := drawing{parametric: true, turn: float64(seed % 2), whole: seed%4 < 2}, horizon(t, m)
		changed := start(t, d.model(m), mbs.Options{})
		d.length, d.mass = 1.7, 0.2
		require.NoError(t, changed.SetParameters(map[string]float64{"L": d.length, "M": d.mass}))
		compiled := start(t, d.model(m), mbs.Options{})
		requireClose(t, readAt(t, compiled, 0), readAt(t, changed, 0), exact, "at the start")
		requireClose(t, readAt(t, compiled, end), readAt(t, changed, end), stepped, fmt.Sprint("at ", end))
	})
}

// drifts returns the changes of energy, momentum and angular momentum, in SI units.
func drifts(t *testing.T, m *machine, options mbs.Options, end float64) [3]float64 {
	sim := start(t, drawing{whole: true}.model(m), options)
	energy, linear, angular := readAt(t, sim, 0).state(m, 0).totals()
	e, l, a := readAt(t, sim, end).state(m, end).totals()
	return [3]float64{math.Abs(e - energy), r3.Norm(r3.Sub(l, linear)), r3.Norm(r3.Sub(a, angular))}
}

// Energies are some 10 J, and momenta some 1 kg m/s.
func TestEnergyIsKept(t *testing.T) {
	forMachines(t, 6, recipe{conservative: true}, func(t *testing.T, m *machine, _ int) {
		end := horizon(t, m)
		require.Less(t, drifts(t, m, mbs.Options{}, end)[0], 2e-3)
		require.Less(t, drifts(t, m, mbs.Options{Integrator: integrator.RungeKutta4{}}, end)[0], 1e-6)
	})
}

func TestMomentumIsKept(t *testing.T) {
	forMachines(t, 6, recipe{free: true}, func(t *testing.T, m *machine, _ int) {
		drift := drifts(t, m, mbs.Options{}, horizon(t, m))
		require.Less(t, drift[1], 1e-8)
		require.Less(t, drift[2], 1e-4)
	})
}

// In this machine a rod's spin works a massless link, which soon reaches the end
// of its travel with the spin held. That must not pass in silence, and the advice must help.
func TestHoldThatSlipsIsNamed(t *testing.T) {
	m := randomMachine(36, recipe{free: true})
	sim := start(t, drawing{whole: true}.model(m), mbs.Options{})
	if err := sim.StepTo(0.3); err != nil {
		require.ErrorContains(t, err, `give body "body0" the inertia that it lacks`)
		m.bodies[0].shape, m.bodies[0].radii = solid, [3]float64{0.1, 0.5, 0.5}
		sim = start(t, drawing{whole: true}.model(m), mbs.Options{})
	}
	got := readAt(t, sim, 0.3)
	requireClose(t, got.state(m, 0.3).solve().reading(m), got, stepped, "at the end")
}
