package analysis_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"

	"mbs"
	"mbs/analysis"
	"mbs/internal/testkit"
	"mbs/model"
)

// The answers are the textbook equations of the two-link arm.
func TestMechanicsOfAnArm(t *testing.T) {
	const q1, q2, w1, w2, a1, a2 = 0.4, 1.1, -2, 3, 0.5, -0.7
	sim := simulate(arm)
	m := must(analysis.NewMechanics(sim, analysis.MechanicsOptions{Outputs: []string{"x", "vy"}, Actuators: []string{"u1", "u2"}}))
	positions, speeds, accelerations, got := []float64{q1, q2}, []float64{w1, w2}, []float64{a1, a2}, make([]float64, 2)
	require.NoError(t, m.Place(positions, speeds))

	s1, c1 := math.Sincos(q1)
	s2, c2 := math.Sincos(q2)
	s12, c12 := math.Sincos(q1 + q2)
	mass := [][]float64{{5.0/3 + c2, 1.0/3 + c2/2}, {1.0/3 + c2/2, 1.0 / 3}}
	bias := []float64{-s2*(w1*w2+w2*w2/2.0) + g*(1.5*c1+c12/2), s2*w1*w1/2 + g*c12/2}
	var matrix, byPositions, bySpeeds mat.Dense
	require.NoError(t, m.MassMatrix(&matrix))
	requireMatrix(t, mass, &matrix, 1e-12)
	require.NoError(t, m.BiasForces(got))
	require.InDeltaSlice(t, bias, got, 1e-11)
	require.NoError(t, m.Jacobian(&byPositions, &bySpeeds))
	requireMatrix(t, [][]float64{{-s1 - s12, -s12}, {-s1*w1 - s12*(w1+w2), -s12 * (w1 + w2)}}, &byPositions, 1e-12)
	requireMatrix(t, [][]float64{{0, 0}, {c1 + c12, c12}}, &bySpeeds, 1e-12)
	require.NoError(t, m.InverseDynamics(got, accelerations))
	torques := []float64{mass[0][0]*a1 + mass[0][1]*a2 + bias[0], mass[1][0]*a1 + mass[1][1]*a2 + bias[1]}
	require.InDeltaSlice(t, []float64{math.Atanh(torques[0] / 100), torques[1]}, got, 1e-10)
	require.Zero(t, read(sim, "q1"))

	testkit.NoAllocation(t, func() {
		positions[0] += 0.01
		_, _, _ = m.Load(sim), m.Place(positions, speeds), m.InverseDynamics(got, accelerations)
		_, _, _, _ = m.MassMatrix(&matrix), m.BiasForces(got), m.Jacobian(&byPositions, nil), m.Outputs(got)
	})
	require.ErrorContains(t, m.InverseDynamics(got, []float64{1000, 0}), "at a limit")
	require.ErrorContains(t, m.MassMatrix(mat.NewDense(1, 2, nil)), "must be 2 by 2")

	// A third actuator, on the tip's height, shares the load: the torques are then square to it.
	shared := must(analysis.NewMechanics(sim, analysis.MechanicsOptions{Actuators: []string{"q1", "q2", "y"}}))
	efforts := make([]float64, 3)
	require.NoError(t, shared.Place([]float64{q1, q2}, speeds))
	require.NoError(t, shared.InverseDynamics(efforts, accelerations))
	require.InDeltaSlice(t, torques, []float64{efforts[0] + efforts[2]*(c1+c12), efforts[1] + efforts[2]*c12}, 1e-10)
	require.InDelta(t, efforts[2], efforts[0]*(c1+c12)+efforts[1]*c12, 1e-10)

	for want, actuators := range map[string][]string{"name more": {"u1"}, "named twice": {"u1", "u1"}, "unknown": {"u1", "knee"}} {
		_, err := analysis.NewMechanics(sim, analysis.MechanicsOptions{Actuators: actuators})
		require.ErrorContains(t, err, want)
	}
}

// The platform's path is prescribed, and the shoulders are actuated. Their torques
// are then played into the model with its servos taken out.
func TestDeltaFeedForward(t *testing.T) {
	robot := load("examples", "delta", "delta.yaml")
	leg := robot.Subassemblies[0].Include
	leg.Inputs, leg.States, leg.Defines = []model.Definition{model.Named("torque", "0")}, nil, nil
	sim := must(mbs.New(robot, mbs.Options{Step: 1e-4}))
	var names []string
	var motors []mbs.Input
	for i := range 3 {
		names = append(names, fmt.Sprintf("leg[%d].torque", i))
		motors = append(motors, must(sim.Input(names[i])))
	}
	axes := []string{"position.x", "position.y", "position.z"}
	m := must(analysis.NewMechanics(sim, analysis.MechanicsOptions{Coordinates: axes, Actuators: names}))

	const duration = 0.4
	start, way := []float64{0, 0, read(sim, "position.z")}, []float64{0.25, -0.15, -0.1}
	torques := func(t float64) (position, torque []float64) {
		var speed, acceleration []float64
		for i, length := range way {
			omega := float64(i+1) * math.Pi / duration
			sin, cos := math.Sincos(omega * t)
			position, speed = append(position, start[i]+length*(1-cos)/2), append(speed, length*omega*sin/2)
			acceleration = append(acceleration, length*omega*omega*cos/2)
		}
		torque = make([]float64, 3)
		must(0, m.Place(position, speed))
		must(0, m.InverseDynamics(torque, acceleration))
		return position, torque
	}
	_, now := torques(0)
	worst := 0.0
	for h := sim.StepSize(); sim.Time() < duration; {
		position, next := torques(sim.Time() + h)
		for i, motor := range motors {
			motor.SetMotion(now[i], (next[i]-now[i])/h, 0)
		}
		require.NoError(t, sim.Step())
		for i, axis := range axes {
			worst = max(worst, math.Abs(read(sim, axis)-position[i]))
		}
		now = next
	}
	t.Logf("the path is missed by %.2g m", worst)
	require.Less(t, worst, 2e-6) // the trapezoidal rule's error, (hω)² of the way
}

func BenchmarkDeltaInverseDynamics(b *testing.B) {
	robot := load("examples", "delta", "delta.yaml")
	var shoulders []string
	for i := range 3 {
		shoulders = append(shoulders, fmt.Sprintf("leg[%d].shoulder.angle", i))
	}
	sim := must(mbs.New(robot, mbs.Options{}))
	m := must(analysis.NewMechanics(sim, analysis.MechanicsOptions{Coordinates: []string{"position.x", "position.y", "position.z"}, Actuators: shoulders}))
	b.Run("step", func(b *testing.B) {
		for b.Loop() {
			must(0, sim.Step())
		}
	})
	b.Run("place and invert", func(b *testing.B) {
		position, rates, torques, phase := []float64{0, 0, -0.7}, []float64{1, 2, 3}, make([]float64, 3), 0.0
		for b.Loop() {
			phase += 0.01
			position[0] = 0.1 * math.Sin(phase)
			must(0, m.Place(position, rates))
			must(0, m.InverseDynamics(torques, rates))
		}
	})
}
