package mbs_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"mbs"
	"mbs/coords"
	"mbs/integrator"
	"mbs/internal/sample"
	"mbs/internal/testkit"
	"mbs/model"
)

// outsideRule is the classical Runge-Kutta rule, written on an evaluator.
type outsideRule struct {
	*mbs.Evaluator
	t    float64
	q, v []float64
}

func newOutsideRule(t testing.TB, sim *mbs.Simulator) *outsideRule {
	t.Helper()
	e, err := sim.System().NewEvaluator()
	require.NoError(t, err)
	require.NoError(t, e.Load(sim))
	positions, velocities, _ := e.Sizes()
	r := &outsideRule{Evaluator: e, q: make([]float64, positions), v: make([]float64, velocities)}
	r.t, err = e.Point(r.q, r.v)
	require.NoError(t, err)
	return r
}

func (r *outsideRule) advance(t testing.TB, end, longest float64) {
	t.Helper()
	for steps := math.Ceil((end - r.t) / longest); steps > 0; steps-- {
		h := (end - r.t) / steps
		q0, v0, q, v, a := slices.Clone(r.q), slices.Clone(r.v), slices.Clone(r.q), slices.Clone(r.v), slices.Clone(r.v)
		nodes := []float64{0, 0.5, 0.5, 1, 0}
		for i, weight := range []float64{1. / 6, 1. / 3, 1. / 3, 1. / 6} {
			require.NoError(t, r.Accelerations(a, nil, r.t+nodes[i]*h, q, v))
			floats.AddScaled(r.q, weight*h, v[:len(q)])
			floats.AddScaled(r.v, weight*h, a)
			floats.AddScaledTo(q, q0, nodes[i+1]*h, v[:len(q)])
			floats.AddScaledTo(v, v0, nodes[i+1]*h, a)
		}
		r.t += h
		require.NoError(t, r.ProjectPositions(r.t, r.q))
		require.NoError(t, r.ProjectVelocities(r.t, r.q, r.v))
		require.NoError(t, r.Accept(r.t, r.q, r.v))
	}
}

// The cases have many turns, a constraint on velocities, a driver and a state.
func TestEvaluatorFollowsReferenceCases(t *testing.T) {
	steps := map[string]float64{"andrews": 2e-5, "sleigh": 1e-2, "driven-slider-crank": 2e-3, "motor-pendulum": 2e-3}
	for _, c := range testkit.Cases(t) {
		if steps[c.Name] == 0 {
			continue
		}
		for _, coordinates := range []coords.Coordinates{coords.Natural{}, coords.Mixed{}} {
			t.Run(c.Name+"/"+coordinates.Name(), func(t *testing.T) {
				sim := load(t, c.Model, mbs.Options{Coordinates: coordinates})
				rule := newOutsideRule(t, sim)
				var rows [][]float64
				for _, want := range c.Rows {
					rule.advance(t, want[0], steps[c.Name])
					require.NoError(t, rule.Store(sim))
					row := make([]float64, len(want))
					row[0] = sim.Time()
					require.NoError(t, sim.Outputs(row[1:]))
					rows = append(rows, row)
				}
				c.Compare(t, rows)
			})
		}
	}
}

// J and b must be the derivatives of Φ, and q̈ and λ must meet both equations.
func TestEvaluatorTermsAgree(t *testing.T) {
	for _, name := range []string{"driven-slider-crank", "bricard", "andrews"} {
		t.Run(name, func(t *testing.T) {
			sim := load(t, testkit.Path("testdata", name+".yaml"), mbs.Options{})
			require.NoError(t, sim.StepTo(200*sim.StepSize()))
			r := newOutsideRule(t, sim)
			n, _, m := r.Sizes()
			massRows, massCols := r.MassPattern()
			rows, cols := r.JacobianPattern()
			mass, jacobian := make([]float64, len(massRows)), make([]float64, len(rows))
			a, force, lambda, bias := make([]float64, n), make([]float64, n), make([]float64, m), make([]float64, m)
			require.NoError(t, r.Mass(mass))
			require.NoError(t, r.Jacobian(jacobian, r.t, r.q))
			require.NoError(t, r.Forces(force, r.t, r.q, r.v))
			require.NoError(t, r.ConstraintBias(bias, r.t, r.q, r.v))
			require.NoError(t, r.Accelerations(a, lambda, r.t, r.q, r.v))

			// Central differences over δ have a relative error near δ², or rounding over δ.
			const delta = 1e-6
			slope := func(residual func(dst []float64, shift float64) error) []float64 {
				ahead, behind := make([]float64, m), make([]float64, m)
				require.NoError(t, residual(ahead, delta))
				require.NoError(t, residual(behind, -delta))
				return floats.ScaleTo(ahead, 0.5/delta, floats.SubTo(ahead, ahead, behind))
			}
			moved := func(direction []float64, shift float64) []float64 {
				return floats.AddScaledTo(make([]float64, n), r.q, shift, direction)
			}
			for j := range n {
				unit, column := make([]float64, n), make([]float64, m)
				unit[j] = 1
				for k, i := range rows {
					column[i] += jacobian[k] * unit[cols[k]]
				}
				assert.InDeltaSlice(t, slope(func(dst []float64, s float64) error { return r.Constraints(dst, r.t, moved(unit, s)) }), column, 1e-6)
			}
			assert.InDeltaSlice(t, slope(func(dst []float64, s float64) error {
				return r.ConstraintRates(dst, r.t+s, moved(r.v, s), r.v)
			}), bias, 1e-6*floats.Norm(bias, 2))

			// A residual is judged against the largest of the terms that cancel in it.
			size := 0.0
			for k, i := range rows {
				size = max(size, math.Abs(jacobian[k]*a[cols[k]]))
				bias[i] += jacobian[k] * a[cols[k]]
				force[cols[k]] -= jacobian[k] * lambda[i]
			}
			load := floats.Norm(force, 2)
			for k, i := range massRows {
				if force[i] -= mass[k] * a[massCols[k]]; i != massCols[k] {
					force[massCols[k]] -= mass[k] * a[i]
				}
			}
			assert.InDeltaSlice(t, make([]float64, m), bias, 1e-7*size)
			assert.InDeltaSlice(t, make([]float64, n), force, 1e-7*load)
		})
	}
}

