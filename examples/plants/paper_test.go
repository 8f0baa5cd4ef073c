package plants_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/spatial/r3"

	"mbs"
	"mbs/internal/testkit"
	"mbs/internal/testkit/byname"
	"mbs/model/yaml"
)

// A paperModel is a simulator of one of the three mechanisms that Lee and Vahid (2011) time.
type paperModel struct {
	*mbs.Simulator
	t testing.TB
}

func loadPaperModel(t testing.TB, name string, step float64, parameters map[string]float64) paperModel {
	m, err := yaml.Load(name + ".yaml")
	require.NoError(t, err)
	sim, err := mbs.New(m, mbs.Options{Step: step})
	require.NoError(t, err)
	require.NoError(t, sim.SetParameters(parameters))
	require.NoError(t, sim.Reset())
	return paperModel{sim, t}
}

func (p paperModel) at(time float64, name string) float64 {
	require.NoError(p.t, p.StepTo(time))
	return byname.Read(p.t, p.Simulator, name)
}

// The reference integrates Lagrange's equations in the two angles from the horizontal, by Runge and Kutta's rule.
func TestDoublePendulumFollowsLagrangesEquations(t *testing.T) {
	const m1, m2, l1, l2, g, h = 1.5, 0.7, 0.8, 1.1, 9.81, 1e-4
	rates := func(x [4]float64) [4]float64 {
		a, b, c := (m1/3+m2)*l1*l1, m2*l1*l2/2, m2*l2*l2/3
		sin, cos := math.Sincos(x[0] - x[1])
		f1 := -b*sin*x[3]*x[3] - (m1/2+m2)*g*l1*math.Cos(x[0])
		f2 := b*sin*x[2]*x[2] - m2*g*l2/2*math.Cos(x[1])
		det := a*c - b*b*cos*cos
		return [4]float64{x[2], x[3], (c*f1 - b*cos*f2) / det, (a*f2 - b*cos*f1) / det}
	}
	along := func(x, rate [4]float64, time float64) [4]float64 {
		for i := range x {
			x[i] += time * rate[i]
		}
		return x
	}
	var x [4]float64
	for range 10_000 {
		k1 := rates(x)
		k2 := rates(along(x, k1, h/2))
		k3 := rates(along(x, k2, h/2))
		x = along(along(along(along(x, k1, h/6), k2, h/3), k3, h/3), rates(along(x, k3, h)), h/6)
	}
	p := loadPaperModel(t, "double-pendulum", h, map[string]float64{"m1": m1, "m2": m2, "l1": l1, "l2": l2})
	const tolerance = 1e-5 // (ωh)², at 30 rad/s
	assert.InDelta(t, x[0], p.at(1, "upper"), tolerance)
	assert.InDelta(t, x[1], p.at(1, "lower"), tolerance)
	assert.InDelta(t, 0, p.at(1, "energy"), tolerance*g)
}

func TestFourBarKeepsItsShapeAndTakesTheWorkOfItsTorque(t *testing.T) {
	const torque = 0.5
	p := loadPaperModel(t, "four-bar", 2e-4, nil)
	input, err := p.Input("torque")
	require.NoError(t, err)
	input.Set(torque)
	// As drawn the coupler does not turn, and moves at the crank's 3 rad/s times 0.4 m.
	const start = (1.0/3+2+1.5/3)*1.2*1.2/2 + 9.81*(1*0.2+2*0.65+1.5*0.45)
	for i := range 21 {
		time := float64(i) / 10
		crank, rocker := p.at(time, "crank"), p.at(time, "rocker")
		coupler := math.Hypot(1.2-0.9*math.Sin(rocker)+0.4*math.Sin(crank), 0.9*math.Cos(rocker)-0.4*math.Cos(crank))
		require.InDelta(t, 1.3, coupler, 1e-7)
		require.InDelta(t, start+torque*crank, p.at(time, "energy"), 1e-4*start)
	}
	assert.Greater(t, p.at(2, "crank"), 2*math.Pi, "the crank goes round")
}

