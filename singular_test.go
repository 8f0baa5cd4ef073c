package mbs_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"mbs"
	"mbs/internal/sample"
	"mbs/internal/testkit"
	"mbs/model"
)

func compileFourBar(t *testing.T, loops int, options mbs.Options) *mbs.System {
	t.Helper()
	m := sample.FourBar(loops)
	m.Output("tilt", model.Expr(fmt.Sprintf("coupler%d.angle", loops)))
	system, err := mbs.Compile(m, options)
	require.NoError(t, err)
	return system
}

// swing runs a four-bar, and returns the largest error of its tip in m, change of
// its energy in J, and tilt of its last coupler, which is level on the true branch.
func swing(t *testing.T, system *mbs.System, loops int, step, speed, duration float64) (miss, drift, tilt float64) {
	t.Helper()
	sim, crank := system.NewSimulator(), sample.Crank{Loops: loops, Rate: speed}
	require.NoError(t, sim.SetStepSize(step))
	require.NoError(t, sim.SetParameter("speed", speed))
	y := make([]float64, 4)
	require.NoError(t, sim.Outputs(y))
	energy := y[2]
	for sim.Time() < duration-step/2 {
		if err := errors.Join(sim.Step(), sim.Outputs(y)); err != nil {
			t.Fatalf("step %g, speed %g: %v", step, speed, err)
		}
		crank.Advance(step)
		miss, drift, tilt = max(miss, crank.Miss(y[0], y[1])), max(drift, math.Abs(y[2]-energy)), max(tilt, math.Abs(y[3]))
	}
	return miss, drift, tilt
}

// The benchmark asks for 10 s with the energy kept within 0.1 J.
func TestDoubleFourBarAtTenMilliseconds(t *testing.T) {
	system := compileFourBar(t, 2, mbs.Options{})
	require.Equal(t, 6, system.Summary().Variables)
	require.Equal(t, 5, system.Summary().Constraints)
	miss, drift, _ := swing(t, system, 2, 1e-2, 1, 10)
	require.Less(t, drift, 0.1)
	require.Less(t, miss, 0.06)
}

// On any other branch a coupler tilts by the order of a radian.
const levelCoupler = 0.01

func TestSingularPosesAreCrossedOnTheirBranch(t *testing.T) {
	runs := 6
	if testkit.Thorough() {
		runs = 40
	}
	for _, loops := range []int{1, 2, 19, 100} {
		system, random := compileFourBar(t, loops, mbs.Options{}), rand.New(rand.NewPCG(1, uint64(loops)))
		require.Equal(t, 2*loops+2, system.Summary().Variables)
		require.Equal(t, 2*loops+1, system.Summary().Constraints)
		for range runs {
			step, speed := 0.001+0.012*random.Float64(), 1+4*random.Float64()
			miss, _, tilt := swing(t, system, loops, step, speed, 4)
			require.Less(t, tilt, levelCoupler, "%d loops, step %g, speed %g", loops, step, speed)
			require.Less(t, miss, 0.1, "%d loops, step %g, speed %g", loops, step, speed)
		}
	}
}

// landing returns the step with which step number count ends with the cranks level.
func landing(t *testing.T, system *mbs.System, count int) float64 {
	short, long := 0.5/float64(count), 0.9/float64(count)
	for range 52 {
		sim := system.NewSimulator()
		require.NoError(t, sim.SetStepSize((short+long)/2))
		for range count {
			require.NoError(t, sim.Step())
		}
		if read(t, sim, "y") > 0 {
			short = sim.StepSize()
		} else {
			long = sim.StepSize()
		}
	}
	return short
}

func TestAStepMayLandOnASingularPose(t *testing.T) {
	for i, variant := range singleOptions[:5] {
		for _, loops := range []int{1, 2, 19, 100} {
			if loops == 100 && i > 0 && !testkit.Thorough() {
				continue
			}
			system := compileFourBar(t, loops, variant.options)
			step := landing(t, system, 70)
			for _, off := range []float64{0, 1e-7, -1e-5, 1e-4, -3e-4} {
				miss, _, tilt := swing(t, system, loops, step*(1+off), 1, 1.2)
				require.Less(t, tilt, levelCoupler, "%s, %d loops, off by %g", variant.name, loops, off)
				require.Less(t, miss, 0.01, "%s, %d loops, off by %g", variant.name, loops, off)
			}
		}
	}
}
