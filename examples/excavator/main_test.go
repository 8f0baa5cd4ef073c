package main

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mbs"
)

func read(t *testing.T, sim *mbs.Simulator, name string) float64 {
	t.Helper()
	output, err := sim.Output(name)
	require.NoError(t, err)
	value, err := output.Read()
	require.NoError(t, err)
	return value
}

// corner returns the point at the distances ra from a and rb from b, to the left of the way from a to b.
func corner(a complex128, ra float64, b complex128, rb float64) complex128 {
	d := cmplx.Abs(b - a)
	return a + cmplx.Rect(ra, cmplx.Phase(b-a)+math.Acos((ra*ra+d*d-rb*rb)/(2*ra*d)))
}

// arm solves the four triangles by hand, with points as x + iz. It returns the
// teeth and the soil for the three cylinders' lengths.
func arm(lengths [3]float64) (teeth, soil complex128) {
	const foot = 0.3 + 1.9i
	boom := (corner(foot, cmplx.Abs(2.3+0.6i), 0.9+1.3i, lengths[0]) - foot) / (2.3 + 0.6i)
	elbow := foot + 5.7*boom
	stick := (corner(foot+(2.8+1.1i)*boom, lengths[1], elbow, cmplx.Abs(-0.8+0.25i)) - elbow) / (-0.8 + 0.25i)
	wrist := elbow + 2.9*stick
	knee := corner(elbow+(0.4+0.55i)*stick, lengths[2], elbow+(2.5+0.05i)*stick, 0.6)
	bucket := (corner(knee, 0.6, wrist, cmplx.Abs(-0.1+0.45i)) - wrist) / (-0.1 + 0.45i)
	return wrist + 1.4*bucket, wrist + (0.7+0.2i)*bucket
}

var retracted = [3]float64{2.3, 3.1, 2}

// By virtual work, a mass m adds m g ∂z/∂l to the push of the cylinder of length l.
func TestPayloadAtRest(t *testing.T) {
	sim, err := load("excavator.yaml", 0)
	require.NoError(t, err)
	summary := sim.System().Summary()
	assert.Equal(t, [2]int{0, 12}, [2]int{summary.Freedom, summary.Redundant})
	assert.Empty(t, summary.Warnings)
	for i, a := range axes[:3] {
		require.NoError(t, sim.SetParameter("payload", 0))
		empty := read(t, sim, a.effort)
		require.NoError(t, sim.SetParameter("payload", 1500))
		shorter, longer := retracted, retracted
		shorter[i], longer[i] = shorter[i]-1e-5, longer[i]+1e-5
		_, low := arm(shorter)
		_, high := arm(longer)
		assert.InEpsilon(t, 1500*9.81*imag(high-low)/2e-5, read(t, sim, a.effort)-empty, 1e-6, a.effort)
	}
}

func TestCycleFollowsGeometryAndBalancesWork(t *testing.T) {
	sim, err := load("excavator.yaml", 1000)
	require.NoError(t, err)
	first, work := read(t, sim, "energy"), 0.0
	require.NoError(t, cycle(sim, func(step int, efforts []float64) {
		s, rate, _ := progress(sim.Time())
		half, lengths := 0.0, retracted
		for i, a := range axes {
			half += efforts[i] * a.change * rate * sim.StepSize() / 2
		}
		if work += half; step%100 == 0 {
			for i := range lengths {
				lengths[i] += axes[i].change * s
			}
			teeth, _ := arm(lengths)
			heading := axes[3].change * s
			require.InDeltaSlice(t, []float64{real(teeth) * math.Cos(heading), real(teeth) * math.Sin(heading), imag(teeth)},
				[]float64{read(t, sim, "teeth.x"), read(t, sim, "teeth.y"), read(t, sim, "teeth.z")}, 1e-8)
			require.InDelta(t, work, read(t, sim, "energy")-first, 0.5) // J, the error of summing the power
		}
		work += half
	}))
	assert.Greater(t, work, 5e4)
}