// stewartLeg returns where a leg meets the ground and the platform, as drawn.
func stewartLeg(i int) (foot, top r3.Vec) {
	third, side := float64(i/2)*2*math.Pi/3, float64(2*(i%2)-1)
	a, b := third+side*math.Pi/12, third+side*math.Pi/4
	return r3.Vec{X: math.Cos(a), Y: math.Sin(a)}, r3.Vec{X: math.Cos(b) / 2, Y: math.Sin(b) / 2, Z: 1}
}

// By virtual work, six equal forces f hold the platform where 6 f dl = dV. With the platform at the height z, a leg
// of length l has its barrel's centre at z l₀/4l and its ram's at z - z l₀/4l.
func TestStewartLegsCarryTheWeight(t *testing.T) {
	const m, barrel, ram, g = 50, 2, 1, 9.81
	p := loadPaperModel(t, "stewart", 0, map[string]float64{"stroke": 0})
	foot, top := stewartLeg(0)
	drawn := r3.Norm(r3.Sub(top, foot))
	z := p.at(5, "position.z")
	top.Z = z
	l := r3.Norm(r3.Sub(top, foot))
	rise := drawn / 4 * (1/l - z*z/(l*l*l))
	want := g * (m/6.0 + barrel*rise + ram*(1-rise)) * l / z
	for i := range 6 {
		assert.InEpsilon(t, want, p.at(5, fmt.Sprintf("leg[%d].force", i)), 1e-5)
		assert.InDelta(t, l-drawn, p.at(5, fmt.Sprintf("leg[%d].travel", i)), 1e-7)
	}
}

func TestStewartGainsTheWorkOfItsLegs(t *testing.T) {
	const h = 5e-4
	p := loadPaperModel(t, "stewart", h, nil)
	assert.Equal(t, 6, p.System().Summary().Freedom)
	start := p.at(0, "energy")
	var force, travel [6]float64
	work := 0.0
	for k := range 600 {
		for i := range 6 {
			f, x := p.at(float64(k)*h, fmt.Sprintf("leg[%d].force", i)), p.at(float64(k)*h, fmt.Sprintf("leg[%d].travel", i))
			work += (f + force[i]) / 2 * (x - travel[i])
			force[i], travel[i] = f, x
		}
	}
	assert.Greater(t, math.Abs(work), 1.0)
	assert.InEpsilon(t, work, p.at(p.Time(), "energy")-start, 1e-3)
}

var paperModels = []string{"double-pendulum", "four-bar", "stewart"}

// The steps that the benchmark times are whole ones: none gives up its iteration, or allocates.
func TestThePapersStepConverges(t *testing.T) {
	for _, name := range paperModels {
		p := loadPaperModel(t, name, 0, nil)
		require.NoError(t, p.StepTo(10))
		assert.EqualValues(t, 1000, p.Stats().Steps, name)
		assert.Zero(t, p.Stats().Capped, name)
		var err error
		testkit.NoAllocation(t, func() { err = p.Step() })
		require.NoError(t, err)
	}
}

// BenchmarkPaperStep times a step of 10 ms and the reading of all outputs, over each model's first 10 s.
func BenchmarkPaperStep(b *testing.B) {
	for _, name := range paperModels {
		b.Run(name, func(b *testing.B) {
			p := loadPaperModel(b, name, 0, nil)
			outputs := make([]float64, len(p.System().Summary().Outputs))
			var start mbs.State
			p.Save(&start)
			for i := 0; b.Loop(); i++ {
				if i%1000 == 0 {
					require.NoError(b, p.Restore(&start))
				}
				if err := cmp.Or(p.Step(), p.Outputs(outputs)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(p.Stats().Iterations)/float64(p.Stats().Steps), "iterations/step")
		})
	}
}