// flywheel has θ̈ = torque/inertia.
func flywheel(t testing.TB, options mbs.Options) *mbs.Simulator {
	t.Helper()
	m := model.New("flywheel")
	m.Parameter("inertia", "1")
	m.Input("torque", "0")
	m.Body("wheel", model.Body{Mass: "1", Center: model.Vec(0, 0), Inertia: "inertia"})
	m.Joint("axle", model.Pin(model.Ground, "wheel", model.Vec(0, 0)))
	m.Force("motor", model.Actuator("axle", "torque"))
	m.Initial("der(axle.angle) = 10")
	m.Output("angle", "axle.angle")
	sim, err := mbs.New(m, options)
	require.NoError(t, err)
	return sim
}

func TestEvaluatorTakesAndHandsBackTheState(t *testing.T) {
	sim := flywheel(t, mbs.Options{Step: 1e-4, Integrator: integrator.GeneralizedAlpha{Rho: 0.5}})
	torque, err := sim.Input("torque")
	require.NoError(t, err)
	angle, err := sim.Output("angle")
	require.NoError(t, err)
	require.NoError(t, sim.SetParameter("inertia", 2))
	torque.SetMotion(4, 12, 0)
	exact := func(t float64) float64 { return 10*t + t*t + t*t*t }
	const tolerance = 1e-4 // rad; the simulator's steps turn by 3e-3 rad, and miss by a twelfth of its square

	require.NoError(t, sim.StepTo(1))
	rule := newOutsideRule(t, sim)
	rule.advance(t, 2, 1e-3)
	require.NoError(t, rule.Store(sim))
	assert.InDelta(t, exact(2), angle.Value(), tolerance)
	assert.InDelta(t, 4+12*2, torque.Value(), 1e-9)
	require.NoError(t, sim.StepTo(2.5))
	assert.InDelta(t, exact(2.5), angle.Value(), tolerance)
}

func TestEvaluatorRefusals(t *testing.T) {
	sim := flywheel(t, mbs.Options{})
	r := newOutsideRule(t, sim)
	a := slices.Repeat([]float64{7}, len(r.v))
	assert.ErrorContains(t, r.Accept(2*math.Pi/10, r.q, r.v), "turns to be counted")
	assert.ErrorContains(t, r.Accelerations(a, nil, 0, r.q[1:], r.v), "q has")
	assert.ErrorContains(t, r.Accelerations(a[1:], nil, 0, r.q, r.v), "the result has")
	assert.ErrorContains(t, r.Accelerations(a, []float64{}, 0, r.q, r.v), "multipliers has")
	var failure *mbs.SimulationError
	assert.ErrorAs(t, r.Accelerations(a, nil, math.NaN(), r.q, r.v), &failure)
	assert.ErrorAs(t, r.Accelerations(a, nil, 0, r.q, slices.Repeat([]float64{1e300}, len(a))), &failure)
	assert.Equal(t, slices.Repeat([]float64{7}, len(a)), a)
	assert.Error(t, r.Load(flywheel(t, mbs.Options{})))
	assert.Error(t, r.Store(nil))
	now, err := r.Point(r.q, r.v)
	require.NoError(t, err)
	assert.Zero(t, now)
}

func TestEvaluatorDoesNotAllocate(t *testing.T) {
	sim, err := mbs.New(sample.FourBar(2), mbs.Options{})
	require.NoError(t, err)
	r := newOutsideRule(t, sim)
	n, _, m := r.Sizes()
	massRows, _ := r.MassPattern()
	rows, _ := r.JacobianPattern()
	a, lambda, mass, jacobian := make([]float64, n), make([]float64, m), make([]float64, len(massRows)), make([]float64, len(rows))
	testkit.NoAllocation(t, func() {
		_, err := r.Point(r.q, r.v)
		for _, err := range []error{
			err, r.Load(sim), r.Mass(mass), r.Forces(a, 0, r.q, r.v), r.Jacobian(jacobian, 0, r.q),
			r.Constraints(lambda, 0, r.q), r.ConstraintRates(lambda, 0, r.q, r.v), r.ConstraintBias(lambda, 0, r.q, r.v),
			r.Accelerations(a, lambda, 0, r.q, r.v), r.ProjectPositions(0, r.q), r.ProjectVelocities(0, r.q, r.v),
			r.Accept(0, r.q, r.v), r.Store(sim),
		} {
			if err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestEvaluatorsAreMadeConcurrently(t *testing.T) {
	system := flywheel(t, mbs.Options{}).System()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if e, err := system.NewEvaluator(); assert.NoError(t, err) {
				assert.NoError(t, e.Store(system.NewSimulator()))
			}
		})
	}
	group.Wait()
}
